"""Routes that say how the daemon itself is: health, and Prometheus metrics."""

import shutil
import time
from collections.abc import Callable, Iterator
from typing import Any, get_args

import psutil
from msgspec import Struct
from msgspec.structs import asdict

from houfeng import __version__
from houfeng.daemon.alerts.headline import warnings_of
from houfeng.daemon.daemon import Daemon
from houfeng.daemon.jobs.job import ENDED
from houfeng.daemon.web.routes import Reply, Routes
from houfeng.job.status import State, Status

routes = Routes()
MAX_SILENCE = 30.0  # seconds without a look at the jobs
WARN_FOR = 86400.0  # seconds after a job's end, for which it is said to have found nothing
MIN_FREE_SPACE = 200_000_000
PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8"
Samples = list[tuple[dict[str, Any], Any]]


class Health(Struct):
    """`problems` are the daemon's own, and make the status 503. `warnings` are those of jobs, feeds and hooks."""

    ok: bool
    version: str
    uptime: float
    jobs: int
    active: int
    problems: list[str]
    warnings: list[str]


@routes.get("/health")
def health(daemon: Daemon) -> Health | Reply:
    """Whether the daemon is doing its work."""
    statuses = {job.name: job.status() for job in daemon.jobs}
    checks = {
        "it is shutting down": daemon.closing.is_set(),
        "it has stopped checking on its jobs": time.monotonic() - daemon.looked > MAX_SILENCE,
        "its disk is nearly full": shutil.disk_usage(daemon.home.path).free < MIN_FREE_SPACE,
    }
    problems = [problem for problem, is_so in checks.items() if is_so]
    warnings = [f"job {name} failed: {one.reason}" for name, one in statuses.items() if one.state == "failed"]
    for job in daemon.jobs:
        status = statuses.get(job.name)
        if (run := job.run) and status and (status.state not in ENDED or time.time() - status.updated < WARN_FOR):
            warnings += [f"job {job.name}: {warning.text()}" for warning in warnings_of(run)]
    warnings += [f"feed {watch.name}: {watch.error}" for watch in daemon.feeds if watch.error]
    warnings += [f"webhook to {courier.name}: {courier.error}" for courier in daemon.couriers if courier.error]
    warnings += [f"blocklist.txt, {problem}" for problem in daemon.blocklist.current().problems[:5]]
    active = sum(status.state not in ENDED for status in statuses.values())
    report = Health(not problems, __version__, time.time() - daemon.started, len(statuses), active, problems, warnings)
    return report if report.ok else Reply.json(report, 503)


@routes.get("/metrics", produces="text/plain")
def metrics(daemon: Daemon) -> Reply:
    """Prometheus's text format. A job's counters are its latest run's."""
    lines = []
    for name, description, samples in _metrics(daemon):
        lines += [f"# HELP {name} {description}", f"# TYPE {name} {'counter' if name.endswith('_total') else 'gauge'}"]
        for labels, value in samples:
            pairs = ",".join(f'{key}="{_escape(str(text))}"' for key, text in labels.items())
            lines.append(f"{name}{{{pairs}}} {value}" if pairs else f"{name} {value}")
    return Reply("\n".join([*lines, ""]).encode(errors="replace"), PROMETHEUS)


def _escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")


def _metrics(daemon: Daemon) -> Iterator[tuple[str, str, Samples]]:
    me = psutil.Process()
    yield "houfeng_info", "The release.", [({"version": __version__}, 1)]
    yield "process_start_time_seconds", "When the daemon started.", [({}, daemon.started)]
    yield "process_cpu_seconds_total", "CPU time of the daemon, without its jobs.", [({}, time.process_time())]
    yield "process_resident_memory_bytes", "Memory of the daemon, without its jobs.", [({}, me.memory_info().rss)]
    yield "process_open_fds", "Files that the daemon has open.", [({}, me.num_fds())]
    yield "houfeng_disk_free_bytes", "Room in the jobs folder.", [({}, shutil.disk_usage(daemon.home.path).free)]

    # The label is `crawl`, as Prometheus keeps `job` for itself.
    jobs = {job.name: job.status() for job in daemon.jobs if job.run or job.record.failure}
    for name, description, read in _OF_A_JOB:
        yield f"houfeng_{name}", description, [({"crawl": job}, read(status)) for job, status in jobs.items()]
    for name, description, label, split in _SPLITS:
        parts = [(job, *part) for job, status in jobs.items() for part in split(status).items()]
        yield f"houfeng_{name}", description, [({"crawl": job, label: key}, value) for job, key, value in parts]

    feeds = [({"feed": f"{n}:{one.name}"}, one.read or 0) for n, one in enumerate(daemon.feeds, 1)]
    yield "houfeng_feed_read_timestamp_seconds", "When a feed was last read.", feeds
    hooks = {f"{n}:{one.name}": one for n, one in enumerate(daemon.couriers, 1)}
    yield "houfeng_webhook_waiting", "Events to post.", [({"hook": k}, len(v.waiting)) for k, v in hooks.items()]
    yield "houfeng_webhook_delivered_total", "Events posted.", [({"hook": k}, v.delivered) for k, v in hooks.items()]
    yield "houfeng_webhook_dropped_total", "Events given up.", [({"hook": k}, v.dropped) for k, v in hooks.items()]


_OF_A_JOB: list[tuple[str, str, Callable[[Status], float]]] = [
    ("pages_total", "Pages fetched.", lambda status: status.totals.pages),
    ("bytes_total", "Bytes fetched.", lambda status: status.totals.bytes),
    ("failures_total", "URLs that could not be fetched.", lambda status: status.totals.failed),
    ("findings_total", "Pages that made a finding.", lambda status: status.totals.relevant),
    ("queued", "URLs in the frontier.", lambda status: status.queued),
    ("due", "URLs that wait for a revisit or a retry.", lambda status: status.due),
    ("warnings", "Warnings since the job's process started.", lambda status: status.alerts),
    ("status_timestamp_seconds", "When the job last wrote its status.", lambda status: status.updated),
]
_SPLITS: list[tuple[str, str, str, Callable[[Status], dict[Any, int]]]] = [
    ("job_state", "1 for the job's state.", "state", lambda s: {one: int(one == s.state) for one in get_args(State)}),
    ("hosts", "Host queues.", "state", lambda status: asdict(status.hosts)),
    ("responses_total", "URLs by their status in crawl.log.", "status", lambda status: status.totals.statuses),
]
