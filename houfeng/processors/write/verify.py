"""Checking WARC files, record by record."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from isal import isal_zlib

from houfeng.archive.stored import fields_of, inflated
from houfeng.http.reply import BadReply, Reply
from houfeng.http.spool import Spool
from houfeng.processors.write.records import digest

_STEP = 1 << 14
_MEMBER = b"\x1f\x8b\x08"


class Checked(NamedTuple):
    offset: int
    url: str
    kind: str
    fault: str  # empty if the record is sound


def check(path: Path, length: int | None = None) -> Iterator[Checked]:
    """Each record within the first `length` bytes. After damage, it goes on at the next record that is sound."""
    end = path.stat().st_size if length is None else length
    with open(path, "rb") as file:
        offset, after_damage = 0, False
        while offset < end:
            try:
                content, following = _member(file, offset, end)
            except (isal_zlib.error, EOFError) as error:  # type: ignore[misc]
                if not after_damage:
                    cause = "the file ends inside a record" if isinstance(error, EOFError) else "a record is damaged"
                    yield Checked(offset, "", "", cause)
                offset, after_damage = _next_member(file, offset + 1, end), True
                continue
            yield _record(offset, content)
            offset, after_damage = following, False


def _member(file: IO[bytes], offset: int, end: int) -> tuple[Spool, int]:
    content = Spool()
    for piece in inflated(file, offset, end):
        content.write(piece)
    return content, file.tell()


def _next_member(file: IO[bytes], offset: int, end: int) -> int:
    while offset < end:
        file.seek(offset)
        if (at := file.read(_STEP + len(_MEMBER)).find(_MEMBER)) >= 0:
            return offset + at
        offset += _STEP
    return end


def _record(offset: int, content: Spool) -> Checked:
    head, blank, _ = content.read(65_536).partition(b"\r\n\r\n")
    fields = fields_of(head)
    start, length = len(head) + len(blank), fields.get("Content-Length", "")
    fault = ""
    if not head.startswith(b"WARC/1.") or not length.isdecimal():
        fault = "it is no WARC record"
    elif start + int(length) + 4 != content.size:
        fault = "its Content-Length is wrong"
    elif digest(b"", _block(content, start)) != fields.get("WARC-Block-Digest"):
        fault = "its block digest does not match"
    elif fields.get("WARC-Type") == "response" and _payload_digest(content, start) != fields.get("WARC-Payload-Digest"):
        fault = "its payload digest does not match"
    return Checked(offset, fields.get("WARC-Target-URI", ""), fields.get("WARC-Type", ""), fault)


def _block(content: Spool, start: int) -> Iterator[bytes]:
    at = 0
    for piece in content.blocks():
        yield piece[max(0, start - at) : max(0, content.size - 4 - at)]
        at += len(piece)


def _payload_digest(content: Spool, start: int) -> str:
    reply = Reply()
    try:
        for piece in _block(content, start):
            reply.feed(piece)
    except BadReply:
        return ""
    reply.end()
    return digest(b"", reply.payload.blocks())
