"""The reports on one geographic feature, taken together."""

import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from houfeng.findings.store import Record, read_record, shown_date

_OF_THE_FEATURE = ("name", "feature", "stage", "date", "place", "coordinates", "precision", "ends")
_OF_A_REPORT = ("id", "url", "title", "published", "source", "mark")


def grouped(records: Iterable[Record]) -> Iterator[Record]:
    """One record for each feature, where its first report stood. Other findings pass unchanged.

    It is a report of the latest stage, with the feature's best name and place in `geo_change`. It gains the
    count of its `reports`, their `urls`, and its `history`: [{stage, date, reports: [{id, url, title, ...}]}].
    """
    from houfeng.topics.geo.entries import entries

    reports: dict[str, Record] = {}
    positions: dict[str, tuple[int, int]] = {}
    with tempfile.TemporaryFile() as spool:  # the texts wait on disk
        for number, record in enumerate(records):
            key = str(record.get("id") or record.get("url") or number)
            positions[key] = spool.tell(), spool.write(msgspec.json.encode(record))
            if _is_change(record):
                reports[key] = _report(record) | {"id": key}
        spool.flush()
        members = {key: entry for entry in entries(list(reports.values())) for key in entry["reports"]}
        waiting = {entry["id"] for entry in members.values()}
        rank = {key: number for number, key in enumerate(reports)}
        for key, position in positions.items():
            if (entry := members.get(key)) is None:
                yield read_record(spool, *position)
            elif entry["id"] in waiting:
                waiting.remove(entry["id"])
                urls = [reports[each]["url"] or "" for each in sorted(entry["reports"], key=rank.__getitem__)]
                shown = read_record(spool, *positions[_chief_report(entry, _latest(entry, entry["history"]))])
                yield _feature(shown, entry, reports) | {"urls": urls}


def repeats(records: Iterable[Record]) -> set[str]:
    """The ids of the reports that tell again of a step in a feature's history. One report of each step is spared."""
    from houfeng.topics.geo.entries import entries

    found: set[str] = set()
    for entry in entries([_report(record) for record in records if _is_change(record)]):
        for step in entry["history"]:
            kept = _chief_report(entry, step)
            found.update(key for key in step["reports"] if key != kept)
    return found


def _latest(entry: dict[str, Any], history: list[Record]) -> Record:
    return next(step for step in reversed(history) if step["stage"] == entry["stage"])


def _chief_report(entry: dict[str, Any], step: Record) -> str:
    """The id of the report that stands for a step."""
    return entry["best"] if entry["best"] in step["reports"] else step["reports"][0]


def _is_change(record: Record) -> bool:
    return bool((record.get("geo_change") or {}).get("match"))


def _report(record: Record) -> Record:
    return {key: record.get(key) for key in (*_OF_A_REPORT, "fetched", "geo_change")}


def _feature(best: Record, entry: dict[str, Any], reports: dict[str, Record]) -> Record:
    def step_of(step: dict[str, Any]) -> Record:
        members = [reports[key] for key in step["reports"]]
        told = [{key: report[key] for key in _OF_A_REPORT} for report in members]
        return step | {"date": step["date"] or shown_date(members[0]) or None, "reports": told}

    members = [reports[key] for key in entry["reports"]]
    marks = {report["mark"] for report in members}
    history = list(map(step_of, entry["history"]))
    change = best["geo_change"] | {key: entry.get(key) for key in _OF_THE_FEATURE} | {"group": entry["id"]}
    latest = _latest(entry, history)
    change |= {"date": latest["date"], "expected": latest.get("expected")}
    if corrected := {field for report in members for field in report["geo_change"].get("corrected", ())}:
        change["corrected"] = sorted(corrected)
    mark = "wrong" if marks == {"wrong"} else "right" if "right" in marks else None
    return best | {"geo_change": change, "mark": mark, "reports": len(members), "history": history}
