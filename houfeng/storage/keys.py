"""The layout of a shard's LevelDB.

Keys that belong to a host start with its bucket, so that a bucket can move to another shard:

    bucket a seen key             a link that failed for a passing reason, to be tried at the next start
    bucket b seen key             a link that the daemon's block list kept from being fetched
    bucket e host \\0 seed         what was fetched there on the way from that seed
    bucket h host                 its HostRecord
    bucket l host \\0 kind         what was left behind there
    bucket o seen key             it is a key of format 1, whose URL the upgrade could not find
    bucket q host \\0 rank         a queued link; rank = priority, descending, then arrival
    bucket r origin               its robots.txt rules
    bucket s site-hash url-hash   the seen record: where the URL is queued, or what became of it
    bucket t site ...             what the trap detector has learnt
    bucket w seen key             the URL's spelling with or without www., should the first one fail

The shard's own keys start with 0xff; they are named below.
"""

import struct
from functools import lru_cache

from xxhash import xxh3_64_digest

from houfeng.scope.urls import hostname_of

BUCKETS = 128
RANK_SIZE = 13

ADDED_SEEDS = b"\xffa"  # + the seed or directive
COUNTS = b"\xffc"  # the queues' serial and the number of due links
DUE = b"\xffd"  # + time + seen key
FILES = b"\xfff"  # + path: its committed length
FINDINGS = b"\xffi"  # + id: where its line lies
INBOX = b"\xffn"  # + serial: links that were between shards when their number changed
JOURNAL = b"\xffj"  # + serial: a commit that may not be synced yet
MEMORY = b"\xffm"  # + name: what the controller remembers between runs
OUTBOX = b"\xffo"  # + shard + serial: links for another shard
STATE = b"\xffs"  # + plug-in \0 key
TOTALS = b"\xfft"
UPGRADE = b"\xffu"  # + a step that remains of the upgrade from format 1

HAS_UNNAMED = MEMORY + b"unnamed"  # there are keys in the table o
SCOPE = MEMORY + b"scope"  # a digest of all that decides which links are taken

_DOUBLE = struct.Struct(">d")
_ALL_BUT_SIGN = (1 << 63) - 1


@lru_cache(1 << 17)
def site(host: str) -> bytes:
    """The start of a host's seen keys. `www.`, `www2.` and the port are left out, so that twins share a bucket."""
    first, _, rest = (name := hostname_of(host)).partition(".")
    digest = xxh3_64_digest((rest if first.rstrip("0123456789") == "www" else name).encode())
    return bytes([digest[0] % BUCKETS]) + b"s" + digest[1:5]


def seen(host: str, canonical_url: str) -> bytes:
    return site(host) + xxh3_64_digest(canonical_url.encode())


def for_next_start(seen_key: bytes) -> bytes:
    return seen_key[:1] + b"a" + seen_key


def unnamed(seen_key: bytes) -> bytes:
    return seen_key[:1] + b"o" + seen_key


def spare(seen_key: bytes) -> bytes:
    return seen_key[:1] + b"w" + seen_key


def shard_of(bucket: int, count: int) -> int:
    return bucket * count // BUCKETS


def of_host(table: bytes, host: str, rest: str) -> bytes:
    return site(host)[:1] + table + rest.encode()


def rank(priority: float, serial: int) -> bytes:
    bits = int.from_bytes(_DOUBLE.pack(priority + 0.0))  # adding zero turns -0.0 into 0.0
    return ((bits if bits >> 63 else bits ^ _ALL_BUT_SIGN) << 40 | serial).to_bytes(RANK_SIZE)


def priority_of(rank: bytes) -> float:
    bits = int.from_bytes(rank[:8])
    return _DOUBLE.unpack((bits if bits >> 63 else bits ^ _ALL_BUT_SIGN).to_bytes(8))[0]


def moment(seconds: float) -> bytes:
    """A time that sorts, never earlier than the one given."""
    return _DOUBLE.pack(max(0.0, seconds))


def seconds_of(moment: bytes) -> float:
    return _DOUBLE.unpack(moment[:8])[0]
