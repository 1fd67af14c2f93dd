"""What a document is made of. Text in it is plain: a writer escapes it and gives it no other meaning."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from houfeng.charts.shapes import Drawing, Label

ACCENT, ALERT, RULE, SHADE, CAUTION = "#1f5f99", "#c0392b", "#d5dbe1", "#f1f4f7", "#fdf3dc"
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]", re.I)


class Run(NamedTuple):
    text: str
    url: str | None = None
    style: Literal["plain", "strong", "faint"] = "plain"

    @property
    def link(self) -> str | None:
        """The address, if it is one on the web and so safe to follow."""
        return printable(self.url).replace(" ", "%20") if self.url and _WEB_ADDRESS.match(self.url) else None


Runs = Sequence[Run]


class Heading(NamedTuple):
    text: str
    level: int  # 0 is the title


class Paragraph(NamedTuple):
    runs: Runs
    # A preface is a note on what follows; an alert is a warning; `issue` is the line under the title.
    style: Literal["body", "issue", "subtitle", "item", "note", "preface", "alert"] = "body"


class Tile(NamedTuple):
    label: str
    value: str
    note: str
    mark: str = ""  # what the reader must know of the value


class Tiles(NamedTuple):
    tiles: Sequence[Tile]


class Column(NamedTuple):
    title: str
    share: float  # of the table's width, against the other columns'
    numeric: bool = False


class Table(NamedTuple):
    columns: Sequence[Column]
    rows: Sequence[Sequence[Runs]]

    def widths(self, total: float) -> list[float]:
        return [total * column.share / sum(each.share for each in self.columns) for column in self.columns]


class Chart(NamedTuple):
    drawings: Sequence[Drawing]  # side by side
    caption: str


Block = Heading | Paragraph | Tiles | Table | Chart


def printable(text: str) -> str:
    """Without the characters that XML forbids, or that turn the text after them around."""
    return _UNPRINTABLE.sub(" ", text)


def texts(part: object) -> Iterator[str]:
    """All the strings in some blocks."""
    if isinstance(part, str):
        yield printable(part)
    elif isinstance(part, Drawing):
        yield from (printable(shape.text) for shape in part.shapes if isinstance(shape, Label))
    elif isinstance(part, Sequence):
        for each in part:
            yield from texts(each)
