#!/usr/bin/env python3
"""Precision, recall and speed of the macro-anomaly processor, measured through `houfeng analyze`."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

OWN = Path(__file__).resolve().parent.parent / "tests" / "strategies" / "data"
THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9)


def analyze(file, folder, method="claims"):
    """The processor's verdicts, and the CPU-seconds of the whole command."""
    order = folder / "order.yaml"
    analysis = [{"use": "macro-anomaly", "method": method}]
    order.write_text(json.dumps({"operator": {"contact": "a@example.org"}, "seeds": ["a.test"], "analysis": analysis}))
    command = [sys.executable, "-m", "houfeng", "analyze", file, "--with", "macro-anomaly", "--order", order]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return [json.loads(line)["macro_anomaly"] for line in lines], sum(after[:2]) - sum(before[:2])


def quality(rows, verdicts, threshold):
    kept = [row for row, verdict in zip(rows, verdicts, strict=True) if verdict["score"] >= threshold]
    right, wanted = sum(row["label"] for row in kept), sum(row["label"] for row in rows)
    precision, f1 = right / (len(kept) or 1), 2 * right / (len(kept) + wanted)
    return f"kept {len(kept):3}  precision {precision:.2f}  recall {right / wanted:.2f}  F1 {f1:.2f}"


def measure(file, folder):
    rows = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    for row in rows:
        if isinstance(row["label"], str):  # it is the kind, or none
            row.update(kind=row["label"], label=row["label"] != "none")
    verdicts, _ = analyze(file, folder)
    kinds = [row["kind"] == each["kind"] for row, each in zip(rows, verdicts, strict=True) if row["label"]]
    print(f"{file.name}: {len(rows)} texts, {len(kinds)} on the topic")
    print(f"  claims at 0.5: {quality(rows, verdicts, 0.5)}  kind right {sum(kinds)}/{len(kinds)}")
    verdicts, _ = analyze(file, folder, "paper")
    for threshold in THRESHOLDS:
        print(f"  paper  at {threshold}: {quality(rows, verdicts, threshold)}")
    return [row["title"] for row in rows]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    shared = parser.parse_args().shared
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        titles = measure(shared / "data/quake/anomalies.jsonl", folder)
        for file in (shared / "data/quake/anomalies_more.jsonl", *sorted(OWN.glob("*.jsonl"))):
            measure(file, folder)
        for count in (20_000, 200_000):
            file = folder / "titles.txt"
            file.write_text("".join(f"{titles[n % len(titles)]}\n" for n in range(count)), "utf-8")
            print(f"{count:,} titles of anomalies.jsonl: {count / analyze(file, folder)[1]:,.0f} a CPU-second")


if __name__ == "__main__":
    main()
