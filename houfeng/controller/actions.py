"""The action directory: files that add seeds and URLs to a running job, as in Heritrix."""

import gzip
import logging
import os
import re
import time
import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from math import inf
from pathlib import Path

from houfeng.controller.seeding import Seeding
from houfeng.controller.shard import Shard
from houfeng.errors import HoufengError
from houfeng.frontier.queues import Queues
from houfeng.frontier.records import Visit
from houfeng.job.folder import JobFolder
from houfeng.link import Link
from houfeng.order.seeds import MAX_SEEDS, clean_seeds, read_seed_list
from houfeng.order.tree import OrderError, Source
from houfeng.processors.write.records import digits_time
from houfeng.scope.urls import normalize
from houfeng.text.decode import read_text

log = logging.getLogger("houfeng")

_NAME = re.compile(r".*?(\.s)?\.(seeds|schedule|force|include|recover)(\.gz)?", re.I)
_TAGGED = re.compile(r"(?:\S+Z\s+)?(F[+erfsdi])\s+(.*)")
_LINES_AT_ONCE = 2000
_MAX_PLAIN = 32_000_000  # bytes that are decoded at once; a longer file is streamed as UTF-8
_MAX_LINE = 65_536


def waiting_files(folder: JobFolder, settled_for: float) -> list[Path]:
    """In name order. A file that was written to just now may not be whole."""
    try:
        entries = [entry for entry in os.scandir(folder.action) if entry.is_file() and entry.name[0] != "."]
        return sorted(Path(each) for each in entries if not 0 <= time.time() - each.stat().st_mtime < settled_for)
    except FileNotFoundError:
        return []


def put_away(path: Path, folder: JobFolder) -> None:
    done = folder.path / "actions-done"
    done.mkdir(exist_ok=True)
    path.rename(done / f"{digits_time(time.time())}.{path.name}")


class Actions:
    """A file is read a piece at each turn, and put away after its last piece is committed."""

    def __init__(self, shard: Shard, queues: Queues, seeding: Seeding, now: Callable[[], float]) -> None:
        self._shard = shard
        self._queues = queues
        self._seeding = seeding
        self._now = now
        self._work: Iterator[None] | None = None

    @property
    def busy(self) -> bool:
        return self._work is not None

    def poll(self, settled_for: float = 0.5) -> bool:
        if not self._work and (files := waiting_files(self._shard.home, settled_for)):
            self._work = self._read_all(files)
        return self.busy

    def step(self) -> None:
        if self._work and next(self._work, "end"):
            self._work = None

    def _read_all(self, files: list[Path]) -> Iterator[None]:
        for path in files:
            try:
                work = self._read(path)
                while len(list(islice(work, _LINES_AT_ONCE))):
                    yield
            except (HoufengError, OSError, EOFError, zlib.error) as error:
                log.warning("action file %s: %s", path.name, error)
                yield
            if path.exists():
                put_away(path, self._shard.home)

    def _read(self, path: Path) -> Iterator[None]:
        if not (name := _NAME.fullmatch(path.name)):
            raise HoufengError("its name must end in .seeds, .schedule, .force, .include or .recover")
        scoped, kind = bool(name[1]), name[2].lower()
        if kind == "seeds":
            yield from self._read_seeds(path, bool(name[3]))
            return
        passes = [("include", {"Fs", "Fi"}), ("schedule", {"F+"})] if kind == "recover" else [(kind, set())]
        bad = []
        for action, tags in passes:
            for number, line in enumerate(_lines(path, bool(name[3])), 1):
                tagged = _TAGGED.match(line)
                if line and line[0] != "#" and (not tags or (tagged and tagged[1] in tags)):
                    try:
                        self._act(action, tagged[2] if tagged else line, scoped)
                    except ValueError:
                        bad.append(number)
                yield
        if bad:
            raise HoufengError(f"{len(bad)} lines hold no URL and were skipped, the first being line {bad[0]}")

    def _read_seeds(self, path: Path, zipped: bool) -> Iterator[None]:
        """As an order's `seeds_file`, but a bad line does not cost the others."""
        faults: list[OrderError] = []
        text = "\n".join(islice(_lines(path, zipped), 4 * MAX_SEEDS + 2))
        for seed in clean_seeds(read_seed_list(text, Source(path.name), fault=faults.append), faults.append):
            self._seeding.add(seed)
            yield
        if faults:
            raise HoufengError(f"{len(faults)} lines hold no URL and were skipped, the first being {faults[0]}")

    def _act(self, action: str, line: str, scoped: bool) -> None:
        queues, seeding = self._queues, self._seeding
        text, hops, via = (*line.split(), "", "")[:3]
        if text.startswith(("dns:", "whois:")) or hops.endswith("P"):
            return
        if not ("." in text or "://" in text) or not (url := normalize(text)):
            raise ValueError(text)
        if not re.fullmatch(r"(\d+\+)?[A-Z]*", hops):
            hops, via = "", hops if "//" in hops else via
        link = Link(url, hops.rpartition("+")[2] or ("L" if scoped and not hops else ""), normalize(via) or "")
        if not self._shard.owns(link.host) or (scoped and seeding.scope.refusal(link)):
            return
        if action == "schedule":
            seeding.plant(link, None if link.hops else inf)
        elif action == "force":
            queues.revisit(link, 0.0, self._now(), inf)
        else:
            queues.mark_fetched(link, Visit(0, self._now(), link.hops, link.via))


def _lines(path: Path, zipped: bool) -> Iterator[str]:
    if not zipped and path.stat().st_size <= _MAX_PLAIN:
        yield from map(str.strip, read_text(path, _MAX_PLAIN).splitlines())
        return
    with (gzip.open if zipped else open)(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        while line := file.readline(_MAX_LINE):
            yield line.strip()
