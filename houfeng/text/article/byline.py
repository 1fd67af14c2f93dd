"""When a page was published, and who by."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from itertools import chain
from typing import NamedTuple

from houfeng.text.article.blocks import Line
from houfeng.text.article.labels import Labels
from houfeng.text.dates import MAY_BE_DATED, Found, find_dates, parse_date, plain

CHINA = timezone(timedelta(hours=8))  # Taiwan, Hong Kong, Macao and Singapore too
_PUBLISHED = re.compile(
    r"(?:[发發][布佈表稿]|[时時][间間]|日期|publish|posted|veröffentlicht|erstellt|publié)\D{0,12}$", re.I
)
_OTHER = re.compile(
    r"(?:更新|修改|成文|生效|[废廢]止|有效|截[止至]|今天|updat|modif|aktualis|geändert|mis à jour)\D{0,12}$", re.I
)
_NEVER = re.compile(  # a paper's history, a deadline, a visit to a source
    r"(?:收稿|投稿|修回|[录錄]用|接受|截止|[访訪][问問]|引用|receiv|accept|submit|revis|access|retriev|deadline|clos(?:e|ing)"
    r"|expir|eingereicht|abgerufen)[^\d|,;]{0,14}$",
    re.I,
)
_IN_URL = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/_]?([01]\d)[-/_]?([0-3]\d)(?:\d{4,14})?(?!\d)")
_IN_SCRIPT = re.compile(
    r"""ub(?<=[pP]ub)(?:lish(?:ed)?)?_?(?:[tT]ime|[dD]ate|At)["']?\s*[:=]\s*["']?(\d[^"',;}\n]{7,30})"""
)
_SHORT_YEAR = re.compile(r"(?<![\d./-])([0-3]\d)(?=(?:-[01]\d-[0-3]\d|年\d\d?月\d\d?日) ?\d\d:)")
_NO_YEAR = re.compile(r"(?:^|(?<=[^\d年/.-] )|(?<=[间期]:))(?=(?:[01]\d-[0-3]\d|\d\d?月\d\d?日) ?\d\d:\d\d)")
_YEAR = re.compile(r"/(20[0-3]\d)(?:[01]\d)?[-/]")
_SOURCE = re.compile(
    r"(?:[来來]\s?源|出[处處]|稿源|[来來]自|发布(?:机构|单位)|\bSource|\bQuelle)[于於]?\s*[:：]\s*(.*)"
)
_NEXT_FIELD = re.compile(
    r"\s*(?:[|｜【\[\]】/丨]|(?:发布|发表|發布|更新)?(?:时间|時間|日期)|作者|[责責]任?[编編]|[编編][辑輯]|[记記]者"
    r"|浏览|点击|阅读|访问|字[体号]|分享|打印|\d{4}\W|\d{4}年"
    r"|(?<=[^\x00-\x7f])\s|\s\S+[:：])"
)
_OUTLET = re.compile(r"[\w·《》-]{1,14}(?:[报報网網社刊台]|在[线線]|新[闻聞]|财经|娱乐|体育|科技|杂志|客户端)》?")


class Clue(NamedTuple):
    iso: str
    weight: float
    shown: bool  # to the reader, and so in the source's own zone


def dates_in(line: Line) -> list[Found]:
    return find_dates(_spelled_out(line.text))


def _spelled_out(text: str, year: str = "") -> str:
    """With the century, or the `year`, that a byline such as 24-03-13 10:00 or 03-13 10:00 leaves out."""
    if ":" not in (text := plain(text)):
        return text
    text = _SHORT_YEAR.sub(r"20\1", text)
    return _NO_YEAR.sub(f"{year}-", text) if year else text


def find_published(
    lines: list[Line], headline: range, text: range, labels: Labels, url: str | None, chinese: bool
) -> str | None:
    """The day with the most evidence, at the finest time given for it. `text` spans the main text's lines."""
    url = url or labels.metas.get("og:url", "")
    clues = list(_stated(labels, url))
    year = _YEAR.search(f"/{clues[0].iso}" if clues else url)
    clues += _shown(lines, headline, text, chinese, year[1] if year else "")
    local = [clue.iso for clue in clues if clue.shown and "T" in clue.iso]
    clues = [
        clue._replace(iso=_in_own_zone(clue.iso, local, chinese))
        for clue in clues
        if len(clue.iso) >= 10 and clue.iso >= "1990"
    ]
    days: dict[str, list[Clue]] = defaultdict(list)
    for clue in sorted(clues, key=lambda clue: -clue.weight):
        days[clue.iso[:10]].append(clue)
    if not days:
        return None
    best = max(days.values(), key=lambda same: same[0].weight + sum(clue.weight for clue in same[1:3]) / 2)
    return max(best, key=lambda clue: ("T" in clue.iso and "T00:00:00" not in clue.iso, len(clue.iso) > 19)).iso


