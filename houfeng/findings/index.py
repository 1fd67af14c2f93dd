"""The current view of a job's findings: the last committed line of each id, listed or searched."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

import msgspec

from houfeng.errors import HoufengError
from houfeng.findings.features import repeats
from houfeng.findings.marks import VERDICTS, Mark, marked, marks_file, read_marks
from houfeng.findings.store import FACETS, Record, Store, place_key, read_record
from houfeng.findings.terms import parse_query
from houfeng.job.folder import JobFolder
from houfeng.text.dates import parse_date, timestamp
from houfeng.text.words import fold

Sort = Literal["found", "newest", "oldest", "relevance"]
Marked = Literal["all", "kept", "right", "wrong", "unmarked"]
Dated = Literal["published", "event"]
MAX_PAGE = 10_000
_SORTS = {
    "found": "first",
    "newest": "{date} time DESC, first DESC",
    "oldest": "{date} time, first",
    "relevance": "relevance DESC, first",
}
_MARKS = {
    "all": "1",
    "kept": "mark != 'wrong'",
    **{mark: f"mark = '{mark}'" for mark in ("right", "wrong", "unmarked")},
}
_MARK = "coalesce((SELECT mark FROM marks WHERE marks.id = lines.id), 'unmarked') AS mark"
_PLACE = "coalesce((SELECT place FROM marks WHERE marks.id = lines.id), lines.place)"
_FILTERS = ("since", "until", "place", "duplicates", "processor", "class_", *FACETS)
_REPOSTS: dict[Path, tuple[object, set[str]]] = {}  # of the job that was last asked, and what they were made from
T = TypeVar("T")


@dataclass
class Results:
    """`counts` says how the `total` splits: {"processor" | "feature" | "stage" | "class" | "kind": {value: count}}.

    `counts["mark"]` has right, wrong and unmarked, counted as if no mark were asked for.
    """

    total: int
    records: list[Record]
    counts: dict[str, dict[str, int]]


class FindingsIndex:
    """Any number of threads and processes may use it, while the job runs too. Each call first catches up.

    Filters, which `current` and `search` take by keyword; an empty one is ignored:

    query          Words that must all occur; "a phrase"; -word to leave out. Simplified and Traditional match.
    since, until   A day or a time, inclusive. They apply to `published`, else to `fetched`.
    dated          "event" applies them, and the sort, to the date of the change or sighting where there is one.
    place          A place, however it is written (四川绵阳, 甘孜州, Sichuan), or a part of its name.
    mark           right, wrong, unmarked, all, or kept: all but those marked wrong. `current` defaults to kept.
    processor      One that found something in the page, such as geo-change.
    feature, stage, class_, kind   Those of `geo_change` and `macro_anomaly`. `class` is taken too.
    duplicates     False leaves out the records that have a `duplicate_of`, later copies of a text, and all but one
                   report of each step in a feature's history.

    Records come with the editor's `mark` and corrections.
    """

    def __init__(self, folder: JobFolder) -> None:
        self._store = Store(folder)

    def refresh(self) -> None:
        """Catch up now, full text included, so that the next search need not."""
        self._ask(lambda db: None, words=True)

    def count(self) -> int:
        return self._ask(lambda db: db.execute("SELECT count(*) FROM lines WHERE current").fetchone()[0])

    def get(self, identity: str) -> Record | None:
        """The record with this `id`."""
        sql = "SELECT offset, length FROM lines WHERE id = ? AND current"
        positions = self._ask(lambda db: db.execute(sql, (identity,)).fetchall())
        return next(self._read(positions, self._marks()), None)

    def current(
        self,
        query: str = "",
        *,
        sort: Sort = "found",
        mark: Marked = "kept",
        dated: Dated = "published",
        **filters: Any,
    ) -> Iterator[Record]:
        """Stream all the records that pass."""
        marks = self._marks()

        def ask(db: sqlite3.Connection) -> list[tuple[int, int]]:
            self._select(db, marks, query, dated, filters)
            sql = f"SELECT offset, length FROM hits WHERE {_mark_test(mark or 'kept')} ORDER BY {_order(sort, dated)}"
            return db.execute(sql).fetchall()

        return self._read(self._ask(ask, words=bool(query)), marks)

    def search(
        self,
        query: str = "",
        *,
        sort: Sort = "newest",
        offset: int = 0,
        limit: int = 20,
        mark: Marked = "all",
        dated: Dated = "published",
        **filters: Any,
    ) -> Results:
        """One page of the records that pass, and counts of them all."""
        if not (0 <= limit <= MAX_PAGE and 0 <= offset < 2**62):
            raise HoufengError(f"limit must be from 0 to {MAX_PAGE:,}, and offset 0 or more")
        marks, test = self._marks(), _mark_test(mark or "all")

        def ask(db: sqlite3.Connection) -> Results:
            self._select(db, marks, query, dated, filters)
            sql = f"SELECT offset, length FROM hits WHERE {test} ORDER BY {_order(sort, dated)} LIMIT ? OFFSET ?"
            records = list(self._read(db.execute(sql, (limit, offset)).fetchall(), marks))
            counts: dict[str, Counter[str]] = {facet: Counter() for facet in ("processor", *FACETS, "mark")}
            types, total = dict(_types(db)), 0
            for number, verdict, passes, count in db.execute(
                f"SELECT type, mark, {test}, count(*) FROM hits GROUP BY type, mark"
            ):
                total += count * passes
                for facet, value in [("mark", verdict), *(types[number] if passes else ())]:
                    counts[facet][value] += count
            return Results(total, records, {name: dict(each.most_common()) for name, each in counts.items()})

        return self._ask(ask, words=bool(query))

    def _marks(self) -> dict[str, Mark]:
        return read_marks(marks_file(self._store.folder))

    def _select(
        self, db: sqlite3.Connection, marks: dict[str, Mark], query: str, dated: str, filters: dict[str, Any]
    ) -> None:
        """Fill the table `hits` with the lines that pass all but the filter on marks."""
        source, values = _selection(db, query, dated, filters)
        db.execute("CREATE TEMP TABLE marks (id PRIMARY KEY, mark, place)")
        for identity, mark in marks.items():
            place = place_key([mark["place"]["place"]]) if mark.get("place") else None
            db.execute("INSERT INTO marks VALUES (?, ?, ?)", (identity, VERDICTS[mark["right"]], place))
        columns = "time, date, relevance, type, first, offset, length, id, " + (
            _MARK if marks else "'unmarked' AS mark"
        )
        db.execute(f"CREATE TEMP TABLE hits AS SELECT {columns} {source}", values)
        if filters.get("duplicates") not in (None, "") and not filters["duplicates"]:
            reposts = msgspec.json.encode(self._reposts(db, marks)).decode()
            db.execute("DELETE FROM hits WHERE id IN (SELECT value FROM json_each(?))", (reposts,))

    def _reposts(self, db: sqlite3.Connection, marks: dict[str, Mark]) -> set[str]:
        """The ids of those that `duplicate_of` does not name. One marked wrong stands in for no other."""
        version = (db.execute("SELECT max(n), hash FROM lines").fetchone(), hash(repr(marks)))
        if (known := _REPOSTS.get(self._store.folder.path)) and known[0] == version:
            return known[1]
        usable = "current AND NOT duplicate AND id NOT IN (SELECT id FROM marks WHERE mark = 'wrong')"
        changes = ",".join(str(number) for number, pairs in _types(db) if ("processor", "geo-change") in pairs)
        positions = db.execute(f"SELECT offset, length FROM lines WHERE {usable} AND type IN ({changes})").fetchall()
        copies = db.execute(
            "SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY digest ORDER BY time, first) AS rank"
            f" FROM lines WHERE {usable} AND digest IS NOT NULL AND type NOT IN ({changes})) WHERE rank > 1"
        )
        found = {identity for (identity,) in copies} | repeats(self._read(positions, marks))
        _REPOSTS.clear()
        _REPOSTS[self._store.folder.path] = version, found
        return found

    def _ask(self, ask: Callable[[sqlite3.Connection], T], words: bool = False, rebuilt: bool = False) -> T:
        try:
            self._store.catch_up(words)
            with self._store.connect() as db:
                db.execute("BEGIN")
                return ask(db)
        except sqlite3.DatabaseError as error:
            if rebuilt or not getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise HoufengError(f"the findings index in {self._store.folder.state} failed: {error}") from None
        self._store.discard()
        return self._ask(ask, words, rebuilt=True)

    def _read(self, positions: list[tuple[int, int]], marks: dict[str, Mark]) -> Iterator[Record]:
        with self._store.lines() as file:
            yield from (marked(read_record(file, *position), marks) for position in positions)


def _order(sort: str, dated: str) -> str:
    if sort not in _SORTS:
        raise HoufengError(f"sort must be one of {', '.join(_SORTS)}")
    return _SORTS[sort].format(date="" if dated != "event" else "date DESC," if sort == "newest" else "date,")


def _mark_test(mark: str) -> str:
    if mark not in _MARKS:
        raise HoufengError(f"mark must be one of {', '.join(_MARKS)}")
    return _MARKS[mark]


def _types(db: sqlite3.Connection) -> Iterator[tuple[int, set[tuple[str, str]]]]:
    for number, facets in db.execute("SELECT type, facets FROM types"):
        yield number, msgspec.json.decode(facets, type=set[tuple[str, str]])


def _selection(db: sqlite3.Connection, query: str, dated: str, filters: dict[str, Any]) -> tuple[str, list[Any]]:
    """The FROM and WHERE clauses, and their values."""
    if dated not in get_args(Dated):
        raise HoufengError("dated must be published or event")
    source = "lines"
    tests: dict[str, list[Any]] = {"current": []}
    wanted, unwanted = parse_query(query or "")
    if wanted:
        source = "words CROSS JOIN lines ON n = words.rowid"
        tests["words MATCH ?"] = [" NOT ".join([f"({' AND '.join(wanted)})", *unwanted])]
    elif unwanted:
        tests["n NOT IN (SELECT rowid FROM words WHERE words MATCH ?)"] = [" OR ".join(unwanted)]
    elif query and query.strip():
        tests["0"] = []  # only punctuation
    facets = set()
    for name, value in filters.items():
        if name not in _FILTERS:
            raise HoufengError(f"findings cannot be filtered by {name}")
        if value is None or value == "":
            continue
        if name in ("since", "until"):
            tests.update(_time_test(name, value, dated))
        elif name == "place":
            tests.update(_place_test(value))
        elif name == "duplicates":
            tests["(? OR NOT duplicate)"] = [bool(value)]
        else:
            facets.add((name.rstrip("_"), value.replace("_", "-") if name == "processor" else value))
    if facets:
        tests[f"type IN ({','.join(str(number) for number, pairs in _types(db) if facets <= pairs)})"] = []
    return f"FROM {source} WHERE {' AND '.join(tests)}", [value for values in tests.values() for value in values]


def _place_test(typed: str) -> dict[str, list[Any]]:
    from houfeng.text.places import lookup

    parts = [fold(typed.strip()), *(place_key([place.full_name]) for place in lookup(typed))]
    return {f"({' OR '.join([f'instr({_PLACE}, ?)'] * len(parts))})": parts}


def _time_test(name: str, value: str, dated: str) -> dict[str, list[Any]]:
    try:
        iso = parse_date(value)
    except ValueError as error:
        raise HoufengError(f"{name}: {error}") from None
    if dated == "event":  # a month or a year passes if any of its days does
        return {"date || '~' >= ?": [iso[:10]]} if name == "since" else {"date <= ?": [iso[:10] + "~"]}
    if "T" in iso:
        return {"time >= ?" if name == "since" else "time <= ?": [timestamp(iso)]}
    return {"day >= ?": [iso]} if name == "since" else {"day <= ?": [iso + "~"]}  # days are the source's own
