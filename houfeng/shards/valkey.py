"""Between machines, through Valkey or Redis: a stream and consumer group for each shard, and an expiring lock."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from houfeng.errors import HoufengError
from houfeng.shards.notes import HUB
from houfeng.shards.transport import LETTERS_AT_ONCE, Incoming, Outgoing, Unreachable

try:
    import redis
    from redis.backoff import NoBackoff
    from redis.crc import key_slot
    from redis.exceptions import ClusterCrossSlotError, NoPermissionError
    from redis.retry import Retry
except ImportError:
    raise HoufengError("jobs on many machines need the extra `cluster`: pip install '.[cluster]'") from None

TIMEOUT = 1.5  # seconds for one call
_GROUP = "owner"
_KEPT_FOR = 7 * 86400  # seconds that the keys of a run outlive it
_REFUSALS = (ClusterCrossSlotError, NoPermissionError)
_PASSING = re.compile(
    "MOVED|ASK|TRYAGAIN|CLUSTERDOWN|MASTERDOWN|LOADING|BUSY|READONLY|NOREPLICAS|NOGROUP|OOM|MISCONF|EXECABORT|UNBLOCKED"
)


class ValkeyTransport:
    """`run` names the keys. The URL may hold a password, so it is never stored or shown."""

    def __init__(self, url: str, run: str) -> None:
        if not (url := url or os.environ.get("HOUFENG_SERVER", "")):
            raise HoufengError("name the server, as --server redis://HOST:PORT or in HOUFENG_SERVER")
        try:
            options = {"socket_timeout": TIMEOUT, "socket_connect_timeout": TIMEOUT, "retry": Retry(NoBackoff(), 0)}
            self.server: Any = redis.Redis.from_url(url, protocol=2, **options)
        except ValueError:
            raise HoufengError(
                "the server's URL must be like redis://:PASSWORD@HOST:PORT, or rediss:// for TLS"
            ) from None
        self.run = run
        self._joined = False
        self._settings = self.server.connection_pool.connection_kwargs
        self._nodes = [(self._settings.get("host"), self._settings.get("port"))]  # of a cluster, the next to ask first
        self._located: str | None = None  # the run whose node we are connected to

    def key(self, name: object) -> str:
        """The braces put all of a run's keys on one node of a cluster, where one transaction can reach them."""
        return f"houfeng:{{{self.run}}}:{name}"

    @contextmanager
    def reaching(self) -> Iterator[None]:
        """A fault that may pass raises Unreachable. A refusal that will not raises HoufengError."""
        try:
            if self._located != self.run:
                self._locate()
            yield
        except redis.AuthenticationError as error:
            raise HoufengError(f"the server refused the password: {error}") from None
        except (redis.RedisError, OSError) as error:
            self._located = None
            said = str(error).rpartition("caused error: ")[2]  # a pipeline's message starts with the whole command
            if type(error) in (redis.ResponseError, *_REFUSALS) and not _PASSING.match(said.lstrip("('\"")):
                raise HoufengError(f"the server refused a command: {said}") from None
            raise Unreachable(said) from None

    def _locate(self) -> None:
        """In a cluster, connect to the node that holds the run's keys. One node is asked, and next time another."""
        self._connect_to(self._nodes[0])
        self._nodes.append(self._nodes.pop(0))
        try:
            ranges = self.server.execute_command("CLUSTER", "SLOTS")
        except redis.ResponseError:  # it is no cluster
            ranges = []
        slot, asked = key_slot(self.key("").encode()), self._settings.get("host")
        for first, last, *holders in ranges:
            nodes = [((host or b"").decode().strip("?") or asked, port) for host, port, *_ in holders]
            self._nodes += [node for node in nodes if node not in self._nodes]
            if first <= slot <= last:
                self._connect_to(nodes[0])
        self._located = self.run

    def _connect_to(self, node: tuple[Any, Any]) -> None:
        if "host" in self._settings and node != (self._settings["host"], self._settings.get("port")):
            self._settings["host"], self._settings["port"] = node[0], node[1] or 6379
            self.server.connection_pool.disconnect()
            self.server.connection_pool.reset()

    def check(self) -> None:
        try:
            with self.reaching():
                self.server.ping()
        except Unreachable as error:
            raise HoufengError(f"cannot reach the server: {error}") from None

    def exchange(self, me: int, outgoing: Outgoing) -> Incoming:
        mine, notes = self.key(f"letters:{me}"), self.key("notes")
        with self.reaching():
            joined, self._joined = self._joined, False  # after any failure, the server may have lost the group
            if not joined and me != HUB:
                self._join(mine)
            trip = self.server.pipeline()
            trip.hset(notes, me, outgoing.note).expire(notes, _KEPT_FOR)
            for shard, letter in outgoing.letters:
                trip.xadd(self.key(f"letters:{shard}"), {"letter": letter}, maxlen=100_000)
            if outgoing.taken:
                trip.xack(mine, _GROUP, *outgoing.taken).xdel(mine, *outgoing.taken)
            if me != HUB:
                trip.expire(mine, _KEPT_FOR)
                # First what an earlier owner was given and did not commit, then what is new.
                trip.xreadgroup(_GROUP, _GROUP, {mine: "0"}, LETTERS_AT_ONCE)
                trip.xreadgroup(_GROUP, _GROUP, {mine: ">"}, LETTERS_AT_ONCE)
            *answers, board = trip.hgetall(notes).execute()
            self._joined = True
        entries = [entry for read in answers[-2:] * (me != HUB) for _, found in read or () for entry in found]
        letters = [(identity, fields.get(b"letter", b"")) for identity, fields in entries]
        return Incoming({int(shard): note for shard, note in board.items()}, letters)

    def _join(self, stream: str) -> None:
        try:
            self.server.xgroup_create(stream, _GROUP, "0", mkstream=True)
        except redis.ResponseError as error:
            if "BUSYGROUP" not in str(error):
                raise
