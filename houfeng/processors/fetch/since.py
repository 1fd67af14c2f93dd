"""The `since` step: asks for a page only if it has changed since an earlier job archived it."""

import logging
from functools import partial
from typing import TYPE_CHECKING

from houfeng.archive.captures import OWN_HEADERS, own_headers
from houfeng.archive.lineage import baseline_file
from houfeng.page import Page
from houfeng.processors.base import Processor, Step
from houfeng.processors.held import Held
from houfeng.processors.resources import Resources

if TYPE_CHECKING:
    from houfeng.archive.survey import Known

log = logging.getLogger("houfeng")

_IN_LINE = ("text/", "application/xhtml", "application/json", "application/javascript")  # other types may be long
_VALIDATORS = {"If-None-Match": "etag", "If-Modified-Since": "last-modified"}


class AskIfChanged(Processor):
    """It reads the earlier capture first, so a page whose capture is lost or damaged is simply fetched in full."""

    essential = True
    crawl: Resources

    @property
    def enabled(self) -> bool:
        return baseline_file(self.crawl.folder).exists() and self.order.warc.enabled

    def start(self) -> None:
        if baseline_file(folder := self.crawl.folder).exists():
            from houfeng.archive.baseline import Baseline
            from houfeng.archive.locator import Locator

            self._baseline, self._locator, self._warned = Baseline(folder), Locator(folder, folder.state), False

    def accepts(self, page: Page) -> bool:
        request = page.request
        if request.method != "GET" or page.prerequisite or (page.link.previous and page.link.previous.archived):
            return False
        return not any(name.lower().startswith(("if-", "range")) for name in request.headers)

    def process(self, page: Page) -> Step | None:
        known = self._baseline.of(page.url)
        if not (known and known.url == page.url and known.status == 200):
            return None
        if not known.mime.startswith(_IN_LINE):
            return partial(self._hold, page, known)
        self._hold(page, known)
        return None

    def _hold(self, page: Page, known: "Known") -> None:
        from houfeng.archive.stored import Unreadable

        try:
            stored = self._locator.read(known.place)
        except Unreadable as error:
            log.log(logging.INFO if self._warned else logging.WARNING, "%s is fetched in full: %s", page.url, error)
            self._warned = True
            return
        first = stored.reply.headers
        own = own_headers(first) if (listed := known.own_headers()) is None else listed
        # A 304 is replayed with the first capture's head, so that must be right for this URL.
        fits = stored.reply.status == 200 and first.get("content-type") == own.get("content-type")
        if not (fits and stored.holds(known.digest)):
            return
        if asked := {name: own[given] for name, given in _VALIDATORS.items() if _is_sendable(own.get(given, ""))}:
            page.request.headers |= asked
            shared = {name: value for name, value in first.items() if name not in (*OWN_HEADERS, "set-cookie", "date")}
            page.scratch[Held] = Held(known.place, stored, shared | own)


def _is_sendable(value: str) -> bool:
    return 0 < len(value) < 500 and value.isprintable()
