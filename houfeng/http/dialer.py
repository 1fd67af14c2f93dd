"""Connecting to whichever of a host's addresses answers first (Happy Eyeballs, RFC 8305)."""

from collections.abc import Callable
from typing import Any

from twisted.internet.protocol import ClientFactory, Protocol

_HEAD_START = 0.25  # seconds that an address has to itself


class Dialer(ClientFactory):
    """Calls one of `answered(address)`, which returns the protocol, and `failed(error)`, unless it is stopped."""

    noisy = False

    def __init__(
        self,
        reactor: Any,
        addresses: list[str],
        port: int,
        answered: Callable[[str], Protocol],
        failed: Callable[[Exception], None],
    ) -> None:
        self._reactor = reactor
        self._untried = list(addresses)
        self._port = port
        self._answered = answered
        self._failed = failed
        self._trying: list[Any] = []
        self._timer: Any = None

    def dial(self) -> None:
        self._cancel_timer()
        self._trying.append(self._reactor.connectTCP(self._untried.pop(0), self._port, self, None))
        if self._untried:
            self._timer = self._reactor.callLater(_HEAD_START, self.dial)

    def stop(self) -> None:
        self._cancel_timer()
        trying, self._trying = self._trying, []
        for connector in trying:
            if connector.state == "connecting":
                connector.stopConnecting()

    def buildProtocol(self, addr: Any) -> Protocol:
        winner = next(each for each in self._trying if each.state == "connected")
        self.stop()
        return self._answered(winner.host)

    def clientConnectionFailed(self, connector: Any, reason: Any) -> None:
        if connector not in self._trying:
            return
        self._trying.remove(connector)
        if self._untried:
            self.dial()
        elif not self._trying:
            self._failed(reason.value)

    def _cancel_timer(self) -> None:
        if self._timer and self._timer.active():
            self._timer.cancel()
