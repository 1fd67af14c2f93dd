"""What a page says of itself in <meta> tags and JSON-LD."""

import html
from collections.abc import Iterator
from typing import Any

import msgspec

_META = {  # names in lower case, the most trusted first
    "title": "articletitle og:title twitter:title headline dc.title title",
    "published": "article:published_time pubdate datepublished publishdate publish_date publish-date publishtime "
    "firstpublishedtime og:published_time og:article:published_time og:release_date bytedance:published_time ptime "
    "weibo:article:create_at parsely-pub-date sailthru.date citation_publication_date dc.date.issued dcterms.issued "
    "article.published article:published published_time publication_date apub:time og:time dcterms.created "
    "prism.publicationdate citation_date citation_online_date dc.date.created",
    "dated": "dc.date dcterms.date date dateupdate",  # may be the day of the last change
    "source": "contentsource source mediaid",
    "site": "sitename og:site_name application-name publisher",
}


class Labels:
    """Each attribute lists the values found, the most trusted first.

    `carried` is the markup of a text that the page holds for its scripts to show.
    """

    def __init__(self, tree: Any) -> None:
        self.metas: dict[str, str] = {}
        for meta in tree.iter("meta"):
            if content := " ".join(html.unescape(meta.get("content") or "").split()):
                for name in filter(None, map(meta.get, ("name", "property", "itemprop"))):
                    self.metas.setdefault(name.lower().replace(" ", ""), content)
        self.titles, self.published, self.dated, self.sources, self.sites = (
            [self.metas[name] for name in names.split() if name in self.metas] for names in _META.values()
        )
        self.scripts = [script.text for script in tree.iter("script") if script.text]
        areas = (area.text for area in tree.iter("textarea") if "<p" in (area.text or ""))
        self.carried: str = max(areas, key=len, default="")
        for item in _linked_data(tree):
            if isinstance(item.get("datePublished"), str):
                self.published.append(item["datePublished"])
                if isinstance(text := item.get("articleBody"), str):
                    self.carried = self.carried or text.replace("\n", "<br>")
                publisher = item.get("publisher")
                name = publisher.get("name") if isinstance(publisher, dict) else publisher
                for values, value in ((self.titles, item.get("headline")), (self.sites, name)):
                    if isinstance(value, str) and value.strip():
                        values.append(" ".join(html.unescape(value).split()))
                break


def _linked_data(tree: Any) -> Iterator[dict[str, Any]]:
    for script in tree.iter("script"):
        if script.get("type") == "application/ld+json" and script.text:
            try:
                data = msgspec.json.decode(script.text.replace("\n", " ").replace("\t", " "))
            except (msgspec.DecodeError, RecursionError):
                continue
            items = data.get("@graph", data) if isinstance(data, dict) else data
            yield from (item for item in (items if isinstance(items, list) else [items]) if isinstance(item, dict))
