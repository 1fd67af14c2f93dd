"""The places that are known, and their names."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

DATA = Path(__file__).parent.parent / "data" / "places.tsv"
_SIZE = {"country": 0, "province": 1, "prefecture": 2, "city": 3, "county": 4}


@dataclass(frozen=True, slots=True, eq=False)
class Place:
    """There is one object for each place, so they compare by identity.

    code       GB/T 2260 in China, ISO 3166 for a country, COUNTRY-GeoNames id for a city abroad.
    level      country, province, prefecture, county, or city (abroad).
    lon, lat   WGS84: the seat of a division, the middle of a country.
    precision  The level that the point stands for: `level`, or a coarser one if the place has no point of its own.
    """

    code: str
    name: str
    short: str
    level: str
    parent: "Place | None"
    lon: float
    lat: float
    precision: str

    @property
    def lineage(self) -> tuple["Place", ...]:
        """From the country down to this place."""
        return (*self.parent.lineage, self) if self.parent else (self,)

    @property
    def country(self) -> "Place":
        return self.lineage[0]

    @property
    def province(self) -> "Place | None":
        return next((place for place in self.lineage if place.level == "province"), None)

    @property
    def full_name(self) -> str:
        """As in an address: 四川省绵阳市平武县, 日本东京."""
        return "".join(place.name for place in self.lineage if place.code != "CN") or self.name

    def contains(self, other: "Place") -> bool:
        """Whether `other` is this place or lies in it."""
        return self in other.lineage

    def as_record(self) -> dict[str, Any]:
        """The fields that a finding carries. The coordinates are in GeoJSON's order."""
        return {"place": self.full_name, "coordinates": [self.lon, self.lat], "precision": self.precision}

    def __repr__(self) -> str:
        return f"Place({self.full_name})"


class Sense(NamedTuple):
    place: Place
    weak: bool  # the name is also a plain word


def all_places() -> set[Place]:
    return {sense.place for senses in index()[0].values() for sense in senses}


@cache
def index() -> tuple[dict[str, list[Sense]], dict[str, list[int]]]:
    """Each name's senses, largest place first; and the lengths of the names that start with each two characters."""
    places: dict[str, Place] = {}
    names: dict[str, list[Sense]] = {}
    for line in DATA.read_text("utf-8").splitlines():
        code, above, level, name, lon, lat, marked = line.split("\t")
        parent = places.get(above)
        shorts = {short.rstrip("?"): short.endswith("?") for short in marked.split()}
        point = (parent.lon, parent.lat, parent.precision) if parent and not lon else (float(lon), float(lat), level)
        short = name if level == "country" else next(iter(shorts), name)
        places[code] = place = Place(code, name, short, level, parent, *point)
        for form, weak in ({name: False} | shorts).items():
            names.setdefault(form, []).append(Sense(place, weak))
    lengths: dict[str, list[int]] = {}
    for form in sorted(names, key=len, reverse=True):
        names[form].sort(key=lambda sense: _SIZE[sense.place.level])
        if len(form) not in lengths.setdefault(form[:2], []):
            lengths[form[:2]].append(len(form))
    return names, lengths
