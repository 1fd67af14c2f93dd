"""Whether a page's source could be about the event, at a small part of the cost of extracting its text."""

from collections.abc import Callable
from functools import lru_cache

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from houfeng.quake.event_places import EventPlaces
from houfeng.quake.relevance import QUAKE

_ESCAPED = ("&#38663;", "&#x9707;")  # 震
_IN_QUAKE = ("震", "quake", "tremor", "tremblor", "temblor", "aftershock", "epicent", "seismolog")  # one in each match
_AROUND = 50  # bytes on either side of such a sign, which the patterns must see


def may_concern(source: bytes, places: EventPlaces) -> bool:
    """False if the page with this source, in UTF-8, names neither a quake nor the event's place."""
    source, tried = source.lower(), 0
    for _, start, end in _finder(places.forms)(source):
        if end + _AROUND <= tried:
            continue
        tried = end + 4 * _AROUND
        words = source[max(0, start - _AROUND) : tried].decode(errors="replace")
        if QUAKE.search(words) or places.pattern.search(words) or any(map(words.__contains__, _ESCAPED)):
            return True
    return False


@lru_cache(8)
def _finder(names: tuple[str, ...]) -> Callable[[bytes], list[tuple[int, int, int]]]:
    signs = [sign.encode(errors="replace") for sign in (*_IN_QUAKE, *_ESCAPED, *names)]
    return BytesAhoCorasick(signs, MatchKind.LeftmostLongest).find_matches_as_indexes
