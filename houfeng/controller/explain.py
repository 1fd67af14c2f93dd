"""`why` and the hosts of any job: the running one is asked, and a stopped one's store is read."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from houfeng.controller.seeding import full_scope
from houfeng.frontier.queues import Queues
from houfeng.frontier.upgrade import upgrade
from houfeng.job.control import NotRunning, ask
from houfeng.job.folder import JobFolder
from houfeng.order.load import load_order
from houfeng.order.model import CrawlOrder
from houfeng.reporting import why as answers
from houfeng.reporting.host_queues import Row, hosts_at_rest
from houfeng.storage.store import Store


def why(folder: JobFolder, url: str) -> dict[str, Any]:
    try:
        return ask(folder, "why", url=url)
    except NotRunning:
        pass
    order = load_order(folder.order)
    with _stored_queues(folder, order) as shards:
        scope = full_scope(order, shards[0].store)
        return answers.why(url, lambda each: answers.weightiest(answers.fate(q, scope, each) for q in shards))


def last_hosts(folder: JobFolder, order: CrawlOrder, limit: int) -> list[Row]:
    """Of a job that is not running."""
    with _stored_queues(folder, order) as shards:
        return hosts_at_rest(shards, limit)


@contextmanager
def _stored_queues(folder: JobFolder, order: CrawlOrder) -> Iterator[list[Queues]]:
    with folder.locked(), ExitStack() as stack:
        if (version := folder.stored_format()[0]) > 1:  # a question is no reason to convert a job, only to finish that
            upgrade(folder, order.scope.fold_case)
        shards, count = [], folder.shard_count()
        for path in (folder.store(index, count) for index in range(count)):
            stack.callback((store := Store(path)).close)
            shards.append(Queues(store, order.scope.fold_case, format_1=version == 1))
        yield shards
