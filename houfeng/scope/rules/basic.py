"""Rules that test nothing themselves."""

from collections import abc
from operator import methodcaller

from houfeng import plugins
from houfeng.link import Link
from houfeng.order.model import CrawlOrder, RuleUse
from houfeng.scope.rule import Fetched, Labelled, Rule


class Accept(Rule):
    """Accepts everything."""

    Settings = Labelled
    reads_route = False

    def decide(self, link: Link) -> bool:
        return True


class Reject(Rule):
    """Rejects everything."""

    Settings = Labelled
    reads_route = may_accept = False

    def decide(self, link: Link) -> bool:
        return False


class Sequence(Rule):
    """Gives the last opinion among its `rules`: only where the rules in `when` accept, and those in `unless` do not."""

    class Settings(Labelled):
        rules: list[RuleUse]
        when: tuple[RuleUse, ...] = ()
        unless: tuple[RuleUse, ...] = ()

    def __init__(self, order: CrawlOrder, settings: Settings) -> None:
        super().__init__(order, settings)
        self._rules, self._when, self._unless = (
            [plugins.create("rules", use, order) for use in reversed(uses)]
            for uses in (settings.rules, settings.when, settings.unless)
        )
        self._members: list[Rule] = self._rules + self._when + self._unless
        self.reads_route = any(rule.reads_route for rule in self._members)
        self.reads_tail = any(rule.reads_tail for rule in self._members)
        self.may_accept = any(rule.may_accept for rule in self._rules)

    def decide(self, link: Link) -> bool | None:
        return self._opinion(methodcaller("decide", link))

    def decide_fetched(self, page: Fetched) -> bool | None:
        return self._opinion(methodcaller("decide_fetched", page))

    def widen(self, seeds: abc.Sequence[str]) -> None:
        for rule in self._members:
            rule.widen(seeds)

    def _opinion(self, ask: abc.Callable[[Rule], bool | None]) -> bool | None:
        def last(rules: list[Rule]) -> bool | None:
            return next((opinion for opinion in map(ask, rules) if opinion is not None), None)

        opinion = last(self._rules) if not self._when or last(self._when) else None
        return None if opinion is None or last(self._unless) else opinion
