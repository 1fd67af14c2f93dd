"""Spares a large frontier the LevelDB reads that would only say "never seen".

LevelDB's own Bloom filters lie in its tables, of which few can stay open (see store.py). So a bucket that keeps being
asked for new URLs gets a filter in memory. It is built when needed, not at start-up, and never stored.
"""

from array import array
from itertools import islice

from houfeng.storage import keys
from houfeng.storage.store import Store

_WORDS = 1 << 15  # of 64 bits, for one bucket: 32 MB if all have a filter
_MOST_KEYS = 500_000  # in a bucket; with more, a filter would pass nearly everything
_MISSES = 2000  # in a bucket, before it is worth a filter
_LOW = [1 << (byte & 15) | 1 << (16 + (byte >> 4)) for byte in range(256)]
_HIGH = [mask << 32 for mask in _LOW]


class Sieve:
    """Every seen key must be asked for here before it is first written."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._filters: list[array[int] | None] = [None] * keys.BUCKETS
        self._misses = [0] * keys.BUCKETS
        self._wanted: list[int] = []

    def get(self, key: bytes) -> bytes | None:
        bucket = key[0]
        if (words := self._filters[bucket]) is not None:
            return self._store.get(key) if _mark(words, key) else None
        seen = self._store.get(key)
        if seen is None:
            self._misses[bucket] += 1
            if self._misses[bucket] == _MISSES:
                self._wanted.append(bucket)
        return seen

    def settle(self) -> None:
        """After a commit: build one of the filters that are wanted."""
        if self._wanted:
            bucket, words, count = self._wanted.pop(), array("Q", bytes(8 * _WORDS)), 0
            for key, _ in islice(self._store.scan(bytes([bucket]) + b"s"), _MOST_KEYS):
                _mark(words, key)
                count += 1
            if count < _MOST_KEYS:
                self._filters[bucket] = words


def _mark(words: "array[int]", key: bytes) -> bool:
    """Set the key's four bits, and say whether they were set before. The key ends in a hash."""
    at, mask = key[-1] << 7 | key[-2] >> 1, _LOW[key[-3]] | _HIGH[key[-4]]
    before = words[at]
    words[at] = before | mask
    return before & mask == mask
