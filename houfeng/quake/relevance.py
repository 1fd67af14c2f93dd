"""Whether a report, or one quake that it names, is the event."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta, timezone
from enum import Enum
from functools import lru_cache
from itertools import islice
from typing import Any

from houfeng.order.model import Event
from houfeng.quake.areas import HAN, areas_in
from houfeng.quake.days import names_day, names_time
from houfeng.quake.event_places import EventPlaces, lower, pattern
from houfeng.quake.figures import Incident, Report
from houfeng.quake.figures.reader import figures_in
from houfeng.quake.records import zone_of
from houfeng.text.dates import timestamp

DAY = 86400.0
_NAMELESS = 7 * DAY  # for this long, "the quake zone" needs no name
_CURRENT = 45 * DAY  # for this long, its province or country is name enough, and smaller quakes there are aftershocks
_GREAT, _CURRENT_IF_GREAT = 7.5, 120 * DAY
_NAMING = 3 * DAY  # within this long, the news settles on a name
_SCALES_DIFFER = 0.75  # between agencies and magnitude scales
_SAME = 0.15  # between two reports of one agency's magnitude
_SCALES_AGREE = 0.55
_FIRST_GUESS = 1.25  # between a first magnitude and the final one
_ITEM = 0.3  # the score of a round-up that has the event as one item
_OPENING = 300  # characters of a text that say what it is about
_BEIJING = timezone(timedelta(hours=8))

QUAKE = re.compile(
    "(?<![政官足]坛)(?<!股市|楼市|官场|人事|政治)大?地震|[强強余餘抗]震|震[区區后後中央感灾災源]|"
    r"(?<!political )(?<!financial )(?<!electoral )\b(?:earth)?quakes?\b|"
    r"\b(?:tremor|tremblor|temblor|aftershock|epicent(?:er|re))s?\b|seismolog"
)
RELIEF = re.compile(
    "[灾災][区區民情后後]|[救受赈賑][灾災]|捐|救援|搜救|安置|重建|[遇罹][难難]|[伤傷][员員]|哀悼|堰塞湖|"
    r"rescue|relief|donat|survivor|victim|rebuild|reconstruct|death toll|rubble|disaster|\baid\b"
)
_STRICKEN = re.compile("震[灾災][区區]")  # 西藏地震灾区 may be that of a quake in Nepal
_OTHER_HAZARD = re.compile("滑坡|泥石流|暴雨|降雨|洪|[台颱][风風]|事故|火[灾災]|爆炸|landslide|flood|typhoon|crash")
_FOLLOWS = re.compile(r"[余餘]震|aftershock|(?:days|weeks) after|same (?:area|region)|\bfollow(?:s|ing) (?:a|the)")
_RUINS = re.compile("废墟|廢墟|瓦[砾礫]|rubble|survivors|rescuers|death toll")


class Verdict(Enum):
    CERTAIN = "its place with its day or magnitude"
    LIKELY = "its place, day or magnitude, and nothing against it"
    UNNAMED = "just a quake"
    AFTERSHOCK = "a later quake in the same place, and no larger"
    NAMESAKE = "a quake in the same place at another time"
    OTHER = "another incident"


OURS = {Verdict.CERTAIN, Verdict.LIKELY, Verdict.AFTERSHOCK}


class EventMatcher:
    """Knows the event by its names, day and magnitude. `places` has the names, which `learn` adds to."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.zone = zone_of(event)
        self.time = event.time.replace(tzinfo=self.zone)
        self.places = EventPlaces(event)
        self.epicentres, self.wider = self.places.epicentres, self.places.wider
        self.local_zone = _BEIJING if self.places.home and self.places.home.country.code == "CN" else self.zone
        self._words = pattern(event.words)
        self._current = _CURRENT_IF_GREAT if (event.magnitude or 0) >= _GREAT else _CURRENT
        self._verdict = lru_cache(maxsize=4096)(self._judge)

    @property
    def names(self) -> list[str]:
        return self.places.names

    @property
    def learned(self) -> list[str]:
        return self.places.learned

    def adopt(self, names: Iterable[str]) -> None:
        """Take the names that another matcher has `learned`."""
        self.places.adopt(names)
        self._verdict.cache_clear()

    def learn(self, record: Mapping[str, Any]) -> bool:
        """Note what an early report calls a quake of the event's time and size. Returns whether the names changed."""
        title, published = record.get("title") or "", record.get("published") or record.get("fetched")
        moment = self.moment(published)
        if moment is None or self.places.is_named or not -DAY < moment - self.time.timestamp() < _NAMING:
            return False
        report, today = Report(title, (record.get("text") or "")[:_OPENING], published), self._date(moment)
        named = [each.incident for _, each in islice(report.quakes(), 3) if each.incident.name]
        fitting = [
            not report.is_past(each)
            and self._on_day(each, today) is not False
            and abs(self._gap(each) or 0) <= _SCALES_DIFFER
            for each in named
        ]
        if not (named and all(fitting) and self.places.count_use(named[0].name)):
            return False
        self._verdict.cache_clear()
        return True

    def tells_of_a_quake(self, title: str, text: str, published: str | None) -> bool:
        """Whether the report could be about the event if its place or magnitude were corrected."""
        moment = self.moment(published)
        return (moment is None or moment > self.time.timestamp() - DAY) and bool(
            QUAKE.search(lower(f"{title}\n{text}"))
        )

    def moment(self, published: str | None) -> float | None:
        """Seconds since the epoch, taking a time without a zone to be in the event's."""
        try:
            return timestamp(published, self.zone) if published else None
        except (ValueError, OverflowError):
            return None

    def day(self, moment: float) -> int:
        """The number of the day in the event's zone."""
        return int((moment + self.zone.utcoffset(None).total_seconds()) // DAY)

    def score(self, title: str, text: str, published: str | None = None) -> float:
        """From 0, not about this event, to 1. A mention in passing scores 0."""
        return self.score_report(Report(title, text, published), self.moment(published))

    def score_report(self, report: Report, moment: float | None) -> float:
        age = None if moment is None else moment - self.time.timestamp()
        if (age or 0) < -DAY:
            return 0.0
        score = self._as_subject(report, moment, age)
        return score or (_ITEM if 0 < (age or 0) < self._current and self._gives_its_toll(report, moment) else 0.0)

    def _gives_its_toll(self, report: Report, moment: float | None) -> bool:
        """Whether one sentence names the event beyond doubt and counts its victims, whatever the rest is about."""
        told = (report.sentences[index][1] for index, _ in report.quakes())
        causes = (figure.cause for text in told for figure in figures_in(text) if figure.cause)
        return any(
            self.verdict(each, moment) is Verdict.CERTAIN and abs(self._gap(each) or 0) < _SAME for each in causes
        )

    def _as_subject(self, report: Report, moment: float | None, age: float | None) -> float:
        whole = lower(f"{report.title}\n{report.text}")
        named = bool(self.places.pattern.search(whole))
        if not (QUAKE.search(whole) or (named and RELIEF.search(whole))):
            title = lower(report.title)
            ruins = self.places.wider_pattern.search(title) and _RUINS.search(title) and not _OTHER_HAZARD.search(whole)
            return 0.3 if ruins and age is not None and 0 < age < _NAMELESS else 0.0
        headline, body = self._verdicts(report, moment, named)
        if Verdict.CERTAIN in headline:
            return 1.0
        if Verdict.NAMESAKE in headline | body and 0 < (age or 0) < self._current and self._follows(report, whole):
            return 0.6
        if Verdict.CERTAIN not in body and ((age or 0) < -3600 or Verdict.NAMESAKE in headline | body):
            return 0.0
        if headline & OURS:
            return 0.9 if named or body & OURS or not body else 0.0
        if headline and not (
            _STRICKEN.search(report.title) and body and body <= OURS
        ):  # another quake, but the title may hold two stories
            return (
                0.6 if any(self.places.pattern.search(part) for part in _stories_without_quake(report.title)) else 0.0
            )
        if body and not body & OURS:
            return 0.0
        score = self._prominence(report, age, named, bool(body))
        causes = (figure.cause for _, figure in report.counts() if figure.cause and figure.cause.kind == "quake")
        if not score and body and any(self.verdict(cause, moment) in OURS for cause in causes):
            return _ITEM
        return score

    def _follows(self, report: Report, whole: str) -> bool:
        """Whether it tells of a smaller quake in the event's country or province, and ties that to the event."""
        first = next(report.quakes())[1].incident
        smaller = (
            (self._gap(first) or 0) < 0 and not report.is_past(first) and self.places.where(first.name) == "around"
        )
        return smaller and bool(_FOLLOWS.search(whole))

    def _prominence(self, report: Report, age: float | None, named: bool, told: bool) -> float:
        """For a report whose title names no quake: whether the event is its subject. `told`: its text names it."""
        title, text = lower(report.title), lower(report.text)
        shaken, current = len(QUAKE.findall(text)), (age or 0) < self._current
        headed = bool(QUAKE.search(title))
        if _OTHER_HAZARD.search(title) and not headed and (age or 0) > _NAMELESS:
            return 0.0
        if not (named or self.places.wider_pattern.search(f"{title} {text}")):
            opening = areas_in(f"{report.title} {report.text[:_OPENING]}", self.places.home)
            if opening and not any(map(self.places.reached, opening)):
                return 0.0
        topical = headed or RELIEF.search(title) or self._words.search(title)
        length = len(text) if HAN.search(text) else len(text) / 3
        density = 1000 * (shaken + len(RELIEF.findall(text)) / 2) / max(length, 100)  # in a thousand characters
        enough = told or (current and (shaken or headed or not self.places.only_wide))
        if self.places.pattern.search(title) and (enough or shaken) and (topical or density > 5):
            return 0.8 if enough else 0.5
        if told or (named and enough):
            return 0.6 if (topical and shaken) or headed or density > (6 if current else 12) else 0.0
        if age is None or not (headed or (shaken and density >= 10)):
            return 0.0
        if current and (self.places.wider_pattern.search(title) or self.places.wider_pattern.search(text)):
            return 0.4
        elsewhere = not all(map(self.places.is_near, areas_in(report.title, self.places.home)))
        felt = age < DAY and "震感" in title + text
        return 0.3 if felt or (age < _NAMELESS and not elsewhere) else 0.0

    def hint(self, words: str) -> float:
        """From 0 to 1: how much a link's text promises a report on the event."""
        words = lower(words)
        name = 0.6 if self.places.pattern.search(words) else 0.2 if self.places.wider_pattern.search(words) else 0.0
        return name + (0.4 if QUAKE.search(words) else 0.25 if RELIEF.search(words) or self._words.search(words) else 0)

    def verdict(self, incident: Incident | None, moment: float | None) -> Verdict:
        """What an incident is, when a report of that moment names it."""
        if incident is None or incident.bare:
            return Verdict.UNNAMED
        if incident.kind != "quake":
            return Verdict.AFTERSHOCK if incident.kind == "aftershock" else Verdict.OTHER
        return self._verdict(incident, self._date(moment))

    def _verdicts(self, report: Report, moment: float | None, has_name: bool) -> tuple[set[Verdict], set[Verdict]]:
        """Of the quakes in the title, and of the first few in the text. History and comparisons do not count."""
        headline: set[Verdict] = set()
        body: set[Verdict] = set()
        old = moment is not None and moment - self.time.timestamp() > self._current
        for index, named in islice(report.quakes(), 8):
            verdict = self.verdict(named.incident, moment)
            if verdict is Verdict.AFTERSHOCK and not (named.incident.name or has_name):
                continue  # a small quake with no place may be anywhere
            if verdict in OURS:
                aside = old and named.passing
            else:
                aside = report.is_past(named.incident) or (named.passing and has_name and not old)
            if index and aside:
                continue
            (body if index else headline).add(verdict)
            if verdict is Verdict.CERTAIN:
                break
        return headline - {Verdict.UNNAMED}, body - {Verdict.UNNAMED}

    def _judge(self, incident: Incident, today: date | None) -> Verdict:
        age = (today - self.time.date()).days * DAY if today else 0.0
        day, gap = self._on_day(incident, today), self._gap(incident)
        same_size = gap is not None and abs(gap) < _SAME
        if incident.recalled and day is None and today and age < (_NAMELESS if same_size else self._current):
            day = False
        where = self.places.where(incident.name)
        if where == "far":
            return Verdict.OTHER
        here = where in ("here", "around")
        if day is False or abs(gap or 0) > (_FIRST_GUESS if day and here else _SCALES_DIFFER):
            twin = same_size and where == "here"
            later = age < self._current and not (incident.recalled or incident.year) and ((gap or 0) < 0 or twin)
            if later and (
                where in ("here", "unsaid") or (where == "next door" and day is not False and age < _NAMELESS)
            ):
                return Verdict.AFTERSHOCK
            return Verdict.NAMESAKE if here else Verdict.OTHER
        if age >= self._current and not (
            day or (here and same_size) or (where == "here" and not self.places.only_wide)
        ):
            return Verdict.OTHER
        if here:
            sized = gap is not None and (where == "here" or abs(gap) < _SCALES_AGREE)
            return Verdict.CERTAIN if day or sized else Verdict.LIKELY
        if where == "next door":
            fresh = age < self._current and not HAN.search(
                incident.name
            )  # Chinese news recalls old quakes by name alone
            return Verdict.LIKELY if same_size or day or fresh else Verdict.OTHER
        if where == "unknown" and not same_size:  # English takes any capitalised word for a name
            return Verdict.OTHER if HAN.search(incident.name) or abs(gap or 0) > 0.35 else Verdict.UNNAMED
        return Verdict.LIKELY if same_size and where != "unsaid" else Verdict.UNNAMED

    def _on_day(self, incident: Incident, today: date | None) -> bool | None:
        """Whether it struck when the event did. Beside the event's own name, its time of day may be a slip."""
        day = names_day(incident.when, self.time.date(), today) if incident.when else None
        if incident.clock and day is not False and self.places.where(incident.name) == "next door":
            return names_time(incident.clock, self.time.astimezone(self.local_zone))
        return day

    def _gap(self, incident: Incident) -> float | None:
        return incident.magnitude - self.event.magnitude if incident.magnitude and self.event.magnitude else None

    def _date(self, moment: float | None) -> date | None:
        return None if moment is None else datetime.fromtimestamp(moment, self.zone).date()


def _stories_without_quake(title: str) -> list[str]:
    return [part for part in title.split() if not QUAKE.search(part)] if HAN.search(title) else []
