"""One LevelDB, changed only in whole batches."""

import resource
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

from houfeng.errors import HoufengError
from houfeng.storage.keys import BUCKETS

if sys.version_info >= (3, 13):  # for which plyvel has no wheels
    import plyvel_next as plyvel
else:
    import plyvel

encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder().decode

Damaged = plyvel.CorruptionError
WriteFailed = plyvel.IOError


class Store:
    """`put` and `delete` are pending until `commit`. `get` sees what is pending; `scan` does not."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.pending: dict[bytes, bytes | None] = {}
        self.put = self.pending.__setitem__
        path.parent.mkdir(parents=True, exist_ok=True)
        existed = path.is_dir() and any(file.suffix in (".ldb", ".log") for file in path.iterdir())
        try:
            self._db = plyvel.DB(
                str(path),
                create_if_missing=not existed,
                paranoid_checks=True,
                write_buffer_size=16 << 20,
                max_file_size=2 << 20,
                # Open tables are mapped into memory, so this is also what bounds the resident size.
                max_open_files=min(74, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 4),
                bloom_filter_bits=10,
            )
        except WriteFailed as error:
            if b"No such file" not in error.args[0]:
                raise
            raise damaged(path, error) from None
        except plyvel.Error as error:
            raise damaged(path, error) from None

    def get(self, key: bytes) -> bytes | None:
        pending = self.pending
        return pending[key] if key in pending else self._db.get(key)

    def delete(self, key: bytes) -> None:
        self.pending[key] = None

    def scan(self, prefix: bytes, start: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
        """The committed entries under `prefix`, in order, from `prefix + start` on."""
        stop = prefix.rstrip(b"\xff")
        limit = stop[:-1] + bytes([stop[-1] + 1]) if stop else None
        return self._db.iterator(start=prefix + start, stop=limit, verify_checksums=True)

    def scan_table(self, table: bytes) -> Iterator[tuple[bytes, bytes]]:
        """The committed entries of one of the tables that belong to hosts, bucket by bucket."""
        for bucket in range(BUCKETS):
            yield from self.scan(bytes([bucket]) + table)

    def commit(self) -> None:
        batch = self._db.write_batch()
        put, delete = batch.put, batch.delete
        for key, value in self.pending.items():
            if value is None:
                delete(key)
            else:
                put(key, value)
        batch.write()
        self.pending.clear()

    def put_now(self, key: bytes, value: bytes) -> None:
        """Write one entry ahead of what is pending, and sync it and all before it. Any thread may call this."""
        self._db.put(key, value, sync=True)

    def snapshot(self) -> Iterator[tuple[bytes, bytes]]:
        """All entries as they are now; another thread may read them."""
        return self._db.iterator(fill_cache=False, verify_checksums=True)

    def close(self) -> None:
        self._db.close()


def damaged(path: Path, error: Exception) -> HoufengError:
    detail = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
    return HoufengError(
        f"the crawl state in {path} is damaged ({detail}). The WARCs, logs and findings are untouched. Go on from a "
        "checkpoint or a backup, or start a new job"
    )
