"""The `browser` step: which pages are rendered. Nothing of the browser is imported until a page gives cause."""

from typing import Any

from houfeng.browser.evidence import (
    Evidence,
    examine,
    is_challenge,
    loads_on_scrolling,
    may_act,
    may_challenge,
    unread_scripts,
)
from houfeng.browser.experience import Experience, pattern
from houfeng.cache import Bounded
from houfeng.http.cookies import site_of
from houfeng.messages import Request
from houfeng.page import Page
from houfeng.processors.base import Processor
from houfeng.processors.extract.html import SCANNED
from houfeng.processors.resources import Resources
from houfeng.text.document import HTML_TYPES

_PLAIN_RUN = 50  # pages with content in one pattern that needed no render, after which only a sample is examined
_SAMPLE = 16
_FEW_LINKS = 5
_MOST_SCRIPTS = 6
_UNREAD = "scroll-script"  # a cause that stands only once a script file has been read


class RenderPages(Processor):
    """Its `state` is what `Experience` has learnt, and under "unfinished URL" how often that list was broken off."""

    at_once = 12  # open tabs, most of which wait for their hosts' delays
    crawl: Resources

    def start(self) -> None:
        self._experience = Experience(self.state)
        self._plain: Bounded[str, int] = Bounded(20_000)  # by URL pattern
        self._scrolls: Bounded[str, bool] = Bounded(20_000)  # by script file
        self._renders: Any = None

    def accepts(self, page: Page) -> bool:
        when, scanned = page.site.browser.when, page.scratch.get(SCANNED)
        if when == "auto" and scanned and not (scanned("loaded") or any(map(may_act, scanned("scripts")))):
            return False
        if when == "never" or page.mime not in HTML_TYPES or page.request.method != "GET":
            return False
        if (when == "auto" and self._is_like_many(page)) or page.tree is None:
            return False
        page.scratch[self] = evidence = self._challenge(page) or (200 <= page.status < 300 and self._evidence(page))
        return bool(evidence)

    def _is_like_many(self, page: Page) -> bool:
        """Parsing costs as much as the rest of a page's way, so only a sample of a long run of plain articles is."""
        run = self._plain.get(kind := pattern(page.url), 0)
        if run <= _PLAIN_RUN or not run % _SAMPLE or page.outlinks.count() <= _FEW_LINKS or page.link.previous:
            return False
        self._plain[kind] += 1
        return True

    def _challenge(self, page: Page) -> Evidence | None:
        if not (may_challenge(page.status, page.body) and examine(page.tree, 0).blank):
            return None
        if self._experience.wants(page.url, evidence := Evidence([("challenge", str(page.status))], False)):
            return evidence
        if is_challenge(page.status, page.markup) and not page.link.attempts:
            self.crawl.note_loss("challenge", page.url, f"status {page.status}")
        return None

    def _evidence(self, page: Page) -> Evidence | None:
        """None if the page is not to be rendered."""
        links = page.outlinks.count()
        if page.site.browser.when == "always" or "#" in page.url or f"unfinished {page.url}" in self.state:
            return examine(page.tree, links)
        evidence = examine(page.tree, links)
        if evidence.blank and any(link.url != page.url for link in page.links("R")):
            return None  # it only sends its reader on
        if not (evidence.causes or evidence.content) and self._scripts(page):
            evidence = Evidence([(_UNREAD, "")], content=True)
        wanted, kind = bool(evidence.causes) and self._experience.wants(page.url, evidence), pattern(page.url)
        self._plain.put(kind, self._plain.get(kind, 0) + 1 if evidence.content and not wanted else 0)
        if wanted:
            return evidence
        if evidence.causes and evidence.causes[0][0] != _UNREAD:
            page.notes.append(f"notRendered:{evidence.causes[0][0]}")
        return None

    def _scripts(self, page: Page) -> list[str]:
        """The site's own script files that may yet prove to lengthen its list."""
        urls = filter(None, map(page.resolve, unread_scripts(page.tree)))
        return [
            url for url in urls if site_of(url.split("/")[2]) == site_of(page.host) and self._scrolls.get(url, True)
        ]

    async def _loads_on_scrolling(self, page: Page) -> bool:
        from houfeng.processors.shared_replies import shared_replies

        for url in self._scripts(page)[-_MOST_SCRIPTS:]:
            if url not in self._scrolls:
                script = await shared_replies(self.crawl).get(Request(url), page, turn=True)
                self._scrolls.put(url, loads_on_scrolling(script.body.decode("latin-1")))
            if self._scrolls[url]:
                return True
        return False

    async def process(self, page: Page) -> None:
        evidence: Evidence = page.scratch.pop(self)
        if evidence.causes == [(_UNREAD, "")] and not await self._loads_on_scrolling(page):
            return self._experience.learn(page.url, evidence, added=False)
        if not self._renders:
            from houfeng.processors.extract.renders import Renders

            self._renders = Renders(self.crawl, self.state, self._experience)
        return await self._renders.render(page, evidence, self.order)

    def stop(self) -> Any:
        return self._renders and self._renders.close()
