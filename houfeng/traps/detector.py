"""Learns from each fetched page which patterns are barren, and says which queued links to cut.

A page is *fruitful* if it says something new, or once a page or file of another kind that it led to does. Reading a
page for that is dear, so while all is well only a sample is read, and the others are taken to be fruitful.
"""

import re
from collections.abc import Callable, MutableMapping
from string import punctuation
from typing import Any, NamedTuple
from urllib.parse import quote
from zlib import crc32

from houfeng.cache import Bounded
from houfeng.link import Link
from houfeng.order import model
from houfeng.page import Page
from houfeng.scope.regexes import any_found
from houfeng.traps import patterns, stand_ins
from houfeng.traps.addresses import Address, address, address_of, digest, site_of
from houfeng.traps.content import has_text
from houfeng.traps.novelty import Archive, Novelty, Yield
from houfeng.traps.patterns import Pattern
from houfeng.traps.sampling import TRUSTED, Sampling
from houfeng.traps.tallies import Tallies

_LONGEST_NAME = 200
_UNKNOWN_FOR_ONE = 10  # pages that show nothing to judge by, which count as one barren page
_CREDITED = 4  # barren pages on the way to a fruitful one
_UPWARD = re.compile(r"^(?:\.\.?/)+|#.*", re.S)

_CLEAN, _DOUBTED, _CUTTING = range(3)  # a site has had no barren page; has had one; has had a pattern run out


class Trail(NamedTuple):
    """Kept for a barren page that offered new links."""

    via: str
    section: str  # in which the barren pages on the way here began
    is_view: bool
    names: list[str]  # of the patterns that it was charged to


