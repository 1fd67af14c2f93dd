"""A user's verdicts on a job's findings, and corrections of them. They outlast its runs."""

import threading
import time
from typing import Any

from houfeng.daemon.jobs.job import Job
from houfeng.daemon.logs import iso
from houfeng.errors import HoufengError
from houfeng.findings.marks import FILE, Mark, append_mark, correctable, read_marks
from houfeng.text.places import lookup

KEPT_TEXT = 300  # characters that a mark keeps, so that it still trains a classifier once its run is gone
_changing = threading.Lock()


def read_labels(job: Job) -> dict[str, Mark]:
    """The marks that say right or wrong, by the finding's id."""
    return {key: mark for key, mark in read_marks(job.path / FILE).items() if mark["right"] is not None}


def set_label(job: Job, finding: dict[str, Any], right: bool | None) -> None:
    """None takes the verdict back."""
    _change(job, finding, {"right": right})


def correct(job: Job, finding: dict[str, Any], given: dict[str, str | None], point: tuple[float, float] | None) -> None:
    """Set the `name` or `place` that is given. An empty one takes the correction back."""
    changes: dict[str, Any] = {field: " ".join((text or "").split()) or None for field, text in given.items()}
    key = correctable(finding)
    if key is None or (key != "geo_change" and changes.get("name")):
        raise HoufengError("only a geographic change has a name to correct, and only a change or an anomaly a place")
    if changes.get("place"):
        changes["place"] = _placed(changes["place"], point)
    elif point:
        raise HoufengError("coordinates need a place; give its name too")
    _change(job, finding, changes)


def _change(job: Job, finding: dict[str, Any], changes: dict[str, Any]) -> None:
    text = finding.get("text") or ""
    about = {"id": finding["id"], "url": finding.get("url"), "title": finding.get("title") or text[:100]}
    with _changing:
        before = read_marks(job.path / FILE).get(finding["id"], {"right": None})
        append_mark(job.path / FILE, about | before | changes | {"time": iso(time.time()), "text": text[:KEPT_TEXT]})


def _placed(typed: str, point: tuple[float, float] | None) -> dict[str, Any]:
    """A place's fields. What the gazetteer lacks, such as the township in 平武县白马乡, stays as it was typed."""
    if point and not (abs(point[0]) <= 180 and abs(point[1]) <= 90):
        raise HoufengError("give the longitude (-180 to 180) first, and then the latitude (-90 to 90)")
    known, rest = lookup(typed), ""
    for end in range(len(typed) - 1, 1, -1) if not (known or typed.isascii()) else ():
        if known := lookup(typed[:end]):
            rest = typed[end:].strip()
            break
    if len(known) > 1 and not point:
        raise HoufengError(f"{typed} may be {', '.join(place.full_name for place in known[:6])}; write which")
    if not (known or point):
        raise HoufengError(f"{typed} is not in the gazetteer; begin with its county or city, or give coordinates")
    found = known[0].as_record() | {"place": known[0].full_name + rest} if len(known) == 1 else {"place": typed}
    return found | ({"coordinates": list(point), "precision": "exact"} if point else {})
