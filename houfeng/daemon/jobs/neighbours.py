"""What the jobs of one daemon share, kept in files so that it needs no daemon and outlives any process.

The right to fetch from a host is a lock on that host's slot in one sparse file. The kernel takes it back from a
process that dies. Two hosts that hash to one slot merely share their delay.

A delay in a slot is signed with its process's lease: a lock on a record behind the slots, which holds the job's name.
A lease ends with its process, or when the order's delays change. After that, a job waits only its own delay.
"""

import fcntl
import logging
import os
import secrets
import struct
import time
from collections.abc import Callable
from functools import cached_property
from math import inf
from pathlib import Path
from typing import Any, Generic, TypeVar

from xxhash import xxh3_64_intdigest

from houfeng.daemon.home import Home
from houfeng.daemon.jobs.blocklist import BlockList, read_blocklist
from houfeng.daemon.jobs.policy import covers, private_networks_file
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.job.neighbours import Neighbours

log = logging.getLogger(__name__)
T = TypeVar("T")

SLOTS = 1 << 19
SLOT = struct.Struct("ddIi")  # when the host was last let go (monotonic), its delay, whose lease, and who is next
WAITER = struct.Struct("i")
LEASES = 1 << 12  # a lease's number is its record's, plus a random multiple of this
LEASE = struct.Struct("I252p")  # its number, and the job's name
ASK_AGAIN = 0.05  # while another job is fetching
LONGEST_WAIT = 1.0  # before asking again, since the delay may be corrected
TURN = 0.25  # how long a free host is kept for the job that waited, so that a fast job cannot starve it


class DaemonNeighbours(Neighbours):
    def __init__(self, home: Home, run: JobFolder) -> None:
        self._path, self._job = home.hosts, run.path.parent.name
        self._blocked = watch_blocklist(home)
        self._private = Watched[list[str]](private_networks_file(run), lambda path: path.read_text().split(), [])
        self._lease = (0, 0)  # the process that took it, and its number

    @cached_property
    def _file(self) -> int:
        return os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)

    def claim(self, host: str, own_delay: float = inf) -> float:
        offset, me = _offset(host), os.getpid()
        locked = self._lock(offset, SLOT.size, fcntl.LOCK_EX)
        since, delay, lease, waiter = self._read(SLOT, offset)
        wait = ASK_AGAIN
        if locked:
            now = time.monotonic()
            if since + delay > now and self._lessee(lease) is None:
                delay = min(delay, own_delay)
            wait = since + delay - now if since <= now else -TURN  # a time to come is from before a reboot
            if wait <= 0 and waiter not in (0, me):
                wait = min(wait + TURN, ASK_AGAIN)
            if wait <= 0:
                os.pwrite(self._file, SLOT.pack(now, delay or 1.0, self._own_lease(), 0), offset)  # if we die now
                return 0.0
            fcntl.lockf(self._file, fcntl.LOCK_UN, SLOT.size, offset)
        if not waiter:
            os.pwrite(self._file, WAITER.pack(me), offset + SLOT.size - WAITER.size)
        return min(wait, LONGEST_WAIT)

    def release(self, host: str, delay: float) -> None:
        offset = _offset(host)
        os.pwrite(self._file, SLOT.pack(time.monotonic(), delay, self._own_lease(), 0)[: -WAITER.size], offset)
        fcntl.lockf(self._file, fcntl.LOCK_UN, SLOT.size, offset)

    def holder(self, host: str) -> str:
        job = self._lessee(self._read(SLOT, _offset(host))[2])
        return job if job and job != self._job else ""

    def withdraw_delays(self) -> None:
        if self._lease[0] == os.getpid():
            fcntl.lockf(self._file, fcntl.LOCK_UN, LEASE.size, _lease_offset(self._lease[1]))
        self._lease = (0, 0)

    def block_list(self) -> BlockList:
        return self._blocked.current()

    def blocks(self, url: str) -> bool:
        return self._blocked.current().blocks(url)

    def allows_private(self, address: str) -> bool:
        return covers(self._private.current(0), address)

    def _own_lease(self) -> int:
        if self._lease[0] != os.getpid():
            free = next(n for n in range(LEASES) if self._lock(_lease_offset(n), LEASE.size, fcntl.LOCK_EX))
            self._lease = os.getpid(), free + LEASES * (1 + secrets.randbelow(2**32 // LEASES - 1))
            os.pwrite(self._file, LEASE.pack(self._lease[1], self._job.encode()), _lease_offset(free))
        return self._lease[1]

    def _lessee(self, lease: int) -> str | None:
        """The job that has this lease; None if it has ended."""
        number, name = self._read(LEASE, offset := _lease_offset(lease))
        if not lease or number != lease:
            return None
        if self._lease != (os.getpid(), lease) and self._lock(offset, LEASE.size, fcntl.LOCK_SH):
            fcntl.lockf(self._file, fcntl.LOCK_UN, LEASE.size, offset)
            return None
        return str(name.decode(errors="replace"))

    def _lock(self, offset: int, size: int, kind: int) -> bool:
        try:
            fcntl.lockf(self._file, kind | fcntl.LOCK_NB, size, offset)
        except (BlockingIOError, PermissionError):
            return False
        return True

    def _read(self, layout: struct.Struct, offset: int) -> tuple[Any, ...]:
        return layout.unpack(os.pread(self._file, layout.size, offset).ljust(layout.size, b"\0"))


def watch_blocklist(home: Home) -> "Watched[BlockList]":
    return Watched(home.blocklist, lambda path: BlockList(read_blocklist(path)), BlockList())


def _offset(host: str) -> int:
    return xxh3_64_intdigest(host.removeprefix("www.").encode()) % SLOTS * SLOT.size


def _lease_offset(lease: int) -> int:
    return SLOTS * SLOT.size + lease % LEASES * LEASE.size


class Watched(Generic[T]):
    """What a file says, read again when it changes. If it becomes unreadable, what it said last stays in force."""

    def __init__(self, path: Path, read: Callable[[Path], T], absent: T) -> None:
        self._path, self._read, self._absent = path, read, absent
        self._value = absent
        self._version: tuple[int, int] | None = None
        self._checked = float("-inf")

    def current(self, max_age: float = 0.5) -> T:
        if (now := time.monotonic()) - self._checked >= max_age:
            self._checked = now
            try:
                stat = self._path.stat()
                if (version := (stat.st_ino, stat.st_mtime_ns)) != self._version:
                    self._value, self._version = self._read(self._path), version
            except FileNotFoundError:
                self._value, self._version = self._absent, None
            except (OSError, HoufengError) as error:
                log.warning("%s", error)
        return self._value
