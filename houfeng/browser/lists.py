"""Learns how a list works from its first pages: which request brings the next page, and which links a reply makes."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urljoin

from lxml import html

from houfeng.messages import Request, Response
from houfeng.text.decode import decode

Record = dict[str, Any]
Template = tuple[str, tuple[str, ...]]  # the title's field; and the URL, with field names at the odd places

_LARGEST = 2_000_000  # bytes
_JSONP = re.compile(r"[^(\[{<]{0,200}[(=]\s*([\[{].*[\]}])[\s);]*", re.S)
_KIND = re.compile(r"type|kind|model|template|^is|external|outer", re.I)
_IMAGE = re.compile(r"(?:https?:)?/[^\s<>\"]+\.(?:jpe?g|png|gif|webp|avif)(?:\?\S*)?", re.I)
_NUMBER = re.compile(r"(0\.\d+|(?<!%)(?<!%[0-9A-Fa-f])\d+)")
_STAMP = 10  # digits; a longer number is a time or a random one, and any value will do


class Reply:
    """A reply read as a list: its JSON objects, and the links in any markup that it holds."""

    def __init__(self, response: Response) -> None:
        text = decode(response.body[:_LARGEST], response.headers.get("content-type"))[1].strip()
        self.records: list[Record] = []
        self._markup: list[str] = []
        self.understood = response.status == 200 and len(response.body) <= _LARGEST
        self.is_empty = not text or bool(re.search(r":\s*\[\s*\]|^\[\s*\]$", text))  # and so no refusal
        try:
            wrapped = None if text[:1] in "[{" else _JSONP.fullmatch(text)
            self._walk(json.loads(wrapped[1] if wrapped else text), listed=False)
        except (ValueError, RecursionError):
            self._markup = [text]

    def _walk(self, value: Any, listed: bool) -> None:
        if isinstance(value, dict) and listed:
            self.records.append(dict(_fields(value)))
        if isinstance(value, dict | list):
            for each in value.values() if isinstance(value, dict) else value:
                self._walk(each, isinstance(value, list))
        elif isinstance(value, str) and "<a" in value:
            self._markup.append(value)

    def anchors(self, base: str) -> dict[str, str]:
        trees = [html.fragment_fromstring(each, create_parent=True) for each in self._markup if "<a" in each]
        links = [link for tree in trees for link in tree.iter("a") if link.get("href")]
        found = {_join(base, link.get("href")): _tidy(link.text_content()) or link.get("title", "") for link in links}
        return {url: anchor for url, anchor in found.items() if url.startswith("http")}

    def images(self, base: str) -> list[str]:
        values = [value for record in self.records for value in record.values() if _IMAGE.fullmatch(value)]
        written = re.findall(r"""<img[^<>]*?\ssrc=["']([^"']+)""", " ".join(self._markup))
        return [_join(base, value) for value in values + written]


def _fields(value: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, each in value.items():
        if isinstance(each, dict):
            yield from _fields(each, f"{prefix}{name}.")
        elif isinstance(each, str | int) and each != "":
            yield prefix + name, _tidy(str(each))


def _tidy(text: str) -> str:
    return " ".join(text.encode(errors="ignore").decode().split())


def _join(base: str, href: str) -> str:
    try:
        return urljoin(base, href.strip())
    except ValueError:
        return ""


def _shape(record: Record) -> frozenset[tuple[str, str]]:
    """A record of another type, or with a link of its own, may lead elsewhere."""
    kinds = {(name, value) for name, value in record.items() if _KIND.search(name)}
    return frozenset(
        kinds
        | {
            (name, "")
            for name in record
            if re.search("url|link|href", name, re.I) and not _IMAGE.fullmatch(record[name])
        }
    )


def _template(record: Record, url: str) -> tuple[str, ...]:
    """The URL with each value of the record that stands whole in it replaced by its field."""
    parts = [url]
    for name, value in sorted(record.items(), key=lambda field: (-len(field[1]), not field[0].lower().endswith("id"))):
        written = _escape(value)
        edge = "(?<![0-9A-Za-z])" if written[:1].isalnum() else ""
        pattern = re.compile(f"{edge}{re.escape(written)}(?![0-9A-Za-z])")
        for at in range(len(parts) - 1, -1, -2) if 0 < len(written) <= len(url) else ():
            start = 0 if at or written.startswith("http") else url.index("/", 8)
            if found := [*pattern.finditer(parts[at], start)]:
                parts[at : at + 1] = [parts[at][: found[-1].start()], name, parts[at][found[-1].end() :]]
                break
    return tuple(parts)


def _escape(value: str) -> str:
    return quote(value, safe="/:?&=#%+,;@~!*'()")


class Templates:
    """How records become links. A template counts once it has given two links that the page really made."""

    def __init__(self) -> None:
        self._proofs: dict[frozenset[tuple[str, str]], dict[Template, None]] = {}
        self._known: dict[frozenset[tuple[str, str]], dict[str, Record]] = {}  # by shape and real URL

    def learn(self, records: list[Record], links: dict[str, str]) -> None:
        """`links` has each URL's anchor."""
        for url, anchor in list(links.items())[:200]:
            named = [(name, record) for record in records[:500] if (name := title_field(record, anchor))]
            if named:
                title, record = max(named, key=lambda each: (len(each[1][each[0]]), len(_template(each[1], url))))
                self._proofs.setdefault(_shape(record), {})[title, _template(record, url)] = None
                self._known.setdefault(_shape(record), {})[url] = record

    def link(self, record: Record) -> tuple[str, str] | None:
        """The URL and the title, if a template has been right for every record of this shape."""
        known = self._known.get(_shape(record), {})
        for title, parts in self._proofs.get(_shape(record), ()) if len(known) > 1 else ():
            filled = _fill(parts, record)
            if filled and title in record and all(_fill(parts, each) == url for url, each in known.items()):
                return filled, record[title]
        return None

    def is_item(self, record: Record) -> bool:
        """Whether it has a title where the list's records do."""
        return any(title in record for proofs in self._proofs.values() for title, _ in proofs)


def title_field(record: Record, anchor: str) -> str:
    """The field that holds the title which an anchor shows, whole, cut short or among other words; else ""."""
    cut = anchor.rstrip(".… ") if anchor.endswith(("..", "…")) and len(anchor) > 8 else None
    names = [
        name
        for name, value in record.items()
        if value == anchor or (cut and value.startswith(cut)) or (len(value) > 5 and _stands_in(value, anchor))
    ]
    return max(names, key=lambda name: len(record[name]), default="")


def _stands_in(value: str, anchor: str) -> bool:
    """A date or a number is no title, and "Notice 1" is not that of "Notice 12"."""
    at = anchor.find(value)
    return at >= 0 and not anchor[at + len(value) :][:1].isdigit() and bool(re.search(r"[^\W\d]{2}", value))


def _fill(parts: tuple[str, ...], record: Record) -> str:
    if any(name not in record for name in parts[1::2]):
        return ""
    return "".join(_escape(record[part]) if n % 2 else part for n, part in enumerate(parts))


def following(before: Request, last: Request, turns: int) -> Request | None:
    """The request after two that differ only in a page number or an offset. `last` was made by turn number `turns`."""
    if (before.method, before.headers) != (last.method, last.headers) or not (before.body + last.body).isascii():
        return None
    old, new = (_NUMBER.split(f"{each.url}\n{each.body.decode()}") for each in (before, last))
    if old[::2] != new[::2]:
        return None
    counted = False
    for at in range(1, len(new), 2):
        if old[at] != new[at] and len(new[at]) < _STAMP and "." not in old[at] + new[at]:
            if (step := int(new[at]) - int(old[at])) <= 0:
                return None
            if int(new[at]) > step * (turns + 1) + 1:  # an item's id, which only the reply can tell
                return None
            new[at], counted = str(int(new[at]) + step).zfill(len(new[at])), True
    url, _, body = "".join(new).partition("\n")
    request = Request(url, last.method, last.headers, body.encode())
    request.referrer = last.referrer
    return request if counted else None
