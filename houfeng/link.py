"""A URL on its way from the page that named it to the fetcher."""

from typing import Any, NamedTuple, Protocol


class Wording(Protocol):
    """The words that a page puts on and around its links, looked up only when asked for."""

    def anchor(self, href: str) -> str: ...
    def context(self, href: str) -> str: ...


class Post(NamedTuple):
    """How a link is asked for, if not by a plain GET. Links that differ in this are different pages."""

    method: str
    body: bytes
    content_type: str


class Link:
    """What scope rules and the Frontier's hooks see.

    url       Absolute and normalized, without a fragment or user name.
    host      The name of its queue: the URL's host, with its port if it has one.
    hops      One letter a step from the seed: L link, E embed, R redirect, M sitemap or feed, X guess, P prerequisite.
    via       The URL of the page it was found on; empty for a seed.
    parent    That Page, while `schedule` runs for its links. None when a queued link is scored again.
    seed      The seed from which it was reached; empty if that is not known.
    post      Its method and body, unless it is fetched by a plain GET.
    priority  What `schedule` answered. Higher goes first.
    earlier   For a link that is already queued, the priority it has there; else None.
    memo      Small plain data that a strategy may set in `schedule`. It is stored with the queued URL and comes back
              on repeat sightings, on re-scoring, and as `page.link.memo`.
    """

    __slots__ = (
        *("href", "wording", "attempts", "earlier", "hops", "host", "key", "memo", "parent", "previous"),
        *("post", "priority", "rank", "seed", "url", "via"),
    )

    def __init__(
        self,
        url: str,
        hops: str = "",
        via: str = "",
        parent: Any = None,
        wording: Wording | None = None,
        href: str = "",
    ) -> None:
        self.url = url
        self.host = url.split("/", 3)[2]
        self.hops = hops
        self.via = via
        self.parent = parent
        self.seed: str = parent.link.seed if parent else "" if hops else url
        self.post: Post | None = None
        self.priority = 0.0
        self.earlier: float | None = None
        self.memo: Any = None
        self.attempts = 0  # fetches that failed so far
        self.previous: Any = None  # the last Visit, if this is a revisit
        self.key = b""  # of its seen record
        self.rank = b""  # its place in its host's queue
        self.wording = wording
        self.href = href

    @property
    def anchor(self) -> str:
        """The text of the link; for a feed or news sitemap, the item's title."""
        return self.wording.anchor(self.href) if self.wording else ""

    @property
    def context(self) -> str:
        """Some of the text on either side of the link."""
        return self.wording.context(self.href) if self.wording else ""

    @property
    def depth(self) -> int:
        """How many links were followed from the seed. Embeds and redirects do not count."""
        return self.hops.count("L") + self.hops.count("M")

    @property
    def is_icon(self) -> bool:
        """Whether it is the icon that is asked for on chance. It is tried once, and counts as no page and no loss."""
        return self.hops[-1:] == "E" and self.url.endswith("/favicon.ico")

    @property
    def relevance(self) -> float:
        """The relevance of the page that it was found on, from 0 to 1."""
        return self.parent.relevance if self.parent else 0.0

    def copy(self) -> "Link":
        """For a plug-in, which may do anything to it."""
        copy = Link(self.url, self.hops, self.via, None, self.wording, self.href)
        copy.parent, copy.seed, copy.post = self.parent, self.seed, self.post
        copy.priority, copy.earlier, copy.memo = self.priority, self.earlier, self.memo
        return copy

    def __repr__(self) -> str:
        return f"Link({self.url!r}, hops={self.hops!r}, priority={self.priority})"
