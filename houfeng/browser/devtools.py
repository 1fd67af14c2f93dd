"""The DevTools protocol over a pair of pipes: JSON messages, each ended by a zero byte."""

import asyncio
import itertools
import json
from collections.abc import Callable
from typing import Any

Listener = Callable[[str, dict[str, Any]], None]


class BrowserError(Exception):
    """The browser or a tab has crashed or hangs."""


class CommandError(BrowserError):
    """The browser refused one command, usually because the page has gone elsewhere meanwhile."""


class DevTools(asyncio.Protocol):
    """`listeners` get the events of a session by its id. The browser's own session is ""."""

    writer: asyncio.WriteTransport

    def __init__(self) -> None:
        self.listeners: dict[str, Listener] = {}
        self.closed = False
        self._ids = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._pieces: list[bytes] = []

    def send(self, method: str, session: str = "", /, **params: Any) -> int:
        """Give a command whose answer does not matter."""
        message = {"id": (number := next(self._ids)), "method": method, "params": params}
        if not self.closed:
            self.writer.write(json.dumps(message | {"sessionId": session} if session else message).encode() + b"\0")
        return number

    async def call(self, method: str, session: str = "", /, **params: Any) -> dict[str, Any]:
        if self.closed:
            raise BrowserError("the browser has ended")
        number = self.send(method, session, **params)
        answer = self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            return await answer
        finally:
            del self._waiting[number]

    def data_received(self, data: bytes) -> None:
        *ends, rest = data.split(b"\0")
        for end in ends:
            message, self._pieces = b"".join([*self._pieces, end]), []
            self._dispatch(json.loads(message.decode(errors="replace")))
        self._pieces.append(rest)

    def _dispatch(self, message: dict[str, Any]) -> None:
        if "id" not in message:
            if listener := self.listeners.get(message.get("sessionId", "")):
                listener(message["method"], message.get("params", {}))
        elif (answer := self._waiting.get(message["id"])) and not answer.done():
            if "error" in message:
                answer.set_exception(CommandError(message["error"].get("message")))
            else:
                answer.set_result(message["result"])

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed = True
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(BrowserError("the browser has ended"))
        for listener in list(self.listeners.values()):
            listener("Inspector.targetCrashed", {})
