"""A job's classifier, retrained from the findings that an editor marked right or wrong."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from houfeng import plugins
from houfeng.errors import HoufengError
from houfeng.order.model import CrawlOrder
from houfeng.processors.analysis.topic import listed
from houfeng.processors.base import BUILT_IN
from houfeng.text.classify import Model, load_model
from houfeng.text.classify.fit import Quality, Trainer
from houfeng.text.classify.marks import DROPS_BELOW, keeps, opening

MIN_MARKS = 5  # of each kind
FOLDS = 5
_TOPICAL = ("best-first", "adaptive")  # strategies that bring the `topic` judge


class Retrained(NamedTuple):
    """To apply it, save `model` and name the file as `filter` in the order's entry for `processor`.

    The qualities are on the marked findings, so recall is the share of the right ones that stay. `after` is
    cross-validated.
    """

    processor: str
    model: Model
    before: Quality
    after: Quality
    right: int
    wrong: int


def retrain(order: CrawlOrder, marked: Sequence[tuple[Mapping[str, Any], bool]]) -> Retrained:
    """Each finding, with its title and text, and whether it is right. It takes a second or so for a thousand."""
    processor = _judge_of(order)
    texts = {opening(*_read(record)): (_read(record), right) for record, right in marked}  # a repost counts once
    labels = [right for _, right in texts.values()]
    right, wrong = labels.count(True), labels.count(False)
    if min(right, wrong) < MIN_MARKS:
        raise HoufengError(
            f"{right} different findings are marked right and {wrong} wrong; at least {MIN_MARKS} of each are needed"
        )
    now = load_model(path) if (path := listed(order, processor).get("filter")) else None
    before = [now is None or keeps(now, *words) for words, _ in texts.values()]
    trainer = Trainer(list(texts), labels)
    after = trainer.cross_validate(FOLDS) >= DROPS_BELOW
    return Retrained(processor, trainer.fit(), Quality.of(before, labels), Quality.of(after, labels), right, wrong)


def _judge_of(order: CrawlOrder) -> str:
    """The first of the order's processors that takes a filter."""
    strategy = order.frontier.strategy
    used = ["topic" if strategy in _TOPICAL else strategy, *(plugins.split(use)[0] for use in order.analysis)]
    for name in used:
        if name in BUILT_IN and hasattr(plugins.find("processors", name).Settings, "filter"):
            return name
    raise HoufengError("this job has no classifier to retrain: its order uses no judge, such as geo-change or topic")


def _read(record: Mapping[str, Any]) -> tuple[str, str]:
    return record.get("title") or "", record.get("text") or ""
