"""`houfeng analyze`: analysis processors over files, with no crawl."""

import argparse
import copy
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, get_args

import msgspec

from houfeng import plugins
from houfeng.cli.meter import meter
from houfeng.cli.output import standard_output
from houfeng.errors import HoufengError
from houfeng.inputs.documents import batches, read_documents, size_of
from houfeng.inputs.parallel import Workers, cores, parallel_map
from houfeng.order.model import CrawlOrder, Operator, Use
from houfeng.processors.analysis.article import ArticleProcessor
from houfeng.processors.analysis.article_pages import Part
from houfeng.processors.base import ANALYSERS, Processor
from houfeng.processors.chain import Analysis
from houfeng.text.dates import DateOrder
from houfeng.text.document import Document

MAX_HELD = 5000  # records that wait behind an article for its further pages
_LEAST = 400_000  # the size of the documents that are worth a process
_INDEPENDENT = set(ANALYSERS) - {"event"}  # which learns from each document, as a user's processor may
_SECTIONS = CrawlOrder.__struct_fields__


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="HTML, WARC, JSONL, CSV, PDF, DOCX, a list of titles, a folder, or -")
    add(
        "--with",
        dest="names",
        action="append",
        default=[],
        metavar="NAME[,NAME]",
        help=f"{', '.join(ANALYSERS)} or my.py:Class; by default those of the order",
    )
    add("--order", metavar="ORDER", help="take the topic, the event and the processors' settings from this order")
    add(
        "--set",
        dest="sets",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting of the order, or of a processor: topic.keywords=高速,通车 or geo-change.threshold=0.7",
    )
    add("--date-order", choices=get_args(DateOrder), help="how to read dates such as 01/02/2024")
    add("--charset", metavar="NAME", help="the encoding of HTML files whose own label is wrong")
    add("--processes", type=int, metavar="N", help="how many may share a large input (default: one for each core)")


def run(args: argparse.Namespace) -> int:
    """Exits with 1 if a document could not be read; its line is written all the same, with an `error`."""
    if args.processes is not None and args.processes < 1:
        raise HoufengError("--processes must be at least 1")
    order = _order(args)
    analysis, documents = Analysis(order, order.analysis), read_documents(args.files, args.date_order, args.charset)
    encode, status, record = msgspec.json.Encoder().encode, 0, None
    with standard_output() as out, meter(wanted=not out.isatty()) as progress:
        for record in _records(analysis, _analysed(analysis, documents, Workers(args.processes or cores(), progress))):
            out.write(encode(record) + b"\n")
            if "error" in record:
                print(f"houfeng: {record.get('file') or record['url']}: {record['error']}", file=sys.stderr)
                status = 1
    if record is None:
        print("houfeng: the input holds no records", file=sys.stderr)
    return status


def _order(args: argparse.Namespace) -> CrawlOrder:
    """An order whose `analysis` lists the processors to run."""
    order = CrawlOrder(Operator(""))
    if args.order:
        from houfeng.order.load import load_order

        order = load_order(args.order)
    own = _processors_of(order) if args.order else {}
    names = list(dict.fromkeys(filter(None, map(str.strip, re.split("[,，]", ",".join(args.names)))))) or list(own)
    if not names:
        raise HoufengError(f"name the processors with --with: {', '.join(ANALYSERS)} or my.py:Class")
    order = msgspec.structs.replace(order, seeds=[], analysis=[own.get(name, name) for name in names])
    return _changed(order, [_in_full(assignment, names) for assignment in args.sets]) if args.sets else order


def _changed(order: CrawlOrder, sets: list[str]) -> CrawlOrder:
    """As `load_order` applies them, but for an order that need have no seeds and no operator."""
    from houfeng.order.access import Access
    from houfeng.order.sets import apply_sets
    from houfeng.order.tree import Source, wrap
    from houfeng.order.validate import Validator

    tree = wrap(msgspec.to_builtins(order) | {"operator": {"contact": "none"}}, Source("--with", (Path.cwd(),)))
    return msgspec.convert(Validator(Access()).struct(apply_sets(tree, sets), CrawlOrder, ""), CrawlOrder)


