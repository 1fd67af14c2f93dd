"""A consistent copy of a running job, from which it can be launched."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status, write_status
from houfeng.reasons import reason
from houfeng.storage.commit_log import CommitLog
from houfeng.storage.store import Store

_BATCH = 20_000


def prepare(job: JobFolder, commit_log: CommitLog, state: Status, target: Path) -> Callable[[], None]:
    """Call it right after a commit, with the WARC file rolled. Returns the copying, for another thread to do."""
    if target.exists():
        raise HoufengError(f"{target} exists already")
    entries, lengths, warcs = commit_log.store.snapshot(), commit_log.lengths(), list(job.warcs.iterdir())

    def copy() -> None:
        draft = JobFolder(target.with_name(f".{target.name}.part"))
        shutil.rmtree(draft.path, ignore_errors=True)
        draft.create()
        store = Store(draft.store(0))
        for key, value in entries:
            store.put(key, value)
            if len(store.pending) >= _BATCH:
                store.commit()
        store.commit()
        store.close()
        for warc in warcs:
            link_or_copy(warc, draft.warcs / warc.name)
        for name, length in lengths.items():
            if not name.endswith(".warc.gz"):
                (draft.path / name).parent.mkdir(exist_ok=True)
                os.truncate(shutil.copyfile(job.path / name, draft.path / name), length)
        for part in job.state.glob("index-*.unsorted"):
            if not (draft.state / part.name).exists():
                shutil.copyfile(part, draft.state / part.name)
        for path in (job.order, *job.state.glob("fixed.json"), *job.state.glob("since.*"), *job.path.glob(".secrets")):
            shutil.copy(path, draft.path / path.relative_to(job.path))
        draft.committed.write_text(str(draft.findings.stat().st_size))
        state.become("stopped", reason("checkpoint"))
        write_status(draft, state)
        os.sync()
        draft.path.rename(target)

    return copy


def link_or_copy(source: Path | str, target: Path | str) -> None:
    """A closed WARC file never changes, so a copy can share its blocks."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)
