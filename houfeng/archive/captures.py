"""What a job has captured, as its index lists it.

A place is a record's file name and offset as first written, such as "WEB-…-0.warc.gz 5120". It names the record for
good, also after retention has moved that elsewhere; `houfeng.archive.locator` finds it.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder

KEPT = "kept-"  # starts the name of a file of records that retention took out of an older run
REVISIT = "warc/revisit"
OWN_HEADERS = ("content-type", "etag", "last-modified", "link", "refresh", "x-robots-tag")


class Capture(msgspec.Struct, gc=False):
    """A line of the index. The fields from `original` on are Houfeng's own."""

    url: str
    mime: str
    status: int
    digest: str
    length: int
    offset: int
    filename: str
    method: str = "GET"
    original: str = ""  # of a revisit under --since: the place of its payload
    headers: dict[str, str] | None = None  # of such a revisit: those of OWN_HEADERS, in which it may differ from that
    rendered: str = ""  # the place of what a browser made of it
    shown: str = ""  # and a digest of what that showed
    key: str = ""
    time: str = ""  # 14 digits

    @property
    def place(self) -> str:
        """Of its payload. A revisit within a plain job has none: its URL's capture before it has that."""
        return self.original if self.mime == REVISIT else f"{self.filename} {self.offset}"

    def line(self) -> bytes:
        """Without Houfeng's own fields."""
        fields = {name: str(getattr(self, name)) for name in self.__struct_fields__[:7]}
        fields |= {"method": self.method} if self.method != "GET" else {}
        return _line(self.key.encode(), self.time.encode(), fields)


def with_fields(line: bytes, fields: Mapping[str, object]) -> bytes:
    """A line of the index, with these fields added or changed."""
    if not (line and fields):
        return line
    key, time, old = line.split(b" ", 2)
    return _line(key, time, msgspec.json.decode(old) | fields)


def _line(key: bytes, time: bytes, fields: Mapping[str, object]) -> bytes:
    return b"%s %s %s\n" % (key, time, msgspec.json.format(msgspec.json.encode(fields), indent=0))


def split_place(place: str) -> tuple[str, int]:
    filename, _, offset = place.rpartition(" ")
    return filename, int(offset)


def own_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """A Last-Modified in the second of the reply is left out, since an edit within that second would not change it."""
    own = {name: headers[name] for name in OWN_HEADERS if name in headers}
    if own.get("last-modified", "") == headers.get("date"):
        del own["last-modified"]
    return own


def index_part(folder: JobFolder, name: int | str) -> Path:
    """A shard's, or that of a file which retention made."""
    return folder.state / f"index-{name}.unsorted"


def index_parts(folder: JobFolder) -> list[Path]:
    return sorted(folder.state.glob("index-*.unsorted"))


def captures(folder: JobFolder, committed: Mapping[Path, int] = {}) -> Iterator[Capture]:
    """The job's own, each shard's in the order written. A part that is in `committed` is read only that far."""
    read = msgspec.json.Decoder(Capture, strict=False).decode
    for part in index_parts(folder):
        if part.name.startswith(f"index-{KEPT}"):
            continue
        left = committed.get(part, part.stat().st_size)
        with open(part, "rb") as lines:
            for number, line in enumerate(lines, 1):
                if (left := left - len(line)) < 0 or not line.endswith(b"\n"):
                    break
                try:
                    key, time, fields = line.split(b" ", 2)
                    capture = read(fields)
                    capture.key, capture.time = key.decode(), time.decode()
                except (ValueError, msgspec.DecodeError) as error:
                    raise HoufengError(f"{part}, line {number} is damaged: {error}") from None
                yield capture
