"""Dates and times as people and sites spell them, turned into ISO 8601.

The result is as precise as the spelling: a date, or a time to the second, with a zone only if one was given.
A partial date (5月9日, 昨晚, last month) is read by `find_partial_dates`, and completed from the day it was written.
"""

import re
import unicodedata
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from typing import Literal, NamedTuple

from houfeng.text.relative_dates import DAYS, YEARS, day_named, month_after

DateOrder = Literal["dmy", "mdy", "ymd"]

_MONTH_NAMES = (
    "jan january januar jänner janvier janv enero gennaio janeiro januari",
    "feb february februar février févr febrero febbraio fevereiro februari",
    "mar march märz mär mrz mars marzo março maart",
    "apr april avril abril aprile",
    "may mai mayo maggio maio mei",
    "jun june juni juin junio giugno junho",
    "jul july juli juillet juil julio luglio julho",
    "aug august août agosto augustus",
    "sep sept september septembre septiembre settembre setembro",
    "oct october okt oktober octobre octubre ottobre outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember décembre déc diciembre dicembre dezembro",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# CST and IST are left out: each names several zones.
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "HKT": 8, "SGT": 8, "JST": 9}
_ZONES |= {"KST": 9, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_NUMERALS = str.maketrans("〇○OΟ零一二三四五六七八九", "00000123456789")
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_YEAR = r"(?P<y>(?:19|20)\d\d)"
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<!\d){_YEAR} ?(?:[-/.年]|(?<=\d) ) ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?)(?: ?[日号號]|(?=\d\d:\d\d|\D|$))",
        r"(?P<y>[二一][〇○OΟ零九][〇○OΟ零一二三四五六七八九]{2})年"
        r"(?P<m>[十一二三四五六七八九]{1,2})月(?P<d>[十一二三四五六七八九]{1,3})日",
        r"(?<!\d)(?P<roc>1[0-4]\d|(?<=民[國国])\d\d) ?[-/.年] ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?)(?![\d.])(?: ?日)?",
        rf"(?<!\d)(?P<d>\d\d?)(?:st|nd|rd|th|er|\.)?[ -]?(?:of |de )?{_NAME},?[ -]?(?:de )?{_YEAR}(?!\d)",
        rf"\b{_NAME} ?(?P<d>\d\d?)(?:st|nd|rd|th)?,? {_YEAR}(?!\d)",
        rf"(?<![\d.])(?P<a>\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?)(?P=mark) ?{_YEAR}(?!\d)",
        rf"^{_YEAR}(?P<m>[01]\d)(?P<d>[0-3]\d)(?=$|[T ]|\d{{4}}$|\d{{6}}$)",
    )
]
MAY_BE_DATED = re.compile(r"[\d月](?:(?<=\d)\d|(?<=月)[十一二三四五六七八九]{1,3}日)")  # in `plain` text or other
_SHORT_YEAR = re.compile(r"(\d\d?)([-/. ])(\d\d?|[^\W\d_]{3,9})\2(\d\d?)(?=$|[ ,])")
_C_TIME = re.compile(r"^\w{3} (\w{3} \d\d?) (\d\d:\d\d:\d\d.*) (\d{4})$")
_WEEKDAY = (
    r"\(?(?:星期|周|週)[一二三四五六日天]\)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?"
)
_CLOCK = re.compile(
    rf"(?:[ ,T|/·@_–-]|at|um|à|{_WEEKDAY}){{0,5}}(?P<half>上午|下午|晚上|凌晨|中午)? ?"
    r"(?P<h>[012]?\d)(?:[:时時点點]|\.(?=\d\d Uhr))(?P<m>[0-5]?\d)分?(?::?(?P<s>[0-5]\d)秒?(?:[.,]\d+)?)?"
    r"(?: ?(?P<ap>[ap])\.?m\b\.?| Uhr)?"
    r"(?: ?(?:GMT|UTC)?(?P<sign>[+-])(?P<zh>[01]\d|\d(?!\d))(?::?(?P<zm>[0-5]\d))?(?![\d:])"
    rf"| ?(?P<zone>{'|'.join(_ZONES)})\b)?",
    re.I,
)
_PACKED_CLOCK = re.compile(r"(?<=^\d{8})T?(\d\d)(\d\d)(\d\d)?(?!\d)")
_FILLER = re.compile(rf"{_WEEKDAY}|北京时间|(?:中華)?民[國国]|\bCST\b|\(.*\)|[\s,.']", re.I)
_MONTHS_AWAY = {"上": -1, "本": 0, "下": 1, "last": -1, "this": 0, "next": 1}
_HAN_NUMBER = "[一二三四五六七八九十]"
_ENGLISH = "|".join(sorted({*(n for names in _MONTH_NAMES for n in names.split()[:2]), "sept"}, key=len, reverse=True))
_DAY_NUMBER = r"(?P<d>[0-3]?\d)(?:st|nd|rd|th)?\b"
_PARTIAL = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<word>{'|'.join(DAYS)})",
        r"(?=[\d一二三四五六七八九十去前今明后上本下年])(?<![\d.一二三四五六七八九十])"
        r"(?:(?P<y>(?:19|20)\d\d|[一二][〇零九][〇零一二三四五六七八九]{2}"
        r"|[去今明后]|(?<![此之目日年])前)年 ?|(?P<this_year>年)(?=[底内]))?"
        rf"(?:(?:(?P<m>1[0-2]|0?[1-9]|{_HAN_NUMBER}{{1,2}}) ?|(?P<away>[上本下])个?)月份? ?)?"
        rf"(?:(?P<d>[0-3]?\d|(?<=月){_HAN_NUMBER}{{1,3}}|[二三]?十{_HAN_NUMBER}?) ?"
        r"(?:日|号(?![线楼路桥门洞院机公文台])))?",
        rf"\b(?P<name>{_ENGLISH})\b\.? (?:{_DAY_NUMBER}(?:,? {_YEAR})?|(?P<only_year>(?:19|20)\d\d))",
        rf"\b{_DAY_NUMBER} (?:of )?(?P<name>{_ENGLISH})\b(?:,? {_YEAR})?",
        rf"(?:(?<=in )|(?<=last )|^)(?P<name>{_ENGLISH})\b(?! \d)",
        r"\b(?P<away>last|this|next) month\b|\b(?P<y>last year)\b",
        r"(?<![\d.])(?P<m>1[0-2]|[1-9])[·•・](?P<d>[0-3]?\d)(?!\d)",
    )
]
_DATELINE = re.compile("[电讯]|消息")


