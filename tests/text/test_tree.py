"""A page in UTF-8 is parsed from its bytes, whatever faults they have."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.text.document import Document

MARKUP = [b"<p>", b"</p>", b'<a href="', b'">', b"<a ", b">", b"<", b"<title>", b"</title>", b"<!--", b"-->", b" "]
FAULTS = [b"\xff", b"\xe4\xb8", b"\xed\xa0\x80", b"\xc0\x80", b"\xf4\x90\x80\x80", b"\x80", "中".encode()]


def page(body):
    return Document("http://a.test/", body, "text/html", "text/html; charset=utf-8")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(MARKUP + FAULTS), max_size=14).map(b"".join))
def test_faulty_bytes_cost_no_more_text_than_decoding_them_would(body):
    mended = body.decode(errors="replace").encode()
    assert page(body).text.replace("\ufffd", "") == page(mended).text.replace("\ufffd", "")


@pytest.mark.parametrize("marks", ["\ufeff", "\ufeff" * 3, "\ufeff\r\n\ufeff", "\n\ufeff"])
def test_byte_order_marks_are_no_text(marks):
    assert page((marks + "<!doctype html><title>标题</title><p>正文").encode()).text == "正文"
