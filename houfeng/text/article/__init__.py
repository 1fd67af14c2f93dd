"""The headline, time, source and main text of a page or a notice."""

import html
import re
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from houfeng.text.article.blocks import Layout, Line
from houfeng.text.article.body import SENTENCE, Body
from houfeng.text.article.byline import dates_in, find_published, find_source
from houfeng.text.article.headline import Headline
from houfeng.text.article.labels import Labels
from houfeng.text.article.notice import find_heading, find_signature
from houfeng.text.document import Document
from houfeng.text.html import parse

_HAN = re.compile("[\u4e00-\u9fff]+")
_KANA_OR_HANGUL = re.compile("[\u3040-\u30ff\uac00-\ud7af]")


@dataclass(frozen=True)
class Article:
    title: str
    published: str | None  # ISO 8601, with a zone if the source has one
    source: str | None
    text: str  # a paragraph a line; code as it is written
    is_article: bool  # False for a list, a home page or a page with nothing to read


def extract(document: Document) -> Article:
    """For a `Document.of`, what was given."""
    if not document.body:
        title, text = document.title if not document.mime else "", document.text
        return Article(title, document.published, document.record.get("source"), text, bool(title or text))
    if document.tree is not None:
        return _from_page(document)
    paragraphs = [line for line in map(str.strip, document.text.splitlines()) if line]
    return Article(find_heading(paragraphs), *find_signature(paragraphs), "\n".join(paragraphs), bool(paragraphs))


def _from_page(document: Document) -> Article:
    labels = Labels(document.tree)
    article = _read(document, Layout(document.tree.find("body")), labels)
    if len(article.text) < 200 and len(labels.carried) > len(article.text) * 2 + 50:
        title = html.escape(next(iter(labels.titles), article.title))
        shown = parse(f"<h1>{title}</h1><div>{labels.carried}</div>")
        built = _read(document, Layout(shown.find("body")), labels)
        return replace(built, published=built.published or article.published)
    return article


def _read(document: Document, layout: Layout, labels: Labels) -> Article:
    lines = layout.lines
    candidates = Headline(lines, document.title, labels)
    if not lines:
        return Article(candidates.stated(), None, None, "", False)
    body = Body(layout, candidates.anchors)
    title, headline = candidates.choose(body.first_prose())
    kept = _without_byline(lines, body.paragraphs(headline), title)
    text = "\n".join(_paragraphs(lines, kept))
    span = range(kept[0], kept[-1] + 1) if kept else range(headline.stop, headline.stop)
    sample = title + text[:400]
    han = sum(map(len, _HAN.findall(sample)))
    chinese = han > len(sample) / 4 and len(_KANA_OR_HANGUL.findall(sample)) < len(sample) / 20
    published = find_published(lines, headline, span, labels, document.url, chinese)
    source = find_source(lines, headline, span, labels) or candidates.site(title)
    named = candidates.is_stated(headline) and len(title.encode()) >= 24
    is_article = _is_article(lines, kept, headline, named, bool(published)) and not (body.is_aside and len(text) < 600)
    return Article(title, published if is_article or labels.published else None, source, text, is_article)


def _without_byline(lines: list[Line], kept: list[int], title: str) -> list[int]:
    """Drop the title and the date line where the text repeats them at its top."""

    def is_byline(line: Line) -> bool:
        if line.text == title:
            return True
        return (
            line.size < 150 and not re.search(r"[。，！？]|\w\w\.$", line.text) and bool(line.stamp or dates_in(line))
        )

    return [at for at in kept[:3] if not is_byline(lines[at])] + kept[3:]


def _paragraphs(lines: list[Line], kept: list[int]) -> list[str]:
    """The short cells of a table's row make one paragraph."""

    def row(at: int) -> object:
        box = lines[at].box
        cell = box if box.tag in ("td", "th") else box.parent
        in_row = cell and cell.tag in ("td", "th") and cell.end - cell.start == 1
        return cell.parent if cell and in_row else at

    return [" ".join(lines[at].code or lines[at].text for at in group) for _, group in groupby(kept, row)]


def _is_article(lines: list[Line], kept: list[int], headline: range, named: bool, dated: bool) -> bool:
    """A list has its prose in snippets under links; a home page has next to none under a headline.

    `named` says that the headline is a long one, and that the page's title repeats it.
    """
    prose = [at for at in kept if lines[at].size >= 24 and SENTENCE.search(lines[at].text)]
    size = sum(lines[at].size for at in prose)
    titles = [at for at, line in enumerate(lines) if line.is_link and line.size >= 24]
    marks = set(titles)
    breaks = sum(not marks.isdisjoint(range(upper + 1, lower)) for upper, lower in pairwise(prose))
    if breaks >= 2 and breaks >= (len(prose) - 1) * 0.6 and not (named and dated):
        return False
    if sum(lines[at].text.endswith(("...", "…", "…]", "详细]", "详情]")) for at in prose) > max(len(prose) / 2, 1):
        return False
    if size >= 600:
        return True
    if named and prose:
        return True
    if not kept or not headline or kept[0] - headline.stop > 20:
        return size >= 200 and size > sum(lines[at].size for at in titles)
    if sum(headline.stop <= at < kept[-1] for at in titles) >= 4:
        return False
    whole = sum(lines[at].size for at in kept)
    return bool(prose and (dated or size >= 300 or len(titles) < 5)) or (dated and whole >= 150)
