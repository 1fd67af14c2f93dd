"""Running crawls, in this process or through the command, and reading what they leave."""

import json
import subprocess
import sys
import time
from collections import namedtuple
from pathlib import Path

from fastwarc.warc import ArchiveIterator

from houfeng.controller.controller import CrawlController
from houfeng.order.load import order_from

HOUFENG = [sys.executable, "-m", "houfeng"]
Line = namedtuple("Line", "time status size url hops via mime worker fetch digest source notes")
Record = namedtuple("Record", "kind url headers block")


def tree(seeds, **settings):
    """An order with no delays, and no request for an icon that no page names."""
    return {
        "operator": {"contact": "mailto:ops@example.org"},
        "seeds": [seeds] if isinstance(seeds, str) else list(seeds),
        "politeness": {"min_delay": 0, "delay_factor": 0},
        "retry": {"delay": 0.02},
        **settings,
        "extract": {"favicon": False, **settings.get("extract", {})},
    }


def write_order(folder, seeds, **settings):
    path = Path(folder, "given.yaml")
    path.write_text(json.dumps(tree(seeds, **settings), ensure_ascii=False), "utf-8")
    return path


def controller(folder, seeds, options=None, **settings):
    """For the job in `folder`/job. `options` go to CrawlController, such as {"clock": SkippingClock()}."""
    return CrawlController(order_from(tree(seeds, **settings), Path(folder)), Path(folder, "job"), **(options or {}))


def crawl(folder, seeds, options=None, **settings):
    """Crawl in this process, and return the last status."""
    return controller(folder, seeds, options, **settings).run()


def houfeng(*arguments, **options):
    return subprocess.run([*HOUFENG, *map(str, arguments)], capture_output=True, text=True, timeout=150, **options)


def start(*arguments, **options):
    command = [*HOUFENG, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.01)
    return result


def crawl_log(job):
    lines = Path(job, "logs/crawl.log").read_text("utf-8").splitlines()
    return [Line(fields[0], int(fields[1]), *fields[2:]) for fields in map(str.split, lines)]


def findings(job):
    return [json.loads(line) for line in Path(job, "findings.jsonl").read_bytes().splitlines()]


def warc_records(job):
    found = []
    for path in sorted(Path(job, "warcs").iterdir()):
        with open(path, "rb") as file:
            for record in ArchiveIterator(file, parse_http=False):
                headers = dict(record.headers.items())
                found.append(
                    Record(headers["WARC-Type"], headers.get("WARC-Target-URI"), headers, record.reader.read())
                )
    return found


def archived(job):
    """The URLs of the response records, robots.txt aside, with repeats."""
    return sorted(r.url for r in warc_records(job) if r.kind == "response" and not r.url.endswith("/robots.txt"))
