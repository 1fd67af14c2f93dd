"""Fills a page in from its response: digest, and the decoded body that the later stages read."""

from houfeng.http.content import MAX_CONTENT
from houfeng.http.sniff import sniff
from houfeng.page import Page
from houfeng.processors.write.records import digest
from houfeng.text.decode import whole_tag


def read_response(page: Page) -> None:
    response = page.response
    assert response
    page.status, page.headers = response.status, response.headers
    page.content_type = response.headers.get("content-type", "")
    if wire := response.wire:
        page.size, page.digest = wire.payload.size, digest(b"", wire.payload.blocks())
        page.body, page.mime = wire.content(listed=page.link.hops.rstrip("R").endswith(("M", "P")))
        response.body = page.body
    else:
        page.size, page.digest = len(response.body), digest(response.body)
        page.body, page.mime = whole_tag(response.body[:MAX_CONTENT]), sniff(page.content_type, response.body)
    if response.revisit:
        page.size = 0
        page.notes.append(f"duplicate:{response.revisit}")
    if response.truncated:
        page.notes.append({"length": "lenTrunc", "time": "timeTrunc"}.get(response.truncated, "cutShort"))
    if (before := page.link.previous) and before.archived:
        page.unchanged = page.status == 304 or (page.digest == before.digest and page.status == before.status)
        if page.unchanged:
            page.notes.append("duplicate:" + ("server-not-modified" if page.status == 304 else "digest"))
    if len(page.body) >= MAX_CONTENT:
        page.notes.append("readTrunc")
