"""`houfeng worker`: holds shards of a job by expiring locks, and runs each in a process.

A worker that cannot renew a lock has stopped that shard's process before the lock expires. The shard's files are locked
as well, so that even a server that forgets its locks cannot give a shard two owners.
"""

import logging
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from redis.exceptions import LockError

from houfeng.controller.process import crawler
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.job.log import log_to
from houfeng.job.status import read_status
from houfeng.order.load import load_order
from houfeng.shards import notes
from houfeng.shards.member import Member
from houfeng.shards.team import run_file
from houfeng.shards.transport import Unreachable
from houfeng.shards.valkey import ValkeyTransport
from houfeng.supervisor.child import Child
from houfeng.supervisor.supervisor import Supervisor

log = logging.getLogger("houfeng")

LEASE = 10.0  # seconds
_RENEW_EVERY = 1.0
_CLOSE_AFTER, _KILL_AFTER = 4.0, 7.0  # without a renewal; a call that times out may add to these
_WAIT_FOR_JOB = 60.0


class Holding(NamedTuple):
    lock: Any
    child: Child
    files: ExitStack


class Worker:
    def __init__(self, job: JobFolder, server: str) -> None:
        self._job = job
        self._transport = ValkeyTransport(server, "")
        self._trouble = ""
        self._transport.check()
        self._await_run()
        self._count = job.shard_count()
        self._supervisor = Supervisor(job, load_order(job.order), self._tend)
        self._held: dict[int, Holding] = {}
        self._renewed = self._tried = time.monotonic()
        self._vacant_since: dict[int, float] = {}
        self._over = False

    def run(self) -> int:
        with log_to(self._job):
            code = self._supervisor.run([], lambda: not (self._over or self._supervisor.interrupted))
            self._let_go_of_ended()
        return code

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            with self._transport.reaching():
                yield
        except Unreachable as error:
            if str(error) != self._trouble:
                log.warning("the server does not answer (%s)", error)
            self._trouble = str(error)
            raise
        self._trouble = ""

    def _await_run(self) -> None:
        deadline = time.monotonic() + _WAIT_FOR_JOB
        while True:
            with suppress(FileNotFoundError):
                self._transport.run = run_file(self._job).read_text()
                with suppress(Unreachable), self._reaching():
                    if (
                        self._transport.server.hexists(self._transport.key("notes"), notes.HUB)
                        and not self._has_ended()
                    ):
                        return
            if time.monotonic() > deadline:
                raise HoufengError(
                    f"no crawl of {self._job.path} waits for workers on this server; start one with "
                    "`houfeng crawl ORDER --job DIR --workers N --server URL`"
                )
            time.sleep(0.2)

    def _has_ended(self) -> bool:
        """This run, that is: the job is over, its hub is gone, or it has been started anew."""
        current = run_file(self._job).exists() and run_file(self._job).read_text() == self._transport.run
        return not current or read_status(self._job).state in ("finished", "stopped", "failed")

    def _tend(self) -> None:
        now = time.monotonic()
        self._let_go_of_ended()
        if now - self._tried >= _RENEW_EVERY:
            self._tried = now
            self._over = self._over or self._has_ended() or any(map(_failed, self._supervisor.children))
            with suppress(Unreachable), self._reaching():
                self._renew()
                self._renewed = now
                if not (self._over or self._supervisor.interrupted) and read_status(self._job).state != "stopping":
                    self._take_share(now)
        silence = time.monotonic() - self._renewed
        for index, holding in self._held.items():
            if silence > _KILL_AFTER:
                holding.child.dismissed = True
                holding.child.signal(signal.SIGKILL)
            elif silence > _CLOSE_AFTER or self._over:
                self._close(index, "the job has ended" if self._over else "its lock cannot be renewed")

    def _renew(self) -> None:
        for index, holding in self._held.items():
            try:
                holding.lock.reacquire()
            except LockError:
                self._close(index, "its lock is lost")

    def _take_share(self, now: float) -> None:
        """The more shards a worker holds, the longer it leaves a vacant one to others. One with none may ask."""
        server, hungry = self._transport.server, self._transport.key("hungry")
        owners = server.mget([self._transport.key(f"lock:{index}") for index in range(self._count)])
        self._vacant_since = {n: self._vacant_since.get(n, now) for n, owner in enumerate(owners) if not owner}
        for index, since in self._vacant_since.items():
            if index not in self._held and now - since >= min(len(self._held), 3) * 1.5 * _RENEW_EVERY:
                self._take(index)
        if not self._held:
            server.set(hungry, 1, px=int(1500 * _RENEW_EVERY))
        elif len(self._held) > 1 and not self._vacant_since and server.delete(hungry):
            self._close(max(self._held), "another worker has none")

    def _take(self, index: int) -> None:
        lock = self._transport.server.lock(self._transport.key(f"lock:{index}"), timeout=LEASE)
        if not lock.acquire(blocking=False):
            return
        member, files = Member(self._job, index, self._count, self._transport), ExitStack()
        try:
            files.enter_context(member.home.locked(patience=0))
        except HoufengError:
            return lock.release()
        log.info("shard %d is taken", index)
        self._held[index] = Holding(lock, crawler(self._supervisor, member), files)
        return self._supervisor.start(self._held[index].child)

    def _close(self, index: int, reason: str) -> None:
        if not (child := self._held[index].child).dismissed:
            log.info("shard %d is closed: %s", index, reason)
            child.dismissed = True
            child.signal(signal.SIGUSR2)

    def _let_go_of_ended(self) -> None:
        for index in [index for index, holding in self._held.items() if holding.child.code is not None]:
            holding = self._held.pop(index)
            holding.files.close()
            if time.monotonic() - self._renewed < _CLOSE_AFTER:
                with suppress(Unreachable), self._reaching():
                    holding.lock.release()


def _failed(child: Child) -> bool:
    return bool(child.code) and not child.dismissed
