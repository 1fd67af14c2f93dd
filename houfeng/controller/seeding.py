"""Seeds and scope: those of the order, those added since, and what follows when the order changes."""

from collections.abc import Callable, Iterable
from math import inf

from xxhash import xxh3_64_digest

from houfeng.clock import Clock
from houfeng.controller import recrawls
from houfeng.controller.relay import Relay
from houfeng.controller.shard import Shard
from houfeng.frontier.candidates import Candidates
from houfeng.frontier.dispatcher import Dispatcher
from houfeng.frontier.records import DONE, read_parcels, read_visit
from houfeng.frontier.settled import Settled
from houfeng.http.addresses import Guard
from houfeng.job.folder import JobFolder
from houfeng.link import Link
from houfeng.losses import KINDS
from houfeng.order.model import CrawlOrder
from houfeng.page import Page
from houfeng.reporting.left_behind import LeftBehind
from houfeng.scope.scope import Scope
from houfeng.scope.urls import hostname_of, normalize
from houfeng.storage import keys
from houfeng.storage.store import Store, encode

_NARROWED = keys.MEMORY + b"scope changed"
_RECRAWLS = keys.MEMORY + b"recrawls"
_BATCH = 10_000
_BY_USER, _BY_SITE = b"u", b"s"


def added_seeds(store: Store) -> list[tuple[str, bool]]:
    """Each with whether the user gave it; the others came from a site, by a redirect or a strategy."""
    return [(key[2:].decode(), source == _BY_USER) for key, source in store.scan(keys.ADDED_SEEDS)]


def full_scope(order: CrawlOrder, store: Store) -> Scope:
    scope = Scope(order)
    for line, _ in added_seeds(store):
        scope.add_seed(line)
    return scope


def _digest(order: CrawlOrder) -> bytes:
    """Of all that decides which links are taken."""
    parts = [(each.host, each.surt, each.scope, each.traps) for each in order.overrides if each.scope or each.traps]
    return xxh3_64_digest(encode((order.seeds, order.scope, order.traps, *parts)))


def _named_hosts(lines: Iterable[str]) -> set[str]:
    """Those of seeds, and of +prefixes that are written as URLs."""
    urls = (normalize(line.removeprefix("+")) for line in lines if line[0] != "-" and "//(" not in line)
    return {hostname_of(url.split("/", 3)[2]) for url in urls if url}


class Seeding:
    """`recheck` says that the scope has changed since some links were queued. Call `adopt` first."""

    def __init__(
        self,
        order: CrawlOrder,
        folder: JobFolder,
        frontier: Dispatcher,
        guard: Guard,
        shard: Shard,
        relay: Relay,
        left_behind: LeftBehind,
        clock: Clock,
    ) -> None:
        self.order = order
        self._folder = folder
        self._frontier = frontier
        self._store = frontier.queues.store
        self._guard = guard
        self._shard = shard
        self._relay = relay
        self._left_behind = left_behind
        self._clock = clock
        self.settled = Settled(frontier.strategy)

    def adopt(self, order: CrawlOrder, commit: Callable[[], None]) -> None:
        """Take the order in, at each start and whenever it changes. Call it with nothing pending."""
        self.order, self.scope = order, full_scope(order, self._store)
        outbox, note = self._shard.outbox, self._left_behind.note
        self.settled.forget()
        self.candidates = Candidates(
            order, self.scope, self._frontier, self.settled, self.widen, outbox, note, self._folder.path
        )
        own = (line for line, by_user in added_seeds(self._store) if by_user)
        self._guard.named = _named_hosts([*order.seeds, *own, *self._frontier.strategy.named_urls()])
        before, now = self._store.get(keys.SCOPE), _digest(order)
        if before != now:
            for url in self.scope.seeds:
                self.plant(Link(url))
            if before:
                self._store.put(_NARROWED, b"1")
                for refusal in self._frontier.queues.refusals():
                    self.candidates.reconsider(refusal)
                    if len(self._store.pending) > _BATCH:
                        commit()
            self._store.put(keys.SCOPE, now)
        self.recheck = self._store.get(_NARROWED) is not None
        self._frontier.recrawling = bool(order.recrawl.every)
        if order.recrawl.every and self._store.get(_RECRAWLS) is None:
            self._recrawl_what_was_fetched(commit)

    def take_up_leftovers(self) -> None:
        """At a start: what failed for a passing reason, and letters that were on their way when shards changed."""
        self._left_behind.forget(*(name for name, kind in KINDS.items() if kind.passing))
        queues = self._frontier.queues
        for link in queues.kept_for_this_start():
            if (seen := queues.look_up(link)) and seen[0] == DONE:
                queues.enqueue(link)
        for key, letter in self._store.scan(keys.INBOX):
            self.receive(letter)
            self._store.delete(key)

    def seeds(self) -> list[str]:
        """The order's, and those added since."""
        added = (line for line, _ in added_seeds(self._store) if line[0] not in "+-")
        return list(dict.fromkeys([*self.scope.seeds, *added]))

    def seed_of(self, url: str) -> str:
        """The seed from which a URL that is done was reached."""
        seen = self._frontier.queues.look_up(Link(url))
        return read_visit(seen[1:]).seed if seen and seen[0] == DONE else ""

    def plant(self, link: Link, priority: float | None = inf, scoped: bool = False) -> None:
        """Offer a link that every shard is given."""
        if self._shard.owns(link.host):
            self.candidates.offer(link, priority, scoped)

    def add(self, line: str) -> None:
        """A seed or directive from the user."""
        url = self.scope.add_seed(line)
        if not url and line[0] not in "+-":
            raise ValueError("it is no URL")
        self._store.put(keys.ADDED_SEEDS + (url or line).encode(), _BY_USER)
        self.settled.forget()
        self._guard.named |= _named_hosts([line])
        if url:
            self.plant(Link(url))
        elif line[0] == "-":
            self.recheck = True
            self._store.put(_NARROWED, b"1")

    def widen(self, url: str, announce: bool = True) -> None:
        """Take the part of the web under `url` into scope. A site may cause that, so the guard is not told."""
        if self._store.get(key := keys.ADDED_SEEDS + url.encode()) is None:
            self._store.put(key, _BY_SITE)
            self.scope.add_seed(url)
            self.settled.forget()
            if announce:
                self._shard.announce(url)

    def receive(self, letter: bytes) -> None:
        """Take in the parcels that another shard sent. The same letter may come twice."""
        for parcel in read_parcels(letter):
            link = parcel.entry.link(0.0)
            if parcel.parent:
                link.parent, link.wording = Page(Link(link.via, link.hops[:-1])), parcel
                link.parent.relevance, link.parent.link_count = parcel.parent
            if parcel.reply:
                self._relay.receive(parcel)
            elif parcel.widens:
                self.widen(link.url, announce=False)
            elif parcel.at is None:
                self.candidates.offer(link, parcel.priority)
            else:
                self.revisit(link, parcel.at, self._clock.now(), parcel.priority or 0.0)

    def revisit(self, link: Link, at: float, now: float, priority: float) -> None:
        if self._shard.outbox and not self._shard.owns(link.host):
            self._shard.outbox.send(link, priority, at)
        else:
            self._frontier.queues.revisit(link, at, now, priority)

    def _recrawl_what_was_fetched(self, commit: Callable[[], None]) -> None:
        self._store.put(_RECRAWLS, b"1")
        now = self._clock.now()
        for link in recrawls.fetched_so_far(self._folder):
            if self._shard.owns(link.host):
                self._frontier.queues.revisit(link, now + self.order.recrawl.every, now, -inf)
            if len(self._store.pending) > _BATCH:
                commit()
