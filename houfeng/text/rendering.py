"""A page, or a part of one, as plain text or Markdown for people to read."""

import html
import re
from collections.abc import Callable
from copy import deepcopy
from functools import cache, partial
from typing import Any

from ada_url import join_url
from lxml import etree

from houfeng.text.document import Document

_BLOCK_NAMES = (
    "address article aside blockquote br caption center dd details dialog div dl dt fieldset figcaption figure footer "
    "form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option p pre section summary table tr ul"
)
_BLOCKS = frozenset(_BLOCK_NAMES.split())
_CELLS = ("td", "th")
_MARKED_UP_NAMES = (
    "b blockquote br caption code del em h1 h2 h3 h4 h5 h6 hr i kbd li ol p pre s samp strong table tbody td tfoot th "
    "thead tr ul"
)
_MARKED_UP = frozenset(_MARKED_UP_NAMES.split())
_TARGETS = {"a": "href", "img": "src"}
_COUNTS = {"colspan": "[0-9]{1,2}", "rowspan": "[0-9]{1,2}", "start": "[0-9]{1,8}"}  # the other attributes that matter
_SPACES = re.compile("  +")
_BREAK = "\0"  # which a parsed page does not hold
_KEPT_SPACE, _KEPT_BREAK = "\ufdd0", "\ufdd1"  # noncharacters, which stand for those of a <pre> meanwhile


def text_of(document: Document) -> str:
    return document.text if document.tree is None else element_text(document.tree.find("body"))


def markdown_of(document: Document) -> str:
    if document.tree is None:
        return _paragraphs(document.text)
    return element_markdown(document.tree.find("body"), base_of(document))


def base_of(document: Document) -> str:
    """The URL that the page's links are relative to."""
    named = next(iter(document.tree.xpath("//base/@href")), "")
    return absolute(document.url or "", named)


def absolute(base: str, href: str) -> str:
    try:
        return join_url(base, href)
    except ValueError:
        return href


def element_text(root: Any) -> str:
    """A line for each paragraph, list item or table row. Code keeps its spaces."""
    pieces, verbatim = [], sum(1 for _ in root.iterancestors("pre"))
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if (tag := element.tag) in _BLOCKS:
            pieces.append(_BREAK)
            if tag == "pre":
                verbatim += 1 if event == "start" else -1
        elif tag in _CELLS:
            pieces.append(" ")
        if text := element.text if event == "start" else element is not root and element.tail:
            pieces.append(text.replace(" ", _KEPT_SPACE).replace("\n", _KEPT_BREAK) if verbatim else text)
    text = "".join(pieces)
    for space in "\t\n\r\f":
        text = text.replace(space, " ")
    text = _SPACES.sub(" ", "\n".join(filter(None, map(str.strip, text.split(_BREAK)))))
    return text.replace(_KEPT_SPACE, " ").replace(_KEPT_BREAK, "\n").strip("\n")


def element_markdown(root: Any, base: str) -> str:
    """Links and pictures get absolute URLs. Those that would run or embed something become plain text.

    The converter is shown only what Markdown has a form for, since it writes other things as HTML or leaves them out.
    """
    copy = deepcopy(root)
    for element in copy.iter():
        tag, given = element.tag, dict(element.items())
        if given:
            element.attrib.clear()
        if name := _TARGETS.get(tag):
            if (href := given.get(name)) and re.match("https?:|mailto:", url := absolute(base, href)):
                element.set(name, re.sub(r"[^!-~]|[()<>]", lambda found: f"%{ord(found[0]) & 255:02X}", url))
                if tag == "img":
                    element.set("alt", re.sub(r"[\W_]+", " ", given.get("alt", "")).strip())
            else:
                element.tag = "span"
        elif tag not in _MARKED_UP:
            element.tag = "div" if tag in _BLOCKS else "span"
        else:
            for name in given.keys() & _COUNTS:
                element.set(name, given[name] if re.fullmatch(_COUNTS[name], given[name]) else "1")
    markup = etree.tostring(copy, method="html", encoding=str, with_tail=False)
    return _converted(f"<table>{markup}</table>" if root.tag in ("tr", "thead", "tbody", "tfoot") else markup)


def _paragraphs(text: str) -> str:
    return _converted("".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines()))


def _converted(markup: str) -> str:
    return (_converter()(markup).content or "").strip()


@cache
def _converter() -> Callable[[str], Any]:
    from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

    options = ConversionOptions(
        bullets="-", escape_asterisks=True, escape_underscores=True, escape_misc=True, compact_tables=True,
        extract_metadata=False, preprocessing=PreprocessingOptions(enabled=False),
    )  # fmt: skip
    return partial(convert, options=options)
