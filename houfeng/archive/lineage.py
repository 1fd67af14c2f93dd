"""Which earlier job a job builds on."""

import os
from pathlib import Path

import msgspec

from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder, replace_file


class Lineage(msgspec.Struct):
    """Each folder is given twice, relative to the job and absolute, so that either may be moved."""

    folders: list[tuple[str, str]]  # the earlier job, then those that it builds on

    def found(self, job: JobFolder) -> list[JobFolder]:
        return [folder for paths in self.folders if (folder := _either(job, paths))]

    def earlier(self, job: JobFolder) -> JobFolder | None:
        return _either(job, self.folders[0])


def lineage_file(job: JobFolder) -> Path:
    return job.state / "since.json"


def baseline_file(job: JobFolder) -> Path:
    return job.state / "since.sqlite"


def read_lineage(job: JobFolder) -> Lineage | None:
    try:
        return msgspec.json.decode(lineage_file(job).read_bytes(), type=Lineage)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise HoufengError(f"{lineage_file(job)} is damaged: {error}") from None


def awaits_baseline(job: JobFolder) -> bool:
    return lineage_file(job).exists() and not baseline_file(job).exists()


def build_on(job: JobFolder, earlier: JobFolder) -> None:
    """Note the wish. The job's next start reads the earlier one, and later starts need not be told again."""
    if earlier.path == job.path:
        raise HoufengError(f"{job.path} cannot build on itself; give the new crawl a folder of its own with --job DIR")
    if (lineage := read_lineage(job)) and baseline_file(job).exists():
        if (before := lineage.earlier(job)) and before.path != earlier.path:
            raise HoufengError(f"{job.path} builds on {before.path} already; start a new job with --job DIR")
    elif earlier.is_running():
        raise HoufengError(f"{earlier.path} is still running; stop it or let it end before building on it")
    older = its.found(earlier) if (its := read_lineage(earlier)) else []
    if any(folder.path == job.path for folder in older):
        raise HoufengError(f"{earlier.path} builds on {job.path}; give the new crawl a new folder with --job DIR")
    job.create()
    folders = [(os.path.relpath(folder.path, job.path), str(folder.path)) for folder in (earlier, *older)]
    replace_file(lineage_file(job), msgspec.json.encode(Lineage(folders)), sync=True)


def _either(job: JobFolder, paths: tuple[str, str]) -> JobFolder | None:
    folders = (JobFolder(job.path / path) for path in paths)
    return next((folder for folder in folders if folder.path != job.path and os.path.isdir(folder.state)), None)
