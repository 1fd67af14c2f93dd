"""Under --since: finds the record that holds a reply's payload already, in an earlier job or in this one."""

import asyncio
import os
import time
from typing import NamedTuple

from houfeng.archive.baseline import Baseline
from houfeng.archive.captures import REVISIT, own_headers
from houfeng.archive.lineage import baseline_file
from houfeng.archive.locator import Locator
from houfeng.archive.payloads import Payloads
from houfeng.archive.stored import Stored, Unreadable
from houfeng.cache import Bounded
from houfeng.http.sniff import declared_type
from houfeng.page import Page
from houfeng.processors.held import Held
from houfeng.processors.resources import Resources
from houfeng.processors.write.records import Original, is_chunked

_PATIENCE = 12.0  # seconds that a page waits for another worker to sync the same payload, which it does every three
_OF_MEANING = ("content-type", "content-encoding")


class Referent(NamedTuple):
    original: Original
    place: str
    archived: tuple[str, int, int]  # as in `Page`


class Revisits:
    def __init__(self, crawl: Resources) -> None:
        folder = self._folder = crawl.folder
        self._baseline = Baseline(folder) if baseline_file(folder).exists() else None
        self._locator = Locator(folder, folder.state)
        self._payloads = Payloads(folder, crawl.shard)
        self._unfit: Bounded[str, bool] = Bounded(10_000)  # places that failed, so that they are not read again
        self._folders: dict[object, str] = {}
        crawl.commit_log.on_sync.append(self._synced)

    def candidate(self, page: Page) -> str | None:
        """A place that should hold the payload; or "" if there is none; or None while another page is storing it."""
        if not _may_share(page):
            return ""
        if (held := page.scratch.get(Held)) and held.stored.digest == page.digest:
            return held.place
        digest = _digest(page)
        for known in self._baseline.with_payload(digest) if self._baseline else ():
            if known.place not in self._unfit:
                return known.place
        place = self._payloads.claim(digest)
        return "" if place and place in self._unfit else place

    async def await_candidate(self, page: Page) -> str:
        deadline = time.monotonic() + _PATIENCE
        while (place := self.candidate(page)) is None and time.monotonic() < deadline:
            await asyncio.sleep(0.05)
        return place or ""

    def referent(self, page: Page, place: str) -> Referent | None:
        """If the record there is sound, and would replay as this reply. Any thread may call this."""
        response, held = page.response, page.scratch.pop(Held, None)
        assert response
        try:
            stored: Stored = held.stored if held and held.place == place else self._locator.read(place)
        except Unreadable:
            return None
        reply = stored.reply
        chunked = reply.wire is not reply.payload
        alike = (reply.status, *map(reply.headers.get, _OF_MEANING)) == (
            page.status,
            *map(page.headers.get, _OF_MEANING),
        )
        if not (stored.holds(_digest(page)) and (alike or page.status == 304 or chunked == is_chunked(response))):
            return None
        if (home := stored.path.parent) not in self._folders:
            self._folders[home] = os.path.relpath(home, self._folder.path)
        archived = f"{self._folders[home]}/{stored.path.name}", stored.offset, stored.length
        return Referent(Original(stored.url, stored.date, stored.digest, chunked), place, archived)

    def note(self, page: Page, place: str, tried: str, referent: Referent | None) -> dict[str, object]:
        """The page's record has been written at `place`. Returns the further fields of its line in the index."""
        assert page.response
        if referent:
            page.archived = referent.archived
            if not (page.response.revisit or page.unchanged):
                page.response.revisit = "identical-payload-digest"
                page.notes.append("duplicate:digest")
            return {"mime": REVISIT, "original": referent.place, "headers": own_headers(page.headers)}
        if tried:
            self._unfit.put(tried, True)
        if _may_share(page) and page.status != 304:
            self._payloads.stored(page.digest, place)
        return {"mime": declared_type(page.content_type) or "unknown"} if page.unchanged else {}

    def rendered_before(self, page: Page) -> str:
        """The place of an earlier rendering that showed the same."""
        known = self._baseline.of(page.url) if self._baseline else None
        try:
            return known.rendered if known and known.shown == page.shown and self._locator.read(known.rendered) else ""
        except Unreadable:
            return ""

    def _synced(self, lengths: dict[str, int]) -> None:
        self._payloads.synced({os.path.basename(name): n for name, n in lengths.items() if name.endswith(".warc.gz")})


def _digest(page: Page) -> str:
    return page.link.previous.digest if page.unchanged else page.digest


def _may_share(page: Page) -> bool:
    """A revisit of a redirect or of an empty body would save nothing."""
    response = page.response
    assert response
    if response.revisit or (page.unchanged and page.status == 304):
        return True
    whole = page.size and not response.truncated and (not response.wire or response.wire.head)
    return bool(whole) and page.request.method == "GET" and (page.status == 200 or page.status >= 400)
