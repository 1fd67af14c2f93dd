"""A revisit must not make replay tools read the earlier body by another framing."""

import pytest

from tests.support.jobs import crawl, warc_records
from tests.support.web import Site, reply

CHUNKED = [b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n0\r\n\r\n"]
PLAIN = reply("hello")


@pytest.mark.parametrize(("first", "later"), [(CHUNKED, PLAIN), (PLAIN, CHUNKED), (PLAIN, PLAIN), (CHUNKED, CHUNKED)])
def test_a_revisit_has_its_head_only_if_the_framing_is_the_same(tmp_path, first, later):
    with Site({"/": lambda request: later if request.nth else first}) as site:
        crawl(tmp_path, site.url, recrawl={"every": 0.05}, limits={"pages": 3})
    heads = {kind: [] for kind in ("revisit", "metadata")}
    for record in warc_records(tmp_path / "job"):
        heads.get(record.kind, []).append(record.block[:8])
    kept, aside = [b"HTTP/1.1"] * 2, [b""] * 2
    assert heads == ({"revisit": kept, "metadata": []} if first is later else {"revisit": aside, "metadata": kept})
