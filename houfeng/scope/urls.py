"""URLs as a browser resolves them."""

import re
from functools import lru_cache
from urllib.parse import quote_from_bytes

from ada_url import join_url

MAX_LENGTH = 8000
_USER = re.compile(r"^(https?://)[^/]*@")
_ROUTE = re.compile(r"[^#]*(#(?!!/$)[/!].{1,2000})")
_PLAIN = re.compile(r"(https?://[\w.:-]{1,200}+)?((?:/[\w~-][\w.~-]{0,200}+){1,20}+/?(?:\?[\w.~&=%+-]{0,999}+)?)", re.A)
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


def resolve(base: str, href: str, encoding: str = "utf-8") -> str | None:
    """The http(s) URL that `href` means on a page at `base`, without fragment or user; None if there is none."""
    if (plain := _PLAIN.fullmatch(href)) and (origin := _origin(plain[1] or base[: base.find("/", 8)])):
        return origin + plain[2]  # most links need no parser
    if "#" in href:
        href = href[: href.index("#") + 1]  # the mark stays, or spaces before it would be trimmed
    if encoding != "utf-8" and "?" in href and not href.isascii() and not encoding.startswith("utf"):
        path, _, query = href.partition("?")
        href = f"{path}?{_NON_ASCII.sub(lambda run: _escape(run[0], encoding), query)}"
    try:
        url = join_url(base, href)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")) or len(url) > MAX_LENGTH:
        return None
    if "@" in url:
        url = _USER.sub(r"\1", url)
    return url.removesuffix("#")


@lru_cache(4096)
def _origin(written: str) -> str | None:
    url = resolve("about:blank", f"{written}/?") if written.startswith(("http://", "https://")) else None
    return url and origin_of(url)


def _escape(text: str, encoding: str) -> str:
    return quote_from_bytes(text.encode(encoding, "xmlcharrefreplace"), safe=r"@[\]^_`{|}~")


def normalize(text: str) -> str | None:
    """The URL that a user means by `text`, with http:// assumed; None if it is none. A route such as #/a stays."""
    text = text.strip()
    url = resolve("about:blank", text if re.match(r"[a-zA-Z][\w+.-]*://", text) else f"http://{text}")
    route = _ROUTE.fullmatch(text)
    return join_url(url, route[1]) if url and route else url


def origin_of(url: str) -> str:
    return url[: url.index("/", 8)]


def target_of(url: str) -> str:
    """The path and query."""
    return url[url.index("/", 8) :].partition("#")[0]


def twin_of(host: str) -> str:
    """The same site's other name, with or without `www.`; empty for an address or a name without a dot."""
    bare = host.removeprefix("www.")
    name = hostname_of(bare) if bare else ""
    if "." not in name or name[-1].isdigit() or bare[0] == "[":
        return ""
    return f"www.{host}" if bare == host else bare


def hostname_of(host: str) -> str:
    """A queue's name without its port, and an IPv6 address without its brackets."""
    return host[1 : host.index("]")] if host[0] == "[" else host.partition(":")[0]
