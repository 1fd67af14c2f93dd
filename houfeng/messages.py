"""A request and its response, whatever protocol carries them."""

from collections.abc import Iterable, Mapping
from typing import Literal, Protocol


class Request:
    """What is asked for. A prefetch step may add `headers`."""

    referrer = ""
    secret = False  # its body holds a password
    sent_cookies = sent_login = False  # set by the fetch

    def __init__(
        self, url: str, method: str = "GET", headers: Mapping[str, str] | None = None, body: bytes = b""
    ) -> None:
        self.url = url
        self.method = method
        self.headers = dict(headers) if headers else {}
        self.body = body


class Blocks(Protocol):
    """Bytes that may be too many for memory."""

    size: int

    @property
    def file(self) -> object:
        """None while they are in memory."""

    def read(self, limit: int) -> bytes: ...
    def blocks(self) -> Iterable[bytes]: ...


class Wire(Protocol):
    """An exchange as it crossed the wire, for the archive. Credentials are taken out of `request` and `head`."""

    request: bytes
    preamble: bytes  # interim replies
    head: bytes
    address: str
    redacted: bool

    @property
    def body(self) -> Blocks:
        """As sent."""

    @property
    def payload(self) -> Blocks:
        """Without transfer framing, but still in its content coding."""

    def content(self, listed: bool) -> tuple[bytes, str]:
        """The decoded body and its MIME type. `listed`: it may be a sitemap or robots.txt."""


class Response:
    """What came back.

    status     As in HTTP, or one of the negative codes of `houfeng.status`, with `error`, if nothing did.
    headers    By lower-case name; repeated headers are joined by a newline.
    body       Without transfer or content coding.
    truncated  "", or WARC's word for why the body is cut: length, time, disconnect, unspecified.
    fault      permanent: another try would fail alike. unreadable: what came was no reply at all. local: this machine
               is at fault. stale: a kept connection was closed just as it was used.
    """

    truncated = error = ""
    fault: Literal["", "permanent", "unreadable", "local", "stale"] = ""
    duration: float | None = None  # without the wait for a connection, if the step that fetched it knows
    owed = 0.0  # seconds that the host must rest to keep to a bandwidth cap
    held = False  # the job had it already, so the host was not asked, and it is not written again
    revisit = ""  # under --since, if the archive held its body already: server-not-modified or identical-payload-digest
    wire: Wire | None = None

    def __init__(self, status: int, headers: Mapping[str, str] | None = None, body: bytes | str = b"") -> None:
        self.status = status
        self.headers = {name.lower(): value for name, value in headers.items()} if headers else {}
        self.body = body.encode() if isinstance(body, str) else body

    @classmethod
    def failure(cls, status: int, error: str) -> "Response":
        response = cls(status)
        response.error = error
        return response
