"""Links in HTML, by streaming, with no tree."""

import re
from functools import cache, cached_property

import frostwork

from houfeng.http.sniff import charset
from houfeng.order.model import Extract
from houfeng.outlinks import Outlinks
from houfeng.page import Page
from houfeng.processors.extract import css, pagers, scripts
from houfeng.scope.urls import resolve

_LAZY = (
    *("data-original", "data-original-src", "data-actualsrc", "data-echo", "data-url", "data-img", "data-lazy"),
    *("data-lazy-src", "data-lazyload", "lazy-src", "lazy_src", "lazysrc", "zoomfile"),
)
_SETS = ("srcset", "data-srcset", "data-lazy-srcset", "imagesrcset")
_PLACEHOLDER = re.compile(r"\{\{|\$\{|<%")
_EMBEDDED_LINKS = ("stylesheet", "icon", "apple-touch-icon", "preload", "modulepreload", "manifest")
_REFRESH = re.compile(r"""\s*[\d.]*\s*[;,\s]\s*(?:url\s*=?\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.I | re.S)
_CANDIDATE = re.compile(r"[\s,]*+(\S*[^\s,])(?:,+(?=\s|$)|(?:\([^()]*+\)|[^,])*+)")
_STUB_LINKS = 2  # a page that only sends its reader on has no more
_FEW = 16
_CONTEXT = 80  # characters on either side of a link


# Each selector costs a little at every element of a page. So the page is scanned with few, one of which copies out
# the small elements that may name a URL; those alone are then scanned with the many. None of them can
# hold another, or nesting would be copied over and over.
_SMALL = ":is(link, meta, base, area, img, source, track, embed, input, frame, iframe, noframes)"


def _plan(fields: dict[str, str]) -> frostwork.Page:
    plan = frostwork.Page()
    for name, selector in fields.items():
        plan.field_all(name, selector)
    return plan


def _rel(*words: str) -> str:
    return f"link:is({', '.join(f'[rel~={word} i]' for word in words)})::attr(href)"


@cache
def _plans(agent: str) -> tuple[frostwork.Page, frostwork.Page]:
    whole = {
        "links": "a::attr(href)",
        "turns": "a::attr(tagname)",  # where the EasySite CMS keeps the targets of its pager
        "small": _SMALL,
        "scripts": "script::text",
        "styles": 'style::text, [style*="url(" i]::attr(style)',
        "embeds": ":is(script, video, audio)::attr(src), video::attr(poster), object::attr(data), "
        "[background]::attr(background), [data-src]::attr(data-src), [data-bg]::attr(data-bg)",
    }
    small = {
        "links": f"area::attr(href), {_rel('alternate', 'next', 'prev', 'sitemap', 'canonical')}",
        "frames": ":is(frame, iframe)::attr(src)",
        "embeds": f":is(img, source, embed, track, input)::attr(src), {_rel(*_EMBEDDED_LINKS)}, "
        + ", ".join(f":is(img, iframe)::attr({name})" for name in _LAZY),
        "sets": ", ".join(f"[{name}]::attr({name})" for name in _SETS),
        "documents": "iframe::attr(srcdoc), noframes::text",
        "base": "base::attr(href)",
        "refresh": "meta[http-equiv=refresh i]::attr(content)",
        "robots": f'meta:is([name=robots i], [name="{re.sub("[^a-zA-Z_-]", "", agent)}" i])::attr(content)',
    }
    return _plan(whole), _plan(small)


def extract(page: Page, found: Outlinks, settings: Extract, agent: str) -> str:
    """Add the page's links to `found`, and return what its robots meta tags say."""
    whole_plan, small_plan = _plans(agent)
    whole = whole_plan.extract(page.body, charset(page.content_type)).get_all
    small = small_plan.extract("".join(whole("small"))).get_all
    if base := small("base"):
        found.base = resolve(page.url, base[0]) or page.url
    found.wording = Anchors(page)
    found.add("L", links := whole("links") + small("links"))
    if turns := whole("turns"):
        found.add("L", [turn for turn in turns if "/" in turn])
    if documents := small("documents"):
        found.add("L", whole_plan.extract("".join(documents)).get_all("links"))
    found.add("E", small("frames"))
    if refresh := small("refresh"):  # without a target it loads the page again, as a page that sets a cookie does
        found.add("R", [target for each in refresh for target in refresh_target(each)][:1] or [""] * (not links))
    if settings.embeds:
        embeds = small("embeds") + whole("embeds")
        for candidates in small("sets"):
            embeds += _CANDIDATE.findall(candidates.rstrip(", \t\r\n"))
        if styles := whole("styles"):
            embeds += css.urls("\n".join(styles))
        if _PLACEHOLDER.search("".join(embeds)):  # of a template that a script fills in
            embeds = [url for url in embeds if not _PLACEHOLDER.search(url)]
        found.add("E", embeds)
    if sources := whole("scripts"):
        script = "\n".join(sources)
        found.add("L", pagers.pages(script, page.url))
        for source in sources:
            found.add("L", pagers.stored_links(source))
        if len(links) <= _STUB_LINKS:
            found.add("R", [url for each in sources for url in scripts.redirect(each)][:1])
        if settings.scripts and "X" not in page.link.hops:
            found.add("X", scripts.guesses(script))
    return ",".join(small("robots"))


def refresh_target(content: str) -> list[str]:
    found = _REFRESH.match(content)
    target = (found[1] or found[2] or found[3] or "").strip() if found else ""
    return [target] if target else []


@cache
def _anchor_plans() -> tuple[frostwork.Page, frostwork.Page]:
    fields = {"href": "::attr(href)", "text": ("::text", "join", ""), "title": "::attr(title)", "alt": "img::attr(alt)"}
    return _plan({"hrefs": "a::attr(href)", "elements": "a[href]"}), frostwork.Page().many("links", "a[href]", fields)


class Anchors:
    """The words on and around a page's links. The page is read for them only if a strategy asks.

    Most pages have only a few new links, so only their elements are read; after many questions, all are at once.
    """

    def __init__(self, page: Page) -> None:
        self._page = page
        self._asked = 0

    @cached_property
    def _elements(self) -> tuple[list[str], list[str]]:
        found = _anchor_plans()[0].extract(self._page.body, charset(self._page.content_type))
        return found.get_all("hrefs"), found.get_all("elements")

    @cached_property
    def _rows(self) -> list[dict[str, str]]:
        return _anchor_plans()[1].extract(self._page.body, charset(self._page.content_type)).value("links")

    @cached_property
    def _by_href(self) -> dict[str, list[dict[str, str]]]:
        rows: dict[str, list[dict[str, str]]] = {}
        for row in self._rows:
            rows.setdefault(row["href"], []).append(row)
        return rows

    def _rows_of(self, href: str) -> list[dict[str, str]]:
        self._asked += 1
        if self._asked > _FEW or "_rows" in self.__dict__:
            return self._by_href.get(href, [])
        own = [element for each, element in zip(*self._elements, strict=False) if each == href]
        return [row for row in _anchor_plans()[1].extract("".join(own)).value("links") if row["href"] == href]

    def anchor(self, href: str) -> str:
        """The longest of the link's texts. Lists cut long headlines short and give the whole in `title`."""
        best = ""
        for row in self._rows_of(href):
            text, title = " ".join(row["text"].split()), " ".join((row["title"] or "").split())
            if len(title) > len(text) and title.startswith(text.rstrip(".… ")[:8]):
                text = title
            best = max(best, text or (row["alt"] or "").strip(), key=len)
        return best[:300]

    @cached_property
    def _spans(self) -> tuple[str, dict[str, tuple[int, int]]]:
        text, at = " ".join(self._page.text.split()), 0
        spans: dict[str, tuple[int, int]] = {}
        for row in self._rows:
            words = " ".join(row["text"].split())
            if words and (start := text.find(words, at, at + 20_000)) >= 0:
                at = start + len(words)
                spans.setdefault(row["href"], (start, at))
        return text, spans

    def context(self, href: str) -> str:
        text, spans = self._spans
        if href not in spans:
            return ""
        start, end = spans[href]
        return f"{text[max(0, start - _CONTEXT) : start]} {text[end : end + _CONTEXT]}".strip()


def hidden_fields(page: Page) -> dict[str, str]:
    """The hidden inputs of a login page, such as its token against forged requests."""
    fields = {"name": "::attr(name)", "value": "::attr(value)"}
    plan = frostwork.Page().many("inputs", 'input[type="hidden" i]', fields)
    rows = plan.extract(page.body, charset(page.content_type)).value("inputs")
    return {row["name"]: row["value"] or "" for row in rows if row["name"]}
