"""findings.jsonl as the crawl writes it."""

import os
from typing import Any

import msgspec
from xxhash import xxh3_64_hexdigest

from houfeng.job.folder import JobFolder
from houfeng.storage import keys
from houfeng.storage.commit_log import CommitLog
from houfeng.storage.store import decode, encode


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)  # numpy's numbers, and whatever else


_as_json = msgspec.json.Encoder(enc_hook=_plain).encode


def id_of(url: str) -> str:
    return xxh3_64_hexdigest(url.encode())


class FindingsLog:
    def __init__(self, folder: JobFolder, commit_log: CommitLog) -> None:
        self._store = commit_log.store
        self.file = commit_log.open(folder.findings)
        self._length = os.open(folder.committed, os.O_WRONLY | os.O_CREAT, 0o666)
        self._published = -1

    def get(self, url: str) -> dict[str, Any] | None:
        if place := self._store.get(keys.FINDINGS + id_of(url).encode()):
            line = self.file.read(*decode(place))
            if line.startswith(b'{"id":"%s"' % id_of(url).encode()) and line.endswith(b"\n"):  # else it was cut back
                return msgspec.json.decode(line)
        return None

    def put(self, record: dict[str, Any]) -> None:
        identity = id_of(record["url"])
        line = _as_json({"id": identity} | record | {"id": identity}) + b"\n"
        self._store.put(keys.FINDINGS + identity.encode(), encode((self.file.length, len(line))))
        self.file.append(line)

    def publish(self) -> None:
        """After a commit, tell readers how far they may read."""
        if self.file.committed != self._published:
            self._published = self.file.committed
            os.pwrite(self._length, b"%20d" % self._published, 0)

    def close(self) -> None:
        os.close(self._length)
