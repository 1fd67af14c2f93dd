"""`houfeng crawl`."""

import argparse
import os
import shutil
import sys
from pathlib import Path

from houfeng.archive.lineage import build_on, read_lineage
from houfeng.cli.progress import Progress, describe, lines
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status, read_status
from houfeng.launch import default_folder, run_job
from houfeng.order.load import load_order

MOST_WORKERS = 128  # there are no more host buckets


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("order", type=Path, help="a crawl order: YAML, XML, or one of Heritrix's")
    parser.add_argument("--job", type=Path, metavar="DIR", help="the job's folder (default: jobs/NAME)")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a setting of the order")
    since = "an earlier job: store only what has changed since, and report that"
    parser.add_argument("--since", type=Path, metavar="JOB", help=since)
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="split the hosts among N processes")
    parser.add_argument(
        "--server",
        nargs="?",
        const="",
        metavar="URL",
        help="leave the N shards to `houfeng worker`, through this Valkey or Redis server (default: $HOUFENG_SERVER)",
    )
    parser.add_argument("--recover", type=Path, metavar="FILE", help="seed the job from a Heritrix recover journal")
    parser.add_argument("--quiet", "-q", action="store_true", help="show only warnings and errors")


def run(args: argparse.Namespace) -> int:
    if not 1 + (args.server is not None) <= args.workers <= MOST_WORKERS:
        raise HoufengError(f"--workers must be from 1 to {MOST_WORKERS}, and at least 2 with --server")
    order = load_order(args.order, args.set, notify=lambda note: print(f"note: {note}", file=sys.stderr))
    folder = JobFolder(args.job) if args.job else default_folder(order)
    if folder.order.exists() and not folder.exists():
        raise HoufengError(
            f"{folder.path} is no job, but holds an order.yaml that one would replace; use another --job"
        )
    if args.since:
        if not order.warc.enabled:
            raise HoufengError("--since compares archives, so it needs warc.enabled: true")
        build_on(folder, JobFolder.existing(args.since))
    if args.recover:
        folder.create()
        shutil.copyfile(args.recover, folder.action / f"imported.recover{'.gz' * (args.recover.suffix == '.gz')}")
    progress = Progress(folder, args.quiet)
    try:
        code = run_job(order, folder, workers=args.workers, server=args.server, on_poll=progress.update)
    finally:
        progress.close()
    status = read_status(folder)
    if status.state == "failed":
        print(f"houfeng: {status.reason}", file=sys.stderr)
    elif not args.quiet:
        places = {
            "archive": folder.warcs,
            "findings in": folder.findings,
            "log": folder.crawl_log,
            "reports": folder.reports,
        }
        shown = [(label, _short(path)) for label, path in places.items() if path.is_dir() or path.stat().st_size]
        print(lines([*describe(status), *_changes(folder, status), *shown]))
    return code


def _changes(folder: JobFolder, status: Status) -> list[tuple[str, str]]:
    if status.state != "finished" or not read_lineage(folder):
        return []
    from houfeng.archive.changes import read_summary, report_file

    summary = read_summary(folder)
    return [("changes", f"{summary}; see {_short(report_file(folder))}")] if summary else []


def _short(path: Path) -> str:
    return min(str(path), os.path.relpath(path), key=len)
