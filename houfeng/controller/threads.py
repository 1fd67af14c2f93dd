"""Work that must not hold up the reactor."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

Done = Callable[["Future[Any]"], None]


class Pool:
    """Threads and their backlog. `done(future)` runs on the main thread; without `call_on_main`, at once."""

    def __init__(self, name: str, call_on_main: Callable[..., None] | None, threads: int = 1) -> None:
        self.backlog = 0
        self._call_on_main = call_on_main
        self._threads = ThreadPoolExecutor(threads, name)

    def run(self, work: Callable[[], Any], done: Done) -> None:
        self.backlog += 1
        future = self._threads.submit(work)
        if call := self._call_on_main:
            future.add_done_callback(lambda _: call(self._finish, done, future))
        else:
            future.exception()
            self._finish(done, future)

    def _finish(self, done: Done, future: "Future[Any]") -> None:
        self.backlog -= 1
        if not future.cancelled():
            done(future)

    def close(self, wait: bool) -> None:
        self._threads.shutdown(wait, cancel_futures=True)
