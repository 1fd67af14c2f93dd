"""JSON routes for the feeds, the jobs that they started, and the webhooks."""

import time

from msgspec import Struct

from houfeng.daemon.alerts.events import Event
from houfeng.daemon.alerts.feeds import Quake
from houfeng.daemon.alerts.headline import Headline, headline_of, warnings_of
from houfeng.daemon.alerts.responder import Response
from houfeng.daemon.daemon import Daemon
from houfeng.daemon.errors import NotFound
from houfeng.daemon.logs import iso
from houfeng.daemon.web.routes import Routes
from houfeng.daemon.web.shapes import WarningView, describe, describe_warning

routes = Routes()
DESCRIBED = 100  # of the newest quakes, the job's state and briefing are looked up


class FeedView(Struct):
    name: str
    template: str
    read: float | None  # when it was last read, in seconds since the epoch
    error: str


class WebhookView(Struct):
    name: str
    format: str
    waiting: int
    delivered: int
    dropped: int
    error: str


class QuakeView(Struct):
    """`state` is the job's, or `deleted`, or `waiting` until it can be made; it is null for all but the newest 100."""

    quake: Quake
    job: str
    template: str
    noticed: float
    launched: bool
    error: str
    state: str | None = None
    reason: str = ""
    headline: Headline | None = None
    warnings: list[WarningView] = []


class Alerts(Struct):
    feeds: list[FeedView]
    webhooks: list[WebhookView]
    quakes: list[QuakeView]


@routes.get("/api/alerts")
def alerts(daemon: Daemon) -> Alerts:
    """The feeds, the webhooks, and the earthquakes that started a job, oldest first."""
    responses = list(daemon.responder.responses)
    return Alerts(
        [FeedView(watch.name, watch.feed.template, watch.read, watch.error) for watch in daemon.feeds],
        [
            WebhookView(one.name, one.kind, len(one.waiting), one.delivered, one.dropped, one.error)
            for one in daemon.couriers
        ],
        [_quake(daemon, one, len(responses) - at <= DESCRIBED) for at, one in enumerate(responses)],
    )


@routes.post("/api/alerts/webhooks/{number}/test")
def test_webhook(daemon: Daemon, number: str) -> None:
    """Queue an event of type `test` for a webhook, counted from 0. /api/alerts then tells what came of it."""
    if (courier := {str(at): one for at, one in enumerate(daemon.couriers)}.get(number)) is None:
        raise NotFound(f"there is no webhook {number}")
    courier.take(Event(f"{time.time_ns():024x}", "test", iso(time.time()), "", {}))


def _quake(daemon: Daemon, response: Response, in_full: bool) -> QuakeView:
    view = QuakeView(
        response.quake, response.job, response.template, response.noticed, response.launched, response.error
    )
    if in_full and response.job not in daemon.jobs:
        view.state = "deleted" if response.launched else "waiting"
    elif in_full:
        described = describe(job := daemon.jobs[response.job])
        view.state, view.reason = described.state, described.status.reason
        if run := job.run:
            view.headline, view.warnings = headline_of(run), [describe_warning(one) for one in warnings_of(run)]
    return view
