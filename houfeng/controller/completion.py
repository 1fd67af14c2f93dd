"""What is written down and learnt when a URL is done, all in one commit."""

import logging
from collections.abc import Callable, Generator
from math import inf

from houfeng import status
from houfeng.clock import Clock
from houfeng.controller import blocked, recrawls
from houfeng.controller.recorder import Recorder
from houfeng.controller.retries import loss_of
from houfeng.controller.seeding import Seeding
from houfeng.frontier.dispatcher import Dispatcher
from houfeng.frontier.records import DONE, Visit, read_visit
from houfeng.link import Link
from houfeng.losses import KINDS
from houfeng.page import Page
from houfeng.processors.base import IN_STEP, Pending, Processor
from houfeng.processors.chain import Chain
from houfeng.processors.extract.html import has_frames
from houfeng.processors.extract.steps import location
from houfeng.processors.write.records import is_chunked, iso_time
from houfeng.reporting.left_behind import LeftBehind
from houfeng.scope.scope import UNDECIDED
from houfeng.scope.urls import resolve
from houfeng.text.document import HTML_TYPES

log = logging.getLogger("houfeng")


class Completion:
    """`is_full` says that a limit in bytes is reached, so that nothing more may be kept."""

    def __init__(
        self,
        frontier: Dispatcher,
        chain: Chain,
        recorder: Recorder,
        left_behind: LeftBehind,
        seeding: Seeding,
        blocked_links: blocked.BlockedLinks,
        clock: Clock,
        is_full: Callable[[], object],
    ) -> None:
        self._frontier = frontier
        self._queues = frontier.queues
        self._chain = chain
        self._recorder = recorder
        self._left_behind = left_behind
        self._seeding = seeding
        self._blocked = blocked_links
        self._clock = clock
        self._is_full = is_full

    def is_out_of_scope(self, link: Link) -> bool:
        """Whether the scope has narrowed since the link was queued."""
        return self._seeding.recheck and bool(link.hops) and bool(self._seeding.scope.refusal(link))

    def is_cut(self, link: Link) -> bool:
        """Whether the link has just been refused as a trap, and so has left its queue."""
        return self._seeding.candidates.cuts.cut(link)

    def complete(
        self, page: Page, link: Link, finishing: list[Processor]
    ) -> Generator[tuple[None, Pending], None, str]:
        """Returns the kind of loss, if the fetch did not bring the whole page.

        After its first pause it runs within `Runner.catch_up`, so the later ones let no commit in.
        """
        yield None, IN_STEP
        kind = loss_of(page)
        if page.status > 0 and self._is_full():
            return kind  # it stays queued
        if page.error:
            lasting = page.response and page.response.fault
            log.log(logging.WARNING if lasting else logging.INFO, "%s: %s", page.url, page.error)
        if kind == "not-http" and page.status > 0:
            page.notes.append("notHttp")
        self.record(page, finishing)
        yield None, IN_STEP
        queues, now = self._queues, self._clock.now()
        visit = self.visit(page, now)
        queues.dequeue(link)
        queues.mark_done(link, visit)
        if page.unfinished:
            queues.revisit(recrawls.again(link), now, now, -inf)
        elif visit.interval:
            queues.revisit(recrawls.again(link), now + visit.interval, now, -inf)
        if kind:
            self._left_behind.note(kind, page.url, page.error or f"status {page.status}" * (page.status >= 300))
            if KINDS[kind].passing:
                queues.keep_for_next_start(link)
        elif page.status == status.BLOCKED and blocked.NOTE in page.notes:
            self._blocked.keep(link)
        self._seeding.candidates.twins.done(link, page.status, kind)
        if not (kind or link.hops.strip("R") or link.previous):
            self._check_seed(page)
        yield None, IN_STEP
        self._frontier.finished(page)
        if page.status > 0:
            if page.record and not (page.keep or self._chain.analysis.judged or self._recorder.totals.relevant):
                self._count_unkept(page)
            for _ in self._seeding.candidates.discovering(page, page.outlinks):
                if not self._frontier.learns:  # else a page's links must follow its `finished` at once
                    yield None, IN_STEP
            if 300 <= page.status < 400 and visit.note and self._leads_back(visit.note, page.url):
                self._left_behind.note("redirect-loop", page.url)
        yield None, IN_STEP
        return kind

    def complete_prerequisite(self, page: Page, link: Link, finishing: list[Processor]) -> None:
        """Its links, such as sitemaps, count as found where `link` is."""
        if not (page.response and page.response.held):
            self.record(page, finishing)
        page.link.hops = link.hops
        self._seeding.candidates.discover(page, page.outlinks)

    def complete_further(self, page: Page, finishing: list[Processor]) -> None:
        """A request that a step made does not count as a page. Code is not fetched again, so its links are taken."""
        page.prerequisite = True
        self.record(page, finishing)
        if page.status == 200 and is_code(page):
            self._queues.mark_fetched(page.link, self.visit(page, self._clock.now()))
            self._seeding.candidates.discover(page, page.outlinks)

    def is_excluded(self, link: Link) -> bool:
        """Whether a rule of the order's own refuses it. That it lies beyond the seeds does not keep a page from it."""
        return self._seeding.scope.refusal(link) not in (None, UNDECIDED, "outside-the-seeds", "too-many-hops")

    def complete_relayed(self, page: Page, finishing: list[Processor]) -> None:
        self.record(page, finishing)
        self._queues.dequeue(page.link)
        self._queues.mark_done(page.link, Visit(page.status, self._clock.now()))

    def postponed(self, page: Page, link: Link) -> None:
        """If its host is given up, the link stays queued for the next start, but the log must show the try."""
        if self._queues.hosts.lent[link.host].record.retired and page.status not in (429, 503):
            shown = Page(link)
            shown.status = page.status if page.status < 0 else status.ROBOTS_FAILED
            shown.notes.append("hostGivenUp")
            self._recorder.record(shown, self._clock.date())
            self._seeding.candidates.twins.given_up(link.host)

    def record(self, page: Page, finishing: list[Processor]) -> None:
        self._chain.finished(page, finishing)
        self._recorder.record(page, self._clock.date())

    def visit(self, page: Page, now: float) -> Visit:
        link, headers, before = page.link, page.headers, page.link.previous
        visit = Visit(page.status, now, link.hops, link.via, note=page.error, seed=link.seed)
        visit.notes = ",".join(page.notes)
        if before and (page.unchanged or page.status < 0 or status.may_pass(page.status)):
            visit.digest, visit.archived, visit.etag = before.digest, before.archived, before.etag
            visit.modified, visit.chunked = before.modified, before.chunked
            visit.shown, visit.place = before.shown, before.place
        elif 200 <= page.status < 300 and page.response and not page.response.truncated:
            visit.digest, visit.archived = page.digest, iso_time(page.started)
            visit.chunked = is_chunked(page.response)
            if page.archived and (page.shown or is_code(page)):
                visit.place = page.archived[:2]
        if page.shown:  # a 304 would leave nothing to render, and say nothing of what the scripts bring
            visit.shown, visit.etag, visit.modified = page.shown, "", ""
        elif 200 <= page.status < 300:
            visit.etag, visit.modified = _validator(headers, "etag"), _validator(headers, "last-modified")
        elif "location" in headers:
            visit.note = resolve(page.url, location(page)) or ""
        recrawl = self._seeding.order.recrawl
        if recrawl.every and page.status not in (410, status.CRASHED, status.OUT_OF_SCOPE) and not link.is_icon:
            visit.interval = recrawls.interval(recrawl, visit, before)
        return visit

    def _leads_back(self, target: str, url: str) -> bool:
        seen = self._queues.look_up(Link(target))
        return bool(seen and seen[0] == DONE and read_visit(seen[1:]).note == url)

    def _check_seed(self, page: Page) -> None:
        """A crawl that stops at its seed would otherwise end as a success."""
        scope = self._seeding.scope
        if page.status == status.ROBOTS_FORBID or (page.status >= 400 and "challenge" not in page.notes):
            cause = f"status {page.status}" if page.status > 0 else "robots.txt forbids it"
            self._left_behind.note("seed-refused", page.url, cause)
        if 300 <= page.status < 400 and not (page.response and page.response.revisit) and not any(page.links("R")):
            self._left_behind.note(
                "seed-without-links", page.url, f"status {page.status} leads to no http or https URL"
            )
        if not 0 < page.status < 300 or page.mime not in HTML_TYPES or page.site.scope.max_hops == 0:
            return
        if page.nofollow:
            self._left_behind.note("seed-nofollow", page.url)
            return
        onward = (link for link in page.links("LMR") if link.url != page.url)
        if not (has_frames(page) or any(link.hops[-1] == "R" or not scope.refusal(link) for link in onward)):
            self._left_behind.note("seed-without-links", page.url)

    def _count_unkept(self, page: Page) -> None:
        if "is_article" not in page.record:  # `article` chooses pages too
            self._left_behind.note("not-kept", page.url, ", ".join(map(str, page.record)))


def is_code(page: Page) -> bool:
    return page.mime.endswith(("script", "/css", "/wasm"))


def _validator(headers: dict[str, str], name: str) -> str:
    value = headers.get(name, "")
    return value if len(value) < 500 and value.isprintable() else ""
