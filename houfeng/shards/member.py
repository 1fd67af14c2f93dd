"""One shard of several. Links for other shards leave through an outbox that is written in the same batch as their page.

A letter stays in the outbox until its receiver's note says that it is committed there, and is sent again if that takes
long. So whatever the transport loses, no link is lost, and "all notes say idle" means that the job is done.
"""

import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import msgspec

from houfeng.controller.shard import Shard, Ties
from houfeng.frontier.records import Entry, Parcel
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status, Totals
from houfeng.link import Link
from houfeng.reasons import reason
from houfeng.shards import notes
from houfeng.shards.notes import HUB, Letter, Note, Orders
from houfeng.shards.owners import read_owners
from houfeng.shards.transport import AT_THE_END, OFTEN, SELDOM, Courier, Incoming, Outgoing, Transport, ends_soon
from houfeng.storage import keys
from houfeng.storage.store import encode

BOOKS = keys.MEMORY + b"post"
_WINDOW = 500  # letters on their way to one shard
_BACKLOG = 20_000  # letters in the outbox, at which fetching waits
_LIMITED = ("pages", "bytes", "same_digest", "same_digest_bytes", "not_modified", "warc_bytes")
_RESEND_AFTER = 3.0
_BY_HUB = reason("with-the-job")


class Books(msgspec.Struct):
    written: list[int]  # for each shard, the serial of the last letter to it
    delivered: list[int]  # and of the last that it has
    received: list[int]
    returned: int = 0


def _key(shard: int, serial: int) -> bytes:
    return keys.OUTBOX + bytes([shard]) + serial.to_bytes(6)


def _is_busy(status: Status) -> bool:
    """Whether it has work for longer than a letter takes."""
    return status.state == "running" and status.queued > max(1000, status.rate)


