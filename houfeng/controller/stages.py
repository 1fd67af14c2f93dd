"""Takes a page through the chain's stages, within a bound on the memory that decoded bodies hold."""

from collections import deque
from functools import partial

from houfeng import status
from houfeng.clock import Clock
from houfeng.controller import blocked
from houfeng.http.content import MAX_CONTENT
from houfeng.job.neighbours import Neighbours
from houfeng.messages import Response
from houfeng.order.overrides import Overrides
from houfeng.page import Page
from houfeng.processors.base import IN_STEP, Pending, Processor
from houfeng.processors.chain import Chain
from houfeng.processors.content import read_response
from houfeng.processors.stage import Steps

_HELD = 100_000_000  # bytes of decoded bodies; once they are passed, the next reply waits as it came


class Stages:
    def __init__(self, overrides: Overrides, chain: Chain, clock: Clock, neighbours: Neighbours) -> None:
        self.chain = chain
        self.overrides = overrides
        self.sizes: dict[str, int] = {}  # of the decoded bodies, by URL
        self._clock = clock
        self._neighbours = neighbours
        self._held: dict[Page, int] = {}
        self._total = 0
        self._waiting: deque[Pending] = deque()

    @property
    def is_behind(self) -> bool:
        return bool(self._waiting)

    def prefetch(self, page: Page, finishing: list[Processor]) -> Steps:
        """Afterwards the page has a `status` if it is not to be fetched, or `needs` a prerequisite, or may go on."""
        if self._neighbours.blocks(page.url):
            page.skip("")
            page.notes.append(blocked.NOTE)
        else:
            yield from self.chain.prefetch.steps(page, finishing)
        if needed := page.needs:
            needed.site = self.overrides.at(needed.url)

    def fetch(self, page: Page, finishing: list[Processor]) -> Steps:
        page.started, began = self._clock.date(), self._clock.now()
        if not page.response:
            yield from self.chain.fetch.steps(page, finishing)
        if not (response := page.response):
            failure = page.status or status.UNUSABLE, page.error or "no step of chain.fetch took it"
            response = page.response = Response.failure(*failure)
            response.fault = "permanent"
        page.status, page.error, page.headers = response.status, response.error, response.headers
        page.duration = self._clock.now() - began if response.duration is None else response.duration

    def read(self, page: Page, waits: bool = True) -> Steps:
        """Decode the body and show it to the prefetch steps. `release` must follow."""
        assert page.response
        while waits and self._total > _HELD:
            self._waiting.append(room := Pending())
            yield None, room
        if (wire := page.response.wire) and wire.payload.file:
            self._hold(page, min(MAX_CONTENT, 8 * wire.payload.size))
            yield None, partial(read_response, page)
        else:
            read_response(page)
        self._hold(page, len(page.body))
        self.sizes[page.url] = len(page.body)
        self.chain.fetched(page)

    def extract(self, page: Page, finishing: list[Processor]) -> Steps:
        """Not for a prerequisite, nor for a page that has not changed, unless scripts write it."""
        if not (page.prerequisite or (page.unchanged and page.status < 300 and not page.link.previous.shown)):
            yield from self.chain.extract.steps(page, finishing)
            page.link_count = page.outlinks.count()

    def keep(self, page: Page, finishing: list[Processor]) -> Steps:
        """Write and analysis. A prerequisite is only written, and so is a page that has not changed."""
        assert page.response
        chain = self.chain
        if not page.response.held:
            yield from chain.write.steps(page, finishing)
        same = page.unchanged and page.shown in ("", page.link.previous.shown)
        if chain.analysis.processors and not (page.prerequisite or same):
            yield None, IN_STEP
            yield from chain.analysis.steps(page, finishing)

    def release(self, page: Page) -> None:
        self._total -= self._held.pop(page, 0)
        self.sizes.pop(page.url, None)
        page.outlinks.wording, page.outlinks.added = None, []  # they refer to the page, and would keep it in a cycle

    def make_room(self) -> None:
        """Let the replies that wait go on, as far as memory allows."""
        while self._waiting and self._total <= _HELD:
            self._waiting.popleft().done()

    def _hold(self, page: Page, size: int) -> None:
        self._total += size - self._held.get(page, 0)
        self._held[page] = size
