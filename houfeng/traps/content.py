"""What a page says, apart from what a script would vary on one and the same page: its URL, the time, a counter."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from heapq import nsmallest
from typing import Any
from zlib import crc32

from lxml import etree

from houfeng.page import Page
from houfeng.traps.addresses import MONTH, TOKEN, Address

_MOST_LINES = 1000  # of one page; of more, those with the lowest hashes are taken, whatever their order
_LONGEST_LINE = 1000
_READ = 2_000_000  # characters of a body that is not HTML
_LABEL = 40  # characters, up to which a line with a number is a reading such as "Wind: 3 m/s"

_INLINE = frozenset(
    {"b", "i", "u", "s", "em", "strong", "span", "font", "small", "big", "sub", "sup", "code", "tt", "abbr", "time"}
)
_CELLS = frozenset({"td", "th"})
_EMBEDS = frozenset({"img", "iframe", "video", "audio", "source", "embed"})
_CONTROLS = frozenset({"select", "button", "label", "legend", "datalist"})
_MARGINS = frozenset({"aside", "nav", "footer"})
_MARGIN_NAMES = _MARGINS | {"sidebar", "side-bar", "popular", "related", "trending", "hot", "ad", "ads", "breadcrumb"}

_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|rs|rsday|urday)?"
_MOMENT = re.compile(
    r"(?=\d)(?<![\d.])(?:\d{4}[-/.年] ?\d\d?(?:[-/.月] ?\d\d?日?t?|月|(?<![.]\d)(?<![.]\d\d))"
    r"|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
    r"|\d\d?(?::\d\d)+(?:\.\d+)?(?: ?[ap]m)?|\d{1,4}[年月日时時]|\d{9,}+(?:\.\d+)?|\d++\.\d{7,}"
    rf"|\d++(?:\.\d+)? ?(?:(?:ms|s|sec|secs|(?:second|minute|hour|day|week|month|year)s?)\b|毫?秒|分钟|小时|天前)"
    rf"|\d\d?(?:st|nd|rd|th)? {MONTH}\b,?(?: \d{{4}})?)"
    rf"|\b(?=[adfjmnostw])(?:{MONTH}\b\.?(?: \d\d?(?:st|nd|rd|th)?\b)?,?(?: \d{{4}})?|{_WEEKDAY}\b)"
    r"|[〇一二三四五六七八九十]{1,4}[年月日]|(?:星期|周)[一二三四五六日天]"
)
# The numbers on a short line with such words count readers or results, and are no content.
_COUNTER = re.compile(
    r"\b(?:visit(?:s|ors?)?|views?|viewed|hits|online|queries|generated|rendered|served|request|memory|uptime"
    r"|results?|matches|showing|displaying|page|found|week)\b|\d of \d"
    r"|访问|访客|浏览|点击|阅读|在线|耗时|[共第] ?\d+ ?[条页頁周]"
)
_COUNTER_LINE = 120
_TERM = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_WIDE = re.compile(r"[^\x00-\x7f]+")
_DIGITS = re.compile(r"\d+")
_DATA_IN_SCRIPT = re.compile(r"""\[(?: ?"?-?[\d.]++"?,){3,}+|(?<=["'])(?:[^\W\d_]++[ ，、,]++){3}[^"'\n]*+""")
_LETTER = re.compile(r"[^\W\d_]")
_CELL_END, _BORDER = re.compile("\1"), re.compile("[,\t]")
_RECORD_END = re.compile(r"[\n{}]|<[^<>]*>")


@dataclass
class Content:
    """Each line has two forms: as it stands, and without what it copies from the URL. Either shows it to be known."""

    lines: list[tuple[str, str]] = field(default_factory=list)  # of text outside links
    cells: list[tuple[str, str]] = field(default_factory=list)  # the same, with the rows of tables taken apart
    readings: str = ""  # the numbers on its short lines
    anchors: list[tuple[str, str, str]] = field(default_factory=list)  # place in the page's layout, href, text
    embeds: list[str] = field(default_factory=list)


def has_text(page: Page) -> bool:
    return page.mime.startswith("text/") or page.mime.endswith(("xml", "json"))


class Wording:
    """Reduces the lines of the page at one address to their terms."""

    def __init__(self, address: Address) -> None:
        words = address.words
        self._wide = sorted(set(_WIDE.findall(words)), key=len, reverse=True)[:20]
        self._echoes = set(_TERM.findall(words)) | {address.site, "http", "https", *_TERM.findall(address.site)}
        for number in _DIGITS.findall(words):
            if len(number) < 10:
                self._echoes.update(str(int(number) + step) for step in (-1, 0, 1))
        self._echoes.update(_TERM.findall(address.target.lower()))
        self.grid = False  # the page shows a month, so small numbers are days and weeks

    def forms(self, line: str) -> tuple[str, str]:
        line = " ".join(line[:_LONGEST_LINE].lower().split())
        counts = len(line) <= _COUNTER_LINE and _COUNTER.search(line)
        line = _MOMENT.sub(" ", TOKEN.sub(" ", line))
        terms = _TERM.findall(_DIGITS.sub(" ", line) if counts else line)
        if self.grid:
            terms = [term for term in terms if not (term.isdecimal() and len(term) < 3 and int(term) <= 53)]
        own = " ".join([term for term in terms if term not in self._echoes])
        for word in self._wide:
            own = own.replace(word, "")
        return " ".join(terms), own


def read(page: Page, wording: Wording, by_cell: bool) -> Content:
    """`by_cell` fills `cells` too."""
    content = Content()
    if page.tree is None:
        lines, beside_links = _RECORD_END.split(page.markup[:_READ]), set[str]()
    else:
        lines, beside_links = _walk(page.tree, content)
        for script in page.tree.iter("script"):
            lines += _DATA_IN_SCRIPT.findall(script.text or "")
    del content.anchors[_MOST_LINES:], content.embeds[_MOST_LINES:]
    wording.grid = _shows_a_month(" ".join(line for line in lines if len(line) < 200))
    lines = _sample(lines)
    readings = set()
    for line in lines:
        if (forms := wording.forms(line))[1]:
            content.lines.append(forms)
            if len(forms[1]) <= _LABEL and line not in beside_links and _NUMBER.search(forms[1]):
                readings.add(forms[1])
    content.readings = "\n".join(sorted(readings))
    if by_cell:
        border = _BORDER if page.tree is None else _CELL_END
        cells = _sample(cell for line in lines for cell in _cells(border.split(line)))
        content.cells = [forms for forms in map(wording.forms, cells) if forms[1]]
    return content


def _sample(lines: Iterable[str]) -> list[str]:
    distinct = [line for line in dict.fromkeys(lines) if line.strip(" \t\r\1")]
    if len(distinct) <= _MOST_LINES:
        return distinct
    return nsmallest(_MOST_LINES, distinct, key=lambda line: crc32(line.encode(errors="replace")))


def _cells(row: list[str]) -> list[str]:
    """One number is seldom new, so those of a row stay together."""
    numbers = [cell for cell in row if not _LETTER.search(cell) and _NUMBER.search(cell)]
    return [cell for cell in row if _LETTER.search(cell)] + [" ".join(numbers)] * (len(numbers) > 1 or len(row) == 1)


_DAYS = [str(day) for day in range(1, 32)]


def _shows_a_month(text: str) -> bool:
    """Whether the numbers 1 to 28 stand in order, with at most the numbers of the weeks between them."""
    if "28" not in text:
        return False
    numbers = _DIGITS.findall(_MOMENT.sub(" ", text[:20_000]))
    for start in (at for at, number in enumerate(numbers) if number in ("1", "01")):
        window = (number.lstrip("0") for number in numbers[start : start + 34])
        if all(day in window for day in _DAYS[:28]):
            return True
    return False


def _is_margin(element: Any, tag: str) -> bool:
    """Whether it is a menu, sidebar or control. One that holds the headline was left unclosed, or is misnamed."""
    if tag in _CONTROLS:
        return True
    if tag not in _MARGINS:
        if tag not in ("div", "ul", "section"):
            return False
        names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
        if _MARGIN_NAMES.isdisjoint(names):
            return False
    return next(element.iter("h1", "main"), None) is None


def _walk(tree: Any, content: Content) -> tuple[list[str], set[str]]:
    """The lines of text outside links and margins, and which of them touch a link. A table's row is one line."""
    pieces: list[str] = []
    walker = etree.iterwalk(tree.find("body"), events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        if event == "end":
            pieces += (
                (" " if tag in _INLINE or tag in _CELLS else "\0\n\0" if tag == "a" else "\n"),
                _flat(element.tail),
            )
        elif tag in _INLINE or tag in _CELLS:
            pieces += " \1 " if tag in _CELLS else " ", _flat(element.text)
        elif tag == "a" and (href := element.get("href")) is not None:
            walker.skip_subtree()
            text = "".join(element.itertext()).strip()
            content.anchors.append((_place(element), href, text))
            content.embeds += (image.get("src", "") for image in element.iter("img"))
            pieces.append(f"\0\n\0{text}" if text in _DAYS else "")
        elif _is_margin(element, tag):
            walker.skip_subtree()
        else:
            pieces += "\n", (element.text or "") if tag == "pre" else _flat(element.text)
            if tag in _EMBEDS:
                content.embeds.append(element.get("data-src") or element.get("src", ""))
    lines = "".join(pieces).split("\n")
    return [line.replace("\0", "") for line in lines], {line.replace("\0", "") for line in lines if "\0" in line}


def _flat(text: str | None) -> str:
    return text.replace("\n", " ") if text else ""


def _place(anchor: Any) -> str:
    """What the links of one list share: the tags and classes around them."""
    place, element = "", anchor
    for _ in range(3):
        if (element := element.getparent()) is None:
            break
        place += f"{element.tag}.{element.get('class', '')} "
    return place
