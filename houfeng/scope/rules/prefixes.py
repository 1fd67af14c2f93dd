"""Rules about the part of the web that a URL lies in."""

from collections.abc import Iterable, Sequence

from houfeng.link import Link
from houfeng.order.model import Prefix
from houfeng.scope.rule import Accepting, Predicate
from houfeng.scope.surt import PrefixSet, domain_prefix, host_prefix, prefix_of, seed_prefix, surt, twin_prefix


class SurtPrefixed(Predicate):
    """The URL lies under one of `prefixes`, a seed or a directive; with the default rules, on a `www.` twin too."""

    class Settings(Accepting):
        prefixes: tuple[Prefix, ...] = ()
        seeds: bool | None = None  # whether seeds count; by default they do unless the rule has prefixes of its own
        directives: bool | None = None  # whether +x (if it accepts) or -x (if it rejects) counts; default as `seeds`
        also_via: bool = False  # also holds if the page that has the link lies there

    def prepare(self) -> None:
        settings = self.settings
        self._prefixes = PrefixSet()
        self._seeds = not settings.prefixes if settings.seeds is None else settings.seeds
        directives = self._seeds if settings.directives is None else settings.directives
        self._takes_in = self.may_accept != settings.negate
        self._sign = ("+" if self._takes_in else "-") if directives else ""
        self.reads_route = settings.also_via
        self._add(map(prefix_of, settings.prefixes))

    def widen(self, seeds: Sequence[str]) -> None:
        self._add(prefix_of(seed[1:]) for seed in seeds if seed[0] == self._sign)
        if self._seeds:
            self._add(seed_prefix(seed) for seed in seeds if seed[0] not in "+-")

    def _add(self, prefixes: Iterable[str | None]) -> None:
        given = [self.extent(prefix) for prefix in prefixes if prefix]
        self._prefixes.update(given)
        if self.order.scope.default_rules:
            # To refuse the whole of a host is the way to keep its twin out, so that refusal is not mirrored.
            mirrored = (each for each in given if self._takes_in or not each.endswith((")", ")/")))
            self._prefixes.update(filter(None, map(twin_prefix, mirrored)))
        self.idle = not self._prefixes and not self.settings.negate

    def extent(self, prefix: str) -> str:
        return prefix

    def holds(self, link: Link) -> bool:
        return self._prefixes.covers(surt(link.url)) or (self.reads_route and self._covers_via(link))

    def _covers_via(self, link: Link) -> bool:
        return bool(link.via) and self._prefixes.covers(surt(link.via))


class OnHosts(SurtPrefixed):
    """The URL is on the host of a prefix, whatever its path."""

    def extent(self, prefix: str) -> str:
        return host_prefix(prefix)


class OnDomains(SurtPrefixed):
    """The URL is on the domain of a prefix, less any `www`, or on a subdomain."""

    def extent(self, prefix: str) -> str:
        return domain_prefix(prefix)


class ViaSurtPrefixed(SurtPrefixed):
    """The page that has the link lies under a prefix."""

    def prepare(self) -> None:
        super().prepare()
        self.reads_route = True

    def holds(self, link: Link) -> bool:
        return self._covers_via(link)