class Found(NamedTuple):
    iso: str
    start: int
    end: int


class PartialDate(NamedTuple):
    """What a text says of a day; None for each part that it leaves out."""

    year: int | None
    month: int | None
    day: int | None
    start: int
    end: int
    is_dateline: bool  # 5月9日电: the day of the report, not of what it tells

    def fits(self, day: date) -> bool:
        return all(part in (None, whole) for part, whole in zip(self[:3], day.timetuple()[:3], strict=True))

    def complete(self, today: date | None, ahead: bool = False, slack: bool = False) -> str | None:
        """ISO 8601, as fine as the words: the last such time up to `today`, or the next one if `ahead`.

        With `slack`, one that lies a little after `today` stays there, as headlines omit "will".
        """
        year, month, day = self[:3]
        if not year:
            if today is None:
                return None
            if month:
                past = (month, day or 0) < (today.month, today.day if day else 0)
                coming = month > today.month + 2 if slack else (month, day or 0) > (today.month, today.day)
                year = today.year + (past and (month < today.month or not slack) if ahead else -coming)
            elif day:
                shift = day < today.day if ahead else -(day > today.day + 10 * slack)
                if day > monthrange(*month_after(today, shift))[1]:  # 30日, written on 2 March
                    shift += 1 if ahead else -1
                year, month = month_after(today, shift)
        with suppress(ValueError):  # 2月30日
            return date(year or 0, month or 1, day or 1).isoformat()[: 4 if not month else 10 if day else 7]
        return None


class AmbiguousDate(ValueError):
    """A spelling such as 01/02/2024, which means different days in different countries."""


