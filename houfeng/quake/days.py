"""Which day or time words such as 16号, 去年5月, 昨晚10时, "4·25" or "3 p.m. Monday" mean."""

import re
from datetime import date, datetime, time, timedelta

from houfeng.quake.figures import numbers
from houfeng.quake.figures.attribution import CLOCK_CHINESE
from houfeng.text.dates import find_partial_dates
from houfeng.text.relative_dates import DAYS

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CLOCK_ENGLISH = re.compile(r"\b(?P<hour>\d\d?)(?:[:.](?P<minutes>\d\d))? ?(?P<part>[ap](?=\.?m)|(?<=:\d\d))")
_LATE = re.compile("下午|晚|夜|^p$")
_PARTS_END = {
    "凌晨": 6,
    "早": 9,
    "晨": 9,
    "上午": 12,
    "morning": 12,
    "中午": 13,
    "下午": 18,
    "afternoon": 18,
    "noon": 12,
}
_CLOCKS_DIFFER = timedelta(hours=1)  # a page is often dated a little before the time up to which it counts


def names_day(words: str, day: date, today: date | None) -> bool | None:
    """None if the words, written `today`, leave it open. A day either way is allowed, for time zones."""
    words = re.sub(r"^(\d\d?)\.(\d\d?)$", r"\1·\2", words.lower())
    near = [day + timedelta(shift) for shift in (-1, 0, 1)]
    if words in _WEEKDAYS:
        if any(each.weekday() == _WEEKDAYS.index(words) for each in near):
            return True if today and (today - day).days <= 8 else None
        return False
    said = next(iter(find_partial_dates(f"{words}年" if words.isdecimal() else words, today)), None)
    if said is None:
        return None
    if not any(map(said.fits, near)):
        return False
    if today and not said.year and (today - day).days > (366 if said.month else 31):
        return None if "·" in words else False
    return True if said.day or (said.month and said.year) or words in DAYS else None


def names_time(words: str, moment: datetime) -> bool | None:
    """Whether a time of day may be that moment. Minutes are the same in any zone; an hour is in `moment`'s."""
    clock = CLOCK_CHINESE.search(words)
    if clock is None:
        return None
    if minute := clock["minute"] or clock["minutes"]:
        return (numbers.chinese(minute) - moment.minute + 2) % 15 <= 4
    return (numbers.chinese(clock["hour"]) - moment.hour + 1) % 12 <= 2


def counted_until(words: str, published: datetime, struck: float) -> tuple[datetime, str] | None:
    """The latest time that the words after 截至 or "as of" may mean, and it in ISO 8601, as fine as they are."""
    words = words.lower()
    day, clock = _day(words, published.date()), _clock(words)
    if clock is None:
        if day is None:
            return None
        hours = next((hour for part, hour in _PARTS_END.items() if part in words), 24)
        end = datetime.combine(day, time(), published.tzinfo) + timedelta(hours=hours, seconds=-1)
        return min(end, published), day.isoformat()
    moment = datetime.combine(day or published.date(), time(), published.tzinfo) + clock
    afternoon = moment + timedelta(hours=12)  # 4时30分 may leave out the 下午
    if clock < timedelta(hours=12) and moment.timestamp() < struck < afternoon.timestamp() <= published.timestamp():
        moment = afternoon
    if day is None and moment > published + _CLOCKS_DIFFER:
        moment -= timedelta(days=1)
    return min(moment, published + _CLOCKS_DIFFER), moment.isoformat(timespec="seconds")


def _day(words: str, today: date) -> date | None:
    words = re.sub(r"(?<![十\d月])([一二三四五六七八九])(?=[日号])", lambda day: str(numbers.chinese(day[1])), words)
    if said := next((each for each in find_partial_dates(words, today) if each.day), None):
        whole = said.complete(today + timedelta(1))  # the outlet may be a day ahead of the event's zone
        return date.fromisoformat(whole) if whole else None
    weekday = next((at for at, name in enumerate(_WEEKDAYS) if name in words), None)
    if chinese := re.search("(?:周|星期)([一二三四五六日天])", words):
        weekday = min("一二三四五六日天".index(chinese[1]), 6)
    if weekday is not None:
        return today - timedelta((today.weekday() - weekday) % 7)
    return today if re.search("今|当[天日晚]|today", words) else None


def _clock(words: str) -> timedelta | None:
    match = CLOCK_CHINESE.search(words) or _CLOCK_ENGLISH.search(words)
    if match is None:
        return None
    said = match.groupdict("")
    hour, part = int(numbers.chinese(said["hour"])), said["part"]
    minute = 30 if said.get("half") else int(numbers.chinese(said.get("minute") or said["minutes"] or "0"))
    if hour < 12 and (_LATE.search(part) or (part == "中午" and hour < 3)):
        hour += 12
    elif hour == 12 and part not in ("", "p", "上午", "中午", "下午"):
        hour = 24 if _LATE.search(part) else 0
    return timedelta(hours=hour, minutes=minute) if hour <= 24 and minute < 60 else None