def _shown(lines: list[Line], headline: range, text: range, chinese: bool, year: str) -> Iterator[Clue]:
    top = headline.start if headline else text.start
    places = dict.fromkeys(range(text.stop, text.stop + 40), 0.3)
    places |= {at: 1.6 - (at - text.stop) * 0.05 for at in range(text.stop - 3, text.stop + 10)}
    places |= {at: (2.2 if headline else 3) - (top - at) * 0.15 for at in range(top - 12, top)}
    first = headline.stop if headline else top
    places |= {
        at: max(3.2 - (at - first) * 0.05, 1.5) for at in range(first, min(max(text.start + 3, first + 5), first + 60))
    }
    short = [at for at in places if 0 <= at < len(lines) and at not in headline and len(lines[at].text) <= 200]
    dated = [at for at in short if lines[at].stamp or MAY_BE_DATED.search(lines[at].text)]
    seen = set()
    for at in sorted(dated, key=lambda at: -places[at]):
        line, weight = lines[at], places[at]
        words = _spelled_out(line.text, year)
        before = lines[at - 1].text if at and lines[at - 1].size < 24 else ""
        found = find_dates(words)
        for iso, start, end in found:
            label = before + words[:start]
            if _NEVER.search(words[:start] or before) and not re.search(r"(?i)publish\D*$|[发發][布佈表]\D*$", label):
                continue
            factor = 0.4 if _OTHER.search(label) else 1.4 if _PUBLISHED.search(label) else 1
            if re.search(r"[。，]|(?:\b[a-z]+ ){4}.*\.$", line.text) or (
                len(words) - (end - start) > 60 and factor == 1 and not chinese
            ):
                factor *= 0.2  # part of a sentence
            elif line.linked and line.box.tag == "li" and line.size > 50:
                factor *= 0.2  # another article's
            elif at < top and re.search("星期|农历", words) and "T" not in iso:
                factor *= 0.2  # the day of the visit
            if iso not in seen:
                seen.add(iso)
                yield Clue(iso, weight * factor + 0.2 * ("T" in iso), True)
        if line.stamp:
            with suppress(ValueError):
                yield Clue(parse_date(line.stamp), weight * (0.3 if _OTHER.search(words[:24]) else 0.9), False)


def _stated(labels: Labels, url: str) -> Iterator[Clue]:
    weighed = [(value, 3.4 - rank * 0.4) for rank, value in enumerate(labels.published[:4])]
    for value, weight in weighed + [(value, 2.2) for value in labels.dated[:1]]:
        with suppress(ValueError):
            found = find_dates(plain(value[:100]))
            yield Clue(found[0].iso if found else parse_date(value[:100]), weight, False)
    if match := _IN_URL.search(url):
        with suppress(ValueError):
            yield Clue(parse_date("-".join(match.groups())), 1.8, False)
    if not labels.published and (match := next(filter(None, map(_IN_SCRIPT.search, labels.scripts)), None)):
        with suppress(ValueError):
            yield Clue(parse_date(match[1]), 1.2, False)


def _in_own_zone(iso: str, local: list[str], chinese: bool) -> str:
    """Sites often state UTC to machines. The clock that they show to readers tells their own zone."""
    if "T" not in iso:
        return iso
    moment = datetime.fromisoformat(iso)
    if moment.tzinfo and not moment.utcoffset():
        for shown in map(datetime.fromisoformat, local):
            offset = shown.replace(tzinfo=None, second=0) - moment.replace(tzinfo=None, second=0)
            if abs(offset) <= timedelta(hours=14) and not offset % timedelta(minutes=30):
                if offset or not chinese:
                    return moment.astimezone(timezone(offset)).isoformat()
                return moment.replace(tzinfo=CHINA).isoformat()  # local time that was marked as UTC
        return moment.astimezone(CHINA).isoformat() if chinese else iso
    return moment.replace(tzinfo=CHINA).isoformat() if chinese and not moment.tzinfo else iso


def find_source(lines: list[Line], headline: range, text: range, labels: Labels) -> str | None:
    """The outlet that the page credits, else the site."""
    top = headline.stop if headline else max(text.start - 6, 0)
    above = range(top, min(text.start + 1, top + 25, len(lines)))
    around = (*range(max(top - 10, 0), top), *range(max(text.stop - 2, 0), min(text.stop + 6, len(lines))))
    stated = (name for name in (*labels.sources, *labels.sites) if len(name) <= 40 and not name.isdigit())
    return next(chain(_credited(lines, above), _after_date(lines, above[:-1]), _credited(lines, around), stated), None)


def _credited(lines: list[Line], places: Iterable[int]) -> Iterator[str]:
    for at in places:
        text = lines[at].text
        match = _SOURCE.search(text) if lines[at].size < 400 and (":" in text or "：" in text) else None
        if not match or text[: match.start()].endswith(("图", "圖", "片", "数据", "资金", "经费", "收入")):
            continue
        value = match[1] or (lines[at + 1].text if at + 1 < len(lines) else "")
        name = _NEXT_FIELD.split(value.lstrip("[【 "), maxsplit=1)[0].strip(" ,，。;；")
        name = name if re.search("[(（]", name) else name.rstrip(")）")
        if 1 < len(name) <= 40 and not re.match(r"本[站网網]|未知|原创|转载|互联网|\S*[:：]", name):
            yield name


def _after_date(lines: list[Line], places: Iterable[int]) -> Iterator[str]:
    for at in places:
        words = plain(lines[at].text[:200])
        if (dates := find_dates(words)) and (outlet := _OUTLET.match(words[dates[0].end :].strip())):
            yield outlet[0].strip("《》")
