"""Before a run is deleted: copies the records that later runs refer to into the oldest of those runs."""

import os
from array import array
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from houfeng.archive.baseline import Baseline
from houfeng.archive.captures import KEPT, index_part, split_place
from houfeng.archive.lineage import awaits_baseline, baseline_file, read_lineage
from houfeng.archive.locator import Locator, offsets_file, warcs_of
from houfeng.export.copies import Copies
from houfeng.job.folder import JobFolder, replace_file
from houfeng.processors.write.warc import write_index


def carry_over(doomed: JobFolder, kept: list[JobFolder], checkpoints: list[JobFolder]) -> bool:
    """Returns whether `doomed` may go now. It may not while a kept run has yet to read it. `kept` is oldest first."""
    for run in filter(awaits_baseline, kept):
        lineage = read_lineage(run)
        if lineage and (earlier := lineage.earlier(run)) and earlier.path == doomed.path:
            return False
    whole = {path.name for run in kept for path in warcs_of(run).values()}
    names = warcs_of(doomed).keys() - whole  # a run that was launched from a checkpoint has some of the same files
    needed: dict[str, array[int]] = defaultdict(lambda: array("q"))
    heirs = []
    for run in (run for run in (*kept, *checkpoints) if baseline_file(run).exists()):
        files = set()
        with closing(Baseline(run)) as baseline:
            for name, offset in map(split_place, baseline.places()):
                if name in names:
                    needed[name].append(offset)
                    files.add(name)
        heirs += [run] * bool(files and run in kept)
        for name in files:
            needed[name] = array("q", sorted(set(needed[name])))
    if needed:
        heir, locator = (heirs or kept)[0], Locator(doomed)
        for name, offsets in needed.items():
            _copy(name, offsets, locator, heir.warcs / f"{KEPT}{name}", heir)
        if not heir.is_running():
            write_index(heir)
        os.sync()
    return True


def _copy(name: str, offsets: "array[int]", locator: Locator, target: Path, heir: JobFolder) -> None:
    """Until the file is in place, whole, readers find the records where they were."""
    draft, moved, lines = heir.state / "carrying", array("q"), []
    try:
        with open(draft, "wb") as file:
            copies = Copies(file, target.name, "Captures of a deleted crawl that later crawls refer to")
            for offset in offsets:
                moved.append(copies.length)
                lines.append(copies.add(locator.read(f"{name} {offset}")))
            file.flush()
            os.fsync(file.fileno())
        target.unlink(missing_ok=True)  # of a try that a crash cut short
        replace_file(offsets_file(target), (offsets + moved).tobytes(), sync=True)
        draft.replace(target)
        replace_file(index_part(heir, target.name), b"".join(lines), sync=True)
    finally:
        draft.unlink(missing_ok=True)
