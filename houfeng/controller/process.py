"""A CrawlController as a supervisor's child."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from houfeng.controller.shard import Shard
from houfeng.supervisor.child import Child
from houfeng.supervisor.heartbeat import Heartbeat
from houfeng.supervisor.supervisor import STRIKES, Supervisor

if TYPE_CHECKING:
    from houfeng.controller.controller import CrawlController


def crawler(supervisor: Supervisor, shard: Shard | None = None, **options: Any) -> Child:
    def work(heartbeat: Heartbeat) -> Any:
        return load_controller()(
            supervisor.current_order(),
            supervisor.folder,
            shard=shard,
            heartbeat=heartbeat,
            suspects={url: strikes >= STRIKES for url, strikes in supervisor.strikes().items()},
            paused=supervisor.paused and shard is None,
            **options,
        )

    return Child(shard.home if shard else supervisor.folder, work, supervisor.folder.job_log)


def load_controller() -> "type[CrawlController]":
    """Twisted loads pyOpenSSL if it can, which is a tenth of a crawler's start. Our TLS is the standard library's."""
    if "OpenSSL" not in sys.modules:
        sys.modules["OpenSSL"] = None  # type: ignore[assignment]
        try:
            import_module("twisted.internet.posixbase")
        finally:
            del sys.modules["OpenSSL"]
    from houfeng.controller.controller import CrawlController

    return CrawlController
