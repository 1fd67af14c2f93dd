"""Everything that is written down about a URL that is done: its finding, its output, crawl.log and the counters."""

import logging
import re
from pathlib import Path

import msgspec

from houfeng import status
from houfeng.archive.captures import index_part
from houfeng.frontier.queues import Queues
from houfeng.frontier.records import DUE, QUEUED, Entry
from houfeng.http.sniff import declared_type
from houfeng.job.folder import JobFolder
from houfeng.job.status import Totals
from houfeng.page import Page
from houfeng.processors.prefetch import robots
from houfeng.processors.write.records import digits_time, iso_time
from houfeng.reporting.seed_totals import SeedTotals
from houfeng.storage import keys
from houfeng.storage.commit_log import AppendFile, CommitLog
from houfeng.storage.findings_log import FindingsLog
from houfeng.storage.store import Store, damaged, encode

log = logging.getLogger("houfeng")

_CLOCK = keys.MEMORY + b"clock"
_SPACE = re.compile(r"\s")
_MOST_TYPES = 500  # that are counted one by one


class Row(msgspec.Struct, array_like=True, gc=False):
    """One line of crawl.log, as far as is needed to count it, or to take it back and fetch its URL again."""

    entry: Entry
    priority: float
    host: str
    status: int
    size: int
    mime: str
    prerequisite: bool
    unchanged: bool
    kept: bool
    warc_bytes: int = 0


def stored_totals(store: Store, *written: Path) -> Totals:
    """`written`: files that show whether this shard has crawled before."""
    if stored := store.get(keys.TOTALS):
        return msgspec.msgpack.decode(stored, type=Totals)
    if any(path.exists() and path.stat().st_size for path in written) and not any(store.scan(keys.FILES)):
        raise damaged(store.path, ValueError("it is empty, though the job has fetched pages"))
    return Totals()


class Recorder:
    def __init__(self, job: JobFolder, home: JobFolder, shard: int, queues: Queues) -> None:
        """`home` is where the log and the findings go: the job's folder, unless the job has several shards."""
        self._queues = queues
        self._worker = f"#{shard + 1:03}"
        self.last_commit = float(queues.store.get(_CLOCK) or 0)
        self.commit_log = CommitLog(job.path, queues.store)
        self.totals = stored_totals(queues.store, home.crawl_log, index_part(job, shard))
        self._seed_totals = SeedTotals(queues.store)
        for row in self.commit_log.recover(alone=home.path == job.path):
            self._take_back(msgspec.convert(row, Row))
        self.crawl_log = self.commit_log.open(home.crawl_log)
        self.findings = FindingsLog(home, self.commit_log)
        self._output = home.output
        self._outputs = {path.name: self.commit_log.open(path) for path in home.output.glob("*")}

    def record(self, page: Page, now: float) -> None:
        link, revisit = page.link, page.response.revisit if page.response else ""
        code = 304 if revisit == "server-not-modified" else page.status
        mime = declared_type(page.content_type) or "unknown"
        for name, data in page.appended:
            self._output_file(name).append(data)
        kept = page.keep and not (page.noindex or page.prerequisite) and self._add_finding(page)
        if link.attempts:
            page.notes.append(f"{link.attempts + 1}t")
        fetch = f"{digits_time(page.started)}+{int(page.duration * 1000)}" if page.started else "-"
        size, notes = (
            page.size if page.status > 0 else "-",
            _SPACE.sub("_", ",".join(page.notes)) if page.notes else "",
        )
        self.crawl_log.append(
            f"{iso_time(now)} {code:5} {size:>10} {page.url} {link.hops or '-'} {link.via or '-'} {mime} "
            f"{self._worker} {fetch} {page.digest or '-'} - {notes or '-'}\n".encode()
        )
        if mime not in self.totals.types and len(self.totals.types) >= _MOST_TYPES:
            mime = "other"
        row = Row(
            Entry.of(link),
            link.priority,
            page.host,
            code,
            page.size,
            mime,
            page.prerequisite or link.is_icon,
            page.unchanged or bool(revisit),
            kept,
            page.archived_size,
        )
        self.commit_log.rows.append(row)
        self._count(row, 1)

    def _output_file(self, name: str) -> AppendFile:
        if name not in self._outputs:
            self._outputs[name] = self.commit_log.open(self._output / name)
        return self._outputs[name]

    def _add_finding(self, page: Page) -> bool:
        warc = page.archived and dict(zip(("file", "offset", "length"), page.archived, strict=True))
        try:
            extra = {"fetched": iso_time(page.started), "relevance": round(float(page.relevance), 4), "warc": warc}
            self.findings.put(page.as_record() | extra)
        except Exception as error:
            log.warning("the finding for %s cannot be written as JSON: %s", page.url, error)
            return False
        return True

    def _count(self, row: Row, step: int) -> None:
        totals, code, size = self.totals, row.status, row.size * step
        totals.statuses[code] = totals.statuses.get(code, 0) + step
        self._seed_totals.count(row.host, row.entry.seed, code, row.size, row.prerequisite, step)
        if code > 0 or code == status.ROBOTS_FORBID:
            self._queues.hosts.count(row.host, code, row.size, not row.prerequisite, row.unchanged, step)
        if code < 0:
            totals.disregarded += step * (code in status.DISREGARDED)
            totals.failed += step * (code not in status.DISREGARDED)
            return
        totals.bytes += size
        totals.warc_bytes += row.warc_bytes * step
        of_type = totals.types.setdefault(row.mime, [0, 0])
        of_type[0] += step
        of_type[1] += size
        if row.prerequisite:
            totals.prerequisites += step
            return
        totals.pages += step
        totals.ok += step * (code < 300 or code == 304)
        totals.relevant += step * row.kept
        if row.unchanged and code == 304:
            totals.not_modified += step
        elif row.unchanged:
            totals.same_digest += step
            totals.same_digest_bytes += size

    def _take_back(self, row: Row) -> None:
        self._count(row, -1)
        queues, link = self._queues, row.entry.link(row.priority)
        if row.prerequisite and not link.is_icon:
            queues.store.delete(robots.key_of(link.url))
            return
        seen = queues.look_up(link)
        if seen and seen[0] in (QUEUED, DUE):  # for a revisit, which would refer to the record that is lost
            queues.withdraw(link.key, seen)
        queues.enqueue(link)

    def commit(self, now: float) -> None:
        self._queues.save()
        self._seed_totals.save()
        self.commit_log.store.put(keys.TOTALS, encode(self.totals))
        self.commit_log.store.put(_CLOCK, b"%f" % now)
        self.commit_log.commit()
        self.findings.publish()
        self._queues.settle(now)

    def close(self) -> None:
        self.findings.close()
        self.commit_log.close()
