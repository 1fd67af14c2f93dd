"""Totals that no report states: the sums of areas that do not overlap."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import msgspec

from houfeng.quake.claims import Claim
from houfeng.quake.relevance import DAY
from houfeng.text.places import Place

_ONE_TIME = 3 * DAY  # an area's count is added to others for this long
_UNIT = re.compile(r"(?:[省州邦市县镇乡村岛区]|(?i:province|prefecture|county|district|state|town|village))$")


def sums(parts: list[Claim], totals: Iterable[float], home: Place | None) -> Iterator[Claim]:
    """For one field, after each report on areas of the epicentre's country, the sum of those that are known.

    Areas add up within one report and time. China's provinces count apart, so their newest counts add up across
    reports too, except for the missing, who may have been found since. A lone part that equals one of the `totals` is
    that total under the name of its worst-hit area.
    """
    newest: dict[Place, list[Claim]] = {}
    known = set(totals)
    ordered = sorted((part for part in parts if is_at_home(part, home)), key=lambda part: (part.time, part.report))
    for _, group in groupby(ordered, lambda part: (part.time, part.report)):
        told = list({part.area: part for part in group}.values())
        if told[0].field == "missing":
            newest.clear()
        provinces: dict[Place, list[Claim]] = {}
        alike: dict[tuple[str, ...], list[Claim]] = {}
        for part in told:
            if isinstance(part.area, Place) and part.area.country.code == "CN":
                provinces.setdefault(part.area.lineage[1], []).append(part)
            else:  # nothing is known of how these nest, but one sentence lists like with like
                alike.setdefault((part.figure.quote, _unit(part), part.figure.extent), []).append(part)
        for province, inside in provinces.items():
            added = _disjoint(inside, 1)
            if (len(told) > 1 or _total(added) not in known) and _total(added) >= _total(newest.get(province, [])):
                newest[province] = added
        recent = [part for added in newest.values() for part in added if told[0].time - part.time <= _ONE_TIME]
        for added in (recent if provinces else [], *alike.values()):
            if len(added) > 1:
                known.add(_total(added))
                yield _sum(told[0], added)


def _total(parts: list[Claim]) -> float:
    return sum(part.value for part in parts)


def is_at_home(part: Claim, home: Place | None) -> bool:
    if isinstance(part.area, Place):
        return home is not None and part.area.country is home.country and part.area.level != "country"
    return not part.figure.group


def _unit(part: Claim) -> str:
    unit = _UNIT.search(part.figure.scope)
    return unit[0].lower() if unit else ""


def _disjoint(parts: list[Claim], depth: int) -> list[Claim]:
    """For each division at this depth, its own count, or its parts' if those are more."""
    by_division: dict[Place, list[Claim]] = {}
    for part in parts:
        assert isinstance(part.area, Place)
        by_division.setdefault(part.area.lineage[depth], []).append(part)
    found = []
    for division, inside in by_division.items():
        own = [part for part in inside if part.area is division]
        below = _disjoint([part for part in inside if part.area is not division], depth + 1)
        found += max(own, below, key=_total)
    return found


def _sum(last: Claim, parts: list[Claim]) -> Claim:
    figures = [part.figure for part in parts]
    figure = msgspec.structs.replace(
        last.figure,
        value=_total(parts),
        qualifier=next((figure.qualifier for figure in figures if figure.qualifier != "exact"), "exact"),
        quote=" ".join(dict.fromkeys(figure.quote for figure in figures)),
    )
    return replace(last, figure=figure, basis="sum", area=None)
