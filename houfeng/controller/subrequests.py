"""Further requests that an `async` step makes while it has a page, as a browser does for what the page embeds."""

from collections.abc import Awaitable

from houfeng import status
from houfeng.clock import Clock
from houfeng.controller.completion import Completion, is_code
from houfeng.controller.retries import politeness_delay
from houfeng.controller.runner import Runner
from houfeng.controller.stages import Stages
from houfeng.controller.visits import Visit
from houfeng.link import Link, Post
from houfeng.messages import Request
from houfeng.page import Page
from houfeng.processors.base import Pending, Processor
from houfeng.processors.stage import Steps

_MOST_PREREQUISITES = 10


class Subrequests:
    """They pass the prefetch, fetch and write stages, and get a line in crawl.log. They are not tried again."""

    def __init__(
        self,
        stages: Stages,
        runner: Runner,
        completion: Completion,
        under_way: dict[str, Visit],
        clock: Clock,
    ) -> None:
        self._stages = stages
        self._runner = runner
        self._completion = completion
        self._under_way = under_way
        self._clock = clock
        self._awaiting: dict[str, list[Pending]] = {}  # by the URL of a prerequisite that is being fetched

    async def fetch(self, request: Request, parent: Page, turn: bool = False, replaces: bool = False) -> Page:
        """The page that `request` gives; one that is forbidden or blocked has a negative status.

        It counts as part of the parent's turn of its host. With `turn` it is a turn of its own, and waits the delay.
        A reply that `replaces` the parent's own is left to be written with the parent.
        """
        visit = self._under_way[parent.host]
        if turn:
            await self.rest(parent)
        page = await self._start(request, parent, replaces)
        self._runner.made_progress(parent.url)
        if page.response and not page.response.held:
            if page.host == parent.host:
                visit.delay = politeness_delay(page)
            delay = max(visit.delay or 0.0, page.site.politeness.min_delay)
            visit.wake = max(visit.wake, self._clock.now() + delay)
        return page

    async def rest(self, parent: Page) -> None:
        """Wait until the delay has passed since the last reply to the page or to a request of its."""
        import asyncio

        visit = self._under_way[parent.host]
        self._runner.made_progress(parent.url)
        while visit.wake > self._clock.now():
            await asyncio.sleep(min(1.0, self._clock.idle(visit.wake)))
            self._runner.made_progress(parent.url)

    def _start(self, request: Request, parent: Page, replaces: bool) -> Awaitable[Page]:
        link = Link(request.url, parent.link.hops + "E", parent.url)
        link.seed = parent.link.seed
        if request.method != "GET":
            kinds = (value for name, value in request.headers.items() if name.lower() == "content-type")
            link.post = Post(request.method, request.body, next(kinds, ""))
        request.referrer = request.referrer or parent.url.partition("#")[0]
        answer = self._runner.guest().loop.create_future()

        def steps() -> Steps:
            yield from self._steps(page, replaces)
            if not answer.done():
                answer.set_result(page)

        page = Page(link)
        page.request, page.site = request, self._stages.overrides.at(link.url)
        self._runner.drive(steps(), parent.url)
        return answer

    def _steps(self, page: Page, replaces: bool) -> Steps:
        finishing: list[Processor] = []
        if not replaces and self._completion.is_excluded(page.link):
            page.skip("", status.OUT_OF_SCOPE)
            return
        for _ in range(_MOST_PREREQUISITES):
            page.needs, finishing = None, []
            yield from self._stages.prefetch(page, finishing)
            if not (needed := page.needs):
                break
            yield from self._prerequisite(needed)
            if status.may_pass(needed.status) or needed.status < 0:
                page.skip(needed.error, min(needed.status, 0) or status.ROBOTS_FAILED)
                break
        else:
            page.skip("", status.PREREQUISITE_FAILED)
        if not page.status:
            yield from self._exchange(page, finishing, writes=not replaces)
        if not (replaces or (page.response and page.response.held)):
            self._completion.complete_further(page, finishing)

    def _prerequisite(self, needed: Page) -> Steps:
        """Requests that need the same one wait for the first."""
        if needed.url in self._awaiting:
            self._awaiting[needed.url].append(over := Pending())
            yield None, over
            return
        self._awaiting[needed.url] = []
        finishing: list[Processor] = []
        yield from self._exchange(needed, finishing)
        self._completion.record(needed, finishing)
        for over in self._awaiting.pop(needed.url):
            over.done()

    def _exchange(self, page: Page, finishing: list[Processor], writes: bool = True) -> Steps:
        stages = self._stages
        yield from stages.fetch(page, finishing)
        assert page.response
        if page.status > 0 and not (page.prerequisite and status.may_pass(page.status)):
            yield from stages.read(page, waits=False)  # or it might wait for its own parent
            if is_code(page) and not page.prerequisite:
                yield from stages.chain.extract.steps(page, finishing)
            if writes and not page.response.held:
                yield from stages.chain.write.steps(page, finishing)
            stages.release(page)
