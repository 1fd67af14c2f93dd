"""Drives a page through its steps, and finds each piece of slow work its place: a thread, or the asyncio loop."""

import time
from collections import deque
from collections.abc import Awaitable, Callable, Container, Mapping
from functools import partial
from typing import Any

from houfeng.controller.loop import Loop
from houfeng.controller.threads import Pool
from houfeng.processors.base import IN_STEP, Pending, Processor, Step, Work
from houfeng.processors.stage import Steps, is_built_in
from houfeng.supervisor.heartbeat import FIRST_POOLED, MAIN, SERIAL, SLOTS, Heartbeat

_BACKLOG = 32  # pages that wait for a thread, at which fetching waits too
_SIDE_BY_SIDE = 2_000_000  # bytes of the pages that go in step. Their trees take fifteen times as much.


class Runner:
    """Our own slow steps share one thread, since they compute and would only contend. Users' steps, which often wait,
    overlap, each up to its `at_once`. With `inline`, threads are waited for, so that a replay repeats exactly.

    `sizes` are those of the bodies in memory, by URL.
    """

    def __init__(
        self, loop: Loop, heartbeat: Heartbeat, suspects: Container[str], sizes: Mapping[str, int], inline: bool
    ) -> None:
        self._loop = loop
        self._heartbeat = heartbeat
        self._suspects = suspects
        self._sizes = sizes
        call = None if inline else loop.call
        self._serial, self._pool = Pool("serial", call), Pool("pool", call, SLOTS - FIRST_POOLED)
        self._slots = list(range(FIRST_POOLED, SLOTS))
        self._running: dict[Processor, int] = {}
        self._queued: dict[Processor, deque[Callable[[], None]]] = {}
        self._awaited: dict[Any, tuple[str, float, Callable[[BaseException | None], None]]] = {}
        self._in_step: deque[tuple[Steps, str]] = deque()
        self._guest: Any = None

    @property
    def is_behind(self) -> bool:
        return self._serial.backlog >= _BACKLOG

    def drive(self, steps: Steps, url: str, error: BaseException | None = None) -> None:
        """Run up to the next slow work, and go on when that is done."""
        self._advance(steps, url, error)
        self._heartbeat.rest(MAIN)

    def _advance(self, steps: Steps, url: str, error: BaseException | None = None) -> None:
        if self._loop.over:
            return
        self._heartbeat.working_on(MAIN, url)
        try:
            step, work = steps.throw(error) if error else next(steps)
            while work is not IN_STEP and type(work) is Pending and work.over:
                step, work = next(steps)
        except StopIteration:
            return
        except BaseException as failure:
            return self._loop.break_down(failure)
        if work is IN_STEP:
            return self._rejoin(steps, url)
        resume = partial(self._rejoin, steps, url)
        if type(work) is Pending:
            work.resume = partial(self.drive, steps, url)
        elif step is None or (callable(work) and is_built_in(step)):
            self._start(None, work, url, resume)
        elif self._running.get(step, 0) < step.at_once:
            self._start(step, work, url, resume)
        else:
            self._queued.setdefault(step, deque()).append(partial(self._start, step, work, url, resume))
        return None

    def _rejoin(self, steps: Steps, url: str, error: BaseException | None = None) -> None:
        """Go on in step with other pages, also after slow work, so that few are parsed at once."""
        if error:
            return self.drive(steps, url, error)
        if not self._in_step:
            self._loop.turn_soon()
        return self._in_step.append((steps, url))

    def catch_up(self) -> None:
        """Take the pages that have come through their stages side by side, until each is done or has slow work.

        A short stretch of code that runs for many pages in a row stays in the processor's caches and branch predictor,
        which saves a fifth. Nothing is committed before this returns, so a pause within it parts nothing.
        """
        while self._in_step:
            later, self._in_step, load = self._in_step, deque(), 0
            while later and load < _SIDE_BY_SIDE:
                steps, url = later.popleft()
                load += self._sizes.get(url, 0)
                self._advance(steps, url)
            self._in_step += later
        self._heartbeat.rest(MAIN)

    def _start(self, step: Processor | None, work: Work, url: str, resume: Callable[..., None]) -> None:
        def done(error: BaseException | None) -> None:
            if step:
                self._running[step] -= 1
                if self._queued.get(step):
                    self._queued[step].popleft()()
            resume(error)

        if step:
            self._running[step] = self._running.get(step, 0) + 1
        if isinstance(work, Awaitable):
            task = self.guest().start(work)
            self._awaited[task] = url, time.monotonic(), done
            task.add_done_callback(self._awaited_out)
        elif callable(work):
            alone = step is None or url in self._suspects
            pool = self._serial if alone else self._pool
            pool.run(partial(self._in_thread, work, url, alone), lambda future: done(future.exception()))

    def _in_thread(self, work: Step, url: str, alone: bool) -> None:
        slot = SERIAL if alone else self._slots.pop()
        self._heartbeat.working_on(slot, url)
        try:
            work()
        finally:
            self._heartbeat.rest(slot)
            if not alone:
                self._slots.append(slot)

    def guest(self) -> Any:
        if not self._guest:
            from houfeng.controller.asyncio_guest import AsyncioGuest

            self._guest = AsyncioGuest(self._loop)
        return self._guest

    def _awaited_out(self, task: Any) -> None:
        error = RuntimeError("its task was cancelled") if task.cancelled() else task.exception()
        if awaited := self._awaited.pop(task, None):
            awaited[2](error)

    def made_progress(self, url: str) -> None:
        """The page's `async` step is not stuck."""
        for task, (awaited, _, done) in self._awaited.items():
            if awaited == url:
                self._awaited[task] = url, time.monotonic(), done

    def end_stuck(self, patience: float) -> None:
        """Give up the `async` steps that have shown no progress for so long. A stuck thread is the supervisor's."""
        for task, (_, since, done) in list(self._awaited.items()):
            if 0 < patience < time.monotonic() - since:
                del self._awaited[task]
                task.cancel()
                done(TimeoutError(f"it was not done within hang_timeout ({patience:g} s)"))

    def close(self, last: list[Awaitable[None]]) -> None:
        """`last` is awaited first."""
        self._awaited.clear()
        if last or self._guest:
            self.guest().close(last, patience=10)
        self._serial.close(wait=False)
        self._pool.close(wait=False)
