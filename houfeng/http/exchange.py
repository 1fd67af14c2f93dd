"""One request and what came of it."""

from collections.abc import Callable
from typing import Any, Literal

from houfeng.http.reply import Reply
from houfeng.order.model import Fetch


class Exchange:
    """The client fills in the second group of fields, then calls `done(exchange)` once."""

    address = ""  # that was connected to
    failure = 0  # a code from houfeng.status, if there is no reply
    error = ""
    fault: Literal["", "permanent", "unreadable", "local", "stale"] = ""  # as in `houfeng.messages.Response`
    owed = 0.0  # seconds that the host must rest to keep to a bandwidth cap

    # The client's own
    began = 0.0
    checked = 0.0  # when its progress was last looked at
    received = 0  # bytes since then
    candidates: list[str]  # the addresses that may be connected to
    issuers_sought = False
    throttles: Any = ()
    connection: Any = None

    def __init__(
        self, url: str, request: bytes, reply: Reply, settings: Fetch, done: Callable[["Exchange"], None]
    ) -> None:
        self.url = url
        self.origin = url[: url.index("/", 8)]
        self.request = request
        self.reply = reply
        self.settings = settings
        self.done = done


class Throttle:
    """Spreads bytes over time."""

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self._free_at = 0.0

    def spend(self, size: int, now: float) -> float:
        """How long to wait before reading on."""
        self._free_at = max(self._free_at, now) + size / self.rate
        return self._free_at - now
