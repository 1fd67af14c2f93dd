"""An order's strategy, and what it declares that it needs."""

from houfeng import plugins
from houfeng.frontier.hooks import Frontier
from houfeng.order.model import CrawlOrder, Use


def strategy_for(order: CrawlOrder) -> Frontier:
    return plugins.create("strategies", {"use": order.frontier.strategy, **order.frontier.settings}, order)


def processors_for(order: CrawlOrder, strategy: Frontier) -> list[Use]:
    return [*order.analysis, *filter(None, [strategy.judge]), *strategy.brings]
