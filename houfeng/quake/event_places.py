"""Where the event struck, how far it reached, and what the news calls it."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from houfeng.order.model import Event
from houfeng.quake.areas import HAN, areas_in, distance, english_names, unaccented
from houfeng.text.keywords import spellings
from houfeng.text.places import Place, all_places, find_places
from houfeng.text.places.gazetteer import index
from houfeng.text.words import fold

Where = Literal["here", "around", "next door", "far", "unknown", "unsaid"]

_NEXT_DOOR = 120.0  # kilometres, for all but great quakes
_VAGUENESS = {"country": 600.0, "province": 200.0, "prefecture": 50.0}  # kilometres that its point may be off
_MOST_LEARNED, _ENOUGH_USES = 4, 200
_FILLER = re.compile(
    r"[东南西北中]{1,2}部|半岛|群岛|附近|海域|近海|交界处?|边境|境内|地区|一带|沿[海岸]|自治[区州县]|"
    r"[省市县州区镇乡村邦与和及]|[\W\d]|"
    r"(?i:\b(?:county|province|city|prefecture|region|district|near|off|of|the|coast|central|km|[nsew]{1,3}|"
    r"(?:north|south|east|west)\w*)\b)"
)


class EventPlaces:
    """epicentres  The gazetteer's places for the order's; none if the gazetteer lacks them.
    learned     The names that the news gives it and the order does not, the most used first.
    names       What names it alone: the learned names, its county or town in both languages, and its aliases.
    pattern     Finds those names; `forms` are the spellings that it looks for.
    given       The order's words for it, folded.
    wider       The areas around it, which name it only while it is news.
    only_wide   No name that Chinese reports would use is finer than a province.
    """

    def __init__(self, event: Event) -> None:
        given = None if event.longitude is None or event.latitude is None else (event.longitude, event.latitude)
        self.epicentres = _consistent(areas_in(event.place)) or areas_in(", ".join(event.aliases))
        if given and not self.epicentres:
            towns = (place for place in all_places() if place.level in ("city", "county"))
            self.epicentres = (min(towns, key=lambda place: (distance(place, given), place.code)).country,)
        self.given = fold(event.place)
        self.home = self.epicentres[0] if self.epicentres else None
        self._point = given or (self.home and (self.home.lon, self.home.lat))
        self._vagueness = 0.0 if given or not self.home else _VAGUENESS.get(self.home.precision, 0.0)
        self._reach = 10 ** (0.35 * (event.magnitude or 7.0) + 0.2)  # 200 km at magnitude 6, 1,000 km at 8
        self.around = {area for place in self.epicentres for area in place.lineage}

        self._typed = [name for words in (event.place, *event.aliases) for name in _unlisted(words)]
        wide = [area for area in self.around if _is_wide(area)]
        self._fine = [area for place in self.epicentres for area in reversed(place.lineage) if area not in wide]
        self.wider = sorted({name for area in wide if area.code != "CN" for name in _names(area)})
        english = (lower(name) for area in self._fine for name in english_names(area))
        self._shortened = {_FILLER.sub("", name) for name in english} - {""}  # West Papua's is "the Papua quake"
        self.wider_pattern = pattern(self.wider)
        self.only_wide = not any(map(HAN.search, [*self._typed, *(area.short for area in self._fine)]))
        self._own = pattern([*self._typed, *(name for area in self._fine for name in (area.name, *_names(area)))])
        self._chinese = bool(HAN.search(event.place))
        self._adopted: list[str] = []
        self._alone: Counter[Place] = Counter()  # reports that name the event by this place alone
        self._beside: Counter[Place] = Counter()  # and those that name it by this place and the order's together
        self._uses = self._own_uses = 0
        self._learned: list[Place] = []
        self._rename()

    def adopt(self, names: Iterable[str]) -> None:
        """Take the names that were learned elsewhere."""
        self._adopted = list(names)
        self._rename()

    def count_use(self, name: str) -> bool:
        """Note the words by which one report names the event. Returns whether that changed the names.

        A neighbour's name is learned if the news often uses it, and more than the order's, or often joins the two.
        """
        places = areas_in(name, self.home)
        own = bool(self._own.search(lower(name)))
        beside = own or (any(place in self.around for place in places) and len(places) > 1)
        self._own_uses += own
        self._uses += 1
        for place in places:
            if place not in self.around and not self._is_inside(place):
                if beside and self.reached(place):
                    self._beside[place] += 1
                elif self._is_next_door(place):
                    self._alone[place] += 1
        learned = [
            place
            for place, _ in (self._alone + self._beside).most_common()
            if self._alone[place] > max(self._own_uses, self._uses / 5) or self._beside[place] > max(1, self._uses / 10)
        ][:_MOST_LEARNED]
        changed, self._learned = set(learned) != set(self._learned), learned
        if changed:
            self._rename()
        return changed

    @property
    def is_named(self) -> bool:
        """Whether so many reports have named the event that more would change nothing."""
        return self._uses >= _ENOUGH_USES

    def where(self, name: str) -> Where:
        """Where the words put a quake: by one of the event's names, in an area around it, or somewhere else."""
        if self.pattern.search(lower(name)):
            return "here"
        if lower(name) in self._shortened:
            return "around"
        places = [place for place in areas_in(name, self.home) if place.code != "CN" or not HAN.search(name)]
        if not places and self._is_abbreviated(name):
            return "around"
        if not (self.epicentres and places):
            return "unknown" if name else "unsaid"
        if any(place in self._learned for place in places):
            return "here"
        if any(place in self.around or (self._is_inside(place) and self.reached(place)) for place in places):
            return "around"
        return "next door" if any(map(self._is_next_door, places)) else "far"

    def reached(self, place: Place) -> bool:
        """Whether a quake of this size can have done harm there."""
        if self._point is None or place in self.around or (self._vagueness and self._is_inside(place)):
            return True
        return distance(place, self._point) <= self._reach + self._vagueness

    def is_near(self, place: Place) -> bool:
        return place in self.around or place in self._learned or self._is_inside(place) or self._is_next_door(place)

    def _is_abbreviated(self, name: str) -> bool:
        """Whether it joins the initial of the event's country to a neighbour's, as 土叙 does."""
        if self.home is None or self.home.country.code == "CN" or (own := self.home.country.short[0]) not in name:
            return False
        near = (place.short[0] for place in all_places() if place.level == "country" and self.reached(place))
        return any(own + other in name or other + own in name for other in near)

    def _is_inside(self, place: Place) -> bool:
        return any(each.contains(place) for each in self.epicentres)

    def _is_next_door(self, place: Place) -> bool:
        if self._point is None or _is_wide(place):
            return False
        return distance(place, self._point) < max(_NEXT_DOOR, self._reach / 3)

    def _spelled(self, place: Place) -> str:
        """In the order's language."""
        return place.short if self._chinese else next(iter(english_names(place)), place.short)

    def _rename(self) -> None:
        self.learned = list(dict.fromkeys([*self._adopted, *map(self._spelled, self._learned)]))
        taught = [*self._learned, *(place for name in self._adopted for place in areas_in(name, self.home))]
        towns = [place for place in taught if place.level != "country"]
        fine = [
            *map(self._spelled, towns),
            *(place.short for place in towns),
            *(name for name in self._adopted if not areas_in(name)),
        ]
        fine += [*(area.short for area in self._fine), *self._typed]
        fine += [name for area in (*towns, *self._fine) for name in english_names(area)]
        self.names = list(dict.fromkeys(fine)) or [name for place in self.epicentres for name in _names(place)]
        countries = [name for place in taught if place.level == "country" for name in _names(place)]
        sought = [*self.names, *countries, *(area.name for area in self._fine)]
        self.pattern, self.forms = pattern(sought), _forms(sought)


