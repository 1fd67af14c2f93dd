"""How records are compared, and the weights that experts' ranks give to their fields."""

from statistics import fmean
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Field = Literal["text", "title", "published", "source"]
Share = Annotated[float, Meta(gt=0, le=1)]
Ranks = dict[Field, Annotated[int, Meta(ge=1)]]  # one expert's: 1 for the field that matters most


class Matching(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    ranks: list[Ranks] = field(default_factory=lambda: [{"text": 1, "title": 2, "published": 3}])
    cluster: Share = 0.65  # how alike the heaviest of text and title must be
    threshold: Share = 0.55  # how alike the records must be, by the weighted mean over their fields

    def __post_init__(self) -> None:
        if not any(name in ranks for ranks in self.ranks for name in ("text", "title")):
            raise ValueError("ranks must name text or title")


def centroid_weights(experts: list[Ranks]) -> dict[Field, float]:
    """Rank-centroid weights, heaviest first. They sum to 1.

    A field that an expert leaves out comes last with that expert. Fields of equal mean rank share their places' weight.
    """
    names = dict.fromkeys(name for ranks in experts for name in ranks)
    means = {name: fmean(ranks.get(name, max(ranks.values()) + 1) for ranks in experts if ranks) for name in names}
    ordered = sorted(means, key=means.__getitem__)
    count = len(ordered)
    by_place = [sum(1 / i for i in range(place, count + 1)) / count for place in range(1, count + 1)]
    return {
        name: fmean(weight for other, weight in zip(ordered, by_place, strict=True) if means[other] == means[name])
        for name in ordered
    }
