"""The figures that are not yet verified, what has changed since the last issue, and the officer's corrections."""

from collections.abc import Iterator
from typing import Any

from houfeng.quake.records import site_of
from houfeng.quake.render.blocks import Block, Column, Heading, Paragraph, Run, Runs, Table
from houfeng.quake.render.wording import Wording, shortened

_UNVERIFIED = 4  # that are shown


def unverified(report: dict[str, Any], say: Wording) -> Iterator[Block]:
    newest = sorted(report["unverified"], key=lambda each: -say.seconds(each["published"]))
    for each in newest[:_UNVERIFIED]:
        lead = say("unverified", figure=say.figure(each["field"], each), reason=say(f"because {each['reason']}"))
        yield Paragraph([Run(lead, style="strong"), *say.quoted(each)], "alert")
    if len(newest) > _UNVERIFIED:
        yield Paragraph([Run(say("more unverified", count=len(newest) - _UNVERIFIED))], "note")


def changes(report: dict[str, Any], say: Wording) -> Iterator[Block]:
    previous, found = report["issue"]["previous"], report["issue"]["changes"]
    if not previous:
        return
    parts = [_moved(each, say) for each in found if each["kind"] == "figure"]
    if topics := [say(each["topic"]).lower() for each in found if each["kind"] == "fact"]:
        parts.append(say("news of", topics=say("comma").join(topics)))
    parts += [say(f"{each['kind']} changed") for each in found if each["kind"] in ("event", "correction")]
    lead = say("since", number=previous["number"])
    yield Paragraph([Run(lead, style="strong"), Run(say("semicolon").join(parts) + say("stop"))])


def corrections(report: dict[str, Any], say: Wording) -> Iterator[Block]:
    """What was struck is not repeated, but for a figure."""
    if not report["corrections"]:
        return
    rows: list[list[Runs]] = []
    for each in report["corrections"]:
        figure = say.figure(each["field"], each) if "field" in each and "value" in each else ""
        site = site_of(each) or say("unknown")
        told = say(each["action"], figure=figure, site=site, source=each.get("source", ""))
        if each["action"] == "strike_figure" and each.get("url"):
            told += say("cited", source=site)
        note = [Run(say("cited", source=shortened(each["note"], 100)), style="faint")] if each.get("note") else []
        rows.append([[Run(told), *note], [Run(shortened(each.get("by", ""), 20))], [Run(say.time(each.get("made")))]])
    yield Heading(say("corrections"), 2)
    yield Table([Column(say("correction"), 5), Column(say("by"), 1.3), Column(say("when"), 2)], rows)


def _moved(change: dict[str, Any], say: Wording) -> str:
    was, now, field = change["was"], change["now"], say(change["field"]).lower()
    if was is None or now is None:
        return say("withdrawn" if now is None else "first given", field=field, value=say.number(now or was or 0))
    return say("moved", field=field, was=say.number(was), now=say.number(now), by=f"{now - was:+,.0f}")
