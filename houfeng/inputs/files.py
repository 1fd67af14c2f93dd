"""Opening a user's file: plain, gzipped or standard input, as bytes or as lines."""

import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from isal import igzip
from isal.igzip_lib import IsalError

from houfeng.errors import HoufengError
from houfeng.text.decode import file_encoding

MAX_BODY = 64_000_000  # bytes of one page, PDF or DOCX
MAX_LINE = 16_000_000  # characters
_SAMPLE = 1 << 20


@contextmanager
def open_file(path: Path | str, unzip: bool = True) -> Iterator[IO[bytes]]:
    """The seekable, unzipped content of `path`; `-` is standard input."""
    try:
        with ExitStack() as stack:
            file: IO[bytes] = sys.stdin.buffer if str(path) == "-" else stack.enter_context(open(path, "rb"))
            if not file.seekable():
                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
                file.seek(0)
            if unzip and peek(file, 2) == b"\x1f\x8b":
                file = stack.enter_context(igzip.open(file))
            yield file
    except (OSError, EOFError, IsalError) as error:  # type: ignore[misc]
        raise HoufengError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def peek(file: IO[bytes], size: int) -> bytes:
    head = file.read(size)
    file.seek(0)
    return head


def suffix_of(path: Path | str) -> str:
    return Path(str(path).lower().removesuffix(".gz")).suffix


def read_lines(file: IO[bytes], path: Path | str) -> Iterator[str]:
    """The lines of a text file, each ending in a newline but perhaps the last, in the encoding that its start shows."""
    head = peek(file, _SAMPLE)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise HoufengError(f"{path} is an Office or zip file; save a workbook as CSV, or a Word file as DOCX")
    encoding = file_encoding(head if len(head) < _SAMPLE else head.rpartition(b"\n")[0])
    sample = head.decode(encoding, "replace").lstrip("\ufeff")
    if "\0" in sample:
        raise HoufengError(f"{path} holds NUL bytes: it is no text, or UTF-16 without its mark; save it as UTF-8")
    text = io.TextIOWrapper(file, encoding)
    number, fenced = 0, sample.startswith("```")  # copied out of Markdown
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise HoufengError(f"{path}, line {number}: longer than the limit of {MAX_LINE:,} characters")
            yield "\n" if fenced and line.startswith("```") else line.lstrip("\ufeff")
    except UnicodeError:
        raise HoufengError(f"{path} stops being {encoding} after line {number}; save it as UTF-8") from None
