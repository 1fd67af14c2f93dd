"""The public-opinion briefing: what the coverage dwells on, who carries it, and whether it still grows."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from houfeng.charts.axes import HOUR, time_ticks
from houfeng.charts.plots import Band, Series, band_plot, line_plot
from houfeng.quake.render.blocks import Block, Chart, Column, Heading, Paragraph, Run, Runs, Table
from houfeng.quake.render.wording import Wording, shortened

_NEW_IN_CHART, _NEW_WORDS, _SOURCES, _SPANS = 3, 6, 10, 20  # how many are shown
_FULL_SHADE = 64  # mentions over the whole timeline; a word that never comes so thick stays pale
_BULK = 0.95  # of the stories; the timeline may end there, so that a few late ones do not squeeze it


def opinion(report: dict[str, Any], say: Wording) -> Iterator[Block]:
    yield Heading(say("opinion"), 1)
    if report["concerns"]:
        yield Heading(say("concerns"), 2)
        yield _concerns(report["concerns"], say)
    if report["rumours"]:
        yield Heading(say("rumours"), 2)
        yield _rumours(report["rumours"], say)
    new = [each | {"word": say("new", word=each["word"])} for each in report["new_words"][:_NEW_IN_CHART]]
    if chart := _timeline(report["themes"] + new, report["growth"], say):
        yield Heading(say("timeline"), 2)
        yield chart
    if own := [each for each in report["themes"] if each["added"]]:
        yield Heading(say("own words"), 2)
        yield _words([each | {"word": say("comma").join(each["added"])} for each in own], len(own), say)
    if report["new_words"]:
        yield Heading(say("new words"), 2)
        yield _words(report["new_words"], _NEW_WORDS, say)
    yield Heading(say("carried"), 2)
    yield _stories(report["stories"], say)
    yield Heading(say("sources"), 2)
    yield _sources(report["sources"], say)
    if len(report["rounds"]) > 1 or len(report["growth"]) > 1:
        yield Heading(say("convergence"), 2)
        yield from _convergence(report, say)


def tracking(report: dict[str, Any], say: Wording) -> Iterator[Block]:
    if report["tracked"]:
        yield Heading(say("tracking"), 1)
    for theme in report["tracked"]:
        yield Heading(say("tracked", **theme), 2)
        if not theme["spans"]:
            continue
        if chart := _timeline([theme], report["growth"], say):
            yield chart
        busiest = sorted(theme["spans"], key=lambda span: -span["count"])[:_SPANS]
        rows = [
            [[Run(_period(span, say))], [Run(say.number(span["count"]))], _headline(span["page"], say)]
            for span in sorted(busiest, key=lambda span: span["start"])
        ]
        yield Table([Column(say("period"), 3.4), Column(say("mentions"), 1.4, True), Column(say("typical"), 6)], rows)
        if len(busiest) < len(theme["spans"]):
            yield Paragraph([Run(say("busiest", some=len(busiest), all=len(theme["spans"])))], "note")


def _timeline(themes: list[dict[str, Any]], growth: list[dict[str, Any]], say: Wording) -> Chart | None:
    if not (themes and growth) or growth[0]["time"] == growth[-1]["time"]:
        return None
    start, end = say.seconds(growth[0]["time"]), say.seconds(growth[-1]["time"])
    bulk = next(point for point in growth if point["stories"] >= _BULK * growth[-1]["stories"])
    caption = say("timeline chart")
    if HOUR < say.seconds(bulk["time"]) - start < (end - start) / 2:
        end = say.seconds(bulk["time"])
        caption += say("later", count=growth[-1]["stories"] - bulk["stories"])

    def bands(theme: dict[str, Any]) -> list[Band]:
        spans = [(say.seconds(span["start"]), say.seconds(span["end"]), span) for span in theme["spans"]]
        rates = [span["count"] / max(until - since, 1) for since, until, span in spans]
        peak = max([*rates, _FULL_SHADE / (end - start)])
        return [
            Band(since, min(until, end), (rate / peak) ** 0.5, f"{_period(span, say)}: {span['page']['title']}")
            for (since, until, span), rate in zip(spans, rates, strict=True)
            if since < end
        ]

    rows = [(shortened(theme["word"], 12), bands(theme)) for theme in themes]
    return Chart([band_plot(rows, (start, end), time_ticks(start, end, say.zone, 10))], caption)


def _concerns(concerns: list[dict[str, Any]], say: Wording) -> Table:
    rows = [
        [
            [Run(each["label"])],
            *_numbers(say, each["stories"]),
            [Run(shortened(each["page"]["text"], 80)), say.citation(each["page"])],
        ]
        for each in concerns
    ]
    return Table([Column(say("concern"), 2.2), Column(say("headlines"), 1.4, True), Column(say("typical"), 6.5)], rows)


def _rumours(rumours: list[dict[str, Any]], say: Wording) -> Table:
    rows = []
    for each in rumours:
        claim, rebuttal = each["claim"], each["rebuttal"]
        answer = say("same sentence") if claim["id"] == rebuttal["id"] else shortened(rebuttal["text"], 200)
        rows.append([[Run(shortened(claim["text"], 200))], [Run(answer), say.citation(rebuttal)]])
    return Table([Column(say("rumour"), 1), Column(say("rebuttal"), 1)], rows)


def _words(words: list[dict[str, Any]], listed: int, say: Wording) -> Table:
    rows: list[list[Runs]] = [
        [[Run(each["word"])], *_numbers(say, each["count"], each["stories"]), _headline(each["page"], say)]
        for each in words[:listed]
    ]
    counts = Column(say("mentions"), 1.4, True), Column(say("stories"), 1.2, True)
    if rest := [each["word"] for each in words[listed:]]:
        rows.append([[Run(say("more words"))], [], [], [Run(say("comma").join(rest))]])
    return Table([Column(say("word"), 1.5), *counts, Column(say("typical"), 6.5)], rows)


def _stories(stories: list[dict[str, Any]], say: Wording) -> Block:
    if not stories:
        return Paragraph([Run(say("no copies"))], "note")
    rows = [
        [
            _headline(story, say),
            [Run(f"{shortened(story['source'], 12)} {say.time(story['published'])}".strip())],
            *_numbers(say, story["reach"], story["outlets"]),
        ]
        for story in stories
    ]
    counts = Column(say("reach"), 1.4, True), Column(say("outlets"), 1, True)
    return Table([Column(say("headline"), 5), Column(say("first seen"), 3), *counts], rows)


def _sources(sources: list[dict[str, Any]], say: Wording) -> Table:
    shown, rest = (sources, []) if len(sources) <= _SOURCES + 1 else (sources[:_SOURCES], sources[_SOURCES:])
    lines = [(each["source"] or say("unknown"), each["articles"], each["first"]) for each in shown]
    if rest:
        articles, first = (sum(each[name] for each in rest) for name in ("articles", "first"))
        lines.append((say("others", count=len(rest)), articles, first))
    total = sum(each["articles"] for each in sources)
    rows = [
        [[Run(shortened(name, 30))], *_numbers(say, articles, first), [Run(f"{articles / total:.0%}")]]
        for name, articles, first in lines
    ]
    return Table([Column(say("source"), 4), *(Column(say(n), 1, True) for n in ("articles", "first", "share"))], rows)


def _convergence(report: dict[str, Any], say: Wording) -> Iterator[Block]:
    rounds = report["rounds"]
    if len(rounds) > 1:
        yield Paragraph([Run(say("last round", **rounds[-1]))])
        curve = Series(say("total"), [(each["round"], each["total"]) for each in rounds])
        yield Chart([line_plot([curve], x_label=say("round"), height=190)], say("rounds chart"))
    else:
        points = [(say.seconds(each["time"]), each["stories"]) for each in report["growth"]]
        ticks = time_ticks(points[0][0], points[-1][0], say.zone, 10)
        curve = Series(say("distinct"), points, steps=True)
        yield Chart([line_plot([curve], x_ticks=ticks, height=170)], say("growth chart"))


def _headline(page: dict[str, Any] | None, say: Wording) -> Runs:
    return [Run(shortened(page["title"] or page["url"] or say("unknown"), 60), page["url"])] if page else []


def _numbers(say: Wording, *values: int) -> list[Runs]:
    return [[Run(say.number(value))] for value in values]


def _period(span: dict[str, Any], say: Wording) -> str:
    return " – ".join(f"{datetime.fromisoformat(span[edge]):%m-%d %H:%M}" for edge in ("start", "end"))
