"""The `adaptive` strategy: it learns during the crawl which links pay."""

import math
import re
from functools import cached_property, lru_cache
from operator import mul
from sys import intern
from typing import Any, NamedTuple
from urllib.parse import unquote
from zlib import crc32

from houfeng.frontier.strategies.best_first import Patient
from houfeng.frontier.strategies.experience import Experience
from houfeng.frontier.strategies.page_value import Appraiser, judged_worth
from houfeng.link import Link
from houfeng.order import model
from houfeng.page import Page
from houfeng.processors.analysis.topic import TopicJudge
from houfeng.status import DISREGARDED
from houfeng.text.keywords import CHINESE, terms

# The weights of a link's features.
PROMISE, SIGNPOST, ONE_WORD = 0.95, 0.21, 0.05
MEAN_PARENT, ALL_PARENTS, POPULARITY = 0.57, 0.05, -0.07
MEAN_SIBLINGS, BEST_SIBLINGS = 0.45, 0.22
MEAN_WORD, WORST_WORD = 0.92, 0.26
NAME, SHAPE, ENDING, SETTING = 0.5, 0.77, 0.45, 0.35

FORETOLD = 1.2  # times its promise squared: what a page pays thanks to its anchor, and not to its other traits
LEAD = 1.2  # a page is worth at least this many times the promise of its best new link
KEPT_PARENTS = 4  # the worthiest
WELL_KNOWN = 4  # parents; further dull ones are not counted
SETTLED = 500  # pages, after which a dull one moves no queued link, and the queue is seldom scored again
_URL_WORD = re.compile(r"[^\W\d_]{2,20}")
_SHAPES = [(re.compile("[a-z]+"), "a"), (re.compile("[A-Z]+"), "A"), (re.compile(r"\d+"), "9"), (CHINESE, "字")]


def is_signpost(anchor: str) -> bool:
    """Whether an anchor is too short for a headline, as those of sections and further pages of a list are."""
    return 0 < len(anchor) <= 8 or (anchor.isascii() and 0 < len(anchor.split()) <= 3)


class Memo(NamedTuple):
    """What is known of a queued link, from all its sightings."""

    promise: float = -1.0  # of its best anchor
    context: bool = False  # whether the text around that anchor is on the topic
    words: str = ""  # of that anchor
    shape: str = ""
    ending: str = ""
    parents: int = 0
    support: float = 0.0  # their summed worth
    best_parents: str = ""  # as tags, the worthiest first

    @property
    def expected(self) -> float:
        """The worth that its parents lead one to expect."""
        return self.support / (self.parents + 0.5)

    @property
    def of_parents(self) -> float:
        """Of two links with the same support, the one that off-topic pages name too is the more general."""
        return (
            MEAN_PARENT * self.expected
            + ALL_PARENTS * math.sqrt(self.support)
            + POPULARITY * math.log(self.parents or 1)
        )

    def with_parent(self, worth: float, tag: str) -> "Memo":
        best = " ".join(sorted([*self.best_parents.split(), tag], reverse=True)[:KEPT_PARENTS])
        return Memo(*self[:5], self.parents + 1, self.support + worth, best)