def plain(text: str) -> str:
    """The form that `find_dates` reads: half-width, with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def find_dates(text: str, order: DateOrder | None = None) -> list[Found]:
    """The dates in a `plain` text, from left to right. Without an `order`, ambiguous ones are left out."""
    found = [
        (moment, match.start(), end)
        for match, moments, end in _readings(text, order)
        for moment in moments
        if len(moments) == 1
    ]
    return sorted((Found(*each) for each in found), key=lambda each: each.start)


def parse_date(value: str | float, order: DateOrder | None = None) -> str:
    """A value that is a date and nothing else. Raises ValueError, or AmbiguousDate if it needs an `order`."""
    text = plain(str(value))
    if re.fullmatch(r"\d{5}([.,]\d+)?|\d{9,10}(\.\d+)?|1\d{12}", text):
        return _from_count(float(text.replace(",", ".")))
    if month := re.fullmatch(rf"{_YEAR}(?:年|-(0[1-9]|1[0-2])|年(0?[1-9]|1[0-2])月)?", text):
        return "-".join(part.zfill(2) for part in month.groups() if part)
    text = _PACKED_CLOCK.sub(lambda clock: " " + ":".join(filter(None, clock.groups())), _C_TIME.sub(r"\1 \3 \2", text))
    if short := _SHORT_YEAR.match(text):
        text = _with_century(short, order) + text[short.end() :]
    for match, moments, end in _readings(text, order):
        if len(moments) > 1:
            raise AmbiguousDate(f"{value!r} may be {' or '.join(moments)}")
        if not _FILLER.sub("", text[: match.start()] + " " + text[end:]):
            return moments[0]
    raise ValueError(f"{value!r} is no date")


def find_partial_dates(folded: str, today: date | None = None) -> list[PartialDate]:
    """The days, months and years that a folded text names, from left to right.

    Words such as 昨晚, 上月 and 去年 need `today`, the day on which it was written, and are left out without it.
    """
    found: list[PartialDate] = []
    matches = (match for pattern in _PARTIAL for match in pattern.finditer(folded) if match[0])
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if (not found or match.start() >= found[-1].end) and (parts := _parts(match.groupdict(), today)):
            found.append(PartialDate(*parts, *match.span(), bool(_DATELINE.match(folded, match.end()))))
    return found


def day_of(published: str | None) -> date | None:
    """The day of an ISO 8601 date or time, in its own zone; None if it has none."""
    with suppress(ValueError):
        return date.fromisoformat((published or "")[:10])
    return None


def timestamp(iso: str, zone: timezone = UTC) -> float:
    """Seconds since the epoch at which a result of `parse_date` begins. One without a zone is taken to be in `zone`."""
    moment = datetime.fromisoformat(iso + "-01-01"[max(len(iso) - 4, 0) :])
    return moment.replace(tzinfo=moment.tzinfo or zone).timestamp()


def _parts(said: dict[str, str], today: date | None) -> tuple[int | None, int | None, int | None] | None:
    written = (said.get("y") or said.get("only_year") or "").translate(_NUMERALS)
    year = int(written) if written.isdigit() else None
    month = _MONTHS.get(said.get("name") or "") or _number(said.get("m") or "") or None
    day = _number(said.get("d") or "") or None
    if said.get("word") or said.get("away") or said.get("this_year") or (written and not year):
        if today is None:
            return None
        if said.get("word"):
            return day_named(said["word"], today).timetuple()[:3]
        if said.get("away"):
            return *month_after(today, _MONTHS_AWAY[said["away"]]), day
        year = today.year + YEARS.get(written, YEARS.get(f"{written}年", 0))
    return (year, month, day) if (year or month or day) and (month or 0) <= 12 and (day or 0) <= 31 else None


def _from_count(count: float) -> str:
    if count >= 1e5:  # Unix time, in seconds or milliseconds
        return datetime.fromtimestamp(int(count / 1000 if count > 1e11 else count), UTC).isoformat()
    moment = datetime(1899, 12, 30) + timedelta(seconds=round(count * 86400))  # Excel's days
    return moment.date().isoformat() if count.is_integer() else moment.isoformat()


def _with_century(short: re.Match[str], order: DateOrder | None) -> str:
    first, mark, middle, last = short.groups()
    if order is None and middle.isdigit() and mark != ".":
        raise AmbiguousDate(f"{short[0]!r} does not show which number is the year")
    year = int(first if order == "ymd" else last)
    year += 2000 if year < 69 else 1900
    return mark.join((str(year), middle, last) if order == "ymd" else (first, middle, str(year)))


def _readings(text: str, order: DateOrder | None) -> Iterator[tuple[re.Match[str], list[str], int]]:
    """Each spelled date, what it may mean, and where it ends."""
    for spelling in _SPELLINGS if MAY_BE_DATED.search(text) else ():
        for match in spelling.finditer(text):
            if days := _days(match.groupdict(), order):
                clock = _CLOCK.match(text, match.end())
                time = _time(clock) if clock else ""
                yield match, [day + time for day in days], clock.end() if clock and time else match.end()


def _days(parts: dict[str, str], order: DateOrder | None) -> list[str]:
    year = int(parts["roc"]) + 1911 if "roc" in parts else int(parts["y"].translate(_NUMERALS))
    if "name" in parts:
        pairs = [(_MONTHS.get(parts["name"].lower(), 0), int(parts["d"]))]
    elif "a" in parts:
        pairs = [(int(parts["b"]), int(parts["a"])), (int(parts["a"]), int(parts["b"]))]
    else:
        pairs = [(_number(parts["m"]), _number(parts["d"]))]
    days = []
    for month, day in dict.fromkeys(pairs):
        try:
            days.append(date(year, month, day).isoformat())
        except ValueError:
            continue
    if len(days) == 2 and (order in ("dmy", "mdy") or parts["mark"] == "."):  # with points, the day comes first
        return [days[order == "mdy"]]
    return days


def _number(text: str) -> int:
    tens, ten, units = text.translate(_NUMERALS).partition("十")
    return int(tens or 1) * 10 + int(units.strip("十") or 0) if ten and "十" not in units else int(tens or 0)


def _time(clock: re.Match[str]) -> str:
    hour, half = int(clock["h"]), (clock["ap"] or clock["half"] or "").lower()
    if half in ("p", "下午", "晚上") or (half == "中午" and hour < 3):
        hour = hour % 12 + 12
    elif half in ("a", "上午", "凌晨") and hour == 12:
        hour = 0
    if hour > 23:
        return ""
    zone = ""
    if clock["sign"]:
        zone = f"{clock['sign']}{int(clock['zh']):02}:{clock['zm'] or '00'}"
    elif clock["zone"]:
        zone = f"{_ZONES[clock['zone'].upper()]:+03}:00"
    return f"T{hour:02}:{int(clock['m']):02}:{clock['s'] or '00'}{zone}"
