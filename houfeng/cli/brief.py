"""`houfeng brief`: the earthquake briefing, from files or from the order's job."""

import argparse
import gc
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import msgspec

from houfeng.cli.meter import meter
from houfeng.errors import HoufengError
from houfeng.inputs.documents import batches, read_documents
from houfeng.inputs.parallel import Workers, cores
from houfeng.job.folder import JobFolder
from houfeng.order.load import load_order
from houfeng.order.model import CrawlOrder
from houfeng.processors.chain import Analysis
from houfeng.quake.issues import read_report
from houfeng.quake.live import read_corrections, read_findings, read_rounds
from houfeng.quake.report import write_report
from houfeng.text.dates import DateOrder
from houfeng.text.document import Document

_YOUNG_OBJECTS = 100_000  # nearly all that is made is kept, so frequent collections only cost time
_LEAST = 50  # pages that are worth a process


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("order", metavar="ORDER", help="an order with an event")
    add("files", nargs="*", metavar="FILE", help="HTML, WARC, JSONL, CSV, PDF, DOCX or a folder; default: the job")
    add("--out", required=True, metavar="DIR", help="where briefing.docx, briefing.html and report.json go")
    add("--job", metavar="DIR", help="the job to read (default: jobs/NAME, unless files are given)")
    add("--previous", metavar="DIR", help="the folder of the last issue, to number this one by (default: --out)")
    add("--track", action="append", default=[], metavar="WORD", help="list this word's timeline and pages; repeatable")
    add("--language", choices=("zh", "en"), help="of the headings (default: the order's briefing.language)")
    add("--processes", type=int, metavar="N", help="how many may share a large input (default: one for each core)")
    add("--set", dest="sets", action="append", default=[], metavar="KEY=VALUE", help="change a setting of the order")
    add("--date-order", choices=get_args(DateOrder), help="how to read dates such as 01/02/2024")


def run(args: argparse.Namespace) -> None:
    order = load_order(args.order, args.sets)
    settings = msgspec.structs.replace(
        order.briefing, track=[*order.briefing.track, *args.track], language=args.language or order.briefing.language
    )
    order = msgspec.structs.replace(order, briefing=settings)
    if args.processes is not None and args.processes < 1:
        raise HoufengError("--processes must be at least 1")
    if Path(args.out).is_file():
        raise HoufengError(f"--out names a folder, and {args.out} is a file")
    job = JobFolder(args.job) if args.job else None if args.files else JobFolder.named(order.name)
    if job and order.event and not job.exists():
        raise HoufengError(f"{job.path} holds no job; crawl first, or name the job with --job, or name files")

    last = read_report(args.previous) if args.previous else None
    if args.previous and not last:
        raise HoufengError(f"--previous names the folder of a briefing, and {args.previous} holds no report.json")

    def records(workers: Workers) -> Iterator[dict[str, Any]]:
        if job:
            yield from read_findings(job, 0, job.committed_findings())
        yield from _articles(order, args.files, args.date_order, workers)

    rounds, corrections = (read_rounds(job), read_corrections(job)) if job else ([], [])
    gc.set_threshold(_YOUNG_OBJECTS)
    with meter() as progress:
        workers = Workers(args.processes or cores(), progress)
        report = write_report(order, records(workers), args.out, rounds, corrections, last, workers)
    print("Reports on the event: {articles:,}; distinct: {stories:,}; sources: {sources:,}".format(**report["counts"]))
    for warning in report["warnings"]:
        print(f"houfeng: {warning['text']}", file=sys.stderr)
    if not report["as_of"]:
        print("houfeng: no report has a `published` time, so there is no toll and no timeline", file=sys.stderr)
    for name in ("briefing.docx", "briefing.html", "report.json"):
        print(Path(args.out, name))


def _articles(
    order: CrawlOrder, files: list[str], date_order: DateOrder | None, workers: Workers
) -> Iterator[dict[str, Any]]:
    """Rows as they are, and of pages those that are articles."""
    analysis = Analysis(order, ["article"])

    def read(document: Document) -> dict[str, Any]:
        if document.body:
            analysis.run(document)
        return document.as_record()

    for batch, _ in batches(read_documents(files, date_order)):
        pages = sum(bool(document.body) for document in batch)
        for record in workers._replace(processes=min(workers.processes, pages // _LEAST)).map(
            "Reading files", read, batch, 1
        ):
            if "error" in record:
                print(f"houfeng: {record.get('file') or record['url']}: {record['error']}", file=sys.stderr)
            elif record.get("is_article", True):
                yield record
