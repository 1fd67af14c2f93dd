"""Most links on a page were on the page before. Those that need no second look are remembered as written."""

from collections.abc import Sequence
from itertools import filterfalse

from houfeng.frontier.hooks import Frontier

_REMEMBERED = 250_000  # links, at about 130 bytes each


class Settled:
    def __init__(self, strategy: Frontier) -> None:
        self._strategy = strategy
        self._hrefs: dict[str, set[str]] = {}  # by their hop, and as much of the base as they depend on
        self._count = 0  # never too low

    def others(self, base: str, hop: str, hrefs: Sequence[str]) -> list[tuple[str, set[str]]]:
        """The links that need a look, one for each target, with the set in which to remember it less its fragment."""
        settled = self._hrefs
        kind = hop.lower() if self._strategy.hasty else hop  # other pages may yet move such a page's links
        of_origin = settled.setdefault(kind + base[: base.index("/", 8)], set())
        anywhere = settled.setdefault(kind, set())
        hrefs = list(filterfalse(anywhere.__contains__, filterfalse(of_origin.__contains__, hrefs)))
        if not hrefs:
            return []
        of_scheme = settled.setdefault(kind + base[:5], set())
        left = []
        here: set[str] = set()
        of_folder = None
        for written in hrefs:
            first, href = written[:1], written.partition("#")[0]
            if first == "#" or href in here:
                continue
            here.add(href)
            if first == "/":
                memory = of_scheme if href[1:2] == "/" else of_origin
            elif href.startswith(("http://", "https://", "javascript:", "mailto:", "data:")):
                memory = anywhere
            elif first > " " and first != "?":
                if of_folder is None:
                    of_folder = settled.setdefault(kind + base[: base.partition("?")[0].rindex("/") + 1], set())
                memory = of_folder
            else:
                memory = set()  # it depends on the whole base
            if href in memory:
                continue
            if "?" in href and not href.isascii():
                memory = set()  # it depends on the page's encoding
            left.append((written, memory))
        self._count += len(left)
        return left

    def forget(self) -> None:
        """The scope has changed, so a remembered refusal may not stand."""
        self._hrefs.clear()
        self._count = 0

    def make_room(self) -> None:
        """Forget the older half, if there are too many."""
        if self._count > _REMEMBERED:
            self._count = sum(len(hrefs) + 2 for hrefs in self._hrefs.values())
            for key in list(self._hrefs):
                if self._count > _REMEMBERED // 2:
                    self._count -= len(self._hrefs.pop(key)) + 2
