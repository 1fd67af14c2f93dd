"""A page as a reader sees it: a list of lines, and the boxes that hold runs of them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from lxml import etree

MAX_LINES = 50_000  # the rest of a page is not read
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BOXES = HEADINGS | {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *(
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "header",
        "hgroup",
        "hr",
        "li",
        "main",
        "menu",
        "nav",
        "ol",
    ),
    *("p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"),
}
_UNSEEN = frozenset(
    {"audio", "button", "canvas", "dialog", "iframe", "noembed", "noframes", "noscript", "object", "rt", "rp"}
    | {"select", "svg", "title", "video", "textarea"}
)
_ROLE_OF_TAG = dict.fromkeys(("aside", "nav", "footer", "menu"), "aside") | {"figcaption": "caption"}
_ASIDE = re.compile(
    r"sidebar|footer|copyright|relat(?:ed|ive|e\b)|recommend|tuijian|xiangguan"
    r"|newsletter|breadcrumb|crumb|share(?!d)|sharing|sharedaddy|cookie|consent|popup|disclaim|advert|promo(?!t)"
    r"|subscri(?:be\b|ption)|qrcode|erweima|outbrain|taboola|pagination|navigation|read-?more|most-?(?:read"
    r"|popular)|author-?(?:bio|box|info)"
    r"|\b(?:nav|navbar|menu|foot|ads?|side|tags?|social|login|modal|hot|rank|ranking|toolbar|tools?|ewm"
    r"|pager|bio|statement|banquan|shengming|vote|print|donate|donation|trending|popular|callout|byline|meta"
    r"|metadata)\b"
)
_COMMENTS = re.compile(r"comment(?!ary|able|s-open)|kommentar|disqus|pinglun|\b(?:cmt|reply|respond)\b")
_CAPTION = re.compile(r"caption|credit|bildunterschrift")
_CONTENT = re.compile(
    r"(?:article|entry|post|story|news|arti|rich-media)-?(?:body|content|text|con|txt)\b|artibody|trs-(?:editor"
    r"|ueditor)"
    r"|\b(?:zoom|endtext|ucap-content|pages-content|vsb-content|zhengwen|ivs-content|detail-content)\b"
)
# Words in a class that tell the page's state or a post's tags, not what the element is.
_STATE = re.compile(r"(?:has|with|no|is|not|tag|category|layout|js|show|enable)-|.*?(?:-(?:with|no|has)-|[:\[])")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_+")
_HEADLINE = re.compile(r"tit(?:le|el)?\d*\b|headline|biaoti|\bbt\d*\b|\bh[12]\b|heading|subject")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_HIDDEN_CLASSES = {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "element-invisible"}
_NUMBERING = re.compile(r"^(?:(?:rouge-)?gutter|linenos?|ln|lnt|pre-numbering|line-numbers-rows)$")
_SIGNS = {
    **{"comments": _COMMENTS, "content": _CONTENT, "aside": _ASIDE, "numbering": _NUMBERING, "caption": _CAPTION},
    **{"headline": _HEADLINE, "beside": re.compile("relat|recommend|footer|(?:body|content|text)-")},
}
_ROLES = ("hidden", "comments", "content", "aside", "numbering", "caption", "headline")  # the first one suggested wins
_PREFORMATTED = re.compile(r"white-space\s*:\s*pre\s*(?:;|$)", re.I)
_KICKER = re.compile(r"kicker|overline|topline|roofline|dachzeile|eyebrow|supertitle|subhead|sub-?title", re.I)
_LARGE = re.compile(r"font-size\s*:\s*(?:1[89]|[2-4]\d)|font-weight\s*:\s*(?:bold|[6-9]00)", re.I)
_OTHERS = ("id", "itemprop", "style", "size", "hidden")  # the attributes that matter, besides the class
_TELLING = frozenset(_OTHERS)
_INVISIBLE = re.compile("[\u200b\ufeff\xad\ue000-\uf8ff]")
_LONG_LIST = 8  # items
_holds_only_links = etree.XPath(
    "count(*) = count(.//*) div 2 and count(*) = count(li/a/@href) and not((. | li)/text()[normalize-space()])",
    regexp=False,
)


@dataclass(slots=True, eq=False)
class Box:
    """An element that starts a new line. It holds `lines[start:end]`."""

    tag: str
    name: str  # its class
    role: str  # what its tag and names suggest: aside, comments, caption, content, headline and so on
    parent: "Box | None"
    start: int
    end: int = 0
    score: float = 0.0
    is_aside: bool = False  # like `score`, it is set when the main text is looked for

    def holds(self, index: int) -> bool:
        return self.start <= index < self.end


@dataclass(slots=True)
class Line:
    """Sizes are bytes of UTF-8, by which Chinese and English weigh about the same for what they say."""

    text: str
    size: int
    linked: int
    is_link: bool  # most of it is
    strong: bool  # it starts in bold or large type
    box: Box
    stamp: str  # the `datetime` of a <time> in it
    pieces: tuple[str, ...]  # of a heading, the text of each element in it
    code: str  # of a line in <pre>: as it is written, with its indentation and the blank lines above it


@dataclass(slots=True, frozen=True)
class _Look:
    """What an element's tag and attributes say of it."""

    name: str
    role: str
    is_box: bool
    strong: bool
    keeps_space: bool
    hidden: bool
    may_hide: bool  # it is hidden, or is left out in some places


