"""Bytes kept in memory while they are few, and in a temporary file after that."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

IN_MEMORY = 2_000_000
ALL_IN_MEMORY = 64_000_000  # over all spools
_SMALL = 64_000  # a spool this small is not worth a file, nor counted
_BLOCK = 1 << 20


class Spool:
    __slots__ = ("_counted", "_folder", "_pieces", "file", "size")
    held = 0  # bytes that all spools keep in memory

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._pieces: list[bytes] = []
        self.file: IO[bytes] | None = None
        self.size = self._counted = 0

    def write(self, data: bytes) -> None:
        self.size += len(data)
        self._pieces.append(data)
        if self.size <= _SMALL:
            return
        if not self.file and self.size <= IN_MEMORY and Spool.held < ALL_IN_MEMORY:
            self._count(self.size)
        else:
            if self.file is None:
                import tempfile

                self.file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115 - it goes with the spool
            self.file.writelines(self._pieces)
            self.file.flush()
            self._pieces.clear()
            self._count(0)

    def _count(self, size: int) -> None:
        Spool.held += size - self._counted
        self._counted = size

    def read(self, limit: int) -> bytes:
        """The first `limit` bytes."""
        if self.file:
            return os.pread(self.file.fileno(), min(limit, self.size), 0)
        if len(self._pieces) != 1:
            self._pieces = [b"".join(self._pieces)]
        return self._pieces[0][:limit]

    def blocks(self) -> Iterable[bytes]:
        return self._file_blocks(self.file) if self.file else self._pieces

    def _file_blocks(self, file: IO[bytes]) -> Iterator[bytes]:
        for at in range(0, self.size, _BLOCK):
            yield os.pread(file.fileno(), _BLOCK, at)

    def __del__(self) -> None:
        if self._counted:
            self._count(0)
        if self.file:
            self.file.close()
