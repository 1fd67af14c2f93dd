"""Which sentences of a report are about the event, and which of them the report asserts."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from houfeng.quake.figures import Figure, Report
from houfeng.quake.relevance import EventMatcher, Verdict

Stance = Literal["asserted", "denied", "hearsay", "supposed"]


class Passage(NamedTuple):
    paragraph: int  # 0 for the title
    text: str
    about: bool  # the event or its aftershocks
    stance: Stance
    figures: list[Figure]


def passages(record: Mapping[str, Any], matcher: EventMatcher) -> list[Passage]:
    """One for each sentence, the title first, as in `Report.sentences`."""
    report = Report(record.get("title") or "", record.get("text") or "", record.get("published"))
    moment = matcher.moment(record.get("published"))
    figures: dict[int, list[Figure]] = {}
    for index, figure in report.counts():
        figures.setdefault(index, []).append(figure)
    causes = [(index, named.incident) for index, named in report.quakes()]
    causes += [(index, each.cause) for index in figures for each in figures[index] if each.cause]
    others = {index for index, cause in causes if matcher.verdict(cause, moment) in (Verdict.OTHER, Verdict.NAMESAKE)}
    return [
        Passage(paragraph, text, index not in others, "asserted", figures.get(index, []))
        for index, (paragraph, text) in enumerate(report.sentences)
    ]
