"""What is new, changed and gone since the earlier job: reports/changes-report.txt, and the same as changes.jsonl."""

import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec

from houfeng.archive.lineage import read_lineage
from houfeng.archive.locator import Locator
from houfeng.archive.pages import document_of, iso_time_of
from houfeng.archive.stored import Unreadable
from houfeng.archive.survey import Known, Survey, survey
from houfeng.http.content import MAX_CONTENT
from houfeng.job.folder import JobFolder, replace_file
from houfeng.job.status import Status
from houfeng.status import MEANING
from houfeng.text.document import Document
from houfeng.text.rendering import text_of

Kind = Literal["new", "changed", "gone", "markup", "unchecked"]
MOST_LINES = 200  # that are shown of a page's removed text, and of its added text
_LONG = 1000  # characters; a longer line is compared in pieces
_PIECE = re.compile(rf".{{1,{_LONG}}}?(?:[。！？；;{{}}>,]|[.!?] |$)|.{{1,{_LONG}}}")
_TOKEN = re.compile(r"([A-Za-z0-9]{10,})")
_WORDY = re.compile(r"(?:[A-Z]?[a-z]{3,})*+[0-9]*|[A-Z]*[0-9]*").fullmatch
_TEXTUAL = re.compile(r"^text/|(json|xml|script)$")


class Change(msgspec.Struct, omit_defaults=True):
    change: Kind
    url: str
    title: str = ""
    before: str = ""  # when it was last seen as it was
    note: str = ""
    removed: list[str] = []
    added: list[str] = []


class Summary(msgspec.Struct):
    since: str  # the name of the earlier job's folder
    counts: dict[str, int]  # by kind, and `unchanged`

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {kind}" for n, (kind, count) in enumerate(self.counts.items()) if count or n < 3)


def report_file(job: JobFolder) -> Path:
    return job.reports / "changes-report.txt"


def _data_file(job: JobFolder) -> Path:
    return job.reports / "changes.jsonl"


def _summary_file(job: JobFolder) -> Path:
    return job.state / "changes.json"


def read_summary(job: JobFolder) -> Summary | None:
    try:
        return msgspec.json.decode(_summary_file(job).read_bytes(), type=Summary)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def read_changes(job: JobFolder) -> Iterator[dict[str, Any]]:
    if _data_file(job).exists():
        with open(_data_file(job), "rb") as lines:
            yield from map(msgspec.json.decode, lines)


def write_changes(job: JobFolder, status: Status) -> None:
    lineage = read_lineage(job)
    summary = Summary(Path(lineage.folders[0][1]).name if lineage else "", dict.fromkeys(get_args(Kind), 0))
    summary.counts["unchanged"] = 0
    with ExitStack() as stack:
        groups = {kind: stack.enter_context(tempfile.TemporaryFile(dir=job.state)) for kind in get_args(Kind)}
        (found := stack.enter_context(survey(job))).compare(status)
        for change in _changes(found, Locator(job, job.state)):
            summary.counts[change.change if change else "unchanged"] += 1
            if change:
                groups[change.change].write(msgspec.json.encode(change) + b"\n")
        with open(draft := job.reports / ".changes", "wb") as file:
            for group in groups.values():
                group.seek(0)
                shutil.copyfileobj(group, file)
    draft.replace(_data_file(job))
    with open(draft, "w", encoding="utf-8") as text:
        text.write(f"since {summary.since}: {summary}\n\n")
        for each in read_changes(job):
            text.writelines(f"{line}\n" for line in in_words(msgspec.convert(each, Change)))
    draft.replace(report_file(job))
    replace_file(_summary_file(job), msgspec.json.encode(summary))


def in_words(change: Change) -> list[str]:
    lines = [
        " ".join(filter(None, (change.change, change.url, change.title, change.note and f"({change.note})"))),
        *(f"  - {line}" for line in change.removed),
        *(f"  + {line}" for line in change.added),
    ]
    return [line if line.isprintable() else "".join(c if c.isprintable() else " " for c in line) for line in lines]


def _changes(found: Survey, locator: Locator) -> Iterator[Change | None]:
    for now, before in found.found():
        if not before:
            yield Change("new", now.url, _title(now, locator))
            continue
        if not (now.shown and before.shown):  # a rendering can be compared only with another
            now, before = (known._replace(rendered="", shown="") for known in (now, before))
        yield None if (now.digest, now.shown) == (before.digest, before.shown) else _difference(before, now, locator)
    for before, code, gone in found.missed():
        if code is None:
            note = "the crawl no longer reaches it" if gone else "the crawl did not get that far"
        elif 200 <= code < 300:
            note = "it was not archived whole"
        else:
            note = MEANING.get(code, f"status {code}") if code < 0 else f"status {code}"
        title = _title(before, locator) if gone else ""
        yield Change("gone" if gone else "unchecked", before.url, title, iso_time_of(before), note)


def _title(known: Known, locator: Locator) -> str:
    try:
        return document_of(known, locator).title[:300] if "html" in known.mime else ""
    except Unreadable:
        return ""


def _difference(before: Known, now: Known, locator: Locator) -> Change | None:
    change = Change("changed", now.url, before=iso_time_of(before))
    try:
        old, new = document_of(before, locator), document_of(now, locator)
    except Unreadable as error:
        change.note = f"the texts cannot be compared: {error}"
        return change
    if old.body == new.body != b"" and len(new.body) < MAX_CONTENT:  # it was only compressed differently
        return None
    change.title, old_lines, new_lines = new.title[:300], _lines(old), _lines(new)
    if old_lines == new_lines:
        change.change = "markup" if new.tree is not None and new_lines else "changed"
        return change
    if not new.has_text and differ_in_tokens("\n".join(old_lines), "\n".join(new_lines)):
        change.change, change.note = "markup", "only random tokens differ"
        return change
    removed, added = Counter(old_lines) - Counter(new_lines), Counter(new_lines) - Counter(old_lines)
    change.removed, change.added = list(islice(removed, MOST_LINES)), list(islice(added, MOST_LINES))
    if max(len(removed), len(added)) > MOST_LINES:
        change.note = f"{len(removed):,} lines removed and {len(added):,} added; the first are shown"
    elif not (removed or added):
        change.note = "the same lines in another order"
    return change


def differ_in_tokens(old: str, new: str) -> bool:
    """Whether each difference is one nonce for another: as long, no word or number, and unlike in most places."""
    parts, others = _TOKEN.split(old), _TOKEN.split(new)
    if parts[::2] != others[::2]:
        return False
    return all(
        len(a) == len(b) and sum(map(str.__ne__, a, b)) > 0.7 * len(a) and not (_WORDY(a) and _WORDY(b))
        for a, b in zip(parts[1::2], others[1::2], strict=True)
        if a != b
    )


def _lines(document: Document) -> list[str]:
    if document.has_text:
        text = f"{document.title}\n{text_of(document)}"
    else:
        text = document.markup if _TEXTUAL.search(document.mime) else ""
    pieces = (piece for line in text.splitlines() for piece in (_PIECE.findall(line) if len(line) > _LONG else [line]))
    return list(filter(None, map(str.strip, pieces)))
