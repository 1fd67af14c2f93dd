"""Whether a run can go on with an order."""

from houfeng.controller.ending import check_limits
from houfeng.controller.order_changes import check_resume, stored_part
from houfeng.controller.run_state import RunState
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status, read_status
from houfeng.order.model import CrawlOrder

_LIMITS = {"page": "pages", "byte": "bytes", "novel-page": "novel_pages", "novel-byte": "novel_bytes"}
_LIMITS |= {"warc": "warc_bytes", "time": "time"}


def ended_at_limit(status: Status) -> bool:
    return status.state == "finished" and status.exit.endswith("_LIMIT")


def has_more_to_do(status: Status) -> bool:
    """Of a run that has finished."""
    return ended_at_limit(status) or bool(status.left_behind)


def fixed_change(run: JobFolder, order: CrawlOrder) -> str:
    """What the order changes that the run cannot take, beginning with the key; "" if there is nothing."""
    fixed = run.state / "fixed.json"
    try:
        if fixed.exists() and read_status(run).totals.statuses:
            check_resume(stored_part(fixed.read_bytes()), order)
    except HoufengError as error:
        return str(error).replace("start a new job with --job DIR", "launch a new run")
    return ""


def reached_limit(status: Status, order: CrawlOrder) -> str:
    """The limit at which the run would end again at once; "" if there is none."""
    check_limits(state := RunState(0), order.limits, status.totals, status.totals.seconds)
    if not state.ending:
        return ""
    key = _LIMITS[state.ending.cause.code.removesuffix("-limit")]
    return f"this run has {state.ending.cause}. Raise limits.{key} in the order first, or launch a new run"
