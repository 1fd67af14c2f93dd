"""What shards and their hub tell each other. A note replaces the one before it, so a lost or late one does no harm."""

import msgspec

from houfeng.controller.run_state import Ending
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status

HUB = -1


class Note(msgspec.Struct):
    """A shard's, as of its last commit."""

    status: Status
    idle: bool  # nothing to fetch, and no letter that is not yet received
    received: list[int]  # from each shard, the serial of the last letter; all before it are received too
    synced: dict[str, int]  # how much of each of its files the hub may read, by their paths within the job
    returned: int  # pages of the limit that it has given back, ever
    wants: bool  # more of them
    closed: bool = False


class Orders(msgspec.Struct):
    """The hub's."""

    given: list[int]  # pages of the limit that each shard has been given, ever
    paused: bool = False
    reloads: int = 0
    limited: bool = False  # in pages or bytes, so that the shards must keep each other up to date
    ending: Ending | None = None


class Letter(msgspec.Struct, array_like=True):
    sender: int
    serial: int
    parcels: bytes


encode = msgspec.msgpack.Encoder().encode
read_note = msgspec.msgpack.Decoder(Note).decode
read_orders = msgspec.msgpack.Decoder(Orders).decode
read_letter = msgspec.msgpack.Decoder(Letter).decode


def part(job: JobFolder, index: int, count: int) -> JobFolder:
    """Where a shard puts its log, findings and reports for the hub to merge."""
    return JobFolder(job.split(count) / f"part-{index}")
