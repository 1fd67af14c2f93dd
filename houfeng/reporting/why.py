"""What became of a URL."""

from collections.abc import Callable, Iterable
from math import inf
from typing import Any

import msgspec

from houfeng import status
from houfeng.errors import HoufengError
from houfeng.frontier import records
from houfeng.frontier.queues import Queues
from houfeng.frontier.records import DONE, DROPPED, DUE, REFUSED
from houfeng.link import Link
from houfeng.processors.prefetch.robots import stored_rules
from houfeng.processors.write.records import iso_time
from houfeng.reasons import TEXTS, Reason, reason, said
from houfeng.scope.scope import Scope
from houfeng.scope.urls import normalize, target_of
from houfeng.storage import keys

_NOTES = {"cutShort": "cut-short", "lenTrunc": "cut-short", "timeTrunc": "cut-short", "nofollow": "nofollow"}
_NOTES |= {"unfinished": "unfinished", "renderCut": "render-cut", "challenge": "challenge", "blockList": "block-list"}
_RENDERING = {"rendered": "rendered", "notRendered": "not-rendered", "needsBrowser": "needs-browser"}


class Fate(msgspec.Struct):
    """One shard's record of a URL. Any shard may have refused a link to it, but only its owner knows more."""

    state: str
    causes: list[Reason]
    hops: str = ""
    via: str = ""
    seed: str = ""
    weight: int = 3  # of several shards' answers, the heaviest holds

    def __str__(self) -> str:
        return "; ".join(map(str, self.causes))


def fate(queues: Queues, scope: Scope, url: str) -> Fate:
    link = Link(url, "L")
    if (seen := queues.look_up(link)) is None:
        return _unseen(queues, scope, link)
    if seen[0] == REFUSED:
        refusal = records.read_refusal(seen[1:])
        state = "dropped" if refusal.rule == DROPPED else "refused"
        return Fate(state, [_refused(refusal.rule)], refusal.hops, refusal.via, refusal.seed, weight=2)
    if seen[0] == DONE:
        visit = records.read_visit(seen[1:])
        state, cause = _visited(visit)
        again = queues.store.get(link.key[:1] + b"a" + link.key) is not None
        causes = [cause, *_noted(visit.notes), *[reason("next-start")] * again]
        return Fate(state, causes, visit.hops, visit.via, visit.seed)
    link = queues.waiting(link.key, seen)
    if seen[0] == DUE:
        state, causes = "due", [reason("due", time=iso_time(keys.seconds_of(seen[1:])))]
    elif link.priority == -inf and link.previous:
        state, causes = "queued", [reason("queued-recrawl")]
    else:
        state, causes = "queued", [reason("queued", priority=f"{link.priority:g}")]
    if link.attempts:
        causes.append(reason("tries", count=link.attempts))
    if link.previous:
        causes.append(reason("last", _visited(link.previous)[1]))
    if held := queues.hosts.find(link.host).record.reason:
        held = said(held)
        causes.append(reason("host-given-up" if held.code == "given-up" else "host-waits", held))
    return Fate(state, causes, link.hops, link.via, link.seed)


def weightiest(fates: Iterable[Fate]) -> Fate:
    return max(fates, key=lambda each: each.weight)


def why(text: str, look_up: Callable[[str], Fate]) -> dict[str, Any]:
    """The answer to `houfeng why`. The path runs from the seed to the page that named the URL."""
    if not (url := normalize(text)):
        raise HoufengError(f"{text!r} is no http or https URL")
    path: list[str] = []
    step = found = look_up(url)
    while step.via and step.via not in path and len(path) < 100:
        path.insert(0, step.via)
        step = look_up(step.via)
    answer = {"url": url, "state": found.state, "text": str(found), "causes": msgspec.to_builtins(found.causes)}
    return answer | {"path": path} | ({} if found.state == "unseen" else {"hops": found.hops, "seed": found.seed})


def last_word(url: str, look_up: Callable[[str], Fate]) -> str:
    """What ended the way of a seed, or of the place to which it redirects."""
    for _ in range(5):
        causes = look_up(url).causes
        if causes[0].code != "redirected":
            break
        url = causes[0].values["target"]
    given_up = (cause.because.because for cause in causes if cause.code == "host-given-up" and cause.because)
    return str(next(given_up, None) or "; ".join(map(str, causes)))


def _unseen(queues: Queues, scope: Scope, link: Link) -> Fate:
    """It promises nothing: traps, the strategy and the steps have their say only when a link is found."""
    accepted, rule = scope.verdict(link)
    if not accepted:
        return Fate("unseen", [reason("unseen"), reason("unseen-out-of-scope", rule=rule)], weight=0)
    if (known := stored_rules(queues.store, link.url)) and not known.rules.allow(target_of(link.url)):
        return Fate("unseen", [reason("unseen"), reason("unseen-forbidden")], weight=1)
    return Fate("unseen", [reason("unseen"), reason("unseen-in-scope", rule=rule)], weight=0)


def _refused(rule: str) -> Reason:
    family, _, kind = rule.partition(":")
    if family in ("trap", "action"):
        return reason("trap" if family == "trap" else "acts", kind=kind)
    return reason("dropped") if rule == DROPPED else reason("out-of-scope", rule=rule)


def _visited(visit: records.Visit) -> tuple[str, Reason]:
    if visit.status == 0:
        return "included", reason("included")
    if visit.status > 0 and visit.note:
        return "fetched", reason("redirected", time=iso_time(visit.at), status=visit.status, target=visit.note)
    if visit.status > 0:
        return "fetched", reason("fetched", time=iso_time(visit.at), status=visit.status)
    values = {"detail": visit.note or status.MEANING.get(visit.status, ""), "status": visit.status}
    return (
        ("refused", Reason("skipped", values))
        if visit.status in status.DISREGARDED
        else ("failed", Reason("failed", values))
    )


def _noted(notes: str) -> list[Reason]:
    causes, others = [], []
    for note in filter(None, notes.split(",")):
        kind, _, step = note.partition(":")
        if note in _NOTES:
            causes.append(reason(_NOTES[note]))
        elif kind in _RENDERING and f"page-{step}" in TEXTS:
            causes.append(reason(_RENDERING[kind], reason(f"page-{step}")))
        elif kind in ("turns", "repeated") and step.isdecimal():
            causes.append(reason(kind, count=int(step)))
        elif kind.endswith("Error"):
            causes.append(reason("step-raised", step=step))
        else:
            others.append(note)
    return causes + [reason("noted", notes=", ".join(others))] * bool(others)
