"""The paper's duplicate test, with sorted neighbourhood (SNM) and its multi-pass form (MPN) beside our method.

    python benchmarks/duplicates.py [SHARED]

Spoiled copies are added to the reports at 100%, 200% and 300%. Precision and recall are over pairs of records that
end in one group. All three methods decide a pair in the same way; they differ in which pairs they look at.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Callable, Hashable
from datetime import UTC
from pathlib import Path

from quake_news import coverage, real_reports, repost

from houfeng.order.model import CrawlOrder, Operator
from houfeng.processors.chain import Analysis
from houfeng.quake.records import time_of
from houfeng.quake.updates import is_update
from houfeng.text.duplicates.settings import Matching
from houfeng.text.duplicates.similarity import Comparer, Fields

WINDOW = 10
SORT_KEYS = [lambda fields: fields.title, lambda fields: fields.text[:200], lambda fields: fields.text[:-200:-1]]


def eesrc(records: list[dict]) -> list[Hashable]:
    """As `houfeng analyze --with duplicates` does it."""
    Analysis(CrawlOrder(Operator("")), ["duplicates"]).processors[0].conclude(records)
    return [record["duplicate_of"] or record["url"] for record in records]


def neighbourhood(records: list[dict], sort_keys: list[Callable[[Fields], str]]) -> list[Hashable]:
    fields = [Fields(record["text"], record["title"], time_of(record, UTC), "") for record in records]
    comparer, leaders = Comparer(Matching()), list(range(len(records)))

    def leader(at: int) -> int:
        while leaders[at] != at:
            at = leaders[at]
        return at

    for key in sort_keys:
        ordered = sorted(range(len(records)), key=lambda at: key(fields[at]))
        for place, a in enumerate(ordered):
            for b in ordered[max(place - WINDOW + 1, 0) : place]:
                if (
                    leader(a) != leader(b)
                    and comparer.alike(fields[a], fields[b])
                    and not is_update(fields[a], fields[b])
                ):
                    leaders[leader(a)] = leader(b)
    return list(map(leader, range(len(records))))


METHODS = {
    "SNM": lambda records: neighbourhood(records, SORT_KEYS[:1]),
    "MPN": lambda records: neighbourhood(records, SORT_KEYS),
    "EESRC": eesrc,
}


def originals(shared: Path) -> list[dict]:
    """The real reports. The few that are reposts as they stand, by their first 70 characters, are one story."""
    return [report | {"story": report["text"][:70]} for report in real_reports(shared)]


def with_copies(records: list[dict], share: int, seed: int, rate: float, numbers: bool, cut: bool) -> list[dict]:
    rng, copies = random.Random(seed), []
    headlines = [record["title"] for record in records if not set("人级") & set(record["title"])]  # figures are news
    for number, original in enumerate(rng.choices(records, k=len(records) * share // 100)):
        copy = repost(original, f"https://copy.example.cn/{number}", rng, rate, numbers) | {"story": original["story"]}
        if cut:
            copy["text"] = copy["text"][: max(int(len(copy["text"]) * rng.uniform(0.4, 1)), 60)]
        if cut and rng.random() < 0.5:
            copy["title"] = rng.choice(headlines)
        copies.append(copy)
    mixed = [dict(record) for record in records] + copies
    rng.shuffle(mixed)
    return mixed


def pairs(labels: list[Hashable]) -> int:
    return sum(size * (size - 1) // 2 for size in Counter(labels).values())


def measure(name: str, records: list[dict], share: int, seeds: int, rate: float, numbers=True, cut=False) -> None:
    cells = []
    for method in METHODS.values():
        right = found = true = count = 0
        spent = 0.0
        for seed in range(seeds):
            mixed = with_copies(records, share, seed, rate, numbers, cut)
            began = time.process_time()
            groups, truth = method(mixed), [record["story"] for record in mixed]
            spent, count = spent + time.process_time() - began, count + len(mixed)
            right += pairs(list(zip(groups, truth, strict=True)))
            found, true = found + pairs(groups), true + pairs(truth)
        cells.append(f"{right / found:6.1%} {right / true:6.1%} {spent / count * 1000:5.2f}")
    print(f"{name:38}{share:4}%   " + "    ".join(cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--seeds", type=int, default=3, help="runs to pool for each line")
    args = parser.parse_args()
    real = originals(args.shared)
    print(f"{len(real)} real reports. For each method: precision, recall, CPU milliseconds a record.")
    print(" " * 46 + "    ".join(f"{name:19}" for name in METHODS))
    for share in (100, 200, 300):
        measure("5% of characters edited", real, share, args.seeds, 0.05)
    measure("the same, sparing numbers", real, 200, args.seeds, 0.05, numbers=False)
    measure("10% edited", real, 200, args.seeds, 0.1)
    measure("2% edited, cut, half retitled", real, 200, args.seeds, 0.02, cut=True)
    measure("5% edited, 2,000 made-up reports", list(coverage(args.shared, 2000, 0)), 200, 1, 0.05)


if __name__ == "__main__":
    main()
