"""The toll curve against each event's listed tolls, with the reports on all events mixed, and what it costs.

python benchmarks/toll.py [SHARED] [--verbose]
"""

import argparse
import json
import re
import time
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

from houfeng.order.model import Event
from houfeng.quake.relevance import EventMatcher
from houfeng.quake.toll import CASUALTIES, toll


def listed_totals(truth):
    """(day, {field: value}) for each listed total; an event that is listed by province gives their sums."""
    totals = [row for row in truth["toll"] if row["scope"] == "total"]
    if totals:
        return [(row["published"][:10], {field: row[field] for field in CASUALTIES if row[field]}) for row in totals]
    days = {}
    for row in truth["toll"]:
        days.setdefault(row["published"][:10], Counter()).update({field: row[field] or 0 for field in CASUALTIES})
    return [(day, dict(+values)) for day, values in days.items()]


def moved(records, event):
    """The records, as if published on the day after the event, so that their dates give nothing away."""
    published = (event.time + timedelta(days=1)).isoformat()
    return [record | {"published": published} for record in records]


def cost(event, records, count):
    """CPU milliseconds an article. Each copy gets sentences of its own, so that no cache helps."""
    copies = []
    for number in range(count):
        record, mark = records[number % len(records)], chr(0x3400 + number // len(records))
        text = re.sub("。", f"{mark}。", record["text"])
        copies.append(record | {"url": f"{record['url']}?{number}", "title": record["title"] + mark, "text": text})
    start = time.process_time()
    matcher = EventMatcher(event)
    toll(event, (each for each in copies if matcher.score(each["title"], each["text"], each["published"])))
    return 1000 * (time.process_time() - start) / count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument(
        "--verbose", action="store_true", help="print each curve and the wrong judgements, and skip the timing"
    )
    arguments = parser.parse_args()
    folder = arguments.shared / "data/quake/events"
    reports = {
        path.stem: list(map(json.loads, path.read_text("utf-8").splitlines())) for path in folder.glob("*.jsonl")
    }
    sums, events = Counter(), {}
    columns = ("listed", "found", "points", "foreign", "on event", "kept", "others", "let in")
    print(f"{'event':16}", *(f"{column:>8}" for column in columns))
    for path in sorted(folder.glob("*.json")):
        truth = json.loads(path.read_text("utf-8"))
        event = events[path.stem] = Event(
            datetime.fromisoformat(truth["origin_time"]), truth["place"], truth["magnitude"]
        )
        matcher, own = EventMatcher(event), reports[path.stem]
        others = [record for name, records in reports.items() if name != path.stem for record in records]
        others += [record | {"url": record["url"] + "#moved"} for record in moved(reports["other-quakes"], event)]
        curve, urls = toll(event, own + others).total, {record["url"] for record in own}
        listed = listed_totals(truth)
        missed = [
            (day, values)
            for day, values in listed
            if not any(point["published"][:10] == day and values.items() <= point.items() for point in curve)
        ]
        main_ones = [record for record in own if record["focus"] == "main"]
        lost = [each for each in main_ones if not matcher.score(each["title"], each["text"], each["published"])]
        let_in = [each for each in others if matcher.score(each["title"], each["text"], each["published"])]
        foreign = sum(point["url"] not in urls for point in curve)
        row = (len(listed), len(listed) - len(missed), len(curve), foreign)
        row += (len(main_ones), len(main_ones) - len(lost), len(others), len(let_in))
        sums.update(dict(zip(columns, row, strict=True)))
        print(f"{path.stem:16}", *(f"{value:8}" for value in row))
        if arguments.verbose:
            for point in curve:
                print("   ", point["published"][:16], point["basis"], *(point[field] for field in CASUALTIES))
            for label, wrong in (("missed", missed), ("lost", lost), ("let in", let_in)):
                for each in wrong:
                    print(
                        f"    {label}:", each if label == "missed" else f"{each['published'][:10]} {each['title'][:40]}"
                    )
    print(f"{'all':16}", *(f"{sums[column]:8}" for column in columns))
    for count in () if arguments.verbose else (3500, 35000):
        print(f"{count} articles: {cost(events['lushan-2013'], reports['lushan-2013'], count):.3f} ms each")


if __name__ == "__main__":
    main()
