"""The settings that hold at a URL, once the order's overrides are applied."""

from typing import Any

import msgspec

from houfeng.order import model
from houfeng.scope.surt import prefix_of, surt


class Site(msgspec.Struct, frozen=True):
    politeness: model.Politeness
    retry: model.Retry
    robots: model.Robots
    quota: model.Quota
    fetch: model.Fetch
    scope: model.ScopeSettings
    extract: model.Extract
    traps: model.Traps
    browser: model.Browser


class Overrides:
    """Every override that covers a URL applies, key by key: the longer prefix wins, and of equals the later one."""

    def __init__(self, order: model.CrawlOrder) -> None:
        self.default = Site(*(getattr(order, section) for section in model.OVERRIDABLE))
        self._by_prefix: dict[str, list[model.Override]] = {}
        for override in order.overrides:
            for prefix in _prefixes(override):
                self._by_prefix.setdefault(prefix, []).append(override)
        self._lengths = sorted({len(prefix) for prefix in self._by_prefix})
        self._sites: dict[tuple[str, ...], Site] = {(): self.default}
        self._distinct = {repr(self.default): self.default}

    def at(self, url: str) -> Site:
        """Equal results are the same object."""
        if not self._lengths:
            return self.default
        form = surt(url)
        covering = tuple(form[:n] for n in self._lengths if n <= len(form) and form[:n] in self._by_prefix)
        if covering not in self._sites:
            site = self._resolve(covering)
            self._sites[covering] = self._distinct.setdefault(repr(site), site)
        return self._sites[covering]

    def _resolve(self, prefixes: tuple[str, ...]) -> Site:
        sections: dict[str, dict[str, Any]] = msgspec.to_builtins(self.default)
        for override in (each for prefix in prefixes for each in self._by_prefix[prefix]):
            for name, section in sections.items():
                for key, value in getattr(override, name).items():
                    section[key] = section.get(key, {}) | value if isinstance(value, dict) else value
        return msgspec.convert(sections, Site)


def _prefixes(override: model.Override) -> list[str]:
    """A host without a port stands for all its ports."""
    if override.host is None:
        return [prefix_of(override.surt or "") or ""]
    if override.host == "*":
        return ["http://("]
    closed = (prefix_of(f"{override.host.removeprefix('*.')}/") or "").removesuffix("/")
    if override.host.startswith("*.") and closed.endswith(",)"):
        return [closed[:-1]]
    return [closed, f"{closed[:-1]}:"]
