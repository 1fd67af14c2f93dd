"""Rules about what the server answered. They serve `warc.rules`; in a scope, before any fetch, they have no opinion."""

from houfeng.link import Link
from houfeng.order.model import Size
from houfeng.scope.rule import Accepting, Fetched, Predicate, Rejecting
from houfeng.scope.rules.patterns import MatchesRegex


class ReplyPredicate(Predicate):
    idle = True

    def holds_of(self, page: Fetched) -> bool:
        raise NotImplementedError

    def decide(self, link: Link) -> None:
        return None

    def decide_fetched(self, page: Fetched) -> bool | None:
        return self._if_so if self.holds_of(page) else self._if_not


class ContentTypeMatchesRegex(ReplyPredicate, MatchesRegex):
    """The whole Content-Type header matches a regular expression."""

    def holds_of(self, page: Fetched) -> bool:
        return self.matches(page.headers.get("content-type", ""))


class StatusMatchesRegex(ReplyPredicate, MatchesRegex):
    """The status code matches a regular expression."""

    def holds_of(self, page: Fetched) -> bool:
        return self.matches(str(page.status))


class Status(ReplyPredicate):
    """The status code is among `codes` or, without those, from `lowest` to `highest`."""

    class Settings(Accepting):
        codes: tuple[int, ...] = ()
        lowest: int = 0
        highest: int = 600

    def holds_of(self, page: Fetched) -> bool:
        return page.status in (self.settings.codes or range(self.settings.lowest, self.settings.highest + 1))


class LongerThan(ReplyPredicate):
    """The body, as it was sent, is longer than `size`."""

    class Settings(Accepting):
        size: Size = 0

    def holds_of(self, page: Fetched) -> bool:
        return page.size > self.settings.size


class IdenticalDigest(ReplyPredicate):
    """A revisit found the content that it had found before."""

    Settings = Rejecting

    def holds_of(self, page: Fetched) -> bool:
        return page.unchanged
