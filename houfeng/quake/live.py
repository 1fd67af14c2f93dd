"""A job's reports while it follows an event: reports/rounds.jsonl, and reports/briefing/."""

import fcntl
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

import msgspec

from houfeng.errors import HoufengError
from houfeng.findings.marks import Mark, marks_file, read_marks
from houfeng.findings.store import Store, read_record
from houfeng.job.folder import JobFolder, replace_file
from houfeng.order.model import CrawlOrder
from houfeng.quake.corrections import Correction, Corrections
from houfeng.quake.warnings import job_warnings

if TYPE_CHECKING:
    from houfeng.quake.report import Briefing

Row = dict[str, Any]


def read_rounds(job: JobFolder) -> list[Row]:
    """A last line that was cut short is left out."""
    path = job.reports / "rounds.jsonl"
    written = path.read_bytes() if path.exists() else b""
    try:
        return msgspec.json.Decoder(Row).decode_lines(written[: written.rfind(b"\n") + 1])
    except msgspec.DecodeError as error:
        raise HoufengError(f"{path} is damaged: {error}") from None


def read_findings(job: JobFolder, start: int, end: int) -> Iterator[Row]:
    """Every line between two offsets, those replaced too: the toll keeps what a page said before it was edited."""
    with Store(job).lines() as file:
        file.seek(start)
        while (line := file.readline(end - start)).endswith(b"\n"):
            yield read_record(file, start, len(line))
            start += len(line)


def read_corrections(job: JobFolder) -> list[Correction]:
    """The officer's decisions that are in force. A finding that is marked wrong is a struck report, with no id."""
    wrong = [mark for mark in read_marks(marks_file(job)).values() if mark["right"] is False and mark.get("url")]
    return [*Corrections(job.path).standing(), *map(_strike, wrong)]


def _strike(mark: Mark) -> Correction:
    return Correction("strike_report", url=mark["url"], made=msgspec.convert(mark.get("time"), datetime | None))


def rewrite(order: CrawlOrder, job: JobFolder) -> Row:
    """Write the job's briefing afresh, and return its data. The job may be running. It blocks while it reads."""
    return _Writer(order, job).write()


class LiveReports:
    """`rounds` holds the rounds before `next_round`; a killed job may have written one that it must do again."""

    def __init__(self, order: CrawlOrder, job: JobFolder, next_round: int) -> None:
        self._path = job.reports / "rounds.jsonl"
        self._writer = _Writer(order, job)
        self.rounds = [row for row in read_rounds(job) if row["round"] < next_round]
        replace_file(self._path, msgspec.json.Encoder().encode_lines(self.rounds))

    def add_round(self, row: Row) -> None:
        with open(self._path, "ab") as file:
            file.write(msgspec.json.encode(row) + b"\n")
        self.rounds.append(row)

    def is_behind(self) -> bool:
        """Whether findings, corrections or warnings have changed since the last refresh."""
        return self._writer.is_behind(self.rounds)

    def write(self) -> Row:
        """Take in the new findings, rewrite the briefing, and return its data. For one thread at a time."""
        return self._writer.write()


class _Writer:
    """Several may write one job's briefing. Each reads the job's files under a lock, so the last one is the newest."""

    def __init__(self, order: CrawlOrder, job: JobFolder) -> None:
        self._order, self._job = order, job
        self._briefing: Briefing | None = None
        self._read = 0  # bytes of findings.jsonl
        self._corrections: list[Correction] = []
        self._articles = 0
        self._warnings = job_warnings([], 0)

    def is_behind(self, rounds: list[Row]) -> bool:
        try:
            corrected = self._corrections != read_corrections(self._job)
        except HoufengError:  # `write` reports it
            return True
        warned = self._warnings != job_warnings(rounds, self._articles)
        return corrected or warned or self._read < self._job.committed_findings()

    def write(self) -> Row:
        self._catch_up().settle()  # the long part, which need not hold up another writer
        with open(self._job.reports / ".briefing.lock", "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                briefing, rounds = self._catch_up(), read_rounds(self._job)
                corrections = read_corrections(self._job)
                briefing.correct(corrections)
                data = briefing.write(self._job.reports / "briefing", rounds)
            finally:
                fcntl.flock(lock, fcntl.LOCK_UN)  # closing is not enough while a forked child has the file too
        self._corrections, self._articles = corrections, briefing.articles
        self._warnings = job_warnings(rounds, briefing.articles)
        return data

    def _catch_up(self) -> "Briefing":
        from houfeng.quake.report import Briefing

        self._briefing = self._briefing or Briefing(self._order)
        start, self._read = self._read, self._job.committed_findings()
        if start < self._read:
            self._briefing.extend(read_findings(self._job, start, self._read))
        return self._briefing
