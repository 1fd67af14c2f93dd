"""What may be a page's headline and lead, found in its source. It tells which pages are worth parsing."""

import html
import re
from collections.abc import Iterator
from itertools import islice

from houfeng.text.source import title_in

SENTENCES = 5  # a summary or a caption may come before the lead
LONGEST = 700  # characters of source for one sentence

_HEADING = re.compile(r"<[hH]1\b[^<>]{0,300}>(.{1,600}?)</[hH]1", re.S)
_STATED = re.compile(r"""ArticleTitle["']?\s+content=["']([^<>]{1,300}?)["']\s*/?>""")  # China's government sites
_TAG = re.compile(r"<[^<>]*>|^[^<>]*>")
_BEFORE_SITE = re.compile(r"[_|｜»]|--|\s[-–—]\s|-(?=[^-]{2,16}(?:-|$))")
_BLOCKS = ("<p", "<P", "<div", "<DIV", "<br", "<td", "<li")


def preview(markup: str) -> tuple[set[str], list[str]]:
    """The parts of its title and its first headings; and the first sentences after the first heading, if it has one."""
    title = title_in(markup)
    headings = list(islice(_HEADING.finditer(markup), 3))
    stated = _STATED.search(markup, 0, headings[0].start() if headings else len(markup))
    headlines = {title, *_BEFORE_SITE.split(title), *(_text(found[1]) for found in (*headings, stated) if found)}
    return headlines, list(_sentences(markup, max(markup.find("<body"), 0) if not headings else headings[0].end()))


def _sentences(markup: str, start: int) -> Iterator[str]:
    for _ in range(SENTENCES):
        if not (end := markup.find("。", start) + 1):
            return
        source = markup[max(start, end - LONGEST) : end]
        if "<" in source:
            source = _text(source[max(0, *map(source.rfind, _BLOCKS)) :])
        yield source
        start = end


def _text(source: str) -> str:
    return html.unescape(_TAG.sub("", source)).strip()
