"""What each host waits for."""

import heapq
from itertools import chain, islice
from math import inf
from typing import Any

import msgspec

from houfeng.frontier.hosts import Host
from houfeng.frontier.queues import Queues
from houfeng.reasons import Reason, reason, said


def host_queues(queues: Queues, limit: int) -> list[dict[str, Any]]:
    """The hosts with queued URLs, best first, then those that only wait for a retry or revisit. Commit first."""
    hosts = queues.hosts
    waiting = (name for _, name in heapq.merge(hosts.ready, hosts.snoozed_ranks))
    rows = {}
    for name in islice(chain(hosts.lent, waiting, (name for _, name in hosts.retired)), limit):
        host = hosts.active[name]
        until = host.record.wake if host.state in ("snoozed", "retired") else None
        url = queues.best(host).url if host.record.queued else None
        rows[name] = _row(host, host.state, until, reason("politeness") if until else None, url)
    for at, link in islice(queues.coming_due(), 10 * limit):
        if link.host not in rows and link.host not in hosts.active and len(rows) < limit:
            cause = reason("a-retry" if link.attempts else "a-revisit")
            rows[link.host] = _row(hosts.find(link.host), "snoozed", at, cause, link.url)
    return list(rows.values())


def _row(host: Host, state: str, until: float | None, cause: Reason | None, url: str | None) -> dict[str, Any]:
    record = host.record
    cause = said(record.reason) if record.reason else cause
    return {
        "host": host.name,
        "state": state,
        "queued": record.queued,
        "pages": record.pages,
        "until": None if until == inf else until,
        "reason": str(cause or ""),
        "cause": msgspec.to_builtins(cause),
        "next": url,
    }
