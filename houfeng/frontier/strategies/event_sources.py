"""What each round of an event reads: home pages, lists, feeds and searches, with their redirects and later pages."""

from collections.abc import Callable, MutableMapping
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from houfeng import status
from houfeng.frontier.hooks import Crawl
from houfeng.link import Link
from houfeng.order.model import CrawlOrder
from houfeng.page import Page
from houfeng.quake.convergence import Answer
from houfeng.scope.scope import UNDECIDED, Scope
from houfeng.text import paging

_PRIORITY = 10.0  # above any link's
_MOST_REDIRECTS = 5
_OUTSIDE = (UNDECIDED, "outside-the-seeds")  # refusals that only say that no seed is above the link


def is_outage(code: int) -> bool:
    """Whether a fetch failed for a cause that may pass, be it only that robots.txt could not be read."""
    return status.may_pass(code) or code in (status.ROBOTS_FAILED, status.PREREQUISITE_FAILED)


class Sources:
    """`urls` are this round's sources and `answers` what came of them so far. In `state`:

    added       The seeds that were added while the job ran, but not to its order.
    hosts       For each host that was ever a seed's, or its redirect's, those seeds.
    list:URL    A list: which page of its source it is, and whether that is a search.
    taken:KEY   A link beyond the scope that was asked for.
    """

    def __init__(self, order: CrawlOrder, crawl: Crawl, state: MutableMapping[str, Any], most_pages: int) -> None:
        self._crawl, self._state = crawl, state
        self._most_pages = most_pages
        self._scope = Scope(order)
        self._turned: Page | None = None
        self._standing_for: dict[str, tuple[str, int]] = {}  # a URL -> its source, and the redirects between them
        self.urls: list[str] = []
        self.answers: dict[str, Answer] = {}
        self._searches: list[str] = []

    def read(self, searches: list[str]) -> None:
        """Begin a round."""
        self._searches, self.urls, self.answers = searches, [], {}
        self._take_sources()

    def reload(self, order: CrawlOrder) -> None:
        """Take an order's changed seeds in the middle of a round."""
        self._scope = Scope(order)
        self._take_sources()

    def adopt(self, url: str) -> None:
        """Make a seed that was added to the running job a source."""
        self._state["added"] = [*self._state.get("added", ()), url]
        self._state[f"list:{url}"] = [1, False]

    def was_removed(self, url: str) -> bool:
        """Whether the URL is on a site that was a source, and is none now."""
        seeds = self._state.get("hosts", {}).get(urlsplit(url).netloc)
        return bool(seeds) and not any(seed in self.urls for seed in seeds)

    def unread(self) -> list[str]:
        return [url for url in self.urls if self.answers.get(url) != "read"]

    def is_list(self, url: str) -> bool:
        return f"list:{url}" in self._state

    def answered(self, page: Page) -> None:
        """Take in a list. If it redirects, its target stands for it, this round as in the last."""
        number, search = self._state[f"list:{page.url}"]
        source, redirects = self._standing_for.get(page.url, (None, 0))
        source = source if source in self.urls else None
        target = next(page.links("R"), None) if page.status >= 300 else None
        if target and target.url not in self.urls and target.url != page.url and self._allows(target):
            if source and redirects < _MOST_REDIRECTS:
                self._stand_for(source, target.url, redirects + 1)
                self._fetch(target.url, number, search)
        elif source and (200 <= page.status < 300 or page.status == 304 or (target and target.url in self.urls)):
            self.answers[source] = "read"
        elif source:
            self.answers[source] = "down" if is_outage(page.status) else "gone"

    def turn(self, page: Page) -> None:
        """Read a list's next page too: its new links may have pushed others there before they were seen."""
        number, search = self._state[f"list:{page.url}"]
        if page is self._turned or number >= self._most_pages:
            return
        self._turned = page
        for link in page.links("L"):
            onwards = paging.is_next(link.anchor, number)
            fresh = onwards and self._state.get(f"list:{link.url}", [number + 1])[0] > number
            if fresh and link.host == page.host and self._allows(link):
                return self._fetch(link.url, number + 1, search, page.url)

    def reach_out(self, page: Page, rank: Callable[[Link, bool], float | None]) -> None:
        """Fetch what a list offers beyond the scope: a list's articles seldom lie under its own path.

        `rank(link, vouched)` gives a priority or None; `vouched` is for a feed's item or a link within the list's site.
        The other sites do not come into scope.
        """
        search = self._state[f"list:{page.url}"][1]
        for link in islice(page.links("LM"), page.site.extract.max_links):
            relayed = search and link.host == page.host and "?" in link.url  # such an address may differ each time
            key = f"taken:{link.anchor if relayed else link.url}"
            refusal = None if key in self._state else self._scope.refusal(link)
            if refusal not in _OUTSIDE or self.is_list(link.url) or paging.is_next(link.anchor):
                continue
            priority = rank(link, not search and (link.host == page.host or link.hops.endswith("M")))
            if priority is not None:
                self._state[key] = True
                self._crawl.revisit(link.url, self._crawl.now(), priority, via=page.url)
                self.turn(page)

    def _take_sources(self) -> None:
        """Fetch those that are new to this round, and forget the answers of those that are gone."""
        seeds, before = self._scope.seeds, set(self.urls)
        added = [url for url in self._state.get("added", ()) if url not in seeds]
        if added != self._state.get("added", []):  # the order has it now, and so the order can remove it
            self._state["added"] = added
        self.urls = list(dict.fromkeys([*seeds, *added, *self._searches]))
        self.answers = {url: answer for url, answer in self.answers.items() if url in self.urls}
        for url in self.urls:
            if url not in before:
                self._stand_for(url, url, 0)
                self._fetch(url, 1, url in self._searches)

    def _stand_for(self, source: str, url: str, redirects: int) -> None:
        self._standing_for[url] = source, redirects
        hosts, host = self._state.get("hosts", {}), urlsplit(url).netloc
        if source not in self._searches and source not in hosts.get(host, ()):
            self._state["hosts"] = hosts | {host: [*hosts.get(host, ()), source]}

    def _fetch(self, url: str, number: int, search: bool, via: str = "") -> None:
        if self._state.get(f"list:{url}") != [number, search]:
            self._state[f"list:{url}"] = [number, search]
        self._crawl.revisit(url, self._crawl.now(), _PRIORITY, via=via)

    def _allows(self, link: Link) -> bool:
        """The order's own rules hold beyond the seeds' sites too."""
        return self._scope.refusal(link) in (None, *_OUTSIDE)
