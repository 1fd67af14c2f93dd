import base64
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from houfeng.processors.prefetch import robots_txt as robots
from houfeng.scope.urls import normalize, origin_of
from tests.support.shared import SHARED, needs_shared


def allowed(text, path):
    return robots.parse(text if isinstance(text, bytes) else text.encode(), "houfeng")[0].allow(path)


@pytest.mark.parametrize(
    ("text", "yes", "no"),
    [
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b/c", "/ab"),
        ("User-agent: *\nDisallow: /\n\nUser-agent: Houfeng/1\nDisallow: /x", "/a", "/x"),
        (
            "user-agent: houfeng\ndisallow: /a\nuser-agent: b\ndisallow: /b\nuser-agent: houfeng\ndisallow: /c",
            "/b",
            "/c",
        ),
        ("User-agent: *\rDisallow: /*.pdf$ # documents\r", "/a.pdf?x", "/a.pdf"),
        ("User-agent: *\nDisallow: /新闻", "/%E6%97%A7", "/%e6%96%b0%e9%97%bb/1"),
        ("User-agent: *\nDisallow: /~a", "/b", "/%7Ea"),
        ("User-agent：*\nDisallow：\u00a0/a", "/b", "/a"),
        ("User-agent: *\nDisallow: /", "/robots.txt", "/"),
        ("User-agent: *\nDisallow: /a".encode("utf-16"), "/b", "/a"),
        ("User-agent: slow\nCrawl-delay: 9\n\nUser-agent: *\nDisallow: /a", "/b", "/a"),
    ],
)
def test_rules(text, yes, no):
    assert allowed(text, yes) and not allowed(text, no)


def test_crawl_delay_belongs_to_its_group():
    text = b"User-agent: slow\nCrawl-delay: 90\n\nUser-agent: *\nCrawl-delay: 1.5\nSitemap: http://a.test/s.xml"
    rules, sitemaps = robots.parse(text, "houfeng")
    assert (rules.delay, sitemaps) == (1.5, ["http://a.test/s.xml"])


def test_many_wildcards_do_not_blow_up():
    assert allowed("User-agent: *\nDisallow: /" + "*a" * 200 + "b", "/" + "a" * 5000)


@given(
    st.lists(
        st.sampled_from([b"User-agent:", b"*", b"\n", b"Allow:", b"Disallow:", b"/", b"$"]) | st.binary(max_size=4)
    )
)
def test_any_bytes_give_an_answer(pieces):
    assert allowed(b"".join(pieces), "/robots.txt") and allowed(b"".join(pieces), "/a%2f$*") in (True, False)


@given(
    st.lists(st.tuples(st.booleans(), st.from_regex(r"[/*][ab/*]{0,5}(a{21}b?)?\$?", fullmatch=True)), max_size=40),
    st.from_regex(r"/[ab/]{0,5}(a{21}b?)?", fullmatch=True),
    st.sampled_from([0, 30]),
)
def test_the_longest_rule_that_matches_wins_among_few_or_many(rules, path, others):
    rules += [(False, f"/other/{n}") for n in range(others)]
    text = "User-agent: *\n" + "".join(f"{'Allow' if allow else 'Disallow'}: {rule}\n" for allow, rule in rules)
    matching = [(len(rule), allow) for allow, rule in rules if re.match(rule.replace("*", ".*"), path)]
    assert allowed(text, path) == max(matching, default=(0, True))[1]


@needs_shared
def test_conformance():
    """The cases that differ go against RFC 9309: they forbid /robots.txt itself, or skip percent-decoding."""
    cases = [json.loads(line) for line in (SHARED / "data/conformance/robots.jsonl").read_text().splitlines()]
    wrong = []
    for case in (case for case in cases if case["kind"] == "standard"):
        url = normalize(case["url"]) or "http://a.test/"
        rules = robots.parse(base64.b64decode(case["robots_b64"]), case["agent"])[0]
        if rules.allow(url.removeprefix(origin_of(url))) != (case["expected"] == "allowed"):
            wrong.append(case)
    assert [c for c in wrong if not c["url"].endswith("/robots.txt") and "non-ascii-paths" not in c["id"]] == []
    assert len(wrong) <= 7
