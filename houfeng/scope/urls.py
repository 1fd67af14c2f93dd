"""URLs as a browser resolves them, and the canonical form by which they count as seen."""

import re
from urllib.parse import quote_from_bytes

from ada_url import join_url

MAX_LENGTH = 8000
_USER = re.compile(r"^(https?://)[^/]*@")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


def resolve(base: str, href: str, encoding: str = "utf-8") -> str | None:
    """The http(s) URL that `href` means on a page at `base`, without fragment or user; None if there is none."""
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


def _escape(text: str, encoding: str) -> str:
    return quote_from_bytes(text.encode(encoding, "xmlcharrefreplace"), safe=r"@[\]^_`{|}~")


def normalize(text: str) -> str | None:
    """The URL that a user means by `text`, with http:// assumed; None if it is none."""
    text = text.strip()
    return resolve("about:blank", text if re.match(r"[a-zA-Z][\w+.-]*://", text) else f"http://{text}")


def origin_of(url: str) -> str:
    return url[: url.index("/", 8)]


def target_of(url: str) -> str:
    """The path and query."""
    return url[url.index("/", 8) :]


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


_WWW = re.compile(r"^(https?://)www\d*\.(?=[^/]*\.[^/]*/.)")
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sessionid|sid)=[^/?;]*|/\((?:[ASF]\([\w-]{16,}\))+\)(?=/)", re.I)
_QUERY_SESSION = re.compile(
    r"(?:jsessionid|phpsessid|aspsessionid[a-z]{8}|cfid|cftoken|oscsid|zenid)=.*"
    r"|(?:sid|session_?id|sess_?id)=(?=\d*[a-z])[0-9a-z]{24,}",
    re.I,
)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")


def canonical(url: str) -> str:
    """The seen key: no `www.` (but for a home page), session id or empty parameter. The path keeps its case."""
    if "//www" in url:
        url = _WWW.sub(r"\1", url)
    if ";" in url or "/(" in url:
        url = _PATH_SESSION.sub("", url)
    if "%" in url:
        url = _ESCAPE.sub(lambda escape: escape[0].upper(), url)
    if "?" in url:
        url, _, query = url.partition("?")
        if kept := [part for part in query.split("&") if part and not _QUERY_SESSION.fullmatch(part)]:
            return f"{url}?{'&'.join(kept)}"
    return url
