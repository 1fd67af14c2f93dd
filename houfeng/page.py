"""A URL and what came of fetching it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from houfeng.link import Link, Post
from houfeng.messages import Request, Response
from houfeng.order.overrides import Site
from houfeng.outlinks import Outlinks
from houfeng.scope.urls import resolve
from houfeng.status import BLOCKED
from houfeng.text.document import Document

LONGEST_HOP_PATH = 1000  # letters that are kept
MAX_POST = 1_000_000  # bytes
_FORM = "application/x-www-form-urlencoded"
FILE_NAME = re.compile(r"\w[\w.-]{0,99}")


class _Anchor(NamedTuple):
    text: str

    def anchor(self, href: str) -> str:
        return self.text

    def context(self, href: str) -> str:
        return ""


class Page(Document):
    """What the steps of the chain and `Frontier.finished` see.

    link          The queued link that is fetched, with its `hops`, `via`, `seed`, `priority` and `memo`.
    request       What is asked for.
    response      What came back; None until a fetch step has set it.
    status        The HTTP status, or one of Heritrix's negative codes (see `houfeng.status`) if there was no reply.
    headers       By lower-case name; repeated headers are joined by a newline.
    site          The order's settings at this URL, with its overrides applied.
    prerequisite  It is a robots.txt or a login form, fetched so that another URL may be.
    unchanged     A revisit that found the content it had found before. Such a page is not analysed again.
    link_count    How many links the page holds, seen before or not.
    notes         Annotations for the last column of crawl.log.
    """

    url: str
    site: Site
    response: Response | None = None
    status = 0
    unchanged = False
    prerequisite = False
    noindex = False  # the page asks not to be indexed, so it makes no finding
    nofollow = False  # and not to have its links followed
    directives = ""  # what its robots meta tags say
    link_count = 0
    size = 0  # of the body as sent
    digest = ""  # of the body as sent, as sha1:BASE32
    started = 0.0  # seconds since the epoch
    duration = 0.0
    crawl_delay = 0.0  # that its robots.txt asks for
    error = ""  # why there was no reply
    needs: "Page | None" = None  # a prerequisite that must come first
    needed_by: Link | None = None  # of a prerequisite
    again = False  # a step wants it fetched once more, as after a login
    archived: tuple[str, int, int] | None = None  # its WARC record's file, offset and length
    archived_size = 0  # of all its records
    shown = ""  # if it was rendered, a digest of what it showed
    unfinished = False  # a step wants it fetched again, once its host has nothing else to do
    appended: Sequence[tuple[str, bytes]] = ()

    def __init__(self, link: Link) -> None:
        super().__init__(link.url)
        self.link = link
        self.host = link.host
        self.headers: dict[str, str] = {}
        self.notes: list[str] = []
        self.outlinks = Outlinks(link.url)  # what the extractors found: its links as written, seen before or not
        self.scratch: dict[object, Any] = {}  # what a step keeps from one of its hooks to the next, under itself
        if post := link.post:
            self.request = Request(link.url, post.method, {"Content-Type": post.content_type}, post.body)
        else:
            self.request = Request(link.url)
        self.request.referrer = link.via.partition("#")[0]

    @property
    def analysable(self) -> bool:
        return 200 <= self.status < 300 and self.has_text

    def resolve(self, href: str) -> str | None:
        """The URL that `href` means on this page. A query goes back to the site in the page's own encoding."""
        own = "?" in href and not href.isascii() and self.mime in ("text/html", "application/xhtml+xml", "text/css")
        return resolve(self.outlinks.base, href, self.decoded[0] if own else "utf-8")

    def links(self, hops: str = "LM") -> Iterator[Link]:
        """The links found so far, resolved, whose hop letter is one of `hops`."""
        found = self.outlinks
        for hop, hrefs in found.groups:
            for href in hrefs if hop in hops else ():
                if href not in found.refused and (url := self.resolve(href)):
                    yield Link(url, self.link.hops + hop, self.url, self, found.wording, href)
        yield from (link for link in found.added if link.hops[-1] in hops)

    def add_link(
        self,
        url: str,
        anchor: str = "",
        hop: str = "L",
        method: str = "GET",
        body: bytes | str | Mapping[str, Any] = b"",
        content_type: str = "",
        route: bool = False,
    ) -> None:
        """Offer a link to the scope and the strategy. One that is no http or https URL is passed over.

        `body` may be a form's fields. Without a `content_type`, it is sent as JSON if it starts as JSON does, else as
        a form. A `route` keeps its fragment, and is a page of its own.
        """
        if hop not in ("L", "E", "R", "M", "X"):
            raise ValueError(f"hop must be L, E, R, M or X, not {hop!r}")
        post = _post(method, body, content_type)
        if target := self.resolve(url):
            if route and (fragment := url.partition("#")[2]):
                target += "#" + quote(fragment[:2000], safe="!#$%&'()*+,/:;=?@[]")
            hops = (self.link.hops + hop)[-LONGEST_HOP_PATH:]
            link = Link(target, hops, self.url, self, _Anchor(" ".join(anchor.split())[:300]), url)
            link.post = post
            self.outlinks.added.append(link)

    def rewrite(self, markup: str) -> None:
        encoding = self.decoded[0]  # in which the site still expects its queries
        super().rewrite(markup)
        self.decoded = encoding, markup

    def skip(self, reason: str, code: int = BLOCKED) -> None:
        """In a prefetch step: do not fetch this URL. `houfeng why` gives the reason."""
        self.status, self.error = code, str(reason)[:500]

    def require(self, url: str) -> "Page":
        """In a prefetch step: have `url` fetched first. The step's `fetched` is given the page that is returned."""
        needed = self.needs = Page(Link(url, self.link.hops + "P", self.url))
        needed.prerequisite, needed.needed_by, needed.link.seed = True, self.link, self.link.seed
        return needed

    def append(self, name: str, data: str | bytes) -> None:
        """Add to the job's file output/NAME when this page is committed, so that no kill loses or doubles it."""
        if not FILE_NAME.fullmatch(name):
            raise ValueError(f"{name!r} must be a plain file name, of letters, digits, dots and dashes")
        self.appended = [*self.appended, (name, data.encode() if isinstance(data, str) else bytes(memoryview(data)))]


def _post(method: str, body: bytes | str | Mapping[str, Any], content_type: str) -> Post | None:
    if isinstance(body, Mapping):
        body, content_type = urlencode(body, doseq=True), content_type or _FORM
    data = body.encode() if isinstance(body, str) else bytes(memoryview(body))
    if (method := method.upper()) == "GET":
        if data:
            raise ValueError('a link with a body needs method="POST"')
        return None
    if not re.fullmatch("[A-Z]{1,20}", method) or not re.fullmatch("[ -~]*", content_type):
        raise ValueError(f"{method!r} is no method, or {content_type!r} no content type")
    if len(data) > MAX_POST:
        raise ValueError(f"a link's body is longer than the limit of {MAX_POST:,} bytes")
    return Post(method, data, content_type or ("application/json" if data.lstrip()[:1] in (b"{", b"[") else _FORM))
