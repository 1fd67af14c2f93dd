"""`houfeng verify`."""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from houfeng.archive.captures import captures, index_parts
from houfeng.archive.locator import Locator
from houfeng.archive.stored import Unreadable
from houfeng.job.folder import JobFolder
from houfeng.job.status import read_status
from houfeng.processors.write.verify import check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("job", help="the job's folder")


def run(args: argparse.Namespace) -> int:
    folder = JobFolder.existing(args.job)
    indexed = _last_indexed(folder)
    # Past what is indexed, the newest files of a job that runs or was killed hold bytes that are not yet committed.
    unfinished = read_status(folder).exit == ""
    files = sorted(folder.warcs.glob("*.warc.gz"))
    newest = {path.name.rpartition("-")[2]: path for path in sorted(files, key=lambda path: path.stat().st_mtime)}
    records = faults = 0
    for path in files:
        last, reached = indexed.pop(path.name, -1), -1
        for record in check(path):
            reached = record.offset
            if record.fault and not (unfinished and path in newest.values() and "ends inside" in record.fault):
                faults += _report(path, record.offset, record.fault, record.url)
            records += not record.fault
        if reached < last:
            faults += _report(path, path.stat().st_size, f"the file ends, but the index has a record at {last}")
    for name in indexed:
        faults += _report(folder.warcs / name, 0, "the file is missing")
    faults += _check_originals(folder)
    print(f"{records:,} sound records in {len(files)} files; {faults or 'no'} fault{'s' * (faults != 1)}")
    return 1 if faults else 0


def _check_originals(folder: JobFolder) -> int:
    """The records that its revisits refer to, under --since."""
    locator, faults = Locator(folder), 0
    for capture in captures(folder):
        try:
            if capture.original and not locator.read(capture.original).holds(capture.digest):
                raise Unreadable("it holds another payload")
        except Unreadable as error:
            faults += _report(folder.warcs / capture.filename, capture.offset, f"its original: {error}", capture.url)
    return faults


def _last_indexed(folder: JobFolder) -> dict[str, int]:
    """The offset of each file's last indexed record, which shows a file cut between two records."""
    last: dict[str, int] = defaultdict(int)
    for part in index_parts(folder):
        with open(part, "rb") as lines:
            for line in lines:
                if line.endswith(b"}\n"):
                    entry = json.loads(line.split(b" ", 2)[2])
                    last[entry["filename"]] = max(last[entry["filename"]], int(entry["offset"]))
    return last


def _report(path: Path, offset: int, fault: str, url: str = "") -> int:
    print(f"{path}, offset {offset}: {fault}{url and f' ({url})'}")
    return 1
