"""A robots.txt may redirect to a host of another shard. Only that shard may ask the host, so it fetches for us."""

import time

from houfeng.cache import Bounded, Weighed
from houfeng.controller.shard import Shard
from houfeng.frontier.records import Entry, Parcel
from houfeng.messages import Response
from houfeng.page import Page
from houfeng.processors.prefetch.robots_txt import MAX_SIZE

_ASK_AGAIN = 600.0  # seconds; a restart or a full cache may have lost the answer


class Relay:
    """The other shard queues the request as a link whose last hop is P, and whose `via` is the URL that waits."""

    LOOK_AGAIN = 0.5  # seconds for which the waiting host rests

    def __init__(self, shard: Shard) -> None:
        self._shard = shard
        self._asked: Bounded[tuple[str, str], float] = Bounded(30_000)
        self._answers: Weighed[tuple[str, str], Response] = Weighed(30_000_000)

    def is_needed(self, needed: Page) -> bool:
        return not self._shard.owns(needed.host)

    def answer(self, needed: Page) -> bool:
        """Give the prerequisite its response, or ask for it."""
        key = _key(needed.url, needed.link.via)
        if response := self._answers.pop(key, None):
            needed.response = response
            self._asked.pop(key, None)
            return True
        if time.monotonic() - self._asked.get(key, -_ASK_AGAIN) >= _ASK_AGAIN:
            self._asked.put(key, time.monotonic())
            self._shard.post(needed.host, Parcel(Entry.of(needed.link), float("inf"), 0.0))
        return False

    def reply(self, page: Page) -> None:
        """Send back what was fetched for another shard."""
        reply = page.status, page.headers, page.body[: MAX_SIZE + 1], page.error
        self._shard.post(page.link.via.split("/", 3)[2], Parcel(Entry.of(page.link), reply=reply))

    def receive(self, parcel: Parcel) -> None:
        assert parcel.reply
        code, headers, body, error = parcel.reply
        response = Response(code, headers, body)
        response.error, response.held = error, True
        self._answers.put(_key(parcel.entry.url, parcel.entry.via), response, 1000 + len(body))


def _key(url: str, waiting: str) -> tuple[str, str]:
    return url, waiting.split("/", 3)[2]
