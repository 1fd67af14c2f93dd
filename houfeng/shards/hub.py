"""The process that makes many shards one job: one status, one set of limits, one log, and one ending."""

import shutil
import time
from contextlib import suppress
from math import inf
from typing import Any

import msgspec

from houfeng.controller import control_socket, order_changes
from houfeng.controller.actions import put_away, waiting_files
from houfeng.controller.ending import conclude, page_limit
from houfeng.controller.loop import Loop
from houfeng.controller.run_state import RAN_OUT, Ending, RunState
from houfeng.errors import HoufengError
from houfeng.job.control import NotRunning, ask
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status, Totals, read_status, write_status
from houfeng.order.load import load_order
from houfeng.order.model import CrawlOrder
from houfeng.processors.write.warc import close_archive
from houfeng.reasons import reason, said
from houfeng.reporting import host_queues, reports, why
from houfeng.shards import notes
from houfeng.shards.merger import Merger
from houfeng.shards.notes import HUB, Note, Orders
from houfeng.shards.transport import AT_THE_END, OFTEN, SELDOM, Courier, Incoming, Outgoing, Transport, ends_soon
from houfeng.storage import keys
from houfeng.storage.store import decode, encode
from houfeng.supervisor.heartbeat import Heartbeat

_GIVEN = keys.MEMORY + b"given"
_MOST_GIVEN = 5000  # pages of the limit, to one shard at a time
_SOON = 3.0  # seconds of work, from which on the hub watches closely for the end
_LAST_WAIT = 30.0  # seconds for shards to close, once the job is ending


