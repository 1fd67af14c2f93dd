"""The one committer: appends to the job's files, then writes one LevelDB batch that holds their new lengths.

After a kill, a file may be longer than LevelDB says, and is cut back. After a power cut it may be shorter, or end in
zeros. So each commit leaves a journal entry, with a checksum of what it appended and a row for each URL. Start-up goes
back to the last commit whose bytes are all there, and hands the rows of the later ones to the caller to fetch again.
"""

import logging
import os
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from isal.isal_zlib import crc32

from houfeng.errors import HoufengError
from houfeng.storage import keys
from houfeng.storage.store import Store, damaged, decode, encode

log = logging.getLogger("houfeng")

_SYNCED = keys.MEMORY + b"synced"
_JOURNAL_ROWS = 5000  # are kept even when synced, against disks that only say so
_LOG_SIZE = 1_000_000_000
_HELD, _PIECES = 500_000, 1000  # bytes and pieces that wait for the commit; more are written ahead of it

Span = tuple[str, int, int, int]  # file, start, end, checksum


class AppendFile:
    def __init__(self, path: Path, name: str) -> None:
        self.name = name
        self.fd = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o666)
        self.length = self.committed = self.synced = self._written = os.fstat(self.fd).st_size
        self.retired = False
        self._held: list[bytes] = []
        self._checksum = 0

    def append(self, data: bytes) -> None:
        self._held.append(data)
        self._checksum = crc32(data, self._checksum)
        self.length += len(data)
        if self.length - self._written > _HELD or len(self._held) == _PIECES:
            self._write()

    def read(self, offset: int, size: int) -> bytes:
        if offset >= self._written:
            self._write()
        return os.pread(self.fd, size, offset)

    def flush(self) -> Span:
        self._write()
        span = self.name, self.committed, self.length, self._checksum
        self.committed, self._checksum = self.length, 0
        return span

    def _write(self) -> None:
        written = os.writev(self.fd, self._held)
        while self._written + written < self.length:  # cut short, as just before the disk is full
            written += os.write(self.fd, b"".join(self._held)[written:])
        self._held.clear()
        self._written = self.length