class Member(Shard):
    def __init__(self, job: JobFolder, index: int, count: int, transport: Transport) -> None:
        self.index, self.count = index, count
        self.store_path = job.store(index, count)
        self.home = notes.part(job, index, count)
        self.home.create()
        self.outbox = self
        self._transport = transport
        self._owners = read_owners(job, count)
        self._parcels: dict[int, list[Parcel]] = {}
        self._taken: list[Any] = []
        self._orders: Orders | None = None
        self._others = Totals()
        self._synced_at: tuple[int, ...] = ()

    def attach(self, ties: Ties) -> None:
        self._ties, self._store = ties, ties.commit_log.store
        stored, zeros = self._store.get(BOOKS), [0] * self.count
        self._books = msgspec.msgpack.decode(stored, type=Books) if stored else Books(zeros[:], zeros[:], zeros[:])
        self._sent = self._books.delivered[:]
        self._heard = [time.monotonic()] * self.count  # when each shard last took a letter, or had none to take
        self._courier = Courier(self._transport, self.index, ties.loop, self._pack, self._unpack)

    def start(self) -> None:
        self._courier.go()

    def owns(self, host: str) -> bool:
        return self._owners[keys.site(host)[0]] == self.index

    def send(self, link: Link, priority: float | None = None, at: float | None = None) -> None:
        parcel = Parcel(Entry.of(link), priority, at)
        if priority is None and link.parent and self._ties.ranks:
            parcel.wording, parcel.parent = (link.anchor, link.context), (link.relevance, link.parent.link_count)
        self.post(link.host, parcel)

    def post(self, host: str, parcel: Parcel) -> None:
        self._parcels.setdefault(self._owners[keys.site(host)[0]], []).append(parcel)

    def announce(self, seed: str) -> None:
        for shard in set(range(self.count)) - {self.index}:
            self._parcels.setdefault(shard, []).append(Parcel(Entry(seed, "", ""), widens=True))

    def before_commit(self) -> None:
        if self._parcels:
            for shard, parcels in self._parcels.items():
                self._books.written[shard] += 1
                self._store.put(_key(shard, self._books.written[shard]), encode(parcels))
            self._parcels.clear()
            self._store.put(BOOKS, encode(self._books))

    def pages_allowed(self, limit: float) -> int:
        return self._orders.given[self.index] - self._books.returned if self._orders else 0

    def job_totals(self, own: Totals) -> Totals:
        return Totals(**{name: getattr(own, name) + getattr(self._others, name) for name in _LIMITED})

    def may_fetch(self) -> bool:
        return self._orders is not None and not self._courier.trouble and self._undelivered() < _BACKLOG

    def all_done(self) -> bool:
        return False  # the hub says when

    def close(self, status: Status) -> None:
        self._courier.close(notes.encode(self._note(status, closed=True)))

    def _undelivered(self) -> int:
        return sum(self._books.written) - sum(self._books.delivered)

    def _note(self, status: Status, closed: bool = False) -> Note:
        crawling, books = self._ties.crawling, self._books
        idle = crawling.is_idle() and not self._undelivered()
        synced = self._ties.commit_log.synced_lengths()
        return Note(status, idle, books.received, synced, books.returned, crawling.has_work(), closed)

    def _pack(self) -> tuple[Outgoing, Callable[[], None] | None]:
        crawling, books, now = self._ties.crawling, self._books, time.monotonic()
        crawling.commit()
        status = self._status = self._ties.status()
        if not crawling.has_work() and (spare := self.pages_allowed(0) - status.totals.pages) > 0:
            books.returned += spare
            self._store.put(BOOKS, encode(books))
            crawling.commit()
        letters = []
        for shard in range(self.count):
            if self._sent[shard] <= books.delivered[shard] or now - self._heard[shard] > _RESEND_AFTER:
                self._sent[shard], self._heard[shard] = books.delivered[shard], now
            first, last = self._sent[shard] + 1, min(books.written[shard], books.delivered[shard] + _WINDOW)
            stored = self._store.scan(keys.OUTBOX + bytes([shard]), first.to_bytes(6)) if last >= first else ()
            for serial, (_, parcels) in enumerate(islice(stored, max(0, last - first + 1)), first):
                letters.append((shard, notes.encode(Letter(self.index, serial, parcels))))
                self._sent[shard] = serial
        outgoing, self._taken = Outgoing(notes.encode(self._note(status)), letters, self._taken), []
        # What others are told must outlast a power cut here, or they would drop letters that this shard has forgotten.
        told, self._synced_at = self._synced_at, (*books.written, *books.received, books.returned)
        return outgoing, partial(self._store.put_now, keys.MEMORY + b"told", b"") if told != self._synced_at else None

    def _unpack(self, incoming: Incoming | None) -> None:
        if not incoming:
            return
        books, before = self._books, encode(self._books)
        for identity, data in incoming.letters:
            self._taken.append(identity)
            if data and (letter := notes.read_letter(data)).serial == books.received[letter.sender] + 1:
                self._ties.receive(letter.parcels)
                books.received[letter.sender] += 1
        others = {
            shard: notes.read_note(data) for shard, data in incoming.notes.items() if shard not in (HUB, self.index)
        }
        for shard, note in others.items():
            while books.delivered[shard] < note.received[self.index]:
                books.delivered[shard] += 1
                self._store.delete(_key(shard, books.delivered[shard]))
                self._heard[shard] = time.monotonic()
        self._others = Totals()
        for note in others.values():
            self._others.add(note.status.totals)
        if (after := encode(books)) != before:
            self._store.put(BOOKS, after)
        if HUB in incoming.notes:
            self._obey(notes.read_orders(incoming.notes[HUB]))
        all_busy = _is_busy(self._status) and all(_is_busy(note.status) for note in others.values())
        self._courier.every = SELDOM if all_busy and self._orders and not self._orders.limited else OFTEN
        all_idle = others and all(note.idle for note in others.values()) and self._ties.crawling.is_idle()
        if all_idle or ends_soon([self._status, *(note.status for note in others.values())]):
            self._courier.every = AT_THE_END
        self._ties.loop.turn_soon()

    def _obey(self, orders: Orders) -> None:
        state, before, self._orders = self._ties.state, self._orders, orders
        if orders.reloads != (before.reloads if before else 0):
            self._ties.reload()
        if orders.paused and not state.paused:
            state.pause(_BY_HUB)
        elif not orders.paused and state.paused == _BY_HUB:
            state.resume()
        if orders.ending:
            state.end(orders.ending)
