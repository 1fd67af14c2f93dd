"""Sentences that say that the missing were found, or that nobody is missing."""

import re

from msgspec.structs import replace

from houfeng.quake.figures.model import Count

_LOST = "(?:失踪|失联|失去联[系络]|下落不明)"
_FOUND = (
    "(?:找到|找回|寻获|寻回|搜[寻救]到|获救|救出|发现|查明|核实下落|[取恢][得复]联[系络]|联系上|脱[险困]|排除|"
    "(?:确[认定]|证实)[^，]{0,2}(?:遇难|死亡|罹难|安全|平安|下落))"
)
_FOUND_ENGLISH = r"(?:found|recovered|located|rescued|(?<!un)accounted for)"
_NONE = re.compile(
    rf"(?:无|没有|未有|(?<![\d,.十百千万])[0零])(?:人员?|群众)?(?:[伤死]亡[和及或、]|被困[和及或、])?{_LOST}|"
    rf"{_LOST}[^，\d]{{0,6}}?(?:清零|归零|[为至到][0零]|0人)|"
    rf"{_LOST}[^，；]{{0,14}}?(?:全部|全数|悉数|均|都|皆)[^，；未没]{{0,5}}{_FOUND}|"
    rf"(?:最后|所有|全部)[^，；]{{0,6}}{_LOST}[^，；未没仍]{{0,20}}{_FOUND}|"
    rf"{_FOUND}了?[^，；]{{0,8}}(?:最后|所有|全部)[^，；]{{0,6}}{_LOST}|"
    r"(?i:\b(?:no ?(?:one|body|people|residents)(?: else)? "
    r"(?:(?:is|was|are|were|remains?|still|now|reported|listed as|left) )*(?:missing|unaccounted)|"
    r"no (?:more|further|remaining) (?:people )?missing|"
    rf"(?:all|every\w*|last|final)\b[^,;]{{0,30}}\bmissing\b(?:(?!\bnot\b)[^,;]){{0,40}}\b{_FOUND_ENGLISH}|"
    rf"{_FOUND_ENGLISH} (?:the bod\w+ of )?(?:all|the (?:last|final))\b[^,;]{{0,20}}\bmissing|"
    rf"missing\b[^,;]{{0,20}}\ball (?:been )?{_FOUND_ENGLISH}|"
    r"(?:every(?:one|body)|all (?:residents|people)) (?:is|are|has|have|had|was|were) (?:now |been )*accounted for))"
)
_THEN_FOUND = re.compile(
    rf"[^\d一二两三四五六七八九十未没仍尚；]{{0,16}}?{_FOUND}|(?:(?!\b(?:not|still|"
    rf"yet)\b)[^\d;]){{0,40}}\b{_FOUND_ENGLISH}"
)
_SEARCHING = re.compile(r"搜[救寻索]|救援|正在|(?i:rescuers|search|crews|teams)")
_LAST = re.compile("最后|(?i:last|final)")
_WISHED = re.compile(r"(?:确保|争取|力争|希望|直到|尽快|是否|有|\b(?:until|hop\w+|not|if|whether)\b)[^，,]{0,8}$")
_SOME = re.compile(
    "学生|师生|游客|旅客|员工|工人|矿工|队员|公民|籍|(?i:student|tourist|hiker|worker|miner|national|citizen)"
)


def with_recoveries(sentence: str, counts: list[Count]) -> list[Count]:
    """The counts, with those of the missing who were found marked so, or with 0 for none."""
    missing = [count for count in counts if count.field == "missing"]
    match = _NONE.search(sentence)
    if match is None or _WISHED.search(sentence, 0, match.start()):
        found = _THEN_FOUND.match(sentence, missing[-1].end) if missing else None
        if (
            found
            and not _SEARCHING.search(found[0])
            and all(count.field != "dead" or count.start > found.start() for count in counts)
        ):
            return [replace(count, extent="found") if count is missing[-1] else count for count in counts]
        return counts
    if missing and missing[-1].start >= match.end():  # some were found, and others are still missing
        return [count for count in counts if count.field != "missing" or count is missing[-1]]
    some = _SOME.search(sentence, max(match.start() - 6, 0), match.end())
    none = Count(match.start(), match.end(), "missing", 0, "exact", group=some[0] if some else "")
    if missing and missing[-1].end > match.start() and not _LAST.search(sentence):
        none = replace(none, value=missing[-1].value, extent="found")
    others = [count for count in counts if count.field != "missing" and not match.start() <= count.start < match.end()]
    return sorted([*others, none], key=lambda count: count.start)
