"""How alike two fields are, and two records."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from houfeng.text.duplicates.settings import Field, Matching, centroid_weights
from houfeng.text.words import fold

MAX_COMPARED = 20_000  # characters from the start of a field
_ATOM = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?: [^\W\d_]+){0,40}")
_CHANCE = 0.5  # unrelated runs of Latin letters are nearly this alike
_SHORT = 120  # bytes: a headline, or the caption that a site puts under every video
_FRAGMENT = 0.3  # of the longer text: a quotation, or one item of a round-up
_NEARLY_ALL = 0.92
_SAMPLES = 24


class Fields(NamedTuple):
    """A record as it is compared, with its time in seconds."""

    text: str
    title: str
    published: float | None
    source: str


class _Atoms(NamedTuple):
    distinct: frozenset[str]
    length: int
    size: int  # in bytes, by which Chinese and English say about as much


def field_similarity(a: str, b: str) -> float:
    """The mean, over the shorter field's atoms and by their lengths, of each one's best match in the other.

    Atoms are runs of text, which match by degree, and numbers, which match or do not.
    """
    short, long = sorted((_atoms(a), _atoms(b)), key=lambda atoms: atoms.length)
    if not short.length:
        return 0.0
    matched = float(sum(map(len, short.distinct & long.distinct)))
    runs = [atom for atom in short.distinct - long.distinct if not atom[0].isdigit()]
    others = list(long.distinct - short.distinct)
    if runs and others:
        best = cdist(runs, others, scorer=Indel.normalized_similarity, score_cutoff=_CHANCE).max(axis=1)
        matched += sum(len(atom) * score for atom, score in zip(runs, best.tolist(), strict=True))
    return matched / short.length


def overlap(a: Fields, b: Fields) -> bool:
    """A quick first look: whether the titles are the same, or a third of some samples of one text are in the other."""
    short, long = sorted((a.text[:MAX_COMPARED], b.text[:MAX_COMPARED]), key=len)
    samples = _samples(short)
    return a.title == b.title or 3 * sum(map(long.__contains__, samples)) >= len(samples)


@lru_cache(maxsize=16)
def _samples(text: str) -> list[str]:
    width = 4 if len(text.encode(errors="ignore")) > 2 * len(text) else 10
    return [text[at : at + width] for at in range(0, len(text) - width, len(text) // _SAMPLES + 1)]


class Comparer:
    def __init__(self, settings: Matching) -> None:
        self._settings = settings
        self._weights = centroid_weights(settings.ranks)
        self._worded: list[Field] = [name for name in self._weights if name in ("text", "title")]

    def alike(self, a: Fields, b: Fields) -> bool:
        """Whether the two fall in one cluster by their heaviest field, and then match as whole records."""
        worded = [name for name in self._worded if getattr(a, name) or getattr(b, name)]
        if not worded:
            return False
        x, y = getattr(a, worded[0]), getattr(b, worded[0])
        scores = {worded[0]: field_similarity(x, y)}
        if scores[worded[0]] < self._settings.cluster:
            return False
        for name in self._weights:
            if name not in scores and getattr(a, name) and getattr(b, name):
                scores[name] = _score(getattr(a, name), getattr(b, name))

        small, large = sorted((_atoms(x).size, _atoms(y).size))
        if small < _SHORT or small < _FRAGMENT * large:  # too little to go by, unless the other field bears it out
            if worded[-1] != worded[0] and worded[-1] in scores:
                if scores[worded[-1]] < self._settings.cluster:
                    return False
            elif scores[worded[0]] * small / large < _NEARLY_ALL:
                return False
        total = sum(self._weights[name] for name in scores)
        return sum(self._weights[name] * score for name, score in scores.items()) >= self._settings.threshold * total


def _score(a: str | float, b: str | float) -> float:
    if isinstance(a, str) and isinstance(b, str):
        return field_similarity(a, b)
    return 1 / (1 + abs(float(a) - float(b)) / 86400)


@lru_cache(maxsize=256)
def _atoms(field: str) -> _Atoms:
    distinct = frozenset(_ATOM.findall(fold(field[:MAX_COMPARED])))
    joined = "".join(distinct)
    return _Atoms(distinct, len(joined), len(joined.encode()))
