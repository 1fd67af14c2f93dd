"""What a site sends in place of a missing embed. Its relative links lead to more missing files, without end."""

import re
from collections.abc import MutableMapping
from typing import Any

from houfeng.link import Link
from houfeng.page import Page
from houfeng.scope.urls import resolve, target_of
from houfeng.text.document import HTML_TYPES
from houfeng.traps.addresses import site_of

FILE = re.compile(r"\.(?:ico|png|jpe?g|gif|svg|webp|avif|m?js|css|json|woff2?|ttf|eot)(?:\?|$)", re.I)
_ROOTED = re.compile(r"\s*(?:[/\\]|[a-z][a-z0-9+.-]*:)", re.I)
_COPIES = 3  # of a style sheet or script that names itself, which may be real


def strays(page: Page, links: list[Link], state: MutableMapping[str, Any]) -> list[Link]:
    """Of a reply's new links, the relative ones, if it is such a stand-in.

    A page is one if a picture, style or script was asked for. So is whatever embeds itself again further down.
    """
    hops, path = page.link.hops, page.url.partition("?")[0]
    if not hops.rstrip("R").endswith("E") or page.outlinks.base != page.url:
        return []
    asked = path.removesuffix("/") if hops[-1] == "R" else path  # a site may add a slash to whatever is asked for
    relative, is_page = [link for link in links if not _ROOTED.match(link.href)], page.mime in HTML_TYPES
    if is_page and FILE.search(asked):
        return relative
    if not any(_repeats(asked, link) for link in relative if link.hops[-1] == "E"):
        return []
    if is_page:
        return relative
    key = f"{site_of(page.host)} stand-in {page.digest}"
    copies = state[key] = state.get(key, 0) + 1
    return relative if copies > _COPIES else []


def _repeats(path: str, link: Link) -> bool:
    """Whether the link makes the path longer by what it ends in already."""
    step = resolve("http://a/", link.href.partition("?")[0])
    return bool(step and path.endswith(target_of(step)) and len(link.url.partition("?")[0]) > len(path))
