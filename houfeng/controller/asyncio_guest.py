"""An asyncio loop that runs inside the reactor, on the main thread, for `async` steps. It is made on first use."""

import asyncio
import selectors
from collections.abc import Awaitable
from typing import Any

from houfeng.controller.loop import Loop

_ROUNDS = 100  # of the guest's, before the reactor has its turn again


class _Selector(selectors.DefaultSelector):
    """Never waits. When the guest would, it is stopped, and `wait` says for how long."""

    guest: asyncio.AbstractEventLoop
    inside = False
    rounds = 0
    wait: float | None = None

    def select(self, timeout: float | None = None) -> Any:
        if not self.inside:
            return super().select(timeout)
        events = super().select(0)
        self.rounds += 1
        self.wait = 0 if events else timeout
        if self.wait != 0 or self.rounds >= _ROUNDS:
            self.guest.stop()
        return events


class _Guest(asyncio.SelectorEventLoop):
    """Wakes its host when it is given work from outside, as when a callback of Twisted's completes a future."""

    wake: Any = None

    def call_soon(self, *arguments: Any, **options: Any) -> Any:  # type: ignore[override]
        if self.wake and not self.is_running():
            self.wake()
        return super().call_soon(*arguments, **options)


class AsyncioGuest:
    """To the reactor it is a reader: the guest's selector is itself a file that becomes readable."""

    def __init__(self, host: Loop) -> None:
        self._host = host
        self._selector = _Selector()
        self._selector.guest = self.loop = _Guest(self._selector)
        self.loop.wake = lambda: self._plan(0)
        self._timer: Any = None
        host.reactor.addReader(self)

    def start(self, work: Awaitable[Any]) -> "asyncio.Future[Any]":
        return asyncio.ensure_future(work, loop=self.loop)

    def close(self, last: list[Awaitable[None]], patience: float) -> None:
        """After the reactor has stopped: cancel what still runs, and await `last`."""
        self.loop.wake = None
        for task in (tasks := asyncio.all_tasks(self.loop)):
            task.cancel()
        for waiting in (tasks, {self.start(each) for each in last}):
            if waiting:
                self.loop.run_until_complete(asyncio.wait(waiting, timeout=patience))
        self.loop.close()

    def _plan(self, wait: float | None) -> None:
        if self._timer and self._timer.active():
            self._timer.cancel()
        self._timer = None if wait is None else self._host.later(wait, self._run)

    def _run(self) -> None:
        selector = self._selector
        selector.inside, selector.rounds = True, 0
        try:
            self.loop.run_forever()
        finally:
            selector.inside = False
        self._plan(selector.wait)

    def fileno(self) -> int:
        return self._selector.fileno()

    def doRead(self) -> None:
        self._host.guarded(self._run)

    def connectionLost(self, reason: Any) -> None:
        pass

    def logPrefix(self) -> str:
        return "asyncio"
