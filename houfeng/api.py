"""Running an order from Python."""

import atexit
import re
import signal
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import msgspec

from houfeng import plugins
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder, replace_file
from houfeng.job.status import Status, read_status
from houfeng.launch import default_folder
from houfeng.order.classes import Classes
from houfeng.order.load import dump_order, load_order, order_from
from houfeng.order.model import CrawlOrder

Order = CrawlOrder | Mapping[str, Any] | Path | str
_LOOK_EVERY = 0.1  # seconds
_TERMINATED = (128 + signal.SIGTERM, -signal.SIGTERM)
_TRACEBACK = r"\nTraceback (?s:.*?))(?=^\d{4}-\S+Z [A-Z]+ |\Z)"
_RAISED = re.compile(r"^\S+Z WARNING (.* raised .*" + _TRACEBACK, re.M)
_CRASHED = re.compile(r"^\S+Z INFO (the crawler failed" + _TRACEBACK, re.M)  # in a scope rule, or in a `start`


class PluginError(HoufengError):
    """A plug-in raised. The message has its traceback, and `job` what was crawled all the same."""

    job: "Job"


class Job:
    """A job folder, whether its crawl is running or not."""

    def __init__(self, path: Path | str) -> None:
        self._folder = JobFolder.existing(path)
        self.path = self._folder.path

    @property
    def status(self) -> Status:
        return read_status(self._folder)

    def findings(self) -> Iterator[dict[str, Any]]:
        """The current version of each finding, the most relevant first."""
        from houfeng.findings.index import FindingsIndex

        return FindingsIndex(self._folder).current(sort="relevance")

    def follow(self) -> Iterator[dict[str, Any]]:
        """Each finding as it is committed, from the first, until the crawl ends. A corrected one comes again."""
        done = 0
        while True:
            running, end = self._is_running(), self._folder.committed_findings()
            if done < end:
                with open(self._folder.findings, "rb") as lines:
                    lines.seek(done)
                    while done < end and (line := lines.readline()).endswith(b"\n"):
                        done += len(line)
                        yield msgspec.json.decode(line)
            if not running:
                return
            time.sleep(_LOOK_EVERY)

    def pages(self, markdown: bool = False) -> Iterator[dict[str, Any]]:
        """Every archived page, with its `url`, `title` and `text`."""
        from houfeng.archive.pages import page_records

        def fail(url: str, error: Exception) -> None:
            raise error

        return page_records(self._folder, markdown, fail)

    def changes(self) -> Iterator[dict[str, Any]]:
        """What is new, changed and gone, once a job that was given `since` has ended."""
        from houfeng.archive.changes import read_changes

        return read_changes(self._folder)

    def why(self, url: str) -> dict[str, Any]:
        """What became of a URL: `state`, that in words as `text`, and the `path` by which it was found."""
        from houfeng.controller.explain import why

        return why(self._folder, url)

    def _is_running(self) -> bool:
        return self._folder.is_running()


