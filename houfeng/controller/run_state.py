"""Whether a job runs, is paused or is ending, and why."""

import time
from collections.abc import Callable
from math import inf

import msgspec

from houfeng.job.status import State
from houfeng.reasons import Reason, reason

ON_REQUEST = reason("on-request")


class Ending(msgspec.Struct, frozen=True):
    state: State
    word: str  # Heritrix's
    cause: Reason


RAN_OUT = Ending("finished", "FINISHED", reason("no-urls-left"))


def failure(cause: Reason) -> Ending:
    return Ending("failed", "FINISHED_ABNORMAL", cause)


class RunState:
    """`patience`: the seconds for which an ending waits for work in flight. What is abandoned stays queued."""

    def __init__(self, patience: float, paused: bool = False) -> None:
        self.paused: Reason | None = ON_REQUEST if paused else None
        self.ending: Ending | None = None
        self.deadline = inf  # of that wait, on the monotonic clock
        self.watchers: list[Callable[[], object]] = []  # are called after each change
        self._patience = patience

    def pause(self, cause: Reason | None = ON_REQUEST) -> None:
        self.paused = cause
        self._tell()

    def resume(self) -> None:
        self.pause(None)

    def stop(self, drain: bool = True) -> None:
        self.end(Ending("stopped", "ABORTED", reason("interrupted")), drain)

    def fail(self, cause: Reason) -> None:
        self.end(failure(cause))

    def end(self, ending: Ending, drain: bool = True) -> None:
        """The first ending stands."""
        first, self.ending = self.ending is None, self.ending or ending
        self.deadline = min(self.deadline, time.monotonic() + self._patience * drain)
        if first:
            self._tell()

    def is_overdue(self) -> bool:
        return time.monotonic() >= self.deadline

    def _tell(self) -> None:
        for watcher in self.watchers:
            watcher()
