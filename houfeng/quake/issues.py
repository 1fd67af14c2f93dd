"""The briefing's issue number, and what has changed since the issue before."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec

from houfeng.errors import HoufengError

Report = Mapping[str, Any]
_SAME_EVENT = timedelta(days=1)  # by which the event's time may be corrected


def read_report(folder: Path | str) -> Report | None:
    """The report.json in a folder, if it has one."""
    path = Path(folder) / "report.json"
    try:
        report = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
        _time(report), _figures(report)
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise HoufengError(f"{path} is not a briefing's report") from None
    return report


def issue(report: Report, last: Report | None) -> dict[str, Any]:
    """A new issue begins when a key figure, a fact or a correction changes. An empty briefing uses up no number."""
    if last is None or abs(_time(report) - _time(last)) > _SAME_EVENT:
        return {"number": 1, "previous": None, "changes": []}
    before = last.get("issue") or issue(last, None)
    changes = list(_changes(report, last))
    if not changes or (before["number"] == 1 and not last["counts"]["articles"] and not last["latest"]):
        return dict(before)
    previous = {"number": before["number"], "as_of": last["as_of"]}
    return {"number": before["number"] + 1, "previous": previous, "changes": changes}


def _changes(report: Report, last: Report) -> Iterator[dict[str, Any]]:
    now, was = _figures(report), _figures(last)
    for field in now | was:
        if now.get(field) != was.get(field):
            yield {"kind": "figure", "field": field, "was": was.get(field), "now": now.get(field)}
    if "facts" in last and last["language"] == report["language"]:
        said = {(each["topic"], each["clause"]) for each in last["facts"]}
        for each in report["facts"]:
            if (each["topic"], each["clause"]) not in said:
                yield {"kind": "fact", "topic": each["topic"]}
    if any(report["event"][key] != last["event"].get(key) for key in ("time", "place", "magnitude")):
        yield {"kind": "event"}
    if report["corrections"] != last.get("corrections", []):
        yield {"kind": "correction"}


def _figures(report: Report) -> dict[str, float]:
    return {field: figure["value"] for field, figure in report["latest"].items()}


def _time(report: Report) -> datetime:
    return datetime.fromisoformat(report["event"]["time"])
