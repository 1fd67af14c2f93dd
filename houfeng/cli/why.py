"""`houfeng why`."""

import argparse
import json

from houfeng.controller.explain import why
from houfeng.job.folder import JobFolder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("job", help="the job's folder")
    parser.add_argument("url")
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def run(args: argparse.Namespace) -> int:
    answer = why(JobFolder.existing(args.job), args.url)
    if args.json:
        print(json.dumps(answer, ensure_ascii=False))
        return 0
    print(f"{answer['url']}\n  {answer['text']}")
    if answer["path"]:
        print(f"  found by the path {answer['hops']}:", *answer["path"], sep="\n    ")
    elif answer["state"] != "unseen":
        print("  it is a seed")
    return 0
