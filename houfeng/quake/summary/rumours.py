"""Rumours about the event that a report has rebutted, each with its rebuttal."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from houfeng.quake.summary.quotes import Quote, quote
from houfeng.quake.summary.sentences import Reader
from houfeng.quake.summary.standalone import without_lead_in
from houfeng.quake.summary.textrank import similarities
from houfeng.quake.themes.dictionary import Theme
from houfeng.quake.themes.stop_words import content_words
from houfeng.text.words import fold

_PAGES = 30
_REACH = 3  # sentences after a rumour in which its rebuttal is looked for
_TOPICAL, _NAMED = 0.2, 0.6  # the matcher's hints for any word of the event, and for its place
_SAME = 0.3  # cosine above which two rumours are one
_TOLD = re.compile(
    r"[网疯盛谣]传|(?:[传流谣]言|传闻)(?:[称说]|[\d一二三四五六七八九]*:)|“.{6,}”|「.{6,}」|[谎声]称"
    r"|(?:网[民友]|博主|帖子?|发文|视频|有消息|有人)[^,。]{0,20}称|(?:编造|散布|捏造).{4,}的(?:谣言|虚假|不实|消息)"
    r"|\b(?:rumou?rs? (?:that|of|about)|viral|claim(?:s|ed|ing)?|purport\w*|circulat\w+|shared (?:online|on|widely))\b"
)
_DENIED = re.compile(
    r"[系是为属乃].{0,4}谣言|辟谣|造谣|不实|失实|不属实|与事实不符|虚假|假的|假(?:消息|讯息|新闻)|捏造|编造|摆拍|澄清|^(?:真相|事实):"
    r"|\b(?:false(?:ly)?|fake|hoax|untrue|baseless|unfounded|debunk\w*|denie[ds]|misleading|fabricated|not true)\b"
)
_APPEAL = re.compile("不[信传造]谣|勿|不要(?:轻信|相信|传播)")


def rumours(reader: Reader, themes: list[Theme]) -> list[dict[str, Quote]]:
    """Newest first. Where one sentence tells the rumour and denies it, it is both `claim` and `rebuttal`."""
    found = [each for slot in islice(reader.index.holders(themes), _PAGES) for each in _on_page(reader, slot)]
    if not found:
        return []
    cosines = similarities([Counter(content_words(fold(each["claim"]["text"]))) for each in found])
    kept: list[int] = []
    for number in range(len(found)):
        if all(cosines[number, other] <= _SAME for other in kept):
            kept.append(number)
    return [found[number] for number in kept]


def _on_page(reader: Reader, slot: int) -> Iterator[dict[str, Quote]]:
    page, passed = reader.index.page(slot), reader.passages(slot)
    texts = [without_lead_in(each.text) for each in passed]
    folded = [fold(text) for text in texts]
    denies = [bool(_DENIED.search(text)) for text in folded]
    order, used = [*range(1, len(passed)), 0], set[int]()
    for at in order:
        told = _TOLD.search(folded[at]) or (passed[at].stance in ("denied", "hearsay") and passed[at].figures)
        if at in used or (used and not at) or not told or (_APPEAL.search(folded[at]) and not denies[at]):
            continue
        named = reader.matcher.hint(texts[at]) >= (_TOPICAL if passed[at].about else _NAMED)
        if not (named or (denies[0] and reader.matcher.hint(texts[0]))):
            continue
        near = [other for other in range(at, min(at + 1 + _REACH, len(passed))) if denies[other]]
        loose = not (denies[at] or denies[0] or passed[at].stance != "asserted" or at + 1 in near)
        if loose or not (near or denies[0]):
            continue
        answer = near[0] if near else 0
        used |= {at, *range(at, answer + 1)}
        if texts[at] not in reader.struck and texts[answer] not in reader.struck:
            yield {"claim": quote(texts[at], page), "rebuttal": quote(texts[answer], page)}
