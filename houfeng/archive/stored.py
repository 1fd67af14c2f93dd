"""One record of a job's WARC file, read back and checked."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from isal import isal_zlib

from houfeng.errors import HoufengError
from houfeng.http.content import content_of
from houfeng.http.reply import BadReply, Reply
from houfeng.text.document import Document

_STEP = 1 << 14
_FIELD = re.compile(r"^([\w-]+): (.*?)\r$", re.M)


class Unreadable(HoufengError):
    """A record is missing or damaged."""


class Stored(NamedTuple):
    """`reply` is what the record holds; a block that is no HTTP message is its payload."""

    fields: dict[str, str]
    reply: Reply
    path: Path
    offset: int
    length: int

    @property
    def url(self) -> str:
        return self.fields["WARC-Target-URI"]

    @property
    def date(self) -> str:
        return self.fields["WARC-Date"]

    @property
    def digest(self) -> str:
        return self.fields.get("WARC-Payload-Digest", "")

    def holds(self, digest: str) -> bool:
        """Whether a revisit of that payload may refer to it."""
        return self.fields["WARC-Type"] == "response" and self.digest == digest and "WARC-Truncated" not in self.fields

    def document(self, url: str) -> Document:
        return Document(url, *content_of(self.reply), self.reply.headers.get("content-type", ""))


def inflated(file: IO[bytes], offset: int, end: int = 1 << 62) -> Iterator[bytes]:
    """The gzip member at `offset`. Afterwards the file stands at its end."""
    file.seek(offset)
    decoder = isal_zlib.decompressobj(31)
    while not decoder.eof:
        if not (piece := file.read(min(_STEP, end - file.tell()))):
            raise EOFError("the file ends inside it")
        yield decoder.decompress(piece)
    file.seek(-len(decoder.unused_data), 1)


def fields_of(head: bytes) -> dict[str, str]:
    return dict(_FIELD.findall(head.decode(errors="replace") + "\r"))


def read_record(path: Path, offset: int, spool_folder: Path | None = None) -> Stored:
    """It is read to its end, so gzip's checksum has passed."""
    try:
        with open(path, "rb") as file:
            pieces, start = inflated(file, offset), b""
            while b"\r\n\r\n" not in start:
                start += next(pieces)
            head, _, rest = start.partition(b"\r\n\r\n")
            fields, reply = fields_of(head), Reply(0, spool_folder)
            if not fields["Content-Type"].startswith("application/http"):
                reply.feed(f"HTTP/1.0 200 OK\r\nContent-Type: {fields['Content-Type']}\r\n\r\n".encode())
            left = int(fields["Content-Length"])
            for piece in chain([rest], pieces):
                reply.feed(piece[:left])
                left -= min(left, len(piece))
            reply.end()
            return Stored(fields, reply, path, offset, file.tell() - offset)
    except (OSError, EOFError, StopIteration, KeyError, ValueError, BadReply, isal_zlib.error) as error:  # type: ignore[misc]
        raise Unreadable(f"{path} has no sound record at byte {offset}: {error}") from None
