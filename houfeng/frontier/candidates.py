"""From the links that a page names to the frontier: resolve, look up, scope, traps, schedule."""

import logging
from collections.abc import Callable, Sequence
from itertools import filterfalse
from math import inf
from typing import Protocol

from houfeng.frontier import records
from houfeng.frontier.dispatcher import Dispatcher
from houfeng.frontier.records import DONE, REFUSED
from houfeng.link import Link
from houfeng.losses import NoteLoss
from houfeng.order.model import CrawlOrder
from houfeng.outlinks import Outlinks
from houfeng.page import LONGEST_HOP_PATH, Page
from houfeng.processors.traps import MOST_REDIRECTS, Traps
from houfeng.scope.scope import Scope

log = logging.getLogger("houfeng")

_REMEMBERED = 250_000  # links, at about 130 bytes each
_SEED_REDIRECTS = 5
_REDIRECTS_BACK = 4  # to a URL that was just fetched, as sites do to set a cookie
_TRAP_RULES = {"pathological-path": "repeated-segments", "too-many-path-segments": "deep-path"}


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


class Candidates:
    """Most links on a page were on the page before. Those that need no second look are remembered as written."""

    def __init__(
        self,
        order: CrawlOrder,
        scope: Scope,
        frontier: Dispatcher,
        widen: Callable[[str], None],
        outbox: Outbox | None,
        note_loss: NoteLoss,
    ) -> None:
        self._order = order
        self._scope = scope
        self._frontier = frontier
        self._queues = frontier.queues
        self._widen = widen
        self._outbox = outbox
        self._note_loss = note_loss
        free_pages = order.scope.default_rules and order.scope.max_hops is None
        self._traps = Traps(free_pages) if order.traps.enabled else None
        self._settled: dict[str, set[str]] = {}  # hop + as much of the base as they depend on -> hrefs
        self._remembered = 0

    def forget(self) -> None:
        """The scope has changed, so a remembered refusal may not stand."""
        self._settled.clear()
        self._remembered = 0

    def discover(self, page: Page, found: Outlinks) -> None:
        if self._remembered > _REMEMBERED:
            self._forget_older_half()
        new: dict[bytes, tuple[Link, bytes | None, set[str]]] = {}
        batches = [(hop, self._unsettled(page, found, hop, hrefs)) for hop, hrefs in found.groups]
        batches += [(link.hops[-1], [(link, set())]) for link in found.added[: page.site.extract.max_links]]
        for hop, links in batches:
            for link, memory in links:
                seen = self._queues.look_up(link)
                if found.refused and link.href in found.refused:
                    self._refuse(link, found.refused[link.href], seen)
                elif (
                    seen is not None
                    and seen[0] == REFUSED
                    and records.read_refusal(seen[1:]).rule.startswith("action:")
                ):
                    continue
                elif hop == "R":
                    self._redirect(page, link, seen)
                elif seen is not None and seen[0] != REFUSED:
                    if self._frontier.sighted_again(link, seen):
                        memory.add(link.href.partition("#")[0])
                elif rule := self._scope.refusal(link):
                    self._refuse(link, rule, seen)
                    if self._scope.is_final(rule, hop):
                        memory.add(link.href.partition("#")[0])
                else:
                    new.setdefault(link.key, (link, seen, memory))
        if new:
            self._schedule(page, new)

    def _unsettled(self, page: Page, found: Outlinks, hop: str, hrefs: Sequence[str]) -> list[tuple[Link, set[str]]]:
        """The links that need a look, each with the set in which to remember it."""
        base, settled = found.base, self._settled
        of_origin = settled.setdefault(hop + base[: base.index("/", 8)], set())
        hrefs = list(filterfalse(of_origin.__contains__, hrefs))
        if not hrefs:
            return []
        anywhere, of_scheme = settled.setdefault(hop, set()), settled.setdefault(hop + base[:5], set())
        hops, links = (page.link.hops + hop)[-LONGEST_HOP_PATH:], []
        here: set[str] = set()
        for href in hrefs:
            first, written = href[:1], href
            if first == "/":
                memory = of_scheme if href[1:2] == "/" else of_origin
            elif first == "#":
                continue
            elif href.startswith(("http://", "https://", "javascript:", "mailto:", "data:")):
                memory = anywhere
            elif first > " " and first != "?":
                memory = settled.setdefault(hop + base[: base.partition("?")[0].rindex("/") + 1], set())
            else:
                memory = set()  # it depends on the whole base
            if "#" in href:
                href = href.partition("#")[0]
            if href in memory or href in here:
                continue
            here.add(href)
            if "?" in href and not href.isascii():
                memory = set()  # it depends on the page's encoding
            self._remembered += 1
            if url := page.resolve(written):
                links.append((Link(url, hops, page.url, page, found.wording, written), memory))
            elif len(href) < 200:
                memory.add(href)
        if len(links) > page.site.extract.max_links:
            log.warning("%s has %d links; those past extract.max_links are left out", page.url, len(links))
            self._note_loss("too-many-links", page.url, f"{len(links):,} links")
        return links[: page.site.extract.max_links]

    def _schedule(self, page: Page, new: dict[bytes, tuple[Link, bytes | None, set[str]]]) -> None:
        trapped = self._traps.inspect(page, [each[0] for each in new.values()]) if self._traps else {}
        for link, seen, memory in new.values():
            if link in trapped:
                self._refuse(link, f"trap:{trapped[link]}", seen)
            elif self._outbox and not self._outbox.owns(link.host):
                self._outbox.send(link)
                if not self._frontier.ranks:
                    memory.add(link.href.partition("#")[0])
            elif self._frontier.schedule(link, seen is not None) and not self._frontier.strategy.repeats:
                memory.add(link.href.partition("#")[0])

    def _redirect(self, page: Page, link: Link, seen: bytes | None) -> None:
        """The target takes the place of its source: its priority and memo, and its standing as a seed."""
        source = page.link
        link.memo = source.memo
        if source.post and page.status in (307, 308):
            link.post = source.post
            seen = self._queues.look_up(link)
        if self._order.scope.seed_redirects and not link.hops.strip("R") and len(link.hops) <= _SEED_REDIRECTS:
            self._widen(link.url)
        if rule := self._scope.refusal(link):
            return self._refuse(link, rule, seen)
        if self._traps and source.hops.endswith("R" * MOST_REDIRECTS):
            return self._refuse(link, "trap:redirects", seen)
        may_return = seen is not None and seen[0] == DONE and not link.hops.endswith("R" * _REDIRECTS_BACK)
        if seen and may_return and _worth_asking_again(page, link, records.read_visit(seen[1:]).status):
            seen = None
        if seen is None or seen[0] == REFUSED:
            self.admit(link, source.priority)
        return None

    def admit(self, link: Link, priority: float = inf) -> None:
        """Queue a link that was looked up, without asking scope or strategy."""
        if self._outbox and not self._outbox.owns(link.host):
            self._outbox.send(link, priority)
        else:
            link.priority = priority
            self._queues.enqueue(link)

    def offer(self, link: Link, priority: float | None = None, scoped: bool = False) -> None:
        """Take a link from elsewhere than a page, unless it is seen. With a `priority`, the strategy is not asked."""
        seen = self._queues.look_up(link)
        if seen is not None and seen[0] != REFUSED:
            if link.parent:
                self._frontier.sighted_again(link, seen)
        elif scoped and (rule := self._scope.refusal(link)):
            self._refuse(link, rule, seen)
        elif priority is not None:
            self.admit(link, priority)
        elif self._outbox and not self._outbox.owns(link.host):
            self._outbox.send(link)
        else:
            self._frontier.schedule(link, seen is not None)

    def _refuse(self, link: Link, rule: str, seen: bytes | None) -> None:
        if seen is not None:
            return
        self._queues.refuse(link, rule)
        host = link.via.split("/", 3)[2] if link.via else link.host
        if kind := _TRAP_RULES.get(rule) or (rule.startswith("trap:") and rule[5:]):
            self._note_loss(f"trap:{kind}", link.url, kind, host=host)
        elif rule.startswith("action:"):
            self._note_loss("acts", link.url, rule[7:], host=host)

    def _forget_older_half(self) -> None:
        self._remembered = sum(len(hrefs) + 2 for hrefs in self._settled.values())
        for key in list(self._settled):
            if self._remembered > _REMEMBERED // 2:
                self._remembered -= len(self._settled.pop(key)) + 2