def _processors_of(order: CrawlOrder) -> dict[str, Use]:
    """Those that a crawl with this order would run, by name."""
    strategy = plugins.create("strategies", {"use": order.frontier.strategy, **order.frontier.settings}, order)
    own: dict[str, Use] = {}
    for use in filter(None, (*order.analysis, strategy.judge, *strategy.brings)):
        own.setdefault(plugins.split(use)[0], use)
    return own


def _in_full(assignment: str, names: list[str]) -> str:
    """`geo-change.threshold=1` is short for `analysis.0.threshold=1`. `topic` and `event` name sections too."""
    for place, name in enumerate(names):
        if assignment.startswith(f"{name}."):
            rest = assignment.removeprefix(f"{name}.")
            if name not in _SECTIONS or rest.startswith(
                tuple(plugins.find("processors", name).Settings.__struct_fields__)
            ):
                return f"analysis.{place}.{rest}"
    return assignment


class _Held:
    """The records that are not written yet, because the first of them may still gain pages."""

    def __init__(self) -> None:
        self._records: deque[dict[str, Any]] = deque()

    def get(self, url: str) -> dict[str, Any] | None:
        return next((each for each in self._records if "pages" in each and url == _address(each)), None)

    def put(self, record: dict[str, Any]) -> None:
        (self.get(_address(record)) or {}).update(record)

    def add(self, record: dict[str, Any]) -> None:
        self._records.append(record)

    def release(self, most: int) -> Iterator[dict[str, Any]]:
        while self._records and (len(self._records) > most or not _is_unfinished(self._records[0])):
            yield self._records.popleft()


def _address(record: dict[str, Any]) -> str:
    return record["url"] or record["file"]


def _is_unfinished(record: dict[str, Any]) -> bool:
    return bool(record.get("missing_pages")) and "part_of" not in record


def _analysed(analysis: Analysis, documents: Iterable[Document], workers: Workers) -> Iterator[Document]:
    """In the order given. Other processes may do all but `finished`, which joins the pages of an article."""
    if workers.processes == 1 or not all(step.name in _INDEPENDENT for step in analysis.processors):
        for done, document in enumerate(documents, 1):
            analysis.run(document)
            workers.progress("Analysing", done, 0)
            yield document
        return
    parts = next((step.parts for step in analysis.processors if isinstance(step, ArticleProcessor)), dict[Any, Part]())

    def read(document: Document) -> tuple[dict[str, Any], bool, Part | None]:
        page = copy.copy(document) if document.body else document  # so that the batch does not keep its tree
        for _, work in analysis.steps(page, []):
            assert callable(work)
            work()
        return page.as_record(), page.keep, parts.pop(page, None)

    done = 0
    for batch, is_last in batches(documents):
        total = done + len(batch) if is_last else 0
        processes = min(workers.processes, sum(map(size_of, batch)) // _LEAST) or 1
        with closing(parallel_map(read, batch, processes)) as results:
            for document, (record, keep, part) in zip(batch, results, strict=True):
                document.record, document.keep = record, keep
                if part:
                    parts[document] = part
                analysis.finished(document)
                workers.progress("Analysing", done := done + 1, total)
                yield document


def _records(analysis: Analysis, analysed: Iterable[Document]) -> Iterable[dict[str, Any]]:
    def streamed() -> Iterator[dict[str, Any]]:
        held = _Held()
        for step in analysis.processors:
            if isinstance(step, ArticleProcessor):
                step.findings = held
        try:
            for document in analysed:
                held.add(document.as_record())
                yield from held.release(MAX_HELD)
        except HoufengError:  # what was read before a bad file is still written
            yield from held.release(0)
            raise
        yield from held.release(0)

    concluding = [each for each in analysis.processors if type(each).conclude is not Processor.conclude]
    if not concluding:
        return streamed()
    records = list(streamed())
    for processor in concluding:
        processor.conclude(records)
    return records
