"""The SQLite file behind the findings index, and how it follows findings.jsonl.

The file holds no records, only where each line lies and what it is filtered by, so it can be deleted at any time.
What must always be true: `lines` describes a prefix of findings.jsonl, and of the lines with one id only the last is
`current`. Row numbers are never used twice, so rows of `words` that outlive their line match nothing.

The job may lie on shared storage, so the file keeps a rollback journal: WAL needs memory that all its users share.
"""

import fcntl
import os
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import msgspec
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from houfeng.errors import HoufengError
from houfeng.findings.terms import TOKENIZER, tokens
from houfeng.job.folder import JobFolder
from houfeng.text.dates import timestamp
from houfeng.text.words import fold

Record = dict[str, Any]
FACETS = {"feature": "geo_change", "stage": "geo_change", "class": "macro_anomaly", "kind": "macro_anomaly"}
_NAME = "findings-2.sqlite"  # the number changes with the schema
_BATCH = 2000  # lines in a transaction
_SHORTEST_COPY = 100  # characters
_SCHEMA = f"""
BEGIN;
CREATE TABLE lines (n INTEGER PRIMARY KEY AUTOINCREMENT, current, time, day, date, relevance, duplicate, digest,
                    type, place, first, offset, length, hash, id);
CREATE INDEX lines_id ON lines (id);
CREATE TABLE types (type INTEGER PRIMARY KEY, facets UNIQUE);
CREATE VIRTUAL TABLE words USING fts5 (title, text, content='', tokenize='{TOKENIZER}');
CREATE TABLE worded (n);
INSERT INTO worded VALUES (0);
INSERT INTO words (words, rank) VALUES ('hashsize', 16000000);
PRAGMA user_version = 1;
COMMIT;
"""


