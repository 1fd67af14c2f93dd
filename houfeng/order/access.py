"""Which files an order may read, and which code it may load."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from houfeng.errors import HoufengError
from houfeng.order import secrets
from houfeng.order.tree import Node, shorten
from houfeng.text.decode import read_text

MAX_FILE_SIZE = 100_000_000


@dataclass(frozen=True)
class Access:
    """With `confine`, the order is untrusted: it sees that folder only, and loads only `allowed_plugins` from files."""

    confine: Path | None = None
    allowed_plugins: Collection[str] = ()

    def locate(self, node: Node, key: str = "") -> Path:
        """The absolute path that `node` names, whether or not it may be read."""
        text = str(node.value)
        if (
            not text
            or "\0" in text
            or len(max(text.split("/"), key=len).encode(errors="replace")) > 255
            or len(text) > 1000
        ):
            raise node.error(f"{shorten(text)} is no file name", key)
        if not PureWindowsPath(text).drive:
            text = text.replace("\\", "/")
        text = text if self.confine else os.path.expanduser(text)
        paths = [Path(os.path.realpath(folder / text)) for folder in node.source.folders or (Path(),)]
        return next((path for path in paths if os.path.exists(path)), paths[0])

    def may_read(self, path: Path) -> bool:
        return self.confine is None or (path.is_relative_to(self.confine.resolve()) and path.name != secrets.FILE_NAME)

    def path(self, node: Node, key: str = "") -> Path:
        path = self.locate(node, key)
        if not self.may_read(path):
            raise node.error(f"{shorten(node.value)} lies outside the folder that this order may read", key)
        if self.confine and os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
            raise node.error(f"{shorten(node.value)} is not an ordinary file", key)
        return path

    def read(self, node: Node, key: str = "") -> tuple[Path, str]:
        path = self.path(node, key)
        try:
            return path, read_text(path, MAX_FILE_SIZE)
        except HoufengError as error:
            raise node.error(str(error), key) from None

    def plugin(self, node: Node, key: str) -> str:
        """`my.py:Class` with its path made absolute. An allowed entry is a file, a `file:Class` or a folder."""
        file, _, name = node.value.rpartition(":")
        path = self.locate(node.beside(file), key)
        if self.confine and not any(_covers(str(entry), path, name) for entry in self.allowed_plugins):
            raise node.error(f"{shorten(node.value)} is not among the plug-ins that are allowed here", key)
        return f"{path}:{name}"


def _covers(entry: str, path: Path, name: str) -> bool:
    file, _, only = entry.rpartition(":") if ".py:" in entry else (entry, "", name)
    return only == name and path.is_relative_to(Path(file).resolve())
