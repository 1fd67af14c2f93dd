"""A filter that is learnt from an editor's marks: which of a judge's findings are right."""

from houfeng.text.bylines import without_bylines
from houfeng.text.classify.model import Model
from houfeng.text.words import fold

OPENING = 80  # characters of the text
DROPS_BELOW = 0.35  # a finding that the marks say nothing about scores near 0.5, and must stay


def opening(title: str, text: str) -> str:
    """What the filter reads of a finding."""
    return f"{title} {' '.join(without_bylines(fold(text[: 3 * OPENING])).split())[:OPENING]}".strip()


def keeps(model: Model, title: str, text: str) -> bool:
    return model.probability(opening(title, text)) >= DROPS_BELOW
