"""The order's `recrawl`: when each page is fetched again."""

from collections.abc import Iterator

from houfeng.frontier.records import Visit
from houfeng.job.folder import JobFolder
from houfeng.link import Link
from houfeng.order.model import Recrawl


def interval(settings: Recrawl, visit: Visit, before: Visit | None) -> float:
    if not (settings.adaptive and before and before.interval):
        return settings.every
    wanted = before.interval * (1.5 if (visit.digest, visit.shown) == (before.digest, before.shown) else 0.5)
    return max(min(settings.min, settings.every), min(max(settings.max, settings.every), wanted))


def again(link: Link) -> Link:
    """The same request, with nothing of its last visit."""
    fresh = Link(link.url)
    fresh.post = link.post
    return fresh


def fetched_so_far(folder: JobFolder) -> Iterator[Link]:
    """For a job that is given `recrawl` after it began. Only the log still has their URLs."""
    for path in folder.logs.glob("crawl.log*"):
        with open(path, encoding="utf-8") as lines:
            for _, code, _, url, hops, *_ in (line.split() for line in lines if line.endswith("\n")):
                if int(code) > 0 and hops[-1] != "P":
                    yield Link(url)
