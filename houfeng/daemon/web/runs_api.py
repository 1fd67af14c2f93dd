"""JSON routes that look into a run: the latest, or the one that `run` names."""

import tempfile
from contextlib import suppress
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from houfeng.daemon.daemon import Daemon
from houfeng.daemon.errors import Conflict
from houfeng.daemon.jobs import runs
from houfeng.daemon.jobs.comparison import Comparison, compare
from houfeng.daemon.jobs.files import tail_from
from houfeng.daemon.jobs.history import Point
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.jobs.orders import tree_of
from houfeng.daemon.jobs.runs import Copy
from houfeng.daemon.web.routes import Reply, Routes
from houfeng.daemon.web.shapes import RunName
from houfeng.reasons import Reason

routes = Routes()
Limit = Annotated[int, Meta(ge=1, le=10_000)]
Offset = Annotated[int, Meta(ge=0, le=1 << 60)]


class HostQueue(Struct):
    host: str
    state: str  # ready, snoozed, lent, retired or exhausted; in a run that has ended, queued
    queued: int
    pages: int
    until: float | None = None  # seconds since the epoch
    delay: float = 0.0  # its last politeness delay
    reason: str | None = None
    cause: Reason | None = None
    next: str | None = None  # its best URL


class Why(Struct):
    url: str
    state: str
    text: str
    path: list[str]  # the URLs by which it was found, from the seed on
    causes: list[Reason] = []  # `text` as values


class Log(Struct):
    """`end` is the `after` with which to ask for the lines that follow."""

    lines: list[str]  # oldest first
    end: int = 0


class Copies(Struct):
    runs: list[str]
    checkpoints: list[str]
    run_details: list[Copy]
    checkpoint_details: list[Copy]


class RunOrder(Struct):
    text: str
    seeds: list[str]


@routes.get("/api/jobs/{job}/runs")
def list_runs(job: Job) -> Copies:
    """The job's runs and checkpoints, oldest first."""
    checkpoints = runs.describe_checkpoints(job)
    return Copies(job.runs(), [each.name for each in checkpoints], runs.describe_runs(job), checkpoints)


@routes.get("/api/jobs/{job}/history")
def history(daemon: Daemon, job: Job, span: Literal["recent", "run"] = "recent", run: RunName = "") -> list[Point]:
    """Rate and harvest over the last five minutes, or over the whole run, in up to 300 points."""
    return daemon.monitor(job).history(run).points(whole=span == "run")


@routes.get("/api/jobs/{job}/hosts")
def hosts(job: Job, limit: Limit = 100, run: RunName = "") -> list[HostQueue]:
    """The host queues, best first, and what each waits for. Of a run that has ended, the fullest first."""
    queues: list[Any] = []
    with suppress(Conflict):
        queues = runs.hosts(job, limit, run)
    return msgspec.convert(queues, list[HostQueue])


@routes.get("/api/jobs/{job}/why")
def why(job: Job, url: str, run: RunName = "") -> Why:
    """What became of a URL, and by what path it was found."""
    return msgspec.convert(runs.why(job, url, run), Why)


@routes.get("/api/jobs/{job}/log")
def log(
    job: Job,
    name: Literal["crawl", "job", "alerts"] = "crawl",
    limit: Annotated[int, Meta(ge=1, le=50_000)] = 100,
    q: str = "",
    after: Offset = 0,
    run: RunName = "",
) -> Log:
    """The end of crawl.log, of the daemon's log of the job, or of the run's warnings. At most 4 MB are read."""
    folder = job.find_run(run)
    path = job.log if name == "job" else folder and (folder.crawl_log if name == "crawl" else folder.job_log)
    return Log(*tail_from(path, limit, q, after)) if path else Log([])


@routes.get("/api/jobs/{job}/files")
def files(job: Job, run: RunName = "") -> list[runs.File]:
    """The run's archives, reports, logs and output."""
    return runs.list_files(job, folder) if (folder := job.find_run(run)) else []


@routes.get("/api/jobs/{job}/archive.wacz", produces="application/wacz")
def wacz(job: Job, run: RunName = "") -> Reply:
    """The run's archive as one file that stands alone."""
    from houfeng.export.wacz import write_wacz

    folder, file = job.named_run(run), tempfile.TemporaryFile(dir=job.home.scratch)  # noqa: SIM115 - the reply closes it
    write_wacz(folder, file)
    return Reply(file, "application/wacz").named(f"{job.name}-{folder.path.name}.wacz")


@routes.get("/api/jobs/{job}/run-order")
def run_order(job: Job, run: RunName = "") -> RunOrder:
    """The order that the run last followed, as YAML."""
    text = runs.order_text(job.named_run(run))
    return RunOrder(text, tree_of(text).get("seeds") or [])


@routes.get("/api/jobs/{job}/comparison")
def comparison(
    job: Job, against: str, run: RunName = "", kind: str = "", offset: Offset = 0, limit: Limit = 100
) -> Comparison:
    """How the run differs from the run `against`. `kind` picks the new, the changed or the gone pages."""
    return compare(job.named_run(against), job.named_run(run), kind, offset, limit)
