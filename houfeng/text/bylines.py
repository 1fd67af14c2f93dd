"""The parts of a news text that say who filed it and from where. They tell nothing of the event."""

import re

_DAY = r"[\d一二三四五六七八九十]{1,2}月[\d一二三四五六七八九十]{1,3}日"
_WRITER = "记者|通讯员|作者|编辑|实习生|摄影"
_DATELINE = re.compile(rf"([^\W\d]{{2,12}}) ?{_DAY} ?(?:专?电|讯)")
_BYLINE = re.compile(
    rf"(?:^|(?<=[\n。】) ]))[^\n,。;:!?【】() ]{{0,24}}? ?(?:{_DAY} ?(?:专?电(?![力网站厂视影话信子])|讯|消息)"
    rf"|(?:[报网社台线端]|新闻)(?:讯|消息(?=[ (:])))(?: ?\([^()\n]{{2,30}}\))?"
    rf"|\([^()\n]{{0,16}}(?:{_WRITER}|[报网] ?讯)[^()\n]{{0,30}}\)"
    rf"|(?:{_WRITER})[ :/][^\n,。;:从在\d]{{2,16}}?(?:报道:?|(?=[\n\d])|$)"
    rf"|(?:^|(?<=\n))(?:[文图][/|]|来源:|{_WRITER}|本报记者)[^\n,。]{{2,20}}(?=\n)"
)


def without_bylines(folded: str) -> str:
    """The text with spaces in place of its datelines and bylines, so that all else stays where it was."""
    return _BYLINE.sub(lambda found: " " * len(found[0]), folded)


def dateline(folded: str) -> str:
    """The words before the date of the text's dateline, such as 中新网沈阳, or nothing."""
    found = _DATELINE.search(folded, 0, 200)
    return found[1] if found else ""
