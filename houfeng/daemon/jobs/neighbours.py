"""What the jobs of one daemon share, kept in files so that it needs no daemon and outlives any process.

The right to fetch from a host is a lock on that host's slot in one sparse file. The kernel takes it back from a
process that dies. Two hosts that hash to one slot merely share their delay.
"""

import fcntl
import logging
import os
import struct
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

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
SLOT = struct.Struct("ddq")  # when the host was last let go (monotonic), its delay, and the process that is next
WAITER = struct.Struct("q")
ASK_AGAIN = 0.05  # while another job is fetching
TURN = 0.25  # how long a free host is kept for the job that waited, so that a fast job cannot starve it


class DaemonNeighbours(Neighbours):
    def __init__(self, home: Home, run: JobFolder) -> None:
        self._path = home.hosts
        self._blocked = watch_blocklist(home)
        self._private = Watched[list[str]](private_networks_file(run), lambda path: path.read_text().split(), [])

    @cached_property
    def _file(self) -> int:
        return os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)

    def claim(self, host: str) -> float:
        offset, me = _offset(host), os.getpid()
        try:
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB, SLOT.size, offset)
            locked = True
        except (BlockingIOError, PermissionError):
            locked = False
        since, delay, waiter = SLOT.unpack(os.pread(self._file, SLOT.size, offset).ljust(SLOT.size, b"\0"))
        wait = ASK_AGAIN
        if locked:
            now = time.monotonic()
            wait = since + delay - now if since <= now else -TURN  # a time to come is from before a reboot
            if wait <= 0 and waiter not in (0, me):
                wait = min(wait + TURN, ASK_AGAIN)
            if wait <= 0:
                os.pwrite(self._file, SLOT.pack(now, delay or 1.0, 0), offset)  # stands if we die in the fetch
                return 0.0
            fcntl.lockf(self._file, fcntl.LOCK_UN, SLOT.size, offset)
        if not waiter:
            os.pwrite(self._file, WAITER.pack(me), offset + SLOT.size - WAITER.size)
        return wait

    def release(self, host: str, delay: float) -> None:
        offset = _offset(host)
        os.pwrite(self._file, SLOT.pack(time.monotonic(), delay, 0)[: -WAITER.size], offset)
        fcntl.lockf(self._file, fcntl.LOCK_UN, SLOT.size, offset)

    def blocks(self, url: str) -> bool:
        return self._blocked.current().blocks(url)

    def allows_private(self, address: str) -> bool:
        return covers(self._private.current(0), address)


def watch_blocklist(home: Home) -> "Watched[BlockList]":
    return Watched(home.blocklist, lambda path: BlockList(read_blocklist(path)), BlockList())


def _offset(host: str) -> int:
    return xxh3_64_intdigest(host.removeprefix("www.").encode()) % SLOTS * SLOT.size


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