class Traps:
    """All that is learnt lies in `state`, under keys that start with the site and a space."""

    def __init__(
        self,
        state: MutableMapping[str, Any],
        settings_at: Callable[[str], model.Traps],
        archive: Archive = lambda *place: None,
    ) -> None:
        self._state = state
        self._settings_at = settings_at
        self._tallies = Tallies(state)
        self._novelty = Novelty(state, self._is_barren, archive)
        self._standing: Bounded[str, int] = Bounded(50_000)  # by host; a copy of what `state` holds
        self._sampling = Sampling()

    def observe(self, page: Page, links: list[Link]) -> list[bytes]:
        """Take in a reply, and those of its links that are new and in scope.

        Returns the seen keys of links that were cut and deserve a new hearing.
        """
        link = page.link
        doubted = self._standing_of(link.host) or (link.via and self._standing_of(link.via.split("/", 3)[2]))
        has_query = "?" in link.url
        if not (links or doubted or has_query) or link.previous:
            return []
        if not (200 <= page.status < 500 and page.site.traps.enabled):
            return []
        trail = self._trail(link.via) if doubted else None
        hrefs = [href for _, all_ in page.outlinks.groups for href in all_] if trail else [each.href for each in links]
        grows = any(_repeats_itself(link.url, href) for href in hrefs if href[:1] != "/")
        due = bool(trail) or grows or self._sampling.is_due(page, links)
        has_query = has_query or link.host in self._sampling.hosts_with_views or "?" in "".join(hrefs)
        if not (due or doubted or has_query):
            return []
        here, source = address_of(link), address(link.via) if link.via and not link.post else None
        source = source if source and source.site == here.site else None
        copies, watched = self._copies(here, source), self._sampling.is_watched(link.host, here, source, links)
        if not (due or copies or watched or (doubted and self._is_barren(here, 1))):
            return []
        outcome = self._novelty.judge(page, here, source, links, watched, bool(copies))
        view = patterns.of_view(here, source) if source else []
        if grows or (view and trail and trail.is_view and page.tree is None and has_text(page)):
            outcome = Yield.NOTHING  # whatever it says: it answers any path, or it is a barren view as CSV or RSS
        self._sampling.note(page, here, source, outcome)
        counted = [*self._patterns(here, source, trail), *view, *(each for each, compared in copies if compared)]
        counted += [each for each in patterns.of_sessions(here) if each not in counted]
        names = [each.name for each in counted]
        if outcome >= Yield.SOME:
            return self._clear(here.site, names) + self._credit_way(link, here, trail)
        if trail and source and not links and self._is_empty_item(page, here, source):
            self._charge(page, here, [Pattern(name) for name in trail.names], -1)
            return []
        counts = outcome != Yield.UNKNOWN or crc32(link.url.encode()) % _UNKNOWN_FOR_ONE == 0
        self._charge(page, here, counted, -1 if outcome == Yield.PERHAPS else int(counts))
        if links:
            section = trail.section if trail else here.section
            self._state[_trail_key(link.url)] = Trail(link.via, section, bool(view), names)
        return []

    def cut(self, link: Link) -> str | None:
        """The pattern for which a link, now first in its queue, is not to be fetched. Asked once for each link."""
        if self._standing_of(link.host) == _CUTTING and (name := self.against(link)):
            return (
                quote(name[:_LONGEST_NAME], safe=punctuation)
                if self._tallies.cut(site_of(link.host), name, link.key)
                else None
            )
        return None

    def against(self, link: Link) -> str | None:
        """A spent pattern that holds for the link, where it was found."""
        if link.hops[-1:] not in ("L", "X") or not link.via or link.previous or link.attempts:
            return None
        settings = self._settings_at(link.url)
        if not settings.enabled or any_found(settings.allow, link.url):
            return None
        here, source, trail = address_of(link), address(link.via), self._trail(link.via)
        if source.site != here.site:
            return None

        def is_spent(pattern: Pattern) -> bool:
            return self._tallies.get(here.site, pattern.name).is_spent(pattern, settings.patience)

        suspects = [
            each for each in self._patterns(here, None if link.post else source, trail) if trail or each.anywhere
        ]
        if not link.post:
            view = patterns.of_view(here, source)
            if all(self._tallies.get(here.site, each.name).barren for each in view):  # what is untried may be new
                suspects += view
            if source.path != here.path:
                suspects += (each for each in patterns.of_fields(here) if _copy_key(here, each) in self._state)
        return next((each.name for each in suspects if is_spent(each)), None)

    def can_wait(self, page: Page, links: list[Link]) -> set[Link]:
        """The sorted and filtered views of the page. Fetched after the plain pages, they soon show what they add."""
        queries = [link for link in links if "?" in link.url and link.hops[-1] == "L" and not link.post]
        if not queries or not page.site.traps.enabled:
            return set()
        here = address(page.url)
        return {
            link
            for link in queries
            if (there := address(link.url)).site == here.site and there.narrows(here) and not there.names_an_item(here)
        }

    def strays(self, page: Page, links: list[Link]) -> set[Link]:
        """The links that are cut at once, since the reply only stands in for a missing file."""
        settings = page.site.traps
        found = stand_ins.strays(page, links, self._state) if settings.enabled else ()
        return {link for link in found if not any_found(settings.allow, link.url)}

    def is_doubted(self, page: Page) -> bool:
        """Whether the links that the page offered may be cut for its sake, so that another sighting could save them."""
        return bool(self._standing_of(page.host)) and self._trail(page.url) is not None

    def _standing_of(self, host: str) -> int:
        if (standing := self._standing.get(host)) is None:
            standing = self._standing.put(host, self._state.get(f"{site_of(host)} standing", _CLEAN))
        return standing

    def _trail(self, url: str) -> Trail | None:
        stored = self._state.get(_trail_key(url)) if url else None
        return Trail(*stored) if stored else None

    def _is_barren(self, here: Address, pages: int = TRUSTED) -> bool:
        return self._tallies.get(here.site, patterns.of_kind(here).name).barren >= pages

    def _patterns(self, here: Address, source: Address | None, trail: Trail | None) -> list[Pattern]:
        kind = patterns.of_kind(here)
        found = [kind, *(patterns.of_step(here, source) if source else ())]
        if trail and self._tallies.get(here.site, kind.name).fruitful < TRUSTED:
            found += patterns.of_way(trail.section, here, source)
        return found

    def _copies(self, here: Address, source: Address | None) -> list[tuple[Pattern, bool]]:
        """The fields in which alone this URL differs from one fetched before, each with whether that page was read."""
        if source and source.path == here.path:
            return []
        found = []
        for field in patterns.of_fields(here):
            tally = self._tallies.get(here.site, field.name)
            if tally.barren or tally.fruitful < TRUSTED:
                sightings = self._state.get(key := _copy_key(here, field), 0)
                if sightings < 2:
                    self._state[key] = sightings + 1
                if sightings:
                    found.append((field, sightings == 2))
        return found

    def _is_empty_item(self, page: Page, here: Address, source: Address) -> bool:
        """Whether the page, though it says nothing new, still counts as other content for the list that led to it."""
        if page.status != 200 or page.link.hops[-1] != "L" or not here.is_item_of(source):
            return False
        items = patterns.of_empty_items(here)
        return not self._tallies.charge(here.site, items, 1).is_spent(items, page.site.traps.patience)

    def _charge(self, page: Page, here: Address, counted: list[Pattern], pages: int) -> None:
        patience = page.site.traps.patience
        spent = [self._tallies.charge(here.site, each, pages).is_spent(each, patience) for each in counted]
        standing = _CUTTING if any(spent) else _DOUBTED
        if standing > self._standing_of(page.host):
            self._state[f"{here.site} standing"] = standing
            for host in (here.site, f"www.{here.site}"):
                self._standing.pop(host, None)

    def _clear(self, site: str, names: list[str]) -> list[bytes]:
        return [key for name in names for key in self._tallies.clear(site, name)]

    def _credit_way(self, link: Link, here: Address, trail: Trail | None) -> list[bytes]:
        """The barren pages that led here were not in vain, unless this is only another view of them."""
        revived, url = [], link.via
        for _ in range(_CREDITED):
            if (
                not trail
                or here.template == (source := address(url)).template
                or here.view_of(source)
                or here.holds(source)
            ):
                break
            del self._state[_trail_key(url)]
            revived += self._clear(source.site, trail.names)
            here, url, trail = source, trail.via, self._trail(trail.via)
        return revived


def _trail_key(url: str) -> str:
    return f"{site_of(url.split('/', 3)[2])} trail {digest(url)}"


def _copy_key(here: Address, field: Pattern) -> str:
    return f"{here.site} copy {digest(field.name + field.place)}"


def _repeats_itself(url: str, href: str) -> bool:
    """Whether a relative link adds what the page's path ends in already, as on a page that answers any path."""
    if href[:1] in "/?" or "/" not in href or ":" in href:
        return False
    step = _UPWARD.sub("", href)
    return "/" in step and bool(step.strip("0123456789/")) and url.endswith(f"/{step}")