@lru_cache(maxsize=20_000)
def _look(tag: str, name: str = "", *others: str | None) -> _Look:
    """`name` is the class, and `others` are the values of _OTHERS, if it has any of them."""
    key, itemprop, style, size, hide = others or [None] * len(_OTHERS)
    role, style = _role(f"{name[:300]} {(key or '')[:100]} {(itemprop or '')[:100]}"), style or ""
    is_box, hidden = tag in _BOXES, role == "hidden" or hide is not None or bool(_HIDDEN.search(style))
    strong = bool(_LARGE.search(style)) or size in ("4", "5", "6", "+1", "+2")
    strong = strong or (not is_box and (tag in ("b", "strong", "big") or role == "headline"))
    may_hide = hidden or tag in _UNSEEN or role == "numbering" or bool(_KICKER.search(name))
    return _Look(name, role, is_box, strong, tag == "pre" or bool(_PREFORMATTED.search(style)), hidden, may_hide)


def _role(names: str) -> str:
    signs = {sign for name in names.split() for sign in _signs(name)}
    if "content" in signs and "aside" in signs and "beside" in signs:
        signs.remove("content")
    return next((role for role in _ROLES if role in signs), "")


@lru_cache(maxsize=20_000)
def _signs(name: str) -> tuple[str, ...]:
    """What one class or id suggests. Names recur far more often than their combinations."""
    if name in _HIDDEN_CLASSES:
        return ("hidden",)
    name = _WORD_BREAK.sub("-", name).lower()
    return () if _STATE.match(name) else tuple(sign for sign, pattern in _SIGNS.items() if pattern.search(name))


