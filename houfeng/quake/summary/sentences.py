"""The sentences of each story that the briefing may quote."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

from houfeng.quake.figures import Figure, Report
from houfeng.quake.passages import Passage, passages
from houfeng.quake.relevance import EventMatcher, Verdict
from houfeng.quake.summary.quotes import Struck
from houfeng.quake.summary.standalone import (
    is_feature,
    is_report,
    is_whole,
    without_bare_speaker,
    without_lead_in,
)
from houfeng.quake.summary.topics import Statement, clauses, statements
from houfeng.quake.themes.index import Page, WordIndex
from houfeng.quake.themes.stop_words import content_words
from houfeng.text.places import find_places
from houfeng.text.words import fold

FEW = 10  # a smaller amount is more likely a detail than a total
MAX_READ = 80  # sentences from the start of a page
_CACHED = 1500  # pages
_OVERALL = re.compile(
    r"截[至止]|累计|共计?[有\d记造设投救转发]|全[省市州县国台]|统计|通报|[震共已](?:造成|导致)"
    r"|so far|in all|a total|as of"
)
_SETTING = re.compile(r"[震灾]|救援|安置|quake|tremor|aftershock|epicent|disaster|rescue|survivor")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2}")
_LOCAL = re.compile(r"村(?![镇庄组社])|\bvillage of")
_TEASER = 450  # bytes; a text this short is a feed's teaser, and its title says as much
_ON_TOPIC, _NAMED, _OWN_NAME = 0.25, 0.4, 0.6  # the matcher's hints for a word of relief, a quake, and its place
_SHORT_CLAUSE = 21  # bytes; one this short is a date, a place or a speaker
_FOCUSED = 0.3
_SAME_SHOCK = 0.55  # between the magnitudes that agencies give


@dataclass(frozen=True, eq=False)
class Sentence:
    """A whole sentence that its page asserts of the event."""

    text: str
    folded: str
    page: Page
    time: float | None
    figures: list[Figure]
    topics: dict[str, Statement]
    placed: bool  # it says where or what it is about
    focus: float  # the share of its clauses that state a topic or a figure
    main_shock: bool  # the quake that was named last is the event itself, not an aftershock
    prior: float  # what its position, its page and its wording are worth

    @property
    def is_pointed(self) -> bool:
        """Whether it is about its topics, and does not just touch on them."""
        return self.focus > _FOCUSED or any((each.amount or 0) >= FEW for each in self.topics.values())

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(content_words(self.folded))


class Reader:
    """Reads a story's page when it is first asked for."""

    def __init__(self, index: WordIndex, matcher: EventMatcher) -> None:
        self.index, self.matcher = index, matcher
        self.struck = Struck()
        self.rumoured: set[str] = set()
        self._names: list[str] = []
        self.passages = lru_cache(maxsize=_CACHED)(self._passages)
        self._sentences = lru_cache(maxsize=_CACHED)(self._read)

    def prepare(self, struck: Iterable[str]) -> None:
        """Take the officer's struck sentences. Pages are read again if the event has gained a name."""
        self.struck = Struck(struck)
        if self._names != self.matcher.names:
            self._names = list(self.matcher.names)
            self.passages.cache_clear()
            self._sentences.cache_clear()

    def sentences(self, slot: int) -> list[Sentence]:
        return [
            each for each in self._sentences(slot) if each.text not in self.struck and each.text not in self.rumoured
        ]

    def _passages(self, slot: int) -> list[Passage]:
        page = self.index.page(slot)
        return passages(page | {"published": page["published"] or page["fetched"]}, self.matcher)[: MAX_READ + 1]

    def _read(self, slot: int) -> list[Sentence]:
        page, passed = self.index.page(slot), self.passages(slot)
        time = None if math.isnan(self.index.times[slot]) else self.index.times[slot]
        shocks = self._shocks(page, time)
        foreign = _foreign_paragraphs(passed, self.matcher)
        found, main, genre = [], True, 0.6 if is_feature(fold(page["title"])) else 1
        for at, passage in enumerate(passed):
            main = shocks.get(at, main)
            if not passage.about or passage.stance != "asserted" or passage.paragraph in foreign:
                continue
            if not at and len(page["text"].encode()) > _TEASER:
                continue
            text = without_bare_speaker(without_lead_in(passage.text))
            folded = fold(text)
            if not (text and is_report(folded) and is_whole(text, folded, not at)):
                continue
            overall = _OVERALL.search(folded)
            placed = overall or _SETTING.search(folded) or _NAME.search(text) or find_places(text)
            prior = genre * (0.7 if not at else 1.3 if passed[at - 1].paragraph != passage.paragraph else 1)
            prior *= (1 + self.matcher.hint(text)) * (1.6 if overall else 0.5 if _LOCAL.search(folded) else 1)
            parts = [fold(part) for part in clauses(text)]
            topics = statements(parts)
            stating = len({each.clause for each in topics.values()}) + len(passage.figures)
            focus = stating / max(sum(len(part.encode()) > _SHORT_CLAUSE for part in parts), stating, 1)
            found.append(Sentence(text, folded, page, time, passage.figures, topics, bool(placed), focus, main, prior))
        return found

    def _shocks(self, page: Page, time: float | None) -> dict[int, bool]:
        """For each sentence that names a quake: whether all that it names is the main shock."""
        found: dict[int, bool] = {}
        size = self.matcher.event.magnitude
        for at, named in Report(page["title"], page["text"], page["published"]).quakes():
            if at > MAX_READ:
                break
            verdict, magnitude = self.matcher.verdict(named.incident, time), named.incident.magnitude
            other_size = bool(size and magnitude and abs(size - magnitude) > _SAME_SHOCK)
            if other_size or verdict not in (Verdict.CERTAIN, Verdict.LIKELY, Verdict.UNNAMED):
                found[at] = False
            elif magnitude or verdict is Verdict.CERTAIN:
                found.setdefault(at, True)
        return found


def _foreign_paragraphs(passed: list[Passage], matcher: EventMatcher) -> set[int]:
    """A page leaves the event with another incident or a far place, and is back once it speaks of the event again."""
    title, lead = matcher.hint(passed[0].text), matcher.hint(" ".join(each.text for each in passed[1:3]))
    devoted = title >= _ON_TOPIC and max(title, lead) >= _NAMED
    others = {each.paragraph for each in passed if not each.about}
    foreign, away = set() if devoted else {0}, False
    for number, sentences in groupby(passed[1:], key=lambda each: each.paragraph):
        text = " ".join(each.text for each in sentences)
        hint = matcher.hint(text)
        unsure = hint < (_OWN_NAME if others else _ON_TOPIC)  # where two quakes are told of, "the quake zone" is either
        away = number in others or (unsure and (away or _names_far_place(text, matcher)))
        if away or not (devoted or hint >= _NAMED):
            foreign.add(number)
    return foreign


def _names_far_place(text: str, matcher: EventMatcher) -> bool:
    """Whether it names places in China, and none in the epicentre's province."""
    home = {place.province for place in matcher.epicentres if place.province}
    named = {mention.place.province for mention in find_places(text) if mention.place.province}
    return bool(home and named and home.isdisjoint(named))
