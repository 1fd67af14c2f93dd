"""Where a connection goes: to the site, or to a proxy."""

import base64
import os
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from houfeng.errors import HoufengError

_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


class Endpoint(NamedTuple):
    scheme: str
    hostname: str
    port: int

    @classmethod
    def of(cls, url: str) -> "Endpoint":
        parts = urlsplit(url)
        return cls(parts.scheme, parts.hostname or "", _PORTS[parts.scheme] if parts.port is None else parts.port)

    @property
    def secure(self) -> bool:
        return self.scheme == "https"

    @property
    def socks(self) -> bool:
        return self.scheme.startswith("socks")


class Route(NamedTuple):
    origin: str
    target: Endpoint
    proxy: Endpoint | None
    credentials: str  # the proxy's user:password, or ""

    @property
    def forwarded(self) -> bool:
        """Whether the proxy reads each request, which then has the whole URL and `proxy_header`."""
        return bool(self.proxy and not self.proxy.socks and not self.target.secure)

    @property
    def proxy_header(self) -> str:
        return f"Proxy-Authorization: {basic(self.credentials)}\r\n" if self.credentials else ""


def secret(variable: str) -> str:
    if variable not in os.environ:
        raise HoufengError(f"the order takes a secret from the environment variable {variable}, which is not set")
    return os.environ[variable]


def basic(credentials: str) -> str:
    return f"Basic {base64.b64encode(credentials.encode()).decode()}"


@lru_cache(8192)
def route(origin: str, proxy: str | None, credentials_variable: str | None) -> Route:
    if not proxy:
        return Route(origin, Endpoint.of(origin), None, "")
    credentials = secret(credentials_variable) if credentials_variable else ""
    return Route(origin, Endpoint.of(origin), Endpoint.of(proxy), credentials)
