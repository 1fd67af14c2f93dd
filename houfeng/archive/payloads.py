"""Where a job has stored each new payload, for all its workers. It is only a hint: the record is read before use."""

import logging
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from houfeng.archive.captures import split_place
from houfeng.job.folder import JobFolder

log = logging.getLogger("houfeng")


class Payloads:
    """A worker claims a payload before it writes it, so that two which meet it at once do not both store it.

    Another worker's record may be referred to only once it is synced. Until then, a crash of that worker takes it back.
    """

    def __init__(self, job: JobFolder, shard: int) -> None:
        self._shard, self._count = shard, job.shard_count()
        self._path = job.state / "payloads.sqlite"
        self._warned = False
        try:
            self._open()
        except sqlite3.DatabaseError:  # torn by a power cut
            self._path.unlink(missing_ok=True)
            self._open()
        sizes = {path.name: path.stat().st_size for path in job.warcs.iterdir() if self._is_own(path.name)}
        self._db.create_function("is_lost", 2, lambda name, at: self._is_own(name) and at >= sizes.get(name, 0))
        self._run("DELETE FROM payloads WHERE iif(file IS NULL, shard % ? = ?, is_lost(file, at))", self._count, shard)
        self.synced(sizes)

    def claim(self, digest: str) -> str | None:
        """The place of a record that holds the payload; or "" if the caller is to store it; or None: ask again."""
        query = """SELECT payloads.file, at, at < length FROM payloads LEFT JOIN synced USING (file) WHERE digest = ?"""
        if not (row := self._run(query, digest).fetchone()):
            lost = (
                self._run("INSERT OR IGNORE INTO payloads VALUES (?, ?, NULL, NULL)", digest, self._shard).rowcount == 0
            )
            return None if lost else ""
        name, offset, is_synced = row
        return f"{name} {offset}" if name and (is_synced or self._is_own(name)) else None

    def stored(self, digest: str, place: str) -> None:
        self._run("REPLACE INTO payloads VALUES (?, ?, ?, ?)", digest, self._shard, *split_place(place))

    def synced(self, lengths: Mapping[str, int]) -> None:
        for name, length in lengths.items():
            self._run("REPLACE INTO synced VALUES (?, ?)", name, length)

    def _open(self) -> None:
        self._db = sqlite3.connect(self._path, timeout=30, isolation_level=None, check_same_thread=False)
        self._db.executescript("""
            PRAGMA journal_mode = PERSIST; PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS payloads (digest TEXT PRIMARY KEY, shard, file, at) WITHOUT ROWID;
            CREATE TABLE IF NOT EXISTS synced (file TEXT PRIMARY KEY, length) WITHOUT ROWID;
        """)

    def _is_own(self, name: str) -> bool:
        """The files of a job that once had more workers are shared out among the present ones."""
        with suppress(ValueError):
            return int(name.removesuffix(".warc.gz").rpartition("-")[2]) % self._count == self._shard
        return False

    def _run(self, query: str, *values: Any) -> sqlite3.Cursor:
        try:
            return self._db.execute(query, values)
        except sqlite3.DatabaseError as error:
            if not self._warned:
                log.warning("%s cannot be used (%s), so equal payloads may be stored twice", self._path, error)
                self._warned = True
            return self._db.cursor()
