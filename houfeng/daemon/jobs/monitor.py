"""Keeps one job as the operator wants it, and tells of what it does. `look` is called twice a second."""

import logging
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime

from houfeng.daemon.alerts.announcer import announce_changes, announce_corrections, announce_results
from houfeng.daemon.alerts.events import Events
from houfeng.daemon.home import read_json, write_json
from houfeng.daemon.jobs.history import History
from houfeng.daemon.jobs.job import ENDED, Job
from houfeng.daemon.jobs.retention import expire
from houfeng.daemon.settings import Retention
from houfeng.errors import HoufengError
from houfeng.findings.index import FindingsIndex
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status

MAX_DEATHS = 5  # of a job's process, within DEATH_SPAN; then the job has failed
DEATH_SPAN = 600.0
STOP_PATIENCE = 120.0  # a job that takes longer to stop is killed; it loses nothing by that
SAVE_EVERY = 30.0
EXPIRE_EVERY = 600.0
ENDED_EVERY = 3.0  # between looks at the briefing of a run that has ended


class JobMonitor:
    def __init__(self, job: Job, events: Events, retention: Retention) -> None:
        self.job, self._events, self._retention = job, events, retention
        self._history: tuple[JobFolder, History] | None = None  # held only while the job is active
        self._indexed: object = None
        self._observing = threading.RLock()
        self._state = ""
        self._deaths: list[float] = []
        self._stopping_since: float | None = None
        self._saved = self._checkpointed = self._announced = time.monotonic()
        self._expired = float("-inf")
        job.on_exit = self._conclude

    def history(self, name: str = "") -> History:
        run, held = self.job.find_run(name), self._history
        if run is None:
            return History()
        if held and held[0].path == run.path:
            return held[1]
        with suppress(HoufengError):  # a chart is not worth failing for
            return read_json(run.state / "history.json", History)
        return History()

    def look(self) -> None:
        """The quick part. An action in progress holds the job's lock, and has the say meanwhile."""
        job = self.job
        if job.lock.acquire(blocking=False):
            try:
                self._check_process()
            finally:
                job.lock.release()
        with self._observing:
            if job.record.wanted != "nothing":
                self._observe(job.status())
            elif time.monotonic() - self._announced > ENDED_EVERY and (run := job.run):
                self._announced = time.monotonic()
                announce_corrections(job.name, run, self._events)

    def index(self) -> None:
        """Keep the findings index current, so that no search has to wait for it."""
        if (run := self.job.run) and (reached := (run.path, run.committed_findings())) != self._indexed and reached[1]:
            FindingsIndex(run).refresh()
            self._indexed = reached

    def has_chores(self) -> bool:
        return self._launch_is_due() or self._checkpoint_is_due() or self._expiry_is_due()

    def do_chores(self) -> None:
        """The part that may take long: scheduled launches, checkpoints and retention."""
        with self.job.lock:
            if self._launch_is_due():
                self._launch()
            if self._checkpoint_is_due():
                self._checkpointed = time.monotonic()
                self.job.checkpoint()
                self._expired = float("-inf")
            if self._expiry_is_due():
                self._expired = time.monotonic()
                expire(self.job, self._retention)

    def _observe(self, status: Status) -> None:
        job, run = self.job, self.job.run
        if run is None:
            return
        if status.state != self._state:
            self._state = status.state
            level = logging.ERROR if status.state == "failed" else logging.INFO
            job.note(f"{status.state.upper()} {run.path.name} {status.reason * (status.state != 'running')}", level)
        history = self.history()
        history.add(status)
        self._history = run, history
        if time.monotonic() - self._saved > SAVE_EVERY:
            self.save_history()
        announce_results(job.name, run, self._events, gather=status.state not in ENDED)

    def save_history(self) -> None:
        self._saved = time.monotonic()
        if self._history:
            with suppress(OSError):
                write_json(self._history[0].state / "history.json", self._history[1], sync=False)

    def _check_process(self) -> None:
        job, now = self.job, time.monotonic()
        if job.record.wanted == "nothing":
            return
        if job.process.is_alive():
            if job.record.wanted != "stopping":
                self._stopping_since = None
            elif self._stopping_since is None:
                self._stopping_since = now
            elif now - self._stopping_since > STOP_PATIENCE:
                job.process.kill()
            return
        self._deaths = [when for when in self._deaths if now - when < DEATH_SPAN]
        if job.status().state in ENDED:
            self._conclude()
        elif job.run is None or len(self._deaths) >= MAX_DEATHS:
            cause = job.process.last_words() or "it was killed, perhaps for lack of memory"
            job.save(failure=f"its process keeps dying: {cause}" if job.run else "its latest run is gone")
            self._conclude()
        elif not self._deaths or now - self._deaths[-1] >= 2 ** (len(self._deaths) - 1):
            self._deaths.append(now)
            job.note("Job resumed, as its process was gone")
            job.start_process(paused=job.record.wanted == "paused")

    def _conclude(self) -> None:
        """The run is over. The news goes out before the record is closed, so a crash repeats it and never drops it."""
        job = self.job
        with self._observing:
            self._observe(status := job.status())
            if status.state in ("finished", "failed"):
                if job.run:
                    announce_changes(job.name, job.run, self._events)
                data = {"run": job.run.path.name if job.run else None, "reason": status.reason, "totals": status.totals}
                self._events.publish(f"job.{status.state}", job.name, data, key=job.record.started)
            self.save_history()
            job.save(wanted="nothing")
            self._history, self._state, self._deaths, self._stopping_since = None, "", [], None
            self._expired = float("-inf")

    def _launch_is_due(self) -> bool:
        due = self.job.record.schedule.next
        return due is not None and due <= datetime.now(UTC)

    def _checkpoint_is_due(self) -> bool:
        every = self.job.record.schedule.checkpoint_every
        if self._state != "running":
            self._checkpointed = time.monotonic()
        return 0 < every <= time.monotonic() - self._checkpointed

    def _expiry_is_due(self) -> bool:
        return self._retention != Retention() and time.monotonic() - self._expired > EXPIRE_EVERY

    def _launch(self) -> None:
        """However many launches were missed while the daemon was down, one makes up for them."""
        job, schedule = self.job, self.job.record.schedule
        assert schedule.next
        try:
            if job.is_active():
                job.note("Scheduled launch skipped: the last run is still going")
            else:
                job.launch(scheduled=True)
        except HoufengError as error:
            job.save(failure=f"the scheduled launch failed: {error}")
            job.note(job.record.failure, logging.ERROR)
            self._events.publish("job.failed", job.name, {"run": None, "reason": job.record.failure}, key=schedule.next)
        job.save(schedule=schedule.following())
