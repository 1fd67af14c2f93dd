"""The keys under which a record is filed, so that it meets its copies without meeting everything else.

Each kind of key is one pass, and finds the copies that the others miss:

    text     survives edits, and cuts that leave a good part
    opening  survives a cut to the first paragraph
    title    survives whatever is done to the text
    numbers  tells apart the many versions of a bulletin that differ only in their figures
"""

import re

import numpy as np
from xxhash import xxh3_64_intdigest

from houfeng.text.duplicates.similarity import MAX_COMPARED
from houfeng.text.words import fold

Keys = dict[str, int]
_NOT_LETTERS = re.compile(r"[\W_]+")
_DIGITS = re.compile(r"\d+")
_OPENING = 240  # bytes
_FIRST, _SECOND = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)  # odd, and well mixed
_HALF = np.uint64(32)
_RANGES = {count: np.arange(count, dtype=np.uint64) * np.uint64(2**64 // count) for count in (2, 4, 8, 16)}


def keys_of(title: str, text: str) -> Keys:
    """Each key, with how much it says for a record that shares it."""
    folded = fold(text[:MAX_COMPARED]), fold(title[:MAX_COMPARED])
    body, head = (_NOT_LETTERS.sub("", each).encode() for each in folded)
    sketches = _sketch(body, 16, 16) + _sketch(body[:_OPENING], 12, 4) + _sketch(head, 12, 2 if body else 8)
    keys = {f"k{value:x}": 1 for value in sketches}
    numbers = _DIGITS.findall(folded[0])
    if len(numbers) > 1:
        keys[f"k{xxh3_64_intdigest(' '.join(numbers).encode()):x}"] = 5
    return keys


def _sketch(data: bytes, window: int, count: int) -> list[int]:
    """A one-permutation MinHash: of the hashes of all `window`-byte stretches, the least in each of `count` ranges."""
    if len(data) <= window:
        return [xxh3_64_intdigest(data)] if data else []
    eights = np.ndarray((len(data) - 7,), "<u8", data, strides=(1,))
    hashes = eights[: len(data) - window + 1] * _FIRST
    hashes ^= hashes >> _HALF
    hashes += eights[window - 8 :]
    hashes *= _SECOND
    hashes.sort()
    starts = hashes.searchsorted(_RANGES[count])
    return hashes.take(starts, mode="wrap").tolist()
