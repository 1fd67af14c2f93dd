"""A progress bar for work on files."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_PATIENCE, _EVERY = 1.0, 0.1  # seconds before the bar first shows, and between two drawings


@contextmanager
def meter(wanted: bool = True) -> Iterator[Callable[[str, int, int], None]]:
    """Gives what to call with a stage's name, how many items are done, and of how many (0 if that is not known).

    Only a terminal shows it.
    """
    if not (wanted and sys.stderr.isatty()):
        yield lambda stage, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = "{task.description}", BarColumn(), MofNCompleteColumn()
    bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
    task, due = bar.add_task("", total=None), time.monotonic() + _PATIENCE

    def show(stage: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _EVERY
            bar.update(task, description=stage, completed=done, total=total or None)
            bar.start()
            bar.refresh()

    try:
        yield show
    finally:
        bar.stop()
