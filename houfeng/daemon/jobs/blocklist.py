"""blocklist.txt: the sites and URL prefixes that no job may fetch."""

import re
import threading
from pathlib import Path

from houfeng.errors import HoufengError
from houfeng.job.folder import replace_file
from houfeng.scope.urls import hostname_of, normalize, origin_of
from houfeng.text.decode import read_text

MAX_SIZE = 8_000_000
_HOST = re.compile(r"\w[\w-]*(\.\w[\w-]*)*|[\da-f:.\[\]]+")
_COMMENT = re.compile(r"(^|\s)#.*")
_writing = threading.Lock()


class BlockList:
    """One entry a line. `example.com` blocks that host and all under it; `example.com/news/` blocks a prefix there.

    Scheme and port play no part. `www.gov.cn` also blocks its twin `gov.cn`, which a crawl takes for the same site, but
    not `sc.gov.cn`.
    """

    def __init__(self, text: str = "") -> None:
        self.problems: list[str] = []
        self._lines: dict[str, dict[str, int]] = {}  # by host, then by path
        for number, line in enumerate(text.splitlines(), 1):
            if entry := _COMMENT.sub("", line).strip():
                try:
                    host, path = _read_entry(entry)
                except ValueError as error:
                    self.problems.append(f"line {number}: {entry[:80]!r} {error}")
                else:
                    self._lines.setdefault(host, {}).setdefault(path, number)
        self._paths = {host: tuple(paths) for host, paths in self._lines.items()}

    def blocks(self, url: str) -> bool:
        return bool(self._paths) and self.line_blocking(url) is not None

    def line_blocking(self, url: str) -> int | None:
        host, path = _split(url)
        names = [f"www.{host}"]
        while host:
            names.append(host)
            host = host.partition(".")[2]
        for name in names:
            if path.startswith(self._paths.get(name, ())):
                return next(line for prefix, line in self._lines[name].items() if path.startswith(prefix))
        return None


def _read_entry(entry: str) -> tuple[str, str]:
    plain = re.sub(r"^(\w+://)?\*?\.", r"\1", entry).partition("#")[0]
    if "/" in plain.partition("://")[2] or ("://" not in plain and "/" in plain):
        plain = plain.rstrip("*")
    if entry[0] in "+-!|@^":
        raise ValueError("begins with a sign that means nothing here; write the host alone")
    if "*" in plain or plain.endswith("$"):
        raise ValueError("is a pattern, which would block nothing; write a host, or the start of a URL")
    url = normalize(plain)
    if url is None or len(entry.split()) > 1 or not _HOST.fullmatch(_split(url)[0]):
        raise ValueError("is no host name or URL; write one a line")
    return _split(url)


def _split(url: str) -> tuple[str, str]:
    origin = origin_of(url)
    return hostname_of(origin.partition("//")[2]).rstrip("."), url[len(origin) :]


def read_blocklist(path: Path) -> str:
    return read_text(path, MAX_SIZE) if path.exists() else ""


def checked_blocklist(text: str) -> BlockList:
    if len(text.encode()) > MAX_SIZE:
        raise HoufengError(f"the block list is larger than the limit of {MAX_SIZE / 1e6:g} MB")
    return BlockList(text)


def write_blocklist(path: Path, text: str) -> None:
    if problems := checked_blocklist(text).problems:
        raise HoufengError("; ".join(problems[:5]))
    with _writing:
        replace_file(path, text.encode(), sync=True)
