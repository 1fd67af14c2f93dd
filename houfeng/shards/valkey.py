"""Between machines, through Valkey or Redis: a stream and consumer group for each shard, and an expiring lock."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from houfeng.errors import HoufengError
from houfeng.shards.notes import HUB
from houfeng.shards.transport import LETTERS_AT_ONCE, Incoming, Outgoing, Unreachable

try:
    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry
except ImportError:
    raise HoufengError("jobs on many machines need the extra `cluster`: pip install '.[cluster]'") from None

TIMEOUT = 1.5  # seconds for one call
_GROUP = "owner"
_KEPT_FOR = 7 * 86400  # seconds that the keys of a run outlive it


@contextmanager
def reaching() -> Iterator[None]:
    try:
        yield
    except redis.AuthenticationError as error:
        raise HoufengError(f"the server refused the password: {error}") from None
    except (redis.RedisError, OSError) as error:
        raise Unreachable(str(error)) from None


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

    def key(self, name: object) -> str:
        return f"houfeng:{self.run}:{name}"

    def check(self) -> None:
        try:
            with reaching():
                self.server.ping()
        except Unreachable as error:
            raise HoufengError(f"cannot reach the server: {error}") from None

    def exchange(self, me: int, outgoing: Outgoing) -> Incoming:
        mine, notes = self.key(f"letters:{me}"), self.key("notes")
        with reaching():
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
