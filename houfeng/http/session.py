"""From a Request to a Response over HTTP, with the job's cookies, logins and bandwidth."""

import time
from collections.abc import Callable

from houfeng import __version__
from houfeng.errors import HoufengError
from houfeng.http import codings
from houfeng.http.client import Client
from houfeng.http.content import content_of
from houfeng.http.cookies import Cookies
from houfeng.http.exchange import Exchange, Throttle
from houfeng.http.logins import Logins, redact
from houfeng.http.reply import Reply
from houfeng.http.route import route
from houfeng.messages import Request, Response
from houfeng.order.model import CrawlOrder, Fetch
from houfeng.order.overrides import Site


def user_agent(settings: Fetch, contact: str) -> str:
    return " ".join(settings.user_agent.replace("{version}", __version__).replace("{contact}", contact).split())


class Transcript:
    """See `houfeng.messages.Wire`."""

    __slots__ = ("_reply", "address", "body", "head", "payload", "preamble", "redacted", "request")

    def __init__(self, request: bytes, reply: Reply, address: str = "", secret: bool = False) -> None:
        self.request, self.head = (redact(request), redact(reply.head)) if secret else (request, reply.head)
        self.redacted = secret and (self.request, self.head) != (request, reply.head)
        self.preamble, self.body, self.payload = reply.preamble, reply.wire, reply.payload
        self.address, self._reply = address, reply

    def content(self, listed: bool) -> tuple[bytes, str]:
        return content_of(self._reply, listed)


def response_of(exchange: Exchange) -> Response:
    reply = exchange.reply
    response = Response(exchange.failure or reply.status)
    response.headers, response.owed = reply.headers, exchange.owed
    if exchange.failure:
        response.error = exchange.error
        response.fault = "local" if exchange.local else "stale" if exchange.stale else "permanent" * exchange.permanent  # type: ignore[assignment]
    else:
        response.truncated = reply.truncated
        response.wire = Transcript(exchange.request, reply, exchange.address, exchange.secret)
    return response


class Session:
    def __init__(self, order: CrawlOrder, client: Client, shards: int = 1) -> None:
        self._shards = shards
        self._client = client
        self.logins = Logins(order.logins)
        self.cookies = Cookies()
        for login in order.logins:
            self.cookies.guard(login.host.lower())
        for path in {order.fetch.cookies_file, *(each.fetch.get("cookies_file") for each in order.overrides)}:
            if path:
                self.cookies.load(path)
        self.apply(order)

    def apply(self, order: CrawlOrder) -> None:
        self._contact = order.operator.contact
        self._throttle = Throttle(order.fetch.bandwidth / self._shards) if order.fetch.bandwidth else None
        self._fixed: dict[int, tuple[Fetch, str]] = {}
        for changes in ({}, *(each.fetch for each in order.overrides)):  # so that faults show before the first fetch
            get = lambda name: changes.get(name, getattr(order.fetch, name))  # noqa: B023, E731
            route("http://example.org", get("proxy"), get("proxy_credentials"))
            _check_headers(get("headers"))

    def send(self, request: Request, site: Site, done: Callable[[Response], None]) -> None:
        """`done` is called once, now or later."""
        settings, began, url = site.fetch, time.monotonic(), request.url
        host = url.split("/", 3)[2]

        def finish(exchange: Exchange) -> None:
            response = response_of(exchange)
            response.duration = time.monotonic() - (exchange.began or began)
            if settings.cookies and "set-cookie" in response.headers:
                self.cookies.learn(url, host, response.headers["set-cookie"])
            del exchange.done  # this closure would keep the reply in a cycle
            done(response)

        data = self._encode(request, host, settings)
        exchange = Exchange(url, data, Reply(settings.max_size, self._client.spool_folder), settings, finish)
        exchange.secret = request.secret or b"Authorization: " in data or self.cookies.are_secret(host)
        if self._throttle or site.politeness.bandwidth:
            own = [Throttle(site.politeness.bandwidth)] if site.politeness.bandwidth else []
            exchange.throttles = [*own, self._throttle] if self._throttle else own
        self._client.send(exchange)

    def _encode(self, request: Request, host: str, settings: Fetch) -> bytes:
        url = request.url
        slash = url.index("/", 8)
        target = url[slash:]
        headers = self._lines(settings, request.headers) if request.headers else self._fixed_lines(settings)
        if settings.proxy and (way := route(url[:slash], settings.proxy, settings.proxy_credentials)).forwarded:
            target = url
            headers += way.proxy_header
        if via := request.referrer:
            if via.startswith(url[: slash + 1]):
                headers += f"Referer: {via}\r\n"
            elif url[4] == "s" or via[4:5] != "s":  # another site learns only the origin, as from a browser
                headers += f"Referer: {'/'.join(via.split('/', 3)[:3])}/\r\n"
        cookies = self.cookies.header(url, host) if settings.cookies else ""
        login = self.logins.header(url, host, request.method, request.body)
        request.sent_cookies, request.sent_login = bool(cookies), bool(login)
        headers += cookies + login
        if request.body or request.method in ("POST", "PUT", "PATCH"):
            headers += f"Content-Length: {len(request.body)}\r\n"
        head = f"{request.method} {target} HTTP/1.1\r\nHost: {host}\r\n{headers}\r\n"
        return head.encode("latin-1", "replace") + request.body

    def _fixed_lines(self, settings: Fetch) -> str:
        if id(settings) not in self._fixed:
            self._fixed[id(settings)] = settings, self._lines(settings, {})
        return self._fixed[id(settings)][1]

    def _lines(self, settings: Fetch, own: dict[str, str]) -> str:
        """The order's headers are sent as UTF-8. A request's own may echo a site's bytes, which are Latin-1 here."""
        headers = {
            "User-Agent": user_agent(settings, self._contact),
            "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
            "Accept-Encoding": codings.ACCEPTED if settings.compression else "identity",
            **{name.title(): value for name, value in settings.headers.items()},
        }
        headers = {name: value.encode().decode("latin-1") for name, value in headers.items()}
        headers |= {name.title(): value for name, value in own.items()}
        return "".join(f"{name}: {value}\r\n" for name, value in headers.items())


def _check_headers(headers: dict[str, str]) -> None:
    for name, value in headers.items():
        if not name.replace("-", "").replace("_", "").isalnum() or not value.isprintable():
            raise HoufengError(f"fetch.headers: {name!r} is no header, or its value spans lines")
        if name.lower() in ("host", "content-length", "transfer-encoding"):
            raise HoufengError(f"fetch.headers: {name} is set by the crawler")
