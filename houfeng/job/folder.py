"""Where things lie in a job folder, and who may open it."""

import fcntl
import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from houfeng.errors import HoufengError

FORMAT = 2


def replace_file(path: Path, data: bytes, sync: bool = False) -> None:
    """Write a file so that readers see the old one or the new one, never a part."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with open(draft, "wb") as file:
            file.write(data)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class JobFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).resolve()
        self.order = self.path / "order.yaml"
        self.logs = self.path / "logs"
        self.crawl_log = self.logs / "crawl.log"
        self.job_log = self.logs / "job.log"
        self.warcs = self.path / "warcs"
        self.index = self.path / "indexes" / "index.cdxj"
        self.reports = self.path / "reports"
        self.findings = self.path / "findings.jsonl"
        self.output = self.path / "output"  # the files of `Page.append`
        self.action = self.path / "action"
        self.state = self.path / "state"
        self.status = self.state / "status.json"
        self.control = self.state / "control"  # holds the address of the running job's socket
        self.committed = self.state / "findings.length"
        self.shards = self.state / "shards"  # how many, if not one
        self._format = self.state / "format"

    def identity(self) -> str:
        """Stays the same when the folder is moved, and differs in a copy."""
        stat = self.state.stat()
        return f"{stat.st_dev}:{stat.st_ino}"

    def shard_count(self) -> int:
        return int(self.shards.read_bytes()) if self.shards.exists() else 1

    def split(self, count: int) -> Path:
        """Where the state lies while the job has `count` shards."""
        return self.state / f"split-{count}"

    def store(self, shard: int, count: int = 1) -> Path:
        """A shard's LevelDB."""
        return self.split(count) / f"shard-{shard}"

    @classmethod
    def named(cls, name: str) -> "JobFolder":
        """Where an order's job lies unless the user says otherwise."""
        return cls(Path("jobs", re.sub(r"[^\w.-]+|^\.", "-", name) or "crawl"))

    @classmethod
    def existing(cls, path: Path | str) -> "JobFolder":
        folder = cls(path)
        if not folder.exists():
            raise HoufengError(f"{path} holds no job")
        return folder

    def exists(self) -> bool:
        """Whether the folder holds a job. One that this release cannot read is refused."""
        return self._format.exists() and self.stored_format()[0] <= FORMAT

    def stored_format(self) -> tuple[int, bool]:
        """Its version, and whether a conversion to that was begun and not finished."""
        try:
            stored = json.loads(self._format.read_bytes())
            version = int(stored["format"])
        except (ValueError, KeyError, TypeError):
            raise HoufengError(
                f'{self._format} is damaged; it should read {{"format": {FORMAT}}}, or 1 for a job of release 0.1'
            ) from None
        if version > FORMAT:
            raise HoufengError(
                f"{self.path} was written by a newer Houfeng (format {version}; this one reads {FORMAT}). Upgrade."
            )
        return version, "converting" in stored

    def is_current(self) -> bool:
        return self.stored_format() == (FORMAT, False)

    def mark_format(self, converting: bool = False) -> None:
        mark = {"format": FORMAT} | ({"converting": True} if converting else {})
        replace_file(self._format, json.dumps(mark).encode() + b"\n", sync=True)

    def create(self) -> None:
        for folder in (self.logs, self.warcs, self.reports, self.action, self.state):
            folder.mkdir(parents=True, exist_ok=True)
        if not self.exists():
            self.mark_format()

    @contextmanager
    def locked(self, patience: float = 2.0) -> Iterator[None]:
        """Hold the job. A killed process needs a moment to let go, hence the patience."""
        with open(self.state / "lock", "a") as file:
            deadline = time.monotonic() + patience
            while True:
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    if time.monotonic() >= deadline:
                        raise HoufengError(f"{self.path} is in use by another houfeng process") from None
                    time.sleep(0.05)
            try:
                yield
            finally:
                fcntl.flock(file, fcntl.LOCK_UN)  # closing is not enough while a forked child has the file too

    def is_running(self) -> bool:
        try:
            with self.locked(patience=0):
                return False
        except FileNotFoundError:
            return False
        except HoufengError:
            return True

    def committed_findings(self) -> int:
        """How many bytes of findings.jsonl are committed. Readers must stop there."""
        try:
            return min(int(self.committed.read_bytes()), self.findings.stat().st_size)
        except FileNotFoundError:
            return 0
        except ValueError:  # lost in a power cut; the next start writes it again
            return self.findings.read_bytes().rfind(b"\n") + 1
