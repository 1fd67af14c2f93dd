"""What a strategy may ask of the crawl: see `houfeng.frontier.hooks.Crawl`."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from math import inf, isfinite, isnan
from pathlib import Path
from typing import Any

from houfeng.controller.run_state import Ending, RunState
from houfeng.controller.seeding import Seeding
from houfeng.controller.threads import Pool
from houfeng.frontier.hosts import Hosts
from houfeng.link import Link
from houfeng.plugins import Findings
from houfeng.reasons import said
from houfeng.scope.urls import normalize


class Wishes:
    """What the strategy has asked the loop to do."""

    to_rescore = 0
    wake_at = inf


@dataclass
class Services:
    folder: Path
    findings: Findings
    now: Callable[[], float]
    _wishes: Wishes
    _hosts: Hosts
    _seeding: Seeding
    _background: Pool
    _state: RunState
    _on_fault: Callable[[str, Exception], None]
    _turn_soon: Callable[[], None]

    def revisit(self, url: str, at: float, priority: float | None = None, via: str = "") -> None:
        link, priority = _link(url), inf if priority is None else float(priority)
        if via:
            link.hops, link.via = "I", _link(via).url
            link.seed = self._seeding.seed_of(link.via)
        if not isfinite(at) or isnan(priority):
            raise ValueError(f"cannot revisit {url} at {at} with priority {priority}")
        self._seeding.revisit(link, float(at), self.now(), priority)

    def rescore(self, count: int) -> None:
        self._wishes.to_rescore = min(self._wishes.to_rescore + int(count), self._hosts.queued)

    def wake(self, at: float) -> None:
        self._wishes.wake_at = min(self._wishes.wake_at, float(at))

    def widen(self, url: str) -> None:
        link = _link(url)
        self._seeding.widen(link.url)
        self._seeding.candidates.offer(link, inf)

    def in_background(self, work: Callable[[], Any], done: Callable[[Any], None] | None = None) -> None:
        def finish(future: "Future[Any]") -> None:
            try:
                result = future.result()
                if done:
                    done(result)
            except Exception as error:
                self._on_fault("in_background", error)
            self._turn_soon()

        self._background.run(work, finish)

    def finish(self, reason: object) -> None:
        self._state.end(Ending("finished", "FINISHED", said(reason)))


def _link(url: str) -> Link:
    if not (normal := normalize(url)):
        raise ValueError(f"{url!r} is no http or https URL")
    return Link(normal)
