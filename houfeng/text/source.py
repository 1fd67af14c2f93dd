"""Text out of a page's source, without a tree. It is a little rough, and serves to judge pages cheaply."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from houfeng.text.scan import Plan

_REACH = 3000  # bytes on either side of a place
TITLE = re.compile(rb"<title\b[^<>]{0,200}>([^<]{1,1500})", re.I)
_TAG = re.compile(rb"<[a-zA-Z/!]")
_LINK = (b"<a ", b"<A ")
_SHOWN = ":not(a, script, style, title, iframe, noframes, noembed)::text"
_PROSE = Plan(outside=_SHOWN, within=f"a {_SHOWN}")  # the library has no "not within"
_ANCHORS = Plan(texts=f"a::text, a {_SHOWN}")


def title_in(source: bytes) -> str:
    found = TITLE.search(source)
    return " ".join(html.unescape(found[1].decode(errors="ignore")).split()) if found else ""


def prose_in(source: bytes) -> str:
    """The text that a page in UTF-8 shows outside its links, with a line from each tag to the next."""
    scanned = _PROSE.scan_bytes(source, "utf-8")
    pieces = filter(str.strip, scanned("outside"))
    if within := Counter(filter(str.strip, scanned("within"))):
        pieces = filter(lambda piece: not _take(within, piece), pieces)
    return "\n".join(map(str.strip, pieces))


def _take(left: Counter[str], piece: str) -> bool:
    left[piece] -= 1
    return left[piece] >= 0


def anchors_in(source: bytes) -> list[str]:
    """The pieces of text in the links of a page in UTF-8."""
    return list(filter(None, map(str.strip, _ANCHORS.scan_bytes(source, "utf-8")("texts"))))


def passages(data: bytes, places: Iterable[int]) -> Iterator[str]:
    """The text from tag to tag around each of the ascending places in UTF-8, in lower case, but not that of links."""
    end = 0
    for place in places:
        first = max(0, place - _REACH)
        if place < end or ((opening := data.rfind(b"<", first, place)) >= 0 and data.startswith(_LINK, opening)):
            continue
        tag = _TAG.search(data, place, place + _REACH)
        end = tag.start() if tag else place + _REACH
        yield html.unescape(data[max(first, data.rfind(b">", first, place) + 1) : end].lower().decode(errors="ignore"))
