"""Holds a user's step to its contract, so that nothing it does to a page can reach the queues or the job's files."""

import re
from copy import deepcopy
from math import isfinite
from typing import Any

from houfeng.link import Link
from houfeng.messages import Request, Response
from houfeng.outlinks import Outlinks
from houfeng.page import FILE_NAME, Page
from houfeng.status import BLOCKED, MEANING

_FIXED = (
    *("url", "host", "site", "prerequisite", "needed_by", "scratch", "started", "duration", "crawl_delay", "size"),
    *("digest", "unchanged", "archived", "archived_size", "link_count", "again", "needs"),
    *("shown", "unfinished", "outlinks"),
)
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_OURS = ("host", "content-length", "transfer-encoding")


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and not re.search("[\ud800-\udfff]", value)


def _are_headers(headers: Any, sent: bool = False) -> bool:
    return isinstance(headers, dict) and all(
        isinstance(name, str)
        and _is_text(value)
        and (not sent or (_TOKEN.fullmatch(name) and value.isprintable() and name.lower() not in _OURS))
        for name, value in headers.items()
    )


def _is_status(code: Any) -> bool:
    return isinstance(code, int) and (100 <= code <= 999 or code in MEANING)


def _is_request(request: Any) -> bool:
    return (
        isinstance(request, Request)
        and isinstance(request.method, str)
        and bool(_TOKEN.fullmatch(request.method))
        and isinstance(request.body, bytes)
        and _are_headers(request.headers, sent=True)
        and _is_text(request.referrer)
        and request.referrer.isprintable()
    )


def _is_response(response: Any) -> bool:
    return response is None or (
        isinstance(response, Response)
        and _is_status(response.status)
        and isinstance(response.body, bytes)
        and _are_headers(response.headers)
        and _is_text(response.error)
    )


def _is_number(value: Any) -> bool:
    try:
        return isfinite(value)
    except (TypeError, OverflowError):
        return False


def _is_output(appended: Any) -> bool:
    return isinstance(appended, list) and all(
        isinstance(each, tuple) and [*map(type, each)] == [str, bytes] and FILE_NAME.fullmatch(each[0])
        for each in appended
    )


_CHECKS = {
    "request": (_is_request, "a Request whose headers are single lines of text"),
    "response": (_is_response, "a Response with a status, headers of text and a body of bytes"),
    "status": (lambda code: type(code) is int and code in (0, BLOCKED), "left to page.skip and page.response"),
    "headers": (_are_headers, "a dict of text"),
    "body": (lambda body: isinstance(body, bytes), "bytes"),
    "record": (lambda record: isinstance(record, dict), "a dict"),
    "relevance": (_is_number, "a number"),
    "notes": (lambda notes: isinstance(notes, list) and all(map(_is_text, notes)), "a list of text"),
    "appended": (_is_output, "left to append"),
    **dict.fromkeys(("mime", "content_type", "error", "directives"), (_is_text, "text")),
}


class Loan:
    """A page while a user's step has it. The step sees copies of its link, request, response and outlinks."""

    def __init__(self, page: Page) -> None:
        self._page, self._before = page, page.__dict__.copy()
        self._before.pop("tree", None)  # or it would outlive `lighten`
        link: Link = page.link.copy()
        link.memo, link.attempts, link.previous = deepcopy(link.memo), page.link.attempts, page.link.previous
        page.link, page.request = link, _copy(page.request)
        page.headers, page.notes = dict(page.headers), list(page.notes)
        if page.response:
            page.response = _copy(page.response)
        found, page.outlinks = page.outlinks, Outlinks(page.outlinks.base)
        page.outlinks.groups, page.outlinks.wording = list(found.groups), found.wording
        self._added = page.outlinks.added = [link.copy() for link in found.added]
        self._known = len(self._added)

    def take_back(self) -> str:
        """Undo whatever the step may not do. Returns what it did wrong, if that is more than harmless."""
        page, before, wrong = self._page, self._before, ""
        values = page.__dict__
        fixed = [*_FIXED, "link", *(("status", "request", "response") if before.get("response") else ())]
        for name, (is_sound, wanted) in _CHECKS.items():
            if name not in fixed and (not is_sound(values[name]) if name in values else name in before):
                wrong = f"page.{name} must be {wanted}"
                fixed.append(name)
        for name in fixed:
            if name in before:
                values[name] = before[name]
            else:
                values.pop(name, None)
        page.keep, page.noindex = bool(page.keep), bool(page.noindex)
        page.request.url = page.url
        if "response" not in fixed and (made := page.response):
            page.response = Response(int(made.status), made.headers, made.body)
            page.response.error = made.error
        try:
            for link in self._added[self._known :]:
                method, body, kind = link.post or ("GET", b"", "")
                page.add_link(link.url, link.anchor, link.hops[-1], method, body, kind)
        except (AttributeError, TypeError, ValueError, IndexError):
            wrong = "links must be added by page.add_link"
        return wrong


def _copy(message: Any) -> Any:
    copy = object.__new__(type(message))
    copy.__dict__ = message.__dict__ | {"headers": dict(message.headers)}
    return copy
