"""The CrawlController: it puts a crawl's parts together, starts them, and winds them up."""

from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred

from houfeng.clock import Clock
from houfeng.controller import control_socket, delays, ending, order_changes
from houfeng.controller.actions import Actions
from houfeng.controller.blocked import BlockedLinks
from houfeng.controller.completion import Completion
from houfeng.controller.faults import PluginFaults
from houfeng.controller.forbidden import Forbidden
from houfeng.controller.loop import Loop
from houfeng.controller.periodic import Periodic
from houfeng.controller.recorder import Recorder
from houfeng.controller.relay import Relay
from houfeng.controller.retries import Retries
from houfeng.controller.run_state import RunState
from houfeng.controller.runner import Runner
from houfeng.controller.scheduler import Scheduler
from houfeng.controller.seeding import Seeding
from houfeng.controller.services import Services, Wishes
from houfeng.controller.shard import Shard, Ties
from houfeng.controller.stages import Stages
from houfeng.controller.statistics import RunningTime, Statistics
from houfeng.controller.strategy import overrides_for, processors_for, strategy_for
from houfeng.controller.subrequests import Subrequests
from houfeng.controller.threads import Pool
from houfeng.controller.visits import Visits
from houfeng.frontier.dispatcher import Dispatcher
from houfeng.frontier.queues import Queues
from houfeng.frontier.upgrade import upgrade
from houfeng.http.addresses import Guard, Resolver, system_lookup
from houfeng.http.client import Client
from houfeng.http.session import Session
from houfeng.job.folder import JobFolder, replace_file
from houfeng.job.neighbours import Neighbours
from houfeng.job.status import Status, write_status
from houfeng.link import Link
from houfeng.order.load import dump_order, load_order
from houfeng.order.model import CrawlOrder
from houfeng.processors.chain import Chain
from houfeng.processors.resources import Resources
from houfeng.processors.write.warc import close_archive
from houfeng.reasons import reason
from houfeng.reporting import reports, why
from houfeng.reporting.host_queues import host_queues
from houfeng.reporting.left_behind import LeftBehind
from houfeng.storage import checkpoint, keys
from houfeng.storage.state import State
from houfeng.storage.store import Store
from houfeng.supervisor.heartbeat import Heartbeat

_DRAIN = 15.0  # seconds that a stop waits for the fetches in flight; the rest stay queued
_CLEAN = keys.MEMORY + b"stopped cleanly"


