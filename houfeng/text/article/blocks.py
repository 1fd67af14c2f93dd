"""A page as a reader sees it: a list of lines, and the boxes that hold runs of them."""

import re
from dataclasses import dataclass, field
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
_ASIDE_TAGS = frozenset({"aside", "nav", "footer", "menu"})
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
_STATE = re.compile(
    r"(?<!\S)(?:(?:has|with|no|is|not|tag|category|layout|js|show|enable)-|\S*?(?:-(?:with|no|has)-|[:\[]))\S*"
)
_HEADLINE = re.compile(r"tit(?:le|el)?\d*\b|headline|biaoti|\bbt\d*\b|\bh[12]\b|heading|subject")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_HIDDEN_CLASSES = {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "element-invisible"}
_NUMBERING = re.compile(r"(?<!\S)(?:(?:rouge-)?gutter|linenos?|ln|lnt|pre-numbering|line-numbers-rows)(?!\S)")
_PREFORMATTED = re.compile(r"white-space\s*:\s*pre\s*(?:;|$)", re.I)
_KICKER = re.compile(r"kicker|overline|topline|roofline|dachzeile|eyebrow|supertitle|subhead|sub-?title", re.I)
_LARGE = re.compile(r"font-size\s*:\s*(?:1[89]|[2-4]\d)|font-weight\s*:\s*(?:bold|[6-9]00)", re.I)
_INVISIBLE = re.compile("[\u200b\ufeff\xad\ue000-\uf8ff]")


@dataclass(slots=True, eq=False)
class Box:
    """An element that starts a new line. It holds `lines[start:end]`."""

    tag: str
    name: str  # its class
    role: str  # what its tag and names suggest: aside, comments, caption, content, headline and so on
    parent: "Box | None"
    start: int
    end: int = 0
    children: list["Box"] = field(default_factory=list)
    score: float = 0.0

    def holds(self, index: int) -> bool:
        return self.start <= index < self.end


@dataclass(slots=True)
class Line:
    """Sizes are bytes of UTF-8, by which Chinese and English weigh about the same for what they say."""

    text: str
    size: int
    linked: int
    strong: bool  # it starts in bold or large type
    box: Box
    stamp: str  # the `datetime` of a <time> in it
    pieces: tuple[str, ...]  # of a heading, the text of each element in it
    code: str  # of a line in <pre>: as it is written, with its indentation and the blank lines above it

    @property
    def is_link(self) -> bool:
        return self.linked > self.size * 0.6


@lru_cache(maxsize=4096)
def _role(names: str) -> str:
    if not _HIDDEN_CLASSES.isdisjoint(names.split()):
        return "hidden"
    names = _STATE.sub("", re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", names).lower())
    if _COMMENTS.search(names):
        return "comments"
    aside = _ASIDE.search(names)
    content = _CONTENT.search(names)
    if content and not (aside and re.search("relat|recommend|footer|(?:body|content|text)-", names)):
        return "content"
    if _NUMBERING.search(names) and not aside:
        return "numbering"
    return "aside" if aside else "caption" if _CAPTION.search(names) else "headline" if _HEADLINE.search(names) else ""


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
        walker = etree.iterwalk(body, events=("start", "end"))
        pieces = self._pieces
        stack = [(False, False, False, False)]  # for each open element: is a box, in a link, in bold, in <pre>
        for event, element in walker:
            if event == "end":
                if stack.pop()[0]:
                    self._close_box()
                text = element.tail
            else:
                state = self._enter(element, stack[-1])
                if state is None:
                    walker.skip_subtree()
                    stack.append((False, False, False, False))
                    continue
                stack.append(state)
                text = element.text
            if not text:
                continue
            _, in_link, strong, in_pre = stack[-1]
            if in_pre:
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

    def _enter(self, element: Any, outer: tuple[bool, bool, bool, bool]) -> tuple[bool, bool, bool, bool] | None:
        """The state inside the element; None if it is not shown."""
        tag = element.tag
        _, in_link, strong, in_pre = outer
        if tag in _UNSEEN or len(self.lines) >= MAX_LINES:
            return None
        role = name = ""
        keeps_space = tag == "pre"
        if tag != "body" and (attributes := element.items()):
            values = dict(attributes)
            name = values.get("class", "")
            if "id" in values or "itemprop" in values:
                role = _role(f"{name[:300]} {values.get('id', '')[:100]} {values.get('itemprop', '')[:100]}")
            elif name:
                role = _role(name[:300])
            style = values.get("style")
            if role == "hidden" or "hidden" in values or (style and _HIDDEN.search(style)):
                if role != "content" and not _is_held_back(element):
                    return None
            elif (self._box.tag in HEADINGS and _KICKER.search(name)) or (
                role == "numbering" and (in_pre or tag in ("td", "pre", "ul"))
            ):
                return None
            elif tag == "a":
                in_link = "href" in values or "onclick" in values
            elif tag == "time" and not self._stamp:
                self._stamp = values.get("datetime", "")
            keeps_space = keeps_space or bool(style and _PREFORMATTED.search(style))
            strong = strong or bool(style and _LARGE.search(style)) or values.get("size") in ("4", "5", "6", "+1", "+2")
        if tag in _BOXES:
            self._end_line()
            role = "aside" if tag in _ASIDE_TAGS else "caption" if tag == "figcaption" else role
            self._box = Box(tag, name, role, self._box, len(self.lines))
            if keeps_space and not in_pre:
                self._pre = self._box
            return True, in_link, strong, in_pre or keeps_space
        if tag == "br":
            if self._box.tag not in HEADINGS:
                self._end_line(in_pre)
            elif self._pieces:
                self._pieces.append(" ")
        return False, in_link, strong or tag in ("b", "strong", "big") or role == "headline", in_pre

    def _close_box(self) -> None:
        self._end_line()
        box = self._box
        assert box.parent
        if box is self._pre:
            self._pre, self._blank = None, 0
        self._box, box.end = box.parent, len(self.lines)
        if box.end > box.start:
            box.parent.children.append(box)
            self.boxes.append(box)

    def _end_line(self, is_break: bool = False) -> None:
        """`is_break` says that preformatted text breaks here, so that an empty line counts."""
        if not self._pieces:
            self._blank += is_break
            return
        written = "".join(self._pieces)
        written = written if written.isascii() else _INVISIBLE.sub("", written)
        text = " ".join(written.split())
        if text and len(self.lines) < MAX_LINES:
            linked = len(" ".join("".join(self._link_pieces).split()).encode()) if self._link_pieces else 0
            pieces = tuple(self._pieces) if self._box.tag in HEADINGS else ()
            code = ""
            if self._pre:
                gap = "\n" * min(self._blank, 2) if len(self.lines) > self._pre.start else ""
                code, self._blank = gap + written.replace("\xa0", " ").strip("\u3000").rstrip(), 0
            line = Line(text, len(text.encode()), linked, self._strong, self._box, self._stamp, pieces, code)
            self.lines.append(line)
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
