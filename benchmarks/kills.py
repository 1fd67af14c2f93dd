"""Kills crawls at random, and checks that each ends with what an unbroken run has.

    python -m benchmarks.kills [--kills 100] [--seed 1] [--kinds plain topic quake workers] [--keep DIR]

SIGKILL goes to the whole process group, to the supervisor alone or to one child. It comes during start-up, in
mid-crawl, during a stop, as the job ends, or while the number of workers changes. The sites are on loopback.
"""

import argparse
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from houfeng.demo.site import YEAR, pages
from houfeng.job.folder import JobFolder
from houfeng.job.status import read_status
from tests.support.jobs import HOUFENG, archived, crawl_log, findings, houfeng, write_order
from tests.support.web import Site, reply
from tests.support.whole import TOPIC, woven

KINDS = ("plain", "topic", "quake", "workers")
KILLS_A_JOB = 5
PATIENCE = 120  # seconds, after which a crawl counts as hung
PACE = {"politeness": {"min_delay": 0.04, "delay_factor": 0}}
CHAIN = {"chain": {"write": ["default", "my.py:Listing"]}}
WRITER = """import houfeng
class Listing(houfeng.Processor):
    def process(self, page):
        page.append("listing", f"{page.url}\\n")
"""
EVENT = {
    "event": {"time": f"{YEAR}-05-18T07:42:00+08:00", "place": "四川省青岚县", "magnitude": 6.4},
    "rounds": {"interval": 1, "min_rounds": 3, "quiet": 2},
}


@contextmanager
def orders(folder: Path) -> Iterator[dict[str, Path]]:
    """An order of each kind, while its sites are up."""
    with ExitStack() as stack:
        web = stack.enter_context(woven(hosts=8, pages=50)).seeds
        news = [
            stack.enter_context(Site({path: reply(body) for path, body in site.items()})).url
            for site in pages().values()
        ]
        settings = {
            "plain": (web, {"warc": {"max_size": 50_000}}),
            "topic": (news, {"frontier": {"strategy": "geo-change"}}),
            "quake": (news, EVENT),
            "workers": (web, TOPIC),
        }
        for kind in KINDS:
            (folder / kind).mkdir(parents=True)
            (folder / kind / "my.py").write_text(WRITER)
        yield {
            kind: write_order(folder / kind, seeds, **PACE, **CHAIN, **more) for kind, (seeds, more) in settings.items()
        }


@dataclass
class Outcome:
    archived: Counter[str]
    found: Counter[str]  # how many fetches of each URL made a finding

    @classmethod
    def of(cls, job: Path, revisits: bool) -> "Outcome":
        urls, fetches = archived(job), {(record["url"], record["fetched"]) for record in findings(job)}
        return cls(Counter(set(urls) if revisits else urls), Counter(url for url, _ in fetches))


def faults(job: Path, outcome: Outcome, unbroken: Outcome) -> list[str]:
    found = []
    for what in ("archived", "found"):
        has, wants = getattr(outcome, what), getattr(unbroken, what)
        for word, urls in (("not", wants - has), ("too often", has - wants)):
            if urls:
                found.append(f"{len(urls)} URLs are {word} {what}, such as {min(urls)}")
    records = [json.dumps(record) for record in findings(job)]
    if len(set(records)) < len(records):
        found.append("a line of findings.jsonl is doubled")
    lines, totals = crawl_log(job), read_status(JobFolder(job)).totals
    fetched = [line for line in lines if line.status > 0]
    counted = +Counter(totals.statuses), totals.pages + totals.prerequisites, totals.bytes
    scanned = Counter(line.status for line in lines), len(fetched), sum(int(line.size) for line in fetched)
    if counted != scanned:
        found.append(f"the counters say {counted}, and crawl.log {scanned}")
    if Counter((job / "output/listing").read_text().split()) != Counter(line.url for line in fetched):
        found.append("the file of a user's writer does not have each fetch once")
    if (verified := houfeng("verify", job)).returncode:
        found.append(f"verify: {verified.stdout}{verified.stderr}")
    return found


