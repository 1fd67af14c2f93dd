"""What a briefing says, and in which order."""

from collections.abc import Iterator
from typing import Any

from houfeng.quake.render.blocks import Block, Heading, Paragraph, Run
from houfeng.quake.render.opinion import opinion, tracking
from houfeng.quake.render.review import corrections
from houfeng.quake.render.situation import situation
from houfeng.quake.render.wording import Wording


def lay_out(report: dict[str, Any], say: Wording) -> Iterator[Block]:
    yield Heading(say.title, 0)
    issue = [say("issue", number=report["issue"]["number"]), report["issuer"] and say("issuer", name=report["issuer"])]
    yield Paragraph([Run(say("apart").join(filter(None, issue)))], "issue")
    as_of = say("subtitle", time=say.time(report["as_of"], year=True), zone=say.zone_name, **report["counts"])
    yield Paragraph([Run(as_of if report["as_of"] else say("no reports"))], "subtitle")
    for warning in report["warnings"]:
        yield Paragraph([Run(say("warning"), style="strong"), Run(warning["text"])], "alert")
    yield from situation(report, say)
    yield from corrections(report, say)
    if report["counts"]["articles"]:
        yield from _summary(report, say)
        yield from opinion(report, say)
        yield from tracking(report, say)
    yield Paragraph([Run(say("notice"))], "note")


def _summary(report: dict[str, Any], say: Wording) -> Iterator[Block]:
    yield Heading(say("summary"), 1)
    yield Paragraph([Run(say("relative"))], "preface")
    for section in report["summary"]:
        if section["sentences"]:
            yield Heading(section["title"], 2)
        for sentence in section["sentences"]:
            yield Paragraph([Run(sentence["text"] + "……" * sentence["cut"]), say.citation(sentence)], "item")
    if empty := [section["title"] for section in report["summary"] if not section["sentences"]]:
        yield Paragraph([Run(say("nothing", sections=say("semicolon").join(empty)))], "note")
