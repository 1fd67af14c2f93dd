"""What a crawl does by real time, whatever its clock: the heartbeat, time-outs, the status, the disk, and syncing."""

import logging
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass

from houfeng.controller.actions import Actions
from houfeng.controller.blocked import BlockedLinks
from houfeng.controller.loop import Loop
from houfeng.controller.recorder import Recorder
from houfeng.controller.run_state import RunState
from houfeng.controller.runner import Runner
from houfeng.controller.scheduler import Scheduler
from houfeng.controller.shard import Shard
from houfeng.controller.statistics import RunningTime, Statistics
from houfeng.controller.threads import Pool
from houfeng.http.client import Client
from houfeng.job.status import write_status
from houfeng.reasons import reason
from houfeng.reporting.reports import Renewal
from houfeng.supervisor.heartbeat import Heartbeat

log = logging.getLogger("houfeng")

_TICK = 0.25
_SYNC_EVERY = 3.0


@dataclass
class Periodic:
    _loop: Loop
    _state: RunState
    _shard: Shard
    _heartbeat: Heartbeat
    _scheduler: Scheduler
    _statistics: Statistics
    _running_time: RunningTime
    _recorder: Recorder
    _client: Client
    _runner: Runner
    _actions: Actions
    _blocked: BlockedLinks
    _write_reports: Callable[[], None]

    def __post_init__(self) -> None:
        self._syncing = Pool("sync", self._loop.call)
        self._reports = Renewal(self._write_reports)
        self._ticked = self._synced = time.monotonic()
        self._published = 0.0

    def tick(self) -> None:
        """Call it once; it goes on by itself."""
        now, state = time.monotonic(), self._state
        self._loop.later(_TICK, self.tick)
        self._heartbeat.beat()
        self._running_time.count()
        self._client.excuse(max(0.0, now - self._ticked - 2 * _TICK))
        self._ticked = now
        self._client.sweep()
        self._runner.end_stuck(self._scheduler.order.hang_timeout)
        if now - self._published >= 1.0 - _TICK / 2:
            self._watch_disk()
            self.publish()
            self._reports.renew()
            if self._blocked.give_back(self._scheduler.commit) or self._actions.poll():
                self._loop.turn_soon()
        if now - self._synced >= _SYNC_EVERY and not self._syncing.backlog:
            self._synced = now
            self._sync()
        if state.ending or state.paused or self._client.waiting:
            self._loop.turn_soon()

    def publish(self) -> None:
        self._published = time.monotonic()
        write_status(self._shard.home, self._statistics.status())

    def close(self) -> None:
        self._syncing.close(wait=True)

    def _sync(self) -> None:
        recorder = self._recorder
        self._scheduler.commit(always=True)  # the running time, if nothing else
        if self._shard.alone:
            recorder.crawl_log = recorder.commit_log.rotated(recorder.crawl_log)
        if steps := recorder.commit_log.sync():
            self._syncing.run(steps[0], lambda future: self._loop.guarded(lambda: future.result() or steps[1]()))

    def _watch_disk(self) -> None:
        state = self._state
        free, floor = shutil.disk_usage(self._shard.home.path).free, self._scheduler.order.min_free_space
        if free < floor and not state.paused:
            state.pause(reason("disk-low", free=round(free / 1e6), floor=round(floor / 1e6)))
            log.warning("paused until there is room: %s", state.paused)
        elif free >= floor and state.paused and state.paused.code == "disk-low":
            state.resume()