class Crawl(Job):
    """A job that this program has started. It is stopped when the program ends, or at the end of a `with` block."""

    def __init__(self, folder: JobFolder, order: CrawlOrder, options: list[str], strict: bool) -> None:
        self._folder, self.path, self._strict = folder, folder.path, strict
        self._logged = folder.job_log.stat().st_size if folder.job_log.exists() else 0
        scratch = self._scratch = tempfile.TemporaryDirectory()
        (file := Path(scratch.name, "order.yaml")).write_text(dump_order(order, file.parent), "utf-8")
        self._stderr: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 - it goes with this object
        weakref.finalize(self, self._stderr.close)
        command = [sys.executable, "-m", "houfeng", "crawl", str(file), f"--job={folder.path}", "--quiet"]
        began = time.time()
        self._process = subprocess.Popen([*command, *options], stdin=subprocess.DEVNULL, stderr=self._stderr)
        self._was_stopped = False
        atexit.register(self.stop)
        with self._stopping_on_interrupt():
            while self._is_running() and not (folder.status.exists() and self.status.updated >= began):
                time.sleep(0.02)
        if not self._is_running() and self._process.returncode == 2:  # it was refused
            self.wait()

    def follow(self) -> Iterator[dict[str, Any]]:
        """At the end, it raises what `wait` would."""
        with self._stopping_on_interrupt():
            yield from super().follow()
        self.wait()

    def wait(self) -> "Crawl":
        """Until the crawl ends. One that fails raises HoufengError."""
        with self._stopping_on_interrupt():
            code = self._process.wait()
        atexit.unregister(self.stop)
        self._scratch.cleanup()
        self._stderr.seek(0)
        said = self._stderr.read().decode(errors="replace")
        failure = code not in (0, *_TERMINATED * self._was_stopped) and (
            said.rpartition("houfeng: ")[2].strip() or "the crawl was interrupted"
        )
        if (self._strict or failure) and (raised := self._raised()):
            error = PluginError("\n".join(filter(None, (failure or "", raised))))
            error.job = self
            raise error
        if failure:
            raise HoufengError(failure)
        return self

    def stop(self) -> None:
        """Let the fetches in flight finish, and end. The same call of `start` or `crawl` resumes the job."""
        self._was_stopped = True
        self._process.terminate()
        self._process.wait()
        self._scratch.cleanup()

    def __enter__(self) -> "Crawl":
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self.stop()
        if kind is None:
            self.wait()

    def _is_running(self) -> bool:
        return self._process.poll() is None

    @contextmanager
    def _stopping_on_interrupt(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:  # a notebook interrupts only its own process
            self.stop()
            raise

    def _raised(self) -> str:
        """The first error of a plug-in in this run, once."""
        with suppress(FileNotFoundError), open(self._folder.job_log, "rb") as log:
            end = log.seek(0, 2)
            log.seek(self._logged if self._logged <= end else 0)
            self._logged, text = end, log.read().decode(errors="replace")
            if first := _RAISED.search(text) or _CRASHED.search(text):
                return f"{first[1].rstrip()}\nSee {self._folder.job_log}."
        return ""


def start(
    order: Order,
    job: Path | str | None = None,
    workers: int = 1,
    *,
    since: Job | Path | str | None = None,
    strict: bool = True,
) -> Crawl:
    """Start or resume a job, in a process of its own, and return once it runs.

    order   A file's path, or the same tree as plain data, in which a class may stand for a plug-in's name.
    since   An earlier job, as for `houfeng crawl --since`.
    strict  Raise PluginError at the end if a plug-in raised, even though the crawl went on.
    """
    if isinstance(order, Path | str):
        order = load_order(order)
        folder = JobFolder(job) if job else default_folder(order)
    else:
        order, folder = _with_classes(order, job)
    options = [f"--workers={workers}"] + [f"--since={since.path if isinstance(since, Job) else since}"] * bool(since)
    return Crawl(folder, order, options, strict)


def crawl(
    order: Order,
    job: Path | str | None = None,
    workers: int = 1,
    *,
    since: Job | Path | str | None = None,
    strict: bool = True,
) -> Job:
    """`start`, and return the job when it has ended. A crawl that fails raises HoufengError."""
    return start(order, job, workers, since=since, strict=strict).wait()


def _with_classes(given: CrawlOrder | Mapping[str, Any], job: Path | str | None) -> tuple[CrawlOrder, JobFolder]:
    """The classes are stored in the job, so that `houfeng crawl` can resume it too."""

    def checked(file: Path) -> tuple[CrawlOrder, Classes]:
        classes = Classes(file)
        tree = msgspec.to_builtins(dict(given) if isinstance(given, Mapping) else given, enc_hook=classes.name)
        with plugins.standing_for(file, classes.by_name):
            return order_from(tree, Path.cwd()), classes

    folder = JobFolder(job) if job else default_folder(checked(Path.cwd() / "classes.py")[0])
    order, classes = checked(folder.state / "classes.py")
    if classes.by_name:
        source = classes.source()
        folder.state.mkdir(parents=True, exist_ok=True)
        with folder.locked():
            replace_file(classes.file, source)
    return order, folder
