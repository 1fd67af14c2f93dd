"""The jobs in the daemon's folder: finding, making, copying and deleting them."""

import logging
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from houfeng.daemon.errors import Conflict, NotFound
from houfeng.daemon.home import Home, write_json
from houfeng.daemon.jobs.files import ORDER_NAMES, user_files
from houfeng.daemon.jobs.job import Job, Record
from houfeng.daemon.jobs.policy import Policy
from houfeng.errors import HoufengError
from houfeng.order import secrets

log = logging.getLogger(__name__)
_NAME = re.compile(r"\w([\w .@+-]{0,58}[\w-])?")


class Registry:
    def __init__(self, home: Home, policy: Policy) -> None:
        self._home, self._policy = home, policy
        self._lock = threading.RLock()
        self._jobs: dict[str, Job] = {}  # replaced whole, so that readers need no lock
        shutil.rmtree(home.scratch, ignore_errors=True)
        home.scratch.mkdir(exist_ok=True)
        self.rescan()

    def __iter__(self) -> Iterator[Job]:
        return iter(self._jobs.values())

    def __contains__(self, name: str) -> bool:
        return name in self._jobs

    def __getitem__(self, name: str) -> Job:
        if name not in self._jobs:
            self.rescan()
        try:
            return self._jobs[name]
        except KeyError:
            raise NotFound(f"there is no job named {name!r}") from None

    def rescan(self) -> None:
        """Each folder with an order in it is a job."""
        with self._lock:
            self._jobs = {
                path.name: self._jobs.get(path.name) or Job(path.name, self._home, self._policy)
                for path in sorted(self._home.path.iterdir())
                if _holds_job(path)
            }

    @contextmanager
    def creating(self, name: str, like: Job | None = None, profile: bool = False) -> Iterator[Path]:
        """A folder to fill, with the user's files of `like` in it. It becomes the job if all goes well."""
        self._check_free(name)
        with tempfile.TemporaryDirectory(dir=self._home.scratch) as scratch:
            draft = Path(scratch) / name
            draft.mkdir()
            for relative in user_files(like.path) if like else ():
                assert like
                (draft / relative).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(like.path / relative, draft / relative)
            if like and (like.path / secrets.FILE_NAME).exists():
                shutil.copy2(like.path / secrets.FILE_NAME, draft)
            yield draft
            write_json(draft / "job.json", Record(profile=profile))
            with self._lock:
                self._check_free(name)
                draft.rename(self._home.path / name)
                self.rescan()
        self[name].note(f"Job copied from {like.name}" if like else "Job created")

    def copy(self, job: Job, name: str, profile: bool = False) -> Job:
        with self.creating(name, job, profile):
            pass
        return self[name]

    def delete(self, job: Job) -> None:
        """Remove a job with all its runs. Of a job that is a link to a folder elsewhere, only the link goes."""
        with job.lock, tempfile.TemporaryDirectory(dir=self._home.scratch) as scratch:
            if job.is_active():
                raise Conflict(f"{job.name} is running; stop it first")
            job.await_exit()
            (self._home.path / job.name).rename(Path(scratch) / job.name)
            self.rescan()
        log.info("%s: Job deleted", job.name)

    def _check_free(self, name: str) -> None:
        own = (self._home.settings.name, self._home.blocklist.name, self._home.log.name)
        if not _NAME.fullmatch(name) or name.startswith(own):
            raise HoufengError(f"{name!r} cannot name a job: use up to 60 letters, digits, spaces, '.', '-' and '_'")
        if (self._home.path / name).exists():
            raise Conflict(f"{name} exists already")


def _holds_job(path: Path) -> bool:
    try:
        return not path.name.startswith(".") and any((path / name).is_file() for name in (*ORDER_NAMES, "job.json"))
    except PermissionError:  # such as lost+found
        return False
