"""The items of a situation report besides the toll. Each is the best sentence that states it, or is left out."""

from collections import Counter
from collections.abc import Iterator, Mapping

from houfeng.quake.summary.present import Present
from houfeng.quake.summary.sentences import FEW, Reader, Sentence
from houfeng.quake.summary.topics import MENDED, TOPICS
from houfeng.quake.themes.dictionary import Theme
from houfeng.text.keywords import CHINESE

QUAKE = ("epicentre", "depth", "intensity", "aftershocks")
IMPACT = ("affected", "trapped", "houses", "roads", "power", "communications", "loss")
RESPONSE = ("response", "forces", "supplies")
FACTS = (*QUAKE, *IMPACT, *RESPONSE)

_PAGES = 40  # that are read for one topic
_PART = 0.5  # a running total that is below this share of an earlier one is some area's or agency's part
_MOSTLY = 0.5  # of a sentence
_DETAIL, _SUMMED = 0.02, ("forces", "supplies", "shelter")  # below this share of another count, it is one scene
_NUMBERED = ("aftershocks", "forces", "supplies", "affected", "houses", "loss")  # a sentence with an amount is better


def stating(reader: Reader, present: Present, themes: Mapping[str, list[Theme]]) -> dict[str, list[Sentence]]:
    """For each topic, the sentences that state it."""
    latest = reader.index.newest()
    return {name: list(_stating(name, reader, present, themes[name], latest)) for name in TOPICS}


def best(name: str, sentences: list[Sentence], present: Present, language: str) -> Sentence | None:
    """Of a fixed fact, the value that most stories give; of any other, the newest that is not just a part."""
    known = sentences
    sentences = [
        each for each in known if each.quotable and present.agrees(each) and not is_outgrown(name, each, known)
    ]
    if name in _NUMBERED:
        counted = [each for each in sentences if (each.topics[name].amount or 0) >= FEW]
        sentences = counted or [each for each in sentences if each.placed and name != "forces"]
    elif TOPICS[name].course == "state":
        sentences = [
            each for each in sentences if each.is_counted or each.focus > _MOSTLY or MENDED.search(each.folded)
        ] or sentences
    if not sentences:
        return None
    amounts = {each: each.topics[name].amount or 0 for each in sentences}
    top = max(amounts.values()) * (max(amounts.values()) >= FEW)
    course = TOPICS[name].course
    if course == "fixed":
        votes = Counter(amounts.values())
        sentences = [each for each in sentences if votes[amounts[each]] == max(votes.values())]
    else:
        if course == "count":
            sentences = [each for each in sentences if amounts[each] >= _PART * top]
        newest = max(each.time or 0 for each in sentences)
        sentences = [each for each in sentences if present.is_recent(each.time, newest)]

    def merit(each: Sentence) -> tuple[float, ...]:
        readable = bool(CHINESE.search(each.text)) == (language == "zh")
        if course == "fixed":
            return readable, each.placed, each.prior, -(each.time or 0)
        return each.time or 0, readable, amounts[each], each.prior

    return max(sentences, key=merit)


def is_outgrown(name: str, sentence: Sentence, others: list[Sentence]) -> bool:
    """Whether it counts a mere detail, or a later sentence, quotable or not, has counted over twice as many."""
    amount = sentence.topics[name].amount
    if (
        name in _SUMMED
        and amount
        and amount < _DETAIL * max((each.topics[name].amount or 0 for each in others), default=0)
    ):
        return True
    later = (each.topics[name].amount or 0 for each in others if (each.time or 0) > (sentence.time or 0))
    return TOPICS[name].course == "count" and amount is not None and any(amount < _PART * each for each in later)


def _stating(name: str, reader: Reader, present: Present, themes: list[Theme], latest: list[int]) -> Iterator[Sentence]:
    """Where and how deep it struck is told by the first pages; all else by the last. Both may lack the themes."""
    origin = name in QUAKE[:2]
    ends = latest[::-1] if origin else latest
    for slot in dict.fromkeys([*reader.index.holders(themes, newest_first=not origin)[:_PAGES], *ends[:_PAGES]]):
        for each in reader.sentences(slot):
            other_shock = origin and not (each.main_shock and "aftershocks" not in each.topics)
            if name in each.topics and not other_shock and (origin or each.is_pointed):
                yield each
