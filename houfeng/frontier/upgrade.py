"""Moves a job of format 1 to the seen keys of format 2.

A seen key is a hash, so the URLs come from crawl.log, the queues and the refusals. In each store, the moves are first
planned under keys of their own, which changes nothing and can be begun again. Then each step is committed together
with the deletion of its plan. So a kill at any moment leaves work that the next start finishes.
"""

import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from houfeng.frontier import records
from houfeng.frontier.hosts import stored_hosts
from houfeng.frontier.queues import Queues
from houfeng.frontier.records import DONE, DUE, QUEUED, REFUSED
from houfeng.job.folder import JobFolder
from houfeng.link import Link
from houfeng.scope.canonical import canonical_of_format_1
from houfeng.storage import keys
from houfeng.storage.store import Store

log = logging.getLogger("houfeng")

_BATCH = 20_000
_KEY_SIZE = 14
_PLANNED = keys.MEMORY + b"upgrade planned"
_KNOWN = keys.UPGRADE + b"k"  # + old key: whether a URL keeps it
_MOVE = keys.UPGRADE + b"m"  # + new key + old key: the seen record
_FETCH = re.compile(r"\S+ +-?\d+ +\S+ (https?://[^/\s]+/\S*) (\S+) .*\n")


def upgrade(job: JobFolder, fold_case: bool) -> None:
    """Call it while holding the job, and before any of its stores is opened."""
    if job.is_current():
        return
    log.info("the job's state is converted to format 2; earlier releases cannot open it after that")
    job.mark_format(converting=True)
    count = job.shard_count()
    with ExitStack() as stack:
        shards = {}
        for index in range(count):
            if job.store(index, count).exists():
                stack.callback((store := Store(job.store(index, count))).close)
                shards[index] = _Shard(store, fold_case)
        planning = {index: shard for index, shard in shards.items() if shard.store.get(_PLANNED) is None}
        logs = [*job.logs.glob("crawl.log*"), *job.split(count).glob("part-*/logs/crawl.log*")]
        for url in _logged(logs) if planning else ():
            if shard := planning.get(keys.shard_of(keys.site(url.split("/", 3)[2])[0], count)):
                shard.plan(url, DONE)
        for shard in planning.values():
            shard.plan_the_rest()
        for shard in shards.values():
            shard.move()
    job.mark_format()


def _logged(paths: list[Path]) -> Iterator[str]:
    for path in paths:
        with open(path, encoding="utf-8", errors="replace") as lines:
            yield from (found[1] for line in lines if (found := _FETCH.fullmatch(line)) and found[2][-1] != "P")


class _Shard:
    def __init__(self, store: Store, fold_case: bool) -> None:
        self.store = store
        self._queues = Queues(store, fold_case)

    def plan(self, url: str, state: int) -> None:
        """Note where the URL's record belongs, if it is in that `state`: a log may run ahead of the last commit."""
        link = Link(url)
        old, new = self._queues.key_of(link, canonical_of_format_1(url)), self._queues.identify(link)
        if (seen := self.store.get(old)) and seen[0] == state:
            if old != new:
                self.store.put(_MOVE + new + old, seen)
            if old == new or self.store.get(_KNOWN + old) is None:
                self.store.put(_KNOWN + old, b"%d" % (old == new))
            self._commit(_BATCH)

    def plan_the_rest(self) -> None:
        store = self.store
        for _, entry in store.scan_table(b"q"):
            self.plan(records.read_entry(entry).url, QUEUED)
        for _, due in store.scan(keys.DUE):
            self.plan(records.read_due(due)[1].url, DUE)
        for key, seen in store.scan_table(b"s"):
            if seen[0] == REFUSED:
                self.plan(records.read_refusal(seen[1:]).url, REFUSED)
            elif seen[0] == DONE and store.get(_KNOWN + key) is None:  # by an action file, or its log is gone
                store.put(keys.unnamed(key), b"")
                store.put(keys.HAS_UNNAMED, b"1")
                self._commit(_BATCH)
        for name, record, _ in stored_hosts(store):
            if record.traps:
                self._queues.hosts.forget_old_traps(name)
                self._commit(_BATCH)
        if store.get(keys.SCOPE) is not None:
            store.put(keys.SCOPE, b"1")  # as if the order had changed, so that what was refused gets a new hearing
        store.put(_PLANNED, b"1")
        self._commit()

    def move(self) -> None:
        """All old records go first, since one URL's old key may be another's new one."""
        store = self.store
        for key, kept in store.scan(_KNOWN):
            if kept == b"0":
                store.delete(key[len(_KNOWN) :])
            store.delete(key)
            self._commit(_BATCH)
        for key, seen in store.scan(_MOVE):
            self._merge(key[len(_MOVE) : -_KEY_SIZE], key[-_KEY_SIZE:], seen)
            store.delete(key)
            self._commit(_BATCH)
        self._commit()
        store.put_now(_PLANNED, b"1")  # which syncs it all

    def _merge(self, new: bytes, old: bytes, seen: bytes) -> None:
        """Of two URLs that now count as one, the further along stays."""
        queues, present = self._queues, self.store.get(new)
        if present and self._progress(new, present) >= self._progress(old, seen):
            if seen[0] in (QUEUED, DUE):
                queues.withdraw(old, seen)
            return
        if present and present[0] in (QUEUED, DUE):
            queues.withdraw(new, present)
        if seen[0] == DUE:
            link = queues.withdraw(old, seen)
            link.key = new
            queues.put_off(link, keys.seconds_of(seen[1:]))
        else:
            self.store.put(new, seen)

    def _progress(self, key: bytes, seen: bytes) -> int:
        """A redirect or a failure counts for less than a link that still waits, which may be where the page is."""
        if seen[0] == REFUSED:
            return 0
        if seen[0] == DONE:
            return 3 if 0 <= records.read_visit(seen[1:]).status < 300 else 1
        return 4 if self._queues.waiting(key, seen).previous else 2

    def _commit(self, once_there_are: int = 0) -> None:
        if len(self.store.pending) >= once_there_are:
            self._queues.save()
            self.store.commit()
            self._queues.settle(0.0)
