"""The count of what a shard has left behind, by kind and host. It is committed with the pages."""

from collections.abc import Iterator

import msgspec

from houfeng.losses import KINDS, Loss
from houfeng.storage import keys
from houfeng.storage.store import Store, encode

_read = msgspec.msgpack.Decoder(Loss).decode


class LeftBehind:
    """`by_kind` has the sums. A kind may be narrowed, as in trap:calendar; each host has a row for each such."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.by_kind: dict[str, Loss] = {}
        for _, kind, loss in self.rows():
            self.by_kind.setdefault(kind.partition(":")[0], Loss()).add(loss)

    def rows(self) -> Iterator[tuple[str, str, Loss]]:
        """Each host, kind and loss, as committed."""
        for key, value in self._store.scan_table(b"l"):
            host, _, kind = key[2:].decode().partition("\0")
            yield host, kind, _read(value)

    def note(self, kind: str, url: str, detail: str = "", count: int = 1, host: str = "") -> None:
        """`host` is the one whose page it concerns, if that is not the URL's. A negative `count` takes some back."""
        family = kind.partition(":")[0]
        assert family in KINDS, kind
        host = host or url.split("/", 3)[2]
        key, new = keys.of_host(b"l", host, f"{host}\0{kind}"), Loss(count, url, detail[:300], [host])
        loss = _read(stored) if (stored := self._store.get(key)) else Loss()
        new.count = max(count, -loss.count)
        loss.add(new)
        self._store.put(key, encode(loss)) if loss.count else self._store.delete(key)
        self.by_kind.setdefault(family, Loss()).add(new)
        if not self.by_kind[family].count:
            del self.by_kind[family]

    def forget(self, *kinds: str) -> None:
        """They get another chance. Call it before any of these kinds is pending."""
        if forgotten := {kind for kind in kinds if self.by_kind.pop(kind, None)}:
            for host, kind, _ in self.rows():
                if kind.partition(":")[0] in forgotten:
                    self._store.delete(keys.of_host(b"l", host, f"{host}\0{kind}"))
