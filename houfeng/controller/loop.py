"""The event loop of a controller or a hub: a Twisted reactor of its own, since the global one runs only once."""

import sys
from collections.abc import Callable
from typing import Any


class Loop:
    """Work is `guarded`: Twisted would swallow an error and stand still, but here it ends `run`, which raises it."""

    def __init__(self) -> None:
        if sys.platform == "linux":
            from twisted.internet.epollreactor import EPollReactor as Reactor
        else:
            from twisted.internet.kqreactor import KQueueReactor as Reactor
        self.reactor: Any = Reactor()
        self.call = self.reactor.callFromThread
        self.over = False
        self.on_turn: Callable[[], None] = lambda: None
        self._failure: BaseException | None = None
        self._timer: Any = None
        self._timer_waits = False

    def run(self, first: Callable[[], None]) -> None:
        self.later(0, first)
        self.reactor.run(installSignalHandlers=False)
        if self._failure:
            raise self._failure

    def later(self, seconds: float, work: Callable[[], None]) -> Any:
        return self.reactor.callLater(seconds, self.guarded, work)

    def turn_soon(self, after: float = 0.0) -> None:
        """Have `on_turn` called, once for any number of requests."""
        if self._timer:
            if not self._timer_waits:
                return
            self._timer.cancel()
        self._timer, self._timer_waits = self.later(after, self._turn), after > 0

    @property
    def turn_is_planned(self) -> bool:
        return self._timer is not None

    def _turn(self) -> None:
        self._timer = None
        self.on_turn()

    def guarded(self, work: Callable[[], object]) -> None:
        if not self.over:
            try:
                work()
            except BaseException as error:  # also a library's panic or a plug-in's exit
                self.break_down(error)

    def break_down(self, error: BaseException) -> None:
        """What is pending may be half done, so none of it is committed."""
        self._failure = self._failure or error
        self.halt()

    def halt(self) -> None:
        if not self.over:
            self.over = True
            self.reactor.stop()

    def close(self) -> None:
        """Close the pipe by which threads wake the reactor, which it keeps when it stops."""
        waker, self.reactor.waker = self.reactor.waker, None
        waker.connectionLost(None)
