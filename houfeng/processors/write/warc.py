"""The `warc` step: a shard's WARC files, and the lines of their index."""

import os
from functools import partial
from typing import TYPE_CHECKING

from houfeng import __version__
from houfeng.archive.captures import index_part, index_parts, with_fields
from houfeng.archive.lineage import baseline_file
from houfeng.http.session import user_agent
from houfeng.http.sniff import declared_type
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status
from houfeng.order.model import CrawlOrder
from houfeng.page import Page
from houfeng.processors.base import Processor, Work
from houfeng.processors.resources import Resources
from houfeng.processors.write import cdxj, records
from houfeng.scope.scope import gate
from houfeng.storage.commit_log import AppendFile

if TYPE_CHECKING:
    from houfeng.processors.write.revisits import Revisits

_IN_LINE = 2_000_000  # bytes of a body that are compressed on the main thread


def close_archive(folder: JobFolder, status: Status) -> None:
    """At the end of a run: the sorted index and, under --since, what has changed."""
    write_index(folder)
    if baseline_file(folder).exists() and status.state != "stopped":
        from houfeng.archive.changes import write_changes

        write_changes(folder, status)


def write_index(folder: JobFolder) -> None:
    if parts := index_parts(folder):
        folder.index.parent.mkdir(exist_ok=True)
        cdxj.write_sorted(parts, folder.index)


class WriteWarc(Processor):
    """Makes a page's records in `process`, and appends them in `finished`, so that they are committed with it."""

    essential = True
    at_once = 256  # most of which wait for another worker
    crawl: Resources

    @property
    def enabled(self) -> bool:
        return self.order.warc.enabled

    def start(self) -> None:
        folder, shard = self.crawl.folder, self.crawl.shard
        self._index = self.crawl.commit_log.open(index_part(folder, shard))
        self._file: AppendFile | None = None
        self._filename = ""
        self._serial = sum(name.endswith(f"-{shard}.warc.gz") for name in os.listdir(folder.warcs))
        self._revisits: Revisits | None = None
        if baseline_file(folder).exists() or self.order.warc.dedup == "always":
            from houfeng.processors.write import revisits

            self._revisits = revisits.Revisits(self.crawl)
        self.reload(self.order)

    def reload(self, order: CrawlOrder) -> None:
        self.order, self._passes = order, gate(order.warc.rules, order)

    def accepts(self, page: Page) -> bool:
        return self._passes(page)

    def process(self, page: Page) -> Work | None:
        if (place := self._revisits.candidate(page) if self._revisits else "") is None:
            return self._make_later(page)
        if place:
            self._write_out(place)
        if page.size > _IN_LINE:
            return partial(self._make, page, place)
        self._make(page, place)
        return None

    async def _make_later(self, page: Page) -> None:
        import asyncio

        assert self._revisits
        self._write_out(place := await self._revisits.await_candidate(page))
        await asyncio.to_thread(self._make, page, place)

    def _write_out(self, place: str) -> None:
        """A record that is not yet committed may still be in memory."""
        if self._file and place.startswith(self._filename):
            self._file.read(self._file.length, 0)

    def _make(self, page: Page, place: str) -> None:
        referent = self._revisits.referent(page, place) if self._revisits and place else None
        original = referent and referent.original
        if page.unchanged and not original and (page.status == 304 or not self._revisits):
            before = page.link.previous
            original = records.Original(page.url, before.archived, before.digest, before.chunked)
        made = records.page_records(page, self.order.warc.metadata, self.crawl.folder.state, original)
        page.scratch[self] = *made, place, referent

    def finished(self, page: Page) -> None:
        file = self._file
        if file and not file.retired and 0 < self.order.warc.max_size <= file.length:
            self._write_out(self._filename)
            self.crawl.commit_log.retire(file)
        if not file or file.retired:
            file = self._begin(page.started)
        main, length, others, tried, referent = page.scratch.pop(self)
        offset = file.length
        for piece in main:
            file.append(piece)
        file.append(others)
        page.archived = file.name, offset, length
        mime = declared_type(page.content_type) or "unknown"
        line = cdxj.line(page, mime, self._filename, offset, length)
        if self._revisits or page.shown:
            fields = self._revisits.note(page, f"{self._filename} {offset}", tried, referent) if self._revisits else {}
            line = with_fields(line, fields | self._rendering(page, file))
        self._index.append(line)
        page.archived_size = file.length - offset

    def _rendering(self, page: Page, file: AppendFile) -> dict[str, object]:
        """What a browser showed is stored too, for exports and the report of changes, unless it showed that before."""
        if not page.shown or (page.unchanged and page.shown == page.link.previous.shown and not self._revisits):
            return {}
        if not (place := self._revisits.rendered_before(page) if self._revisits else ""):
            place = f"{self._filename} {file.length}"
            file.append(records.rendering(page))
        return {"rendered": place, "shown": page.shown}

    def _begin(self, date: float) -> AppendFile:
        order, shard = self.order, self.crawl.shard
        self._filename = f"{order.warc.prefix}-{records.digits_time(date)}-{self._serial:05}-{shard}.warc.gz"
        self._serial += 1
        self._file = self.crawl.commit_log.open(self.crawl.folder.warcs / self._filename)
        facts = {
            "software": f"Houfeng/{__version__}",
            "format": "WARC File Format 1.1",
            "conformsTo": "https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/",
            "isPartOf": order.name,
            "description": order.description,
            "operator": f"{order.operator.name} {order.operator.contact}",
            "robots": "obey" if order.robots.obey else "ignore",
            "http-header-user-agent": user_agent(order.fetch, order.operator.contact),
        }
        self._file.append(records.warcinfo(self._filename, date, facts))
        return self._file
