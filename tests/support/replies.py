"""What must hold of the HTTP parser for any input. The tests and the fuzzer share it."""

from houfeng import plugins
from houfeng.http.reply import Reply
from houfeng.http.session import Transcript
from houfeng.link import Link
from houfeng.messages import Response
from houfeng.order.model import Browser, CrawlOrder, Extract, Operator
from houfeng.order.overrides import Overrides
from houfeng.page import Page
from houfeng.processors.base import DEFAULTS
from houfeng.processors.content import read_response
from houfeng.processors.stage import Stage


def parse(wire, step=1 << 30):
    reply = Reply()
    for at in range(0, len(wire), step):
        reply.feed(wire[at : at + step])
    reply.end()
    return reply


def check_reply(wire, step):
    """The bytes that are kept are the bytes that came, and they read the same when they are read back."""
    reply, whole = parse(wire, step), parse(wire)
    kept = reply.head + reply.wire.read(1 << 30)
    assert reply.done and wire.startswith(reply.preamble + kept)
    assert (reply.status, reply.payload.read(1 << 30)) == (whole.status, whole.payload.read(1 << 30))
    if reply.head:
        again = parse(kept)
        assert (again.status, again.payload.read(1 << 30)) == (reply.status, reply.payload.read(1 << 30))


def extracted(wire, url, hops="L", **extract):
    """The page that these bytes make at `url`, after the built-in extract steps."""
    order = CrawlOrder(
        Operator("ops@example.org"), extract=Extract(favicon=False, **extract), browser=Browser(when="never")
    )
    page, reply = Page(Link(url, hops)), parse(wire) if isinstance(wire, bytes) else wire
    page.site, page.response = Overrides(order).default, Response(reply.status, reply.headers)
    page.response.wire = Transcript(b"", reply)
    read_response(page)
    stage = Stage("extract", [plugins.create("processors", name, order) for name in DEFAULTS["extract"]])
    for step in stage.all:
        step.state = {}
        step.start()
    stage.arrange()
    for _, work in stage.steps(page, []):
        if callable(work):
            work()
    return page
