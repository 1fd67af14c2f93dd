"""What several JSON routes answer with."""

from typing import Literal

from msgspec import Struct

from houfeng.daemon.jobs.job import Job, Schedule
from houfeng.daemon.jobs.orders import Problem
from houfeng.job.status import State, Status
from houfeng.quake.warnings import Code, JobWarning

Action = Literal["start", "launch", "pause", "resume", "stop", "checkpoint", "reload"]
_ACTIONS: dict[str, list[Action]] = {
    "new": ["start"],
    "preparing": ["stop"],
    "running": ["pause", "stop", "checkpoint", "reload"],
    "pausing": ["resume", "stop"],
    "paused": ["resume", "stop", "checkpoint", "reload"],
    "stopping": [],
    "stopped": ["start", "launch"],
    "finished": ["launch"],
    "failed": ["start", "launch"],
}


class Error(Struct):
    error: str
    problems: list[Problem] = []  # of an order that was refused


class Text(Struct, forbid_unknown_fields=True):
    text: str


class JobView(Struct):
    """`status` is the latest run's; its `reason` and `idle_until` say why a job is idle, and until when."""

    name: str
    state: State | Literal["new"]
    actions: list[Action]  # those that apply now
    profile: bool
    order_file: str
    run: str | None  # the latest run's folder
    launches: int
    last_launch: float | None  # seconds since the epoch
    schedule: Schedule
    has_briefing: bool
    has_rounds: bool  # its latest run follows an event
    status: Status


class WarningView(Struct):
    code: Code
    sources: list[str]  # the URLs that could not be read
    text: dict[str, str]  # by language: en and zh


def describe(job: Job) -> JobView:
    record, run, status = job.record, job.run, job.status()
    state: State | Literal["new"] = "new" if run is None and not record.failure else status.state
    return JobView(
        name=job.name,
        state=state,
        actions=[] if record.profile else _ACTIONS[state],
        profile=record.profile,
        order_file=job.order_file.name,
        run=run.path.name if run else None,
        launches=record.launches,
        last_launch=record.last_launch,
        schedule=record.schedule,
        has_briefing=run is not None and (run.reports / "briefing" / "report.json").exists(),
        has_rounds=run is not None and (run.reports / "rounds.jsonl").exists(),
        status=status,
    )


def describe_warning(warning: JobWarning) -> WarningView:
    return WarningView(warning.code, list(warning.sources), {name: warning.text(name) for name in ("en", "zh")})
