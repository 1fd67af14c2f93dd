"""Links in JSON: feeds, manifests, lists, and the blocks that pages carry for search engines and module loaders."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from houfeng.outlinks import Outlinks, is_media
from houfeng.processors.extract.anchors import Anchors, Titles
from houfeng.text.document import Document
from houfeng.text.scan import Plan

_WRAPPED = re.compile(r"\s*(?:/\*\*/\s*)?(?:[\w$.]{1,100}\s*\(|(?:var|let|const)\s+[\w$]{1,100}\s*=)\s*(?=[\[{])")
_ABSOLUTE = re.compile(r"(?:https?:)?//[^\s<>{}|\\^\"]+")
_RELATIVE = re.compile(r"(?:\.{0,2}/[\w%~-]|[\w%~-]+(?:/[\w%~-]+)*\.\w{2,5}(?:\?|$))[^\s<>{}|\\^\"]*")
_PAGE = re.compile(r"\.{0,2}/[^\s<>{}|\\^\"]+\.(?:[sj]?html?|pdf|docx?|xlsx?)(?:\?\S*)?")
_NAMES_URL = re.compile(r"ur[li]s?$|href$|link$|src$|^(?:next|prev|image|img|pic|thumb|logo|poster|cover)", re.I)
_NAMES_MEDIA = re.compile(r"src$|image|img|pic|thumb|logo|icon|poster|cover|avatar|^contentUrl", re.I)
_NAMES_TITLE = re.compile(r"(?:doc|sub|news)?_?title$|^(?:name|headline|subject)$", re.I)
# These name a vocabulary or an API's own parts, not something to read.
_NOT_CONTENT = frozenset({"@context", "@type", "@id", "$schema", "$ref", "$id", "_links", "potentialAction", "routes"})
_MARKUP = Plan(links="a::attr(href)", embeds="img::attr(src)")


def parsed(text: str) -> Any:
    """The data of JSON, or of a script that is nothing but JSON in a call or an assignment. None if it is neither."""
    if wrapped := _WRAPPED.match(text):
        text = text[wrapped.end() :].rstrip(" \t\r\n;)")
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None


def _strings(data: Any) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each string in document order, with the key that it stands under and the object that has that key."""
    stack: list[tuple[str, Any, dict[str, Any]]] = [("", data, {})]
    while stack:
        key, value, item = stack.pop()
        if isinstance(value, str):
            yield key, value, item
        elif isinstance(value, dict):
            media = key if _NAMES_MEDIA.search(key) else ""
            fields = reversed(value.items())
            stack += [
                (media if media and name == "url" else name, each, value)
                for name, each in fields
                if name not in _NOT_CONTENT and type(each) is not int
            ]
        elif isinstance(value, list):
            stack += [(key, each, item) for each in reversed(value) if type(each) is not int]


def extract(data: Any, found: Outlinks, embeds: bool, links: bool = True) -> None:
    """A string is a URL if it is an absolute one, or a path under a key that says so, or the path of a page."""
    titles, media, fragments = Titles(), [], []
    for key, value, item in _strings(data):
        if "<a " in value or "<img " in value:
            fragments.append(value)
        elif "." not in value and "/" not in value:
            continue
        elif _ABSOLUTE.fullmatch(value) or (_RELATIVE if _NAMES_URL.search(key) else _PAGE).fullmatch(value):
            if is_media(value) or _NAMES_MEDIA.search(key):
                media.append(value)
            elif links:
                named = (text for name, text in item.items() if isinstance(text, str) and _NAMES_TITLE.search(name))
                titles.setdefault(value, (next(named, "")[:300] if len(item) < 200 else "", ""))
    if fragments and links:
        anchors = Anchors(
            Document(None, (markup := "\n".join(fragments)).encode(), "text/html", "text/html; charset=utf-8")
        )
        within = _MARKUP.scan(markup)
        titles.update({href: (anchors.anchor(href), "") for href in within("links")})
        media += within("embeds")
    found.add("L", list(titles))
    found.add("E", media * embeds)
    found.wording = found.wording or titles


def import_map(data: Any) -> list[str]:
    """The modules that it names. An entry that ends in a slash is only a prefix."""
    return [value for key, value, _ in _strings(data) if "/" in value[:8] and not value.endswith("/")]
