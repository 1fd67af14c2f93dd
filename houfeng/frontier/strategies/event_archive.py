"""Judging again what an event's job has fetched, from its WARC files, once the event has been corrected."""

import logging
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from fastwarc.warc import ArchiveIterator, WarcRecordType

from houfeng.errors import HoufengError
from houfeng.inputs.warc import Response, read_response
from houfeng.job.folder import JobFolder
from houfeng.order.model import CrawlOrder, Use
from houfeng.processors.chain import Analysis

log = logging.getLogger("houfeng")
_SUCCESS = re.compile(rb"\s*HTTP/[\d.]+ +2")
_NOINDEX = re.compile(r"\b(?:noindex|none)\b", re.I)


class Place(NamedTuple):
    file: str  # within the job
    offset: int
    length: int


class Verdict(NamedTuple):
    url: str
    fetched: str  # in UTC
    finding: dict[str, Any] | None


def judge_again(order: CrawlOrder, job: JobFolder, uses: Iterable[Use]) -> list[Verdict]:
    """Run the processors over the last successful reply of each URL. It takes long, and may run beside the crawl."""
    analysis, verdicts = Analysis(order, uses, selective=True), []
    for url, place in dict(_responses(job)).items():
        try:
            page = read_response(job.path / place.file, place.offset)
            if not page.has_text or url.endswith("/robots.txt"):
                continue
            analysis.run(page)
        except Exception as error:  # one page must not cost the others their hearing
            log.warning("%s could not be judged again: %s", url, error, exc_info=not isinstance(error, HoufengError))
            continue
        is_kept = page.keep and not (order.robots.meta and _asks_noindex(page))
        more = {"fetched": page.fetched, "relevance": round(page.relevance, 4), "warc": place._asdict()}
        verdicts.append(Verdict(url, page.fetched, page.as_record() | more if is_kept else None))
    return verdicts


def _responses(job: JobFolder) -> Iterator[tuple[str, Place]]:
    """Those with a 2xx status, oldest first. A record's length is known when the next one starts."""
    for path in sorted(job.warcs.glob("*.warc*"), key=lambda path: path.stat().st_mtime):
        name, url, start = str(path.relative_to(job.path)), None, 0
        try:
            with open(path, "rb") as file:
                for record in ArchiveIterator(file, parse_http=False, auto_decode="none"):
                    if url:
                        yield url, Place(name, start, record.stream_pos - start)
                    is_page = record.record_type == WarcRecordType.response and _SUCCESS.match(record.reader.read(16))
                    url, start = record.headers.get("WARC-Target-URI") if is_page else None, record.stream_pos
                if url:
                    yield url, Place(name, start, file.seek(0, 2) - start)
        except (OSError, EOFError, ValueError) as error:
            log.warning("%s could not be read to its end: %s", path.name, error)


def _asks_noindex(page: Response) -> bool:
    tags = [] if page.tree is None else page.tree.iter("meta")
    said = [tag.get("content") or "" for tag in tags if (tag.get("name") or "").lower() == "robots"]
    return any(map(_NOINDEX.search, [page.headers.get("x-robots-tag", ""), *said]))
