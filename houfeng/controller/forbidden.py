"""A link that robots.txt is known to forbid gets its line in crawl.log at once, without a turn in the queue."""

from houfeng import status
from houfeng.clock import Clock
from houfeng.controller.recorder import Recorder
from houfeng.controller.stages import Stages
from houfeng.frontier.queues import Queues
from houfeng.frontier.records import Visit
from houfeng.link import Link
from houfeng.page import Page
from houfeng.processors.prefetch.robots import ObeyRobots


class Forbidden:
    def __init__(self, stages: Stages, queues: Queues, recorder: Recorder, clock: Clock) -> None:
        self._stages = stages
        self._robots = next((step for step in stages.chain.prefetch.all if isinstance(step, ObeyRobots)), None)
        self._queues = queues
        self._recorder = recorder
        self._clock = clock

    def settle(self, link: Link) -> bool:
        """True if the link is now done."""
        if not (self._robots and self._robots.forbids(link, self._stages.overrides.at(link.url).robots)):
            return False
        page = Page(link)
        page.status = status.ROBOTS_FORBID
        self._recorder.record(page, self._clock.date())
        self._queues.mark_done(link, Visit(page.status, self._clock.now(), link.hops, link.via, seed=link.seed))
        return True
