"""Totals that no report states: the sums of areas that do not overlap."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import msgspec

from houfeng.quake.claims import Claim
from houfeng.text.places import Place

_UNIT = re.compile(r"(?:[省州邦市县镇乡村岛区]|(?i:province|prefecture|county|district|state|town|village))$")


def sums(parts: list[Claim], home: Place | None) -> Iterator[Claim]:
    """For one field, after each report on areas of the epicentre's country, the sum of those that are known.

    Areas add up within one report and time. China's provinces count apart, so their newest counts add up across
    reports too, except for the missing, who may have been found since.
    """
    newest: dict[Place, list[Claim]] = {}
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
            if _total(added) >= _total(newest.get(province, [])):
                newest[province] = added
        standing = [part for added in newest.values() for part in added]
        for added in (standing if provinces else [], *alike.values()):
            if len(added) > 1:
                yield _sum(told[0], added)


def _total(parts: list[Claim]) -> float:
    return sum(part.value for part in parts)


def without_disguised_totals(claims: list[Claim]) -> list[Claim]:
    """A report often puts the total under the name of one area. It shows as that area's only figure in the report,
    equal to what another report gives as the sum or the total of several areas.
    """
    reports: dict[object, list[Claim]] = {}
    for claim in claims:
        reports.setdefault((claim.report, claim.field), []).append(claim)
    totals = {(claim.field, claim.value) for claim in claims if claim.basis == "all"}
    lone = set()
    for told in reports.values():
        parts = {claim.area: claim for claim in told if claim.basis == "area"}
        if len(parts) > 1:
            totals |= {(claim.field, claim.value) for claim in told if claim.basis == "stated"}
            totals.add((told[0].field, _total(list(parts.values()))))
        elif len({claim.value for claim in told}) == 1:
            lone |= set(map(id, parts.values()))
    return [claim for claim in claims if id(claim) not in lone or (claim.field, claim.value) not in totals]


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
