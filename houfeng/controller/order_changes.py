"""Which changes to its order a job can take."""

import json
from operator import attrgetter

from houfeng import plugins
from houfeng.errors import HoufengError
from houfeng.order.model import CrawlOrder

_FIXED = {
    "frontier.strategy": "the queued URLs carry its priorities",
    "scope.fold_case": "it decides which URLs count as seen",
}
_LIVE = (
    *("operator", "name", "description", "seeds", "seeds_file", "scope", "politeness", "retry", "robots", "quota"),
    *("limits", "fetch", "extract", "traps", "browser", "warc", "mirror", "recrawl", "min_free_space", "hang_timeout"),
    "overrides",
)


def fixed_part(order: CrawlOrder) -> dict[str, str]:
    """A strategy's file may move with its order, so only its name counts."""
    return {key: str(attrgetter(key)(order)).rpartition("/")[2] for key in _FIXED}


def stored_part(data: bytes) -> dict[str, str]:
    """A job's `fixed_part`. Format 1 named the default strategy where a key of the order had chosen another."""
    part = json.loads(data)
    if part["frontier.strategy"] == "breadth-first" and part.get("event.time", "None") != "None":
        part["frontier.strategy"] = "event"
    return part


def check_resume(before: dict[str, str], after: CrawlOrder) -> None:
    for key, new in fixed_part(after).items():
        if before[key] != new:
            raise HoufengError(
                f"{key} cannot change from {before[key]} to {new} once a job has started, because {_FIXED[key]}. "
                "Change it back, or start a new job with --job DIR"
            )


def check_live(before: CrawlOrder, after: CrawlOrder) -> None:
    check_resume(fixed_part(before), after)
    live = (*_LIVE, *plugins.find("strategies", after.frontier.strategy).live)
    keys = [*(name for name in CrawlOrder.__struct_fields__ if name not in live), "fetch.cookies_file"]
    if changed := [key for key in keys if attrgetter(key)(before) != attrgetter(key)(after)]:
        raise HoufengError(f"{', '.join(changed)} cannot change while the job runs; stop it and start it again")
