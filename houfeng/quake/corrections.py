"""An officer's decisions about a briefing, kept in the job folder as `corrections.json`.

Any process may change the file while the job runs. An undone decision stays in it, with the time when it was undone.

>>> corrections = Corrections(job.path)
>>> made = corrections.add(Correction("strike_figure", field="dead", value=300, by="admin"))
>>> corrections.undo(made.id)
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from houfeng.errors import HoufengError
from houfeng.job.folder import replace_file

Action = Literal["strike_report", "strike_figure", "confirm_figure", "pin_figure", "strike_sentence"]
Words = Annotated[str, Meta(max_length=2000)]

_NEEDS: dict[Action, tuple[str, ...]] = {
    "strike_report": ("url",),
    "strike_figure": ("field", "value"),
    "confirm_figure": ("field", "value"),
    "pin_figure": ("field", "value", "source"),
    "strike_sentence": ("text",),
}


class Correction(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One decision.

    strike_report    The report at `url` and its copies leave the briefing.
    strike_figure    No report gives `value` for `field`; with `url`, only that report does not.
    confirm_figure   The unverified `value` for `field` counts. Later reports may still replace it.
    pin_figure       `value` is the headline for `field` until undone. `source` says who gave it, `as_of` for when.
    strike_sentence  The sentence `text` leaves the summary.
    """

    action: Action
    url: Annotated[str, Meta(max_length=8192)] = ""
    field: Literal["dead", "injured", "missing", "collapsed", "relocated"] | None = None
    value: Annotated[int, Meta(ge=0, le=10**9)] | None = None
    source: Words = ""
    as_of: datetime | None = None  # without a zone, in the event's
    text: Words = ""
    by: Words = ""
    note: Words = ""
    id: int = 0  # this and the next two are set by `Corrections`
    made: datetime | None = None
    undone: datetime | None = None

    def as_record(self) -> dict[str, Any]:
        record: dict[str, Any] = msgspec.to_builtins(self)
        return record

    def _decides(self) -> tuple[object, ...]:
        return self.action, self.url, self.field, self.value, self.source, self.as_of, self.text


def parse(given: object) -> Correction:
    """A correction from JSON or from a command's words. Whatever is wrong with it is a HoufengError."""
    try:
        correction = msgspec.convert(given, Correction, strict=False)
    except msgspec.ValidationError as error:
        raise HoufengError(f"not a correction: {error}") from None
    needed = {name: getattr(correction, name) for name in _NEEDS[correction.action]}
    if lacking := [name for name, value in needed.items() if value is None or not str(value).strip()]:
        raise HoufengError(f"{correction.action} needs {' and '.join(lacking)}")
    return correction


class Corrections:
    def __init__(self, folder: Path | str) -> None:
        self.path = Path(folder) / "corrections.json"

    def history(self) -> list[Correction]:
        """Every decision, oldest first, the undone too."""
        try:
            return msgspec.json.decode(self.path.read_bytes(), type=list[Correction])
        except FileNotFoundError:
            return []
        except msgspec.DecodeError as error:
            raise HoufengError(f"{self.path} is damaged: {error}") from None

    def standing(self) -> list[Correction]:
        """The decisions in force, oldest first. Cheap enough to poll: compare it with the last answer."""
        return [each for each in self.history() if not each.undone]

    def add(self, correction: Correction) -> Correction:
        """Store a decision, and return it with its id. One that is already in force is not stored again."""
        correction = parse(correction.as_record())
        with self._changing() as history:
            standing = [each for each in history if not each.undone]
            if correction.field:  # a later decision on the field may have overruled an equal one
                standing = [each for each in standing if each.field == correction.field][-1:]
            if same := [each for each in standing if each._decides() == correction._decides()]:
                return same[0]
            history.append(replace(correction, id=len(history) + 1, made=_now(), undone=None))
            return history[-1]

    def undo(self, number: int) -> Correction:
        with self._changing() as history:
            for at, each in enumerate(history):
                if each.id == number:
                    history[at] = replace(each, undone=each.undone or _now())
                    return history[at]
            raise HoufengError(f"there is no correction {number}")

    @contextmanager
    def _changing(self) -> Iterator[list[Correction]]:
        with open(self.path.with_name(".corrections.lock"), "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                history = self.history()
                yield history
                replace_file(self.path, msgspec.json.format(msgspec.json.encode(history), indent=1) + b"\n", sync=True)
            finally:
                fcntl.flock(lock, fcntl.LOCK_UN)


def _now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)
