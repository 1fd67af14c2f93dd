"""The `warc` step: a shard's WARC files, and the lines of their index."""

import os
from functools import partial
from pathlib import Path

from houfeng import __version__
from houfeng.http.session import user_agent
from houfeng.http.sniff import declared_type
from houfeng.job.folder import JobFolder
from houfeng.order.model import CrawlOrder
from houfeng.page import Page
from houfeng.processors.base import Processor, Step
from houfeng.processors.resources import Resources
from houfeng.processors.write import cdxj, records
from houfeng.scope.scope import gate
from houfeng.storage.commit_log import AppendFile

_IN_LINE = 2_000_000  # bytes of a body that are compressed on the main thread


def index_part(folder: JobFolder, shard: int) -> Path:
    return folder.state / f"index-{shard}.unsorted"


def index_parts(folder: JobFolder) -> list[Path]:
    return sorted(folder.state.glob("index-*.unsorted"))


def write_index(folder: JobFolder) -> None:
    if parts := index_parts(folder):
        folder.index.parent.mkdir(exist_ok=True)
        cdxj.write_sorted(parts, folder.index)


class WriteWarc(Processor):
    """Makes a page's records in `process`, and appends them in `finished`, so that they are committed with it."""

    essential = True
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
        self.reload(self.order)

    def reload(self, order: CrawlOrder) -> None:
        self.order, self._passes = order, gate(order.warc.rules, order)

    def accepts(self, page: Page) -> bool:
        return self._passes(page)

    def process(self, page: Page) -> Step | None:
        if page.size > _IN_LINE:
            return partial(self._make, page)
        self._make(page)
        return None

    def _make(self, page: Page) -> None:
        page.scratch[self] = records.page_records(page, self.order.warc.metadata, self.crawl.folder.state)

    def finished(self, page: Page) -> None:
        file = self._file
        if file and not file.retired and 0 < self.order.warc.max_size <= file.length:
            self.crawl.commit_log.retire(file)
        if not file or file.retired:
            file = self._begin(page.started)
        main, length, others = page.scratch.pop(self)
        offset = file.length
        for piece in main:
            file.append(piece)
        file.append(others)
        page.archived, page.archived_size = (file.name, offset, length), file.length - offset
        if page.request.method == "GET":
            mime = declared_type(page.content_type) or "unknown"
            self._index.append(cdxj.line(page, mime, self._filename, offset, length))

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
