"""The words on and around a page's links. The page is read for them only if a strategy asks."""

import re
from functools import cached_property
from html import unescape

from houfeng.text.document import Document

_FEW = 12  # links that are looked for one by one; after that, all are read at once
_AROUND = 20_000  # bytes on either side of an href, within which its link starts and ends
_CONTEXT = 80  # characters on either side of a link
_VALUE = r"""\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]*+))"""
_ATTRIBUTES = r"""((?:[^<>=]++|=\s*+(?:"[^"]{0,9000}+"|'[^']{0,9000}+')?+)*+)>"""
# A link's text ends at its end tag or at the next link, so that unclosed ones cannot hold each other.
_LINK = re.compile(rf"<[aA](?=\s){_ATTRIBUTES}([^<]*+(?:<(?!/?[aA][\s>])[^<]*+){{0,60}}+)")
_CLICKED = re.compile(rf"<([a-zA-Z]\w{{0,20}}+)(?=\s){_ATTRIBUTES}(.{{0,1500}}?)(?:</\1|\Z|(?=onclick))", re.S)
_HREF, _TITLE = (re.compile(rf"\s{name}{_VALUE}", re.I) for name in ("href", "title"))
_ALT = re.compile(rf"<img\s(?:[^<>]{{0,2000}}?\s)?alt{_VALUE}", re.I)
_UNSEEN = re.compile(r"<(?:(script|style)\b.*?(?:</\1|\Z)|!--.*?(?:-->|\Z)|/?[a-z][^<>]*+>?)>?", re.I | re.S)


def _value(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[found.lastindex or 0] if found else ""


def _plain(markup: str) -> str:
    text = _UNSEEN.sub("", markup) if "<" in markup else markup
    return " ".join((unescape(text) if "&" in text else text).split())


def _words(attributes: str, inner: str) -> str:
    """Lists cut long headlines short and give the whole in `title`."""
    text = _plain(inner[:5000])
    if "itle" in attributes or "ITLE" in attributes:
        title = " ".join(unescape(_value(_TITLE, attributes)).split())
        if len(title) > len(text) and title.startswith(text.rstrip(".… ")[:8]):
            text = title
    return text or _plain(_value(_ALT, inner))


def _key(href: str) -> str:
    """The same for an attribute as written and as a parser gives it."""
    return unescape(unescape(href)) if "&" in href else href


class Anchors:
    """`clicked`: the links that were found in handlers rather than in an href."""

    def __init__(self, page: Document) -> None:
        self._page = page
        self._asked = 0
        self.clicked: set[str] = set()

    def anchor(self, href: str) -> str:
        """The longest of the link's texts."""
        if href in self.clicked:
            return self._of_handler(href)
        self._asked += 1
        if self._asked > _FEW or "&" in href or len(href) < 4 or not (rows := self._find(href)):
            rows = self._by_href.get(_key(href), [])
        return max([_words(*row) for row in rows[:10]], key=len, default="")[:300]

    def context(self, href: str) -> str:
        if not any(_plain(inner[:5000]) for _, inner in self._by_href.get(_key(href), ())):
            return ""  # only by its words is a link found in the page's text, which takes a tree
        text, spans = self._spans
        if (span := spans.get(_key(href))) is None:
            return ""
        return f"{text[max(0, span[0] - _CONTEXT) : span[0]]} {text[span[1] : span[1] + _CONTEXT]}".strip()

    def _find(self, href: str) -> list[tuple[str, str]]:
        """Only the markup around each place where it stands is decoded."""
        source, wanted, at = self._page.utf8, href.encode(errors="replace"), 0
        rows: list[tuple[str, str]] = []
        for _ in range(10):
            if (at := source.find(wanted, at + 1)) < 0:
                return rows
            start, end = source.rfind(b"<", max(0, at - _AROUND), at), source.find(b"</a>", at, at + _AROUND)
            link = _LINK.match(source[start : at + _AROUND if end < 0 else end].decode(errors="replace"))
            if link and _value(_HREF, link[1]) == href:
                rows.append((link[1], link[2]))
        return []

    def _of_handler(self, href: str) -> str:
        markup = self._page.markup
        at = markup.find(href.partition("&")[0])
        found = _CLICKED.match(markup, max(0, markup.rfind("<", max(0, at - 2000), max(0, at))))
        return _words(found[2], found[3].replace("<", " <"))[:300] if found else ""

    @cached_property
    def _rows(self) -> list[tuple[str, tuple[str, str]]]:
        return [(_key(_value(_HREF, row[0])), row) for row in _LINK.findall(self._page.markup)]

    @cached_property
    def _by_href(self) -> dict[str, list[tuple[str, str]]]:
        rows: dict[str, list[tuple[str, str]]] = {}
        for href, row in self._rows:
            rows.setdefault(href, []).append(row)
        return rows

    @cached_property
    def _spans(self) -> tuple[str, dict[str, tuple[int, int]]]:
        text, at = " ".join(self._page.text.split()), 0
        spans: dict[str, tuple[int, int]] = {}
        for href, (_, inner) in self._rows:
            words = _plain(inner[:5000])
            if words and (start := text.find(words, at, at + 20_000)) >= 0:
                at = start + len(words)
                spans.setdefault(href, (start, at))
        return text, spans


class Titles(dict[str, tuple[str, str]]):
    """For a feed or a list in JSON: an item's title is its link's anchor, and its summary the context."""

    def anchor(self, href: str) -> str:
        return self.get(href, ("", ""))[0]

    def context(self, href: str) -> str:
        return self.get(href, ("", ""))[1]
