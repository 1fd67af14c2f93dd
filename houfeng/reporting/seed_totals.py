"""Pages, bytes and failures by seed. They are stored by host, so that they move with it to another shard."""

from collections.abc import Iterable, Iterator
from operator import add

from houfeng.status import DISREGARDED
from houfeng.storage import keys
from houfeng.storage.store import Store, decode, encode

_HELD = 5000  # pairs of host and seed whose sums stay in memory


class SeedTotals:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._held: dict[tuple[str, str], tuple[bytes, list[int]]] = {}
        self._changed: dict[bytes, list[int]] = {}

    def count(self, host: str, seed: str, code: int, size: int, prerequisite: bool, step: int) -> None:
        """Add a line of crawl.log, or with a `step` of -1 take it out."""
        key, sums = self._held.get((host, seed)) or self._load(host, seed)
        self._changed[key] = sums
        if code < 0:
            sums[2] += step * (code not in DISREGARDED)
            return
        sums[1] += size * step
        if not prerequisite:
            sums[0] += step
            sums[3] += step * (code >= 400)

    def save(self) -> None:
        for key, sums in self._changed.items():
            self._store.put(key, encode(sums))
        self._changed.clear()
        if len(self._held) > _HELD:
            self._held.clear()

    def _load(self, host: str, seed: str) -> tuple[bytes, list[int]]:
        stored = self._store.get(key := keys.of_host(b"e", host, f"{host}\0{seed}"))
        held = self._held[host, seed] = key, decode(stored) if stored else [0, 0, 0, 0]
        return held


def stored_rows(store: Store) -> Iterator[str]:
    for key, value in store.scan_table(b"e"):
        seed = key[2:].partition(b"\0")[2]
        yield " ".join([*map(str, decode(value)), seed.decode() or "-"])


def summed(rows: Iterable[str]) -> list[str]:
    """One row for each seed."""
    totals: dict[str, list[int]] = {}
    for *numbers, seed in map(str.split, rows):
        totals[seed] = list(map(add, totals.get(seed, (0, 0, 0, 0)), map(int, numbers)))
    return [" ".join([*map(str, sums), seed]) for seed, sums in totals.items()]
