"""A job's folder as clients see it: they may read inside it, and write only what is the user's own."""

import re
from pathlib import Path, PurePosixPath

from houfeng.daemon.errors import Refused
from houfeng.errors import HoufengError

ORDER_NAMES = ("order.yaml", "order.xml", "crawler-beans.cxml")
RUN_NAME = re.compile(r"\d{14}")
MAX_TAIL = 4_000_000  # bytes that one look at a log may read

# Written by the daemon or by a crawl. A client that could write them could slip past the checks on its order.
_KEPT = re.compile(
    r"\..*|\d{14}|latest|checkpoints|state|logs|warcs|reports|mirror|(findings|labels)\.\w+|\w+\.log(\.\d+)?|"
    r"(job|corrections)\.json",
    re.I,
)
_SCRIPTS = frozenset({".py", ".pyc", ".pth", ".so", ".sh", ".groovy", ".bsh", ".js", ".beanshell", ".applescript"})


def inside(job: Path, relative: str) -> Path:
    """The real path that `relative` names, links followed."""
    if len(relative) > 1000 or any(len(part.encode()) > 200 for part in relative.split("/")):
        raise HoufengError("a file's name may have up to 200 bytes, and its path 1,000 characters")
    if "\0" in relative or not (path := (job / relative).resolve()).is_relative_to(job):
        raise Refused(f"{relative!r} lies outside the job's folder; the daemon serves no such path")
    return path


def writable(job: Path, relative: str) -> Path:
    path = inside(job, relative)
    parts = path.relative_to(job).parts
    if path.suffix.lower() in _SCRIPTS:
        raise Refused(f"{relative} is a script; the daemon takes none. Plug-ins are installed by the operator")
    is_action = len(parts) == 3 and RUN_NAME.fullmatch(parts[0]) and parts[1] == "action"
    if not parts or path.is_dir() or (_KEPT.fullmatch(parts[0]) and not is_action):
        raise Refused(f"{relative!r} belongs to the daemon or to a run, and cannot be written")
    if any(parent.is_file() for parent in path.parents):
        raise HoufengError(f"a part of {relative!r} is a file, not a folder")
    return path


def is_kept(job: Path, path: Path) -> bool:
    """Whether the daemon or a crawl wrote it."""
    return bool(_KEPT.fullmatch(path.relative_to(job).parts[0]))


def user_files(job: Path) -> list[PurePosixPath]:
    """The order and what goes with it: seed lists, dictionaries, lexicons, models, plug-ins."""
    found: list[Path] = []
    for entry in job.iterdir():
        if not (_KEPT.fullmatch(entry.name) or entry.name in ("action", "__pycache__") or entry.is_symlink()):
            found += entry.rglob("*") if entry.is_dir() else [entry]
    return sorted(PurePosixPath(path.relative_to(job)) for path in found if path.is_file() and not path.is_symlink())


def tail(path: Path, count: int) -> list[str]:
    """The last whole lines of a log, oldest first."""
    return tail_from(path, count)[0]


def tail_from(path: Path, count: int, containing: str = "", after: int = 0) -> tuple[list[str], int]:
    """Those that begin at the offset `after` or later, and the offset at which they end."""
    try:
        with open(path, "rb") as file:
            size = file.seek(0, 2)
            after *= after <= size  # it has been rotated
            start = file.seek(max(after, size - (MAX_TAIL if containing else min(MAX_TAIL, 20_000 + 1000 * count))))
            data = file.read(size - start)
    except FileNotFoundError:
        return [], 0
    lines = data.decode(errors="replace").split("\n")[start != after : -1]
    return [line for line in lines if containing in line][-count:], start + data.rfind(b"\n") + 1
