"""Sentences that say that nobody is missing any more."""

import re

from houfeng.quake.figures.model import Count

_LOST = "(?:失踪|失联|失去联[系络]|下落不明)"
_FOUND = (
    "(?:找到|找回|寻获|寻回|搜[寻救]到|获救|救出|发现|[取恢][得复]联[系络]|联系上|确认[^，]{0,2}(?:遇难|死亡|罹难|安全|"
    "平安|下落)|排除)"
)
_NONE = re.compile(
    rf"(?:无|没有|未有|(?<![\d,.十百千万])[0零])(?:人员?|群众)?(?:[伤死]亡[和及或、]|被困[和及或、])?{_LOST}|"
    rf"{_LOST}[^，\d]{{0,6}}?(?:清零|归零|[为至到][0零]|0人)|"
    rf"(?:(?:\d+|[一二两三四五六七八九十]+)[名位个])?{_LOST}[^，；]{{0,14}}?(?:全部|全数|悉数|均|都|"
    rf"皆)[^，；未没]{{0,5}}{_FOUND}|"
    rf"(?:最后|所有|全部)[^，；]{{0,6}}{_LOST}[^，；未没仍]{{0,20}}{_FOUND}|{_FOUND}了?(?:最后|所有|"
    rf"全部)[^，；]{{0,6}}{_LOST}|"
    r"(?i:\b(?:no ?(?:one|body|people|residents)(?: else)? (?:(?:is|was|are|were|remains?|still|now|reported|listed as|"
    r"left) )*"
    r"(?:missing|unaccounted)|no (?:more|further|remaining) (?:people )?missing|"
    r"(?:all|every\w*|last|final)\b[^,;]{0,30}\bmissing\b(?:(?!\bnot\b)[^,;]){0,40}\b(?:found|recovered|located|"
    r"rescued|accounted for)|"
    r"(?:found|recovered|located) (?:the body of )?(?:all|the (?:last|final))\b[^,;]{0,20}\bmissing|"
    r"missing\b[^,;]{0,20}\ball (?:been )?(?:found|recovered|located|accounted for)|"
    r"every(?:one|body) (?:is|has|had|was) (?:now |been )*accounted for))"
)
_WISHED = re.compile(r"(?:确保|争取|力争|希望|直到|尽快|是否|有|\b(?:until|hop\w+|not|if|whether)\b)[^，,]{0,8}$")
_SOME = re.compile(
    "学生|师生|游客|旅客|员工|工人|矿工|队员|公民|籍|(?i:student|tourist|hiker|worker|miner|national|citizen)"
)


def with_zero(sentence: str, counts: list[Count]) -> list[Count]:
    """The counts, with 0 missing in place of the number that was found."""
    match = _NONE.search(sentence)
    if not match or _WISHED.search(sentence, 0, match.start()):
        return counts
    others = [count for count in counts if count.end <= match.start() or count.start >= match.end()]
    if any(count.field == "missing" and count.start > match.start() for count in others):
        return others  # some were found, and others are still missing
    some = _SOME.search(sentence, max(match.start() - 6, 0), match.end())
    zero = Count(match.start(), match.end(), "missing", 0, "exact", group=some[0] if some else "")
    return sorted([*(count for count in others if count.field != "missing"), zero], key=lambda count: count.start)