def pattern(names: list[str]) -> re.Pattern[str]:
    """Finds the names in lower-case text, in either Chinese script, and English ones as whole words."""
    each = (re.escape(form) if HAN.search(form) else rf"(?<![a-z]){re.escape(form)}(?![a-z])" for form in _forms(names))
    return re.compile("|".join(each) or "(?!)")


def _forms(names: list[str]) -> tuple[str, ...]:
    return tuple(sorted({form for name in names for form in spellings(unaccented(name)) if form}))


def _consistent(places: tuple[Place, ...]) -> tuple[Place, ...]:
    """Without a county that lies outside the provinces named: 四川省青岚县 is not 岚县 in Shanxi."""
    provinces = {place for place in places if place.level == "province"}
    stray = [place for place in places if place.level == "county" and provinces and place.province not in provinces]
    return tuple(place for place in places if place not in stray)


def _is_wide(place: Place) -> bool:
    """Whether it is a country or one of China's provinces, which have many quakes."""
    return place.level == "country" or (place.level == "province" and place.country.code == "CN")


def lower(words: str) -> str:
    """The form of a text in which a `pattern` is sought."""
    return (words if HAN.search(words) else unaccented(words)).lower()


def _names(place: Place) -> list[str]:
    chinese = [name for name, senses in index()[0].items() if senses[0].place is place] if not place.parent else []
    return list(dict.fromkeys([place.short, *chinese, *english_names(place)]))


def _unlisted(place: str) -> list[str]:
    """The names in a description of a place that the gazetteer lacks: towns, islands, English spellings."""
    if not HAN.search(place):
        parts = (
            " ".join(_FILLER.sub(" ", part).split()) if " " in part.strip() else part.strip()
            for part in place.split(",")
        )
        return [part for part in parts if part and not areas_in(part)]
    rest = fold(place)
    known = {area for each in _consistent(areas_in(place)) for area in each.lineage}
    for mention in reversed([each for each in find_places(rest) if each.place in known]):
        rest = f"{rest[: mention.start]} {rest[mention.end :]}"
    return [name for name in _FILLER.sub(" ", rest.replace("地震", " ")).split() if len(name) > 1]
