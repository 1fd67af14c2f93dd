"""From the links that a page names to the frontier: resolve, look up, scope, traps, schedule."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from houfeng.frontier import records
from houfeng.frontier.cuts import ACTION, TRAP, Cuts
from houfeng.frontier.dispatcher import Dispatcher
from houfeng.frontier.records import DONE, DROPPED, REFUSED, Refusal, read_refusal
from houfeng.frontier.settled import Settled
from houfeng.frontier.twins import Twins
from houfeng.link import Link
from houfeng.losses import NoteLoss
from houfeng.order.model import CrawlOrder
from houfeng.order.overrides import Overrides
from houfeng.outlinks import Outlinks
from houfeng.page import LONGEST_HOP_PATH, Page
from houfeng.scope.regexes import any_found
from houfeng.scope.scope import HOP_LIMIT, Scope
from houfeng.traps.hops import FREE_FROM, MOST_REDIRECTS, waive_hop

log = logging.getLogger("houfeng")

_SEED_REDIRECTS = 5
_REDIRECTS_BACK = 4  # to a URL that was just fetched, as sites do to set a cookie
_AFTER_ALL_OTHERS = 10_000  # is taken off the priority of a sorted or filtered view
_REDIRECTS, _STRAY = f"{TRAP}redirects", f"{TRAP}stand-in"


class Outbox(Protocol):
    """Takes the links of hosts that belong to another shard."""

    def owns(self, host: str) -> bool: ...
    def send(self, link: Link, priority: float | None = None, at: float | None = None) -> None: ...


def _worth_asking_again(page: Page, target: Link, earlier_status: int) -> bool:
    """Whether only the target's twin (with or without www, or a session id) was fetched, or it wanted a cookie."""
    if target.key == page.link.key and target.url != page.url and page.status >= 300:
        return True
    given, sent = "set-cookie" in page.headers, page.request.sent_cookies
    if 300 <= earlier_status < 400:
        return given or (sent and target.url == page.link.via)
    return given and page.link_count <= 2 and target.url == page.url


def _endless_redirects(page: Page) -> str | None:
    traps = page.site.traps
    endless = page.link.hops.endswith("R" * MOST_REDIRECTS) and traps.enabled and not any_found(traps.allow, page.url)
    return _REDIRECTS if endless else None


