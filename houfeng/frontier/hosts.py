"""The host queues, and whose turn it is.

What must always hold:

- A host with queued links is in exactly one of: ready, snoozed, lent, retired, or changed. It is changed from a
  change until the next `settle`, which follows the commit. So only committed links are ever handed out.
- A host and its `www.` twin are one site: one is not ready while the other is lent or rests from a fetch.
- A lent link stays in its queue until it is done, so a crash loses nothing.
- A host's `buffer` is the front of its queue on disk, and no queued rank is smaller than `record.head`.
"""

from bisect import bisect_left, insort
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Literal

from sortedcontainers import SortedList

from houfeng.cache import Bounded
from houfeng.frontier.records import HostRecord, Rest, read_host
from houfeng.reasons import Reason
from houfeng.scope.urls import twin_of
from houfeng.status import ROBOTS_FORBID
from houfeng.storage import keys
from houfeng.storage.store import Store, encode

_BUFFERED = 65_536  # links in memory, shared out among the hosts
_MOST_BUFFERED = 64
_LOOK_AGAIN = 0.05  # seconds, while another has the host
RECRAWLS = keys.rank(-inf, 0)  # where they begin in a queue: behind all else, in the order in which they fell due


class Host:
    __slots__ = (
        "buffer",
        "head_is_gone",
        "lent",
        "name",
        "place",
        "prefix",
        "record",
        "recrawl_turn",
        "recrawls_from",
        "twin",
    )

    def __init__(self, name: str, record: HostRecord, key: bytes) -> None:
        self.name = name
        self.twin = twin_of(name)
        self.prefix = b"%cq%s\0" % (key[0], key[2:])  # of its queue's keys
        self.record = record
        self.buffer: list[tuple[bytes, bytes]] = []  # (rank, entry)
        self.head_is_gone = False
        self.place = ""  # ready, snoozed or retired
        self.recrawl_turn = False
        self.recrawls_from = RECRAWLS  # no queued recrawl has a smaller rank
        self.lent: bytes | None = None  # the rank of the link that is out; b"" if it is out on another's errand

    @property
    def state(self) -> str:
        return "lent" if self.lent is not None else self.place or "exhausted"


def stored_hosts(store: Store) -> Iterator[tuple[str, HostRecord, bytes]]:
    """Each host's name, its record, and that record's key."""
    for key, value in store.scan_table(b"h"):
        yield key[2:].decode(), read_host(value), key


