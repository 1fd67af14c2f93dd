"""Which pages hold which words. Pages come and go one at a time; a question costs only the pages that answer it."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from houfeng.quake.themes.dictionary import Dictionary, Theme
from houfeng.quake.themes.stop_words import content_words, is_everyday
from houfeng.quake.themes.timetrace import TimeTrace, time_trace
from houfeng.text.keywords import stem
from houfeng.text.words import fold

Page = dict[str, Any]
_COUNT_BITS = 8  # a posting is a page's slot, and below it the word's count there
_MAX_COUNT = 2**_COUNT_BITS - 1


def cite(page: Page, words: str = "") -> dict[str, Any]:
    """How a report names a story's page: by the record that had it first, if that one has the `words`."""
    first = page["first"]
    record = first if not words or words in " ".join(f"{first['title']} {first['text']}".split()) else page
    return {name: record[name] for name in ("title", "url", "source")} | {
        "published": record["published"] or record["fetched"]
    }


class Weighted(NamedTuple):
    theme: Theme
    weight: float  # TF-IDF
    occurrences: int
    pages: int


class WordIndex:
    """Terms are numbered: first the dictionary's themes, each with its synonyms, then all other words as they come.

    dictionary  The listed themes, then others that are only to be counted, such as the words that a user tracks.
    times       By slot; NaN if dropped or undated.
    """

    def __init__(self, listed: Dictionary, others: Iterable[Theme] = ()) -> None:
        self.dictionary = dictionary = Dictionary(dict.fromkeys([*listed.themes, *others]))
        self._listed = listed
        self._pages: list[Page | None] = []
        self.times = array("d")
        self._themes = {theme: number for number, theme in enumerate(dictionary.themes)}
        self._numbers: dict[str, int] = {}
        self._words = [theme.word for theme in dictionary.themes]
        self._postings = [array("I") for _ in self._words]
        self._occurrences = [0] * len(self._words)
        self._holders = [0] * len(self._words)
        self._norms = array("d")  # 0 once dropped
        self._size = self._length = 0

    def add(self, page: Page, time: float | None) -> int:
        """Returns the page's slot."""
        slot, counts = len(self._pages), self._count(page, 1)
        self._pages.append(page)
        self.times.append(math.nan if time is None else time)
        self._norms.append(math.sqrt(sum(counts.values())) or 1)  # of the vector of the counts' roots
        postings, base = self._postings, slot << _COUNT_BITS
        for number, count in counts.items():
            postings[number].append(base + (count if count < _MAX_COUNT else _MAX_COUNT))
        return slot

    def page(self, slot: int) -> Page:
        page = self._pages[slot]
        assert page is not None
        return page

    def drop(self, slot: int) -> None:
        self._count(self.page(slot), -1)
        self._pages[slot], self.times[slot], self._norms[slot] = None, math.nan, 0

    def weight(self, theme: Theme) -> Weighted:
        return self._weighted(self._themes[theme])

    def weights(self) -> list[Weighted]:
        """The listed themes that occur, heaviest first."""
        found = (self._weighted(number) for number in range(len(self._listed.themes)) if self._holders[number])
        return sorted(found, key=lambda each: -each.weight)

    def new_words(self, limit: int, names: Iterable[str] = ()) -> list[Weighted]:
        """The heaviest other words that outweigh the mean of the listed themes.

        Everyday words, those met just a few times, and those that are part of a theme word or of one of the `names`
        are passed over.
        """
        weights = [each.weight for each in self.weights()]
        if not weights:
            return []
        all_weights = self._tf_idf(np.array(self._occurrences), np.array(self._holders))
        all_weights[: len(self._themes)] = 0
        heavy = np.flatnonzero(all_weights > sum(weights) / len(self._listed.themes))
        known = fold(" ".join([*names, *(word for theme in self._listed.themes for word in theme.words)]))
        found: dict[str, Weighted] = {}
        for number in heavy[np.argsort(-all_weights[heavy], kind="stable")].tolist():
            word = self._words[number]
            rare = self._holders[number] < 2 or self._occurrences[number] < 4
            if not (rare or word in known or is_everyday(word) or self._listed.count(word)):
                found.setdefault(stem(word), self._weighted(number))
                if len(found) == limit:
                    break
        return list(found.values())

    def trace(self, theme: Theme, span: tuple[float, float], min_interval: float, min_density: int) -> TimeTrace:
        """The course of one of the dictionary's themes, or of a new word. Earlier pages count at the span's start."""
        slots, counts = self._holding(theme)
        times = np.frombuffer(self.times)[slots].clip(min=span[0])
        inside = times <= span[1]
        pages = np.fromiter(map(self._pages.__getitem__, slots[inside].tolist()), object)
        return time_trace(theme.word, pages, times[inside], counts[inside], span, min_interval, min_density)

    def cosines(self, vector: Mapping[Theme, float]) -> NDArray[np.float64]:
        """Each slot's cosine with a weighted vector of the dictionary's themes."""
        norms, products = np.array(self._norms), np.zeros(len(self._pages))
        for theme, weight in vector.items():
            slots, counts = self._holding(theme)
            products[slots] += weight * np.sqrt(counts) / norms[slots]
        return products / (math.hypot(*vector.values()) or 1)

    def holders(self, themes: Iterable[Theme], newest_first: bool = True) -> list[int]:
        """The slots of the pages that hold any of the themes, by time. Undated ones come last."""
        return self._by_time(np.unique(np.concatenate([self._holding(theme)[0] for theme in themes])), newest_first)

    def newest(self) -> list[int]:
        """The slots of all pages, newest first."""
        return self._by_time(np.flatnonzero(np.array(self._norms)), True)

    def _by_time(self, slots: NDArray[np.int64], newest_first: bool) -> list[int]:
        times = np.array(self.times)[slots]
        return slots[np.argsort(-times if newest_first else times, kind="stable")].tolist()

    def _holding(self, theme: Theme) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        number = self._themes[theme] if theme in self._themes else self._numbers[theme.word]
        postings = np.array(self._postings[number]).astype(np.int64)
        postings = postings[np.frombuffer(self._norms)[postings >> _COUNT_BITS] > 0]
        return postings >> _COUNT_BITS, postings & _MAX_COUNT

    def _count(self, page: Page, sign: int) -> dict[int, int]:
        """The page's counts by term, which this adds to the totals or takes from them."""
        text = fold(f"{page.get('title') or ''}\n{page.get('text') or ''}")
        counts, words = self.dictionary.count(text), content_words(text)
        numbers, occurrences, holders = self._numbers, self._occurrences, self._holders
        for word, count in Counter(words).items():
            number = numbers.get(word) or self._enter(word)
            counts[number] = counts.get(number, 0) + count
        for number, count in counts.items():
            occurrences[number] += sign * count
            holders[number] += sign
        self._size += sign
        self._length += sign * len(words)
        return counts

    def _enter(self, word: str) -> int:
        name = word[:-1] if len(word) > 2 and word[-1] in "省市县镇乡" and word[-2] != "城" else word  # 宝兴县 is 宝兴
        if name not in self._numbers:
            self._numbers[name] = len(self._words)
            self._words.append(name)
            self._postings.append(array("I"))
            self._occurrences.append(0)
            self._holders.append(0)
        return self._numbers.setdefault(word, self._numbers[name])

    def _weighted(self, number: int) -> Weighted:
        theme = self.dictionary.themes[number] if number < len(self._themes) else Theme(self._words[number])
        occurrences, holders = self._occurrences[number], self._holders[number]
        return Weighted(theme, float(self._tf_idf(occurrences, holders)), occurrences, holders)

    def _tf_idf(self, occurrences: Any, holders: Any) -> Any:
        return occurrences / max(self._length, 1) * np.log((self._size + 1) / np.maximum(holders, 1))
