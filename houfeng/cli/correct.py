"""`houfeng correct`: the duty officer's last word on a job's briefing."""

import argparse
import getpass
import unicodedata
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.order.load import load_order
from houfeng.quake.corrections import Correction, Corrections, parse
from houfeng.quake.live import read_findings, rewrite
from houfeng.quake.summary.quotes import quotes_in
from houfeng.scope.urls import normalize

FIELDS = ("dead", "injured", "missing", "collapsed", "relocated")
Report = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("job", metavar="JOB", help="a job's folder, running or not")
    actions = parser.add_subparsers(dest="verb", metavar="ACTION", help="without one, show what can be corrected")

    def action(name: str, stored: str, summary: str) -> argparse.ArgumentParser:
        one = actions.add_parser(name, help=summary)
        one.set_defaults(action=stored)
        if stored.endswith("figure"):
            one.add_argument("field", choices=FIELDS)
            one.add_argument("value", type=count)
        one.add_argument("--by", metavar="NAME", help="who decided (default: the user's login name)")
        one.add_argument("--note", metavar="TEXT", help="why")
        return one

    action("strike-report", "strike_report", "leave a report and its copies out").add_argument("url")
    strike = action("strike-figure", "strike_figure", "leave a figure out, whoever gives it")
    strike.add_argument("--url", help="only in this report")
    action("confirm", "confirm_figure", "count an unverified figure")
    pin = action("pin", "pin_figure", "make a figure the headline until this is undone")
    pin.add_argument("--source", required=True, help="who gave it")
    pin.add_argument("--as-of", metavar="TIME", help="such as 2023-12-19T03:00; without a zone, in the event's")
    pin.add_argument("--url", help="where it was published")
    sentence = action("strike-sentence", "strike_sentence", "leave a quoted sentence out")
    sentence.add_argument("text", metavar="ID_OR_WORDS", help="its id in the listing, or words that only it has")
    actions.add_parser("undo", help="take a correction back").add_argument("number", type=int)


def count(text: str) -> int:
    return int(unicodedata.normalize("NFKC", text).replace(",", ""))


def run(args: argparse.Namespace) -> None:
    latest = Path(args.job, "latest")  # a job of the daemon
    job = JobFolder.existing(latest if latest.is_dir() else args.job)
    order, corrections = load_order(job.order), Corrections(job.path)
    if order.event is None:
        raise HoufengError(f"the order of {args.job} has no event, so there is no briefing to correct")
    if args.verb is None:
        return _show(_report(job) or rewrite(order, job), corrections.standing())
    if args.verb == "undo":
        print(f"Undone: {_described(corrections.undo(args.number))}")
    else:
        made = corrections.add(_correction(args, job, _report(job) or rewrite(order, job)))
        print(f"Correction {_described(made)}")
    _show_figures(rewrite(order, job))
    print(job.reports / "briefing" / "briefing.docx")


def _report(job: JobFolder) -> Report | None:
    """The briefing as the officer has seen it; None if there is none, or one that an earlier release wrote."""
    try:
        report = msgspec.json.decode((job.reports / "briefing" / "report.json").read_bytes(), type=Report)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    return report if "unverified" in report else None


def _correction(args: argparse.Namespace, job: JobFolder, report: Report) -> Correction:
    """A typing mistake must not be stored as a decision that changes nothing."""
    keys = ("action", "url", "field", "value", "source", "text", "note")
    given = {key: value for key in keys if (value := getattr(args, key, None)) is not None}
    given["by"] = args.by or getpass.getuser()
    if getattr(args, "as_of", None):
        given["as_of"] = _time(args.as_of)
    if "url" in given and args.action != "pin_figure":
        given["url"] = normalize(args.url.strip()) or args.url
        if all(record.get("url") != given["url"] for record in read_findings(job, 0, job.committed_findings())):
            raise HoufengError(f"the job has no report at {args.url}")
    doubtful = [(one["field"], one["value"]) for one in report["unverified"]]
    if args.action == "confirm_figure" and (args.field, args.value) not in doubtful:
        raise HoufengError(f"{args.field} {args.value} is not among the unverified figures; to set it anyway, pin it")
    if args.action == "strike_sentence":
        words = args.text.strip()
        found = {one["text"] for one in quotes_in(report) if words == one["id"] or words in one["text"]}
        if len(found) != 1:
            raise HoufengError(f"{len(found)} sentences of the briefing match {words!r}; give an id from the listing")
        given["text"] = found.pop()
    return parse(given)


def _time(text: str) -> str:
    try:
        return datetime.fromisoformat(unicodedata.normalize("NFKC", text).strip()).isoformat()
    except ValueError:
        raise HoufengError(f"--as-of takes a time such as 2023-12-19T03:00, not {text!r}") from None


def _show(report: Report, standing: list[Correction]) -> None:
    _show_figures(report)
    for quoted in {one["id"]: one for one in quotes_in(report)}.values():
        _say(f"Sentence {quoted['id']}: {quoted['text']}  {quoted.get('url') or ''}")
    for correction in standing:
        _say(f"Correction {_described(correction)}")


def _show_figures(report: Report) -> None:
    figures = [("", field, one) for field, one in report["latest"].items() if field in FIELDS]
    for mark, field, one in figures + [("unverified: ", one["field"], one) for one in report["unverified"]]:
        _say(f"{mark}{field} {one['value']:,}  {one.get('speaker') or one.get('source') or ''}  {one.get('url') or ''}")


def _described(correction: Correction) -> str:
    parts = (correction.field, correction.value, correction.source, correction.text, correction.url)
    words = " ".join(str(part) for part in parts if part not in (None, ""))
    return f"{correction.id}: {correction.action.replace('_', ' ')} {words}"


def _say(line: str) -> None:
    """A site's text must not steer the terminal."""
    print("".join(letter if letter.isprintable() else " " for letter in line).rstrip())
