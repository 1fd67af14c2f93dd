"""Strategies, rules and processors, found by short name, by entry point, or as `my.py:Class`."""

import difflib
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, Literal, Protocol

import msgspec

from houfeng.errors import HoufengError
from houfeng.order import model

Kind = Literal["strategies", "processors", "rules"]

# Each kind's module holds the base class, named here, and BUILT_IN: {short name: "module:Class"}.
_KINDS: dict[Kind, tuple[str, str, str]] = {
    "strategies": ("strategy", "houfeng.frontier.hooks", "Frontier"),
    "processors": ("processor", "houfeng.processors.base", "Processor"),
    "rules": ("rule", "houfeng.scope.rule", "Rule"),
}


class Findings(Protocol):
    """The findings so far, for a plug-in that must correct an earlier one."""

    def get(self, url: str) -> dict[str, Any] | None: ...
    def put(self, record: dict[str, Any]) -> None: ...


class Plugin:
    """What strategies, rules and processors share: the order, and settings of their own.

    Declare settings as a nested `class Settings(houfeng.Settings)` with typed fields.
    """

    Settings: ClassVar[type[model.Settings]] = model.Settings
    name = ""  # as the order names it

    def __init__(self, order: model.CrawlOrder, settings: Any = None) -> None:
        self.order = order
        self.settings: Any = self.Settings() if settings is None else settings

    def reload(self, order: model.CrawlOrder) -> None:
        """Called when the order of a running job has changed."""
        self.order = order


def split(use: model.Use) -> tuple[str, dict[str, Any]]:
    """A plug-in's name and its settings."""
    if isinstance(use, str):
        return use, {}
    return use["use"], {key: value for key, value in use.items() if key != "use"}


def built_in(kind: Kind) -> dict[str, str]:
    return import_module(_KINDS[kind][1]).BUILT_IN


def find(kind: Kind, name: str) -> type[Any]:
    """The class that `name` stands for. Loading an order makes the path in `my.py:Class` absolute."""
    noun, home, base_name = _KINDS[kind]
    module = import_module(home)
    if ".py:" in name:
        found = _from_file(*name.rsplit(":", 1))
    elif name in module.BUILT_IN:
        where, attribute = module.BUILT_IN[name].split(":")
        found = getattr(import_module(where), attribute)
    else:
        from importlib.metadata import entry_points

        installed = entry_points(group=f"houfeng.{kind}")
        if name not in installed.names:
            known = sorted({*module.BUILT_IN, *installed.names})
            close = difflib.get_close_matches(name, known, 1)
            hint = f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(known)}, or my.py:Class"
            raise HoufengError(f"unknown {noun} {name!r}; {hint}")
        found = installed[name].load()
    if not (isinstance(found, type) and issubclass(found, getattr(module, base_name))):
        raise HoufengError(f"{name} is no {noun}: it must be a subclass of houfeng.{base_name}")
    return found


def create(kind: Kind, use: model.Use, order: model.CrawlOrder) -> Any:
    """An instance of the plug-in that an entry of a loaded order asks for."""
    name, values = split(use)
    found = find(kind, name)
    try:
        settings = msgspec.convert(values, found.Settings)
    except msgspec.ValidationError as error:
        raise HoufengError(f"settings of {name}: {error}") from None
    plugin = found(order, settings)
    plugin.name = Path(name).name
    return plugin


@contextmanager
def standing_for(file: Path, classes: dict[str, type]) -> Iterator[None]:
    """Meanwhile, these are found as if `file` held them."""
    vars(module := ModuleType(key := _module_name(file.resolve()))).update(classes)
    if classes:
        sys.modules[key] = module
    try:
        yield
    finally:
        if classes:
            del sys.modules[key]


def _module_name(path: Path) -> str:
    return f"houfeng_plugin:{path}".replace(".", "_")


def _from_file(file: str, attribute: str) -> Any:
    key = _module_name(path := Path(file).resolve())
    if key not in sys.modules:
        if not path.is_file():
            raise HoufengError(f"no such file: {path}")
        spec = importlib.util.spec_from_file_location(key, path)
        assert spec and spec.loader
        sys.modules[key] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[key])
        except Exception as error:
            del sys.modules[key]
            raise HoufengError(f"{path} failed to load: {type(error).__name__}: {error}") from error
    if not hasattr(sys.modules[key], attribute):
        raise HoufengError(f"{path} has no class {attribute!r}")
    return getattr(sys.modules[key], attribute)
