"""What the text of a link says about the pages of a list. The whole text must match: "Next steps" turns no page."""

import re
import unicodedata

_LONGEST = 40  # characters; a longer text is a headline
_ARROWS = "<>‹›«»←→⟨⟩〈〉《》◀▶◄►❮❯"
_UNIT = r"(?:pages?|posts?|entries|articles?|stories|news|items?|results?|chapter|photo|image|\d+(?: \w+)?)"
_NEXT = re.compile(rf"(?:go to )?(?:next|older)(?: {_UNIT})?|[下后後]一?[页頁章篇张張]|次のページ|次へ")
_PREVIOUS = re.compile(rf"(?:go to )?(?:prev|previous|newer)(?: {_UNIT})?|[上前]一?[页頁章篇张張]|前のページ|前へ")
_LAST = re.compile(r"last(?: page)?|[尾末][页頁]|最[后後]一?[页頁]")
_MORE = re.compile(rf"(?:(?:load|show|see|view) )?more(?: {_UNIT})?|(?:查看|点击|點擊|加载|加載|显示)?更多\w{{0,4}}")
_NUMBER = re.compile(r"(?:page |第 ?)?([0-9]{1,6})(?: ?[页頁])?")
_EDGES = re.compile(r"^[\W_]+|[\W_]+$")


def _words(anchor: str) -> str:
    """The text in lower case, without the brackets and arrows around it."""
    if len(anchor) > _LONGEST:
        return ""
    return _EDGES.sub("", " ".join(unicodedata.normalize("NFKC", anchor).lower().split()))


def page_number(anchor: str) -> int | None:
    """The page that a text such as "3", "[3]", "Page 3" or "第3页" names."""
    found = _NUMBER.fullmatch(_words(anchor))
    return int(found[1]) if found else None


def is_next(anchor: str, current: int | None = None) -> bool:
    """Whether the link leads to the following page. Given the `current` page's number, the next number counts too."""
    if anchor.strip("[] \xa0") in (">", "＞", "›", "»", "→", "▶", "►", "❯") or _NEXT.fullmatch(_words(anchor)):
        return True
    return current is not None and page_number(anchor) == current + 1


def is_turn(anchor: str) -> bool:
    """Whether the link leads to any other page of a list: next, previous, last, a number, an arrow or "more"."""
    if words := _words(anchor):
        return any(pattern.fullmatch(words) for pattern in (_NEXT, _NUMBER, _PREVIOUS, _LAST, _MORE))
    marks = anchor.strip("[]| \xa0")
    return bool(marks) and not unicodedata.normalize("NFKC", marks).strip(_ARROWS + " ")
