"""The name of an administrative area that changes. The gazetteer knows neither townships nor what is new.

Everyday words both name areas (幸福街道) and describe them (安置社区), so such a name needs evidence from the report.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from houfeng.text.places.mentions import mentions_in
from houfeng.topics.geo.evidence import RANKED
from houfeng.topics.geo.names import Name
from houfeng.topics.geo.speech import Tagged, tagged

_SUFFIX = "自治县|街道|社区|新区|开发区|高新区|[县区市镇乡村]"
_FURTHER = r"(?!撤)[^\W\d_]{2,3}(?:街道|社区|[县区镇乡村])"  # after which a suffix only ends an address
_DIVISION = rf"([^\W\d_]{{1,16}}?)({_SUFFIX})"
_OPENING = "[了为的]?(?:[县地]级|原)?[“「]?"
_OBJECTS = [
    re.compile(f"(?:{verbs}){_OPENING}{_DIVISION}(?!级|{_FURTHER})")
    for verbs in ("设立|新设(?!立)|增设|析置|改设", "撤[销消]|撤并")
]
_SUBJECT = re.compile(
    f"{_DIVISION}[”」]?(?:正式|[今昨][天日]|将|拟|获批|整建制)*"
    "(?:更名|改名|改叫|改设|升格|[挂揭]牌|成立|并入|划归|撤[县市乡镇村])"
)
_IN_NO_NAME = re.compile(rf"{RANKED.pattern}|^[个批些各多两几全我本]|[三四五]大|部分|若干|一些|所有|[有相]关|[的撤]")
_KINDS = {*_SUFFIX.split("|"), "城中村", "小城镇", "新城区", "新农村"}  # which jieba's dictionary may list as names
_LONE_WORDS = "的了在于由从对是为将把与及原起"
_ABOVE = re.compile(r"(?<=..)(?:自治区|[省市县区州盟])|县级|地级")  # the address before it


def find_division(title: str, story: str) -> Name | None:
    """The area that is set up, abolished or renamed: 设立和安县, 东山镇更名为…"""
    text = f"{title}\n{story[:300]}"
    for start, suffix, end, is_subject in _candidates(text):
        start += _address_in(text[start:end], suffix - start)
        if _is_a_name(text, start, suffix, end, is_subject):
            return Name(start, end, "admin")
    return None


def _candidates(text: str) -> Iterator[tuple[int, int, int, bool]]:
    """Where each starts, has its suffix and ends, and whether it stands before its verb."""
    for pattern in _OBJECTS:
        yield from ((found.start(1), *found.span(2), False) for found in pattern.finditer(text))
    for found in _SUBJECT.finditer(text):
        sentence = filter(_is_of_the_sentence, tagged(text, found.start(), max(found.start(), found.start(2) - 2)))
        yield max([found.start(), *(each.end for each in sentence)]), *found.span(2), True


def _is_of_the_sentence(each: Tagged) -> bool:
    """By jieba's tags: a verb, a word of time, a pronoun or a function word."""
    return each.word in _LONE_WORDS if len(each.word) == 1 else each.tag[0] in "vtrpucd" or each.word[-1] == "起"


def _address_in(words: str, suffix: int) -> int:
    """How many characters only say where the area is: 洛龙区 of 洛龙区幸福街道, 福建 of 福建沙县."""
    marked = (above.end() for above in _ABOVE.finditer(words[:suffix][:-2]))
    listed = (inner.start for outer, inner in pairwise(mentions_in(words)) if outer.end == inner.start < suffix)
    return max([0, *marked, *listed])


def _is_a_name(text: str, start: int, suffix: int, end: int, is_subject: bool) -> bool:
    name, stem, words = text[start:end], text[start:suffix], list(tagged(text, start, end))
    if name in _KINDS or _IN_NO_NAME.search(name) or text[:start][-1:].isdigit() or words[0].tag == "b":
        return False
    if words[0].is_proper:
        return True
    if len(stem) == 1 or len(words) == 1:  # 新社区, 建制镇
        return False
    if not any(len(each.word) > 1 and not each.is_proper for each in tagged(stem)):
        return True
    return (
        (is_subject and len(stem) == 2)  # a bare noun before its verb is a definite one
        or text[:start].endswith(("“", "「"))
        or len(re.findall(f"{re.escape(stem)}(?:{_SUFFIX})", text)) > 1
        or any(place.level == "county" and at == start for place, _, at in mentions_in(text))
    )
