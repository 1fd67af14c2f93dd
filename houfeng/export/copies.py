"""Records copied byte for byte into a new WARC file, each with its line for an index."""

import re
import time
from typing import IO

from houfeng import __version__
from houfeng.archive.captures import Capture
from houfeng.archive.stored import Stored
from houfeng.http.sniff import declared_type
from houfeng.processors.write import cdxj, records

_BLOCK = 1 << 20


def copy_bytes(source: IO[bytes], target: IO[bytes], length: int) -> None:
    while length and (block := source.read(min(length, _BLOCK))):
        target.write(block)
        length -= len(block)


class Copies:
    def __init__(self, file: IO[bytes], filename: str, description: str) -> None:
        self._file, self._filename = file, filename
        facts = {"software": f"Houfeng/{__version__}", "format": "WARC File Format 1.1", "description": description}
        self.length = file.write(records.warcinfo(filename, time.time(), facts))

    def add(self, stored: Stored) -> bytes:
        """Returns its line; nothing for a rendering, which is no capture."""
        offset, self.length = self.length, self.length + stored.length
        with open(stored.path, "rb") as source:
            source.seek(stored.offset)
            copy_bytes(source, self._file, stored.length)
        if stored.url.startswith("urn:"):
            return b""
        mime = declared_type(stored.reply.headers.get("content-type", "")) or "unknown"
        capture = Capture(stored.url, mime, stored.reply.status, stored.digest, stored.length, offset, self._filename)
        capture.key, capture.time = cdxj.key(stored.url), re.sub(r"\D", "", stored.date)[:14]
        return capture.line()
