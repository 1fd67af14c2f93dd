"""`houfeng compare`: replay a finished crawl under several strategies, offline."""

import argparse
import sys
from pathlib import Path

from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder

MAX_REPLAYS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("job", metavar="JOB", help="the folder of a finished crawl; the more complete it is, the fairer the comparison")
    add(
        "--strategies",
        action="append",
        required=True,
        metavar="NAME[,NAME]",
        help="each may be followed by settings of its own or its judge's: 'breadth-first, macro-anomaly method=paper'",
    )
    add(
        "--sweep",
        default="",
        metavar="KEY=A,B",
        help="replay the strategies that have this setting once for each value",
    )
    add("--relevant", type=Path, metavar="FILE", help="the URLs that count as relevant; by default the job's findings")
    add("--budget", type=int, metavar="N", help="take harvest and recall after N fetches (twice the relevant pages)")
    add(
        "--set", dest="sets", action="append", default=[], metavar="KEY=VALUE", help="change the order for every replay"
    )
    add("--out", type=Path, metavar="DIR", help="for the CSV files and plots (JOB/reports/compare)")


def run(args: argparse.Namespace) -> None:
    from houfeng.controller.strategy import strategy_for
    from houfeng.processors.fetch.replay import recording_of
    from houfeng.replay import relevant
    from houfeng.replay.contenders import contenders, split_list
    from houfeng.replay.replay import replay
    from houfeng.replay.results import Results

    folder = JobFolder.existing(args.job)
    if args.budget is not None and args.budget < 1:
        raise HoufengError("--budget must be 1 or more")
    orders = {}
    for name, order in contenders(folder.order, args.sets, split_list(",".join(args.strategies)), args.sweep):
        orders[name] = order
        if len(orders) > MAX_REPLAYS:
            raise HoufengError(f"that makes more than the limit of {MAX_REPLAYS} replays")
        strategy_for(order)  # a fault in the last one shows before the first is replayed
    if not orders:
        raise HoufengError("--strategies names none; try breadth-first,best-first,adaptive")

    recording, wanted, source = recording_of(folder.path), set[str](), "the job's findings"
    if args.relevant:
        wanted, absent = relevant.from_file(args.relevant, recording)
        source = f"{args.relevant}" + f"; {absent:,} more there were never fetched" * bool(absent)
    elif not any(each.startswith(("topic", "analysis")) for each in args.sets):  # else they are of another topic
        wanted = relevant.from_findings(folder)

    runs = []
    for name, order in orders.items():
        print(f"replaying {name}", file=sys.stderr)
        runs.append(replay(name, order, folder))
    if not wanted:
        wanted, source = set().union(*(each.kept for each in runs)), "those that any replay kept"
    if not wanted:
        raise HoufengError("no page is relevant: neither the job nor a replay kept any. List some with --relevant")

    budget, out = args.budget or 2 * len(wanted), args.out or folder.reports / "compare"
    results = Results(runs, wanted, budget)
    results.write(out)
    print(f"{len(wanted):,} relevant pages ({source}). Harvest rate and recall are after {budget:,} fetches.\n")
    print(results.table())
    if any(each.missing for each in runs):
        print("\nMissing URLs were skipped: the job had not fetched them. That favours the strategy that it ran with.")
    print(f"\nsummary.csv, curves.csv, harvest.svg and recall.svg are in {out}")
