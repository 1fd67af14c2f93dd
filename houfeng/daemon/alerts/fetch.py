"""The daemon's own few requests, to addresses that only the operator can set."""

import http.client
import ssl
import time
import urllib.error
import urllib.request
from contextlib import suppress
from functools import cache
from typing import Any

import certifi

from houfeng import __version__
from houfeng.errors import HoufengError

TIMEOUT = 20.0  # of silence
MAX_TIME = 120.0  # for a whole reply
MAX_ANSWER = 1 << 16  # bytes that are read of the reply to a post


class RequestFailed(HoufengError):
    """`is_refusal` says that waiting will not mend it. `wait` is the reply's Retry-After, in seconds."""

    def __init__(self, cause: str, is_refusal: bool = False, status: int = 0, body: bytes = b"", wait: int = 0) -> None:
        super().__init__(cause)
        self.is_refusal, self.status, self.body, self.wait = is_refusal, status, body, wait


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would follow with a GET and drop the body, which looks like success."""

    def redirect_request(self, *args: object) -> None:
        return None


@cache
def _context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def get(url: str, limit: int) -> bytes:
    return _send(url, None, {}, limit)


def post(url: str, body: bytes, headers: dict[str, str]) -> bytes:
    """The start of the reply."""
    return _send(url, body, headers, 0)


def _send(url: str, body: bytes | None, headers: dict[str, str], limit: int) -> bytes:
    handlers: list[urllib.request.BaseHandler] = [urllib.request.HTTPSHandler(context=_context())]
    opener = urllib.request.build_opener(*handlers, *([] if body is None else [_NoRedirects()]))
    data, deadline = bytearray(), time.monotonic() + MAX_TIME
    try:
        request = urllib.request.Request(url, body, {"User-Agent": f"houfeng/{__version__}", **headers})
        with opener.open(request, timeout=TIMEOUT) as reply:
            if not limit:
                return _start_of(reply)
            while chunk := reply.read1(1 << 16):
                data += chunk
                if len(data) > limit:
                    raise RequestFailed(f"the reply is larger than the limit of {limit / 1e6:g} MB")
                if time.monotonic() > deadline:
                    raise RequestFailed(f"the reply took longer than {MAX_TIME:g} s")
            if reply.length:
                raise RequestFailed("the reply was cut short")
    except urllib.error.HTTPError as error:
        with error:
            status, wait = error.code, error.headers.get("Retry-After", "")
            is_refusal = 400 <= status < 500 and status not in (408, 429)
            seconds = int(wait[:6]) if wait.isdecimal() else 0
            raise RequestFailed(f"HTTP status {status}", is_refusal, status, _start_of(error), seconds) from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise RequestFailed(str(getattr(error, "reason", error)) or type(error).__name__) from None
    return bytes(data)


def _start_of(reply: Any) -> bytes:
    with suppress(OSError, http.client.HTTPException):
        return bytes(reply.read(MAX_ANSWER))
    return b""
