"""`houfeng check`: whether an order is sound, and whether URLs are in its scope."""

import argparse
import re
import sys

from houfeng.errors import HoufengError
from houfeng.link import Link
from houfeng.order.load import check_new, load_order
from houfeng.order.model import Chain
from houfeng.scope.scope import Scope
from houfeng.scope.urls import normalize


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("order", metavar="ORDER", help="YAML, XML, or Heritrix's order.xml or crawler-beans.cxml")
    parser.add_argument(
        "urls", metavar="URL", nargs="*", help="is taken as a link on the first seed, unless it is a seed"
    )
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a setting")
    parser.add_argument("--hops", type=_hop_path, help="the URLs' hop path, such as LLE: L link, E embed, R redirect")
    parser.add_argument("--via", metavar="URL", help="the page on which the URLs are found")


def run(args: argparse.Namespace) -> None:
    order = load_order(args.order, args.set, notify=lambda note: print(f"houfeng: note: {note}", file=sys.stderr))
    check_new(order)
    if order.chain != Chain() or order.analysis:
        from houfeng.processors.chain import check_chain

        check_chain(order)
    scope = Scope(order)
    urls = [_url(text) for text in args.urls]
    via = _url(args.via) if args.via else next(iter(scope.seeds), "")
    count = len(scope.seeds)
    print(f"{args.order}: valid; {count:,} seed{'s' * (count != 1)}, strategy {order.frontier.strategy}")
    seeds = set(scope.seeds)
    for url in urls:
        hops = args.hops or ("" if url in seeds else "L")
        accepted, rule = scope.verdict(Link(url, hops, via if hops else ""))
        print(f"{'in scope' if accepted else 'out of scope':<12}  {url}  (rule {rule})")


def _url(text: str) -> str:
    if url := normalize(text):
        return url
    raise HoufengError(f"{text!r} is not an http or https URL")


def _hop_path(text: str) -> str:
    if not re.fullmatch("[LERMXP]+", text.upper()):
        raise argparse.ArgumentTypeError("expected letters from L, E, R, M, X and P")
    return text.upper()
