"""What each host waits for."""

import heapq
from collections.abc import Iterable
from itertools import chain, islice
from math import inf
from typing import Any

import msgspec

from houfeng.frontier.hosts import stored_hosts
from houfeng.frontier.queues import Queues
from houfeng.frontier.records import HostRecord
from houfeng.reasons import Reason, reason, said

Row = dict[str, Any]
_STATES = ("lent", "ready", "snoozed", "retired", "queued", "exhausted")


def waits_for(record: HostRecord) -> Reason:
    """Of a host that is snoozed or retired."""
    rest = record.rest
    if record.reason and (record.retired or not (record.shared_with or 0 < record.held < record.wake)):
        held = said(record.reason)
        return reason("failed-try", held) if held.code in ("said", "answers") else held
    if record.shared_with:
        return reason("another-job", job=record.shared_with)
    return reason("crawl-delay" if rest and rest.crawl_delay >= record.delay > 0 else "politeness")


def host_queues(queues: Queues, limit: int, holds_ready: Reason) -> list[Row]:
    """The hosts with queued URLs, best first, then those that wait for a retry or revisit, then those that are done.

    `holds_ready` is why a host that may be fetched is not. Commit first.
    """
    hosts = queues.hosts
    waiting = (name for _, name in heapq.merge(hosts.ready, hosts.snoozed_ranks))
    rows = {}
    for name in islice(chain(hosts.lent, waiting, (name for _, name in hosts.retired)), limit):
        host = hosts.active[name]
        record, url = host.record, queues.best(host).url if host.record.queued else None
        if host.state in ("snoozed", "retired"):
            rows[name] = _row(name, record, host.state, waits_for(record), url, record.wake)
        else:
            rows[name] = _row(name, record, host.state, holds_ready if host.state == "ready" else None, url)
    for at, link in islice(queues.coming_due(), 10 * limit):
        if link.host not in rows and link.host not in hosts.active and len(rows) < limit:
            record = hosts.find(link.host).record
            retry = reason("retry-after", record.failure) if record.failure else reason("a-retry")
            cause = retry if link.attempts else reason("a-revisit")
            rows[link.host] = _row(link.host, record, "snoozed", cause, link.url, at)
    for name, record, _ in islice(stored_hosts(queues.store), 2 * limit):
        if name not in rows and len(rows) < limit:
            rows[name] = _row(name, record, "exhausted")
    return list(rows.values())


def hosts_at_rest(shards: Iterable[Queues], limit: int) -> list[Row]:
    """Of a job that is not running: first those with the most URLs left, then those with the most pages."""
    rows = []
    for queues in shards:
        for name, record, _ in heapq.nlargest(
            limit, stored_hosts(queues.store), lambda it: (it[1].queued, it[1].pages)
        ):
            if not record.queued:
                rows.append(_row(name, record, "exhausted"))
                continue
            cause = waits_for(record) if record.retired else reason("a-start")
            url = queues.best(queues.hosts.find(name)).url
            rows.append(_row(name, record, "retired" if record.retired else "queued", cause, url))
    return heapq.nlargest(limit, rows, lambda row: (row["queued"], row["pages"]))


def merged(shards: Iterable[list[Row]], limit: int) -> list[Row]:
    """By state, and within one each shard's best in turn."""
    places = [(_STATES.index(row["state"]), place, row) for rows in shards for place, row in enumerate(rows)]
    return [row for *_, row in sorted(places, key=lambda each: each[:2])[:limit]]


def _row(
    name: str, record: HostRecord, state: str, cause: Reason | None = None, url: str | None = None, until: float = inf
) -> Row:
    return {
        "host": name,
        "state": state,
        "queued": record.queued,
        "pages": record.pages,
        "until": None if until == inf or (cause and cause.code == "another-job") else until,
        "delay": record.delay,
        "reason": str(cause or ""),
        "cause": msgspec.to_builtins(cause),
        "next": url,
    }
