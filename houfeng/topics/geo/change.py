"""What a report says of a change: the feature and its name, the stage, the date, the place, and which change it is."""

import unicodedata
from collections.abc import Iterator
from datetime import date
from typing import Any

from xxhash import xxh3_64_hexdigest

from houfeng.text.bylines import without_bylines
from houfeng.text.places import Place
from houfeng.text.sentences import sentences
from houfeng.topics.geo.detector import READ, Verdict
from houfeng.topics.geo.grammar import Relation
from houfeng.topics.geo.identity import identify
from houfeng.topics.geo.lead import dates_in
from houfeng.topics.geo.lexicon import Lexicon
from houfeng.topics.geo.names import Name
from houfeng.topics.geo.site import find_site

NO_CHANGE = dict.fromkeys(
    ("feature", "stage", "place", "name", "date", "coordinates", "precision", "ends", "told_in", "group")
)


def describe(verdict: Verdict, title: str, text: str, today: date | None, lexicon: Lexicon) -> dict[str, Any]:
    """The fields of NO_CHANGE, for a report that was taken to tell of a change. What is not told stays None."""
    headline, lead = verdict.folded, verdict.lead
    relation, feature, found = verdict.telling, verdict.feature, verdict.name
    stage = relation.stage if relation else "other"
    whole = f"{headline}\n{verdict.text}"
    name = whole[found.start : found.end] if found else ""
    called = _as_written(found, whole, f"{title}\n{text[:READ]}") if found else None

    day = next(filter(None, (_last_day(words, today, stage == "planned") for words in _timed(verdict, relation))), None)
    if today and day and day > today.isoformat():
        stage = "planned"
    elif today and not day and stage != "planned":
        day = today.isoformat()

    if verdict.relation and verdict.relation.stage == "renamed" and feature != "admin":
        headline = headline[: verdict.relation.verb.start]  # the new name says nothing of the place
    place, ends = find_site(headline, verdict.text, lead.sentence if lead else "", name, feature, lexicon)
    if feature == "admin" and not called and place and relation and _is_of_the_place(relation, place):
        called = place.name
    milestone = relation.verb.word.text[-2:] if relation and stage == "other" and feature != "admin" else ""
    identity = _identity(called, headline, feature, place)
    return {
        **NO_CHANGE,
        **(place.as_record() if place else {}),
        "feature": feature,
        "stage": stage,
        "name": called,
        "date": day,
        "ends": [end.as_record() for end in ends] or None,
        "told_in": verdict.told_in,
        "group": xxh3_64_hexdigest(f"{feature} {stage} {milestone} {identity}".encode(errors="replace")),
    }


def _is_of_the_place(relation: Relation, place: Place) -> bool:
    """Whether the change is to the place itself, as in 射洪撤县设市 and 杭州调整区划, and not to an area in it."""
    verb = relation.verb.word
    if verb.grade == "whole":
        return place.level == "county" and not {"乡", "镇", "村", "街"} & set(verb.text)
    return relation.noun.word.text.endswith("区划")


def _as_written(name: Name, folded: str, written: str) -> str:
    """In the report's own script and case."""
    written = unicodedata.normalize("NFKC", written)
    return (written if len(written) == len(folded) else folded)[name.start : name.end]


def _timed(verdict: Verdict, relation: Relation | None) -> Iterator[str]:
    """The words that may date the change: those before its verb, in the headline and then in the lead."""
    if relation is None:
        return
    if verdict.told_in == "title":
        yield verdict.folded[: relation.verb.start]
    lead = verdict.lead
    if lead and lead.relation.stage == relation.stage and lead.age != "old":
        yield lead.sentence[: lead.relation.verb.start]
    for sentence in sentences(without_bylines(verdict.text)):
        if (at := sentence.find(relation.verb.word.text[-2:])) >= 0:
            yield sentence[:at]


def _last_day(words: str, today: date | None, ahead: bool) -> str | None:
    told = reversed(list(dates_in(words, today)))
    return next(filter(None, (each.complete(today, ahead, slack=True) for each in told)), None)


def _identity(name: str | None, headline: str, feature: str, place: Place | None) -> str:
    """What reports on one feature share. It depends on no other report, so every process arrives at the same."""
    if place and place.level == "county" and place.parent and feature != "admin":
        place = place.parent
    area = place.code if place else ""
    if name is None:
        return "".join(filter(str.isalnum, headline)) + area
    identity = identify(name, feature)
    return identity.key + ("" if identity.is_long else area)
