"""What a crawl hands to the steps of its chain, as `self.crawl`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from houfeng.clock import Clock
from houfeng.frontier.queues import Queues
from houfeng.frontier.settled import Settled
from houfeng.http.session import Session
from houfeng.job.folder import JobFolder
from houfeng.losses import NoteLoss
from houfeng.messages import Request
from houfeng.page import Page
from houfeng.reasons import Reason
from houfeng.storage.commit_log import CommitLog


class FetchMore(Protocol):
    def __call__(self, request: Request, page: Page, turn: bool = False, replaces: bool = False) -> Awaitable[Page]:
        """See `houfeng.controller.subrequests`."""


@dataclass
class Resources:
    """All of it is for the main thread."""

    folder: JobFolder
    shard: int
    clock: Clock
    session: Session
    queues: Queues  # to read
    settled: Settled  # to read
    commit_log: CommitLog  # to append to in `finished`
    note_loss: NoteLoss
    fetch: FetchMore
    rest: Callable[[Page], Awaitable[None]]  # wait for the delay of the page's host
    soon: Callable[[Callable[[], None]], object]  # call a function after this turn of the loop
    fail: Callable[[Reason], None]  # end the job with exit code 1
    stopping: Callable[[], bool]  # whether the job is pausing or ending
    list_pages: int | None = None  # as the strategy declares it
    common: dict[type, Any] = field(default_factory=dict)  # what several steps share, by its class