class Hosts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.active = {name: Host(name, record, key) for name, record, key in stored_hosts(store) if record.queued}
        self.queued = sum(host.record.queued for host in self.active.values())
        self.ready = SortedList()  # of (rank, name)
        self.snoozed = SortedList()  # of (time, name)
        self.snoozed_ranks = SortedList()  # of (rank, name)
        self.retired = SortedList()  # of (time at which to try again, name)
        self.lent: dict[str, Host] = {}
        self._changed: dict[str, Host] = {}
        self._grown: dict[str, Host] = {}
        self._rests: Bounded[str, float] = Bounded(50_000)  # until when, of hosts that may have a twin
        self._depth = _MOST_BUFFERED

    def begin(self, now: float, crashed: tuple[float, float] | None = None) -> None:
        """Place the hosts, and give the retired ones a new chance.

        After a crash, any host may just have been asked: `crashed` is a time since then, and the least delay.
        """
        placed = [host for host in self.active.values() if host.lent is None and host.name not in self._changed]
        for host in self.active.values():
            record = host.record
            if record.retired:
                _revive(record)
            if host.twin and not (twin := self.find(host.twin).record).reason:
                record.wake = max(record.wake, twin.wake)
            if crashed:
                record.wake = max(record.wake, crashed[0] + max(crashed[1], record.delay))
        for host in placed:
            host.place = "snoozed" if host.record.wake > now else "ready"
        snoozed = [host for host in placed if host.place == "snoozed"]
        self.ready = SortedList((host.record.head, host.name) for host in placed if host.place == "ready")
        self.snoozed = SortedList((host.record.wake, host.name) for host in snoozed)
        self.snoozed_ranks = SortedList((host.record.head, host.name) for host in snoozed)
        self.retired = SortedList()

    def find(self, name: str) -> Host:
        """The host, for reading."""
        if host := self.active.get(name):
            return host
        stored = self._store.get(key := keys.of_host(b"h", name, name))
        return Host(name, read_host(stored) if stored else HostRecord(), key)

    def change(self, name: str) -> Host:
        """The host, taken out of its place until the next `settle`. Its record may be changed."""
        if host := self._changed.get(name):
            return host
        host = self._changed[name] = self.active[name] = self.find(name)
        if host.place:
            self._unplace(host)
        return host

    def push(self, name: str, rank: bytes, entry: bytes) -> None:
        host = self.active.get(name)
        if host and host.buffer and rank > host.record.head:
            self._grown[name] = host  # its best link stays the same, so it keeps its place
        else:
            host = self.change(name)
        record, buffer = host.record, host.buffer
        self._store.put(host.prefix + rank, entry)
        if len(buffer) == record.queued or (buffer and rank < buffer[-1][0]):
            insort(buffer, (rank, entry))
            del buffer[self._depth :]
        if not record.queued or rank < record.head:
            record.head, host.head_is_gone = rank, False
        record.queued += 1
        self.queued += 1

    def remove(self, name: str, rank: bytes) -> None:
        host = self.change(name)
        record, buffer = host.record, host.buffer
        self._store.delete(host.prefix + rank)
        at = bisect_left(buffer, (rank,))
        if at < len(buffer) and buffer[at][0] == rank:
            del buffer[at]
        if buffer:
            record.head = buffer[0][0]
        elif rank == record.head:
            host.head_is_gone = True
        record.queued -= 1
        self.queued -= 1

    def front(self, host: Host) -> tuple[bytes, bytes]:
        """The best link of a host that has no uncommitted change."""
        if not host.buffer:
            # Reading no more than there is keeps LevelDB from wading through the next host's deleted keys.
            found = islice(self._store.scan(host.prefix, host.record.head), min(self._depth, host.record.queued))
            host.buffer = [(key[-keys.RANK_SIZE :], entry) for key, entry in found]
        return host.buffer[0]

    def first_recrawl(self, host: Host) -> tuple[bytes, bytes] | None:
        for key, entry in self._store.scan(host.prefix, host.recrawls_from):
            host.recrawls_from = key[-keys.RANK_SIZE :]
            return host.recrawls_from, entry
        return None

    def lend(self, name: str, rank: bytes) -> None:
        host = self.lent[name] = self.active[name]
        if host.place:
            self._unplace(host)
        host.lent = rank
        if host.twin in self.active:
            self.change(host.twin)

    def borrow(self, name: str, now: float) -> float:
        """Take a host for another's errand. 0 if it is now lent; else how long to wait."""
        host = self.find(name)
        if host.lent is not None or (host.record.wake > now and not host.record.retired):
            return max(_LOOK_AGAIN, host.record.wake - now)
        self.change(name)
        self.lend(name, b"")
        return 0.0

    def give_back(self, name: str, wake: float, delay: float | None = None) -> None:
        """`delay` is the politeness delay, if the host was asked for anything."""
        host = self.change(name)
        host.lent = None
        if delay is not None:
            host.record.delay = delay
        if wake > host.record.wake:
            host.record.wake = wake
        if host.twin and delay:
            self._rests.put(name, wake)
        del self.lent[name]

    # What the hosts' replies show

    def answered(self, name: str, witness: str = "") -> None:
        """The host works, so its runs of failures are over."""
        record = self.change(name).record
        record.failures = record.silences = record.throttled = 0
        record.reason, record.witness = "", witness or record.witness

    def failed(self, name: str, run: Literal["failures", "silences", "throttled"]) -> int:
        """Lengthen one of the host's runs of failures, and say how long it is."""
        record = self.change(name).record
        setattr(record, run, length := getattr(record, run) + 1)
        return length

    def note_failure(self, name: str, cause: Reason) -> None:
        """Why its last try failed, to be shown while the host waits for the next."""
        self.change(name).record.failure = cause

    def note_holder(self, name: str, job: str) -> None:
        """Which other job, if any, a lent host has to wait for."""
        self.lent[name].record.shared_with = job

    def note_rest(self, name: str, rest: Rest) -> None:
        """What a lent host's delay was made of, so that a corrected order can shorten it."""
        self.lent[name].record.rest = rest

    def hold(self, name: str, until: float, reason: Reason, retire: bool = False) -> None:
        """Keep the host back. A job does not wait for one that is retired."""
        record = self.change(name).record
        record.wake, record.held, record.reason, record.retired = until, until, reason, retire

    def rest_until(self, name: str, wake: float, delay: float) -> None:
        """Its last politeness delay is replaced by another."""
        host = self.change(name)
        host.record.wake, host.record.delay = wake, delay
        if host.twin:
            self._rests.put(name, wake)

    def count(self, name: str, status: int, size: int, page: bool, unchanged: bool, step: int) -> None:
        """Add a line of crawl.log to the host's sums, or with a `step` of -1 take it out."""
        record = self.change(name).record
        if status <= 0:
            record.forbidden += step * (status == ROBOTS_FORBID)
            return
        record.urls += step
        record.bytes += size * step
        record.pages += step * page
        if unchanged and status == 304:
            record.not_modified += step
        elif unchanged:
            record.same_digest += step
            record.same_digest_bytes += size * step

    def forget_old_traps(self, name: str) -> None:
        """Format 1 counted cuts here. Its cut links get a new hearing, and those that stay cut are counted anew."""
        self.change(name).record.traps = None

    # The commit

    def save(self) -> None:
        """Put the changed records into the pending batch."""
        for host in (self._changed | self._grown).values():
            self._store.put(b"%ch%s" % (host.prefix[0], host.prefix[2:-1]), encode(host.record))
        self._grown.clear()

    def settle(self, now: float) -> None:
        """After the commit: give each changed host its place."""
        self._depth = max(2, min(_MOST_BUFFERED, _BUFFERED // (len(self.active) + 1)))
        for name, host in self._changed.items():
            if host.lent is not None:
                continue
            if not host.record.queued:
                del self.active[name]
                continue
            if host.head_is_gone:
                host.record.head, host.head_is_gone = self.front(host)[0], False
            self._place(host, now)
        self._changed.clear()

    @property
    def unsettled(self) -> bool:
        return bool(self._changed)

    def wake(self, now: float) -> None:
        for waiting in (self.snoozed, self.retired):
            while waiting and waiting[0][0] <= now:
                host = self.active[waiting[0][1]]
                self._unplace(host)
                if host.record.retired:
                    _revive(host.record)
                self._place(host, now)

    def next_wake(self) -> float:
        return self.snoozed[0][0] if self.snoozed else inf

    def _place(self, host: Host, now: float) -> None:
        record = host.record
        if host.twin and not record.retired:
            busy_until = now + _LOOK_AGAIN if host.twin in self.lent else self._rests.get(host.twin, 0.0)
            record.wake = max(record.wake, busy_until)
        if record.retired:
            host.place = "retired"
            self.retired.add((record.wake, host.name))
        elif record.wake > now:
            host.place = "snoozed"
            self.snoozed.add((record.wake, host.name))
            self.snoozed_ranks.add((record.head, host.name))
        else:
            host.place = "ready"
            self.ready.add((record.head, host.name))

    def _unplace(self, host: Host) -> None:
        record = host.record
        if host.place == "ready":
            self.ready.remove((record.head, host.name))
        elif host.place == "snoozed":
            self.snoozed.remove((record.wake, host.name))
            self.snoozed_ranks.remove((record.head, host.name))
        else:
            self.retired.remove((record.wake, host.name))
        host.place = ""

    def check(self) -> None:
        """Assert what must always hold. For tests; it reads every queue."""
        places = [name for each in (self.ready, self.snoozed, self.retired) for _, name in each] + list(self.lent)
        assert sorted(places) == sorted(self.active)
        assert self.queued == sum(host.record.queued for host in self.active.values())
        for host in self.active.values():
            queue = [(key[-keys.RANK_SIZE :], entry) for key, entry in self._store.scan(host.prefix)]
            assert len(queue) == host.record.queued and queue[: len(host.buffer)] == host.buffer
            assert not queue or host.record.head <= queue[0][0]


def _revive(record: HostRecord) -> None:
    record.retired, record.reason, record.wake = False, "", 0.0
    record.failures = record.silences = record.throttled = 0