class Run:
    """One `houfeng crawl`, in a process group of its own."""

    def __init__(self, order: Path, job: Path, workers: int) -> None:
        self.folder, self.began, self.workers = JobFolder(job), time.time(), workers
        self.resplits = self.folder.exists() and self.folder.shard_count() != workers
        command = [*HOUFENG, "crawl", str(order), "--job", str(job), "--workers", str(workers), "--quiet"]
        with open(job.with_suffix(".out"), "a") as out:
            self.process = subprocess.Popen(command, stdout=out, stderr=out, start_new_session=True)

    def is_alive(self) -> bool:
        return self.process.poll() is None

    def wait_for(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while self.is_alive() and not condition():
            if time.monotonic() > deadline:
                self.kill("group")
                raise TimeoutError("the crawl hung")
            time.sleep(0.003)

    def is_crawling(self) -> bool:
        status = read_status(self.folder)
        return status.updated > self.began and status.state != "preparing"

    def reach(self, moment: str, startup: float) -> None:
        if moment == "start-up":
            time.sleep(random.uniform(0, startup))
        elif moment == "new worker count":
            self.wait_for(self.folder.split(self.workers).exists)
            time.sleep(random.uniform(0, 0.06))
        elif moment == "end":
            report = self.folder.reports / "crawl-report.txt"
            self.wait_for(lambda: report.exists() and report.stat().st_mtime > self.began)
        else:
            self.wait_for(self.is_crawling)
            time.sleep(random.uniform(0, 0.6))
            if moment == "stop":
                self.process.terminate()
                time.sleep(random.uniform(0, 0.03 if self.workers == 1 else 0.25))

    def kill(self, target: str) -> str | None:
        """Returns what was hit, if anything was left to hit."""
        with suppress(ProcessLookupError, psutil.NoSuchProcess):
            if not self.is_alive():
                return None
            if target == "child" and (children := psutil.Process(self.process.pid).children()):
                random.choice(children).kill()
                return target
            (os.killpg if target == "group" else os.kill)(self.process.pid, signal.SIGKILL)
            self.process.wait()
            return "group" if target == "group" else "supervisor"
        return None

    def finish(self) -> int:
        self.wait_for(lambda: False)
        return self.process.returncode


def break_and_finish(order: Path, job: Path, workers: int, kills: int, startup: float) -> list[tuple[str, str]]:
    """Returns each kill's moment and target. The supervisor of a killed child is left to mend that by itself."""
    dealt, run, stopping = [], None, False
    for left in reversed(range(kills)):
        if run and stopping:
            run.finish()
        if not (run and run.is_alive()):
            if workers > 1 and random.random() < 0.3:  # a clean stop tidies the shards' files, unlike a kill
                (run := Run(order, job, workers)).reach("stop", startup)
                run.finish()
            run = Run(order, job, random.choice([1, 2, 2, 3]) if workers > 1 else 1)
        moments = ["start-up", "mid-crawl", "mid-crawl", "stop", *["end"] * 6 * (not left)]
        moment = random.choice(moments + ["new worker count"] * 4 * run.resplits)
        run.reach(moment, startup)
        if target := run.kill(random.choice(["group", "supervisor", "child"])):
            dealt.append((moment, target))
        run.resplits, stopping = False, moment == "stop"
    assert run
    code = run.finish()
    if code < 0 or stopping or run.workers != workers:
        code = Run(order, job, workers).finish()
    if code or read_status(JobFolder(job)).state != "finished":
        raise ChildProcessError(f"exit code {code}: {job.with_suffix('.out').read_text()[-500:]}")
    return dealt


def try_kind(kind: str, order: Path, kills: int, tally: Counter[str]) -> int:
    """Returns how many jobs came to harm."""
    workers, revisits = 2 if kind == "workers" else 1, kind == "quake"
    run = Run(order, order.with_name("unbroken"), workers)
    run.wait_for(run.is_crawling)
    startup = time.time() - run.began
    assert run.finish() == 0, order.with_name("unbroken.out").read_text()
    unbroken = Outcome.of(run.folder.path, revisits)
    jobs = harmed = done = 0
    while done < kills and harmed < 3:
        job = order.with_name(f"job-{(jobs := jobs + 1)}")
        try:
            dealt = break_and_finish(order, job, workers, min(KILLS_A_JOB, kills - done), startup)
            found = faults(job, Outcome.of(job, revisits), unbroken)
        except (TimeoutError, ChildProcessError) as error:
            dealt, found = [], [str(error)]
        done += len(dealt)
        tally.update(word for kill in dealt for word in kill)
        if found:
            harmed += 1
            print(f"  {job}, after {dealt}:", *found, sep="\n    ", flush=True)
        else:
            shutil.rmtree(job)
    size = f"{len(unbroken.archived)} URLs and {len(unbroken.found)} findings"
    print(f"{kind}: {done} kills in {jobs} jobs of {size}; {harmed} came to harm", flush=True)
    return harmed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where the jobs that came to harm stay")
    args = parser.parse_args()
    random.seed(args.seed)
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch, orders(args.keep or Path(scratch)) as made:
        harmed = sum(try_kind(kind, made[kind], -(-args.kills // len(args.kinds)), tally) for kind in args.kinds)
    print(", ".join(f"{word}: {count}" for word, count in sorted(tally.items())))
    return 1 if harmed else 0


if __name__ == "__main__":
    sys.exit(main())
