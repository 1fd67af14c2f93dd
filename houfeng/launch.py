"""Starting or resuming a job, in one process or several."""

import json
import logging
import resource
from collections.abc import Callable
from contextlib import suppress

from houfeng import plugins
from houfeng.archive.lineage import awaits_baseline, lineage_file
from houfeng.controller import order_changes
from houfeng.controller.process import crawler
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder, replace_file
from houfeng.job.log import log_to
from houfeng.job.neighbours import Neighbours
from houfeng.job.status import read_status
from houfeng.order.load import OrderError, check_new, dump_order, load_order
from houfeng.order.model import CrawlOrder
from houfeng.supervisor.forking import in_fork
from houfeng.supervisor.supervisor import Supervisor

log = logging.getLogger("houfeng")


def use_all_descriptors() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 16_384)), hard))


def default_folder(order: CrawlOrder) -> JobFolder:
    """jobs/NAME, unless another crawl lies there, as when two orders have no name."""
    folder = JobFolder.named(order.name)
    with suppress(OrderError):
        before = load_order(folder.order).seeds if folder.order.exists() else []
        if before and set(before).isdisjoint(order.seeds):
            raise HoufengError(
                f"{folder.path} holds a crawl of other seeds; give this order a `name` of its own, or the job a folder"
            )
    return folder


def adopt(order: CrawlOrder, folder: JobFolder) -> None:
    """Make `order` the job's own, unless it differs in what cannot change."""
    fixed = folder.state / "fixed.json"
    if fixed.exists() and folder.crawl_log.exists() and read_status(folder).totals.statuses:
        order_changes.check_resume(order_changes.stored_part(fixed.read_bytes()), order)
    else:
        check_new(order)
    replace_file(fixed, json.dumps(order_changes.fixed_part(order)).encode(), sync=True)
    replace_file(folder.order, dump_order(order, folder.path).encode(), sync=True)


def _read_earlier_job(folder: JobFolder, may_do_without: bool) -> None:
    """The daemon would rather write a run in full than lose it, and every later one, to a damaged earlier run."""
    from houfeng.archive.baseline import make_baseline

    try:
        in_fork(lambda: make_baseline(folder))
    except HoufengError as error:
        if not may_do_without:
            raise
        log.warning("this run is written in full, since the one before cannot be read: %s", error)
        lineage_file(folder).unlink()


def run_job(
    order: CrawlOrder,
    folder: JobFolder,
    *,
    workers: int = 1,
    server: str | None = None,
    neighbours: Neighbours | None = None,
    paused: bool = False,
    on_poll: Callable[[], None] = lambda: None,
) -> int:
    """Watch a job to its end, and return the exit code; the job's status says more.

    With `server`, this process only is the job's hub, and its `workers` shards are run by `houfeng worker`.
    """
    folder.create()
    use_all_descriptors()
    with folder.locked(), log_to(folder):
        adopt(order, folder)
        if not folder.is_current():
            from houfeng.frontier.upgrade import upgrade

            in_fork(lambda: upgrade(folder, order.scope.fold_case))
        if awaits_baseline(folder):
            _read_earlier_job(folder, may_do_without=neighbours is not None)
        supervisor = Supervisor(folder, order, on_poll)
        supervisor.paused = paused
        if workers > 1 and (why := plugins.find("strategies", order.frontier.strategy).solitary):
            log.warning("the strategy %s runs in one worker, since %s", order.frontier.strategy, why)
            workers, server = 1, None
        if workers > 1 or folder.shard_count() > 1:
            from houfeng.shards.split import resplit

            in_fork(lambda: resplit(order, folder, workers))
        if workers > 1:
            from houfeng.shards.team import team

            children = team(supervisor, workers, server, neighbours)
        else:
            children = [crawler(supervisor, neighbours=neighbours)]
        code = supervisor.run(children)
        return code or (128 + supervisor.interrupted if supervisor.interrupted and neighbours is None else 0)
