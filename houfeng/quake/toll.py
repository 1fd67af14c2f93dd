"""The event's toll over time, its regions' tolls, and where sources disagree."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from typing import Any

from houfeng.order.model import Event
from houfeng.quake.claims import Claim, claims_of
from houfeng.quake.figures import Field
from houfeng.quake.relevance import EventMatcher
from houfeng.quake.totals import Area, totals
from houfeng.quake.trend import disputes, trend

CASUALTIES: tuple[Field, ...] = ("dead", "injured", "missing")
COUNTED: tuple[Field, ...] = (*CASUALTIES, "collapsed", "relocated")
_TALLY = re.compile("震[^。]{0,8}(?:造成|致)|人数|截[至止]|quake|number of|toll|official|said")
_FURTHER = re.compile("^(?:目前|另外|此外)?，?[另仍还尚]有|^.{0,30}(?:missing|unaccounted)")
Point = dict[str, Any]


@dataclass(frozen=True)
class Toll:
    """Plain data, ready for JSON.

    total          Points in order of time: {published, dead, injured, missing, url, quote, source, basis, qualifiers}.
                   A field that the report does not give is None. `basis` is all, stated, country or sum, and
                   `qualifiers` holds the fields that are not exact: at_least, about or at_most.
    regions        Such points for each region, by its name; the worst hit first.
    latest         For each field that is known, collapsed and relocated too, its newest figure:
                   {value, qualifier, unit, basis, quote, speaker, source, url, published}.
    trends         For each such field, its figures in that form, one for each change.
    disagreements  [{field, published, claims}], each claim in that form; the curve follows the first.
    """

    total: list[Point]
    regions: dict[str, list[Point]]
    latest: dict[str, dict[str, Any]]
    trends: dict[str, list[dict[str, Any]]]
    disagreements: list[dict[str, Any]]
    unverified: list[dict[str, Any]]


def toll(event: Event, records: Iterable[Mapping[str, Any]]) -> Toll:
    """Records have `url`, `title`, `published`, `text` and perhaps `source`. They may be about anything."""
    book = TollBook(event)
    for record in records:
        book.add(record)
    return book.toll()


class TollBook:
    """Reads each record once, and keeps only its claims."""

    def __init__(self, event: Event) -> None:
        self._matcher = EventMatcher(event)
        self._claims: dict[object, list[Claim]] = {}

    def add(self, record: Mapping[str, Any]) -> None:
        """A page that was edited keeps its earlier figures, and its new ones count from when they were `fetched`."""
        claims = claims_of(record, self._matcher)
        if not claims:
            return
        known = self._claims.setdefault(record.get("url") or object(), [])
        said = {(claim.field, claim.value, claim.area) for claim in known}
        if all((claim.field, claim.value, claim.area) in said for claim in claims):
            return
        fetched = self._matcher.moment(record.get("fetched"))
        if known and fetched and claims[0].moment <= known[-1].moment:
            seen = datetime.fromtimestamp(fetched, self._matcher.zone).isoformat(timespec="seconds")
            claims = [
                replace(claim, moment=fetched, day=self._matcher.day(fetched), published=seen) for claim in claims
            ]
        known += claims

    def toll(self) -> Toll:
        claims = sorted((claim for each in self._claims.values() for claim in each), key=lambda claim: claim.report)
        areas: dict[Area, list[Claim]] = {}
        for claim in claims:
            if claim.area:
                areas.setdefault(claim.area, []).append(claim)
        regions = {area: _settle(each) for area, each in areas.items()}
        whole = totals(claims, regions, next(iter(self._matcher.epicentres), None))
        chosen = _settle(whole)
        trends = {field: _changes([claim for claim in chosen if claim.field == field]) for field in COUNTED}
        series = {area if isinstance(area, str) else area.short: _points(each) for area, each in regions.items()}
        return Toll(
            total=_points(chosen),
            regions=dict(
                sorted(((name, each) for name, each in series.items() if each), key=lambda entry: -_worst(entry[1]))
            ),
            latest={field: each[-1].as_record() for field, each in trends.items() if each},
            trends={field: [claim.as_record() for claim in each] for field, each in trends.items() if each},
            disagreements=_disagreements(whole, chosen),
            unverified=[],
        )


def _settle(claims: list[Claim]) -> list[Claim]:
    """The claims that stand. The dead decide for their report; without them, each field follows its own trend."""
    dead = [claim for claim in claims if claim.field == "dead"]
    chosen = trend(dead)
    quotes = {(claim.report, claim.figure.quote) for claim in chosen}
    good = {claim.report for claim in chosen}
    bad = {claim.report for claim in dead} - good
    for field in COUNTED[1:]:
        candidates = [claim for claim in claims if claim.field == field and claim.report not in bad]
        if field == "missing":
            chosen += [
                claim for claim in candidates if (claim.report, claim.figure.quote) in quotes or _is_tally(claim, good)
            ]
        else:
            rising = set(map(id, trend(candidates)))
            chosen += [
                claim for claim in candidates if id(claim) in rising or (claim.report, claim.figure.quote) in quotes
            ]
    return sorted(chosen, key=lambda claim: claim.report)


def _points(chosen: list[Claim]) -> list[Point]:
    """One for each report that says something new for its day."""
    points = []
    said: dict[Field, tuple[int, float]] = {}
    for _, group in groupby((claim for claim in chosen if claim.field in CASUALTIES), lambda claim: claim.report):
        claims = list(group)
        news = {claim.field: (claim.day, claim.value) for claim in claims}
        if news.items() <= said.items():
            continue
        said = news if "dead" in news else said | news
        figures = [claim.figure for claim in claims]
        points.append(
            {
                "published": claims[0].published,
                **{str(field): news[field][1] if field in news else None for field in CASUALTIES},
                **claims[0].origin(),
                "quote": " ".join(dict.fromkeys(figure.quote for figure in figures)),
                "basis": claims[0].basis,
                "qualifiers": {figure.field: figure.qualifier for figure in figures if figure.qualifier != "exact"},
            }
        )
    return points


def _is_tally(claim: Claim, good: set[tuple[float, str]]) -> bool:
    """The missing have no trend to check them by, so a figure without the dead beside it must be worded as the toll."""
    quote = claim.figure.quote
    worded = claim.basis != "stated" or _TALLY.search(quote) or (claim.report in good and _FURTHER.search(quote))
    return bool(worded)


def _changes(claims: list[Claim]) -> list[Claim]:
    return [next(group) for _, group in groupby(claims, lambda claim: claim.value)]


def _worst(points: list[Point]) -> float:
    return max((point["dead"] or 0) + (point["injured"] or 0) / 1e6 for point in points)


def _disagreements(claims: list[Claim], chosen: list[Claim]) -> list[dict[str, Any]]:
    found: dict[tuple[Field, float], tuple[Claim, dict[float, dict[str, Any]]]] = {}
    for field in CASUALTIES[:2]:
        standing = [claim for claim in chosen if claim.field == field]
        pairs = [
            (ours, theirs.as_record())
            for ours, theirs in disputes([claim for claim in claims if claim.field == field], standing)
        ]
        pairs += [(claim, claim.as_record(rival)) for claim in standing for rival in claim.rivals]
        for ours, theirs in pairs:
            found.setdefault((field, ours.value), (ours, {}))[1].setdefault(theirs["value"], theirs)
    return [
        {"field": ours.field, "published": ours.published, "claims": [ours.as_record(), *others.values()]}
        for ours, others in sorted(found.values(), key=lambda entry: entry[0].moment)
    ]
