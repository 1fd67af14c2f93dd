"""The places that a name typed by a user may mean."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from houfeng.text.places.gazetteer import DATA, Place, all_places, index
from houfeng.text.words import fold

LATIN = DATA.with_name("places_latin.tsv")
MAX_QUERY = 80  # characters; no address in the gazetteer is longer
_UNIT = re.compile(r"\b(?:province|prefecture|county|district|city|autonomous|region|municipality|sheng|shi)\b")


def lookup(query: str) -> list[Place]:
    """All that a name or an address may mean, largest first: 四川绵阳, 景谷县, 甘孜州, Sichuan, "Mianyang, Sichuan".

    The whole query must be names of places, each inside or around the others. Otherwise there is none.
    """
    if len(query) > MAX_QUERY:
        return []
    folded = fold(query)
    letters = _letters(folded)
    names = _latin() if letters.isascii() else _chinese()
    found = _read(letters, names) or _read(_letters(_UNIT.sub("", folded)), names)
    outermost = [place for place in found if found.isdisjoint(place.lineage[:-1])]  # 吉林 is the province
    return sorted(outermost, key=lambda place: (len(place.lineage), place.code))


def _read(letters: str, names: Mapping[str, Sequence[Place]]) -> set[Place]:
    """The finest place of each way to cut the letters into names of nested places."""
    reached: list[set[Place]] = [set() for _ in range(len(letters) + 1)]
    for end in range(1, len(letters) + 1):
        reached[end].update(names.get(letters[:end], ()))
        for start in range(1, end):
            for place in names.get(letters[start:end], ()):
                reached[end].update(place for other in reached[start] if other.contains(place))
                reached[end].update(other for other in reached[start] if place.contains(other))
    return reached[-1]


def _letters(text: str) -> str:
    """Without spaces, marks and accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.lower())))


@cache
def _chinese() -> dict[str, list[Place]]:
    return {name: [sense.place for sense in senses] for name, senses in index()[0].items()}


@cache
def _latin() -> dict[str, list[Place]]:
    by_code = {place.code: place for place in all_places()}
    names = defaultdict(list)
    for line in LATIN.read_text("utf-8").splitlines():
        code, *spellings = line.split("\t")
        for spelling in spellings:
            names[_letters(spelling)].append(by_code[code])
    return names
