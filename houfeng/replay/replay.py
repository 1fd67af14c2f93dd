"""One strategy's way through a recording: the real controller, with the network and the clock replaced."""

import tempfile
from dataclasses import dataclass, field
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from houfeng import plugins
from houfeng.clock import SkippingClock
from houfeng.controller.controller import CrawlController
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.order.model import Browser, CrawlOrder, Recrawl
from houfeng.processors.fetch.replay import NOT_RECORDED
from houfeng.scope.canonical import canonical

START = 1_700_000_000.0  # every replay begins at the same moment


@dataclass
class Run:
    """URLs are in their canonical form."""

    name: str
    fetched: dict[str, float] = field(default_factory=dict)  # in order, each with its seconds since the start
    kept: set[str] = field(default_factory=set)
    missing: int = 0  # URLs that the strategy asked for and the recorded crawl had not fetched


def replay(name: str, order: CrawlOrder, recorded: JobFolder) -> Run:
    with tempfile.TemporaryDirectory(prefix="houfeng-replay-") as scratch:
        folder = JobFolder(scratch)
        status = CrawlController(_one_pass(order, recorded), folder, clock=SkippingClock(START), inline=True).run()
        if status.state == "failed":
            raise HoufengError(f"the replay of {name} failed: {status.reason}")
        return _read(Run(name), folder)


def _read(run: Run, folder: JobFolder) -> Run:
    with open(folder.crawl_log, encoding="utf-8") as lines:
        for _, code, _, url, hops, _, _, _, began, *_, notes in map(str.split, lines):
            run.missing += NOT_RECORDED in notes
            if int(code) > 0 and hops[-1] != "P":
                moment = datetime.strptime(began.partition("+")[0], "%Y%m%d%H%M%S%f").replace(tzinfo=UTC)
                run.fetched.setdefault(canonical(url), round(moment.timestamp() - START, 3))
    with open(folder.findings, "rb") as lines:
        run.kept = {canonical(msgspec.json.decode(line)["url"]) for line in lines}
    return run


def _one_pass(order: CrawlOrder, recorded: JobFolder) -> CrawlOrder:
    """The order without revisits, secrets, output files, and the processors that do not steer."""
    uses = [(use, plugins.split(use)[0]) for use in order.analysis]
    judges = [use for use, name in uses if name != "event" and plugins.find("processors", name).judge]
    job = {"job": str(recorded.path)}
    prefetch, fetch = [*order.chain.prefetch, {"use": "only-recorded", **job}], [{"use": "replay", **job}]
    return replace(
        order,
        analysis=judges,
        event=None,
        recrawl=Recrawl(),
        logins=[],
        chain=replace(order.chain, prefetch=prefetch, fetch=fetch, write=[]),
        browser=Browser(when="never"),
        min_free_space=0,
    )
