"""Telling a copy from the same words with new figures."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import timezone
from functools import lru_cache
from typing import Any

from rapidfuzz.distance import Levenshtein

from houfeng.quake.figures import Field, Report, numbers
from houfeng.quake.records import source_of, time_of
from houfeng.text.duplicates.similarity import MAX_COMPARED, Fields
from houfeng.text.places import find_places
from houfeng.text.words import fold

_CHINESE, _ENGLISH = re.compile(numbers.CHINESE), re.compile(rf"\b{numbers.ENGLISH}")
_NUMERALS = re.compile(r"[\d零一二两兩三四五六七八九十百千万萬亿億]")
_SPELLED = re.compile(r"[a-z] [a-z]")
_CLAUSE = 60  # bytes
_LEAD = 80  # characters


def fields_of(record: Mapping[str, Any], zone: timezone) -> Fields:
    """A record as it is compared. `zone` is for bare times."""
    return Fields(record.get("text") or "", record.get("title") or "", time_of(record, zone), source_of(record))


def is_update(a: Fields, b: Fields) -> bool:
    """Whether one of two records that are alike has news that the other lacks.

    It has if it replaces a figure of the other, or comes later and adds one. A figure that is merely cut, or
    spoiled in a text full of such damage, is no news. Two notices on one form differ in places or in many numbers.
    """
    if a.text[:_LEAD] != b.text[:_LEAD] and _is_elsewhere(a.text, b.text) and _is_elsewhere(b.text, a.text):
        return True
    x, y = f"{a.title}\n{a.text}"[:MAX_COMPARED], f"{b.title}\n{b.text}"[:MAX_COMPARED]
    if x == y or (_NUMERALS.findall(x) == _NUMERALS.findall(y) and not _SPELLED.search(x)):
        return False
    in_a, in_b = _numbers(x), _numbers(y)
    only_a, only_b = in_a - in_b, in_b - in_a
    if min(only_a.total(), only_b.total()) >= max(3, min(in_a.total(), in_b.total()) / 2):
        return True
    if not (only_a or only_b):
        return False
    stated_a, stated_b = _stated(x), _stated(y)
    new_a = {(field, value) for field, value in stated_a - stated_b if value in only_a}
    new_b = {(field, value) for field, value in stated_b - stated_a if value in only_b}
    order = 0 if a.published is None or b.published is None else a.published - b.published
    if (new_a or new_b) and _is_garbled(x, y):
        spoiled = [
            (p, q) for p in only_a for q in only_b if _may_be_spoiled(*((q, p) if order > 0 else (p, q)), not order)
        ]
        new_a = {(field, value) for field, value in new_a if all(value != p for p, _ in spoiled)}
        new_b = {(field, value) for field, value in new_b if all(value != q for _, q in spoiled)}
    fields_a, fields_b = ({field for field, _ in new} for new in (new_a, new_b))
    if fields_a & fields_b:
        return True
    if order:
        return bool((fields_a if order > 0 else fields_b) - {"magnitude"})
    return bool((fields_a | fields_b) - {"magnitude"}) and abs(len(x.encode()) - len(y.encode())) <= _CLAUSE


def _is_garbled(x: str, y: str) -> bool:
    """Whether the texts differ in stray characters, as after a bad scan, more than in words, as after an editor."""
    changes = (each for each in Levenshtein.opcodes(x, y) if each.tag != "equal")
    edits = [x[each.src_start : each.src_end] + y[each.dest_start : each.dest_end] for each in changes]
    stray = sum(len(edit) <= 2 and not _NUMERALS.search(edit) for edit in edits)
    return stray >= max(3, len(edits) / 2)


def _may_be_spoiled(first: float, second: float, either_way: bool) -> bool:
    """Whether the second number is the first with digits lost or changed places."""
    whole, part = (Counter(f"{number:f}".rstrip("0").replace(".", "")) for number in (first, second))
    return part <= whole or (either_way and whole <= part)


def _is_elsewhere(text: str, other: str) -> bool:
    """Whether the other text lacks most of the places in this one's first sentence."""
    lead = fold(text[:_LEAD]).partition("。")[0]
    names = {lead[mention.start : mention.start + 2] for mention in find_places(lead)}
    absent = [name for name in names if name not in other]
    return len(absent) > len(names) / 2 and sum(name not in fold(other) for name in absent) > len(names) / 2


@lru_cache(maxsize=256)
def _numbers(text: str) -> Counter[float]:
    text = fold(text)
    english = _ENGLISH.findall(text) if _SPELLED.search(text) else []
    spelled = [numbers.english(found) for found in english if found[-1].isalpha()]
    return Counter([*spelled, *map(numbers.chinese, _CHINESE.findall(text))])


@lru_cache(maxsize=256)
def _stated(text: str) -> set[tuple[Field, float]]:
    report = Report("", text)
    figures = [*(figure for _, figure in report.counts()), *report.magnitudes()]
    return {(figure.field, figure.value) for figure in figures}