class CommitLog:
    def __init__(self, root: Path, store: Store) -> None:
        self.root = root
        self.store = store
        self.rows: list[Any] = []  # of the URLs in the pending commit
        self.on_sync: list[Callable[[dict[str, int]], None]] = []  # each is told the files' synced lengths
        self._files: dict[str, AppendFile] = {}
        self._retired: list[AppendFile] = []
        self._serial = self._synced = int(store.get(_SYNCED) or 0)
        self._entries: deque[tuple[bytes, int]] = deque()  # the journal's keys, each with its number of rows
        self._journalled = 0
        self._witness = store.path / "SYNCED"

    def recover(self, alone: bool = False) -> list[Any]:
        """Make the files agree with LevelDB. Returns the rows whose bytes are gone, the latest first."""
        self._notice_lost_commits(bearable=alone)
        lengths = {key[2:].decode(): int(value) for key, value in self.store.scan(keys.FILES)}
        journal: list[tuple[Any, ...]] = [(key, *decode(value)) for key, value in self.store.scan(keys.JOURNAL)]
        unsynced = {span[0] for key, spans, _ in journal if int.from_bytes(key[2:]) > self._synced for span in spans}
        if moved := {name for name in lengths if name not in unsynced and not (self.root / name).exists()}:
            lengths = {name: length for name, length in lengths.items() if name not in moved}
            journal = self._forget(moved, journal)
        sizes = {name: (self.root / name).stat().st_size if (self.root / name).exists() else 0 for name in lengths}
        lost: list[Any] = []
        whole = next((n for n, entry in enumerate(journal) if not self._is_whole(entry, sizes)), len(journal))
        for key, spans, rows in reversed(journal[whole:]):
            lengths.update((name, start) for name, start, _, _ in spans if name in lengths)
            lost += reversed(rows)
            self.store.delete(key)
        for name, length in lengths.items():
            if sizes[name] < length:
                raise HoufengError(
                    f"{self.root / name} has {sizes[name]:,} bytes, but {length:,} were safely written. Restore it "
                    "from a backup, or move it away to go on without it"
                )
        for name, length in lengths.items():
            self._cut(name, length, sizes[name])
        if lost:
            log.warning("the end of a file was lost, as in a power cut; %d URLs will be fetched again", len(lost))
        self._entries.extend((key, len(rows) + 1) for key, _, rows in journal[:whole])
        self._journalled = sum(count for _, count in self._entries)
        self._serial = max([self._serial, *(int.from_bytes(key[2:]) for key, _, _ in journal)])
        self._synced = self._serial  # by `_cut`
        self.store.put(_SYNCED, b"%d" % self._synced)
        return lost

    def _forget(self, names: set[str], journal: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        """Files that were whole have been moved away. What is known of them must not be held against new ones."""
        journal = [(key, [span for span in spans if span[0] not in names], rows) for key, spans, rows in journal]
        for key, spans, rows in journal:
            self.store.put(key, encode((spans, rows)))
        for name in names:
            self.store.delete(keys.FILES + name.encode())
        self.store.commit()
        return journal

    def _notice_lost_commits(self, bearable: bool) -> None:
        """LevelDB opens without a word when the end of its own log is gone, so each sync is also noted beside it."""
        noted = self._witness.read_bytes() if self._witness.exists() else b""
        if noted.isdigit() and int(noted) > self._synced:
            if not bearable:  # other shards, or the merged log, rely on what was lost
                raise damaged(self.store.path, ValueError("its latest changes are gone"))
            log.warning("%s lost its latest changes; those pages are fetched and archived again", self.store.path)
            self._witness.unlink()

    def _is_whole(self, entry: tuple[Any, ...], sizes: dict[str, int]) -> bool:
        key, spans, _ = entry
        for name, start, end, checksum in spans:
            if name in sizes and (
                sizes[name] < end
                or (int.from_bytes(key[2:]) > self._synced and _checksum(self.root / name, start, end) != checksum)
            ):
                return False
        return True

    def _cut(self, name: str, length: int, size: int) -> None:
        path, key = self.root / name, keys.FILES + name.encode()
        if path.exists():
            with open(path, "r+b") as file:
                if size > length:
                    file.truncate(length)
                os.fsync(file.fileno())
        if name.endswith(".warc.gz"):  # each start begins a new one
            self.store.delete(key)
            if not length:
                path.unlink(missing_ok=True)
        else:
            self.store.put(key, b"%d" % length)

    def open(self, path: Path) -> AppendFile:
        """A file to append to. Its length is on record before anything is written to it."""
        name = str(path.relative_to(self.root))
        key = keys.FILES + name.encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        if self.store.get(key) is None:
            self.store.pending.pop(key, None)
            self.store.put_now(key, b"%d" % (path.stat().st_size if path.exists() else 0))
        file = self._files[name] = AppendFile(path, name)
        _sync_folder(path.parent)
        return file

    def retire(self, file: AppendFile) -> None:
        """Nothing more is appended to it. It is closed and forgotten once it is synced."""
        file.retired = True
        self._retired.append(file)

    def retire_warcs(self) -> None:
        """Their writer begins new ones."""
        for name, file in self._files.items():
            if name.endswith(".warc.gz") and not file.retired:
                self.retire(file)

    def rotated(self, file: AppendFile) -> AppendFile:
        """The log, or a new one if it was long and has been renamed aside. Call it with nothing pending or syncing."""
        if file.length < _LOG_SIZE:
            return file
        self.retire(file)
        self.sync_now()
        while self._entries:
            self.store.delete(self._entries.pop()[0])
        self._journalled = 0
        self.store.commit()
        self.store.put_now(_SYNCED, b"%d" % self._serial)
        path = self.root / file.name
        path.rename(f"{path}.{time.strftime('%Y%m%d%H%M%S', time.gmtime())}")
        return self.open(path)

    def commit(self) -> None:
        spans = [file.flush() for file in self._files.values() if file.length > file.committed]
        if spans:
            for name, _, end, _ in spans:
                self.store.put(keys.FILES + name.encode(), b"%d" % end)
            self._serial += 1
            key = keys.JOURNAL + self._serial.to_bytes(8)
            self.store.put(key, encode((spans, self.rows)))
            self._entries.append((key, len(self.rows) + 1))
            self._journalled += len(self.rows) + 1
        self.rows.clear()
        self.store.commit()

    def sync(self) -> tuple[Callable[[], None], Callable[[], None]] | None:
        """Work for another thread that syncs all that is committed, and what to call here after it."""
        serial, files = self._serial, [(file, file.committed) for file in self._files.values()]
        if serial == self._synced and not self._retired:
            return None

        def work() -> None:
            for file, length in files:
                if length > file.synced:
                    os.fsync(file.fd)
            self.store.put_now(_SYNCED, b"%d" % serial)
            with suppress(OSError):
                self._witness.write_bytes(b"%d" % serial)

        return work, lambda: self._after_sync(serial, files)

    def _after_sync(self, serial: int, files: Iterable[tuple[AppendFile, int]]) -> None:
        self._synced = serial
        for file, length in files:
            file.synced = length
        for tell in self.on_sync:
            tell(self.synced_lengths())
        for file in [file for file in self._retired if file.synced == file.length]:
            self._retired.remove(file)
            os.close(self._files.pop(file.name).fd)
            self.store.delete(keys.FILES + file.name.encode())
        while self._journalled > _JOURNAL_ROWS and int.from_bytes(self._entries[0][0][2:]) <= serial:
            key, count = self._entries.popleft()
            self.store.delete(key)
            self._journalled -= count

    def sync_now(self) -> None:
        for step in self.sync() or ():
            step()

    def lengths(self) -> dict[str, int]:
        return {name: file.committed for name, file in self._files.items()}

    def synced_lengths(self) -> dict[str, int]:
        return {name: file.synced for name, file in self._files.items()}

    def close(self) -> None:
        while self._files:
            os.close(self._files.popitem()[1].fd)


def _checksum(path: Path, start: int, end: int) -> int:
    checksum = 0
    with open(path, "rb") as file:
        for at in range(start, end, 1 << 20):
            checksum = crc32(os.pread(file.fileno(), min(1 << 20, end - at), at), checksum)
    return checksum


def _sync_folder(path: Path) -> None:
    fd = os.open(path, os.O_RDONLY)
    try:
        os.fsync(fd)
    finally:
        os.close(fd)
