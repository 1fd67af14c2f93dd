"""Makes the job's log, findings and output files out of the shards', and finds duplicates across them."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec

from houfeng import plugins
from houfeng.controller.strategy import processors_for, strategy_for
from houfeng.job.folder import JobFolder
from houfeng.order.model import CrawlOrder, Use
from houfeng.processors.chain import Analysis
from houfeng.shards import notes
from houfeng.storage import keys
from houfeng.storage.commit_log import AppendFile, CommitLog
from houfeng.storage.findings_log import FindingsLog
from houfeng.storage.state import State
from houfeng.storage.store import Store
from houfeng.text.document import Document

log = logging.getLogger("houfeng")

_AT_ONCE = 1 << 20  # bytes of one file


def hub_processors(order: CrawlOrder) -> list[Use]:
    uses = processors_for(order, strategy_for(order))
    return [use for use in uses if plugins.find("processors", plugins.split(use)[0]).whole_job]


def hub_store(job: JobFolder, count: int) -> Path:
    return job.split(count) / "hub"


class Merger:
    """Each piece is synced as it is merged, with how far it reached, so none is merged twice or lost."""

    def __init__(self, order: CrawlOrder, job: JobFolder, count: int) -> None:
        self.store = Store(hub_store(job, count))
        self._parts = [notes.part(job, index, count) for index in range(count)]
        self._commit_log = CommitLog(job.path, self.store)
        for key, offset in self._commit_log.recover():
            self.store.put(key, b"%d" % offset)
        self._log, self._findings = self._commit_log.open(job.crawl_log), FindingsLog(job, self._commit_log)
        self._job, self._outputs = job, dict[str, AppendFile]()
        self._analysis = Analysis(
            order,
            hub_processors(order),
            state_for=partial(State, self.store),
            findings=self._findings,
            on_error=lambda step, page, error, _: log.warning("%s failed on %s: %s", step.name, page.url, error),
        )

    def merge(self, index: int, lengths: dict[str, int]) -> bool:
        """Merge a piece of a shard's files, within `lengths`. True if there was any."""
        part = self._parts[index]
        lines = list(self._lines(part.crawl_log, lengths))
        records = [msgspec.json.decode(line) for line in self._lines(part.findings, lengths)]
        self._log.append(b"".join(lines))
        for record in records:
            page = Document.of(record["title"] or "", record["text"] or "", record["url"], record["published"])
            page.record, page.relevance, page.keep = record, record["relevance"], True
            self._analysis.finished(page)
            self._findings.put(page.as_record())
        copied = [path for path in part.output.glob("*") if self._copy(path, lengths)]
        if lines or records or copied:
            self.commit()
            self._log = self._commit_log.rotated(self._log)
        return bool(lines or records or copied)

    def _key(self, path: Path) -> bytes:
        return keys.MEMORY + f"merged {path.relative_to(self.store.path.parent)}".encode()

    def _copy(self, path: Path, lengths: dict[str, int]) -> bool:
        """All that is new of an output file, since only a commit's end is sure to be the end of a record."""
        if path.name not in self._outputs:
            self._outputs[path.name] = self._commit_log.open(self._job.output / path.name)
        merged, before = self._outputs[path.name], self._outputs[path.name].length
        for piece in self._lines(path, lengths, at_once=1 << 62):
            merged.append(piece)
        return merged.length > before

    def _lines(self, path: Path, lengths: dict[str, int], at_once: int = _AT_ONCE) -> Iterator[bytes]:
        key, length = self._key(path), lengths.get(str(path.relative_to(self._job.path)), 0)
        if (offset := int(self.store.get(key) or 0)) >= length or not path.exists():  # merged, or even tidied away
            return
        self._commit_log.rows.append((key, offset))
        with open(path, "rb") as file:
            file.seek(offset)
            end = min(length, offset + at_once)
            while offset < end and (line := file.readline(length - offset)):
                offset += len(line)
                yield line
        self.store.put(key, b"%d" % offset)

    def commit(self) -> None:
        self._commit_log.commit()
        self._commit_log.sync_now()
        self._findings.publish()

    def tidy(self) -> None:
        """While no shard runs, remove their files that are merged to the end."""
        for path in (path for part in self._parts for path in (part.crawl_log, part.findings, *part.output.glob("*"))):
            if not path.exists() or path.stat().st_size == int(self.store.get(self._key(path)) or 0):
                path.unlink(missing_ok=True)
                self.store.delete(self._key(path))
        self.commit()
        self.store.put_now(keys.MEMORY + b"told", b"")

    def close(self) -> None:
        self._findings.close()
        self._commit_log.close()
        self.store.close()
