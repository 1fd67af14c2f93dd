#!/usr/bin/env python3
"""Pages per CPU-second of `houfeng crawl`, beside scrapy_peer.py on the same web in the same run.

    speed.py [ROW...] [--peer-python PYTHON] [--workers 1 2] [--runs N] [--set KEY=VALUE]

A row is a web, as in `news`, or a web and a kind of crawl, as in `saved:adaptive`. Whole processes are timed, start-up
included, and pages are counted from nginx's log. Houfeng writes WARC and has its default settings but for the delay.
Real pages name real hosts, so their rows run in a network namespace with only loopback, by `unshare` and `ip`.
"""

import argparse
import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from workloads import CRAWLS, REAL, WORKLOADS, Web

TABLE = ["news", *(f"news:{crawl}" for crawl in CRAWLS if crawl not in ("plain", "event")), "saved"]
ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def timed(command: list[str], folder: Path) -> tuple[float, float, float, int]:
    """Pages per CPU-second, pages per second, peak MB of the largest process, and pages."""
    log = folder / "access.log"
    log.write_text("")
    began = time.monotonic()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    wall = time.monotonic() - began
    assert status == 0, f"{command} failed"
    time.sleep(0.4)
    pages = sum(not line.endswith("/robots.txt") for line in log.read_text(errors="replace").splitlines())
    return pages / (usage.ru_utime + usage.ru_stime), pages / wall, usage.ru_maxrss / 1024, pages


def measure(name: str, crawls: list[str], web: Web, folder: Path, args: argparse.Namespace) -> None:
    commands = {}
    for crawl in crawls:
        order = {
            "operator": {"contact": "mailto:ops@example.org"},
            "seeds_file": "seeds.txt",
            "politeness": {"min_delay": 0, "delay_factor": 0},
            "limits": {"pages": web.most_pages},
        }
        (file := folder / f"{crawl}.yaml").write_text(json.dumps(order | web.settings | CRAWLS[crawl]))
        command = [sys.executable, "-m", "houfeng", "crawl", str(file), "--job", str(folder / "job"), "-q"]
        command += [f"--set={each}" for each in args.set]
        for count in args.workers:
            commands[crawl + f", {count} workers" * (count > 1)] = [*command, f"--workers={count}"]
    if args.peer_python:
        peer = Path(__file__).with_name("scrapy_peer.py")
        commands["scrapy"] = [args.peer_python, str(peer), str(folder / "seeds.txt"), str(web.most_pages)]
    runs: dict[str, list] = {label: [] for label in commands}
    for _ in range(args.runs):
        for label, command in commands.items():
            shutil.rmtree(folder / "job", ignore_errors=True)
            runs[label].append(timed(command, folder))
    medians = {label: [statistics.median(column) for column in zip(*rows, strict=True)] for label, rows in runs.items()}
    for label, (per_cpu, per_second, memory, pages) in medians.items():
        ratio = f"{per_cpu / medians['scrapy'][0]:5.1f} times scrapy" if args.peer_python else ""
        print(
            f"{name:6} {label:24} {pages:6.0f} pages {per_cpu:6.0f} a CPU-second {per_second:6.0f} a second "
            f"{memory:4.0f} MB {ratio}",
            flush=True,
        )


def serve_and_measure(name: str, crawls: list[str], args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        folder.chmod(0o755)
        # In a process of its own, so that its memory is not counted as the crawler's.
        with ProcessPoolExecutor(1) as builder:
            web = builder.submit(build, name, folder, args.shared).result()
        nginx = subprocess.Popen(["nginx", "-p", scratch, "-c", "nginx.conf", "-e", "error.log", "-g", "daemon off;"])
        try:
            while not (folder / "nginx.pid").exists():
                assert nginx.poll() is None, (folder / "error.log").read_text()
                time.sleep(0.1)
            measure(name, crawls, web, folder, args)
        finally:
            nginx.terminate()
            nginx.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    known = f"webs: {', '.join(WORKLOADS)}\ncrawls: {', '.join(CRAWLS)}"
    parser.add_argument("rows", nargs="*", default=TABLE, metavar="ROW", help=f"{known}\ndefault: {' '.join(TABLE)}")
    parser.add_argument("--peer-python", help="a Python that has Scrapy")
    parser.add_argument("--workers", type=int, nargs="+", default=[1])
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="where the saved pages are")
    parser.add_argument("--only", help=argparse.SUPPRESS)  # the web for which it was started again, in a namespace
    args = parser.parse_args()
    webs: dict[str, list[str]] = {}
    for name, _, crawl in (row.partition(":") for row in args.rows):
        if name not in WORKLOADS or (crawl := crawl or "plain") not in CRAWLS:
            parser.error(f"there is no such row; choose from\n{known}")
        if crawl == "event" and name != "saved":
            parser.error("an event's crawl ends only on `saved`, at its limit of pages")
        webs.setdefault(name, []).append(crawl)
    for name in [args.only] if args.only else webs:
        if name == "saved" and not (args.shared / "data/pages").is_dir():
            print(f"saved  is left out: it needs {args.shared / 'data/pages'}, which is not part of a clone")
        elif name not in REAL or all(interface == "lo" for _, interface in socket.if_nameindex()):
            serve_and_measure(name, webs[name], args)
        elif args.only or subprocess.run([*ISOLATED, sys.executable, *sys.argv, "--only", name]).returncode:
            sys.exit(f"{name} was not measured; it needs a network namespace that has only loopback")


def build(name: str, folder: Path, shared: Path) -> Web:
    web = WORKLOADS[name](folder, shared)
    web.write(folder)
    return web


if __name__ == "__main__":
    main()
