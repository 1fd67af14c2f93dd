"""A job that responds to an earthquake: its event and theme words as forms give them, and keeping its briefing true."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from houfeng.daemon.errors import NotFound
from houfeng.daemon.jobs import orders
from houfeng.daemon.jobs.files import ORDER_NAMES
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.settings import Latitude, Longitude
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.order.model import CrawlOrder
from houfeng.quake.live import rewrite
from houfeng.quake.records import zone_of

Name = Annotated[str, Meta(max_length=200)]
CLOCK_SKEW = timedelta(minutes=10)


class EventForm(Struct, forbid_unknown_fields=True):
    """An order's `event`, and `briefing.issuer`."""

    time: Annotated[datetime, Meta(tz=True)]
    place: Name
    magnitude: Annotated[float, Meta(ge=0, le=10)] | None = None
    depth: Annotated[float, Meta(ge=-10, le=1000)] | None = None
    latitude: Latitude | None = None
    longitude: Longitude | None = None
    aliases: Annotated[list[Name], Meta(max_length=50)] = []
    issuer: Name | None = None  # null leaves it as it is

    def check(self) -> None:
        if not self.place.strip():
            raise HoufengError("name the place")
        if self.time > datetime.now(UTC) + CLOCK_SKEW:
            raise HoufengError("that time lies in the future; check the day and the time zone")
        if (self.latitude is None) != (self.longitude is None):
            raise HoufengError("give both latitude and longitude, or neither")

    def event(self) -> dict[str, Any]:
        keys = msgspec.structs.asdict(self) | {"time": self.time.isoformat(), "place": self.place.strip()}
        return {key: value for key, value in keys.items() if key != "issuer"}


def order_of(job: Job, run: JobFolder | None = None) -> CrawlOrder:
    if (order := job.policy.load(run.order, job.path) if run else job.order()).event is None:
        raise NotFound(f"the order of {job.name} has no event")
    return order


def form_of(order: CrawlOrder) -> EventForm:
    assert order.event
    values = {key: getattr(order.event, key) for key in EventForm.__struct_fields__ if key != "issuer"}
    values["time"] = order.event.time.replace(tzinfo=zone_of(order.event))
    return EventForm(**values, issuer=order.briefing.issuer)


def write_order(folder: Path, text: str, event: dict[str, Any], issuer: str | None = None) -> None:
    """Give a new job the YAML order `text`, with the job's name and an event in place of its own."""
    for name in ORDER_NAMES:
        (folder / name).unlink(missing_ok=True)
    text = orders.with_section(orders.with_section(text, "event", _given(event)), "name", folder.name)
    (folder / "order.yaml").write_text(_with_keys(text, "briefing", {"issuer": issuer}) if issuer else text, "utf-8")


def correct_event(job: Job, event: dict[str, Any], issuer: str | None = None) -> None:
    """Set these keys of the event; None removes one. The latest run goes on with it, and judges its pages again.

    Only a run's own process can do that, so one that has ended is resumed.
    """
    with job.lock:
        before, text = order_of(job), orders.as_yaml(job)
        if issuer not in (None, before.briefing.issuer):
            text = _with_keys(text, "briefing", {"issuer": issuer})
        orders.save_order(job, _with_keys(text, "event", event))
        if (after := job.order()) != before or (job.run and _run_order(job).event != after.event):
            job.note(f"Event set to {after.event}")
            _apply(job, resume=bool(job.run and _run_order(job).event != after.event))


def set_theme_words(job: Job, themes: dict[str, list[str]]) -> None:
    with job.lock:
        order_of(job)
        orders.save_order(job, _with_keys(orders.as_yaml(job), "briefing", {"theme_words": themes or None}))
        _apply(job, resume=False)


def refresh_briefing(job: Job, name: str = "") -> None:
    """Write a run's briefing again, if it follows an event, so that a decision is in it at once."""
    if (run := job.find_run(name)) and (run.reports / "rounds.jsonl").exists():
        rewrite(job.policy.load(run.order, job.path), run)


def _run_order(job: Job) -> CrawlOrder:
    return job.policy.load(job.last_run().order, job.path)


def _apply(job: Job, resume: bool) -> None:
    if (run := job.run) is None:
        return
    if job.is_active():
        job.restart()
    elif run.path != job.path:  # else `houfeng crawl` made it, and the job's order is the run's
        job.await_exit()
        job.policy.hand_over(job.order(), run)
        if resume:
            job.note("Job resumed, to judge its pages again")
            job.start_process(paused=False)
    refresh_briefing(job)


def _with_keys(text: str, section: str, values: dict[str, Any]) -> str:
    return orders.with_section(text, section, _given((orders.tree_of(text).get(section) or {}) | values))


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}
