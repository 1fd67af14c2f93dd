"""A tree checked against the model's types, giving plain data in base units."""

import difflib
import math
import re
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from houfeng import plugins
from houfeng.errors import HoufengError
from houfeng.order import model, units
from houfeng.order.access import Access
from houfeng.order.tree import Children, Node, join, shorten
from houfeng.scope.regexes import MAX_UNROLLED, compile_regex, unrolled_size
from houfeng.scope.surt import prefix_of

_SEQUENCES = (list, tuple, set, frozenset)
_PROXY = re.compile(r"(?:https?|socks5h?)://(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::([0-9]{1,5}))?/?")
_WANTED = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


@cache
def fields_of(struct: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(struct)}


def is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, msgspec.Struct)


def unwrap(kind: Any) -> tuple[Any, dict[str, Any]]:
    """A type without `Annotated` and `| None`, and the extras of its `Meta`."""
    if get_origin(kind) is Annotated:
        inner, extra = unwrap(get_args(kind)[0])
        for meta in get_args(kind)[1:]:
            extra |= getattr(meta, "extra", None) or {}
        return inner, extra
    if get_origin(kind) in (Union, UnionType) and len(some := set(get_args(kind)) - {NoneType}) == 1:
        return unwrap(some.pop())
    return kind, {}


class Validator:
    def __init__(self, access: Access) -> None:
        self.access = access
        self._regexes: set[str] = set()
        self._regex_size = 0

    def value(self, node: Node, kind: Any, key: str) -> Any:
        bare, extra = unwrap(kind)
        origin, arguments = get_origin(bare) or bare, get_args(bare)
        if "plugin" in extra:
            if node.scalar and node.value == extra.get("or", ...):
                return node.value
            return self.use(node, extra["plugin"], key)
        if bare is model.FrontierSettings:
            return self.frontier(node, key)
        if bare is model.Override:
            return self.override(node, key)
        if is_struct(bare):
            return self.struct(node, bare, key)
        if origin in _SEQUENCES and (len(arguments) < 2 or ... in arguments):
            items = _words(node, key) if extra.get("unit") == "words" else node.items(key)
            inner = arguments[0] if arguments else Any
            return [self.value(item, inner, f"{key}[{index}]") for index, item in enumerate(items)]
        if origin is dict:
            names, inner = arguments or (str, Any)
            return {
                self.scalar(each.beside(name), names, key): self.value(each, inner, join(key, name))
                for name, each in node.mapping(key).items()
            }
        if bare is Any or origin in (Union, UnionType, tuple):
            return _untyped(node, key)
        return self.scalar(node, kind, key)

    def struct(self, node: Node, struct: Any, key: str, whole: bool = True) -> dict[str, Any]:
        fields = fields_of(struct)
        values = {}
        for name, child in node.mapping(key).items():
            if name not in fields:
                raise child.error(f"unknown key; {_advice(name, struct)}", join(key, name))
            if child.value is not None:
                values[name] = self.value(child, fields[name].type, join(key, name))
            elif NoneType in get_args(fields[name].type) and (fields[name].default is not None or not whole):
                values[name] = None
        for name, field in fields.items():
            if field.required and name not in values:
                if is_struct(field.type):
                    self.struct(node.beside(None), field.type, join(key, name))
                raise node.error(f"missing; {_example(join(key, name))}", join(key, name))
        try:
            msgspec.convert(values, struct)
        except msgspec.ValidationError as error:
            raise node.error(str(error), key) from None
        return values

    def scalar(self, node: Node, kind: Any, key: str) -> Any:
        bare, extra = unwrap(kind)
        value, unit = node.value, extra.get("unit")
        if not node.scalar or value is None:
            raise node.error(f"expected {_WANTED.get(bare, 'one value')}; quote text that holds `: ` or brackets", key)
        if unit == "regex" and value not in self._regexes:
            self._regexes.add(value)
            self._regex_size += unrolled_size(str(value))
            if self._regex_size > MAX_UNROLLED:
                problem = (
                    f"with {{counts}} written out, all patterns together pass the limit of {MAX_UNROLLED:,} characters"
                )
                raise node.error(problem, key)
        try:
            if unit == "path":
                return str(self.access.path(node, key))
            if isinstance(value, str | datetime) or bare is str:
                value = _parse(str(value), bare, unit)
            value = msgspec.convert(value, kind, strict=False)
            if isinstance(value, float) and not math.isfinite(value):
                raise ValueError("a finite number")
            if isinstance(value, int) and abs(value) >= 2**63:
                raise ValueError("a smaller number")
        except (ValueError, TypeError, msgspec.ValidationError) as error:
            shown = "" if unit in ("secret", "proxy", "header value") else f", not {shorten(node.value)}"
            raise node.error(f"expected {_wanted(error, bare)}{shown}", key) from None
        return msgspec.to_builtins(value)

    def use(self, node: Node, kind: plugins.Kind, key: str) -> model.Use:
        entries = {"use": node} if node.scalar else dict(node.mapping(key))
        if "use" not in entries:
            raise node.error(f"name the plug-in with `use`, as in {{use: {next(iter(entries), 'NAME')}, ...}}", key)
        name, settings = self.plugin(kind, entries.pop("use"), key, node.beside(entries), key)
        return {"use": name, **settings} if settings else name

    def frontier(self, node: Node, key: str) -> dict[str, Any]:
        entries = {"strategy": node} if node.scalar else dict(node.mapping(key))
        own = entries.pop("settings", node.beside(None))
        values = self.struct(node.beside(entries), model.FrontierSettings, key)
        strategy = entries["strategy"] if "strategy" in values else node.beside(model.FrontierSettings().strategy)
        name, settings = self.plugin("strategies", strategy, f"{key}.strategy", own, f"{key}.settings")
        return values | {"strategy": name, "settings": settings}

    def plugin(
        self, kind: plugins.Kind, named: Node, key: str, settings: Node, settings_key: str
    ) -> tuple[str, dict[str, Any]]:
        name = self.scalar(named, str, key)
        if ".py:" in name:
            name = self.access.plugin(named.beside(name), key)
        elif kind != "rules" and name in plugins.built_in(kind) and not settings.value:
            return name, {}  # nothing to check, and some take long to import
        try:
            found = plugins.find(kind, name)
        except HoufengError as error:
            raise named.error(str(error), key) from None
        return name, self.struct(settings, found.Settings, settings_key)

    def override(self, node: Node, key: str) -> dict[str, Any]:
        entries = dict(node.mapping(key))
        sections = {
            name: self.struct(entries.pop(name), fields_of(model.CrawlOrder)[name].type, join(key, name), whole=False)
            for name in model.OVERRIDABLE
            if name in entries
        }
        values = self.struct(node.beside(entries), model.Override, key)
        if len(values) != 1:
            raise node.error("give either `host` or `surt`, to say where these settings apply", key)
        return values | sections


