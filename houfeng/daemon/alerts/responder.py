"""Starts one response job for each earthquake that passes a feed's filter.

A quake enters the ledger, with its job's name, before the job is made, and each later step can be taken twice without
harm. So neither a revision, a second feed, nor a crash at any point gives a quake two jobs, or none.
"""

import logging
import re
import threading
import time
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

import msgspec

from houfeng.daemon.alerts.epicentre import event_of, is_named_in_chinese
from houfeng.daemon.alerts.events import Events
from houfeng.daemon.alerts.feeds import MAX_SIZE, Quake, read_feed
from houfeng.daemon.alerts.fetch import get
from houfeng.daemon.home import Home, read_json, write_json
from houfeng.daemon.jobs.orders import as_yaml
from houfeng.daemon.jobs.registry import Registry
from houfeng.daemon.jobs.response import correct_event, order_of, write_order
from houfeng.daemon.settings import Feed
from houfeng.errors import HoufengError
from houfeng.order.model import Event

log = logging.getLogger(__name__)

_SOLVED = ("place", "magnitude", "depth", "latitude", "longitude")
MAX_PER_HOUR = 20  # new jobs; a feed gone wrong must not fill the machine


class Response(msgspec.Struct):
    quake: Quake  # as last revised, with every id that it has had
    job: str
    template: str
    noticed: float
    launched: bool = False
    error: str = ""  # why not yet; it is tried again at each reading of a feed
    event: dict[str, Any] = {}  # as the job was last given it

    def revise(self, quake: Quake) -> None:
        """CENC's solution is not given up for another agency's."""
        kept = self.quake if is_named_in_chinese(self.quake) and not is_named_in_chinese(quake) else quake
        self.quake = msgspec.structs.replace(kept, ids=list(dict.fromkeys(self.quake.ids + quake.ids)))


class Responder:
    def __init__(self, home: Home, jobs: Registry, events: Events) -> None:
        self._ledger, self._jobs, self._events = home.quakes, jobs, events
        self._lock = threading.Lock()
        self.responses = read_json(home.quakes, list[Response])

    def consider(self, feed: Feed, quakes: list[Quake]) -> None:
        with self._lock:
            before = msgspec.json.encode(self.responses)
            listed = {identity for quake in quakes for identity in quake.ids}
            by_id = {identity: one for one in self.responses for identity in one.quake.ids}
            oldest = datetime.now(UTC) - timedelta(seconds=feed.max_age, hours=1)
            unlisted = [one for one in self.responses if one.quake.time > oldest and listed.isdisjoint(one.quake.ids)]
            held_back = 0
            for quake in sorted(quakes, key=lambda quake: -quake.magnitude):
                known = next((by_id[identity] for identity in quake.ids if identity in by_id), None)
                known = known or next((one for one in unlisted if one.quake.coincides(quake)), None)
                if known is None and _passes(quake, feed) and not (known := self._enter(quake, feed)):
                    held_back += 1
                if known:
                    known.revise(quake)
                    unlisted = [one for one in unlisted if one is not known]
                    by_id |= dict.fromkeys(quake.ids, known)
            if msgspec.json.encode(self.responses) != before:
                write_json(self._ledger, self.responses)
            for response in self.responses:
                if not response.launched:
                    self._respond(response)
            for response in self.responses:
                if response.launched and is_named_in_chinese(response.quake):
                    self._follow_cenc(response)
            if held_back:
                raise HoufengError(f"{held_back} quakes wait, as {MAX_PER_HOUR} jobs were started in the last hour")

    def _enter(self, quake: Quake, feed: Feed) -> Response | None:
        if sum(time.time() - one.noticed < 3600 for one in self.responses) >= MAX_PER_HOUR:
            return None
        short = re.sub(r"[^A-Za-z0-9_]", "", re.split("[/=]", re.sub("&.*", "", quake.ids[0]))[-1])[-24:]
        name = stem = f"quake-{quake.time:%Y%m%d-%H%M}-{short}"
        taken, number = {one.job for one in self.responses}, 1
        while name in taken or name in self._jobs:
            name = f"{stem}-{(number := number + 1)}"
        self.responses.append(Response(quake, name, feed.template, time.time()))
        log.info("M%.1f, %s: responding with %s", quake.magnitude, " ".join(quake.place.split()), name)
        return self.responses[-1]

    def _respond(self, response: Response) -> None:
        try:
            if response.job not in self._jobs:
                self._create(response)
            if (job := self._jobs[response.job]).record.launches == 0:
                job.start()
            self._events.publish(
                "quake", job.name, {"quake": response.quake, "event": event_of(response.quake)}, key=""
            )
            response.launched, response.error = True, ""
        except HoufengError as error:
            if response.error == str(error):
                return
            response.error = str(error)
            log.error("%s could not be started: %s", response.job, error)
            self._events.publish("job.failed", response.job, {"run": None, "reason": str(error)}, key=error)
        write_json(self._ledger, self.responses)

    def _create(self, response: Response) -> None:
        template = self._jobs[response.template]
        text, response.event = as_yaml(template), event_of(response.quake)
        with self._jobs.creating(response.job, like=template) as folder:
            write_order(folder, text, response.event)

    def _follow_cenc(self, response: Response) -> None:
        """Give a running job the place and magnitude that the news will use, unless an officer has set them."""
        given, revised = response.event, event_of(response.quake)
        if not given or all(given[key] == revised[key] for key in ("place", "magnitude")):
            return
        response.event = revised
        write_json(self._ledger, self.responses)
        try:
            if response.job in self._jobs and (job := self._jobs[response.job]).is_active():
                event = order_of(job).event
                if event and _is_as_given(event, given):
                    correct_event(job, {key: revised.get(key) for key in ("time", *_SOLVED)})
        except HoufengError as error:
            log.error("%s could not take CENC's solution: %s", response.job, error)

    def check_template(self, feed: Feed) -> None:
        """A fault is better found today than on the night of the quake."""
        try:
            as_yaml(self._jobs[feed.template])
        except HoufengError as error:
            raise HoufengError(f"its template cannot be used: {error}") from None


class FeedWatch:
    def __init__(self, feed: Feed, responder: Responder) -> None:
        self.feed, self._responder = feed, responder
        self.name = urlsplit(feed.url).netloc
        self.read: float | None = None
        self.error = ""

    def poll(self) -> None:
        since = datetime.now(UTC) - timedelta(seconds=self.feed.max_age)
        try:
            quakes = read_feed(get(self.feed.url.replace("{since}", f"{since:%Y-%m-%dT%H:%M:%S}"), MAX_SIZE))
            self.read = time.time()
            self._responder.consider(self.feed, quakes)
            self._responder.check_template(self.feed)
        except HoufengError as error:
            self.error = str(error)
            raise
        self.error = ""


def _is_as_given(event: Event, given: dict[str, Any]) -> bool:
    same_time = event.time == datetime.fromisoformat(given["time"])
    return same_time and all(getattr(event, key) == given.get(key) for key in _SOLVED)


def _passes(quake: Quake, feed: Feed) -> bool:
    is_recent = (datetime.now(UTC) - quake.time).total_seconds() <= feed.max_age
    return is_recent and quake.magnitude >= feed.threshold and feed.region.contains(quake.lon, quake.lat)
