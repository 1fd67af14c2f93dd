"""The daemon without its HTTP side: the jobs, and the threads that monitor them, watch feeds and post webhooks."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from houfeng.daemon.alerts.events import Events
from houfeng.daemon.alerts.responder import FeedWatch, Responder
from houfeng.daemon.alerts.webhooks import Courier
from houfeng.daemon.home import Home
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.jobs.monitor import JobMonitor
from houfeng.daemon.jobs.neighbours import watch_blocklist
from houfeng.daemon.jobs.policy import Policy
from houfeng.daemon.jobs.registry import Registry
from houfeng.daemon.settings import DaemonSettings
from houfeng.errors import HoufengError

log = logging.getLogger(__name__)

TICK = 0.5
RESCAN_EVERY = 10.0
INDEX_EVERY = 5.0
DRAIN_PATIENCE = 60.0


class Daemon:
    def __init__(self, home: Home, settings: DaemonSettings, on_loopback: bool) -> None:
        self.home, self.settings = home, settings
        self.started = time.time()
        self.jobs = Registry(home, Policy(settings.allow, on_loopback))
        self.blocklist = watch_blocklist(home)
        self.events = Events()
        self.couriers = [Courier(hook, home, settings.console_url) for hook in settings.webhooks]
        self.events.listeners += [courier.take for courier in self.couriers]
        self.responder = Responder(home, self.jobs, self.events)
        self.feeds = [FeedWatch(feed, self.responder) for feed in settings.feeds]
        self.looked = time.monotonic()  # when the jobs were last checked
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._monitors: dict[Job, JobMonitor] = {}
        self._chores: dict[Job, Future[bool]] = {}
        self._pool = ThreadPoolExecutor(4, "chores")
        self._faults: dict[str, str] = {}

    def monitor(self, job: Job) -> JobMonitor:
        with self._lock:
            if job not in self._monitors:
                self._monitors[job] = JobMonitor(job, self.events, self.settings.retention)
            return self._monitors[job]

    def start(self) -> None:
        self._repeat("checking jobs", self._check_jobs, TICK)
        self._repeat("looking for new jobs", self.jobs.rescan, RESCAN_EVERY)
        self._repeat("indexing findings", self._index, INDEX_EVERY)
        for watch in self.feeds:
            self._repeat(f"feed {watch.name}", watch.poll, watch.feed.every)
        for courier in self.couriers:
            self._repeat(f"webhook to {courier.name}", partial(courier.deliver_next, self.closing), 0)

    def drain(self) -> None:
        """Have every job finish its fetches and exit. What is wanted of it stays, so the next daemon resumes it."""
        self.closing.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
        deadline = time.monotonic() + DRAIN_PATIENCE
        held = [job for job in self.jobs if job.lock.acquire(timeout=max(deadline - time.monotonic() - 30, 0))]
        told = {job for job in held if job.record.wanted == "stopping"}
        while (alive := [job for job in self.jobs if job.process.is_alive()]) and time.monotonic() < deadline:
            told |= {job for job in alive if job not in told and job.process.drain()}
            time.sleep(0.05)
        for job in alive:
            log.warning("%s did not drain in time and is killed; it will resume from its last commit", job.name)
            job.process.kill()
        for monitor in list(self._monitors.values()):
            self._attempt(monitor.job.name, monitor.save_history)

    def _check_jobs(self) -> None:
        with self._lock:
            self._monitors = {job: self._monitors[job] for job in self.jobs if job in self._monitors}
        self._chores = {job: chore for job, chore in self._chores.items() if not chore.done()}
        for job in self.jobs:
            if self.closing.is_set():
                return
            monitor = self.monitor(job)
            self._attempt(job.name, monitor.look)
            if job not in self._chores and monitor.has_chores():
                self._chores[job] = self._pool.submit(self._attempt, f"{job.name} (scheduled work)", monitor.do_chores)
        self.looked = time.monotonic()

    def _index(self) -> None:
        for job in self.jobs:
            self._attempt(f"{job.name} (findings index)", self.monitor(job).index)

    def _repeat(self, what: str, step: Callable[[], None], pause: float) -> None:
        def loop() -> None:
            while not self.closing.is_set():
                self.closing.wait(pause if self._attempt(what, step) else max(pause, 1))

        threading.Thread(target=loop, name=what, daemon=True).start()

    def _attempt(self, what: str, step: Callable[[], None]) -> bool:
        """No fault stops the rest, and one that lasts, such as a full disk, is logged once."""
        try:
            step()
        except Exception as error:
            if self._faults.get(what) != str(error):
                log.error("%s: %s", what, error, exc_info=not isinstance(error, HoufengError | OSError))
            self._faults[what] = str(error)
            return False
        self._faults.pop(what, None)
        return True