def _parse(text: str, kind: Any, unit: str | None) -> Any:
    text.encode()
    if unit == "duration":
        return units.duration(text)
    if unit == "size":
        return units.size(text)
    if unit == "regex":
        compile_regex(text)
    if unit == "prefix" and not prefix_of(text):
        raise ValueError("a URL, a domain or a SURT prefix such as http://(org,example,")
    if unit == "host" and text != "*" and (re.search(r"[/*(]", bare := text.removeprefix("*.")) or not prefix_of(bare)):
        raise ValueError("a host such as www.example.org, or *.example.org for a whole domain")
    if unit in ("line", "header value") and not text.isprintable():
        raise ValueError("one line of text")
    if unit == "header name" and not re.fullmatch(r"(?ai)(?!(host|content-length|transfer-encoding)$)[\w.-]+", text):
        raise ValueError("the name of a header; Host, Content-Length and Transfer-Encoding are the crawler's own")
    if unit == "proxy" and not ((proxy := _PROXY.fullmatch(text)) and int(proxy[1] or 0) < 2**16):
        raise ValueError("http://, https:// or socks5:// and host:port; a password goes in fetch.proxy_credentials")
    if unit == "secret" and not re.fullmatch(r"[A-Za-z_]\w*", text):
        raise ValueError("the name of an environment variable that holds the secret")
    if kind is int and "." in text:  # 1.000 is a thousand to some
        raise ValueError("a whole number, without a point")
    if kind is bool:
        return units.boolean(text)
    if kind is datetime:
        return units.moment(text)
    if get_origin(kind) is Literal:
        return next((choice for choice in get_args(kind) if str(choice).lower() == text.lower()), text)
    return units.number(text) if kind in (int, float) else text


def _wanted(error: Exception, kind: Any) -> str:
    if get_origin(kind) is Literal:
        return f"one of {', '.join(map(str, get_args(kind)))}"
    if type(error) is ValueError:
        return str(error)
    bound = re.search(r"Expected `\w+`( [<>]=? \S+| matching .*)", str(error))
    return _WANTED.get(kind, getattr(kind, "__name__", "another value")) + (bound[1] if bound else "")


def _words(node: Node, key: str) -> list[Node]:
    """YAML does not know Chinese commas, and takes `a, b` without brackets as one value."""
    marks = "[,;，；、]" if node.scalar else "[，；、]"
    return [
        each
        for item in node.items(key)
        for each in (
            [item.beside(word.strip()) for word in re.split(marks, item.value) if word.strip()]
            if isinstance(item.value, str)
            else [item]
        )
    ]


def _untyped(node: Node, key: str) -> Any:
    value = node.value
    if isinstance(value, Children):
        names = {name for name, _ in value}
        value = node.items(key) if names == {"item"} or len(names) == 1 < len(value) else node.mapping(key)
    if isinstance(value, dict):
        return {name: _untyped(each, join(key, name)) for name, each in value.items()}
    if isinstance(value, list):
        return [_untyped(each, key) for each in value]
    if node.quoted or not isinstance(value, str):
        return value
    if value.lower() in ("true", "false"):
        return value.lower() == "true"
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})", value):
        return int(value)
    return float(value) if re.fullmatch(r"-?[0-9]{1,30}\.[0-9]+(e[+-][0-9]{1,2})?", value) else value


def _advice(name: str, struct: Any) -> str:
    fields = list(fields_of(struct))
    if "：" in name or ":" in name:
        return "write an ASCII colon with a space after it"
    folded = re.sub(r"(?<=[a-z])(?=[A-Z])|[- ]", "_", name[:100].strip()).lower()
    if folded in fields:
        return f"did you mean `{folded}`?"
    if homes := [home for home in _homes(folded) if struct.__module__ == model.__name__]:
        return f"did you mean {' or '.join(f'`{home}`' for home in homes)}? Check the indentation"
    if close := difflib.get_close_matches(folded, fields, 1):
        return f"did you mean `{close[0]}`?"
    return f"the keys here are {', '.join(fields)}" if fields else "this takes no settings"


def _homes(name: str) -> Iterable[str]:
    for section, field in fields_of(model.CrawlOrder).items():
        if section == name:
            yield name
        elif is_struct(kind := unwrap(field.type)[0]) and name in fields_of(kind):
            yield f"{section}.{name}"


def _example(key: str) -> str:
    if key == "operator.contact":
        return 'add `operator: {contact: "mailto:you@example.org"}`, so that site owners can reach you'
    return "this key is required"
