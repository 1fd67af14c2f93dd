"""What a learning strategy has seen pay, in bounded memory and kept over restarts."""

from collections.abc import Iterable, MutableMapping
from typing import Any

MAX_TERMS = 20_000
JOURNAL = 1000  # lessons between two snapshots


class Experience:
    """For each term, how many pages had it and how much they paid together.

    Each lesson is one small write to `state`, and now and then a snapshot stands for all lessons before it. So a
    restart finds exactly what was committed, and `state` never holds more than JOURNAL + 1 keys.

    In memory a term's pair is a complex number, pages + paid * 1j: one small object where a tuple takes three.
    """

    def __init__(self, state: MutableMapping[str, Any], name: str, doubt: float) -> None:
        self._state, self._name = state, name
        self._doubt = doubt  # a term is trusted as if this many further pages had paid the average
        snapshot: tuple[int, float, float, Any] = state.get(name) or (0, 0.0, 0.0, {})
        self._lessons, self.pages, self.paid, terms = snapshot
        self._terms = {term: complex(*tally) for term, tally in terms.items()}
        while (entry := state.get(self._key())) and entry[0] == self._lessons:
            self._apply(*entry[1:])

    def lifts(self, terms: Iterable[str]) -> list[float]:
        """For each term, by how much its pages paid more than the average page; 0 for an unknown one."""
        return self.rates(terms, self.paid / (self.pages or 1))

    def rates(self, terms: Iterable[str], above: float = 0.0) -> list[float]:
        """For each term, what its pages paid each, `above` some amount. Few pages count for little."""
        doubt, tallies = self._doubt, map(self._terms.get, terms)
        return [(tally.imag - above * tally.real) / (tally.real + doubt) if tally else 0.0 for tally in tallies]

    def learn(self, terms: list[str], pages: float, paid: float) -> None:
        self._state[self._key()] = [self._lessons, terms, pages, paid]
        self._apply(terms, pages, paid)
        if self._lessons % JOURNAL == 0:
            pairs = {term: (tally.real, tally.imag) for term, tally in self._terms.items()}
            self._state[self._name] = [self._lessons, self.pages, self.paid, pairs]

    def _key(self) -> str:
        return f"{self._name}/{self._lessons % JOURNAL}"

    def _apply(self, terms: list[str], pages: float, paid: float) -> None:
        self._lessons += 1
        self.pages += pages
        self.paid += paid
        known, lesson = self._terms, complex(pages, paid)
        for term in terms:
            known[term] = known.get(term, 0j) + lesson
        if len(known) > MAX_TERMS:
            weights = dict(zip(known, map(abs, self.lifts(known)), strict=True))
            self._terms = {term: known[term] for term in sorted(known, key=weights.__getitem__)[-MAX_TERMS // 2 :]}
