"""How near a page is to the last one that paid, for strategies that rank lists and sections by it."""

from houfeng.link import Link
from houfeng.page import Page


class Scent:
    """1 at a seed, a finding or a page that links to a promising headline. Each other page keeps `fading` of it."""

    def __init__(self, fading: float) -> None:
        self._fading = fading
        self._strength = 1.0  # of the page whose links are being scheduled

    def arrive(self, page: Page) -> None:
        carried = page.link.memo
        self._strength = self._fading * carried if isinstance(carried, float) and not page.keep else 1.0

    def pass_on(self, link: Link, promising: bool) -> float:
        """The scent that the link carries to its page. A promising link renews it for those after it."""
        if promising:
            self._strength = 1.0
        link.memo = self._strength
        return self._strength
