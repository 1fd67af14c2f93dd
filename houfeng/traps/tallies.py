"""The evidence against each pattern, and the links that were cut for it."""

from collections.abc import MutableMapping
from typing import Any

import msgspec

from houfeng.traps.addresses import digest
from houfeng.traps.patterns import Pattern

_FIRST_PROBE = 4  # so that a single chain ends where it is cut
_PROBE_GROWTH = 1.6


class Tally(msgspec.Struct, array_like=True):
    barren: int = 0  # pages since the last that brought something new
    fruitful: int = 0  # pages that did
    place: str = ""  # of the last barren page
    cut: int = 0  # links since then
    probe: int = _FIRST_PROBE  # the next one is let through when so many are cut

    def is_spent(self, pattern: Pattern, patience: int) -> bool:
        share = min(pattern.share * (1 + self.fruitful) ** 0.5, max(1.0, pattern.share))
        return self.barren >= max(1, round(patience * share))


class Tallies:
    """Keys of `state` start with the site and a space."""

    def __init__(self, state: MutableMapping[str, Any]) -> None:
        self._state = state

    def get(self, site: str, name: str) -> Tally:
        return Tally(*self._state.get(f"{site} tally {digest(name)}", ()))

    def _put(self, site: str, name: str, tally: Tally) -> None:
        self._state[f"{site} tally {digest(name)}"] = msgspec.structs.astuple(tally)

    def charge(self, site: str, pattern: Pattern, pages: int) -> Tally:
        """Count a barren page; or with -1, take one off."""
        tally, place = self.get(site, pattern.name), digest(pattern.place) if pattern.place else ""
        if tally.barren + pages >= 0 and (not place or place != tally.place):
            tally.barren, tally.place = tally.barren + pages, place
            self._put(site, pattern.name, tally)
        return tally

    def clear(self, site: str, name: str) -> list[bytes]:
        """A page of the pattern brought something new. Returns the seen keys of the links that were cut."""
        tally = self.get(site, name)
        self._put(site, name, Tally(fruitful=tally.fruitful + 1))
        return [self._state.pop(f"{site} cut {digest(name)} {n}") for n in range(tally.cut)]

    def cut(self, site: str, name: str, key: bytes) -> bool:
        """Note that a link is cut. Ever fewer are let through instead, in case that the pattern bears again."""
        tally = self.get(site, name)
        if cut := tally.cut < tally.probe:
            self._state[f"{site} cut {digest(name)} {tally.cut}"] = key
            tally.cut += 1
        else:
            tally.probe = round(tally.probe * _PROBE_GROWTH)
        self._put(site, name, tally)
        return cut