class Layout:
    """`lines` are in reading order; in `boxes` each comes after those that it holds, so the page itself is last."""

    def __init__(self, body: Any) -> None:
        self.lines: list[Line] = []
        self.boxes: list[Box] = []
        self._box = Box("", "", "", None, 0)
        self._pieces: list[str] = []
        self._link_pieces: list[str] = []
        self._strong = False
        self._stamp = ""
        self._pre: Box | None = None  # the outermost open box that keeps its white space
        self._blank = 0  # lines of it since the last one with text
        self._walk(body)

    def _walk(self, body: Any) -> None:
        """This loop is most of an article's cost, so what depends on a tag and its attributes alone is remembered."""
        walker = etree.iterwalk(body, events=("start", "end"))
        pieces = self._pieces
        is_box = in_link = strong = in_pre = False
        outer: list[tuple[bool, bool, bool, bool]] = []  # those four, for each open element
        for event, element in walker:
            if event == "end":
                if is_box:
                    self._close_box()
                is_box, in_link, strong, in_pre = outer.pop()
                text = element.tail
            else:
                outer.append((is_box, in_link, strong, in_pre))
                tag, names = element.tag, element.keys()
                if tag == "body" or not names:
                    look = _look(tag)
                elif _TELLING.isdisjoint(names):
                    look = _look(tag, element.get("class", ""))
                else:
                    look = _look(tag, element.get("class", ""), *map(element.get, _OTHERS))
                if (look.may_hide and self._hides(element, look, in_pre)) or len(self.lines) >= MAX_LINES:
                    walker.skip_subtree()
                    is_box = False
                    continue
                strong = strong or look.strong
                if is_box := look.is_box:
                    if pieces:
                        self._end_line()
                    self._box = Box(tag, look.name, _ROLE_OF_TAG.get(tag, look.role), self._box, len(self.lines))
                    if look.keeps_space and not in_pre:
                        self._pre, in_pre = self._box, True
                    elif tag in ("ul", "ol") and len(element) >= _LONG_LIST and _holds_only_links(element):
                        self._stand_in_for(element)
                        walker.skip_subtree()
                elif tag == "a":
                    in_link = "href" in names or "onclick" in names
                elif tag == "br":
                    self._break(in_pre)
                elif tag == "time" and not self._stamp:
                    self._stamp = element.get("datetime", "")
                text = element.text
            if text and in_pre:
                *whole, text = text.split("\n")
                for row in whole:
                    pieces.append(row)
                    self._end_line(True)
            if not text:
                continue
            if not pieces:
                if text.isspace() and not in_pre:
                    continue
                self._strong = strong
            pieces.append(text)
            if in_link:
                self._link_pieces.append(text)

    def _stand_in_for(self, links: Any) -> None:
        """A list of nothing but links is not read. Lines of its items' mean size take up its room."""
        size = len(b" ".join(etree.tostring(links, method="text", encoding="utf-8", with_tail=False).split()))
        mean = size // len(links)
        self.lines += [Line("…", mean, mean, True, False, self._box, "", (), "")] * min(len(links), 2 * _LONG_LIST)

    def _hides(self, element: Any, look: _Look, in_pre: bool) -> bool:
        if element.tag in _UNSEEN:
            return True
        if look.hidden:
            return look.role != "content" and not _is_held_back(element)
        if look.role == "numbering" and (in_pre or element.tag in ("td", "pre", "ul")):
            return True
        return self._box.tag in HEADINGS and bool(_KICKER.search(look.name))

    def _break(self, in_pre: bool) -> None:
        if self._box.tag not in HEADINGS:
            self._end_line(in_pre)
        elif self._pieces:
            self._pieces.append(" ")

    def _close_box(self) -> None:
        if self._pieces:
            self._end_line()
        box = self._box
        assert box.parent
        if box is self._pre:
            self._pre, self._blank = None, 0
        self._box, box.end = box.parent, len(self.lines)
        if box.end > box.start:
            self.boxes.append(box)

    def _end_line(self, is_break: bool = False) -> None:
        """`is_break` says that preformatted text breaks here, so that an empty line counts."""
        if not self._pieces:
            self._blank += is_break
            return
        written = "".join(self._pieces)
        written = written if written.isprintable() else _INVISIBLE.sub("", written)
        text = " ".join(written.split())
        if text and len(self.lines) < MAX_LINES:
            size = linked = len(text.encode())
            if self._link_pieces != self._pieces:
                linked = len(" ".join("".join(self._link_pieces).split()).encode())
            pieces = tuple(self._pieces) if self._box.tag in HEADINGS else ()
            code = ""
            if self._pre:
                gap = "\n" * min(self._blank, 2) if len(self.lines) > self._pre.start else ""
                code, self._blank = gap + written.replace("\xa0", " ").strip("\u3000").rstrip(), 0
            is_link = linked > size * 0.6
            self.lines.append(Line(text, size, linked, is_link, self._strong, self._box, self._stamp, pieces, code))
        else:
            self._blank += is_break
        self._pieces.clear()
        self._link_pieces.clear()
        self._stamp = ""


def _is_held_back(element: Any) -> bool:
    """Whether a hidden element is an article, or the rest of one, that a script will show."""
    if element.tag not in ("div", "section", "article", "main", "form"):
        return False
    return sum(len("".join(islice(p.itertext(), 20))) > 50 for p in islice(element.iter("p"), 12)) > 2
