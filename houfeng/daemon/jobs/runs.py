"""A job's runs and checkpoints as the user sees them: their endings, sizes, files, frontiers and orders."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from houfeng.daemon.jobs import checkpoints
from houfeng.daemon.jobs.job import ENDED, Job
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status, read_status
from houfeng.order.access import MAX_FILE_SIZE
from houfeng.order.load import hide_secrets
from houfeng.order.model import CrawlOrder
from houfeng.text.decode import read_text

MEASURE_EVERY = 30.0  # seconds, while a run goes on
MOST_FILES = 2000


class Copy(Struct):
    """A run, or a checkpoint."""

    name: str
    run: str | None  # of a checkpoint, the run that it was taken of
    size: int  # bytes of its files, some of which a checkpoint shares with its run
    status: Status


class File(Struct):
    path: str  # under /engine/job/{job}/jobdir/
    name: str  # within the run
    size: int


def describe_runs(job: Job) -> list[Copy]:
    names = [job.path.name] * (job.path / "state").is_dir() + job.runs()
    return [_copy(job.named_run(name), job.status(name), None) for name in names]


def describe_checkpoints(job: Job) -> list[Copy]:
    folders = map(JobFolder, job.checkpoints())
    return [_copy(folder, read_status(folder), checkpoints.origin(folder.path)) for folder in folders]


def list_files(job: Job, run: JobFolder) -> list[File]:
    folders = (run.warcs, run.index.parent, run.reports, run.output, run.logs)
    paths = [run.findings, *(path for folder in folders for path in sorted(folder.rglob("[!.]*")))]
    files = []
    for path in paths[:MOST_FILES]:
        with suppress(FileNotFoundError):
            if path.is_file():
                files.append(
                    File(str(path.relative_to(job.path)), str(path.relative_to(run.path)), path.stat().st_size)
                )
    return files


def why(job: Job, url: str, name: str = "") -> dict[str, Any]:
    if job.status(name).state not in ENDED:
        return job.ask("why", url=url)
    from houfeng.controller import explain

    with job.lock:  # a stopped run's store is opened, and its order loaded with no further check
        job.policy.load((run := job.named_run(name)).order, job.path)
        return explain.why(run, url)


def hosts(job: Job, limit: int, name: str = "") -> list[dict[str, Any]]:
    if (run := job.find_run(name)) is None or (state := job.status(name).state) == "preparing":
        return []
    if state not in ENDED:
        return job.ask("hosts", limit=limit)
    from houfeng.controller import explain

    with job.lock:
        return explain.last_hosts(run, job.policy.load(run.order, job.path), limit)


def order_text(run: JobFolder) -> str:
    return hide_secrets(read_text(run.order, MAX_FILE_SIZE), run.path)


def unapplied(job: Job) -> list[str]:
    """The keys in which the saved order differs from the one that the run in progress follows."""
    if (run := job.run) is None or run.path == job.path:
        return []
    with suppress(OSError):
        return _differing_keys(job, run.order, *(path.stat().st_mtime_ns for path in (job.order_file, run.order)))
    return []


@lru_cache(256)
def _differing_keys(job: Job, running: Path, *versions: int) -> list[str]:
    with suppress(HoufengError):  # the editor shows what is wrong with it
        saved, followed = job.order(), job.policy.load(running, job.path)
        return [key for key in CrawlOrder.__struct_fields__ if getattr(saved, key) != getattr(followed, key)]
    return []


def _copy(folder: JobFolder, status: Status, run: str | None) -> Copy:
    version = status.updated if status.state in ENDED else status.updated // MEASURE_EVERY
    return Copy(folder.path.name, run, _size(folder.path, version), status)


@lru_cache(4096)
def _size(path: Path, version: float) -> int:
    total = 0
    for folder, _, names in os.walk(path):
        for name in names:
            with suppress(FileNotFoundError):
                total += os.lstat(os.path.join(folder, name)).st_size
    return total
