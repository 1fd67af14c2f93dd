"""Whether a page brings anything that its site has not shown before."""

import re
import time
from collections import Counter
from collections.abc import Callable, MutableMapping
from enum import IntEnum
from typing import Any

from xxhash import xxh3_64_hexdigest

from houfeng.link import Link
from houfeng.page import Page
from houfeng.text.paging import is_turn
from houfeng.traps import content
from houfeng.traps.addresses import DATE, Address, address

_PLENTY = 150  # characters of new text
_SHORTEST_LIST = 3
_FRESH_PER_REPEAT = 5  # a list that repeats its items more often than this draws them at random
_LETTERS = re.compile(r"[^\W\d_]+")
_MADE_TO_ORDER = re.compile(
    r"captcha|(?:verif|valid|check)[a-z]*_?code|qr_?code|[?&=](?:0\.\d{6}|1\d{9}|1\d{12}\b)", re.I
)


class Yield(IntEnum):
    NOTHING = 0
    PERHAPS = 1  # known pages in a new list, or embeds that are still to be seen
    SOME = 2
    PLENTY = 3


def digest(text: str) -> str:
    return xxh3_64_hexdigest(text.encode(errors="replace"))


class Novelty:
    """Remembers a hash of each line that it has read, with the fewest options under which a page showed it.

    So the plain pages of a list are new even after its sorted views have shown the same, but not the other way round.
    """

    def __init__(self, state: MutableMapping[str, Any], is_barren: Callable[[Address], bool]) -> None:
        self._state = state
        self._is_barren = is_barren

    def judge(self, page: Page, here: Address, source: Address | None, links: list[Link], has_views: bool) -> Yield:
        """`source` is the page that led here, if on this site. `links` are its links that are new to the crawl."""
        if not 200 <= page.status < 300:
            return Yield.NOTHING
        if not content.has_text(page):
            first = not _MADE_TO_ORDER.search(page.url) and self._is_new(here, page.digest, 0)
            return Yield.SOME if first else Yield.NOTHING
        wording = content.Wording(here)
        found, rank = content.read(page, wording, has_views), len(here.options)
        is_view = bool(source and here.view_of(source))
        numbered = bool(page.link.post or (source and source.template == here.template and not is_view))
        unseen = {form for forms in (*found.lines, *found.cells) for form in forms}
        unseen = {form for form in unseen if self._is_new(here, form, rank)}
        judged = found.cells if is_view and has_views else found.lines  # a view may only choose other columns
        new = sum(len(own) for plain, own in judged if plain in unseen and own in unseen)
        if numbered and found.readings:
            new += self._is_new(here, self._readings(here, found.readings), rank)
        titles, lists_anew = self._links(page, here, numbered, found, wording, {link.href for link in links})
        embeds_anew = self._embeds(page, here, found.embeds)
        if new or titles:
            return Yield.PLENTY if new + titles >= _PLENTY else Yield.SOME
        return Yield.PERHAPS if lists_anew or embeds_anew else Yield.NOTHING

    def _is_new(self, here: Address, text: str, rank: int) -> bool:
        key = f"{here.site} ={digest(text)}"
        if new := rank < self._state.get(key, rank + 1):
            self._state[key] = rank
        return new

    def _readings(self, here: Address, readings: str) -> str:
        """A gauge shows the same few values again and again. On past days, a change from the day before is news."""
        dated = DATE.search(here.target)
        if not dated or int(dated[1]) > time.gmtime().tm_year:
            return readings
        key = f"{here.site} last {digest(here.template)}"
        before, self._state[key] = self._state.get(key, ""), digest(readings)
        return before + readings

    def _links(
        self, page: Page, here: Address, numbered: bool, found: content.Content, wording: content.Wording, new: set[str]
    ) -> tuple[int, bool]:
        """How much unseen text its new links to other content bear, and whether it lists what its like has not."""
        titles, rank = 0, len(here.options)
        fresh, repeated = Counter[str](), Counter[str]()
        done, listing = set[str](), numbered or here.pairs
        for place, href, text in found.anchors:
            if not (listing or href in new) or text in done or not _LETTERS.search(text):
                continue
            there = address(url) if (url := page.resolve(href)) else None
            if not there or _is_alike(there, here, numbered) or there.holds(here) or is_turn(text):
                continue
            done.add(text)
            title = wording.forms(text)[1]
            if not (letters := " ".join(_LETTERS.findall(title))):
                continue
            if href in new and text not in href and self._is_new(here, f"title {letters}", 0):
                titles += len(letters)
            if not listing:
                continue
            key = f"{here.site} +{digest(f'{here.shape} {title}')}"
            lowest, sightings = self._state.get(key, (rank + 1, 0))
            if rank < lowest:
                self._state[key] = rank, 1
                fresh[place] += 1
            elif sightings == 1:  # what comes more often is part of the layout
                self._state[key] = lowest, 2
                repeated[place] += 1
        return titles, any(n >= max(_SHORTEST_LIST, _FRESH_PER_REPEAT * repeated[place]) for place, n in fresh.items())

    def _embeds(self, page: Page, here: Address, sources: list[str]) -> bool:
        """Whether it embeds a file that no page has, of a kind that has not proved to be always the same."""
        urls = (page.resolve(source.partition("?")[0]) for source in sources if source)
        unseen = [url for url in urls if url and not _MADE_TO_ORDER.search(url) and self._is_new(here, url, 0)]
        return not all(self._is_barren(address(url)) for url in unseen)


def _is_alike(there: Address, here: Address, numbered: bool) -> bool:
    """Whether a link leads to more of the same, rather than to other content."""
    if there.site != here.site:
        return False
    if there.shape == here.shape:  # one script may serve both lists and items
        return not numbered or there.template == here.template or there.narrows(here) or not there.names_an_item(here)
    if numbered:
        return False
    ours, theirs = set(here.segments), set(there.segments)
    siblings = len(ours) == len(theirs) and (len(ours) == 1 or here.section == there.section)
    return siblings or bool(ours and theirs and (ours <= theirs or theirs <= ours))
