"""The settings that hold at a URL, once the order's overrides are applied."""

from typing import Any

import msgspec
from msgspec.structs import replace

from houfeng.order import model
from houfeng.order.secrets import is_secret
from houfeng.scope.surt import prefix_of, surt
from houfeng.scope.urls import origin_of, twin_of

_SEED_HOST = "seed"  # stands among the prefixes for the hosts that the order's own secret headers go to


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
    """Every override that covers a URL applies, key by key: the longer prefix wins, and of equals the later one.

    One for a host also holds for its www twin, below the twin's own, except for `fetch`, which may hold secrets.
    A secret in the order's own `fetch.headers` counts as the weakest override, for the hosts of its seeds.
    """

    def __init__(self, order: model.CrawlOrder) -> None:
        self.default = Site(*(getattr(order, section) for section in model.OVERRIDABLE))
        self._by_prefix: dict[str, list[model.Override]] = {}
        twins = [
            replace(each, host=twin, fetch={})
            for each in order.overrides
            if each.host and not each.host.startswith("*") and (twin := twin_of(each.host.lower()))
        ]
        for override in (*twins, *order.overrides):
            for prefix in _prefixes(override):
                self._by_prefix.setdefault(prefix, []).append(override)
        self._lengths = sorted({len(prefix) for prefix in self._by_prefix})
        self._seed_origins: set[str] = set()
        if secret := {name: value for name, value in order.fetch.headers.items() if is_secret(name)}:
            public = {name: value for name, value in order.fetch.headers.items() if name not in secret}
            self.default = replace(self.default, fetch=replace(order.fetch, headers=public))
            self._by_prefix[_SEED_HOST] = [model.Override(fetch={"headers": secret})]
            self._seed_origins = {origin for seed in order.seeds if seed[0] == "h" for origin in _twins(seed)}
        self._sites: dict[tuple[str, ...], Site] = {(): self.default}
        self._distinct = {repr(self.default): self.default}

    def at(self, url: str) -> Site:
        """Equal results are the same object."""
        if not self._by_prefix:
            return self.default
        form = surt(url)
        covering = tuple(form[:n] for n in self._lengths if n <= len(form) and form[:n] in self._by_prefix)
        if self._seed_origins and origin_of(url) in self._seed_origins:
            covering = (_SEED_HOST, *covering)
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


def _twins(seed: str) -> list[str]:
    """A seed's origin, also with or without www, and over HTTPS. Never over HTTP if the seed is not."""
    scheme, _, host = origin_of(seed).partition("://")
    return [f"{each}://{name}" for each in (scheme, "https") for name in (host, twin_of(host) or host)]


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
