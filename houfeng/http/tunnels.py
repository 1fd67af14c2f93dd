"""Asking a proxy for a connection to the site: HTTP's CONNECT, and SOCKS5 (RFC 1928 and 1929). No I/O."""

import ipaddress
from collections.abc import Callable, Generator

from houfeng.http.reply import Reply
from houfeng.http.route import Route

Send = Callable[[bytes], None]

_SOCKS_REFUSALS = {
    2: "its rules forbid it",
    3: "the network is unreachable",
    4: "the host is unreachable",
    5: "the site refused the connection",
    6: "it timed out",
    8: "it does not take this kind of address",
}


class TunnelRefused(Exception):
    """The proxy will not, or cannot, reach the site."""


class HttpTunnel:
    def __init__(self, route: Route, send: Send) -> None:
        self._answer = Reply()
        name = f"[{route.target.hostname}]" if ":" in route.target.hostname else route.target.hostname
        authority = f"{name}:{route.target.port}"
        send(f"CONNECT {authority} HTTP/1.1\r\nHost: {authority}\r\n{route.proxy_header}\r\n".encode())

    def feed(self, data: bytes) -> bool:
        """True once the tunnel is open."""
        self._answer.feed(data)
        if self._answer.status and not self._answer.head:
            raise TunnelRefused("the proxy does not speak HTTP; if it is a SOCKS proxy, write socks5:// in fetch.proxy")
        if self._answer.status >= 300:
            raise TunnelRefused(f"the proxy refused the tunnel: {self._answer.status}")
        return bool(self._answer.status)


class SocksTunnel:
    """`name` is the site's host name or address, as the proxy is to be told it."""

    def __init__(self, route: Route, name: str, send: Send) -> None:
        self._steps = _socks(route, name, send)
        self._wanted = next(self._steps)
        self._buffer = b""

    def feed(self, data: bytes) -> bool:
        """True once the tunnel is open."""
        self._buffer += data
        try:
            while len(self._buffer) >= self._wanted:
                piece, self._buffer = self._buffer[: self._wanted], self._buffer[self._wanted :]
                self._wanted = self._steps.send(piece)
        except StopIteration:
            return True
        return False


def _socks(route: Route, name: str, send: Send) -> Generator[int, bytes, None]:
    """Yields how many bytes it needs next."""
    send(b"\5\2\0\2" if route.credentials else b"\5\1\0")
    version, method = yield 2
    if version != 5:
        raise TunnelRefused("the proxy does not speak SOCKS5")
    if method == 2 and route.credentials:
        user, _, password = route.credentials.partition(":")
        send(b"\1" + _counted(user) + _counted(password))
        if (yield 2)[1]:
            raise TunnelRefused("the SOCKS proxy refused the user and password of fetch.proxy_credentials")
    elif method:
        raise TunnelRefused("the SOCKS proxy wants a login; a user and password go in fetch.proxy_credentials")
    try:
        packed = ipaddress.ip_address(name).packed
        where = (b"\1" if len(packed) == 4 else b"\4") + packed
    except ValueError:
        where = b"\3" + _counted(name)
    send(b"\5\1\0" + where + route.target.port.to_bytes(2))
    if refusal := (yield 2)[1]:
        raise TunnelRefused(f"the SOCKS proxy did not connect: {_SOCKS_REFUSALS.get(refusal, f'error {refusal}')}")
    _, kind, first = yield 3
    yield {1: 3, 4: 15}.get(kind, first) + 2  # the rest of the proxy's own address, and its port


def _counted(text: str) -> bytes:
    if len(data := text.encode()) > 255:
        raise TunnelRefused("SOCKS5 takes no host name, user or password longer than 255 bytes")
    return bytes([len(data)]) + data
