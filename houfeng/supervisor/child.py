"""A forked process that crawls, as its supervisor sees it."""

import errno
import faulthandler
import gc
import logging
import os
import select
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.job.status import State, Status, read_status, write_status
from houfeng.reasons import Reason, said
from houfeng.supervisor.forking import leave_with_parent
from houfeng.supervisor.heartbeat import MAIN, SLOTS, Heartbeat

log = logging.getLogger("houfeng")

DONE, FAILED, REFUSED, DISK_FULL, OUT_OF_FILES = range(5)  # how a child exits


class Child:
    """One forked process. `work(heartbeat)` returns something with `run`, `stop` and `call`, like a CrawlController."""

    def __init__(self, home: JobFolder, work: Callable[[Heartbeat], Any], job_log: Path) -> None:
        self.home = home
        self.dismissed = False  # however it ends now, it is not to be started again
        self.killed = False  # last time, and from outside: by an operator, or for want of memory
        self._job_log = job_log
        self._work = work
        self.pid = self.deaths = self.exited = 0
        self.code: int | None = None
        self.progress = -1

    def start(self, lifeline: tuple[int, int]) -> None:
        self.heartbeat, self.code = Heartbeat(), None
        self._seen: list[tuple[Any, int]] = [(None, 0)] * SLOTS
        self.exited, alive = os.pipe()
        sys.stdout.flush()
        sys.stderr.flush()
        self.pid = os.fork()
        if not self.pid:
            os.close(lifeline[1])
            self._live(lifeline[0])
        os.close(alive)

    def _live(self, lifeline: int) -> NoReturn:
        code = FAILED
        try:
            asked: list[bool] = []
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # the supervisor passes it on
            signal.signal(signal.SIGTERM, lambda *_: asked.append(True))
            signal.signal(signal.SIGUSR2, lambda *_: asked.append(False))
            signal.pthread_sigmask(signal.SIG_SETMASK, ())
            leave_with_parent(lifeline)
            trace = os.open(self._job_log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
            faulthandler.enable(trace)
            faulthandler.register(signal.SIGUSR1, trace)
            gc.disable()
            runner = self._work(self.heartbeat)
            gc.freeze()
            gc.set_threshold(50_000, 10, 100)
            gc.enable()
            sys.setswitchinterval(0.001)  # or each system call of the reactor would wait 5 ms for the pool
            signal.signal(signal.SIGTERM, lambda *_: runner.call(runner.stop))
            signal.signal(signal.SIGUSR2, lambda *_: runner.call(runner.stop, False))
            for drain in asked:
                runner.call(runner.stop, drain)
            code = FAILED if runner.run().state == "failed" else DONE
        except BaseException as error:
            code = self._explain(error)
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(code)

    def _explain(self, error: BaseException) -> int:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or "No space left" in str(error):
            return DISK_FULL
        if "Too many open files" in str(error):
            return OUT_OF_FILES  # which counts as a death: a new process has them all again
        with suppress(ImportError):  # which may be the very error to explain
            from houfeng.storage.store import Damaged, damaged

            if isinstance(error, Damaged):
                error = damaged(self.home.state, error)
        if expected := isinstance(error, HoufengError | OSError):
            reason = str(error)
        else:
            reason = f"{type(error).__name__}: {error}; {self._job_log} has the traceback"
            log.info("the crawler failed", exc_info=error)
        announce(self.home, "failed", said(reason))
        return REFUSED if expected else FAILED

    def signal(self, number: int) -> None:
        if self.pid and self.code is None:
            os.kill(self.pid, number)

    def poll(self, patience: int) -> list[str] | None:
        """None while it lives or if it ended by itself. If it died or hung: the URLs that may be to blame."""
        pid, raw = os.waitpid(self.pid, os.WNOHANG if not select.select([self.exited], [], [], 0)[0] else 0)
        if not pid:
            if (stuck := self._stuck(patience)) is None:
                return None
            self.signal(signal.SIGUSR1)
            time.sleep(0.1)
            self.signal(signal.SIGKILL)
            raw = os.waitpid(self.pid, 0)[1]
        os.close(self.exited)
        self.code = os.waitstatus_to_exitcode(raw)
        self.killed = bool(pid) and self.code == -signal.SIGKILL
        ended = read_status(self.home).state in ("finished", "stopped", "failed")
        if self.dismissed or self.code == DISK_FULL or (self.code in (DONE, FAILED, REFUSED) and ended):
            return None
        slots = [stuck or MAIN] if not pid else [MAIN] if self.heartbeat.url(MAIN) else range(SLOTS)
        urls = [url for slot in slots if (url := self.heartbeat.url(slot))]
        how = "hung" if not pid else f"died ({signal.Signals(-self.code).name if self.code < 0 else self.code})"
        how = "ran out of file descriptors" if self.code == OUT_OF_FILES else how
        log.warning("the crawler %s%s, and is restarted", how, f" while working on {', '.join(urls)}" * bool(urls))
        return urls

    def _stuck(self, patience: int) -> int | None:
        """The thread that has not moved for `patience` polls. Polls are counted, not seconds, so sleep is harmless."""
        for thread in range(SLOTS):
            sign = self.heartbeat.beats() if thread == MAIN else self.heartbeat.url(thread)
            before, polls = self._seen[thread]
            self._seen[thread] = sign, polls + 1 if sign and sign == before else 0
            if self._seen[thread][1] > patience > 0:
                return thread
        return None


def announce(folder: JobFolder, state: State, cause: Reason | None) -> None:
    status: Status = read_status(folder)
    status.become(state, cause)
    status.updated = time.time()
    status.exit = "FINISHED_ABNORMAL" if state == "failed" else ""
    status.rate = status.byte_rate = 0.0
    write_status(folder, status)
