"""JSON routes that make, steer and watch jobs."""

from contextlib import suppress
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from houfeng.daemon.daemon import Daemon
from houfeng.daemon.errors import Conflict
from houfeng.daemon.jobs.blocklist import read_blocklist, write_blocklist
from houfeng.daemon.jobs.files import tail
from houfeng.daemon.jobs.history import Point
from houfeng.daemon.jobs.job import Job, Schedule
from houfeng.daemon.jobs.orders import as_yaml
from houfeng.daemon.jobs.response import EventForm, write_order
from houfeng.daemon.jobs.templates import Template, templates, write_template
from houfeng.daemon.web.routes import Routes
from houfeng.daemon.web.shapes import Action, JobView, Text, describe
from houfeng.errors import HoufengError

routes = Routes()
Limit = Annotated[int, Meta(ge=1, le=10_000)]


class NewJob(Struct, forbid_unknown_fields=True):
    """From a template, with what is given filled in; or, with `copy`, from another job's order and files.
    `event` takes the place of that order's own; without `template` or `copy`, it implies the template `quake`."""

    name: str
    template: str | None = None
    seeds: list[str] = []
    contact: str | None = None
    keywords: list[str] = []
    copy: str | None = None
    profile: bool = False
    event: EventForm | None = None


class Command(Struct, forbid_unknown_fields=True):
    """`start` goes on with a stopped or failed run, else launches. `launch` begins a new run, from `checkpoint` if
    that is given. `reload` applies the order's file to the run in progress."""

    action: Action
    checkpoint: str | None = None
    paused: bool = False  # for `launch`


class HostQueue(Struct):
    host: str
    state: str  # ready, snoozed, lent or retired
    queued: int
    pages: int
    until: float | None = None  # seconds since the epoch
    reason: str | None = None
    next: str | None = None  # its best URL


class Why(Struct):
    url: str
    state: str
    text: str
    path: list[str]  # the URLs by which it was found, from the seed on


class Log(Struct):
    lines: list[str]  # oldest first


class Copies(Struct):
    runs: list[str]
    checkpoints: list[str]


@routes.get("/api/templates")
def list_templates() -> list[Template]:
    """The orders that a new job can begin from."""
    return templates()


@routes.get("/api/jobs")
def list_jobs(daemon: Daemon) -> list[JobView]:
    """All jobs, by name."""
    return [describe(job) for job in daemon.jobs]


@routes.post("/api/jobs")
def create_job(daemon: Daemon, body: NewJob) -> JobView:
    """Make a job. It is not started."""
    original, form = daemon.jobs[body.copy] if body.copy else None, body.event
    if form:
        form.check()
    with daemon.jobs.creating(body.name, original, body.profile) as folder:
        if not original:
            template = body.template or ("quake" if form else None)
            write_template(folder, template, body.contact or "", body.seeds, body.keywords)
        if form:
            text = as_yaml(original) if original else (folder / "order.yaml").read_text("utf-8")
            write_order(folder, text, form.event(), form.issuer)
    return describe(daemon.jobs[body.name])


@routes.get("/api/jobs/{job}")
def get_job(job: Job) -> JobView:
    """A job and its status."""
    return describe(job)


@routes.delete("/api/jobs/{job}")
def delete_job(daemon: Daemon, job: Job) -> None:
    """Delete a job that is not running, with all its runs."""
    daemon.jobs.delete(job)


@routes.post("/api/jobs/{job}/actions")
def act(job: Job, body: Command) -> JobView:
    """Steer a job. Fetches in flight finish before it is paused or stopped."""
    if body.action == "launch":
        job.launch(body.paused, body.checkpoint)
    elif body.checkpoint or body.paused:
        raise HoufengError("`checkpoint` and `paused` go with the action `launch` only")
    else:
        getattr(job, body.action)()
    return describe(job)


@routes.put("/api/jobs/{job}/schedule")
def set_schedule(job: Job, body: Schedule) -> JobView:
    """Launch at `next` and then each `every` seconds. With `every` alone, the first launch is now."""
    job.plan(body)
    return describe(job)


@routes.get("/api/jobs/{job}/history")
def history(daemon: Daemon, job: Job, span: Literal["recent", "run"] = "recent") -> list[Point]:
    """Rate and harvest over the last five minutes, or over the whole run, in up to 300 points."""
    return daemon.monitor(job).history().points(whole=span == "run")


@routes.get("/api/jobs/{job}/hosts")
def hosts(job: Job, limit: Limit = 100) -> list[HostQueue]:
    """The frontier: host queues, best first. Empty while the job is not running."""
    queues: list[Any] = []
    with suppress(Conflict):
        queues = job.ask("hosts", limit=limit) if job.status().state != "preparing" else []
    return msgspec.convert(queues, list[HostQueue])


@routes.get("/api/jobs/{job}/why")
def why(job: Job, url: str) -> Why:
    """What became of a URL, and by what path it was found."""
    return msgspec.convert(job.why(url), Why)


@routes.get("/api/jobs/{job}/log")
def log(job: Job, name: Literal["crawl", "job", "alerts"] = "crawl", limit: Limit = 100, q: str = "") -> Log:
    """The end of crawl.log, of the daemon's log of the job, or of the run's warnings. `q` searches the last 4 MB."""
    run = job.run
    path = job.log if name == "job" else run and (run.crawl_log if name == "crawl" else run.job_log)
    return Log(tail(path, limit, q) if path else [])


@routes.get("/api/jobs/{job}/runs")
def runs(job: Job) -> Copies:
    """The job's runs and checkpoints, oldest first. Their files are under /engine/job/{job}/jobdir/."""
    return Copies(job.runs(), [path.name for path in job.checkpoints()])


@routes.get("/api/blocklist")
def get_blocklist(daemon: Daemon) -> Text:
    """The sites and URL prefixes that no job may fetch, one a line."""
    return Text(read_blocklist(daemon.home.blocklist))


@routes.put("/api/blocklist")
def put_blocklist(daemon: Daemon, body: Text) -> Text:
    """Replace the block list. Running jobs obey it within a second."""
    write_blocklist(daemon.home.blocklist, body.text)
    return body
