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
_TOTALS = re.compile(
    r"visit|views?\b|viewed|\b(?:hits?|reads|comments?|replies|likes)\b|counter|uptime|request|besuch|посе[тщ]"
    r"|访|訪|浏览|瀏覽|閲覧|点击|點擊|阅读|人气|评论|回复"
)
_GAUGES = re.compile(
    r"online|users|guests|quer(?:y|ies)|generated|render|served|memory|took|elapsed|load|cache|\bsec|在线|耗时|用时|执行|查询"
)
_EMPTY = re.compile(
    r"\b(?:nothing|not found|empty|no (?:more|\w+ (?:found|yet)|results|entries|items|posts|records|events|data))\b"
    r"|^none$|暂无|暫無|没有(?:找到|相关|更多|数据|记录|内容)"
)


def says_it_is_empty(lines: list[Line]) -> bool:
    return any(len(line.plain) <= SHORT and _EMPTY.search(line.plain) for line in lines)


def is_total(line: Line) -> bool:
    return len(line.plain) <= SHORT and bool(_NUMBER.search(line.plain) and _TOTALS.search(line.plain))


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
        found, empty = set(), says_it_is_empty(lines)
        for line in [line for line in short if repeats[skeleton(line)] == 1][-_MOST_LINES:]:
            numbers = _NUMBER.findall(line.plain)
            if len(numbers) > _MOST_NUMBERS:
                continue
            key = f"{site} counter {digest(skeleton(line))}"
            before, then, rich_pages = self._state.get(key, (None, 0.0, 0))
            self._state[key] = numbers, now, min(rich_pages + beside_content, _BESIDE_CONTENT)
            least = -_SMALL_STEP if _GAUGES.search(line.plain) else 0 if empty or is_total(line) else None
            steps = zip(before or (), numbers, strict=False)
            ticks = before is not None and all(_ticks(old, new, now - then, least) for old, new in steps)
            if rich_pages == _BESIDE_CONTENT or (ticks and (least is not None or ":" in line.plain)):
                found.add(line)
        return found


def _ticks(old: str, new: str, elapsed: float, least: float | None) -> bool:
    """`least` is the lowest step that the number takes if it is a counter; None if nothing suggests that it is."""
    if old == new:
        return True
    if ":" in old and ":" in new:
        return abs((_seconds(new) - _seconds(old)) % 86_400 - elapsed) <= 61
    return least is not None and ":" not in old + new and least <= float(new) - float(old) <= _SMALL_STEP


def _seconds(time: str) -> float:
    return sum(float(part) * unit for part, unit in zip(time.split(":"), (3600, 60, 1), strict=False))
