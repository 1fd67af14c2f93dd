"""What is known of one figure."""

import re
from typing import Literal

from msgspec import Struct

Field = Literal["dead", "injured", "missing", "collapsed", "relocated", "magnitude"]
Qualifier = Literal["exact", "at_least", "about", "at_most", "forecast"]
Extent = Literal["", "all", "share", "added", "found"]
Stance = Literal["asserted", "denied", "hearsay", "supposed"]
FIELDS: tuple[Field, ...] = ("dead", "injured", "missing", "collapsed", "relocated", "magnitude")

_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")


class Incident(Struct, frozen=True, omit_defaults=True):
    """What a text blames for a figure, in the text's words."""

    kind: Literal["quake", "aftershock", "other"]  # other: a landslide, a flood, a crash
    name: str = ""  # the words that say where
    magnitude: float | None = None
    when: str = ""  # the words that say on which day
    recalled: bool = False  # told as history: 曾, 去年, "a decade ago"
    clock: str = ""  # the words that say at what time

    @property
    def bare(self) -> bool:
        """Whether it is just "the quake", and so stands for one that was named before."""
        return self.kind == "quake" and not (self.name or self.magnitude or self.when or self.recalled)

    @property
    def year(self) -> int | None:
        return int(found[0]) if (found := _YEAR.search(self.when)) else None


class Figure(Struct, frozen=True, omit_defaults=True):
    """A number that a text states.

    scope     The area that it is limited to, in the text's words; empty if none is named.
    group     The people that it is limited to: 学生, "Chinese nationals".
    extent    all: said to cover every area; share: part of a figure given before; added: an increment;
              found: of the missing, those who were found.
    speaker   The authority that is said to have given it.
    as_of     The words that say up to when it was counted.
    year      The year that its sentence dates it to.
    stance    Whether the text asserts it, denies it, passes it on as hearsay, or supposes it in a forecast or drill.
    affirmed  The text vouches for it, with an authority, a time or words such as 经核实.
    reported  It is worded as a running count (造成, 截至, "death toll"), not as part of someone's story.
    revised   It is said to correct an earlier figure.
    """

    field: Field
    value: float
    qualifier: Qualifier
    quote: str = ""
    unit: str = ""
    scope: str = ""
    group: str = ""
    extent: Extent = ""
    speaker: str = ""
    reported: bool = False
    revised: bool = False
    cause: Incident | None = None
    as_of: str = ""
    year: int | None = None
    stance: Stance = "asserted"
    affirmed: bool = False


class Count(Struct):
    """A number with its field, and where the words that state it lie in their sentence."""

    start: int
    end: int
    field: Field
    value: float
    qualifier: Qualifier
    unit: str = ""
    group: str = ""
    extent: Extent = ""


class Named(Struct, frozen=True):
    """An incident, and where its sentence names it. One named in passing is not what "the quake" later means."""

    start: int
    end: int
    incident: Incident
    passing: bool = False
