"""How far a crawl is: its running time, its rates, what it waits for, and what it has left behind."""

import logging
import time
from collections import deque
from collections.abc import Callable, Sized
from copy import deepcopy
from dataclasses import dataclass
from math import inf

from houfeng.clock import Clock
from houfeng.controller.retries import Retries
from houfeng.controller.run_state import RunState
from houfeng.frontier.queues import Queues
from houfeng.job.status import Hosts, Status, Totals
from houfeng.losses import Loss
from houfeng.reasons import reason, said
from houfeng.reporting.host_queues import waits_for
from houfeng.reporting.left_behind import LeftBehind


class _Alerts(logging.Filter):
    """Counts the warnings of this process."""

    count = 0

    def filter(self, record: logging.LogRecord) -> bool:
        self.count += record.levelno >= logging.WARNING
        return True


_alerts = _Alerts()
logging.getLogger("houfeng").addFilter(_alerts)


class RunningTime:
    """Keeps `totals.seconds`, which leaves pauses out."""

    def __init__(self, totals: Totals, clock: Clock, state: RunState) -> None:
        self._totals, self._clock, self._state = totals, clock, state
        self._counted, self._runs = clock.now(), not state.paused
        state.watchers.insert(0, self.count)

    def count(self) -> float:
        now = self._clock.now()
        self._totals.seconds += (now - self._counted) * self._runs
        self._counted, self._runs = now, not self._state.paused
        return self._totals.seconds


@dataclass
class Statistics:
    name: str
    _totals: Totals
    _state: RunState
    _clock: Clock
    _queues: Queues
    _retries: Retries
    _left_behind: LeftBehind
    _under_way: Sized
    _next_work: Callable[[], float]

    def __post_init__(self) -> None:
        self._samples = deque([(time.monotonic(), self._totals.pages, self._totals.bytes)], 6)

    def status(self) -> Status:
        state, hosts = self._state, self._queues.hosts
        status = Status(self.name, "running", updated=time.time(), totals=self._totals, alerts=_alerts.count)
        status.hosts = Hosts(len(hosts.ready), len(hosts.snoozed), len(hosts.lent), len(hosts.retired))
        status.queued, status.due = hosts.queued, self._queues.due
        status.rate, status.byte_rate = self._rates()
        status.answered_at, status.cut_off_at = self._retries.answered_at, self._retries.cut_off_at
        status.left_behind = self._losses()
        if state.ending:
            status.become("stopping", state.ending.cause)
        elif state.paused:
            status.become("pausing" if len(self._under_way) else "paused", state.paused)
        elif not len(self._under_way) and (wake := self._next_work()) < inf:
            status.idle_until = wake - self._clock.now() + self._clock.date()
            cause = reason("waiting-for-due")
            if wake == hosts.next_wake():
                host = hosts.active[hosts.snoozed[0][1]]
                cause = reason("waiting-for-host", waits_for(host.record), host=host.name)
                status.idle_until = None if host.record.shared_with else status.idle_until
            status.become("running", cause)
        return status

    def _losses(self) -> dict[str, Loss]:
        losses, hosts = deepcopy(self._left_behind.by_kind), self._queues.hosts
        if self._totals.relevant:
            losses.pop("not-kept", None)
        for _, name in hosts.retired:
            record = hosts.active[name].record
            loss = losses.setdefault("quota" if record.reason == reason("quota") else "host-given-up", Loss())
            loss.count += record.queued
            if len(loss.hosts) < 10:
                loss.add(Loss(0, name, str(said(record.reason).because or ""), [name]))
        return losses

    def _rates(self) -> tuple[float, float]:
        totals, now = self._totals, time.monotonic()
        if now - self._samples[-1][0] > 0.5:
            self._samples.append((now, totals.pages, totals.bytes))
        then, pages, size = self._samples[0]
        span = max(now - then, 0.5)
        return (totals.pages - pages) / span, (totals.bytes - size) / span
