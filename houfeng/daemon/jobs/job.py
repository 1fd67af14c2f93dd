"""One job of the daemon: an order, its runs, and what the operator wants of it.

    NAME/order.yaml        the user's order (or order.xml, crawler-beans.cxml), with its seed lists and dictionaries
    NAME/job.json          the `Record`; it is saved before the process is told, so a crash leaves the wish behind
    NAME/20270102093000/   a run, which is a job folder as `houfeng crawl` makes it; `latest` links to the newest
    NAME/checkpoints/      copies of runs

Whatever changes a job holds its lock. Looking at one takes no lock, and so never waits.
"""

import logging
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import msgspec

from houfeng.archive.captures import index_parts
from houfeng.archive.lineage import baseline_file, build_on
from houfeng.daemon.errors import Conflict, NotFound
from houfeng.daemon.home import Home, read_json, write_json
from houfeng.daemon.jobs import checkpoints
from houfeng.daemon.jobs.continuing import ended_at_limit, fixed_change, reached_limit
from houfeng.daemon.jobs.files import ORDER_NAMES, RUN_NAME
from houfeng.daemon.jobs.policy import Policy
from houfeng.daemon.jobs.process import Process
from houfeng.daemon.jobs.schedule import Schedule
from houfeng.daemon.logs import rotating
from houfeng.errors import HoufengError
from houfeng.job.control import NotRunning, ask
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status, read_status
from houfeng.order.model import CrawlOrder
from houfeng.quake.corrections import Corrections
from houfeng.reasons import said

log = logging.getLogger(__name__)

ENDED = ("stopped", "finished", "failed")
PATIENCE = 60.0  # seconds that an action waits for a process to come up or to drain
SAME_QUAKE = 600.0  # seconds by which two orders' event times may differ
MOST_WORKERS = 32


class Record(msgspec.Struct):
    wanted: Literal["nothing", "running", "paused", "stopping"] = "nothing"
    built: bool = False  # Heritrix's notion: from build or launch until teardown
    profile: bool = False  # a pattern for other jobs, never launched
    launches: int = 0
    last_launch: float | None = None
    launched_since_build: bool = False
    started: float = 0.0  # when its process was last started
    failure: str = ""  # why the daemon gave up on starting it
    schedule: Schedule = msgspec.field(default_factory=Schedule)
    workers: int = 1


