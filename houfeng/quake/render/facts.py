"""The quake itself, its impact and the response: a quoted sentence for each item, and the locator map."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import hypot
from typing import Any
from unicodedata import normalize

from houfeng.charts.locator import locator_map, offset
from houfeng.charts.shapes import Drawing, Point
from houfeng.quake.areas import english_names
from houfeng.quake.render.blocks import Block, Chart, Column, Heading, Run, Table
from houfeng.quake.render.wording import Wording
from houfeng.quake.summary.facts import IMPACT, QUAKE, RESPONSE
from houfeng.text.places import Place, all_places

_WIDE, _CLOSE = 700, (70, 140, 280)  # kilometres from a map's centre to its top
_LEVELS = {"country": 0, "province": 1, "prefecture": 2, "city": 2, "county": 3}


def facts(report: dict[str, Any], say: Wording) -> Iterator[Block]:
    for heading, topics in (("the quake", QUAKE), ("impact", IMPACT), ("relief", RESPONSE)):
        found = [each for each in report["facts"] if each["topic"] in topics]
        point = report["epicentre"] if topics is QUAKE else None
        if found or point:
            yield Heading(say(heading), 2)
        if found:
            yield _table(found, say)
        if point:
            caption = say(
                f"map by {point['basis']}", point=say.point(point), place=say.place if say.english else point["place"]
            )
            yield Chart(_maps((point["longitude"], point["latitude"]), say.english), caption)


def _table(found: Sequence[dict[str, Any]], say: Wording) -> Table:
    """Items that one sentence gives share a row, with the clause of each in bold."""
    by_quote: dict[str, list[dict[str, Any]]] = {}
    for each in found:
        by_quote.setdefault(each["id"], []).append(each)
    rows = []
    for group in by_quote.values():
        rest, runs = group[0]["text"], []
        for clause in sorted({each["clause"] for each in group}, key=rest.find):
            before, bold, rest = rest.partition(clause)
            runs += [Run(before), Run(bold, style="strong")]
        runs += [Run(rest + "……" * group[0]["cut"]), say.citation(group[0])]
        runs += [Run(say("dated"), style="faint")] * any(each["dated"] for each in group)
        rows.append([[Run(say("comma").join(say(each["topic"]) for each in group))], [run for run in runs if run.text]])
    return Table([Column(say("topic"), 1.1), Column(say("quote"), 5)], rows)


@lru_cache(maxsize=4)
def _maps(centre: Point, english: bool) -> list[Drawing]:
    """The region, and the nearest surroundings that hold a few named places."""
    seats = [each for each in all_places() if each.precision == each.level and each.code != "CN"]
    away = {each: hypot(*offset(centre, (each.lon, each.lat))) for each in seats}
    near = sorted((each for each in seats if away[each] < 2 * _WIDE), key=lambda each: (away[each], each.code))
    towns = [each for each in near if _LEVELS[each.level] > 1]
    reach = next((each for each in _CLOSE if sum(away[town] < each for town in towns[:9]) >= 3), _CLOSE[-1])
    large = [each for each in near if _LEVELS[each.level] < 2 or each.level == "city"]

    def named(places: list[Place]) -> Iterator[tuple[str, Point]]:
        for each in places:
            if name := _in_english(each) if english else each.short:
                yield name, (each.lon, each.lat)

    by_size = sorted(towns[1:40], key=lambda each: _LEVELS[each.level])
    return [
        locator_map(centre, _WIDE, named(sorted(large, key=lambda each: _LEVELS[each.level]))),
        locator_map(centre, reach, named(towns[:1] + by_size)),
    ]


def _in_english(place: Place) -> str:
    """Without the accents that the font lacks."""
    name = next(iter(english_names(place)), "").replace("ı", "i")
    return normalize("NFKD", name).encode("ascii", "ignore").decode()
