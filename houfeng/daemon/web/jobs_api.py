"""JSON routes that make, steer and watch jobs."""

from typing import Annotated

from msgspec import Meta, Struct

from houfeng.daemon.daemon import Daemon
from houfeng.daemon.jobs.blocklist import checked_blocklist, read_blocklist, write_blocklist
from houfeng.daemon.jobs.job import MOST_WORKERS, Job
from houfeng.daemon.jobs.orders import as_yaml
from houfeng.daemon.jobs.response import EventForm, write_order
from houfeng.daemon.jobs.schedule import Schedule
from houfeng.daemon.jobs.templates import Template, templates, write_template
from houfeng.daemon.web.routes import Routes
from houfeng.daemon.web.shapes import Action, JobView, RunName, Text, describe
from houfeng.errors import HoufengError
from houfeng.scope.urls import normalize

routes = Routes()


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
    """`start` goes on with a run that was stopped, failed, or reached a limit since raised; else it launches.
    `continue` never launches. `launch` begins a new run, from `checkpoint` if that is given. `reload` applies the
    order's file to the run in progress, and `restart` does so in a new process, which can take more changes."""

    action: Action
    checkpoint: str | None = None
    paused: bool = False  # for `launch`


class Workers(Struct, forbid_unknown_fields=True):
    count: Annotated[int, Meta(ge=1, le=MOST_WORKERS)]


class Trial(Struct, forbid_unknown_fields=True):
    text: str  # a block list, which need not be saved
    url: str


class Blocking(Struct):
    line: int | None  # that blocks the URL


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
def get_job(job: Job, run: RunName = "") -> JobView:
    """A job and its status."""
    return describe(job, run)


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
        getattr(job, "go_on" if body.action == "continue" else body.action)()
    return describe(job)


@routes.put("/api/jobs/{job}/schedule")
def set_schedule(job: Job, body: Schedule) -> JobView:
    """Launch at `next` and then each `every` seconds. Without `next`, the first launch is one interval from now.
    A `next` that has passed is moved on by whole intervals."""
    job.plan(body)
    return describe(job)


@routes.put("/api/jobs/{job}/workers")
def set_workers(job: Job, body: Workers) -> JobView:
    """Crawl in so many processes, each with its share of the hosts. A running job is restarted."""
    job.set_workers(body.count)
    return describe(job)


@routes.get("/api/blocklist")
def get_blocklist(daemon: Daemon) -> Text:
    """The sites and URL prefixes that no job may fetch, one a line."""
    return Text(read_blocklist(daemon.home.blocklist))


@routes.post("/api/blocklist/trial")
def try_blocklist(body: Trial) -> Blocking:
    """Which line of a block list would block a URL. Nothing is saved."""
    if not (url := normalize(body.url.strip())):
        raise HoufengError(f"{body.url!r} is no http or https URL")
    return Blocking(checked_blocklist(body.text).line_blocking(url))


@routes.put("/api/blocklist")
def put_blocklist(daemon: Daemon, body: Text) -> Text:
    """Replace the block list. Running jobs obey it within a second, and queue again what it no longer blocks."""
    write_blocklist(daemon.home.blocklist, body.text)
    return body
