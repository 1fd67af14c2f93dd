"""The items of a situation report besides the toll. Each is the best sentence that states it, or is left out."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from houfeng.quake.summary.present import Present
from houfeng.quake.summary.sentences import FEW, Reader, Sentence
from houfeng.quake.summary.topics import MENDED, TOPICS
from houfeng.quake.themes.dictionary import Theme
from houfeng.text.keywords import CHINESE

QUAKE = ("epicentre", "depth", "intensity", "aftershocks")
IMPACT = ("affected", "trapped", "houses", "roads", "power", "communications", "loss")
RESPONSE = ("response", "forces", "supplies")
FACTS = (*QUAKE, *IMPACT, *RESPONSE)

_PAGES = 30  # that are read for one topic
_PART = 0.5  # a running total that is below this share of an earlier one is some area's or agency's part
_MOSTLY = 0.5  # of a sentence
_CHANGED = re.compile("[提升调]升?至|调整为|提[升高]为|终止|raised|upgraded")
_MONEY = ("loss", "donations")
_ORIGIN = ("epicentre", "depth")


def stating(reader: Reader, themes: Mapping[str, list[Theme]], quoted: Sequence[int]) -> dict[str, list[Sentence]]:
    """For each topic, the sentences that state it: on pages with its themes, the newest, and the `quoted` slots."""
    latest, found = reader.index.newest(), {}
    for name in TOPICS:
        origin = name in _ORIGIN  # where and how deep it struck is told by the first pages; all else by the last
        holders = reader.index.holders(themes[name], newest_first=not origin)
        slots = dict.fromkeys([*holders[:_PAGES], *(latest[-_PAGES:] if origin else latest[:_PAGES]), *quoted])
        told = [each for slot in slots for each in reader.sentences(slot) if name in each.topics]
        found[name] = [
            each for each in told if (each.main_shock and "aftershocks" not in each.topics if origin else each.touches)
        ]
    return found


def best(name: str, sentences: list[Sentence], present: Present, language: str) -> Sentence | None:
    """Of a fixed fact, the value that most stories give; of any other, the newest that is not just a part."""
    course, known = TOPICS[name].course, sentences
    sentences = [each for each in known if each.quotable and (each.is_pointed or name in _ORIGIN)]
    sentences = [each for each in sentences if present.agrees(each) and not is_outgrown(name, each, known)]
    amounts = {each: each.topics[name].amount or 0 for each in sentences}
    if course == "count":
        counted = [each for each in sentences if amounts[each] >= max(FEW, _PART * max(amounts.values()))]
        sentences = counted or [each for each in sentences if each.placed and name != "forces"]
    elif course == "state":
        sentences = list(filter(_is_firm, sentences)) or sentences
    if not sentences:
        return None
    if course == "fixed":
        votes = Counter(amounts.values())
        sentences = [each for each in sentences if votes[amounts[each]] == max(votes.values())]

    def merit(each: Sentence) -> tuple[float, ...]:
        readable = bool(CHINESE.search(each.text)) == (language == "zh")
        if course == "fixed":
            return readable, each.placed, each.prior, -(each.time or 0)
        return each.time or 0, readable, amounts[each], each.prior

    return max(sentences, key=merit)


def _is_firm(sentence: Sentence) -> bool:
    return sentence.is_counted or sentence.focus > _MOSTLY or bool(MENDED.search(sentence.folded))


def is_outgrown(name: str, sentence: Sentence, others: list[Sentence]) -> bool:
    """Whether another sentence, quotable or not, has counted over twice as many: this one is then older, or a part.

    Sums of money may be in different currencies, so only a later one counts.
    """
    amount = sentence.topics[name].amount
    if name == "response":  # a later report may still tell of the first level
        return not _CHANGED.search(sentence.folded) and any(_CHANGED.search(each.folded) for each in others)
    if TOPICS[name].course != "count" or amount is None:
        return False
    rivals = (each for each in others if name not in _MONEY or (each.time or 0) > (sentence.time or 0))
    return any(amount < _PART * (each.topics[name].amount or 0) for each in rivals)
