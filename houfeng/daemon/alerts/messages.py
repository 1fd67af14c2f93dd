"""An event as a few lines of plain text, for people who read it in a chat group."""

from datetime import datetime
from typing import Any
from urllib.parse import quote, urlsplit

import msgspec

from houfeng.daemon.alerts.events import Event
from houfeng.daemon.alerts.headline import Figure, Headline
from houfeng.quake.warnings import JobWarning

MARK = "[Houfeng 候风]"  # opens every message, so either word serves as a robot's keyword
MAX_BYTES = 2000  # WeCom takes 2,048, and the others more
_FINDINGS = 5  # that are listed
_SIGNS = (("-", "removed"), ("+", "added"))
_PHRASES = {
    "quake": ("{time}，{place}发生{magnitude:.1f}级地震。", "M{magnitude:.1f} earthquake: {place}, {time}."),
    "beijing": ("北京时间", "Beijing time"),
    "started": ("已启动任务 {job}。", "Job {job} has started."),
    "briefing": ("{place}{size}地震简报更新", "Briefing update: {size}earthquake, {place}"),
    "size": ("{magnitude:.1f}级", "M{magnitude:.1f} "),
    "no toll": ("目前的报道中尚无伤亡总数。", "No report gives a total of casualties yet."),
    "figure": ("{field}：{value}（{notes}）", "{field}: {value} ({notes})"),
    "comma": ("，", ", "),
    "dead": ("死亡", "Dead"),
    "injured": ("受伤", "Injured"),
    "missing": ("失踪", "Missing"),
    "collapsed": ("房屋倒塌", "Collapsed"),
    "relocated": ("转移安置", "Relocated"),
    "at_least": ("至少{value}", "at least {value}"),
    "about": ("约{value}", "about {value}"),
    "at_most": ("至多{value}", "at most {value}"),
    "as of": ("截至{time}", "as of {time}"),
    "reported": ("{time}报道", "reported {time}"),
    "sum": ("各地相加", "sum of regions"),
    "pin_figure": ("值班员指定", "set by the duty officer"),
    "confirm_figure": ("值班员已核实", "confirmed by the duty officer"),
    "unverified": ("待核实，未采用 - {figure}", "Unverified, not counted - {figure}"),
    "findings": ("任务 {job} 有{count}条新发现：", "New findings of job {job}: {count}"),
    "changes": (
        "任务 {job}：新增{new}页，修改{changed}页，消失{gone}页",
        "Job {job}: {new} new, {changed} changed, {gone} gone",
    ),
    "new": ("新增", "New"),
    "changed": ("修改", "Changed"),
    "gone": ("消失", "Gone"),
    "job.failed": ("任务 {job} 失败：{reason}", "Job {job} failed: {reason}"),
    "job.finished": ("任务 {job} 已结束：{reason}", "Job {job} finished: {reason}"),
    "job.warning": ("任务 {job}：{reason}", "Job {job}: {reason}"),
    "test": ("这是一条测试消息。", "This is a test message."),
}


class Writer:
    def __init__(self, language: str, console: str | None) -> None:
        self._language, self._console = language, console

    def message(self, event: Event) -> str:
        """Sites' text is kept to its own line. What is too long is cut, before the link."""
        lines = "\n".join(" ".join(line.split()) for line in self._lines(event))
        link = self._link(event)
        room = MAX_BYTES - len(link.encode()) - len("…".encode())
        text = f"{MARK} {_without_tags(lines)}".encode(errors="replace")
        return text[:room].decode(errors="ignore") + "…" * (len(text) > room) + link

    def _say(self, phrase: str, **values: object) -> str:
        return _PHRASES[phrase][self._language != "zh"].format(**values)

    def _link(self, event: Event) -> str:
        if not (self._console and event.job):
            return ""
        tab = {"findings": "findings", "job.failed": "overview", "job.finished": "overview"}.get(event.type, "quake")
        return f"\n{self._console.rstrip('/')}/#/jobs/{quote(event.job, safe='')}/{tab}"

    def _lines(self, event: Event) -> list[str]:
        data = event.data
        if event.type == "quake" and (about := data.get("event")):
            time = f"{datetime.fromisoformat(about['time']):%Y-%m-%d %H:%M %Z}"
            time = time.replace("UTC+08:00", self._say("beijing"))
            return [self._say("quake", **about | {"time": time}), self._say("started", job=event.job)]
        if event.type == "briefing" and data.get("headline"):
            return self._briefing(msgspec.convert(data["headline"], Headline))
        if event.type == "findings":
            listed = [f"{(one.get('title') or '')[:80]} {one.get('url')}" for one in data["findings"][:_FINDINGS]]
            return [self._say("findings", job=event.job, count=len(data["findings"])), *listed]
        if event.type == "changes":
            lines = [self._say("changes", job=event.job, **data["counts"])]
            for one in data["changes"][:_FINDINGS]:
                lines.append(f"{self._say(one['change'])} {one.get('title', '')[:80]} {one['url']}")
                lines += [f"{sign} {line[:100]}" for sign, key in _SIGNS for line in one.get(key, [])[:1]]
            return lines
        if event.type == "job.warning":
            reason = msgspec.convert(data["warning"], JobWarning).text(self._language)
            return [self._say(event.type, job=event.job, reason=reason)]
        if event.type in ("job.failed", "job.finished", "test"):
            return [self._say(event.type, job=event.job, reason=data.get("reason"))]
        return [f"{event.job}: {event.type}"]  # queued by a release whose events said less

    def _briefing(self, headline: Headline) -> list[str]:
        about: dict[str, Any] = headline.event
        size = self._say("size", **about) if about.get("magnitude") else ""
        figures = [self._figure(field, one) for field, one in headline.latest.items() if field in _PHRASES]
        unverified = [self._figure(one.field, one) for one in headline.unverified if one.field in _PHRASES]
        doubtful = [self._say("unverified", figure=figure) for figure in unverified]
        return [self._say("briefing", place=about["place"], size=size), *(figures or [self._say("no toll")]), *doubtful]

    def _figure(self, field: str, figure: Figure) -> str:
        value = f"{figure.value:,.0f}"
        value = self._say(figure.qualifier, value=value) if figure.qualifier in _PHRASES else value
        is_pinned = figure.officer and figure.officer["action"] == "pin_figure"  # then no report dates it
        when = figure.as_of or (None if is_pinned else figure.published)
        notes = [
            self._say("sum") if figure.basis == "sum" else figure.area if figure.basis == "area" else "",
            when and self._say("as of" if figure.as_of else "reported", time=when[5:16].replace("T", " ")),
            (figure.speaker or figure.source or urlsplit(figure.url or "").netloc)[:60],
            figure.officer and self._say(figure.officer["action"]),
        ]
        told = self._say("comma").join(str(note) for note in notes if note)
        return self._say("figure", field=self._say(field), value=value, notes=told)


def _without_tags(text: str) -> str:
    """WeCom, Feishu and Slack read <…> in plain text as a mention or a link."""
    return text.replace("<", "‹").replace(">", "›")
