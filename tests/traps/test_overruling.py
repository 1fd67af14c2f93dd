"""What was learnt outlasts a restart, each cut can be explained, and a changed order gives it a new hearing."""

from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.controller.explain import why
from houfeng.job.folder import JobFolder
from houfeng.link import Link
from houfeng.order.load import order_from
from houfeng.order.overrides import Overrides
from houfeng.page import Page
from houfeng.scope.urls import resolve
from houfeng.traps.detector import Traps
from tests.support.jobs import tree
from tests.traps.generated import Case, a, number, run
from tests.traps.sites import chain, items


def with_a_gap():
    return chain([f"/list?page={n}" for n in range(330)], lambda n: items(n, 1) * (n >= 320), ["/item/329"])


def test_restarts_do_not_renew_the_patience(tmp_path):
    case = Case(lambda target: a(f"/list?page={number(target) + 1}"))
    for pages in range(60, 500, 60):
        status = run(tmp_path, case, limits={"pages": pages})
    assert case.wasted() < 300 and status.left_behind["trap"].count == 1


@pytest.mark.parametrize(
    "change",
    [
        {"traps": {"allow": [r"/list\?"]}},
        {"traps": {"patience": 400}},
        {"traps": {"enabled": False}, "scope": {"max_hops": 999}},
        {"overrides": [{"host": "site.test", "traps": {"patience": 400}}]},
    ],
    ids=["allow", "patience", "enabled", "override"],
)
def test_a_cut_is_explained_and_can_be_overruled(tmp_path, change):
    case = with_a_gap()
    loss = run(tmp_path, case).left_behind["trap"]
    assert "trap (pages:/list?page)" in why(JobFolder(tmp_path / "job"), loss.url)["text"]
    assert run(tmp_path, case, traps={"allow": ["/other"]}).left_behind["trap"] == loss and case.missed()
    assert not run(tmp_path, case, **change).left_behind
    assert not case.missed() and len(case.asked) == len(set(case.asked))


def test_the_hop_limit_counts_only_what_it_alone_keeps_out(tmp_path):
    case = chain([f"/{n}" for n in range(30)], lambda n: a(f"http://elsewhere.test/{n}") + f"<p>{'x' * n}</p>")
    loss = run(tmp_path, case, scope={"max_hops": 25}).left_behind["hop-limit"]
    assert (loss.count, loss.url) == (1, "http://site.test/25")
    assert not run(tmp_path, case).left_behind and not case.missed()


PIECES = [
    *"/?&=;%#.:-1 \n²٣",
    "2020-05",
    "12:30",
    "sid=",
    "a" * 9 + "1" * 9,
    "新",
    "<a href=",
    "<td>",
    "<nav>",
    ">",
    "visits",
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(texts, min_size=2, max_size=5), texts, st.sampled_from(["text/html", "text/csv", "image/png"]))
def test_no_page_or_url_raises_and_the_first_links_are_never_cut(targets, body, mime):
    site = Overrides(order_from(tree("site.test", traps={"patience": 1}), Path())).default
    traps, urls = Traps({}, lambda url: site.traps), [resolve("http://site.test/", f"/.{each}") for each in targets]
    links = [Link(url, "LL", via) for via, url in pairwise(urls)]
    assert traps.cut(links[0]) is None
    for link in links:
        page = Page(link)
        page.site, page.status, page.mime, page.body = site, 200, mime, (body + link.url).encode()
        traps.observe(page, links)
        assert " " not in (traps.cut(link) or "")
