"""Which pages hold which words. Pages come and go one at a time; a question costs only the pages that answer it."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from houfeng.quake.themes.dictionary import Dictionary, Theme
from houfeng.quake.themes.stop_words import is_content, is_everyday
from houfeng.quake.themes.timetrace import TimeTrace, time_trace
from houfeng.text.keywords import stem
from houfeng.text.words import fold, segment

Page = dict[str, Any]
_COUNT_BITS = 8  # a posting is a page's slot, and below it the word's count there
_MAX_COUNT = 2**_COUNT_BITS - 1
_AT_ONCE = 2**20  # entries that are totalled in one step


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


class Terms(NamedTuple):
    """What a page holds."""

    themes: dict[int, int]  # counts, by position in the dictionary
    words: str  # the different ones, with spaces between them
    counts: bytes  # of those words


class _Numbering(dict[str, int]):
    def __init__(self, words: list[str]) -> None:
        self._words = words

    def __missing__(self, word: str) -> int:
        self._words.append(word)
        return self.setdefault(word, len(self._words) - 1)


class WordIndex:
    """Terms are numbered: first the dictionary's themes, each with its synonyms, then all other words as they come.

    Themes are asked for often, and each has its postings. The other words lie page after page in one array.

    dictionary  The listed themes, then others that are only to be counted, such as the words that a user tracks.
    times       By slot; NaN if dropped or undated.
    """

    def __init__(self, listed: Dictionary, others: Iterable[Theme] = ()) -> None:
        self.dictionary = dictionary = Dictionary(dict.fromkeys([*listed.themes, *others]))
        self._listed = listed
        self._pages: list[Page | None] = []
        self.times = array("d")
        self._themes = {theme: number for number, theme in enumerate(dictionary.themes)}
        self._words = [theme.word for theme in dictionary.themes]
        self._numbers, self._plain = _Numbering(self._words), _Plain()
        self._postings = [array("I") for _ in self._words]
        self._terms, self._counts, self._starts = array("I"), array("I"), array("q", [0])
        self._totals = np.zeros((2, 0), np.int64)  # occurrences and holders by term, of the pages before `_totalled`
        self._totalled = 0
        self._norms = array("d")  # 0 once dropped
        self._size = 0

    def terms(self, page: Mapping[str, Any]) -> Terms:
        """The costly part of `add`. It changes no result, so another process may do it."""
        text = fold(f"{page.get('title') or ''}\n{page.get('text') or ''}")
        words = Counter(map(self._plain.__getitem__, segment(text)))
        del words[""]
        return Terms(self.dictionary.count(text), " ".join(words), array("I", words.values()).tobytes())

    def add(self, page: Page, time: float | None, terms: Terms | None = None) -> int:
        """Returns the page's slot."""
        slot, (themes, words, counts) = len(self._pages), terms or self.terms(page)
        self._pages.append(page)
        self.times.append(math.nan if time is None else time)
        for number, count in themes.items():
            self._postings[number].append((slot << _COUNT_BITS) + min(count, _MAX_COUNT))
        self._terms.extend([*themes, *map(self._numbers.__getitem__, words.split())])
        self._counts.extend(themes.values())
        self._counts.frombytes(counts)
        self._norms.append(math.sqrt(sum(self._counts[self._starts[-1] :])) or 1)  # of the vector of the counts' roots
        self._starts.append(len(self._terms))
        self._size += 1
        return slot

    def page(self, slot: int) -> Page:
        page = self._pages[slot]
        assert page is not None
        return page

    def drop(self, slot: int) -> None:
        span = slice(self._starts[slot], self._starts[slot + 1])
        occurrences, holders = self._total()
        occurrences[self._terms[span]] -= self._counts[span]
        holders[self._terms[span]] -= 1
        self._pages[slot], self.times[slot], self._norms[slot] = None, math.nan, 0
        self._size -= 1

    def weight(self, theme: Theme) -> Weighted:
        return self._weighted(self._themes[theme], self._tf_idf())

    def weights(self) -> list[Weighted]:
        """The listed themes that occur, heaviest first."""
        weights = self._tf_idf()
        found = (self._weighted(number, weights) for number in range(len(self._listed.themes)))
        return sorted((each for each in found if each.pages), key=lambda each: -each.weight)

    def new_words(self, limit: int, names: Iterable[str] = ()) -> list[Weighted]:
        """The heaviest other words that outweigh the mean of the listed themes.

        Everyday words, those met just a few times, and those that are part of a theme word or of one of the `names`
        are passed over.
        """
        weights = [each.weight for each in self.weights()]
        if not weights:
            return []
        all_weights = self._tf_idf()
        all_weights[: len(self._themes)] = 0
        heavy = np.flatnonzero(all_weights > sum(weights) / len(self._listed.themes))
        known = fold(" ".join([*names, *(word for theme in self._listed.themes for word in theme.words)]))
        found: dict[str, Weighted] = {}
        for number in heavy[np.argsort(-all_weights[heavy], kind="stable")].tolist():
            word = self._words[number]
            weighted = self._weighted(number, all_weights)
            rare = weighted.pages < 2 or weighted.occurrences < 4
            if not (rare or word in known or is_everyday(word) or self._listed.count(word)):
                found.setdefault(stem(word), weighted)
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
        if theme in self._themes:
            postings = np.array(self._postings[self._themes[theme]]).astype(np.int64)
            slots, counts = postings >> _COUNT_BITS, postings & _MAX_COUNT
        else:
            found = np.flatnonzero(np.frombuffer(self._terms, np.uint32) == self._numbers.get(theme.word, -1))
            slots = np.searchsorted(np.frombuffer(self._starts, np.int64), found, "right") - 1
            counts = np.frombuffer(self._counts, np.uint32)[found].astype(np.int64)
        held = np.frombuffer(self._norms)[slots] > 0
        return slots[held], counts[held]

    def _total(self) -> NDArray[np.int64]:
        """For each term, its occurrences and how many pages hold it."""
        if self._totalled < len(self._terms) or not self._totals.size:
            totals = np.zeros((2, len(self._words)), np.int64)
            totals[:, : self._totals.shape[1]] = self._totals
            for start in range(self._totalled, len(self._terms), _AT_ONCE):
                terms = self._terms[start : start + _AT_ONCE]
                totals[0] += np.bincount(terms, self._counts[start : start + _AT_ONCE], len(self._words)).astype(
                    np.int64
                )
                totals[1] += np.bincount(terms, minlength=len(self._words))
            self._totals, self._totalled = totals, len(self._terms)
        return self._totals

    def _weighted(self, number: int, weights: NDArray[np.float64]) -> Weighted:
        theme = self.dictionary.themes[number] if number < len(self._themes) else Theme(self._words[number])
        return Weighted(theme, float(weights[number]), *self._total()[:, number].tolist())

    def _tf_idf(self) -> NDArray[np.float64]:
        occurrences, holders = self._total()
        length = max(occurrences[len(self._themes) :].sum(), 1)
        return occurrences / length * np.log((self._size + 1) / np.maximum(holders, 1))


class _Plain(dict[str, str]):
    """The word that each token counts as, if any. 宝兴县 is 宝兴."""

    def __missing__(self, token: str) -> str:
        unit = len(token) > 2 and token[-1] in "省市县镇乡" and token[-2] != "城"
        word = "" if not is_content(token) else token[:-1] if unit else token
        return word if token.isdigit() else self.setdefault(token, word)
