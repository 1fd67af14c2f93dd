"""What several JSON routes answer with."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from houfeng.daemon.jobs.continuing import has_more_to_do
from houfeng.daemon.jobs.job import ENDED, Job
from houfeng.daemon.jobs.orders import Problem
from houfeng.daemon.jobs.runs import unapplied
from houfeng.daemon.jobs.schedule import Schedule
from houfeng.job.status import State, Status
from houfeng.quake.warnings import Code, JobWarning

RunName = Annotated[str, Meta(description="A run's folder, as /runs lists it. Without it, the latest run.")]
Action = Literal["start", "continue", "launch", "pause", "resume", "stop", "checkpoint", "reload", "restart"]
_ACTIONS: dict[str, list[Action]] = {
    "new": ["start"],
    "preparing": ["stop"],
    "running": ["pause", "stop", "checkpoint", "reload", "restart"],
    "pausing": ["resume", "stop"],
    "paused": ["resume", "stop", "checkpoint", "reload", "restart"],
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
    """`status` is that of `run`; its `reason` and `idle_until` say why a job is idle, and until when."""

    name: str
    state: State | Literal["new"]
    actions: list[Action]  # those that apply now
    profile: bool
    order_file: str
    run: str | None  # the folder of the latest run, or of the one that was asked for
    is_earlier: bool  # than the latest
    launches: int
    last_launch: float | None  # seconds since the epoch
    schedule: Schedule
    workers: int
    unapplied: list[str]  # keys of the saved order that the run in progress does not follow
    has_briefing: bool
    has_rounds: bool  # the run follows an event
    status: Status


class WarningView(Struct):
    code: Code
    sources: list[str]  # the URLs that could not be read
    text: dict[str, str]  # by language: en and zh


def describe(job: Job, name: str = "") -> JobView:
    record, run, status, is_earlier = job.record, job.find_run(name), job.status(name), job.is_earlier(name)
    state: State | Literal["new"] = "new" if run is None and not record.failure else status.state
    actions = list(_ACTIONS[state])
    if state == "finished" and run and run.path != job.path and has_more_to_do(status):
        actions.insert(0, "continue")
    if state == "running" and status.cause and status.cause.code == "shard-paused":
        actions.insert(0, "resume")
    return JobView(
        name=job.name,
        state=state,
        actions=[] if record.profile or is_earlier else actions,
        profile=record.profile,
        order_file=job.order_file.name,
        run=run.path.name if run else None,
        is_earlier=is_earlier,
        launches=record.launches,
        last_launch=record.last_launch,
        schedule=record.schedule,
        workers=record.workers,
        unapplied=[] if status.state in ENDED else unapplied(job),
        has_briefing=run is not None and (run.reports / "briefing" / "report.json").exists(),
        has_rounds=run is not None and (run.reports / "rounds.jsonl").exists(),
        status=status,
    )


def describe_warning(warning: JobWarning) -> WarningView:
    return WarningView(warning.code, list(warning.sources), {name: warning.text(name) for name in ("en", "zh")})
