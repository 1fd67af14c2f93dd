"""Cookies, in a jar of the standard library's for each registered domain, so that no site can reach another's."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from houfeng.cache import Bounded
from houfeng.errors import HoufengError
from houfeng.scope.urls import hostname_of

if TYPE_CHECKING:
    from http.cookiejar import CookieJar

_MOST_COOKIES = 180  # for one domain, as in browsers
_LONGEST = 4096
_ATTRIBUTE = re.compile(r"\s*(?:secure\b|(?:domain|path|expires)\s*=\s*\S|max-age\s*=\s*-?[0-9]{1,18}\s*$)", re.I)


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


@lru_cache(8192)
def site_of(host: str) -> str:
    """The registered domain, or the address."""
    name = hostname_of(host).lstrip(".")
    return name if ":" in name or name[-1:].isdigit() else _suffixes().privatesuffix(name) or name


class _SetCookies:
    """The little of urllib's response that a jar reads."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    def info(self) -> "_SetCookies":
        return self

    def get_all(self, name: str, default: list[str]) -> list[str]:
        return self._lines if name == "Set-Cookie" else default


def _tidy(line: str) -> str:
    """Browsers skip an attribute that they cannot read, where the jar would drop the whole cookie."""
    pair, *attributes = line.split(";")
    last = {}
    for attribute in filter(_ATTRIBUTE.match, attributes):
        name, _, value = attribute.partition("=")
        last[name.strip().lower()] = value.strip().strip("\"'")
    if not last.get("path", "").startswith("/"):  # it then holds for the folder of the page that set it
        last.pop("path", None)
    return ";".join([pair, *(f"{name}={value or 1}" for name, value in last.items() if value or name == "secure")])


def _fields(line: str, place: str) -> list[str]:
    """Spaces part the fields only if an editor has replaced the tabs. The last, the value, may be missing."""
    fields = [field.strip() for field in line.split("\t")] if line.count("\t") >= 5 else line.split(None, 6)
    if len(fields) not in (6, 7) or not "".join(fields).isprintable():
        raise HoufengError(f"{place}: a cookies.txt line has seven fields of plain text, separated by tabs")
    if not re.fullmatch(r"(-?\d{1,20}(\.\d*)?([eE]\+?\d\d?)?)?", fields[4]):
        raise HoufengError(f"{place}: the expiry, {fields[4][:40]!r}, must be seconds since 1970, or 0 for none")
    return [*fields, ""][:7]


def _request(url: str) -> Any:
    from urllib.request import Request

    return Request(url)


class Cookies:
    def __init__(self) -> None:
        self._jars: Bounded[str, CookieJar] = Bounded(20_000)
        self._own: dict[str, CookieJar] = {}  # jars that hold the user's credentials, which are never dropped

    def header(self, url: str, host: str) -> str:
        """The Cookie line for a request, or ""."""
        jar = self._find(host) if self._jars or self._own else None
        if not jar:
            return ""
        request = _request(url)
        jar.add_cookie_header(request)
        value = request.get_header("Cookie")
        return f"Cookie: {value}\r\n" if value else ""

    def learn(self, url: str, host: str, set_cookie: str) -> None:
        jar = self._jar(host)
        lines = [line for line in set_cookie.split("\n") if len(line) <= _LONGEST and not re.search("[\r\0]", line)]
        jar.extract_cookies(_SetCookies([*map(_tidy, lines[:_MOST_COOKIES])]), _request(url))  # type: ignore[arg-type]
        for cookie in list(jar)[:-_MOST_COOKIES]:
            jar.clear(cookie.domain, cookie.path, cookie.name)

    def guard(self, host: str) -> None:
        """Treat this site's cookies as secrets."""
        self._own[site_of(host)] = self._jar(host)

    def are_secret(self, host: str) -> bool:
        return bool(self._own) and site_of(host) in self._own

    def load(self, path: str) -> None:
        """Read a Netscape cookies.txt, with or without its first line."""
        from http.cookiejar import Cookie

        from houfeng.text.decode import read_text

        for number, line in enumerate(read_text(path, 10_000_000).splitlines(), 1):
            line = line.strip().removeprefix("#HttpOnly_")
            if not line or line.startswith("#"):
                continue
            fields = _fields(line, f"{path}, line {number}")
            domain, subdomains, where, secure, expires, name, value = fields
            wide = subdomains.upper() == "TRUE"
            domain = "." * wide + domain.lower().lstrip(".")
            domain += "" if "." in domain else ".local"  # as the jar names hosts without a dot
            until = max(0, int(float(expires or 0))) or None
            name, value = name.encode().decode("latin-1"), value.encode().decode("latin-1")
            cookie = Cookie(
                0, name, value, None, False, domain, wide, wide, where, True, secure.upper() == "TRUE", until,
                False, None, None, {},
            )  # fmt: skip
            self.guard(fields[0].lower())
            self._jar(fields[0].lower()).set_cookie(cookie)

    def _find(self, host: str) -> "CookieJar | None":
        site = site_of(host)
        return self._own[site] if site in self._own else self._jars.get(site)

    def _jar(self, host: str) -> "CookieJar":
        from http.cookiejar import CookieJar, DefaultCookiePolicy

        if (jar := self._find(host)) is not None:
            return jar
        policy = DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        return self._jars.put(site_of(host), CookieJar(policy))
