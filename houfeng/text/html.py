"""Markup to an lxml tree that holds what a browser would show."""

import re
import threading
from codecs import BOM_UTF8
from typing import Any

from ahocorasick_rs import BytesAhoCorasick
from lxml import etree

MAX_MARKUP = 8_000_000  # characters; what follows is not analysed
_PAGE_END = re.compile(rb"</(?:[bB][oO][dD][yY]|[hH][tT][mM][lL])\s*>")  # lxml drops what follows it; browsers do not
_marks = BytesAhoCorasick([BOM_UTF8]).find_matches_as_indexes  # far faster than `replace` where there is none
_FALLBACKS = ("iframe", "noframes", "noembed")  # their text is markup for browsers that lack them
_HEAD_TAGS = frozenset({"title", "meta", "link", "base", "script", "noscript"})


class _Tools(threading.local):
    """A set for each thread, since each holds a lock while it works."""

    def __init__(self) -> None:
        self.parser = etree.HTMLParser(
            encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
        )
        self.texts = etree.XPath("body/descendant::text()", smart_strings=False, regexp=False)


_tools = _Tools()


def parse(markup: str | bytes) -> Any:
    """A tree with a <head> and a <body>, and no styles; None for an empty page. Bytes are UTF-8, perhaps faulty."""
    if isinstance(markup, str):
        markup = markup[:MAX_MARKUP].encode(errors="replace")
    if _marks(markup):  # each file that a page's script includes may add one, and as text it would end the head
        markup = markup.replace(BOM_UTF8, b"")
    tree = etree.fromstring(_PAGE_END.sub(b"", markup), _tools.parser)
    if tree is None:
        return None
    head, body = (
        etree.SubElement(tree, tag) if (found := tree.find(tag)) is None else found for tag in ("head", "body")
    )
    etree.strip_elements(tree, "style", "template", with_tail=False)
    if strays := [element for element in head if element.tag not in _HEAD_TAGS]:  # such as <main> before any <body>
        strays[-1].tail, body.text = body.text, None
        body[:0] = strays
    for element in list(body.iter("title", *_FALLBACKS)):
        if element.tag != "title":
            element.text = None
        elif next(element.iterancestors("svg"), None) is None:  # stray text or an element ended the head before it
            etree.SubElement(head, "title").text = element.text
            element.tag, element.text = "meta", None
    if scripts := list(body.iter("script")):
        etree.strip_elements(body, "script", with_tail=False)
        head.extend(scripts)
    return tree


def visible_text(tree: Any) -> str:
    return "\n".join(filter(None, map(str.strip, _tools.texts(tree))))
