"""How long the findings index takes to build and to answer.

python benchmarks/findings_search.py [SHARED] [--records N]

The records are made of sentences from the quake reports, so that common words occur in most of them.
"""

import argparse
import json
import random
import re
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from houfeng.findings.features import grouped
from houfeng.findings.index import FindingsIndex
from houfeng.job.folder import JobFolder

SEARCHES = [
    {},
    {"query": "瀘定"},
    {"query": "地震"},
    {"query": "的"},
    {"query": "地震 救援 -滑坡"},
    {"query": "抗震救灾指挥部"},
    {"query": "地震", "place": "四川", "stage": "completed", "since": "2020-01-01"},
    {"query": "地震", "offset": 50_000},
    {"place": "云南", "sort": "relevance"},
    {"place": "Sichuan", "dated": "event", "since": "2020-01-01", "mark": "kept"},
    {"duplicates": False},
]


def fill(folder, shared, count):
    files = sorted((shared / "data" / "quake" / "events").glob("*.jsonl"))
    reports = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    sentences = [each for report in reports for each in re.findall("[^。]+。", report["text"])]
    choose, marks = random.Random(1), []
    with open(folder.findings, "w", encoding="utf-8") as file:
        for number in range(count):
            change = {
                "match": True,
                "feature": choose.choice(["road", "rail", "bridge", "power"]),
                "stage": choose.choice(["planned", "started", "completed"]),
                "name": f"青岭{choose.randrange(count // 4)}号线",
                "place": choose.choice(["四川省成都市", "云南省普洱市", "甘肃省兰州市"]),
                "coordinates": [104.07, 30.67],
            }
            record = {
                "id": f"{choose.getrandbits(64):016x}",
                "url": f"https://news.example.cn/{number}.html",
                "title": choose.choice(reports)["title"],
                "published": str(date(2015, 1, 1) + timedelta(choose.randrange(3650))),
                "text": "".join(choose.choices(sentences, k=12)),
                "relevance": choose.random(),
                "geo_change": change,
            }
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
            if number % 100 == 0:
                marks.append(json.dumps({"id": record["id"], "right": number % 200 == 0}) + "\n")
    (folder.path / "labels.jsonl").write_text("".join(marks))
    folder.committed.write_text(str(folder.findings.stat().st_size))


def seconds(call):
    start = time.process_time()
    call()
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", default="../shared", type=Path)
    parser.add_argument("--records", type=int, default=100_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = JobFolder(scratch)
        folder.create()
        fill(folder, args.shared, args.records)
        index = FindingsIndex(folder)
        print(f"{args.records:,} records, {folder.findings.stat().st_size / 1e6:.0f} MB; CPU time")
        print(f"index without text {seconds(index.count):.1f} s, its text {seconds(index.refresh):.1f} s")
        print(f"index size {sum(file.stat().st_size for file in folder.state.iterdir()) / 1e6:.0f} MB")
        print(f"the first search without reposts {seconds(lambda: index.search(duplicates=False)):.1f} s")
        print(f"one entry for each feature {seconds(lambda: sum(1 for _ in grouped(index.current()))):.1f} s")
        for search in SEARCHES:
            took = min(seconds(lambda search=search: FindingsIndex(folder).search(**search)) for _ in range(3))
            print(f"{took * 1000:5.0f} ms {index.search(**search).total:7,} hits  {search}")


if __name__ == "__main__":
    main()
