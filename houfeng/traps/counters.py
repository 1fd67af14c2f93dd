"""Tells a site's clocks and counters from its data, by how their numbers move from one page to the next."""

import re
from collections import Counter
from collections.abc import MutableMapping
from typing import Any

from houfeng.traps.addresses import digest
from houfeng.traps.wording import SHORT, Line

_MOST_LINES = 60  # of one page that are followed
_MOST_NUMBERS = 4  # on a line
_SMALL_STEP = 200
_BESIDE_CONTENT = 2  # pages, after which a line is taken for part of the layout
_NUMBER = re.compile(r"\d[\d:.]*")
_COUNTS = re.compile(
    r"visit|views?\b|viewed|\bhits?\b|online|users|guests|quer(?:y|ies)|generated|render|served|request|memory|uptime"
    r"|took|elapsed|load|cache|counter|\bsec|访|訪|浏览|瀏覽|点击|點擊|阅读|在线|人气|耗时|用时|执行|查询"
)


def skeleton(line: Line) -> str:
    return _NUMBER.sub("#", line.plain)


class Counters:
    """For each short line with numbers, `state` has its last values, their time, and how often it stood by content."""

    def __init__(self, state: MutableMapping[str, Any]) -> None:
        self._state = state

    def among(self, site: str, lines: list[Line], now: float, beside_content: bool) -> set[Line]:
        """The lines that only count or tell the time. `beside_content`: the page has plenty that is new apart."""
        short = [line for line in lines if len(line.plain) <= SHORT and _NUMBER.search(line.plain)]
        repeats = Counter(map(skeleton, short))
        found = set()
        for line in [line for line in short if repeats[skeleton(line)] == 1][-_MOST_LINES:]:
            numbers = _NUMBER.findall(line.plain)
            if len(numbers) > _MOST_NUMBERS:
                continue
            key = f"{site} counter {digest(skeleton(line))}"
            before, then, rich_pages = self._state.get(key, (None, 0.0, 0))
            self._state[key] = numbers, now, min(rich_pages + beside_content, _BESIDE_CONTENT)
            counts = _COUNTS.search(line.plain) is not None
            steps = zip(before or (), numbers, strict=False)
            ticks = before is not None and all(_ticks(old, new, now - then, counts) for old, new in steps)
            if rich_pages == _BESIDE_CONTENT or (ticks and (counts or ":" in line.plain)):
                found.add(line)
        return found


def _ticks(old: str, new: str, elapsed: float, counts: bool) -> bool:
    if old == new:
        return True
    if ":" in old and ":" in new:
        return abs((_seconds(new) - _seconds(old)) % 86_400 - elapsed) <= 61
    return counts and ":" not in old + new and abs(float(new) - float(old)) <= _SMALL_STEP


def _seconds(time: str) -> float:
    return sum(float(part) * unit for part, unit in zip(time.split(":"), (3600, 60, 1), strict=False))
