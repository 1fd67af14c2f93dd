"""What one report claims about the event: at most one figure for each field and area."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from houfeng.quake.areas import areas_in
from houfeng.quake.figures import Field, Figure, Report
from houfeng.quake.records import source_of
from houfeng.quake.relevance import DAY, EventMatcher, Verdict
from houfeng.text.places import Place

# all: said to cover every area; stated: given as the toll, with no area; country: the epicentre's; sum: of provinces.
Basis = Literal["all", "stated", "country", "sum", "region"]

Placed = tuple[Basis, Place | str | None]

_CITIZENS = re.compile(r"[^\W\d名]{0,3}[国方](?:公民|籍)|华[人侨]|\w+ (?:nationals|citizens)")
_HOME = {
    "全国": "country",
    "该国": "country",
    "我国": "China",
    "全省": "province",
    "该省": "province",
    "我省": "province",
}
_HOME |= {
    "全区": "province",
    "全台": "province",
    "全疆": "province",
    "全县": "county",
    "全市": "prefecture",
    "全州": "prefecture",
}
_TOWN = re.compile(r"[^\W\d]{2,}?(?:[镇乡村]|街道)|(?i:town|village|district)")
_REGION = re.compile(r"(?!全|该|我|本)[^\W\d的在于个和与及等]{1,9}(?:[省州邦市县镇乡村岛]|地区)|[A-Z][\w' -]{1,30}")
_SITE = re.compile("[小中大]学|学校|医院|矿|酒店|楼|寺|工[地厂]|(?<!国)家|塌|部队|官兵|消防|武警|救援|景区")
_ONLOOKERS = re.compile("地质|地震|气象|联合国|使馆|外交|Geolog")
_UPDATE = re.compile("[升增]至|上升到|最新|rose|risen|climbed|latest")


@dataclass(frozen=True, slots=True)
class Claim:
    """A figure of this event. `area` is None for the whole of it; `rivals` contradict it in the same report."""

    figure: Figure
    basis: Basis
    area: Place | str | None
    moment: float
    day: int
    published: str
    url: str | None
    source: str
    rivals: tuple[Figure, ...] = ()

    @property
    def field(self) -> Field:
        return self.figure.field

    @property
    def value(self) -> float:
        return self.figure.value

    @property
    def report(self) -> tuple[float, str]:
        """What the claims of one version of one report share."""
        return self.moment, self.url or ""

    def as_record(self, figure: Figure | None = None) -> dict[str, Any]:
        figure = figure or self.figure
        told = {"value": figure.value, "qualifier": figure.qualifier, "unit": figure.unit, "basis": self.basis}
        told |= {"as_of": None, "area": None, "stories": 1, "officer": None}
        return told | {"quote": figure.quote, "speaker": figure.speaker} | self.origin()

    def origin(self) -> dict[str, Any]:
        return {"source": self.source, "url": self.url, "published": self.published}


def rounds_to(rough: Figure, other: Figure) -> bool:
    """Whether `rough` may be the other figure, rounded."""
    if rough.qualifier == "exact" or _digits(rough.value) > _digits(other.value):
        return False
    low, high = {"at_least": (1.0, 1.25), "at_most": (0.8, 1.0)}.get(rough.qualifier, (0.85, 1.15))
    return low <= other.value / rough.value <= high and _digits(rough.value) <= 3 and rough.value % 10 == 0


def claims_of(record: Mapping[str, Any], matcher: EventMatcher) -> list[Claim]:
    """None come from a report that has no time, or that is older than the event."""
    published = record.get("published") or record.get("fetched")
    moment = matcher.moment(published)
    if not published or moment is None or moment < matcher.time.timestamp() - DAY:
        return []
    report = Report(record.get("title") or "", record.get("text") or "", published)
    counted = [entry for entry in report.counts() if entry[1].qualifier != "forecast" and entry[1].extent != "added"]
    judged = [(index, figure, matcher.verdict(figure.cause, moment)) for index, figure in counted]
    judged = [entry for entry in judged if entry[2] in (Verdict.CERTAIN, Verdict.LIKELY, Verdict.UNNAMED)]
    if any(verdict is not Verdict.CERTAIN for _, _, verdict in judged) and not matcher.score_report(report, moment):
        judged = [entry for entry in judged if entry[2] is Verdict.CERTAIN]
    rivals: dict[tuple[Field, Basis, Place | str | None], list[tuple[int, Figure]]] = {}
    for index, figure, _ in judged:
        beside = [other for at, other, _ in judged if at == index]
        if placed := _place(figure, beside, matcher):
            rivals.setdefault((figure.field, *placed), []).append((index, figure))
    if len(published) == 10:  # a report with a day and no time comes last on that day
        moment += DAY - 1
    url, source = record.get("url"), source_of(record)
    claims = []
    for (_, basis, area), figures in rivals.items():
        best, others = _best(figures)
        claims.append(Claim(best, basis, area, moment, matcher.day(moment), published, url, source, others))
    return claims


def _place(figure: Figure, beside: list[Figure], matcher: EventMatcher) -> Placed | None:
    """What a figure covers; None if it is neither the whole event nor a region. `beside` is its sentence's figures."""
    home = matcher.epicentres[0] if matcher.epicentres else None
    first, scope = beside[0], figure.scope  # in 5名中国公民遇难、13人受伤 the first figure's group holds for both
    group = figure.group or (first.group if first.field != figure.field and first.scope == scope else "")
    if citizens := _CITIZENS.search(f"{scope} {group}"):
        return "region", citizens[0]
    if group:
        return None
    places = _places(scope, home)
    others = [other for other in beside if other.field == figure.field and other.scope not in ("", scope)]
    if home and places == (home.country,) and re.search("个[省州]", scope):
        return "country", home.country
    if figure.extent == "all" or (len(places) > 1 and not figure.extent and re.search("[、和及与]| and ", scope)):
        covers = any(place.contains(each) or each.contains(place) for place in places for each in matcher.epicentres)
        return ("all", None) if covers or not places else None
    if not scope:
        return _unscoped(figure, beside, home)
    if scope == "当地" and not figure.extent:
        if not (home and any(not other.extent for other in others)):
            return "stated", None
        places = (home.province or home.country,)  # 当地113人，青海18人
    return _region(figure, places, others, home)


