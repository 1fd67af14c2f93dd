"""What the extractors find."""

from collections.abc import Sequence

from houfeng.link import Link, Wording


class Outlinks:
    """Links as written, by hop letter, and what is needed to resolve them."""

    __slots__ = ("added", "base", "groups", "refused", "wording")

    def __init__(self, base: str) -> None:
        self.base = base
        self.groups: list[tuple[str, Sequence[str]]] = []
        self.wording: Wording | None = None
        self.added: list[Link] = []  # by `Page.add_link`, already resolved
        self.refused: dict[str, str] = {}  # links as written that must not be followed, each with the rule that says so

    def add(self, hop: str, hrefs: Sequence[str]) -> None:
        if hrefs:
            self.groups.append((hop, hrefs))

    def count(self) -> int:
        """How many lead to other pages."""
        return sum([len(hrefs) for hop, hrefs in self.groups if hop in "LM"]) + sum(
            link.hops[-1] in "LM" for link in self.added
        )

    def keep_only(self, hops: str) -> None:
        self.groups = [group for group in self.groups if group[0] in hops]
        self.added = [link for link in self.added if link.hops[-1] in hops]
