"""Digest answers, and which cookies go back."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.http.cookies import Cookies
from houfeng.http.digest import Digest, challenges
from houfeng.http.login_forms import login_form
from houfeng.order.model import Login
from houfeng.text.html import parse

NONCE, CNONCE = "7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v", "f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ"


@pytest.mark.parametrize(
    ("algorithms", "response"),
    [
        (["MD5"], "8ca523f5e9506fed4657c9700eebdbec"),
        (["MD5", "SHA-256", "SHA-3"], "753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1"),
    ],
)
def test_the_example_of_rfc_7616(monkeypatch, algorithms, response):
    monkeypatch.setattr(os, "urandom", lambda size: type("Fixed", (), {"hex": lambda: CNONCE}))
    offer = 'Digest realm="http-auth@example.org", qop="auth, auth-int", algorithm={}, nonce="{}", opaque="a\\"b"'
    header = ", ".join(['Basic realm="Digest, or not"', *(offer.format(each, NONCE) for each in algorithms)])
    offers = [given for scheme, given in challenges(header) if scheme == "digest"]
    answer = Digest.strongest(offers, "Mufasa", "Circle of Life").answer("GET", "/dir/index.html")
    [(_, given)] = challenges(answer)
    assert (given["response"], given["opaque"], given["nc"]) == (response, 'a"b', "00000001")


@pytest.mark.parametrize(
    ("attributes", "returned_to"),
    [
        ('Path="/"', {"/", "/app/x", "/other"}),
        ("Path=app", {"/app/x"}),
        ("path=./", {"/app/x"}),
        ("Path=", {"/app/x"}),
        ("Path=/; Path=/other", {"/other"}),
        ('Version=1; Path = "/app"; Domain=".a.example"; Max-Age=60', {"/app/x"}),
        ("Path=/; Secure", set()),
        ("Path=/; Expires=Thu, 01 Jan 1970 00:00:00 GMT", set()),
    ],
)
def test_a_cookies_path(attributes, returned_to):
    cookies = Cookies()
    cookies.learn("http://a.example/app/login", "a.example", f"id=1; {attributes}")
    paths = ("/", "/app/x", "/other")
    assert {path for path in paths if cookies.header(f"http://a.example{path}", "a.example")} == returned_to


PIECES = [
    *'",= \\\n\xe9',
    "Digest",
    "nonce",
    "qop",
    "auth-int",
    "algorithm",
    "SHA-256-sess",
    "userhash",
    "true",
    "opaque",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_challenge_is_answered_on_one_line_or_not_at_all(header):
    offers = [given for _, given in challenges(f"Digest nonce=a, {header}")]
    digest = Digest.strongest(offers, "安娜", "word")
    assert digest is None or b"\n" not in digest.answer("POST", "/", b"\xff").encode("latin-1")


TAGS = ["<form>", "</form>", "<select name=s>", "<option>", "<button name=b>", "<input>", "<input name=u>"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*TAGS, "<input type=password name=p>", "<input type=radio name=r checked>"])))
def test_any_form_is_posted_with_the_user_and_the_password_once(tags):
    login = Login("a.example", "安娜", "WORD")
    body = login_form(parse("".join(tags)), login).body(login, "sesame", "gb18030")
    assert (body.count(b"=%B0%B2%C4%C8"), body.count(b"=sesame")) == (1, 1)
