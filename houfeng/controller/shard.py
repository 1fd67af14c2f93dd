"""The part of a job that one controller runs. In a job of one process, that is all of it."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from houfeng.controller.run_state import RunState
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status, Totals


class Crawling(Protocol):
    """What a shard of several needs to know of its own crawl."""

    def commit(self) -> None: ...

    def is_idle(self) -> bool:
        """Whether nothing is left but retired hosts."""

    def has_work(self) -> bool:
        """Whether it could fetch within a few seconds."""


class Ties(NamedTuple):
    """What a shard is handed once its store is open."""

    loop: Any
    state: RunState
    commit_log: Any
    crawling: Crawling
    status: Callable[[], Status]
    receive: Callable[[bytes], None]  # a letter from another shard
    reload: Callable[[], None]  # the job's order
    ranks: bool  # the strategy reads links, so their words must travel with them


class Shard:
    """houfeng.shards.member overrides this for jobs of several. Methods run on the main thread."""

    outbox: Any = None  # see `houfeng.frontier.candidates.Outbox`
    count = 1

    def __init__(self, job: JobFolder) -> None:
        self.index = 0
        self.store_path = job.store(0)
        self.home = job  # where its log, findings, status and reports go

    @property
    def alone(self) -> bool:
        return self.count == 1

    def attach(self, ties: Ties) -> None:
        """Called once the store is open."""

    def start(self) -> None:
        """Called when the crawl is about to begin."""

    def owns(self, host: str) -> bool:
        return True

    def post(self, host: str, parcel: Any) -> None:
        """Send a Parcel to the shard that owns `host`."""

    def announce(self, seed: str) -> None:
        """Tell the other shards that the scope has widened."""

    def pages_allowed(self, limit: float) -> float:
        """This shard's share of the page limit, as it stands."""
        return limit

    def job_totals(self, own: Totals) -> Totals:
        """The whole job's, as far as limits go."""
        return own

    def may_fetch(self) -> bool:
        return True

    def all_done(self) -> bool:
        """Asked when this shard has nothing left to do: whether no other will bring it more."""
        return True

    def before_commit(self) -> None:
        """Put whatever must be committed with the pages into the pending batch."""

    def close(self, status: Status) -> None:
        """Called after the last commit."""
