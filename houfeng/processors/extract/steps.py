"""The built-in steps of the extract stage. Each takes the replies of its kind."""

import re

from houfeng.http.sniff import XML
from houfeng.page import Page
from houfeng.processors.base import Processor
from houfeng.processors.extract import css, html, scripts
from houfeng.text.document import HTML_TYPES

_LINK_HEADER = re.compile(
    r"<([^<>]*+)>[^\n<]{0,500}?rel *= *(?:\"[\w ]{0,50}?)?(?:next|prev|alternate|canonical)", re.I
)
_HIGH_BYTE = re.compile("[\x80-\xff]")


class HeaderLinks(Processor):
    """Location, Refresh and Link."""

    def accepts(self, page: Page) -> bool:
        headers = page.headers
        return "location" in headers or "refresh" in headers or "link" in headers

    def process(self, page: Page) -> None:
        found, headers = page.outlinks, page.headers
        if _redirects(page):
            return found.add("R", [location(page)])
        if "refresh" in headers and page.status != 404:
            found.add("R", html.refresh_target(_escaped(headers["refresh"])))
        if "link" in headers and has_links(page):
            found.add("L", _LINK_HEADER.findall(_escaped(headers["link"])))
        return None


class HtmlLinks(Processor):
    def accepts(self, page: Page) -> bool:
        return page.mime in HTML_TYPES and has_links(page) and not _is_mislabelled_css(page)

    def process(self, page: Page) -> None:
        page.directives = html.extract(page, page.outlinks, page.site.extract, page.site.robots.agent)


class CssLinks(Processor):
    def accepts(self, page: Page) -> bool:
        return (page.mime == "text/css" or _is_mislabelled_css(page)) and has_links(page)

    def process(self, page: Page) -> None:
        page.outlinks.add("E", css.sheet_urls(page.body, page.content_type))


class FeedLinks(Processor):
    """Sitemaps, RSS and Atom."""

    def accepts(self, page: Page) -> bool:
        listed = page.mime == XML or (page.mime == "text/plain" and page.link.hops.rstrip("R").endswith("M"))
        return listed and has_links(page)

    def process(self, page: Page) -> None:
        from houfeng.processors.extract import feeds

        feeds.extract(page, page.outlinks)


class ScriptLinks(Processor):
    def accepts(self, page: Page) -> bool:
        return page.mime.endswith("script") and page.site.extract.scripts and has_links(page)

    def process(self, page: Page) -> None:
        page.outlinks.base = page.link.via or page.url  # a script's strings are relative to the page that runs it
        page.outlinks.add("X", scripts.guesses(page.markup))


class RobotsMeta(Processor):
    """Obeys robots meta tags and X-Robots-Tag: nofollow drops the links found so far, and noindex the finding."""

    def accepts(self, page: Page) -> bool:
        return bool(page.directives or "x-robots-tag" in page.headers) and page.site.robots.meta and has_links(page)

    def process(self, page: Page) -> None:
        directives = _for_us(page.headers.get("x-robots-tag", ""), page.site.robots.agent) + page.directives
        words = set(re.findall(r"[a-z]+", re.sub(r"[\w-]+: *[\w-]+", "", directives.lower())))
        page.noindex, page.nofollow = bool(words & {"noindex", "none"}), bool(words & {"nofollow", "none"})
        if page.nofollow:
            page.outlinks.keep_only("ER")
            page.notes.append("nofollow")


def has_links(page: Page) -> bool:
    """Whether the body is to be read for links. That of a guess is only if it is a page."""
    if page.link.hops.endswith("X") and page.mime not in HTML_TYPES:
        return False
    return 200 <= page.status < 300 or (page.status < 400 and not _redirects(page))


def _redirects(page: Page) -> bool:
    return 300 <= page.status < 400 and page.status != 304 and bool(page.headers.get("location"))


def _is_mislabelled_css(page: Page) -> bool:
    return ".css" in page.url and page.url.partition("?")[0].endswith(".css") and b"<" not in page.body[:100]


def location(page: Page) -> str:
    return _escaped(page.headers["location"].partition("\n")[0])


def _escaped(header: str) -> str:
    """Bytes outside ASCII go back to the server as they came, whatever their encoding."""
    return _HIGH_BYTE.sub(lambda byte: f"%{ord(byte[0]):02X}", header)


def _for_us(header: str, agent: str) -> str:
    """The X-Robots-Tag directives that name no agent, or ours."""
    kept = []
    for line in header.lower().split("\n"):
        named = re.match(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)", line)
        kept.append(line if not named else named[2] if named[1] == agent.lower() else "")
    return ",".join(kept) + ","