def _unscoped(figure: Figure, beside: list[Figure], home: Place | None) -> Placed | None:
    anecdote = not (figure.reported or "震" in figure.quote or len({other.field for other in beside}) > 1)
    if figure.extent == "share" or (anecdote and figure.field != "missing"):
        return None
    name = figure.cause.name if figure.cause else ""
    if sum(place.level == "country" for place in areas_in(name)) > 1 and not re.search("边|界|border", name):
        return "all", None
    return _by_speaker(figure.speaker, home)


def _region(figure: Figure, places: tuple[Place, ...], others: list[Figure], home: Place | None) -> Placed | None:
    if _SITE.search(figure.scope):
        return None
    place = places[-1] if places else None
    inner = figure.scope
    if place:  # what follows the last name that the gazetteer has
        inner = re.sub(
            rf"^.*(?:{re.escape(place.name)}|{re.escape(place.short)}[省市县州区]?)(?:[东南西北中]+部)?", "", inner
        )
    if _REGION.fullmatch(inner) and not (place and inner == figure.scope and not _TOWN.search(inner)):
        return "region", inner
    if not place or _TOWN.search(inner):
        return None
    if home and place is home.country:
        return "country", place
    province = place.province
    if home and province and province is not home.province and place.level == "prefecture" and not figure.extent:
        alone = not any(province.contains(each) for other in others for each in areas_in(other.scope))
        if alone and province.short in figure.scope:  # the only stricken city of a neighbouring province
            return "region", province
    return "region", place


def _places(scope: str, home: Place | None) -> tuple[Place, ...]:
    level = _HOME.get(scope)
    if level == "China":
        return areas_in("中国")
    if level and home:
        return tuple(area for area in home.lineage if area.level == level)
    return areas_in(scope, home) if scope else ()


def _by_speaker(speaker: str, home: Place | None) -> Placed:
    """The authorities of another country or province count their own."""
    if home and speaker and not _ONLOOKERS.search(speaker):
        for place in areas_in(speaker, home):
            if place.country is not home.country or (place.province and home.province not in (None, place.province)):
                return "region", place
            if place.level == "country" and place.code != "CN":
                return "country", place
    return "stated", None


def _best(figures: list[tuple[int, Figure]]) -> tuple[Figure, tuple[Figure, ...]]:
    """The lead's figure, unless the title or an update has a higher one; and the figures that contradict it."""
    precise = [
        (index, figure)
        for index, figure in figures
        if not any(other.value != figure.value and rounds_to(figure, other) for _, other in figures[:20])
    ] or figures
    at, best = min(precise, key=lambda entry: (not entry[1].reported, not entry[1].revised, not entry[0]))
    for index, figure in precise:
        if (
            figure.value > best.value
            and not best.revised
            and index != at
            and (not index or _UPDATE.search(figure.quote))
        ):
            at, best = index, figure
    rivals = (
        figure for _, figure in precise if figure.value != best.value and figure.speaker not in ("", best.speaker)
    )
    return best, tuple(rivals) if best.speaker and not best.revised else ()


def _digits(value: float) -> int:
    return len(str(int(value)).rstrip("0"))
