"""`houfeng export`: a job's current findings, the most relevant first."""

import argparse
import sys
from pathlib import Path
from typing import get_args

from houfeng.cli.output import file_output, standard_output
from houfeng.errors import HoufengError
from houfeng.findings.export import FORMATS, write_findings
from houfeng.findings.features import grouped
from houfeng.findings.index import Dated, FindingsIndex, Marked, Sort
from houfeng.job.folder import JobFolder

_FILTERS = {
    "since": "published on or after this day or time",
    "until": "published on or before this day or time",
    "place": "a place, such as 四川绵阳 or Sichuan, or a part of its name",
    "processor": "found by this processor, such as geo-change",
    "feature": "of a geographic change, such as road",
    "stage": "of a geographic change, such as completed",
    "class": "of a macro-anomaly",
    "kind": "of a macro-anomaly: report, rebuttal or general",
}
_EXTENSIONS = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".geojson": "geojson"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("job", metavar="JOB", help="the job's folder; the job may be running")
    parser.add_argument("--format", choices=FORMATS, type=str.lower, help="by default from --out's extension, else csv")
    parser.add_argument("--out", "-o", metavar="FILE", type=Path, help="by default standard output")
    parser.add_argument("--sort", choices=get_args(Sort), default="relevance")
    parser.add_argument("--group", action="store_true", help="one entry for each feature, with its history")
    filters = parser.add_argument_group("filters")
    filters.add_argument("--query", default="", help='words that must all occur; "a phrase"; -word')
    for name, meaning in _FILTERS.items():
        filters.add_argument(f"--{name}", help=meaning)
    dated = "event: --since, --until and --sort go by the date of the change or sighting"
    filters.add_argument("--dated", choices=get_args(Dated), default="published", help=dated)
    marks = "as marked in the console; the default, kept, is all but the wrong ones"
    filters.add_argument("--mark", choices=get_args(Marked), default="kept", help=marks)
    filters.add_argument("--no-duplicates", dest="duplicates", action="store_false", help="leave out reposts")


def run(args: argparse.Namespace) -> None:
    folder = JobFolder.existing(args.job)
    format = args.format or (_EXTENSIONS.get(args.out.suffix.lower()) if args.out else "csv")
    if not format:
        raise HoufengError(f"the name {args.out} shows no format; end it in .csv, .jsonl or .geojson, or give --format")
    if args.out and args.out.resolve() == folder.findings:
        raise HoufengError(f"{args.out} is the job's own record of findings; export to another file")
    index = FindingsIndex(folder)
    filters = {name: getattr(args, name) for name in (*_FILTERS, "duplicates", "dated", "mark")}
    records = index.current(args.query, sort=args.sort, **filters)
    with file_output(args.out) if args.out else standard_output() as file:
        count = write_findings(grouped(records) if args.group else records, format, file)
    note = "; GeoJSON holds only those with coordinates" * (format == "geojson")
    if args.mark == "kept" and (wrong := index.search(limit=0).counts["mark"].get("wrong")):
        note += f"; --mark all adds those marked wrong ({wrong:,})"
    print(f"Wrote {count:,} of {index.count():,} findings{note}.", file=sys.stderr)
