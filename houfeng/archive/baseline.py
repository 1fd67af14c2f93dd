"""A job's baseline: made once at its first start, and never changed. See `houfeng.archive.survey`."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from houfeng.archive.captures import index_parts
from houfeng.archive.lineage import awaits_baseline, baseline_file, read_lineage
from houfeng.archive.survey import Known, read_only, survey
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.job.status import read_status
from houfeng.scope.canonical import canonical
from houfeng.storage import keys
from houfeng.storage.store import Store

log = logging.getLogger("houfeng")


class Baseline:
    def __init__(self, job: JobFolder) -> None:
        self._path = baseline_file(job)
        self._db = sqlite3.connect(read_only(self._path), uri=True, check_same_thread=False)

    def of(self, url: str) -> Known | None:
        return next(self._select("WHERE key = ?", canonical(url)), None)

    def with_payload(self, digest: str) -> Iterator[Known]:
        return self._select("WHERE digest = ? LIMIT 3", digest)

    def places(self) -> Iterator[str]:
        """Of every record in an older job that this job's revisits or report may refer to."""
        return (place for known in self._select("") for place in (known.place, known.rendered) if place)

    def close(self) -> None:
        self._db.close()

    def _select(self, condition: str, *values: str) -> Iterator[Known]:
        try:
            yield from map(Known._make, self._db.execute(f"SELECT * FROM before {condition}", values))
        except sqlite3.Error as error:
            raise HoufengError(f"{self._path} is damaged ({error}); delete it, and it is made again") from None


def make_baseline(job: JobFolder) -> None:
    """It may open the earlier job's LevelDB, so a process that forks crawlers calls it in a fork."""
    earlier = job
    while awaits_baseline(earlier):  # one that never began stands for the job that it was to build on
        lineage = read_lineage(earlier)
        assert lineage
        if not (before := lineage.earlier(earlier)) and earlier is job:
            raise HoufengError(f"{lineage.folders[0][1]}, which this job builds on, is gone; name it with --since")
        if not before or (earlier is not job and index_parts(earlier)):
            break
        earlier = before
    if earlier.is_running():
        raise HoufengError(f"{earlier.path} is still running; stop it or let it end before building on it")
    if not baseline_file(earlier).exists() and not any(part.stat().st_size for part in index_parts(earlier)):
        log.warning("%s has archived nothing, so every page will be new", earlier.path)
    status, draft = read_status(earlier), baseline_file(job).with_suffix(".part")
    draft.unlink(missing_ok=True)
    with survey(earlier, {} if status.exit else _committed(earlier)) as found:
        found.compare(status)
        found.save_baseline(draft)
    with open(draft, "rb") as file:
        os.fsync(file.fileno())
    draft.replace(baseline_file(job))


def _committed(job: JobFolder) -> dict[Path, int]:
    """A job that was killed takes back the rest when it resumes, so nothing may refer to that."""
    lengths, count = dict[Path, int](), job.shard_count()
    with job.locked():
        for path in filter(Path.exists, (job.store(shard, count) for shard in range(count))):
            with closing(Store(path)) as store:
                lengths |= {job.path / key[2:].decode(): int(length) for key, length in store.scan(keys.FILES)}
    return lengths
