"""An editor's marks on findings: right or wrong, and a corrected name or place.

They lie in labels.jsonl, which only grows: the last line with an id says all that holds for that finding. The file
belongs to the daemon's job, not to one run, so marks outlast runs.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from houfeng.job.folder import JobFolder

Mark = dict[str, Any]  # id, url, title, time, right (true, false or null); perhaps text, name and place
FILE = "labels.jsonl"
VERDICTS = {True: "right", False: "wrong", None: None}
PLACED = ("geo_change", "macro_anomaly")  # the results that have a place


def marks_file(run: JobFolder) -> Path:
    job = run.path.parent
    return (job if run.path.name.isdigit() and (job / FILE).exists() else run.path) / FILE


def read_marks(path: Path) -> dict[str, Mark]:
    """The marks that hold, by the finding's id."""
    marks = {}
    with suppress(FileNotFoundError), open(path, "rb") as file:
        for line in file:
            with suppress(ValueError):  # torn by a power cut
                mark = json.loads(line)
                marks[mark["id"]] = mark
    return {key: mark for key, mark in marks.items() if mark["right"] is not None or corrections(mark)}


def append_mark(path: Path, mark: Mark) -> None:
    with open(path, "ab+") as file:
        is_torn = file.tell() and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n"
        file.write(b"\n" * is_torn + json.dumps(mark, ensure_ascii=False).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


def corrections(mark: Mark) -> list[str]:
    return [field for field in ("name", "place") if mark.get(field)]


def correctable(record: dict[str, Any]) -> str | None:
    """The key of the result that a correction changes."""
    return next((key for key in PLACED if (record.get(key) or {}).get("match")), None)


def marked(record: dict[str, Any], marks: dict[str, Mark]) -> dict[str, Any]:
    """The record with its `mark`, and with the corrections in place. `corrected` lists them."""
    if (mark := marks.get(record.get("id", ""))) is None:
        return record
    record = record | {"mark": VERDICTS[mark["right"]]}
    if (corrected := corrections(mark)) and (key := correctable(record)):
        result = record[key] = record[key] | {"corrected": corrected}
        if "name" in corrected:
            result["name"] = mark["name"]
        if "place" in corrected:
            result |= mark["place"] | {field: None for field in ("ends", "locality") if field in result}
    return record
