"""What a chart is made of. Units are CSS pixels, from the top left corner."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

INK, FAINT, GRID = "#222b35", "#66707c", "#e2e6ea"
TEXT_SIZE = 12


class Line(NamedTuple):
    points: list[Point]
    color: str
    width: float = 1


class Area(NamedTuple):
    points: list[Point]
    color: str


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    color: str
    tip: str = ""  # shown under the pointer, where the medium can


class Dot(NamedTuple):
    x: float
    y: float
    color: str
    radius: float = 3
    tip: str = ""


class Label(NamedTuple):
    x: float
    y: float  # of the baseline
    text: str
    anchor: Anchor = "start"
    color: str = FAINT


Shape = Line | Area | Box | Dot | Label


@dataclass
class Drawing:
    width: int
    height: int
    shapes: list[Shape] = field(default_factory=list)


def text_width(text: str) -> float:
    """About how wide a label is, in any sans-serif font."""
    return TEXT_SIZE * sum(1 if east_asian_width(character) in "WF" else 0.56 for character in text)