class Candidates:
    def __init__(
        self,
        order: CrawlOrder,
        scope: Scope,
        frontier: Dispatcher,
        settled: Settled,
        widen: Callable[[str], None],
        outbox: Outbox | None,
        note_loss: NoteLoss,
        job: Path,
    ) -> None:
        self._overrides = Overrides(order)
        self._scope = scope
        self._frontier = frontier
        self._queues = frontier.queues
        self._widen = widen
        self._outbox = outbox
        self._note_loss = note_loss
        self.cuts = Cuts(order, self._queues, note_loss, job)
        self.twins = Twins(self._queues, scope.refusal, note_loss)
        self._traps = self.cuts.traps
        self._settled = settled

    def discover(self, page: Page, found: Outlinks) -> None:
        """Call it for every reply, since one without links is evidence too."""
        for _ in self.discovering(page, found):
            pass

    def discovering(self, page: Page, found: Outlinks) -> Iterator[None]:
        """As `discover`. Where it yields, other pages' links may be taken, but nothing may be committed."""
        self._settled.make_room()
        sighted = [each for hop, hrefs in found.groups for each in self._unsettled(page, found, hop, hrefs)]
        sighted += [(link, set()) for link in found.added[: page.site.extract.max_links]]
        if len(page.link.hops) >= FREE_FROM:
            for link, _ in sighted:
                waive_hop(link, self._overrides.at(link.url))
        yield
        new: dict[tuple[bytes, str], tuple[Link, bytes | None, set[str]]] = {}
        redirects = []
        for link, memory in sighted:
            seen, hop = self._queues.look_up(link), link.hops[-1]
            if found.refused and link.href in found.refused:
                if not self._scope.refusal_at_any_distance(link):  # else it is no loss, and must not come back
                    self._refuse(link, found.refused[link.href], seen)
            elif hop == "R":
                redirects += [link] * self._redirect(page, link, seen)
            elif seen is not None and seen[0] != REFUSED:
                if self._sighted_again(link, seen):
                    memory.add(link.href.partition("#")[0])
            elif rule := self._refusal(link):
                self._refuse(link, rule, seen)
                if self._scope.is_final(rule, hop, link.url):
                    memory.add(link.href.partition("#")[0])
            else:
                new.setdefault((link.key, link.host), (link, seen, memory))
        for link in redirects:
            new.pop((link.key, link.host), None)
        links = [each[0] for each in new.values()]
        yield
        revived = [] if page.prerequisite else self._traps.observe(page, links + redirects)
        yield
        if new:
            self._schedule(page, new.values(), links)
        for cut in map(self.cuts.cut_link, revived):
            if cut:
                self.offer(cut, scoped=True)

    def _unsettled(self, page: Page, found: Outlinks, hop: str, hrefs: Sequence[str]) -> list[tuple[Link, set[str]]]:
        """The links that need a look, each with the set in which to remember it."""
        if not (left := self._settled.others(found.base, hop, hrefs)):
            return []
        hops, links = (page.link.hops + hop)[-LONGEST_HOP_PATH:], []
        for written, memory in left:
            if url := page.resolve(written):
                links.append((Link(url, hops, page.url, page, found.wording, written), memory))
            elif len(href := written.partition("#")[0]) < 200:
                memory.add(href)
        if len(links) > page.site.extract.max_links:
            log.warning("%s has %d links; those past extract.max_links are left out", page.url, len(links))
            self._note_loss("too-many-links", page.url, f"{len(links):,} links")
        return links[: page.site.extract.max_links]

    def _schedule(self, page: Page, new: Iterable[tuple[Link, bytes | None, set[str]]], links: list[Link]) -> None:
        views, strays = self._traps.can_wait(page, links), self._traps.strays(page, links)
        doubted, pending = self._traps.is_doubted(page), self._queues.store.pending
        for link, seen, memory in new:
            if (seen := pending.get(link.key, seen)) and seen[0] != REFUSED:  # another page, or its twin, was first
                self._sighted_again(link, seen)
                continue
            if link in strays:
                self._refuse(link, _STRAY, seen)
                continue
            if seen is not None and read_refusal(seen[1:]).rule.startswith(TRAP) and self._traps.against(link):
                continue
            if link in views and not self._frontier.ranks:
                self._take(link, seen, -link.depth - _AFTER_ALL_OTHERS)
            elif self._take(link, seen) and not doubted:
                memory.add(link.href.partition("#")[0])

    def _sighted_again(self, link: Link, seen: bytes) -> bool:
        """True if further sightings do not matter."""
        settled = self._frontier.sighted_again(link, seen)
        self.twins.sighted(link, seen)
        return settled

    def _take(self, link: Link, seen: bytes | None, priority: float | None = None) -> bool:
        """Queue a link that is unseen or was refused. True if further sightings of it do not matter."""
        refusal = read_refusal(seen[1:]) if seen else None
        dropped = refusal is not None and refusal.rule == DROPPED
        if refusal and not dropped:
            self.cuts.take_back(refusal)
            self._queues.store.delete(link.key)
        if self._outbox and not self._outbox.owns(link.host):
            self._outbox.send(link, priority)
            return not self._frontier.ranks
        if priority is None:
            return self._frontier.schedule(link, dropped) and not self._frontier.strategy.repeats
        link.priority = priority
        self._queues.enqueue(link)
        return True

    def _redirect(self, page: Page, link: Link, seen: bytes | None) -> bool:
        """The target takes the place of its source: its priority and memo, and its standing as a seed."""
        source = page.link
        link.memo = source.memo
        if source.post and page.status in (307, 308):
            link.post = source.post
            seen = self._queues.look_up(link)
        if page.site.scope.seed_redirects and not link.hops.strip("R") and len(link.hops) <= _SEED_REDIRECTS:
            self._widen(link.url)
        if rule := self._refusal(link) or _endless_redirects(page):
            self._refuse(link, rule, seen)
            return False
        may_return = seen is not None and seen[0] == DONE and not link.hops.endswith("R" * _REDIRECTS_BACK)
        if seen and may_return and _worth_asking_again(page, link, records.read_visit(seen[1:]).status):
            seen = None
        if taken := seen is None or seen[0] == REFUSED:
            self._take(link, seen, source.priority)
        return taken

    def offer(self, link: Link, priority: float | None = None, scoped: bool = False) -> None:
        """Take a link from elsewhere than a page, unless it is seen. With a `priority`, the strategy is not asked."""
        seen = self._queues.look_up(link)
        if seen is not None and seen[0] != REFUSED:
            if link.parent:
                self._frontier.sighted_again(link, seen)
            self.twins.sighted(link, seen)
        elif scoped and (rule := self._refusal(link)):
            self._refuse(link, rule, seen)
        else:
            self._take(link, seen, priority)

    def reconsider(self, refusal: Refusal) -> None:
        """Give a refused link a new hearing, now that the order has changed."""
        link, site = refusal.link(), self._overrides.at(refusal.url)
        waive_hop(link, site)
        if refusal.rule == DROPPED or self._scope.refusal(link):
            return
        if refusal.rule.startswith(ACTION):
            stands = not any_found(site.scope.harmless, link.url)
        elif refusal.rule in (_REDIRECTS, _STRAY):
            stands = site.traps.enabled and not any_found(site.traps.allow, link.url)
        else:
            stands = refusal.rule.startswith(TRAP) and self._traps.against(link) is not None
        if not stands:
            self._take(link, self._queues.look_up(link))

    def _refusal(self, link: Link) -> str | None:
        """The hop limit is named only where nothing else stands in the way, so that its count is of real losses."""
        rule = self._scope.refusal(link)
        return (rule and rule.startswith(HOP_LIMIT) and self._scope.refusal_at_any_distance(link)) or rule

    def _refuse(self, link: Link, rule: str, seen: bytes | None) -> None:
        if seen is None:
            self.cuts.refuse(link, rule)
