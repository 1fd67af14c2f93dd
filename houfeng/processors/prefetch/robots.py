"""The `robots` step."""

import msgspec

from houfeng import status
from houfeng.cache import Bounded, Weighed
from houfeng.link import Link
from houfeng.order.model import Robots
from houfeng.page import Page
from houfeng.processors.base import Processor
from houfeng.processors.extract.steps import location
from houfeng.processors.prefetch import robots_txt
from houfeng.processors.resources import Resources
from houfeng.scope.urls import origin_of, resolve, target_of
from houfeng.storage import keys
from houfeng.storage.store import Store, encode

_MOST_REDIRECTS = 5  # of a robots.txt, as in RFC 9309
_CACHED = 60_000_000  # bytes of rules in memory


class Known(msgspec.Struct, array_like=True):
    at: float
    agent: str
    rules: robots_txt.Rules


_read_known = msgspec.msgpack.Decoder(Known).decode


def key_of(url: str) -> bytes:
    return keys.of_host(b"r", Link(url).host, origin_of(url))


def stored_rules(store: Store, url: str) -> Known | None:
    """The robots.txt that holds for `url`, if it was ever read."""
    return _read_known(stored) if (stored := store.get(key_of(url))) else None


class ObeyRobots(Processor):
    """Has robots.txt fetched before an origin's first page, skips what it forbids, and offers its sitemaps."""

    essential = True
    crawl: Resources

    def start(self) -> None:
        self._store = self.crawl.queues.store
        self._known: Weighed[str, Known] = Weighed(_CACHED)
        self._redirected: Bounded[str, tuple[str, int]] = Bounded(30_000)  # origin -> where its robots.txt is, and hops

    def accepts(self, page: Page) -> bool:
        return page.site.robots.obey

    def process(self, page: Page) -> None:
        settings, origin = page.site.robots, origin_of(page.url)
        known = self._known.get(origin) or self._remember(origin, stored_rules(self._store, page.url))
        if not (known and self._holds(known, settings)):
            page.require(self._redirected.get(origin, (f"{origin}/robots.txt", 0))[0]).scratch[self] = settings.agent
        elif known.rules.allow(page.url.removeprefix(origin)):
            page.crawl_delay = known.rules.delay
        else:
            page.skip("", status.ROBOTS_FORBID)

    def forbids(self, link: Link, settings: Robots) -> bool:
        """Whether rules that are at hand and fresh forbid the link."""
        origin = origin_of(link.url)
        known = self._known.get(origin) if settings.obey else None
        return bool(known and not known.rules.allow(target_of(link.url)) and self._holds(known, settings))

    def _holds(self, known: Known, settings: Robots) -> bool:
        return self.crawl.clock.now() - known.at < max(settings.max_age, 60) and known.agent == settings.agent

    def fetched(self, page: Page) -> None:
        if not page.needed_by or (agent := page.scratch.get(self)) is None:
            return
        origin = origin_of(page.needed_by.url)
        hops = self._redirected.pop(origin, ("", 0))[1]
        moved = 300 <= page.status < 400 and "location" in page.headers and hops < _MOST_REDIRECTS
        if moved and (target := resolve(page.url, location(page))):
            self._redirected.put(origin, (target, hops + 1))
            return
        rules, sitemaps = robots_txt.parse(page.body if 200 <= page.status < 300 else b"", agent)
        known = Known(self.crawl.clock.now(), agent, rules)
        self._remember(origin, known)
        self._store.put(key_of(page.needed_by.url), encode(known))
        page.crawl_delay = rules.delay
        if page.site.extract.sitemaps:
            page.outlinks.add("M", sitemaps)

    def _remember(self, origin: str, known: Known | None) -> Known | None:
        if known:
            self._known.put(origin, known, 400 + sum(300 + len(pattern) for pattern, _ in known.rules.patterns))
        return known
