"""A job is a process, watched from outside: this one restarts it when it dies or hangs, and waits out a full disk."""

import json
import logging
import os
import select
import shutil
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from houfeng.job.folder import JobFolder, replace_file
from houfeng.job.status import read_status
from houfeng.order.load import load_order
from houfeng.order.model import CrawlOrder
from houfeng.reasons import reason, said
from houfeng.supervisor.child import DISK_FULL, FAILED, Child, announce

log = logging.getLogger("houfeng")

_POLL = 0.2
STRIKES = 2  # deaths over one URL, before it is set aside; a kill from outside counts half, as it may be chance
_DEATHS = 4  # in a row without progress or a URL to blame, before the job fails
_RESERVE = 1 << 18  # bytes held back, so that a full disk still has room for the status that says so
_ROOM = 8 * _RESERVE  # the least with which it is worth starting again


class Supervisor:
    def __init__(self, folder: JobFolder, order: CrawlOrder, on_poll: Callable[[], None]) -> None:
        self.folder = folder
        self.order = order
        self.interrupted = 0  # by this signal
        self.paused = False  # on request; a restarted crawler begins as the last one was
        self._on_poll = on_poll
        self.children: list[Child] = []
        self._adopted = folder.order.stat().st_mtime_ns
        self._suspects = folder.state / "suspects.json"
        self._reserve = folder.state / "reserve"

    def current_order(self) -> CrawlOrder:
        """The order, or the one that a reload has put in its place."""
        return self.order if self.folder.order.stat().st_mtime_ns == self._adopted else load_order(self.folder.order)

    def strikes(self) -> dict[str, float]:
        """The URLs that were in work when a crawler died or hung."""
        return json.loads(self._suspects.read_bytes()) if self._suspects.exists() else {}

    def run(self, children: list[Child], expects_more: Callable[[], bool] = lambda: False) -> int:
        """Until all have ended. If any fails, the others are stopped."""
        self._lifeline = os.pipe()  # the children leave when this process does, however it goes
        before = {number: signal.signal(number, self._interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            for child in children:
                self.start(child)
            while (living := [child for child in self.children if child.code is None]) or expects_more():
                select.select([child.exited for child in living], [], [], _POLL)
                self._on_poll()
                for child in living:
                    self._look_after(child)
            self._pass_on_failure()
            return max((child.code or 0 for child in self.children), default=0)
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
            for end in self._lifeline:
                os.close(end)

    def _pass_on_failure(self) -> None:
        """A shard that fails at once has the hub stopped before the hub can learn why."""
        for status in (read_status(child.home) for child in self.children if child.code):
            if status.state == "failed" and read_status(self.folder).state == "stopped":
                announce(self.folder, "failed", status.cause or said(status.reason))

    def start(self, child: Child) -> None:
        if child not in self.children:
            self.children.append(child)
        with suppress(OSError):
            self._reserve.write_bytes(os.urandom(_RESERVE))
            announce(child.home, "preparing", None)
        held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGUSR2})
        child.start(self._lifeline)
        signal.pthread_sigmask(signal.SIG_SETMASK, held)
        if self.interrupted:
            child.signal(signal.SIGTERM)

    def _interrupt(self, number: int, _: object) -> None:
        for child in self.children:
            with suppress(ProcessLookupError):
                child.signal(signal.SIGUSR2 if self.interrupted and number == signal.SIGINT else signal.SIGTERM)
        self.interrupted = number

    def _look_after(self, child: Child) -> None:
        blamed = child.poll(int(self.order.hang_timeout / _POLL))
        if child.dismissed:
            child.code = child.code and 0
            return
        if child.code == DISK_FULL:
            self._wait_for_room(child)
        elif blamed:
            self._blame(blamed, 0.5 if child.killed else 1)
        if blamed is not None:
            last = read_status(child.home)
            pages = last.totals.pages
            if last.state != "preparing":
                self.paused = last.state in ("pausing", "paused") and last.cause == reason("on-request")
            child.deaths, child.progress = child.deaths + 1 if pages == child.progress else 1, pages
            if child.deaths >= _DEATHS * (3 if blamed else 1):
                announce(child.home, "failed", reason("keeps-dying", log=str(self.folder.job_log)))
                child.code, blamed = FAILED, None
        if blamed is not None or child.code == DISK_FULL:
            self.start(child)
        elif child.code:
            for other in self.children:
                other.signal(signal.SIGTERM)

    def _blame(self, urls: list[str], weight: float) -> None:
        """Of several, each only becomes a suspect. Suspects run one at a time, so the next death names one."""
        strikes = self.strikes()
        suspects = [url for url in urls if url in strikes] or urls
        for url in suspects:
            strikes[url] = strikes.get(url, 0) + weight * (len(suspects) == 1)
            if strikes[url] >= STRIKES:
                log.warning("%s is set aside: it keeps crashing or hanging the crawler", url)
        replace_file(self._suspects, json.dumps(strikes).encode())

    def _wait_for_room(self, child: Child) -> None:
        self._reserve.unlink(missing_ok=True)
        needed = max(self.order.min_free_space, _ROOM)
        cause = reason("disk-full", needed=round(needed / 1e6))
        with suppress(OSError):
            announce(child.home, "paused", cause)
        log.warning("paused: %s", cause)
        while not self.interrupted:
            time.sleep(_POLL)
            self._on_poll()
            if shutil.disk_usage(self.folder.path).free >= needed and self._can_write(_ROOM):
                return
        child.code = FAILED

    def _can_write(self, size: int) -> bool:
        """A quota may be used up on a disk that has room."""
        try:
            self._reserve.write_bytes(os.urandom(size))
        except OSError:
            return False
        finally:
            self._reserve.unlink(missing_ok=True)
        return True