class Job:
    def __init__(self, name: str, home: Home, policy: Policy) -> None:
        self.name, self.home, self.policy = name, home, policy
        self.path = (home.path / name).resolve()
        self.log = self.path / "job.log"
        self.lock = threading.RLock()
        self.process = Process(self.path)
        self.on_exit: Callable[[], None] = lambda: None  # its monitor's last look at a run, before another may begin
        self._checkpoints = self.path / "checkpoints"
        try:
            self.record = read_json(self.path / "job.json", Record)
        except HoufengError as error:
            log.error("%s", error)
            self.record = Record(failure=str(error))

    # Looking

    @property
    def order_file(self) -> Path:
        present = [path for name in ORDER_NAMES if (path := self.path / name).is_file()]
        return max(present, key=lambda path: path.stat().st_mtime, default=self.path / ORDER_NAMES[0])

    def order(self) -> CrawlOrder:
        return self.policy.load(self.order_file, self.path)

    @property
    def run(self) -> JobFolder | None:
        """The latest run. In a folder that `houfeng crawl` made, that is the folder itself, until a launch."""
        for path in (self.path / "latest", self.path):
            if (path / "state").is_dir():
                return JobFolder(path)
        return None

    def last_run(self) -> JobFolder:
        if (run := self.run) is None:
            raise NotFound(f"{self.name} has not been launched yet")
        return run

    def find_run(self, name: str) -> JobFolder | None:
        """The run of that name; without a name, the latest, if there is one."""
        if not name:
            return self.run
        path = self.path / name if RUN_NAME.fullmatch(name) else self.path if name == self.path.name else None
        if path is None or not (path / "state").is_dir():
            raise NotFound(f"{self.name} has no run {name!r}")
        return JobFolder(path)

    def named_run(self, name: str) -> JobFolder:
        return self.find_run(name) or self.last_run()

    def is_earlier(self, name: str) -> bool:
        return bool(name) and self.named_run(name).path != self.last_run().path

    def runs(self) -> list[str]:
        return sorted(path.name for path in self.path.iterdir() if RUN_NAME.fullmatch(path.name))

    def checkpoints(self) -> list[Path]:
        return checkpoints.listed(self._checkpoints)

    def status(self, name: str = "") -> Status:
        """A run's own status. The latest one's is corrected for a process that is about to start or to exit."""
        if self.is_earlier(name):
            return read_status(self.named_run(name))
        record, run = self.record, self.run
        status = Status(self.name, "stopped") if run is None else read_status(run)
        if record.failure and status.state in ENDED:
            status.become("failed", said(record.failure))
        elif status.state == "stopped" or (status.state in ENDED and status.updated < record.started):
            if record.wanted in ("running", "paused"):
                status.become("preparing", None)
                status.exit = ""
            elif record.wanted == "stopping" and self.process.is_alive():
                status.become("stopping", None)
        return status

    def is_active(self) -> bool:
        return self.status().state not in ENDED

    # Changing

    def save(self, **changes: Any) -> None:
        record = msgspec.structs.replace(self.record, **changes)
        write_json(self.path / "job.json", record)
        self.record = record

    def note(self, message: str, level: int = logging.INFO) -> None:
        """Add a line to job.log, and to the daemon's log."""
        message = " ".join(message.split())
        log.log(level, "%s: %s", self.name, message)
        handler = rotating(self.log, 1_000_000)
        handler.handle(logging.LogRecord(self.name, level, "", 0, message, (), None))
        handler.close()

    def build(self) -> None:
        with self.lock:
            if not self.record.built:
                self.order()
                self.save(built=True, launched_since_build=False)
                self.note("Job instantiated")

    def launch(self, paused: bool = False, checkpoint: str | None = None, scheduled: bool = False) -> None:
        """Begin a new run: from the seeds, or from a checkpoint (`latest` means the newest, if there is one)."""
        with self.lock:
            order = self._ready()
            known = {path.name: path for path in self.checkpoints()}
            if checkpoint == "latest":
                checkpoint = max(known, default=None)
            if checkpoint and checkpoint not in known:
                raise NotFound(f"{self.name} has no checkpoint {checkpoint!r}")
            now = time.time()
            while (path := self.path / _stamp(now)).exists():
                now += 1
            if checkpoint:
                shutil.rmtree(draft := self.path / ".draft", ignore_errors=True)
                shutil.copytree(known[checkpoint], draft, copy_function=checkpoints.copy_file)
                draft.rename(path)
            run = JobFolder(path)
            run.create()
            builds = order.warc.dedup == "always" or (scheduled and order.warc.dedup == "auto" and not order.event)
            if builds and order.warc.enabled and not checkpoint and (earlier := self._earlier(run)):
                build_on(run, earlier)
            self.policy.hand_over(order, run)
            self._keep_corrections(order, run)
            self._link("latest", path.name)
            if (action := self.path / "action").is_dir() and not action.is_symlink():  # filled before the first launch
                action.rename(run.action)
            self._link("action", "latest/action")
            self.note(f"Job launched from {checkpoint}" if checkpoint else "Job launched")
            self.start_process(paused, launches=self.record.launches + 1, last_launch=time.time())

    def start(self) -> None:
        """Go on with the latest run if it was stopped, failed, or reached a limit since raised; else launch one."""
        with self.lock:
            run, status = self.run, self.status()
            raised = ended_at_limit(status) and not reached_limit(status, self.order())
            if run is None or run.path == self.path or (status.state == "finished" and not raised):
                return self.launch()
            self.go_on()

    def go_on(self) -> None:
        with self.lock:
            order, run, status = self._ready(), self.last_run(), self.status()
            if run.path == self.path:
                raise Conflict(f"{self.name} was started by houfeng crawl; continue it there, or launch a new run")
            if refusal := fixed_change(run, order) or (ended_at_limit(status) and reached_limit(status, order)):
                raise Conflict(refusal)
            self.policy.hand_over(order, run)
            self.note("Job resumed")
            self.start_process(paused=False)

    def start_process(self, paused: bool, **changes: Any) -> None:
        wanted = "paused" if paused else "running"
        self.save(wanted=wanted, started=time.time(), failure="", built=True, launched_since_build=True, **changes)
        arguments = [str(self.home.path), str(self.last_run().path), msgspec.json.encode(self.policy).decode()]
        arguments += [f"--workers={self.record.workers}", *["--paused"] * paused]
        self.process.start(arguments, self.policy.environment())

    def pause(self) -> None:
        self._steer("pause", "paused", lambda state: state != "running")

    def resume(self) -> None:
        self._steer("resume", "running", lambda state: state not in ("paused", "pausing"))

    def stop(self) -> None:
        """Let it finish the fetches in flight and exit. `start` goes on from there."""
        with self.lock:
            if not self.is_active():
                raise Conflict(f"{self.name} is not running")
            if self.record.wanted == "nothing":  # `houfeng crawl` started it
                self.ask("stop")
            elif self.record.wanted != "stopping":
                self.save(wanted="stopping")
                self.note("Job asked to stop")
                self._drain()

    def teardown(self) -> None:
        with self.lock:
            if self.is_active():
                self.stop()
            self.await_exit()
            if self.record.built:
                self.save(built=False, launched_since_build=False)
                self.note("Job instance discarded")

    def reload(self) -> None:
        """Apply the order, as it now reads, to the run in progress."""
        with self.lock:
            run = self.last_run()
            if run.path == self.path:
                raise Conflict(f"{self.name} was started by houfeng crawl; stop it before changing its order")
            if refusal := fixed_change(run, order := self.order()):
                raise Conflict(refusal)
            self.ask("hosts", limit=1)  # once it answers, it is done writing the order that it started with
            before = self.policy.load(run.order, self.path)
            self.policy.hand_over(order, run)
            try:
                self.ask("reload")
            except HoufengError:
                self.policy.hand_over(before, run)
                raise
            self.note("Order applied")

    def restart(self) -> None:
        """Go on in a new process, which takes the whole order and reads the dictionaries and models afresh."""
        with self.lock:
            if refusal := fixed_change(self.last_run(), order := self.order()):
                raise Conflict(refusal)
            with self._interrupted():
                self.policy.hand_over(order, self.last_run())
                self.note("Job restarted")

    def checkpoint(self) -> str:
        """Several workers have no moment in common but a stop, so they are stopped for as long as the copying takes."""
        with self.lock:
            path, run = checkpoints.next_path(self._checkpoints, _stamp(time.time())), self.last_run()
            if run.shard_count() == 1:
                self.ask("checkpoint", timeout=3600, path=str(path))
            else:
                with self._interrupted():
                    checkpoints.copy_stopped(run, path)
            checkpoints.note_origin(path, run)
            self.note(f"CHECKPOINTED {path.name}")
            return path.name

    def plan(self, schedule: Schedule) -> None:
        with self.lock:
            self.save(schedule=schedule.replacing(self.record.schedule, self.record.last_launch))

    def set_workers(self, count: int) -> None:
        with self.lock:
            if count != self.record.workers:
                self.save(workers=count)
                if self.record.wanted in ("running", "paused") and self.is_active():
                    with self._interrupted():
                        self.note("Job restarted")

    def ask(self, command: str, **arguments: Any) -> Any:
        """Send a command to the run, waiting for a process that is still starting."""
        deadline = time.monotonic() + PATIENCE
        self.await_start(PATIENCE)
        while True:
            try:
                return ask(self.last_run(), command, **arguments)
            except (NotRunning, NotFound):
                if not (self.process.is_alive() and self.is_active()) or time.monotonic() > deadline:
                    raise Conflict(f"{self.name} is not running") from None
                time.sleep(0.05)

    def await_start(self, patience: float = 10) -> None:
        _wait(lambda: self.status().state != "preparing" or not self.process.is_alive(), patience)

    def await_exit(self) -> None:
        self._await_process()
        if self.record.wanted != "nothing":
            self.on_exit()

    @contextmanager
    def _interrupted(self) -> Iterator[None]:
        """The run's process is gone meanwhile. Then a new one goes on with it."""
        if self.record.wanted not in ("running", "paused"):
            raise Conflict(f"{self.name} is stopping, or was started by houfeng crawl")
        self._drain()
        self._await_process()
        try:
            yield
        finally:
            self.start_process(paused=self.record.wanted == "paused")

    def _drain(self) -> None:
        _wait(lambda: self.process.drain() or not self.process.is_alive())

    def _await_process(self) -> None:
        if not _wait(lambda: not self.process.is_alive()):
            raise Conflict(f"{self.name} is still finishing its fetches; try again in a while")

    def _steer(self, command: str, wanted: str, has_changed: Callable[[str], bool]) -> None:
        with self.lock:
            if not self.is_active() or self.record.wanted == "stopping":
                raise Conflict(f"{self.name} is not running")
            if self.record.wanted != "nothing":
                self.save(wanted=wanted)
            self.ask(command)
            _wait(lambda: has_changed(self.status().state), patience=2)

    def _ready(self) -> CrawlOrder:
        """The order to run, once nothing stands in the way."""
        if self.record.profile:
            raise Conflict(f"{self.name} is a profile: copy it to a job, and launch that")
        if self.is_active():
            raise Conflict(f"{self.name} is running already")
        self.await_exit()
        return self.order()

    def _earlier(self, new: JobFolder) -> JobFolder | None:
        """The newest run that knows the whole site: one that finished, or that builds on another. Else the latest."""
        runs = [JobFolder(path) for path in (self.path, *map(self.path.joinpath, self.runs())) if path != new.path]
        runs = [run for run in reversed(runs) if run.state.is_dir()]
        whole = (run for run in runs if baseline_file(run).exists() or read_status(run).state == "finished")
        return next(whole, None) or next((run for run in runs if index_parts(run)), None)

    def _keep_corrections(self, order: CrawlOrder, run: JobFolder) -> None:
        """An officer's decisions hold for the next run too, if it is on the same earthquake."""
        if order.event and (last := self.run) and (decided := Corrections(last.path).path).exists():
            with suppress(HoufengError):
                before = self.policy.load(last.order, self.path).event
                if before and abs(before.time.timestamp() - order.event.time.timestamp()) < SAME_QUAKE:
                    shutil.copy2(decided, Corrections(run.path).path)

    def _link(self, name: str, target: str) -> None:
        draft = self.path / ".link"
        draft.unlink(missing_ok=True)
        draft.symlink_to(target)
        draft.replace(self.path / name)


def _stamp(when: float) -> str:
    return datetime.fromtimestamp(when, UTC).strftime("%Y%m%d%H%M%S")


def _wait(is_done: Callable[[], bool], patience: float = PATIENCE) -> bool:
    deadline = time.monotonic() + patience
    while not is_done():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
