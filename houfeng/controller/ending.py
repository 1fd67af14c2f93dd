"""When a job ends, and whether that was a success."""

from math import inf

from houfeng.controller.run_state import RAN_OUT, Ending, RunState, failure
from houfeng.job.status import Status, Totals
from houfeng.losses import KINDS
from houfeng.order.model import Limits
from houfeng.reasons import reason


def over_size(limits: Limits, totals: Totals) -> Ending | None:
    """The limit in bytes that is reached, if any."""
    for code, limit, size in (
        ("byte-limit", limits.bytes, totals.bytes),
        ("novel-byte-limit", limits.novel_bytes, totals.bytes - totals.same_digest_bytes),
        ("warc-limit", limits.warc_bytes, totals.warc_bytes),
    ):
        if 0 < limit <= size:
            word = "FINISHED_WRITE_LIMIT" if code == "warc-limit" else "FINISHED_DATA_LIMIT"
            return Ending("finished", word, reason(code, limit=limit))
    return None


def page_limit(limits: Limits, totals: Totals) -> float:
    """How many pages the job may have, as far as is known: those that were unchanged do not count as novel."""
    novel = limits.novel_pages and limits.novel_pages + totals.same_digest + totals.not_modified
    return min(limits.pages or inf, novel or inf)


def check_limits(state: RunState, limits: Limits, totals: Totals, seconds: float) -> None:
    if totals.pages >= page_limit(limits, totals):
        code = "page-limit" if 0 < limits.pages <= totals.pages else "novel-page-limit"
        limit = limits.pages if code == "page-limit" else limits.novel_pages
        state.end(Ending("finished", "FINISHED_DOCUMENT_LIMIT", reason(code, limit=limit)))
    elif ending := over_size(limits, totals):
        state.end(ending, drain=False)
    elif 0 < limits.time <= seconds:
        state.end(Ending("finished", "FINISHED_TIME_LIMIT", reason("time-limit", limit=limits.time)), drain=False)


def nothing_fetched(totals: Totals) -> bool:
    return not totals.ok and bool(totals.pages or totals.failed or totals.disregarded)


def conclude(status: Status, ending: Ending, whole_job: bool = True) -> None:
    """Write the ending into the last status. One shard of several cannot tell whether the job was a success."""
    if status.totals.relevant:
        status.left_behind.pop("not-kept", None)
    if whole_job and ending.word == RAN_OUT.word:
        ending = _weighed(status, ending)
    status.become(ending.state, ending.cause)
    status.exit, status.rate, status.byte_rate, status.idle_until = ending.word, 0.0, 0.0, None
    status.hosts.ready, status.hosts.lent = status.hosts.ready + status.hosts.lent, 0


def _weighed(status: Status, ending: Ending) -> Ending:
    """A crawl that ran out of URLs is no success if it fetched nothing, or if the network went away under it."""
    if nothing_fetched(status.totals):
        return failure(reason("no-seed", seeds="".join(f"\n  {line}" for line in status.failed_seeds[:5])))
    if (given_up := status.left_behind.get("host-given-up")) and status.cut_off_at >= status.answered_at > 0:
        return failure(reason("network-down", count=given_up.count))
    if ending == RAN_OUT and (
        count := sum(loss.count for kind, loss in status.left_behind.items() if KINDS[kind].lost)
    ):
        return Ending(ending.state, ending.word, reason("left-behind", count=count))
    return ending
