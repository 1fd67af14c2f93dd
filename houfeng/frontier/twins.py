"""A URL counts as one with and without `www.`. If pages name both and the first fails, the other takes its place."""

from collections.abc import Callable
from itertools import chain

import msgspec

from houfeng import status
from houfeng.frontier.queues import Queues
from houfeng.frontier.records import DONE, DUE, QUEUED, Entry, read_visit
from houfeng.link import Link
from houfeng.losses import NoteLoss
from houfeng.scope.urls import twin_of
from houfeng.storage import keys
from houfeng.storage.store import encode


class Spare(msgspec.Struct, array_like=True):
    """Kept for a URL that was named in both ways, or has failed."""

    entry: Entry | None = None  # the spelling that is not in the queue
    failed: list[str] = []  # the hosts at which it has
    priority: float = 0.0  # that it had then
    loss: str = ""  # the kind under which that was counted


_read = msgspec.msgpack.Decoder(Spare).decode


def _is_failure(code: int) -> bool:
    return code >= 400 or (code < 0 and code != status.CRASHED and code not in status.DISREGARDED)


class Twins:
    """`refusal` gives the rule by which a link is out of scope."""

    def __init__(self, queues: Queues, refusal: Callable[[Link], str | None], note_loss: NoteLoss) -> None:
        self._queues, self._store = queues, queues.store
        self._refusal = refusal
        self._note_loss = note_loss

    def sighted(self, link: Link, seen: bytes) -> None:
        """A link whose URL is queued, due or done, perhaps in the other spelling."""
        if not twin_of(link.host) or (seen[0] == QUEUED and seen[1 + keys.RANK_SIZE :] == link.host.encode()):
            return
        seen = self._store.pending.get(link.key) or seen  # the strategy may just have moved it
        first = None if seen[0] == DONE else self._queues.waiting(link.key, seen)
        last = first.previous if first else read_visit(seen[1:])
        if (last and not _is_failure(last.status)) or (first and first.host == link.host):
            return
        spare = self._spare(link.key)
        if link.host in spare.failed or (last and not spare.failed) or self._refusal(link):
            return
        spare.entry = Entry.of(link)
        self._store.put(keys.spare(link.key), encode(spare))
        if last and not (first and self._queues.is_lent(first)):
            self._take_over(link.key, spare)
        elif first and not last and self._is_dead(first.host):
            self._leave_dead_host(link.key)

    def done(self, link: Link, code: int, loss: str) -> None:
        """Call it once the link is marked as done, and its loss, if any, is counted."""
        if _is_failure(code) and twin_of(link.host) and not link.previous:
            spare = self._spare(link.key)
            spare.failed, spare.priority, spare.loss = [*spare.failed, link.host], link.priority, loss
            self._store.put(keys.spare(link.key), encode(spare))
            self._take_over(link.key, spare)

    def given_up(self, host: str) -> None:
        prefix = keys.spare(keys.site(host))
        pending = [key for key in self._store.pending if key.startswith(prefix)]
        for key in chain((key for key, _ in self._store.scan(prefix)), pending):
            self._leave_dead_host(key[2:])

    def _spare(self, key: bytes) -> Spare:
        return _read(stored) if (stored := self._store.get(keys.spare(key))) else Spare()

    def _take_over(self, key: bytes, spare: Spare) -> None:
        """After a failed fetch, which then is no loss."""
        if not spare.entry or (other := spare.entry.link(spare.priority)).host in spare.failed:
            return
        if (seen := self._store.get(key)) and seen[0] in (QUEUED, DUE):  # for a recrawl
            self._queues.withdraw(key, seen)
        if self._store.get(keys.for_next_start(key)):  # else a new start has taken the loss back already
            self._store.delete(keys.for_next_start(key))
            if spare.loss:  # else it was a recrawl that left something behind
                self._note_loss(spare.loss, other.url, count=-1, host=spare.failed[-1])
        other.key = key
        self._queues.enqueue(other)

    def _leave_dead_host(self, key: bytes) -> None:
        """The two spellings change places, since the first host may come back and the other turn out dead."""
        seen, spare = self._store.get(key), self._spare(key)
        if not (seen and seen[0] == QUEUED and spare.entry and not spare.failed):
            return
        first = self._queues.waiting(key, seen)
        other = spare.entry.link(first.priority)
        if self._is_dead(first.host) and not self._is_dead(other.host) and not first.previous:
            self._queues.dequeue(first)
            self._store.put(keys.spare(key), encode(Spare(Entry.of(first))))
            other.key, other.memo = key, first.memo
            self._queues.enqueue(other)

    def _is_dead(self, host: str) -> bool:
        """Not one that has used up its quota or asks for a slower pace: its twin is no way round that."""
        record = self._queues.hosts.find(host).record
        return record.retired and record.failures > 0 and not record.throttled