class Hub:
    """`local`: the shards are this supervisor's children, so one that stops by itself stops the job."""

    def __init__(
        self,
        order: CrawlOrder,
        job: JobFolder,
        count: int,
        transport: Transport,
        local: bool,
        heartbeat: Heartbeat,
        paused: bool = False,
    ) -> None:
        self._order, self._job, self._local, self._heartbeat = order, job, local, heartbeat
        self._parts = [notes.part(job, index, count) for index in range(count)]
        self._merger = Merger(order, job, count)
        self._orders = Orders(decode(self._merger.store.get(_GIVEN) or encode([0] * count)))
        self._notes: dict[int, Note] = {}
        self._loop, self._state = Loop(), RunState(_LAST_WAIT, paused)
        self.call, self.stop = self._loop.call, self._state.stop
        self._courier = Courier(
            transport, HUB, self._loop, lambda: (Outgoing(self._note(), [], []), None), self._unpack
        )
        self._reports = reports.Renewal(lambda: self._write_reports(self._status()))
        self._began, self._published = time.time(), 0.0
        self._read_at = 0.0  # from when "idle" takes in the action files that were handed on

    def run(self) -> Status:
        stop_listening = control_socket.listen(self._loop.reactor, self._job, self._commands())
        try:
            self._loop.run(self._courier.go)
            return self._wind_up()
        finally:
            stop_listening()
            self._loop.close()
            self._merger.close()

    def _note(self) -> bytes:
        orders, limits = self._orders, self._order.limits
        orders.paused, orders.ending = bool(self._state.paused), self._state.ending
        orders.limited = any((limits.pages, limits.bytes, limits.novel_pages, limits.novel_bytes, limits.warc_bytes))
        return notes.encode(orders)

    def _unpack(self, incoming: Incoming | None) -> None:
        self._heartbeat.beat()
        current = {
            shard: notes.read_note(data) for shard, data in (incoming.notes if incoming else {}).items() if shard != HUB
        }
        self._notes |= current
        if time.monotonic() - self._published >= 1:
            self._published = time.monotonic()
            self._each_second()
        if len(current) == len(self._parts):
            self._share_out_pages()
            if any(part.action.is_dir() and any(part.action.iterdir()) for part in self._parts):
                self._read_at = time.monotonic() + 1
            idle = all(note.idle for note in current.values()) and time.monotonic() > self._read_at
            if idle and not waiting_files(self._job, 0):
                self._state.end(RAN_OUT)
        all_busy = all(note.status.queued > _SOON * note.status.rate for note in current.values())
        self._courier.every = SELDOM if all_busy and not self._orders.limited else OFTEN
        if self._state.ending or ends_soon(note.status for note in current.values()):
            self._courier.every = AT_THE_END
        for note in current.values():
            if note.closed and (self._local or note.status.state != "stopped"):
                self._state.end(Ending(note.status.state, note.status.exit, said(note.status.cause or "")))
        unheard = self._local and len(self._notes) < len(self._parts)
        open_shards = [shard for shard, note in self._notes.items() if not note.closed]
        if self._state.ending and (not (open_shards or unheard) or self._state.is_overdue()):
            self._loop.halt()

    def _each_second(self) -> None:
        for shard, note in self._notes.items():
            began = time.monotonic()
            while self._merger.merge(shard, note.synced) and time.monotonic() - began < 0.3:
                self._heartbeat.beat()
        for path in waiting_files(self._job, 0.5):
            for part in self._parts:
                shutil.copy2(path, part.action / ".arriving")
                (part.action / ".arriving").replace(part.action / path.name)
            put_away(path, self._job)
        for status in map(read_status, self._parts):
            if status.state == "failed" and status.updated > self._began - 1:
                self._state.fail(said(status.cause or status.reason))
                self._state.deadline = min(self._state.deadline, time.monotonic() + 2)
        write_status(self._job, self._status())
        self._reports.renew()

    def _share_out_pages(self) -> None:
        """Both sides' counts only grow, so a note that is out of date can only make the share-out too careful."""
        totals = Totals()
        for note in self._notes.values():
            totals.add(note.status.totals)
        if (limit := page_limit(self._order.limits, totals)) == inf:
            return
        given, count = self._orders.given, len(self._parts)
        held = {
            shard: max(note.status.totals.pages, given[shard] - note.returned) for shard, note in self._notes.items()
        }
        free, before = int(limit) - sum(held.values()), given[:]
        for shard, note in self._notes.items():
            share = min(free, _MOST_GIVEN, max(1, free // (2 * count)))
            if note.wants and share > 0 and held[shard] - note.status.totals.pages <= share // 2:
                given[shard], free = note.returned + held[shard] + share, free - share
        if given != before:
            self._merger.store.put_now(_GIVEN, encode(given))

    def _status(self) -> Status:
        whole, cause, state = (
            Status(self._order.name, "running", updated=time.time()),
            self._courier.trouble,
            self._state,
        )
        for shard, part in enumerate(self._parts):
            status = self._notes[shard].status if shard in self._notes else read_status(part)
            whole.add(status)
            if shard not in self._notes or self._notes[shard].closed:
                cause = cause or reason("shard-vacant", shard=shard)
            elif status.state == "paused" and not state.paused:
                cause = reason("shard-paused", status.cause, shard=shard)
        if state.ending:
            whole.become("stopping", state.ending.cause)
        elif self._local and len(self._notes) < len(self._parts):
            whole.become("preparing", None)
        elif state.paused:
            obeyed = not self._local or all(note.status.state == "paused" for note in self._notes.values())
            whole.become("paused" if obeyed and not whole.hosts.lent else "pausing", state.paused)
        else:
            if first := self._first_to_wake():
                whole.idle_until, cause = first.idle_until, cause or first.cause
            whole.become("running", cause)
        return whole

    def _first_to_wake(self) -> Status | None:
        """Of the shards that wait, if none has anything else to do."""
        busy = [note.status for note in self._notes.values() if not note.idle]
        if not busy or not all(status.cause for status in busy):
            return None
        return min(busy, key=lambda status: status.idle_until or inf)

    def _wind_up(self) -> Status:
        self._heartbeat.stop()
        self._courier.close(self._note())
        for shard, note in self._notes.items():
            while self._merger.merge(shard, note.synced):
                pass
        if sum(note.closed for note in self._notes.values()) == len(self._parts):
            self._merger.tidy()
        status = self._status()
        assert self._state.ending
        conclude(status, self._state.ending)
        self._write_reports(status)
        close_archive(self._job, status)
        write_status(self._job, status)
        return status

    def _write_reports(self, status: Status) -> None:
        tables: reports.Tables = {name: [] for name in reports.HEADS}
        for name, rows in tables.items():
            for path in (part.reports / f"{name}-report.txt" for part in self._parts):
                rows += path.read_text("utf-8").splitlines()[1:] if path.exists() else []
        chains = (path for part in self._parts if (path := part.reports / "processors-report.txt").exists())
        tables["processors"] = next((path.read_text("utf-8").splitlines() for path in chains), [])
        reports.write_reports(self._job, self._order, status, tables)

    def _ask_all(self, command: str, **arguments: Any) -> list[Any]:
        try:
            return [ask(part, command, **arguments) for part in self._parts]
        except NotRunning:
            if self._local:
                raise HoufengError("a worker is starting or stopping; ask again in a moment") from None
            raise HoufengError("not every shard runs on this machine; ask again once the job has stopped") from None

    def _commands(self) -> dict[str, Any]:
        def reload() -> None:
            order_changes.check_live(self._order, order := load_order(self._job.order))
            self._order = order
            self._orders.reloads += 1

        def write_reports() -> None:
            with suppress(HoufengError):
                self._ask_all("reports")
            self._write_reports(self._status())

        def resume() -> None:
            self._state.resume()
            for shard, note in self._notes.items():
                if note.status.state == "paused" and note.status.cause != reason("with-the-job"):
                    with suppress(NotRunning):
                        ask(self._parts[shard], "resume")

        def fate(url: str) -> why.Fate:
            return why.weightiest(msgspec.convert(self._ask_all("fate", url=url), list[why.Fate]))

        return {
            "pause": lambda: self._state.pause(),
            "resume": resume,
            "stop": self.stop,
            "reload": reload,
            "reports": write_reports,
            "why": lambda url: why.why(url, fate),
            "hosts": lambda limit=100: host_queues.merged(self._ask_all("hosts", limit=limit), limit),
        }