class CrawlController:
    """Runs one order in this process, on a reactor of its own. `run` blocks; other threads use `call`.

    clock     Replaces time; with a SkippingClock, waits take none.
    lookup    Replaces DNS: host name -> addresses.
    inline    Slow steps run in line, so that a replay repeats exactly.
    suspects  URLs that were in work when the crawler died, each with whether to set it aside.
    """

    def __init__(
        self,
        order: CrawlOrder,
        folder: JobFolder | Path | str,
        *,
        clock: Clock | None = None,
        lookup: Any = system_lookup,
        inline: bool = False,
        neighbours: Neighbours | None = None,
        shard: Shard | None = None,
        heartbeat: Heartbeat | None = None,
        suspects: Mapping[str, bool] = {},
        paused: bool = False,
    ) -> None:
        folder = self.folder = folder if isinstance(folder, JobFolder) else JobFolder(folder)
        clock = self._clock = clock or Clock()
        shard = self._shard = shard or Shard(folder)
        heartbeat = self._heartbeat = heartbeat or Heartbeat()
        attended, neighbours = neighbours is not None, neighbours or Neighbours()
        self._neighbours = neighbours
        born, strategy = clock.now(), strategy_for(order)
        folder.create()
        shard.home.create()
        if not folder.order.exists():  # it was not launched, but made by a program
            replace_file(folder.order, dump_order(order, folder.path).encode())
        upgrade(folder, order.scope.fold_case)

        loop = self.loop = Loop()
        state = self._state = RunState(_DRAIN, paused)
        guard = Guard(neighbours.allows_private, neighbours.blocks)
        client = self._client = Client(loop.reactor, Resolver(loop.call, lookup), guard, folder.state)
        session = self._session = Session(order, client, shard.count)
        background = self._background = Pool("background", None if inline else loop.call)

        store = Store(shard.store_path)
        queues = self.queues = Queues(store, order.scope.fold_case)
        recorder = self.recorder = Recorder(folder, shard.home, shard.index, queues)
        left_behind = self._left_behind = LeftBehind(store)
        self._born = born + clock.catch_up(recorder.last_commit)
        faults = PluginFaults(state, left_behind, strategy.name, attended)
        frontier = self.frontier = Dispatcher(queues, strategy, order.frontier.max_wait, faults.hook)
        relay, retries, wishes = Relay(shard), Retries(queues, left_behind), Wishes()
        seeding = self.seeding = Seeding(order, folder, frontier, guard, shard, relay, left_behind, clock)
        strategy.state = State(store, f"strategy {strategy.name}")
        strategy.crawl = Services(
            folder.path, recorder.findings, clock.now, wishes, queues.hosts, seeding, background, state, faults.hook,
            loop.turn_soon,
        )  # fmt: skip

        subrequests: Subrequests
        resources = Resources(
            folder, shard.index, clock, session, queues, seeding.settled, recorder.commit_log, left_behind.note,
            fetch=lambda *arguments, **options: subrequests.fetch(*arguments, **options),
            rest=lambda page: subrequests.rest(page),
            soon=partial(loop.later, 0), fail=state.fail, stopping=lambda: bool(state.paused or state.ending),
            list_pages=strategy.list_pages,
        )  # fmt: skip
        chain = Chain(
            order,
            processors_for(order, strategy),
            in_shard=not shard.alone,
            state_for=partial(State, store),
            findings=recorder.findings,
            crawl=resources,
            on_error=faults.step,
        )
        stages = self._stages = Stages(overrides_for(order, strategy), chain, clock, neighbours)
        runner = self._runner = Runner(loop, heartbeat, suspects, stages.sizes, inline)
        frontier.settle = Forbidden(stages, queues, recorder, clock).settle
        blocked = self._blocked = BlockedLinks(queues, neighbours, left_behind.note)
        completion = Completion(frontier, chain, recorder, left_behind, seeding, blocked, clock, self._is_full)
        visits = self._visits = Visits(
            queues.hosts, stages, retries, completion, relay, neighbours, clock, suspects, loop.turn_soon
        )
        subrequests = Subrequests(stages, runner, completion, visits.under_way, clock)

        running_time = RunningTime(recorder.totals, clock, state)
        actions = self._actions = Actions(shard, queues, seeding, clock.now)
        scheduler = self.scheduler = Scheduler(
            order, loop, state, clock, shard, frontier, recorder, visits, stages, runner, client, actions, background,
            wishes, running_time.count,
        )  # fmt: skip
        statistics = self._statistics = Statistics(
            order.name, recorder.totals, state, clock, queues, retries, left_behind, visits.under_way,
            scheduler.next_work,
        )  # fmt: skip
        self._periodic = Periodic(
            loop, state, shard, heartbeat, scheduler, statistics, running_time, recorder, client, runner, actions,
            blocked, self._write_reports,
        )  # fmt: skip
        loop.on_turn = scheduler.turn
        state.watchers += [self._periodic.publish, loop.turn_soon]
        commit_log = recorder.commit_log
        shard.attach(
            Ties(loop, state, commit_log, scheduler, statistics.status, seeding.receive, self._reload, frontier.ranks)
        )

    @property
    def order(self) -> CrawlOrder:
        return self.scheduler.order

    def run(self) -> Status:
        """Crawl until the job ends or is stopped, and return its last status."""
        stop_listening = control_socket.listen(self.loop.reactor, self._shard.home, self._commands())
        try:
            try:
                self.loop.run(self._start)
            finally:
                abandoned = self._visits.abandon()
                stopping = [step.stop() for step in self._stages.chain.steps()]
                self._runner.close([each for each in stopping if isinstance(each, Awaitable)])
            return self._wind_up(abandoned)
        finally:
            stop_listening()
            self._background.close(wait=False)
            self._periodic.close()
            self._client.resolver.close()
            self.loop.close()
            self.recorder.close()
            self.queues.store.close()

    def call(self, work: Callable[..., object], *arguments: Any) -> None:
        """From any thread: have `work` called on the crawl's own."""
        self.loop.call(work, *arguments)

    def pause(self) -> None:
        self._state.pause()

    def resume(self) -> None:
        self._stages.chain.forgive()
        self.frontier.forgive()
        self._state.resume()

    def stop(self, drain: bool = True) -> None:
        self._state.stop(drain)

    def prepare(self) -> None:
        """Plant the seeds and start the strategy; `run` does this first."""
        store = self.queues.store
        crashed = store.get(_CLEAN) == b"0"
        store.put(_CLEAN, b"0")
        self.seeding.adopt(self.order, self.scheduler.commit)
        self._adopt_delays()
        self.queues.hosts.begin(self._clock.now(), (self._born, self.order.politeness.min_delay) if crashed else None)
        self.frontier.strategy.start()
        self.seeding.take_up_leftovers()

    def _start(self) -> None:
        self.prepare()
        self._blocked.give_back(self.scheduler.commit)
        self._shard.start()
        self._actions.poll(settled_for=0)
        self._periodic.tick()
        self.loop.turn_soon()

    def _reload(self) -> None:
        """Take the job's changed order while running."""
        self.scheduler.commit()
        order_changes.check_live(self.order, order := load_order(self.folder.order))
        self._stages.chain.reload(order)
        self._session.apply(order)
        self.frontier.strategy.reload(order)
        self.scheduler.order, self._statistics.name = order, order.name
        self._stages.overrides = overrides_for(order, self.frontier.strategy)
        self.seeding.adopt(order, self.scheduler.commit)
        self._adopt_delays()
        self.queues.hosts.begin(self._clock.now())
        self.loop.turn_soon()

    def _adopt_delays(self) -> None:
        queues, overrides = self.queues, self._stages.overrides
        if delays.politeness_changed(self.order, queues.store):
            self._neighbours.withdraw_delays()
            delays.correct_rests(queues.hosts, queues.store, overrides, self._clock.now())
            for visit in self._visits.under_way.values():
                delays.correct_visit(visit, overrides)

    def _is_full(self) -> object:
        limits = self.order.limits
        sized = limits.bytes or limits.novel_bytes or limits.warc_bytes
        return sized and ending.over_size(limits, self._shard.job_totals(self.recorder.totals))

    def _commands(self) -> dict[str, Callable[..., Any]]:
        def hosts(limit: int = 100) -> list[dict[str, Any]]:
            self.scheduler.commit()
            holding = "a-connection" if self.frontier.holding_since is None else "better-link"
            return host_queues(self.queues, int(limit), reason("a-resume" if self._state.paused else holding))

        return {
            "pause": self.pause,
            "resume": self.resume,
            "stop": self.stop,
            "reload": self._reload,
            "fate": self._fate,
            "why": lambda url: why.why(url, self._fate),
            "hosts": hosts,
            "reports": self._write_reports,
            "checkpoint": self._checkpoint,
        }

    def _fate(self, url: str) -> why.Fate:
        return why.fate(self.queues, self.seeding.scope, url)

    def _checkpoint(self, path: str) -> "Deferred[str]":
        self.scheduler.commit()
        self.recorder.commit_log.retire_warcs()
        copy = checkpoint.prepare(self.folder, self.recorder.commit_log, self._statistics.status(), Path(path))
        answer: Deferred[str] = Deferred()

        def done(future: "Future[Any]") -> None:
            error = future.exception()
            answer.errback(error) if error else answer.callback(path)
            self.loop.turn_soon()

        self._background.run(copy, done)
        return answer

    def _write_reports(self, status: Status | None = None) -> None:
        self.scheduler.commit()
        seeds = (url for url in self.seeding.seeds() if self._shard.owns(Link(url).host))
        tables = reports.shard_tables(self.queues, self._left_behind, seeds)
        tables["processors"] = self._stages.chain.names()
        reports.write_reports(self._shard.home, self.order, status or self._statistics.status(), tables)

    def _wind_up(self, abandoned: bool) -> Status:
        assert self._state.ending
        self._periodic.close()
        self.queues.store.put(_CLEAN, b"0" if abandoned else b"1")
        self.scheduler.commit()
        self._heartbeat.stop()
        self._background.close(wait=True)
        self.frontier.stopped()
        self.scheduler.commit()
        self.recorder.commit_log.sync_now()
        status = self._statistics.status()
        if ending.nothing_fetched(status.totals):
            seeds = (url for url in self.seeding.scope.seeds if self._shard.owns(Link(url).host))
            status.failed_seeds = [f"{url}: {why.last_word(url, self._fate)}" for url in islice(seeds, 5)]
        ending.conclude(status, self._state.ending, whole_job=self._shard.alone)
        self._write_reports(status)
        if self._shard.alone:
            close_archive(self.folder, status)
        write_status(self._shard.home, status)
        self._shard.close(status)
        return status
