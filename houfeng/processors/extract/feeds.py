"""Links in sitemaps (plain, XML, index, news), RSS and Atom."""

import re
from typing import Any

from lxml import etree

from houfeng.outlinks import Outlinks
from houfeng.page import Page
from houfeng.processors.extract import pagers
from houfeng.processors.extract.anchors import Titles
from houfeng.scope.urls import resolve

_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.S)
_ROOT = re.compile(r"<\?xml\s|<(?:rss|feed|urlset|sitemapindex)[\s>]")
_MRSS, _GOOGLE = "{http://search.yahoo.com/mrss/}", "{http://www.google.com/schemas/sitemap-"
_MEDIA = ("enclosure", f"{_MRSS}content", f"{_MRSS}thumbnail", "{http://www.itunes.com/dtds/podcast-1.0.dtd}image")
_SITEMAP_MEDIA = (f"{_GOOGLE}image/1.1}}loc", f"{_GOOGLE}video/1.1}}thumbnail_loc", f"{_GOOGLE}video/1.1}}content_loc")
_ITEMS = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")


def parse_xml(text: str) -> Any:
    """The root of as much as can be read; None if that is nothing."""
    text = _BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text.lstrip())
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, no_network=True)
    try:
        return etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        return None


def extract(page: Page, found: Outlinks) -> None:
    text = page.markup.lstrip()
    if stored := pagers.stored_links(text):
        return found.add("L", stored)
    if start := _ROOT.search(text, 0, 4096):
        text = text[start.start() :]
    elif not text.startswith("<"):
        return found.add("M", re.findall(r"(?m)^[ \t]*(https?://\S+)", text))
    if (root := parse_xml(text)) is None:
        return None
    found.base = resolve(page.url, root.base or "") or page.url
    titles = found.wording = Titles()
    for item in root.iter(*_ITEMS):
        if href := _target(item):
            if item.base != root.base:  # xml:base
                href = resolve(resolve(page.url, item.base or "") or page.url, href) or href
            summary = re.sub(r"<[^<>]*>", " ", (_text(item, "description") or _text(item, "summary"))[:1000])
            titles[href] = (item.findtext(".//{*}title") or "").strip()[:300], " ".join(summary.split())[:300]
    following, translations = _values(root, ".//{*}link[@rel='next']"), _values(root, "{*}url/{*}link")
    found.add("M", [*titles, *following, *translations])
    if page.site.extract.embeds:
        media = [url for element in root.iter(*_MEDIA) if (url := element.get("url") or element.get("href"))]
        media += [text.strip() for element in root.iter(*_SITEMAP_MEDIA) if (text := element.text)]
        found.add("E", media + _values(root, ".//{*}link[@rel='enclosure']"))
    return None


def _values(root: Any, path: str, attribute: str = "href") -> list[str]:
    return [value for element in root.iterfind(path) if (value := element.get(attribute))]


def _text(item: Any, name: str) -> str:
    return (item.findtext(f"{{*}}{name}") or "").strip()


def _target(item: Any) -> str:
    if location := _text(item, "loc"):
        return location
    for link in item.iterfind("{*}link"):
        if link.get("rel", "alternate") == "alternate" and (href := link.get("href") or (link.text or "").strip()):
            return href
    guid = _text(item, "guid")
    return guid if guid.startswith("http") else ""
