"""The `browser` step: which pages are rendered. Nothing of the browser is imported until a page gives cause."""

from typing import Any

from houfeng.browser.evidence import Evidence, examine, may_act, may_challenge
from houfeng.browser.experience import Experience, pattern
from houfeng.cache import Bounded
from houfeng.page import Page
from houfeng.processors.base import Processor
from houfeng.processors.extract.html import SCANNED
from houfeng.processors.resources import Resources
from houfeng.text.document import HTML_TYPES

_QUIET_RUN = 50  # pages with content in one pattern that needed no render, after which only a sample is examined
_SAMPLE = 16
_FEW_LINKS = 5


class RenderPages(Processor):
    """Its `state` is what `Experience` has learnt, and under "unfinished URL" how often that list was broken off."""

    at_once = 12  # open tabs, most of which wait for their hosts' delays
    crawl: Resources

    def start(self) -> None:
        self._experience = Experience(self.state)
        self._quiet: Bounded[str, int] = Bounded(20_000)
        self._renders: Any = None

    def accepts(self, page: Page) -> bool:
        scanned = page.scratch.get(SCANNED)
        if scanned and not (scanned("loaded") or any(map(may_act, scanned("scripts")))):
            return page.site.browser.when == "always" and self._is_page(page) and self._for(page, None)
        if page.site.browser.when == "never" or not self._is_page(page):
            return False
        if page.status != 200 and may_challenge(page.status, page.body) and page.tree is not None:
            evidence = examine(page.tree, 0)
            if evidence.blank:
                evidence = Evidence([("challenge", str(page.status))], False)
                return self._experience.wants(page.url, evidence) and self._for(page, evidence)
        if not 200 <= page.status < 300:
            return False
        return self._decide(page)

    def _is_page(self, page: Page) -> bool:
        """A reply to a POST cannot be shown again."""
        return page.mime in HTML_TYPES and page.request.method == "GET" and not page.prerequisite

    def _decide(self, page: Page) -> bool:
        bound = page.site.browser.when == "always" or "#" in page.url or f"unfinished {page.url}" in self.state
        kind, links = pattern(page.url), page.outlinks.count()
        quiet = self._quiet.get(kind, 0)
        if not bound and quiet > _QUIET_RUN and quiet % _SAMPLE and links > _FEW_LINKS:
            self._quiet[kind] += 1
            return False
        evidence = examine(page.tree, links) if page.tree is not None else Evidence([], False)
        redirects = any(link.url != page.url for link in page.links("R")) and evidence.blank
        if bound or (evidence.causes and not redirects and self._experience.wants(page.url, evidence)):
            self._quiet.pop(kind, None)
            return self._for(page, evidence)
        self._quiet.put(kind, quiet + 1 if evidence.content else 0)
        if evidence.causes and not redirects:
            page.notes.append(f"notRendered:{evidence.causes[0][0]}")
        return False

    def _for(self, page: Page, evidence: Evidence | None) -> bool:
        page.scratch[self] = evidence or Evidence([], False)
        return True

    async def process(self, page: Page) -> None:
        from houfeng.processors.extract.renders import Renders

        self._renders = self._renders or Renders(self.crawl, self.state, self._experience)
        await self._renders.render(page, page.scratch.pop(self), self.order)

    def stop(self) -> Any:
        return self._renders and self._renders.close()
