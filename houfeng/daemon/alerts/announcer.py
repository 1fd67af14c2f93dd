"""Turns what a run has committed, findings, briefings and warnings, into events. Its place is kept in the run."""

import time
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec

from houfeng.archive.changes import read_changes, read_summary
from houfeng.daemon.alerts.events import Events
from houfeng.daemon.alerts.headline import headline_of, report_file, warnings_of
from houfeng.daemon.home import read_json, write_json
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder

BATCH = 100  # findings in one event
NEWS = ("changed", "gone", "new")
CHANGES_SIZE = 800_000  # bytes of changed text in one event
GATHER = 5.0
EXCERPT = 200  # characters of a finding's text


class Announced(msgspec.Struct):
    findings: int = 0  # bytes of findings.jsonl
    time: float = 0.0  # when findings were last announced
    briefing: int = 0  # the modification time of report.json
    gist: str = ""  # of its headline
    warnings: list[str] = []  # the codes of those that stand


def announce_results(job: str, run: JobFolder, events: Events, gather: bool) -> None:
    """With `gather`, findings wait until the last news is some seconds old, so that events are few."""
    path, done = run.state / "announced.json", Announced()
    with suppress(HoufengError):  # lost in a power cut: announce again rather than not at all
        done = read_json(path, Announced)
    end = run.committed_findings()
    if end < done.findings:  # a power cut took the tail, and those pages will be fetched again
        done.findings = end
        write_json(path, done, sync=False)
    is_early = gather and 0 <= time.time() - done.time < GATHER
    while done.findings < end and not is_early:
        findings, reached = _read(run, done.findings, end)
        data = {"run": run.path.name, "findings": findings}
        events.publish("findings", job, data, key=(run.path.name, done.findings, reached))
        done.findings, done.time = reached, time.time()
        write_json(path, done, sync=False)
    if _announce_briefing(job, run, events, done) | _announce_warnings(job, run, events, done):
        write_json(path, done, sync=False)


def announce_corrections(job: str, run: JobFolder, events: Events) -> None:
    """An officer may change the briefing of a run that has ended."""
    if (path := run.state / "announced.json").exists():
        with suppress(HoufengError):
            if _announce_briefing(job, run, events, done := read_json(path, Announced)):
                write_json(path, done, sync=False)


def announce_changes(job: str, run: JobFolder, events: Events) -> None:
    """Of a run that has ended, if it builds on another and found anything new, changed or gone."""
    if (summary := read_summary(run)) and (total := sum(summary.counts[kind] for kind in NEWS)):
        changes, room = [], CHANGES_SIZE
        for kind in NEWS:  # each kind gets its share, so that a flood of new pages hides no edit
            for change in islice((each for each in read_changes(run) if each["change"] == kind), BATCH):
                if (size := len(msgspec.json.encode(change))) > room / 4:
                    change, size = {"change": kind, "url": change["url"], "note": "see the report"}, 0
                changes.append(change)
                room -= size
        data = {"run": run.path.name, "since": summary.since, "counts": summary.counts, "changes": changes}
        events.publish("changes", job, data | {"more": total - len(changes)}, key=(run.path.name, str(summary)))


def _announce_briefing(job: str, run: JobFolder, events: Events, done: Announced) -> bool:
    report = report_file(run)
    if not report.exists() or (written := report.stat().st_mtime_ns) == done.briefing:
        return False
    headline = headline_of(run)
    has_news = headline and (done.gist or headline.counts["articles"] or headline.latest)
    gist = repr(headline.gist()) if headline and has_news else done.gist
    files = sorted(file.name for file in report.parent.glob("[!.]*"))
    data = {"run": run.path.name, "files": files, "headline": headline, "changed": gist != done.gist}
    events.publish("briefing", job, data, key=written)
    done.briefing, done.gist = written, gist
    return True


def _announce_warnings(job: str, run: JobFolder, events: Events, done: Announced) -> bool:
    """Each when it arises. That only some sources are down is too common to call anyone for."""
    standing = [warning for warning in warnings_of(run) if warning.code != "sources_down"]
    for warning in standing:
        if warning.code not in done.warnings:
            data = {"run": run.path.name, "warning": warning, "text": warning.text()}
            events.publish("job.warning", job, data, key=(warning.code, time.time()))
    before, done.warnings = done.warnings, [warning.code for warning in standing]
    return before != done.warnings


def _read(run: JobFolder, start: int, end: int) -> tuple[list[dict[str, Any]], int]:
    findings: list[dict[str, Any]] = []
    with open(run.findings, "rb") as file:
        file.seek(start)
        while len(findings) < BATCH and file.tell() < end:
            if not (line := file.readline()):
                return findings, end
            with suppress(msgspec.DecodeError, UnicodeError):
                findings.append(without_text(msgspec.json.decode(line, type=dict[str, Any])))
        return findings, min(file.tell(), end)


def without_text(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key != "text"} | {
        "excerpt": (record.get("text") or "")[:EXCERPT]
    }
