"""The `best-first` strategy, and the patience that all topic strategies share."""

from typing import Any

from houfeng.frontier.hooks import Frontier, Ready
from houfeng.link import Link
from houfeng.order import model
from houfeng.processors.analysis.topic import Share, TopicJudge


class Patient(Frontier):
    """For priorities up to 1: rather than fetch a poor link, wait for a host that has a much better one."""

    class Settings(model.Settings):
        margin: Share = 0.1  # how much better; 1 = never wait
        media: bool = False  # also fetch pictures, films, style sheets and scripts

    def __init__(self, order: model.CrawlOrder, settings: Any = None) -> None:
        super().__init__(order, settings)
        self.wants_media = self.settings.media

    def next(self, ready: Ready) -> Link | None:
        best = ready[0]
        better = min(1.0, max(ready.snoozed, ready.lent)) - max(0.0, best.priority)
        return None if better > self.settings.margin else best


class BestFirst(Patient):
    """Ranks a link by its anchor and by the relevance of the page that it was first found on."""

    judge = "topic"

    class Settings(Patient.Settings):
        anchor_weight: Share = 0.5  # the rest goes to the parent page

    def __init__(self, order: model.CrawlOrder, settings: Any = None) -> None:
        super().__init__(order, settings)
        self._topic = TopicJudge.of(order)

    def schedule(self, link: Link) -> float:
        weight = self.settings.anchor_weight
        return weight * self._topic.promise(link.anchor) + (1 - weight) * link.relevance
