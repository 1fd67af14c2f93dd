"""Keeping LevelDB out of a process that will fork crawlers.

LevelDB starts its compaction thread once a process. A fork inherits the belief that it runs, but not the thread, and
then waits for ever for its first compaction.
"""

import ctypes
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from houfeng.errors import HoufengError

T = TypeVar("T")
_PR_SET_PDEATHSIG = 1
_ATTEMPTS = 3


def leave_with_parent(lifeline: int) -> None:
    """End this process when the other end of a pipe closes."""
    if sys.platform == "linux":  # the kernel does it even while a library holds the interpreter's lock
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=lambda: (os.read(lifeline, 1), os._exit(1)), daemon=True).start()


def in_fork(work: Callable[[], T]) -> T:
    """What `work` returns or raises in a forked process. If that is killed, the work is begun again."""
    for _ in range(_ATTEMPTS):
        if data := _answer(work):
            result, error = pickle.loads(data)
            if error:
                raise error
            return result
    raise HoufengError("the process that had the job's state open was killed; run the command again")


def _answer(work: Callable[[], object]) -> bytes:
    (answer, answering), (lifeline, held) = os.pipe(), os.pipe()
    if not (pid := os.fork()):
        try:
            os.close(held)
            leave_with_parent(lifeline)
            with open(answering, "wb") as pipe:
                pipe.write(_outcome(work))
        finally:
            os._exit(0)
    os.close(answering)
    os.close(lifeline)
    try:
        with open(answer, "rb") as pipe:
            return pipe.read()
    finally:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        os.close(held)


def _outcome(work: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps((work(), None))
    except HoufengError as error:  # its subclasses take other arguments than pickle would give them
        return pickle.dumps((None, HoufengError(str(error))))
    except Exception as error:
        return pickle.dumps((None, error))
