"""state/status.json: how far a job is. The job rewrites it every second, and at each change of state."""

from typing import Literal

import msgspec

from houfeng.job.folder import JobFolder, replace_file
from houfeng.losses import Loss
from houfeng.reasons import Reason, reason

# "stopped" was interrupted or killed, and resumes; "finished" ran out of URLs or reached a limit.
State = Literal["preparing", "running", "pausing", "paused", "stopping", "stopped", "finished", "failed"]


class Totals(msgspec.Struct):
    """Sums over crawl.log. They are committed with it, so they equal a scan of it."""

    pages: int = 0  # fetched with any HTTP status, prerequisites aside
    ok: int = 0  # those of them with 2xx or 304
    prerequisites: int = 0
    failed: int = 0
    disregarded: int = 0  # forbidden by robots.txt, blocked, or a trap
    bytes: int = 0
    same_digest: int = 0  # revisits that found the same body
    same_digest_bytes: int = 0
    not_modified: int = 0  # revisits answered with 304
    relevant: int = 0  # pages that made a finding
    warc_bytes: int = 0
    statuses: dict[int, int] = {}
    types: dict[str, list[int]] = {}  # MIME type -> [URLs, bytes]
    seconds: float = 0.0  # of running time

    def add(self, other: "Totals") -> None:
        """Count in another shard's, which ran at the same time."""
        for name in self.__struct_fields__:
            if isinstance(value := getattr(other, name), int):
                setattr(self, name, getattr(self, name) + value)
        for code, count in other.statuses.items():
            self.statuses[code] = self.statuses.get(code, 0) + count
        for mime, sums in other.types.items():
            self.types[mime] = [a + b for a, b in zip(self.types.get(mime, (0, 0)), sums, strict=True)]
        self.seconds = max(self.seconds, other.seconds)


class Hosts(msgspec.Struct):
    ready: int = 0
    snoozed: int = 0
    lent: int = 0
    retired: int = 0


class Status(msgspec.Struct):
    name: str
    state: State
    reason: str = ""  # why it is paused, idle, finished or failed, in words
    exit: str = ""  # Heritrix's word for how it ended: FINISHED, FINISHED_DOCUMENT_LIMIT, ABORTED, ...
    updated: float = 0.0  # seconds since the epoch
    idle_until: float | None = None  # when the next fetch may start, if none is in flight
    totals: Totals = msgspec.field(default_factory=Totals)
    hosts: Hosts = msgspec.field(default_factory=Hosts)
    queued: int = 0
    due: int = 0  # URLs that wait for a revisit or a retry
    rate: float = 0.0  # pages a second, lately
    byte_rate: float = 0.0
    alerts: int = 0  # warnings in logs/job.log since this start
    cause: Reason | None = None  # `reason` as a value
    left_behind: dict[str, Loss] = {}  # by the kinds of `houfeng.losses`
    answered_at: float = 0.0  # when any host last answered, since this start
    cut_off_at: float = -1.0  # when the run of failures began that last cost it a host which had been answering
    failed_seeds: list[str] = []  # the first few, each with its fate, if it ended with nothing fetched

    def become(self, state: State, cause: Reason | None) -> None:
        self.state, self.cause, self.reason = state, cause, str(cause or "")

    def add(self, other: "Status") -> None:
        """Count in another shard's."""
        self.totals.add(other.totals)
        for name in ("queued", "due", "rate", "byte_rate", "alerts", "failed_seeds"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        for name in Hosts.__struct_fields__:
            setattr(self.hosts, name, getattr(self.hosts, name) + getattr(other.hosts, name))
        for kind, loss in other.left_behind.items():
            self.left_behind.setdefault(kind, Loss()).add(loss)
        self.answered_at = max(self.answered_at, other.answered_at)
        self.cut_off_at = max(self.cut_off_at, other.cut_off_at)


def read_status(folder: JobFolder) -> Status:
    try:
        status = msgspec.json.decode(folder.status.read_bytes(), type=Status)
    except (FileNotFoundError, msgspec.DecodeError):
        status = Status(folder.path.name, "preparing")
    if status.state not in ("stopped", "finished", "failed") and not folder.is_running():
        status.become("stopped", reason("vanished"))
        status.rate = status.byte_rate = 0.0
    return status


def write_status(folder: JobFolder, status: Status) -> None:
    replace_file(folder.status, msgspec.json.encode(status))
