"""The base classes of scope rules."""

from collections.abc import Sequence
from typing import Literal, Protocol

from houfeng.link import Link
from houfeng.order import model
from houfeng.plugins import Plugin

BUILT_IN = {
    name: f"houfeng.scope.rules.{module}:{name.title().replace('-', '')}"
    for module, names in {
        "basic": "accept reject sequence",
        "prefixes": "surt-prefixed on-hosts on-domains via-surt-prefixed",
        "patterns": "matches-regex matches-file-pattern pathological-path too-many-path-segments scheme-not-in-set",
        "hops": "too-many-hops transclusion hops-path-matches-regex prerequisite seed has-via crosses-domain",
        "replies": "content-type-matches-regex status status-matches-regex longer-than identical-digest",
    }.items()
    for name in names.split()
}

Decision = Literal["accept", "reject"]


class Fetched(Protocol):
    """What rules read of a `houfeng.Page`."""

    link: Link
    status: int
    headers: dict[str, str]
    size: int
    unchanged: bool


class Rule(Plugin):
    """Override `decide`. Of the rules that have an opinion on a link, the last one wins.

    reads_route  Whether its opinion of an ordinary link can depend on anything but the URL, such as `hops` or `via`.
                 If not, the crawler may remember a refusal rather than ask again.
    reads_tail   Whether its opinion of an embed can depend on the hops before it, even though `reads_route` is false.
    may_accept   False promises that `decide` never returns True.
    idle         True promises that `decide` returns None until `widen` is next called.
    """

    reads_route = True
    reads_tail = False
    may_accept = True
    idle = False

    def decide(self, link: Link) -> bool | None:
        """Return True to accept the link, False to reject it, or None to leave it to the other rules."""
        return None

    def decide_fetched(self, page: Fetched) -> bool | None:
        """As `decide`, once the reply is known. Called for the rules in `warc.rules`."""
        return self.decide(page.link)

    def widen(self, seeds: Sequence[str]) -> None:
        """Called with the order's seeds and `+` and `-` directives, and again with any that are added later."""


class Labelled(model.Settings, kw_only=True):
    label: str = ""  # what logs call the rule


class Accepting(Labelled, kw_only=True):
    decision: Decision = "accept"  # when the test holds
    negate: bool = False  # decide when it does not hold instead


class Rejecting(Accepting, kw_only=True):
    decision: Decision = "reject"


class Predicate(Rule):
    """A rule that gives its `decision` when a test holds, and otherwise has no opinion."""

    Settings = Accepting
    reads_route = False

    def __init__(self, order: model.CrawlOrder, settings: Accepting | None = None) -> None:
        super().__init__(order, settings)
        self.may_accept = self.settings.decision == "accept"
        self._if_so: bool | None = None if self.settings.negate else self.may_accept
        self._if_not: bool | None = self.may_accept if self.settings.negate else None
        self.prepare()

    def prepare(self) -> None:
        """Called once, to work out from `settings` what `holds` needs."""

    def holds(self, link: Link) -> bool:
        raise NotImplementedError

    def decide(self, link: Link) -> bool | None:
        return self._if_so if self.holds(link) else self._if_not
