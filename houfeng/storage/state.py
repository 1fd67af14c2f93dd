"""A plug-in's `state`."""

from collections.abc import Iterator, MutableMapping
from typing import Any

from houfeng.cache import Weighed
from houfeng.storage import keys
from houfeng.storage.store import Store, decode, encode

_ABSENT: Any = object()
_CACHED = 12_000_000  # bytes


def _weight(key: str, stored: bytes | None) -> int:
    """Roughly what an entry takes in memory."""
    return 300 + len(key) + 5 * len(stored or b"")


class State(MutableMapping[str, Any]):
    """Plain data by string key. A change is committed in the same batch as the page that caused it."""

    def __init__(self, store: Store, owner: str) -> None:
        self._store = store
        self._prefix = keys.STATE + owner.encode() + b"\0"
        self._cache: Weighed[str, Any] = Weighed(_CACHED)

    def _key(self, key: str) -> bytes:
        if not isinstance(key, str):
            raise TypeError(f"keys of state are strings, not {type(key).__name__}")
        return self._prefix + key.encode()

    def get(self, key: str, default: Any = None) -> Any:
        try:
            value = self._cache[key]
        except KeyError:
            stored = self._store.get(self._key(key))
            value = self._cache.put(key, _ABSENT if stored is None else decode(stored), _weight(key, stored))
        return default if value is _ABSENT else value

    def __getitem__(self, key: str) -> Any:
        if (value := self.get(key, _ABSENT)) is _ABSENT:
            raise KeyError(key)
        return value

    def __setitem__(self, key: str, value: Any) -> None:
        self._store.put(self._key(key), stored := encode(value))
        self._cache.put(key, value, _weight(key, stored))

    def __delitem__(self, key: str) -> None:
        self[key]
        self._store.delete(self._key(key))
        self._cache.put(key, _ABSENT, _weight(key, None))

    def __iter__(self) -> Iterator[str]:
        pending = {key: value for key, value in self._store.pending.items() if key.startswith(self._prefix)}
        size = len(self._prefix)
        yield from (key[size:].decode() for key, _ in self._store.scan(self._prefix) if key not in pending)
        yield from (key[size:].decode() for key, value in pending.items() if value is not None)

    def __len__(self) -> int:
        return sum(1 for _ in self)
