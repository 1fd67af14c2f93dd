"""An order's strategy, and what it declares that it needs."""

from msgspec.structs import replace

from houfeng import plugins
from houfeng.frontier.hooks import Frontier
from houfeng.order.model import CrawlOrder, Use
from houfeng.order.overrides import Overrides


def strategy_for(order: CrawlOrder) -> Frontier:
    return plugins.create("strategies", {"use": order.frontier.strategy, **order.frontier.settings}, order)


def processors_for(order: CrawlOrder, strategy: Frontier) -> list[Use]:
    return [*order.analysis, *filter(None, [strategy.judge]), *strategy.brings]


def overrides_for(order: CrawlOrder, strategy: Frontier) -> Overrides:
    return Overrides(order if strategy.wants_media else replace(order, extract=replace(order.extract, embeds=False)))