class Adaptive(Patient):
    """To use it for a topic with a judge of its own, set `judge` and override `promise`."""

    judge: model.Use | None = "topic"
    repeats = True

    def __init__(self, order: model.CrawlOrder, settings: Any = None) -> None:
        super().__init__(order, settings)
        if self.judge == "topic":
            self.promise("")  # an order without a topic is refused now, not at the first link

    @cached_property
    def _topic(self) -> TopicJudge:
        return TopicJudge.of(self.order)

    def promise(self, text: str) -> float:
        """From 0 to 1: how much an anchor, or the text around one, suggests the topic before anything is learned."""
        return self._topic.promise(text) if self.judge == "topic" or self.order.topic.keywords else 0.0

    def start(self) -> None:
        self._appraiser = Appraiser(self.state, self.promise)
        self._traits = Experience(self.state, "traits", doubt=2.5)
        self._siblings = Experience(self.state, "siblings", doubt=10)  # how each parent's links have turned out
        self._parent = _Parent("", 0.0, "")  # the page that was fetched last
        self._latest: tuple[list[str], ...] = ()  # the traits and best parents of its own link
        self._paid = 0.0  # and what it has paid so far

    def finished(self, page: Page) -> None:
        self._latest, self.hasty, self.repeats = (), False, True
        if page.unchanged or page.link.hops.endswith("E") or 300 <= page.status < 400 or page.status in DISREGARDED:
            return
        memo, pages = _memo(page.link), int(self._traits.pages)
        worth = self._appraiser.appraise(page, memo.expected, pages) if 200 <= page.status < 300 else 0.0
        self._parent = _Parent.of(page.url, worth)
        self._latest, self._paid = (list(_traits(page.link, memo)), memo.best_parents.split()), worth
        self._pay(1, worth - FORETOLD * max(memo.promise, 0) ** 2)
        self.hasty = self._is_dull(worth)
        self.repeats = not (self.hasty and pages > SETTLED)
        if self._traits.paid or self._appraiser.words.paid:
            self.crawl.rescore(self.repeats + 8000 // (30 + pages + pages**2 // SETTLED))  # most is learned early

    def _is_dull(self, worth: float) -> bool:
        """Such a page is handled in haste. The longer the crawl, the less one page matters."""
        return worth < 0.7 and worth < self._traits.pages / 1200

    def _pay(self, pages: int, amount: float) -> None:
        for experience, lesson in zip((self._traits, self._siblings), self._latest, strict=False):
            experience.learn(lesson, pages, amount)

    def schedule(self, link: Link) -> float | None:
        before = memo = _memo(link)
        if link.parent is None:
            priority = self._priority(link, memo)
            return None if link.earlier is not None and abs(priority - link.earlier) < 0.002 else priority
        ours = link.via == self._parent.url  # else another shard fetched it
        _, worth, tag = self._parent if ours else _Parent.of(link.via, judged_worth(link.relevance))
        dull = self._is_dull(worth)
        if dull and memo.ending and memo.parents >= WELL_KNOWN:
            return None
        if not memo.ending or (memo.shape and not dull):  # a headline is as good an anchor as any
            memo = self._with_anchor(link, memo, dull)
        if ours and link.earlier is None and LEAD * memo.promise > self._paid + 0.05:
            self._pay(0, LEAD * memo.promise - self._paid)
            self._paid = LEAD * memo.promise
        link.memo = memo = memo.with_parent(worth, tag)
        if link.earlier is not None and abs(link.earlier) < 1 and dull and before.ending:
            # The common case, made cheap: only the parents' part has changed. Re-ranking will see to the rest.
            return math.tanh(math.atanh(link.earlier) + memo.of_parents - before.of_parents)
        return self._priority(link, memo)

    def _with_anchor(self, link: Link, memo: Memo, dull: bool) -> Memo:
        anchor = link.anchor
        promise = self.promise(anchor)
        if promise <= memo.promise and (memo.ending or not anchor):
            return memo
        shape = _shape(anchor)
        # A headline speaks for itself, and the text around a link is dear to find.
        context = not dull and link.relevance > 0 and bool(shape or not anchor) and self.promise(link.context) > 0.3
        return Memo(promise, context, " ".join(terms(anchor[:100])[:16]), shape, anchor[-3:].lower(), *memo[5:])

    def _priority(self, link: Link, memo: Memo) -> float:
        words = self._appraiser.words.lifts(memo.words.split()) or [0.0]
        siblings = self._siblings.rates(memo.best_parents.split())
        traits = _traits(link, memo)
        return math.tanh(
            PROMISE * max(memo.promise, 0)
            + (SIGNPOST + ONE_WORD * (" " not in memo.shape) if memo.shape else 0.0)
            + memo.of_parents
            + MEAN_SIBLINGS * sum(siblings) / KEPT_PARENTS
            + BEST_SIBLINGS * max([0.0, *siblings])
            + MEAN_WORD * sum(words) / len(words)
            + WORST_WORD * min(words)
            + sum(map(mul, traits.values(), self._traits.lifts(traits)))
        )


class _Parent(NamedTuple):
    url: str
    worth: float
    tag: str  # a short name for it; tags sort by worth

    @classmethod
    def of(cls, url: str, worth: float) -> "_Parent":
        return cls(url, worth, f"{int(worth * 100):02x}{crc32(url.encode(errors='replace')):08x}")


def _memo(link: Link) -> Memo:
    """Seeds have none, and links that another strategy queued may have anything."""
    return Memo(*link.memo) if isinstance(link.memo, list | tuple) and len(link.memo) == len(Memo._fields) else Memo()


def _traits(link: Link, memo: Memo) -> dict[str, float]:
    """With their weights: the host, the words of the path, and the anchor's words, shape, ending and context."""
    traits = _url_traits(link.url, link.host).copy()
    if memo.ending:
        words = memo.words.split()
        traits |= dict.fromkeys(words, NAME / (len(words) or 1))
        traits |= {f"?{memo.shape}": SHAPE, f"-{memo.ending}": ENDING, f"~{memo.context}": SETTING}
    return traits


@lru_cache(maxsize=8192)  # a queue is scored again most often while it is short
def _url_traits(url: str, host: str) -> dict[str, float]:
    in_path = _URL_WORD.findall(unquote(url.split("/", 3)[-1][:200]).lower())[:8]
    return {intern(f"/{word}"): NAME / len(in_path) for word in in_path} | {intern(f"//{host}"): SETTING}


def _shape(anchor: str) -> str:
    """Such as `Aa a` for `Steam engine` and `Aa, Aa` for `Leeds, England`; empty for a headline."""
    if not is_signpost(anchor):
        return ""
    for pattern, letter in _SHAPES:
        anchor = pattern.sub(letter, anchor)
    return anchor[:7]
