"""Words that say nothing about a theme."""

import re
from functools import cache
from pathlib import Path

from houfeng.text.keywords import stem
from houfeng.text.words import rarities, segment

_DATA = Path(__file__).parent / "data"
_COUNT = re.compile("第?[零一二两三四五六七八九十百千万余多]+[年月日天时点分级个名人次省]?|[今昨明当]天..")
_RARE = 7.5  # jieba's IDF of a word that about one text in 2,000 holds


def content_words(folded: str) -> list[str]:
    return list(filter(is_content, segment(folded)))


def is_content(word: str) -> bool:
    """False for stop words, numbers and single characters."""
    return len(word) > 1 and word not in _listed("stop_words.txt") and word.isalpha()


def is_everyday(word: str) -> bool:
    """Whether a word is frequent in any news, or in that of any quake, so that it is no news itself."""
    return word in _frequent_chinese() or stem(word) in _everyday_stems() or bool(_COUNT.fullmatch(word))


@cache
def _listed(name: str) -> frozenset[str]:
    lines = (_DATA / name).read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


@cache
def _everyday_stems() -> frozenset[str]:
    return frozenset(map(stem, _listed("everyday_words.txt")))


@cache
def _frequent_chinese() -> frozenset[str]:
    return frozenset(word for word, rarity in rarities() if rarity < _RARE)
