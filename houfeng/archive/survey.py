"""A job's latest capture of each URL beside its baseline, in a temporary database.

The baseline is what was known of each URL when the job began: the earlier job's captures, and from that job's own
baseline whatever it could not check. So a chain of any length is one look-up, and a night that failed loses nothing.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from houfeng.archive.captures import captures
from houfeng.archive.lineage import baseline_file
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status
from houfeng.scope.canonical import canonical

COLUMNS = "key TEXT PRIMARY KEY, url, time, status, mime, digest, place, headers, rendered, shown, via, hop"
_CUT = ("lenTrunc", "timeTrunc", "cutShort")
_OK = "{0}.status BETWEEN 200 AND 299".format
_GONE = "{0}.status IN (301, 308, 404, 410)".format  # a temporary redirect may lead to a login or a notice of repairs


class Known(NamedTuple):
    """A row of a baseline, or of the table `now`. See `Capture`."""

    key: str  # the URL's canonical form
    url: str
    time: str
    status: int
    mime: str
    digest: str
    place: str
    headers: bytes | None  # as JSON
    rendered: str
    shown: str
    via: str  # the key of the page that named it
    hop: str  # the last letter of its hop path that is no redirect; empty for a seed

    def own_headers(self) -> dict[str, str] | None:
        return msgspec.json.decode(self.headers) if self.headers else None


def read_only(path: Path) -> str:
    return f"{path.as_uri()}?immutable=1"


class Survey:
    """Tables: `now`, `before`, and `tried`, which has each URL's last line of crawl.log."""

    def __init__(self, db: sqlite3.Connection, job: JobFolder, committed: Mapping[Path, int]) -> None:
        self.db, self._job = db, job
        db.executescript(f"CREATE TABLE now ({COLUMNS}); CREATE TABLE tried (key TEXT PRIMARY KEY, code, via, hop);")
        db.execute("CREATE TABLE cut (key, digest, PRIMARY KEY (key, digest))")
        db.executemany("REPLACE INTO tried VALUES (?, ?, ?, ?)", self._log())
        # The later reply stands, but a success yields only to the word of its very URL that it is gone.
        db.executemany(
            f"""INSERT INTO now VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', 'L') ON CONFLICT DO UPDATE SET
            (url, time, status, mime, digest, place, headers, rendered, shown) = (excluded.url, excluded.time,
                excluded.status, excluded.mime, excluded.digest, excluded.place, excluded.headers, excluded.rendered,
                excluded.shown)
            WHERE excluded.time >= time
                AND ({_OK("excluded")} OR NOT {_OK("now")} OR (excluded.url = url AND {_GONE("excluded")}))""",
            self._captures(committed),
        )
        db.execute("UPDATE now SET via = tried.via, hop = tried.hop FROM tried WHERE tried.key = now.key")
        db.commit()

    def pages(self) -> Iterator[Known]:
        """The successes, prerequisites aside, in the order fetched."""
        return map(Known._make, self.db.execute(f"SELECT * FROM now WHERE {_OK('now')} AND hop != 'P' ORDER BY rowid"))

    def compare(self, status: Status) -> None:
        """Make the table `missed`: each former success that is none now, with its `code`, and whether it is `gone`."""
        db = self.db
        if baseline_file(self._job).exists():
            db.execute("ATTACH ? AS baseline", (read_only(baseline_file(self._job)),))
        else:
            db.execute(f"CREATE TABLE before ({COLUMNS})")
        retired = _retired(self._job)
        ran_out = status.exit == "FINISHED" and status.queued <= sum(retired.values()) and not status.due
        db.create_function("was_open", 1, lambda url: ran_out and url.split("/", 3)[2] not in retired)
        db.executescript(f"""
            DELETE FROM now WHERE (key, digest) IN (SELECT * FROM cut);
            CREATE TABLE missed AS SELECT before.key, before.via, tried.code,
                iif(now.key NOT NULL, {_GONE("now")}, tried.key IS NULL AND was_open(before.url)) AS gone
            FROM before LEFT JOIN now USING (key) LEFT JOIN tried USING (key)
            WHERE {_OK("before")} AND (now.key IS NULL OR NOT {_OK("now")});
            CREATE INDEX missed_key ON missed (key);
            CREATE INDEX missed_via ON missed (via);
            WITH RECURSIVE hidden (key) AS (
                SELECT key FROM missed WHERE NOT gone
                UNION SELECT key FROM tried WHERE code < 0 OR code = 429 OR code >= 500
                UNION SELECT missed.key FROM missed JOIN hidden ON missed.via = hidden.key WHERE code IS NULL)
            UPDATE missed SET gone = 0 WHERE code IS NULL AND key IN hidden;
        """)

    def found(self) -> Iterator[tuple[Known, Known | None]]:
        """After `compare`: each success, with its URL's former success."""
        query = f"""SELECT now.*, before.* FROM now LEFT JOIN before ON before.key = now.key AND {_OK("before")}
            WHERE {_OK("now")} AND now.hop != 'P' ORDER BY now.key"""
        for row in self.db.execute(query):
            half = len(row) // 2
            yield Known._make(row[:half]), Known._make(row[half:]) if row[half] else None

    def missed(self) -> Iterator[tuple[Known, int | None, bool]]:
        """After `compare`: each former success that is none now, its code if it was tried, and whether it is gone."""
        query = "SELECT before.*, code, gone FROM missed JOIN before USING (key) WHERE hop != 'P' ORDER BY key"
        return ((Known._make(row[:-2]), row[-2], bool(row[-1])) for row in self.db.execute(query))

    def save_baseline(self, path: Path) -> None:
        """After `compare`: write the baseline of a job that builds on this one."""
        self.db.execute("ATTACH ? AS next", (path.as_uri(),))
        self.db.executescript(f"""
            PRAGMA next.journal_mode = OFF;
            CREATE TABLE next.before ({COLUMNS});
            INSERT INTO next.before SELECT * FROM now ORDER BY key;
            REPLACE INTO next.before SELECT * FROM before WHERE key IN (SELECT key FROM missed WHERE NOT gone);
            CREATE INDEX next.by_digest ON before (digest);
        """)

    def _captures(self, committed: Mapping[Path, int]) -> Iterator[tuple[Any, ...]]:
        for each in captures(self._job, committed):
            if each.method != "GET":
                continue
            key, place, mime = canonical(each.url), each.place, each.mime
            if not place and each.rendered:  # the same reply as before in this job, but its scripts showed more
                self.db.execute(
                    "UPDATE now SET rendered = ?, shown = ? WHERE key = ?", (each.rendered, each.shown, key)
                )
            if not place:
                continue
            if headers := None if each.headers is None else msgspec.json.encode(each.headers):
                mime = (each.headers or {}).get("content-type", "").partition(";")[0].strip().lower() or "unknown"
            yield key, each.url, each.time, each.status, mime, each.digest, place, headers, each.rendered, each.shown

    def _log(self) -> Iterator[tuple[str, int, str, str]]:
        for path in sorted(self._job.logs.glob("crawl.log*"), key=lambda path: (path == self._job.crawl_log, path)):
            with open(path, encoding="utf-8", errors="replace") as lines:
                for line in lines:
                    if len(fields := line.split()) == 12 and fields[1].lstrip("-").isdecimal():
                        key, via = canonical(fields[3]), canonical(fields[5])
                        if fields[11] != "-" and any(note in fields[11] for note in _CUT):
                            self.db.execute("REPLACE INTO cut VALUES (?, ?)", (key, fields[9]))
                        yield key, int(fields[1]), via, fields[4].strip("-").rstrip("R")[-1:]


@contextmanager
def survey(job: JobFolder, committed: Mapping[Path, int] = {}) -> Iterator[Survey]:
    try:
        with closing(sqlite3.connect("", uri=True)) as db:
            yield Survey(db, job, committed)
    except sqlite3.Error as error:
        raise HoufengError(f"the captures of {job.path} cannot be listed: {error}") from None


def _retired(job: JobFolder) -> dict[str, int]:
    """The hosts that were given up or over their quota, each with how many URLs it has left."""
    report = job.reports / "retired-report.txt"
    rows = [line.split() for line in report.read_text("utf-8").splitlines()[1:]] if report.exists() else []
    return {row[1]: int(row[0]) for row in rows}
