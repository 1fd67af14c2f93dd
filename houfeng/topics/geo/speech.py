"""Parts of speech, by jieba's dictionary."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

_PROPER = ("ns", "nr", "nz", "nt", "j")


class Tagged(NamedTuple):
    word: str
    tag: str
    start: int
    end: int

    @property
    def is_proper(self) -> bool:
        return self.tag.startswith(_PROPER)


def tagged(folded: str, start: int = 0, end: int | None = None) -> Iterator[Tagged]:
    """The words of a stretch. Characters that are in no word of the dictionary come one by one."""
    import rjieba

    for word, tag in rjieba.tag(folded[start:end], False):
        yield Tagged(word, tag, start, start := start + len(word))


def word_edges(folded: str) -> set[int]:
    import rjieba

    return {0, *accumulate(map(len, rjieba.cut(folded, False)))}


def is_plain(folded: str) -> bool:
    """Whether it is made of everyday words alone, with no proper name and no character outside a word."""
    return all(len(each.word) > 1 and not each.is_proper for each in tagged(folded))
