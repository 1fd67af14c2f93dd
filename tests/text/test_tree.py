"""A page in UTF-8 is parsed from its bytes, whatever faults they and its markup have."""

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


PARTS = ["", "<!-- top -->", "<!doctype html>", "<html>", "<head>", "<title>标题</title>", "</head>", "<body class=a>"]


@pytest.mark.parametrize("marks", ["\ufeff", "\ufeff" * 3, "\ufeff\r\n\ufeff", "\n\ufeff"])
@pytest.mark.parametrize("at", range(1, len(PARTS) + 1))
def test_byte_order_marks_are_no_text(marks, at):
    read = page("".join([*PARTS[:at], marks, *PARTS[at:], "<p>正文"]).encode())
    assert (read.title, read.text, read.tree.find("body").get("class")) == ("标题", "正文", "a")


@pytest.mark.parametrize(
    ("markup", "title", "text"),
    [
        ("Notice: x<html><head><title>T</title></head><body><p>a", "T", "Notice: x\na"),
        ("<head><img src=pixel><title>T</title></head><p>a", "T", "a"),
        ("<title>T</title><p>a</p><html><head><title>Included</title></head><p>b", "T", "a\nb"),
        ("<p>a<svg><title>Share</title></svg>", "", "a\nShare"),
        ("<svg><title>Share</title></svg><title>T</title><p>a", "T", "Share\na"),
        ("<p>a</p><iframe src=x><a href=x>Get a browser</a></iframe>b", "", "a\nb"),
        ("<p>a</p><noframes><p>No frames</noframes><noembed><b>No film</b></noembed>b", "", "a\nb"),
    ],
)
def test_the_title_and_markup_for_older_browsers_are_no_part_of_the_text(markup, title, text):
    read = page(markup.encode())
    assert (read.title, read.text) == (title, text)
    assert read.prose == text.replace("Share", "").strip()