class Store:
    def __init__(self, folder: JobFolder) -> None:
        self.folder = folder
        self._path = folder.state / _NAME
        if not all(os.access(path, os.W_OK) for path in (folder.state, *folder.state.glob(_NAME))):
            self._scratch = tempfile.TemporaryDirectory(prefix="houfeng-")
            self._path = Path(self._scratch.name) / _NAME

    @contextmanager
    def connect(self) -> Iterator[sqlite3.Connection]:
        """A connection of the caller's own, so that any thread may call."""
        with closing(sqlite3.connect(self._path, timeout=60, isolation_level=None, check_same_thread=False)) as db:
            db.executescript("PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32000")
            yield db

    @contextmanager
    def lines(self) -> Iterator[IO[bytes]]:
        with open(self.folder.findings if self.folder.findings.exists() else os.devnull, "rb") as file:
            yield file

    def discard(self) -> None:
        with self._writing():
            for ending in ("", "-journal"):
                Path(f"{self._path}{ending}").unlink(missing_ok=True)

    def catch_up(self, words: bool) -> None:
        """Follow the committed findings. The full-text index, which costs the most, is extended only if `words`."""
        more = True
        while more:
            with self._writing(), self.connect() as db, self.lines() as file:
                if not db.execute("PRAGMA user_version").fetchone()[0]:
                    db.executescript(_SCHEMA)
                    for earlier in self._path.parent.glob("findings-1.*"):
                        earlier.unlink(missing_ok=True)
                db.execute("BEGIN")
                committed = self.folder.committed_findings()
                more = _add_lines(db, file, _cut_back(db, file, committed), committed)
                more = more or (words and _add_words(db, file))
                db.execute("COMMIT")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with open(self._path.with_suffix(".lock"), "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def read_record(file: IO[bytes], offset: int, length: int) -> Record:
    return _decode(os.pread(file.fileno(), length, offset), file, offset)


def _decode(line: bytes, file: IO[bytes], offset: int) -> Record:
    try:
        return msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise HoufengError(f"{file.name} is damaged in the line at byte {offset}: {error}") from None


def _cut_back(db: sqlite3.Connection, file: IO[bytes], committed: int) -> int:
    """Forget the lines that a crash took away, even if others have taken their place. Returns where the rest ends."""
    while last := db.execute("SELECT n, id, offset, length, hash FROM lines ORDER BY n DESC LIMIT 1").fetchone():
        n, identity, offset, length, digest = last
        if offset + length <= committed and xxh32_intdigest(os.pread(file.fileno(), length, offset)) == digest:
            return offset + length
        db.execute("DELETE FROM lines WHERE n = ?", (n,))
        db.execute("UPDATE lines SET current = 1 WHERE n = (SELECT max(n) FROM lines WHERE id = ?)", (identity,))
    return 0


def _add_lines(db: sqlite3.Connection, file: IO[bytes], offset: int, committed: int) -> bool:
    """Whether there may be more."""
    file.seek(offset)
    types = dict(db.execute("SELECT facets, type FROM types"))
    added = 0
    while added < _BATCH * 5 and (line := file.readline(committed - offset)).endswith(b"\n"):
        if line.strip():
            record = _decode(line, file, offset)
            identity = str(record.get("id") or record.get("url") or offset)
            earlier = db.execute("SELECT n, first FROM lines WHERE id = ? ORDER BY n DESC", (identity,)).fetchone()
            if earlier:
                db.execute("UPDATE lines SET current = 0 WHERE n = ?", earlier[:1])
            if (facets := _facets(record)) not in types:
                types[facets] = db.execute("INSERT INTO types (facets) VALUES (?)", (facets,)).lastrowid
            times = (*_when(record), shown_date(record))
            traits = (record.get("relevance") or 0, bool(record.get("duplicate_of")), _digest(record), types[facets])
            position = (earlier[1] if earlier else offset, offset, len(line), xxh32_intdigest(line), identity)
            row = (*times, *traits, place_key(_places(record)), *position)
            db.execute("INSERT INTO lines VALUES (NULL, 1, ?,?,?, ?,?,?,?, ?, ?,?,?,?,?)", row)
            added += 1
        offset += len(line)
    return added == _BATCH * 5


def _add_words(db: sqlite3.Connection, file: IO[bytes]) -> bool:
    """Whether there may be more."""
    rows = db.execute(
        "SELECT n, offset, length FROM lines WHERE n > (SELECT n FROM worded) LIMIT ?", (_BATCH,)
    ).fetchall()
    for n, offset, length in rows:
        record = read_record(file, offset, length)
        text = "\n".join(str(record.get(key) or "") for key in ("source", "url", "text"))
        db.execute(
            "INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)",
            (n, tokens(record.get("title") or ""), tokens(text)),
        )
    if rows:
        db.execute("UPDATE worded SET n = ?", rows[-1][:1])
    return len(rows) == _BATCH


def shown_date(record: Record) -> str:
    """The day, month or year of the change or sighting; else the day of the report. A plan counts when it is told."""
    change = record.get("geo_change") or {}
    is_forecast = change.get("stage") == "planned" and "history" not in record
    told = (None if is_forecast else change.get("date")) or (record.get("macro_anomaly") or {}).get("time")
    return told[:10] if isinstance(told, str) and told[:4].isdigit() else _when(record)[1]


def place_key(places: Iterable[str]) -> str:
    """Each place after a line break, so that the start of one can be searched for."""
    return fold("".join(f"\n{place}" for place in places))


def _digest(record: Record) -> int | None:
    """The same for two copies of a text. A short one is too often the same by chance."""
    text = str(record.get("text") or "")
    return xxh3_64_intdigest(text.encode(errors="replace")) >> 1 if len(text) >= _SHORTEST_COPY else None


def _when(record: Record) -> tuple[float, str]:
    for key in ("published", "fetched"):
        with suppress(KeyError, TypeError, ValueError):
            return timestamp(record[key]), record[key][:10]
    return 0, ""


def _results(record: Record) -> dict[str, Record]:
    """What the processors found, by their key in the record. A judge that said no found nothing."""
    return {
        key: value
        for key, value in record.items()
        if isinstance(value, dict)
        and key not in ("warc", "fields")
        and value.get("match", any(v is not None for v in value.values()))
    }


def _facets(record: Record) -> bytes:
    """Sorted pairs of a facet and a value."""
    results = _results(record)
    pairs = [("processor", key.replace("_", "-")) for key in results]
    pairs += [(facet, str(value)) for facet, key in FACETS.items() if (value := results.get(key, {}).get(facet))]
    return msgspec.json.encode(sorted(pairs))


def _places(record: Record) -> Iterator[str]:
    for result in _results(record).values():
        place = result.get("place")
        if isinstance(place, str) and result.get("locality"):
            place += str(result["locality"])
        yield from (name for name in (place.values() if isinstance(place, dict) else [place]) if isinstance(name, str))
        yield from (end["place"] for end in result.get("ends") or () if isinstance(end, dict) and end.get("place"))
