"""When a job is launched and checkpointed by itself."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

import msgspec

from houfeng.errors import HoufengError

Seconds = Annotated[float, msgspec.Meta(ge=0, le=10 * 366 * 86400)]
JUST_NOW = timedelta(seconds=5)  # a time this little past is a program's way to say "now"


class Schedule(msgspec.Struct, forbid_unknown_fields=True):
    """A launch that falls due while the last run is still going is skipped."""

    next: Annotated[datetime, msgspec.Meta(tz=True)] | None = None  # the next launch; null = none
    every: Seconds = 0.0  # between launches; 0 = launch once, at `next`
    checkpoint_every: Seconds = 0.0  # while running; 0 = never

    def following(self) -> "Schedule":
        """With the first of its times that is still to come, if there is one."""
        step, due = timedelta(seconds=self.every), self.next
        due = due + step * ((datetime.now(UTC) - due) // step + 1) if due and step else None
        return msgspec.structs.replace(self, next=due)

    def replacing(self, current: "Schedule", last_launch: float | None) -> "Schedule":
        """What is to be saved, so that saving never launches a run by itself."""
        now = datetime.now(UTC)
        if 0 < self.every < 1 or 0 < self.checkpoint_every < 1:
            raise HoufengError("an interval must be a second or more, or 0 for none")
        if self.next is None:
            kept = current.next if self.every == current.every else None
            first = (kept or now + timedelta(seconds=self.every)) if self.every else None
            return msgspec.structs.replace(self, next=first)
        if self.next > now - JUST_NOW and self.next.timestamp() > (last_launch or 0):
            return self
        if not self.every:
            raise HoufengError("the time of the next launch has passed; choose a later one, or leave it empty")
        return self.following()
