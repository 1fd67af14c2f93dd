"""What the frontier stores. Fields may only be added at the end, with a default: they are stored by position."""

import builtins
from typing import Any

import msgspec

from houfeng.link import Link, Post
from houfeng.reasons import Reason

# The first byte of a seen record, and what follows it.
QUEUED = ord("q")  # rank + host
DUE = ord("w")  # time
DONE = ord("d")  # Visit
REFUSED = ord("r")  # Refusal; the URL does not count as seen

DROPPED = "the strategy"  # in place of a rule's name


class Visit(msgspec.Struct, array_like=True, gc=False):
    status: int
    at: float
    hops: str = ""
    via: str = ""
    digest: str = ""  # of the body that is archived, which a later visit may refer to
    archived: str = ""  # that record's WARC-Date
    etag: str = ""
    modified: str = ""
    interval: float = 0.0  # between recrawls
    note: str = ""  # where it redirects, or why it failed
    seed: str = ""
    notes: str = ""  # as in the last column of crawl.log
    chunked: bool | None = None  # whether the archived body has transfer framing
    shown: str = ""  # if the page was rendered, a digest of what it showed
    place: tuple[str, int] | None = None  # the WARC file and offset of a reply that a render may need again


class Refusal(msgspec.Struct, array_like=True, gc=False):
    url: str
    hops: str
    via: str
    rule: str
    seed: str = ""
    post: Post | None = None

    def link(self) -> Link:
        link = Link(self.url, self.hops, self.via)
        link.seed, link.post = self.seed, self.post
        return link


class Entry(msgspec.Struct, array_like=True, gc=False):
    """A link while it waits."""

    url: str
    hops: str
    via: str
    memo: Any = None
    attempts: int = 0
    previous: Visit | None = None
    seed: str = ""
    post: Post | None = None

    @classmethod
    def of(cls, link: Link) -> "Entry":
        return cls(link.url, link.hops, link.via, link.memo, link.attempts, link.previous, link.seed, link.post)

    def link(self, priority: float) -> Link:
        link = Link(self.url, self.hops, self.via)
        link.priority, link.memo, link.attempts, link.previous = priority, self.memo, self.attempts, self.previous
        link.seed, link.post = self.seed, self.post
        return link


class Parcel(msgspec.Struct, array_like=True, gc=False):
    """A link on its way to another shard, with what a strategy there may want to know of the page it was on."""

    entry: Entry
    priority: float | None = None  # None: the strategy is to be asked
    at: float | None = None  # for a revisit
    widens: bool = False  # it is a new seed's prefix, not a link
    wording: tuple[str, str] = ("", "")  # anchor, context
    parent: tuple[float, int] | None = None  # relevance, link count
    reply: tuple[int, dict[str, str], bytes, str] | None = None  # to a relayed prerequisite, with its error

    def anchor(self, href: str) -> str:
        return self.wording[0]

    def context(self, href: str) -> str:
        return self.wording[1]


class Rest(msgspec.Struct, array_like=True, gc=False):
    """What a host's last politeness delay was worked out from."""

    since: float
    took: float  # the fetch before it
    crawl_delay: float


class HostRecord(msgspec.Struct, array_like=True, gc=False):
    queued: int = 0
    head: builtins.bytes = b""  # no queued rank is smaller
    wake: float = 0.0  # no fetch before this
    delay: float = 0.0  # the last politeness delay
    reason: Reason | str = ""  # why it is held back or retired, if it is more than politeness; text in format 1
    retired: bool = False
    failures: int = 0  # in a row, to reach the host at all
    silences: int = 0  # in a row, to get a page: no reply, or a server error
    throttled: int = 0  # 429 and 503 replies in a row
    urls: int = 0  # that got a reply, prerequisites too
    pages: int = 0
    bytes: int = 0
    forbidden: int = 0  # by robots.txt
    same_digest: int = 0
    same_digest_bytes: int = 0
    not_modified: int = 0
    traps: dict[str, int] | None = None  # links refused, by kind of trap, in format 1
    witness: str = ""  # a page that it lately served, by which to tell an outage from broken URLs
    rest: Rest | None = None
    held: float = 0.0  # until when `reason` keeps it back
    shared_with: str = ""  # the job for which it waits
    failure: Reason | None = None  # of its last try that was put off


read_entry = msgspec.msgpack.Decoder(Entry).decode
read_due = msgspec.msgpack.Decoder(tuple[float, Entry]).decode
read_visit = msgspec.msgpack.Decoder(Visit).decode
read_refusal = msgspec.msgpack.Decoder(Refusal).decode
read_parcels = msgspec.msgpack.Decoder(list[Parcel]).decode
read_host = msgspec.msgpack.Decoder(HostRecord).decode
