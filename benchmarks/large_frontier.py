#!/usr/bin/env python3
"""A large frontier: scheduling rate, disk and memory for each URL, the cost of `next`, and the time to resume.

    large_frontier.py [--urls 10000000] [--hosts 100000]

Pages of 100 new links, spread at random over the hosts, go through the crawl's own resolving, scope, strategy and
commit. Then `houfeng crawl` resumes that job against a loopback server, and is timed to its first request.
"""

import argparse
import json
import os
import random
import resource
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from houfeng.controller.controller import CrawlController
from houfeng.frontier.records import Visit
from houfeng.link import Link
from houfeng.order.load import load_order
from houfeng.order.overrides import Overrides
from houfeng.page import Page


def fill(folder: Path, urls: int, hosts: int, port: int, spread: int) -> None:
    crawl = CrawlController(load_order(folder / "order.yaml"), folder / "job")
    crawl.prepare()
    site = Overrides(crawl.order).default
    rng, spent = random.Random(1), 0.0
    for first in range(0, urls, 100):
        chosen = [rng.randrange(hosts) for _ in range(spread)]
        page = Page(Link(f"http://h{chosen[0]}.big.test:{port}/list/{first}.html", "L"))
        found, page.site = page.outlinks, site
        paths = (f"/news/{2010 + n % 17}/{n % 12 + 1:02}/c_{rng.randrange(10**9)}.html" for n in range(100))
        found.add("L", [f"http://h{chosen[n % spread]}.big.test:{port}{path}" for n, path in enumerate(paths)])
        began = time.perf_counter()
        crawl.seeding.candidates.discover(page, found)
        crawl.scheduler.commit()
        spent += time.perf_counter() - began
    queues = crawl.queues
    print(f"{queues.hosts.queued:,} URLs queued on {len(queues.hosts.active):,} hosts, {urls / spent:,.0f} a second")
    began, choosing, count = time.perf_counter(), 0.0, min(20_000, urls // 2)
    for _ in range(count):
        choosing -= time.perf_counter()
        link = crawl.frontier.next(0.0)
        choosing += time.perf_counter()
        queues.dequeue(link)
        queues.mark_done(link, Visit(200, 0.0))
        queues.hosts.give_back(link.host, 0)
        crawl.scheduler.commit()
    whole = time.perf_counter() - began
    print(f"next: {choosing / count * 1e6:.1f} µs; with finishing and a commit: {whole / count * 1e6:.0f} µs")
    print(f"peak memory while filling: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    crawl.queues.store.close()
    size = sum(path.stat().st_size for path in crawl.queues.store.path.iterdir())
    print(f"disk: {size / urls:.0f} bytes a URL", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--urls", type=int, default=10_000_000)
    parser.add_argument("--hosts", type=int, default=100_000)
    parser.add_argument("--spread", type=int, default=100, help="hosts that one page's links lead to")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, socket.create_server(("127.0.0.1", 0)) as server:
        folder, port = Path(scratch), server.getsockname()[1]
        order = {
            "operator": {"contact": "mailto:ops@example.org"},
            "seeds": [f"http://h0.big.test:{port}/", "+http://(test,big,"],
            "fetch": {"resolve": {"*.big.test": "127.0.0.1"}},
        }
        (folder / "order.yaml").write_text(json.dumps(order))
        with ProcessPoolExecutor(1) as apart:
            apart.submit(fill, folder, args.urls, args.hosts, port, args.spread).result()
        began = time.monotonic()
        crawl = subprocess.Popen(
            [sys.executable, "-m", "houfeng", "crawl", folder / "order.yaml", "--job", folder / "job", "-q"]
        )
        server.settimeout(120)
        server.accept()[0].close()
        print(f"first request {time.monotonic() - began:.1f} s after a restart, as from a kill")
        server.close()
        crawl.terminate()
        print(f"peak memory after it: {os.wait4(crawl.pid, 0)[2].ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
