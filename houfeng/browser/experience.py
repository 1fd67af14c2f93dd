"""Learns, for each site and URL pattern, whether rendering adds anything."""

import re
from collections.abc import MutableMapping
from typing import Any

from xxhash import xxh3_64_hexdigest

from houfeng.browser.evidence import Evidence

# A pattern has credit. A render that adds nothing costs one, and one that adds something earns more.
_CREDIT = {True: 2, False: 5}  # at first, by whether the page has content of its own
_EARNED = {True: 2, False: 5}
_MOST_CREDIT = 30
_FIRST_PROBE = 16  # pages left unrendered, after which one is tried again; then four times as many, and so on
_PATIENCE = {True: 3, False: 8}  # renders on one site for one kind of cause, of which none added anything


def pattern(url: str) -> str:
    """The URL without what differs from one page of a kind to the next."""
    _, _, host, rest = url.split("/", 3)
    path, _, query = rest.replace("#", "/#/").partition("?")
    *folders, name = (re.sub(r"\d+", "0", each) for each in path.split("/"))
    if name and not re.match("index|list|default", name, re.I) and (folders or not re.fullmatch(r"[\w.]{1,12}", name)):
        name = "*" + "".join(re.findall(r"\.\w{1,5}$", name))
    folders = ["*" if len(each) > 20 or each.count("-") > 1 or "%" in each else each for each in folders[:6]]
    keys = sorted({part.partition("=")[0][:20] for part in query.split("&")[:10] if "=" in part})
    return "/".join([host, *folders, name]) + "?" * bool(keys) + "&".join(keys)


class Experience:
    """In `state`, under "pattern ...", are its credit and the pages left unrendered since that ran out.

    Under "site ..." and "make ..." is how many renders added nothing, on one host and for one template on any host,
    or -1 once one did add something. A pattern that is first met after too many starts with less credit, or none.
    """

    def __init__(self, state: MutableMapping[str, Any]) -> None:
        self._state = state

    def _keys(self, url: str, evidence: Evidence) -> tuple[str, str, str]:
        make = xxh3_64_hexdigest(repr(evidence).encode(errors="replace"))
        kind = f"{evidence.cause} {evidence.content:d}"
        return f"pattern {pattern(url)} {kind}", f"site {url.split('/')[2]} {kind}", f"make {make}"

    def _record(self, url: str, evidence: Evidence) -> tuple[int, int]:
        own, site, make = self._keys(url, evidence)
        credit, skipped = self._state.get(own) or (_CREDIT[evidence.content], 0)
        patience = _PATIENCE[evidence.content]
        if evidence.template and self._state.get(make, 0) >= 2 * patience and not evidence.blank:
            return 0, skipped
        if (barren := self._state.get(site, 0)) >= patience:
            unlike = self._state.get(make, 0) <= 0 and barren < 3 * patience  # any page that was tried in vain
            return min(credit, int(unlike or (evidence.blank and own not in self._state))), skipped
        return credit, skipped

    def wants(self, url: str, evidence: Evidence) -> bool:
        """Whether to render the page. A page that is not rendered is counted."""
        credit, skipped = self._record(url, evidence)
        if credit > 0:
            return True
        self._state[self._keys(url, evidence)[0]] = 0, skipped + 1
        return any(skipped + 1 == _FIRST_PROBE * 4**n for n in range(12))

    def learn(self, url: str, evidence: Evidence, added: bool) -> None:
        own, *wider = self._keys(url, evidence)
        credit, skipped = self._record(url, evidence)
        if added:
            self._state[own] = min(_MOST_CREDIT, credit + _EARNED[evidence.content]), 0
        else:
            self._state[own] = max(0, credit - 1), skipped
        for key in wider:
            if (barren := self._state.get(key, 0)) >= 0:
                self._state[key] = -1 if added else barren + 1
