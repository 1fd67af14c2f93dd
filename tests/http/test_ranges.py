"""A body that comes in parts."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.http.ranges import Parts
from tests.support.jobs import crawl, warc_records
from tests.support.replies import parse
from tests.support.web import Site, reply

DATA = bytes(range(250)) * 4


def part(start, size, tag='"1"', total=None):
    data = DATA[start : start + size]
    span = f"Content-Range: bytes {start}-{start + len(data) - 1}/{total or len(DATA)}"
    return reply(data, span, f"ETag: {tag}", status="206 Partial" if data else "416 No", kind="video/mp4")


def start_of(request):
    return int(re.sub(r"\D", "", request.headers.get("range", "0")))


@pytest.mark.parametrize(
    ("answer", "size", "truncated"),
    [
        (lambda r: part(start_of(r), 400), 1000, None),
        (lambda r: part(start_of(r), 400, total="*"), 1000, None),
        (lambda r: reply(DATA, kind="video/mp4") if start_of(r) else part(0, 400), 1000, None),
        (lambda r: part(0, 400), 400, "unspecified"),
        (lambda r: part(start_of(r), 400, f'"{start_of(r)}"'), 400, "unspecified"),
    ],
    ids=["by range", "of unknown length", "then whole", "always the first", "changing"],
)
def test_it_is_archived_whole_or_marked(tmp_path, answer, size, truncated):
    with Site({"/": answer}) as site:
        crawl(tmp_path, site.url)
    [record] = [r for r in warc_records(tmp_path / "job") if r.kind == "response" and r.url == site.url]
    stored = parse(record.block)
    assert (stored.status, stored.payload.read(9999)) == (200, DATA[:size])
    assert record.headers.get("WARC-Truncated") == truncated and site.requests[2].headers["if-range"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 1100), st.integers(1, 700)), min_size=1, max_size=9))
def test_parts_in_any_order_give_only_the_bodys_own_start(spans):
    first, *others = (parse(part(start, size)) for start, size in [(spans[0][0] % 1000, spans[0][1]), *spans])
    parts = Parts(first, 0, None)
    for other in others:
        parts.add(other)
    joined = parts.whole.payload.read(9999)
    assert DATA.startswith(joined) and parts.whole.done == (joined == DATA)
