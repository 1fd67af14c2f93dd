"""One TCP connection, perhaps under TLS and through a proxy's tunnel, carrying one exchange at a time."""

import socket
import ssl
import struct
import time
from collections.abc import Callable
from typing import Any, Protocol

from twisted.internet import protocol
from twisted.internet.error import ConnectionDone

from houfeng import status
from houfeng.http import tls
from houfeng.http.addresses import pinned
from houfeng.http.dialer import Dialer
from houfeng.http.exchange import Exchange
from houfeng.http.reply import CLOSED, BadReply
from houfeng.http.route import Route
from houfeng.http.tunnels import HttpTunnel, SocksTunnel, TunnelRefused
from houfeng.order.model import Fetch

_DISCARD_UNSENT = struct.pack("ii", 1, 0)


class Owner(Protocol):
    """Whom a connection tells how its exchange ended."""

    reactor: Any

    def complete(self, connection: "Connection") -> None: ...
    def cut(self, connection: "Connection", cause: str) -> None: ...
    def fail(self, exchange: Exchange, code: int, error: str) -> None: ...
    def lacks_issuer(self, exchange: Exchange, certificates: list[bytes], error: str) -> None: ...
    def close(self, connection: "Connection") -> None: ...


class Connection(protocol.Protocol):
    transport: Any
    dialer: Dialer | None = None  # until it is connected

    def __init__(self, client: Owner, route: Route, address: str, exchange: Exchange) -> None:
        self.client = client
        self.route = route
        self.address = address
        self.exchange: Exchange | None = exchange
        self.settings = exchange.settings
        self.reused = self.closed = self._buffered = False
        self.idle_since = 0.0
        self.send: Callable[[bytes], None] = self._write
        self._layers: list[tls.Tls] = []
        self._tunnel: HttpTunnel | SocksTunnel | None = None  # until it is open

    def suits(self, settings: Fetch) -> bool:
        """Whether these settings would lead to its origin by the same way, and with the same checks."""
        return settings is self.settings or self._way(settings) == self._way(self.settings)

    def _way(self, settings: Fetch) -> tuple[str | None, ...]:
        pins = (pinned(end.hostname, settings.resolve) for end in (self.route.target, self.route.proxy) if end)
        return settings.proxy, settings.proxy_credentials, settings.tls, settings.ca_file, *pins

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        # Without this, the kernel would still deliver a request after this process has given up its host, or died.
        self.transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _DISCARD_UNSENT)
        route = self.route
        if route.proxy and route.proxy.secure:
            self._add_tls(route.proxy.hostname)
        if route.proxy and route.proxy.socks:
            address = route.proxy.scheme == "socks5" and pinned(route.target.hostname, self.settings.resolve)
            self._tunnel = SocksTunnel(route, address or route.target.hostname, self.send)
        elif route.proxy and route.target.secure:
            self._tunnel = HttpTunnel(route, self.send)
        else:
            self._reach_target()

    def _reach_target(self) -> None:
        assert self.exchange
        if self.route.target.secure:
            self._add_tls(self.route.target.hostname)
        self.send(self.exchange.request)

    def _add_tls(self, hostname: str) -> None:
        settings = self.settings
        self._layers.append(tls.Tls(tls.context(settings.tls, settings.ca_file), hostname, self.send))
        self.send = self._layers[-1].send

    def _write(self, data: bytes) -> None:
        # A request nearly always fits the socket's buffer. Sending at once spares a turn of the reactor.
        sent = 0 if self._buffered else self.transport.writeSomeData(data)
        if sent != len(data):
            self._buffered = True  # from here on, all goes through the transport, to keep its order
            self.transport.write(data[sent:] if isinstance(sent, int) else data)

    def dataReceived(self, data: bytes) -> None:
        exchange = self.exchange
        if exchange is None:
            return self.client.close(self)
        size = len(data)
        exchange.received += size
        try:
            for layer in self._layers:
                data = layer.receive(data)
            if self._tunnel:
                return self._open_tunnel(self._tunnel, data)
            if data:
                exchange.reply.feed(data)
        except ssl.SSLError as error:
            return self._tls_failed(exchange, error)
        except TunnelRefused as error:
            return self.client.fail(exchange, status.CONNECT_FAILED, str(error))
        except BadReply as error:
            exchange.fault = "unreadable"
            return self.client.fail(exchange, status.CONNECTION_LOST, f"unreadable reply: {error}")
        except OSError as error:
            exchange.fault = "local"
            return self.client.fail(exchange, status.CONNECTION_LOST, f"cannot spool the body: {error.strerror}")
        if exchange.throttles:
            self._throttle(exchange, size)
        if self._layers and self._layers[-1].closed:
            self.client.cut(self, CLOSED)
        elif exchange.reply.done:
            self.client.complete(self)

    def _open_tunnel(self, tunnel: HttpTunnel | SocksTunnel, data: bytes) -> None:
        if tunnel.feed(data):
            self._tunnel = None
            self._reach_target()

    def _tls_failed(self, exchange: Exchange, error: ssl.SSLError) -> None:
        if exchange.reply.status:
            return self.client.cut(self, "disconnect")
        advice = tls.advice(error, self.route.target.hostname)
        if isinstance(error, ssl.SSLCertVerificationError):
            if error.verify_code in tls.NO_ISSUER and not exchange.issuers_sought:
                return self.client.lacks_issuer(exchange, self._layers[-1].certificates(), advice)
            exchange.fault = "permanent"
        self.client.fail(exchange, status.CONNECT_FAILED, advice)

    def _throttle(self, exchange: Exchange, size: int) -> None:
        now = time.monotonic()
        wait = exchange.owed = max([throttle.spend(size, now) for throttle in exchange.throttles])
        if not exchange.reply.done:
            exchange.checked = now + wait  # the wait is ours, so it is no stall
            self.transport.pauseProducing()
            self.client.reactor.callLater(wait, self.transport.resumeProducing)

    def connectionLost(self, reason: Any = None) -> None:
        if self.closed:
            return
        if self.exchange and self._layers and not self._layers[-1].established:
            hung_up = ssl.SSLError("the server hung up in the handshake")
            hung_up.reason = hung_up.args[0]
            self.client.fail(self.exchange, status.CONNECT_FAILED, tls.advice(hung_up, self.route.target.hostname))
        elif self.exchange and self._tunnel:
            self.client.fail(self.exchange, status.CONNECT_FAILED, "the proxy hung up; is fetch.proxy's scheme right?")
        else:
            self.client.cut(self, CLOSED if reason.check(ConnectionDone) else "disconnect")

    def hang_up(self) -> None:
        self.closed, self.exchange = True, None
        if self.transport:
            self.transport.abortConnection()
        elif self.dialer:
            self.dialer.stop()
