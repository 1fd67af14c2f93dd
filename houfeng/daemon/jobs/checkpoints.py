"""The folders of a job's checkpoints: cpNUMBER-TIME, each a copy of a run."""

import os
import shutil
from pathlib import Path

from houfeng.job.folder import JobFolder, replace_file
from houfeng.job.status import read_status, write_status
from houfeng.reasons import reason

_ORIGIN = "state/checkpoint-of"
_NOT_COPIED = shutil.ignore_patterns("findings-*.sqlite*", "reserve", "control", "actions-done")


def listed(folder: Path) -> list[Path]:
    return sorted(folder.glob("cp[0-9]*-*"))


def next_path(folder: Path, stamp: str) -> Path:
    folder.mkdir(exist_ok=True)
    for part in folder.glob(".*.part"):  # of one that a crash cut short
        shutil.rmtree(part, ignore_errors=True)
    number = max((int(path.name[2:].partition("-")[0]) for path in listed(folder)), default=0) + 1
    return folder / f"cp{number:05}-{stamp}"


def copy_stopped(run: JobFolder, target: Path) -> None:
    draft = JobFolder(target.with_name(f".{target.name}.part"))
    with run.locked():
        shutil.copytree(run.path, draft.path, symlinks=True, ignore=_NOT_COPIED, copy_function=copy_file)
    status = read_status(draft)
    status.become("stopped", reason("checkpoint"))
    write_status(draft, status)
    os.sync()
    draft.path.rename(target)


def copy_file(source: str, target: str) -> None:
    """LevelDB's tables and closed WARC files never change, so a copy may share them."""
    from houfeng.storage.checkpoint import link_or_copy

    (link_or_copy if source.endswith((".ldb", ".warc.gz")) else shutil.copy2)(source, target)


def note_origin(checkpoint: Path, run: JobFolder) -> None:
    replace_file(checkpoint / _ORIGIN, run.path.name.encode())


def origin(checkpoint: Path) -> str | None:
    """The run of which it is a copy. Those of release 0.1 do not say."""
    return (checkpoint / _ORIGIN).read_text("utf-8") if (checkpoint / _ORIGIN).exists() else None
