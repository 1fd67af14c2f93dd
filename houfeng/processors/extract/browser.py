"""The `browser` step: which pages are rendered. Nothing of the browser is imported until a page gives cause."""

from functools import cache
from typing import Any

from houfeng.browser.evidence import (
    FILE_CAUSES,
    Evidence,
    examine,
    is_challenge,
    is_index,
    is_plain_article,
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
from houfeng.text.scan import Plan
from houfeng.traps.stand_ins import FILE

_PLAIN_RUN = 50  # pages with content in one pattern that needed no render, after which only a sample is examined
_SAMPLE = 16
_FEW_LINKS = 5
_MOST_SCRIPTS = 6


class RenderPages(Processor):
    """Its `state` is what `Experience` has learnt, and under "unfinished URL" how often a list was broken off."""

    at_once = 12  # open tabs, most of which wait for their hosts' delays
    crawl: Resources

    def start(self) -> None:
        self._experience = Experience(self.state)
        self._plain: Bounded[str, int] = Bounded(20_000)  # by URL pattern
        self._verdicts: Bounded[tuple[str, str], bool] = Bounded(20_000)  # by cause and script file
        self._renders: Any = None

    def accepts(self, page: Page) -> bool:
        when, scanned = page.site.browser.when, page.scratch.get(SCANNED)
        if when == "auto" and scanned and not (scanned("loaded") or any(map(may_act, scanned("scripts")))):
            return False
        if when == "never" or page.mime not in HTML_TYPES or page.request.method != "GET":
            return False
        if (when == "auto" and self._is_passed_over(page)) or page.tree is None:
            return False
        page.scratch[self] = evidence = self._challenge(page) or (200 <= page.status < 300 and self._evidence(page))
        return bool(evidence)

    def _is_passed_over(self, page: Page) -> bool:
        """Whether the page can be judged without its tree, which costs as much as all the rest of its way."""
        link = page.link
        if "#" in page.url or (link.previous and link.previous.shown):
            return False
        if link.hops.rstrip("R").endswith("E") and (FILE.search(page.url) or not _same_site(page.url, link.via)):
            return True  # an advertisement, a player, or a page in place of a missing file
        if _is_index(page):
            return False
        run = self._plain.get(kind := pattern(page.url), 0)
        if run > _PLAIN_RUN and run % _SAMPLE and page.outlinks.count() > _FEW_LINKS:
            self._plain[kind] += 1
            return True
        scanned = _scan().scan_bytes(page.body, page.encoding)
        if plain := is_plain_article(scanned("paragraphs"), scanned("pressable")):
            self._plain.put(kind, run + 1)
        return plain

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
        link, evidence = page.link, examine(page.tree, page.outlinks.count(), _is_index(page))
        if page.site.browser.when == "always" or "#" in page.url or (link.previous and link.previous.shown):
            return evidence
        if evidence.blank and any(each.url != page.url for each in page.links("R")):
            return None  # it only sends its reader on
        if evidence.causes and not link.hops.strip("R"):
            return evidence
        if not (evidence.causes or evidence.content) and (files := self._files(page)):
            evidence = Evidence([(files[0][0], "")], content=True)  # as weak a cause as those of a page with content
        wanted, kind = bool(evidence.causes) and self._experience.wants(page.url, evidence), pattern(page.url)
        self._plain.put(kind, self._plain.get(kind, 0) + 1 if evidence.content and not wanted else 0)
        if wanted:
            return evidence
        if evidence.causes and evidence.cause not in FILE_CAUSES:
            page.notes.append(f"notRendered:{evidence.cause}")
        return None

    def _files(self, page: Page) -> list[tuple[str, str]]:
        """The site's own script files that may yet give cause, each with that cause."""
        cause, files = unread_scripts(page.tree)
        own = [(cause, url) for url in map(page.resolve, files) if url and _same_site(url, page.url)]
        return [file for file in own if self._verdicts.get(file, True)][-_MOST_SCRIPTS:]

    async def _a_file_gives_cause(self, page: Page) -> bool:
        from houfeng.processors.shared_replies import shared_replies

        for cause, url in self._files(page):
            if (verdict := self._verdicts.get((cause, url))) is None:
                script = await shared_replies(self.crawl).get(Request(url), page, turn=True)
                verdict = self._verdicts.put((cause, url), FILE_CAUSES[cause](script.body.decode("latin-1")))
            if verdict:
                return True
        return False

    async def process(self, page: Page) -> None:
        evidence: Evidence = page.scratch.pop(self)
        if evidence.cause in FILE_CAUSES and not await self._a_file_gives_cause(page):
            return self._experience.learn(page.url, evidence, added=False)
        if not self._renders:
            from houfeng.processors.extract.renders import Renders

            self._renders = Renders(self.crawl, self.state, self._experience)
        return await self._renders.render(page, evidence, self.order)

    def stop(self) -> Any:
        return self._renders and self._renders.close()


def _same_site(url: str, other: str) -> bool:
    return site_of(url.split("/", 3)[2]) == site_of(other.split("/", 3)[2])


def _is_index(page: Page) -> bool:
    """A seed is taken for one."""
    return not page.link.hops.strip("R") or is_index(page.url)


@cache
def _scan() -> Plan:
    pressable = 'a:is([href^="javascript" i], [href^="#"]) ::text, button ::text, [onclick]::text'
    return Plan(paragraphs="p + p ::text", pressable=pressable)
