"""Selectors over HTML by streaming, with no tree, and in time that grows only with the page."""

import re
from collections.abc import Callable

import frostwork

_FEW_TAGS = 25_000
_TOKEN = (
    r"[^<]++|<!--.*?(?:-->|\Z)|"
    + "".join(rf"<{raw}\b.*?(?:</{raw}|\Z)|" for raw in ("script", "style", "textarea", "title", "iframe", "noframes"))
    + r"""</?[a-z](?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>?|<"""
)
_PIECE = re.compile(rf"(?:{_TOKEN}){{1,2000}}+", re.I | re.S)

Values = Callable[[str], list[str]]


class Plan:
    def __init__(self, **selectors: str) -> None:
        self._names = list(selectors)
        self._page = frostwork.Page()
        for name, selector in selectors.items():
            self._page.field_all(name, selector)

    def scan(self, markup: str) -> Values:
        """The matches of each selector, by its name.

        The library looks for an end tag's start among all open elements, which is quadratic on broken markup. So a
        page of very many tags is scanned piece by piece.
        """
        if markup.count("<") < _FEW_TAGS:
            return self._page.extract(markup).to_dict().__getitem__
        pieces = [self._page.extract(piece[0]).get_all for piece in _PIECE.finditer(markup)]
        return {name: [value for piece in pieces for value in piece(name)] for name in self._names}.__getitem__

    def scan_bytes(self, body: bytes, charset: str | None, markup: Callable[[], str]) -> Values:
        """As `scan`. Only a long page has to be decoded first."""
        if len(body) < 4 * _FEW_TAGS or body.count(b"<") < _FEW_TAGS:
            return self._page.extract(body, charset).to_dict().__getitem__
        return self.scan(markup())
