"""The little of a run's briefing that messages, /health and the Alerts page need. Each file is read once a change."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.quake.live import read_rounds
from houfeng.quake.warnings import JobWarning, job_warnings


class Figure(msgspec.Struct):
    """What report.json says of a figure, without its quote."""

    value: float
    qualifier: str | None = None
    basis: str | None = None
    area: str | None = None
    source: str | None = None
    speaker: str | None = None
    url: str | None = None
    published: str | None = None
    as_of: str | None = None
    officer: dict[str, Any] | None = None  # the correction that pinned or confirmed it
    field: str | None = None  # of an unverified one


class Headline(msgspec.Struct):
    event: dict[str, Any]
    counts: dict[str, int]
    latest: dict[str, Figure]
    unverified: list[Figure] = []

    def gist(self) -> list[object]:
        """What a reader would call a change. Another outlet that repeats a figure is none."""
        figures = [(field, one.value, one.qualifier, bool(one.officer)) for field, one in sorted(self.latest.items())]
        event = [self.event.get(key) for key in ("time", "place", "magnitude")]
        return [event, figures, sorted((one.field, one.value) for one in self.unverified)]


def report_file(run: JobFolder) -> Path:
    return run.reports / "briefing" / "report.json"


def headline_of(run: JobFolder) -> Headline | None:
    path = report_file(run)
    return _headline(path, version) if (version := _version(path)) else None


def warnings_of(run: JobFolder) -> list[JobWarning]:
    if not (version := _version(run.reports / "rounds.jsonl")):
        return []
    headline, rounds = headline_of(run), _last_round(run.path, version)
    counted = sum(row.get("total", 0) for row in rounds)  # the briefing may be a moment behind the round
    return job_warnings(rounds, max(counted, headline.counts["articles"] if headline else 0))


def _version(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    return found.st_mtime_ns, found.st_size


@lru_cache(maxsize=256)
def _headline(path: Path, version: object) -> Headline | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Headline)
    except (FileNotFoundError, msgspec.DecodeError):  # cut by a power failure; the next round writes it again
        return None


@lru_cache(maxsize=256)
def _last_round(run: Path, version: object) -> list[dict[str, Any]]:
    try:
        return read_rounds(JobFolder(run))[-1:]
    except HoufengError:  # the job itself fails with that cause
        return []
