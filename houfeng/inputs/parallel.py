"""Work on many items, shared among forked processes, with the results in order."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, TypeVar

from houfeng.errors import HoufengError

Item = TypeVar("Item")
Result = TypeVar("Result")
_CHUNK = 100  # items, at most, whose results are sent together


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(NamedTuple):
    """How many processes may share the work, and what to tell of a stage's name, its items done, and their number."""

    processes: int = 1
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None

    def map(
        self, stage: str, function: Callable[[Item], Result], items: Sequence[Item], least: int
    ) -> Generator[Result, None, None]:
        """Each process gets at least `least` items: fewer are not worth its start."""
        with closing(parallel_map(function, items, min(self.processes, len(items) // least) or 1)) as results:
            for done, result in enumerate(results, 1):
                self.progress(stage, done, len(items))
                yield result


def parallel_map(
    function: Callable[[Item], Result], items: Sequence[Item], processes: int
) -> Generator[Result, None, None]:
    """Like `map`. Workers see memory as it is at the first result, and only results are pickled.

    So `function` must change nothing that matters, and the caller must run no other thread.
    """
    size = max(min(_CHUNK, len(items) // (4 * processes)), 1)
    chunks = [items[start : start + size] for start in range(0, len(items), size)]
    if processes < 2 or len(chunks) < 2:
        yield from map(function, items)
        return
    yield from map(function, chunks.pop(0))  # whatever it loads on first use, the workers then inherit
    context, readers, workers = multiprocessing.get_context("fork"), list[Connection](), []
    try:
        for number in range(processes):
            reader, writer = context.Pipe(duplex=False)
            readers.append(reader)
            workers.append(context.Process(target=_work, args=(function, chunks[number::processes], writer, readers)))
            workers[-1].start()
            writer.close()
        for number in range(len(chunks)):
            try:
                results = readers[number % processes].recv()
            except (EOFError, OSError):
                raise HoufengError("a worker process died; it may have run out of memory") from None
            if isinstance(results, Exception):
                raise results
            yield from results
    finally:
        for reader in readers:
            reader.close()
        for worker in filter(lambda each: each.pid, workers):
            worker.kill()
            worker.join()


def _work(function: Callable[[Any], Any], chunks: list[Any], writer: Connection, readers: list[Connection]) -> None:
    """It ends when its parent does, at the next write."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # a collection would copy every inherited page
    for reader in readers:
        reader.close()
    with suppress(BrokenPipeError):
        for chunk in chunks:
            try:
                results: object = list(map(function, chunk))
            except Exception as error:
                results = error
            writer.send(results)
