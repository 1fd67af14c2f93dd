"""Words out of Chinese and English text. No other module touches jieba or rjieba."""

import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_WIDE = [(mark, unicodedata.normalize("NFKC", mark)) for mark in "，：；！？（）\u3000\xa0…％"]


def fold(text: str) -> str:
    """The form in which words are compared: Simplified characters, half-width, lower case."""
    if text.isascii():
        return text.lower()
    if len(text) > 200:
        for wide, narrow in _WIDE:  # most texts are then normal already, which `normalize` sees ten times as fast
            text = text.replace(wide, narrow)
    return _simplifier()(unicodedata.normalize("NFKC", text)).lower()


def segment(text: str, guess: bool = True) -> list[str]:
    """Cut text into jieba's tokens, punctuation and spaces included. Without `guess`, into its dictionary's alone."""
    return _rjieba().cut(text, guess)


def tagged(text: str) -> list[tuple[str, str]]:
    """Each token with jieba's tag for its part of speech, such as nr for a person's name."""
    return _rjieba().tag(text)


def rarities() -> Iterator[tuple[str, float]]:
    """Each word of jieba's table with its inverse document frequency."""
    jieba = find_spec("jieba")  # importing it would cost more than reading its table
    assert jieba and jieba.origin
    with open(Path(jieba.origin).parent / "analyse" / "idf.txt", encoding="utf-8") as table:
        yield from ((word, float(rarity)) for word, rarity in map(str.split, table))


def words(text: str) -> list[str]:
    """The folded words of a text, without punctuation."""
    return [token for token in segment(fold(text)) if token[0].isalnum()]


@cache
def _simplifier() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2s").convert


@cache
def _rjieba() -> Any:
    import rjieba  # jieba's algorithm and dictionary, sixteen times as fast

    return rjieba
