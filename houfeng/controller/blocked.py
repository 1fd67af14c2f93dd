"""Links that the daemon's block list kept from being fetched. They are queued again when their entry goes."""

from collections.abc import Callable

from houfeng.frontier.queues import Queues
from houfeng.frontier.records import DONE, DUE, Entry, read_due, read_visit
from houfeng.job.neighbours import Neighbours
from houfeng.link import Link
from houfeng.losses import NoteLoss
from houfeng.status import BLOCKED
from houfeng.storage.store import encode

NOTE = "blockList"  # in crawl.log
_BATCH = 10_000


class BlockedLinks:
    def __init__(self, queues: Queues, neighbours: Neighbours, note_loss: NoteLoss) -> None:
        self._queues, self._neighbours, self._note_loss = queues, neighbours, note_loss
        self._checked_against: object = self

    def keep(self, link: Link) -> None:
        if self._queues.store.get(key := link.key[:1] + b"b" + link.key) is None:
            self._queues.store.put(key, encode((link.priority, Entry.of(link))))
            self._note_loss("blocked", link.url)

    def give_back(self, commit: Callable[[], None]) -> bool:
        """True if the list has changed since the last call."""
        if (current := self._neighbours.block_list()) is self._checked_against:
            return False
        self._checked_against, store = current, self._queues.store
        commit()
        for key, value in store.scan_table(b"b"):
            priority, entry = read_due(value)
            if not self._neighbours.blocks(entry.url):
                store.delete(key)
                self._note_loss("blocked", entry.url, count=-1)
                self._queue(entry.link(priority))
                if len(store.pending) > _BATCH:
                    commit()
        commit()
        return True

    def _queue(self, link: Link) -> None:
        seen = self._queues.look_up(link)
        if seen and seen[0] == DUE:
            self._queues.withdraw(link.key, seen)
        elif not (seen and seen[0] == DONE and read_visit(seen[1:]).status == BLOCKED):
            return
        self._queues.enqueue(link)
