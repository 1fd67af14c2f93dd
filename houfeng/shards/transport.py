"""How letters and notes travel, and the courier that carries them without holding up the reactor."""

import logging
import sqlite3
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from houfeng.controller.loop import Loop
from houfeng.controller.threads import Pool
from houfeng.job.status import Status
from houfeng.reasons import Reason, reason

log = logging.getLogger("houfeng")

AT_THE_END, OFTEN, SELDOM = 0.005, 0.05, 0.4  # seconds between trips; each one with letters costs an fsync
LETTERS_AT_ONCE = 200


def ends_soon(statuses: Iterable[Status]) -> bool:
    """Whether the shards, at their present rates, will have done all that they know of within two trips."""
    return sum(status.queued + status.due - 2 * OFTEN * status.rate for status in statuses) < 0


class Unreachable(Exception):
    """The server does not answer. It may again."""


class Outgoing(NamedTuple):
    note: bytes
    letters: list[tuple[int, bytes]]  # each with the shard that it is for
    taken: list[Any]  # the ids of the letters that are committed


class Incoming(NamedTuple):
    notes: dict[int, bytes]  # everyone's, as of one moment
    letters: list[tuple[Any, bytes]]  # each with its id


class Transport(Protocol):
    """It may lose or repeat letters: a sender keeps each until the receiver's note says that it has it."""

    def exchange(self, me: int, outgoing: Outgoing) -> Incoming: ...


class LocalTransport:
    """Between processes on one machine, in a SQLite file that lasts one run."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._db: sqlite3.Connection | None = None  # opened after the fork

    def reset(self) -> None:
        for stale in self._path.parent.glob(f"{self._path.name}*"):
            stale.unlink()
        db = sqlite3.connect(self._path)
        db.executescript(
            "PRAGMA journal_mode=WAL; CREATE TABLE notes (shard INTEGER PRIMARY KEY, note BLOB);"
            "CREATE TABLE letters (id INTEGER PRIMARY KEY AUTOINCREMENT, shard INTEGER, letter BLOB);"
        )
        db.close()

    def exchange(self, me: int, outgoing: Outgoing) -> Incoming:
        try:
            if not self._db:
                self._db = sqlite3.connect(self._path, timeout=10, check_same_thread=False)
                self._db.execute("PRAGMA synchronous=OFF")
            with self._db as db:
                db.execute("REPLACE INTO notes VALUES (?, ?)", (me, outgoing.note))
                db.executemany("INSERT INTO letters (shard, letter) VALUES (?, ?)", outgoing.letters)
                db.executemany("DELETE FROM letters WHERE id = ?", [(each,) for each in outgoing.taken])
                letters = db.execute("SELECT id, letter FROM letters WHERE shard = ? LIMIT ?", (me, LETTERS_AT_ONCE))
                return Incoming(dict(db.execute("SELECT shard, note FROM notes")), letters.fetchall())
        except sqlite3.OperationalError as error:
            raise Unreachable(str(error)) from None


class Courier:
    """Goes back and forth. `pack` and `unpack` run on the main thread; `pack` also gives work to do first."""

    def __init__(
        self,
        transport: Transport,
        me: int,
        loop: Loop,
        pack: Callable[[], tuple[Outgoing, Callable[[], None] | None]],
        unpack: Callable[[Incoming | None], None],
    ) -> None:
        self._transport, self._me, self._loop = transport, me, loop
        self._pack, self._unpack = pack, unpack
        self._thread = Pool("courier", loop.call)
        self.every = OFTEN  # while someone may be waiting for the next trip
        self.trouble: Reason | None = reason("waiting-for-workers")  # why there is no contact

    def go(self) -> None:
        outgoing, first = self._pack()
        self._thread.run(
            lambda: self._trip(outgoing, first), lambda future: self._loop.guarded(lambda: self._back(future))
        )

    def _trip(self, outgoing: Outgoing, first: Callable[[], None] | None) -> Incoming:
        if first:
            first()
        return self._transport.exchange(self._me, outgoing)

    def _back(self, future: "Future[Incoming]") -> None:
        try:
            incoming, self.trouble = future.result(), None
        except Unreachable as error:
            if not self.trouble or self.trouble.code != "server-silent":
                log.warning("paused: the server does not answer (%s)", error)
            incoming, self.trouble = None, reason("server-silent", detail=str(error))
        self._unpack(incoming)
        self._loop.later(self.every if incoming else SELDOM, self.go)

    def close(self, note: bytes) -> None:
        """Leave a last note, if the server can be reached."""
        self._thread.close(wait=True)
        try:
            self._transport.exchange(self._me, Outgoing(note, [], []))
        except Unreachable as error:
            log.info("the last note was not delivered: %s", error)
