"""Learning a list's requests and links from its first pages."""

import json
from collections import Counter

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from houfeng.browser import controls
from houfeng.browser.lists import Reply, Templates, following
from houfeng.browser.view import Control, Row, View
from houfeng.browser.wording import MAY_TURN
from houfeng.messages import Request, Response


def after(first, second):
    made = following(Request(f"http://h/{first}"), Request(f"http://h/{second}"), turns=2)
    return made and made.url.removeprefix("http://h/")


@pytest.mark.parametrize(
    ("first", "second", "third"),
    [
        ("l?p=2&size=10", "l?p=3&size=10", "l?p=4&size=10"),
        ("l?start=21&end=40", "l?start=41&end=60", "l?start=61&end=80"),
        (
            "l_02.json?_=1700000000001&r=0.53",
            "l_03.json?_=1700000000002&r=0.1234567890",
            "l_04.json?_=1700000000002&r=0.1234567890",
        ),
        ("l?p=2&r=0.5", "l?p=3&r=0.25", "l?p=4&r=0.25"),
        ("l?after=5012", "l?after=5022", None),
        ("l?before=30", "l?before=20", None),
        ("l?p=2&sign=ab", "l?p=3&sign=cd", None),
        ("next", "next", None),
    ],
)
def test_only_a_page_number_or_an_offset_is_counted_on(first, second, third):
    assert after(first, second) == third


@given(
    st.lists(st.integers(1, 10**6), min_size=4, max_size=8, unique=True),
    st.sampled_from(["a/{}.html", "#/v?id={}", "1/{}"]),
)
def test_a_template_that_is_learnt_gives_the_links_that_the_page_would(ids, form):
    records = Reply(
        Response(
            200,
            {},
            "cb(" + json.dumps({"rows": [{"id": n, "top": 1, "title": f"通知公告第{n}号"} for n in ids]}) + ");",
        )
    ).records
    links = {"http://h/" + form.format(n): f"通知公告第{n}号" for n in ids}
    templates = Templates()
    templates.learn(records, dict(list(links.items())[:3]))
    assert dict(map(templates.link, records)) == links


def test_a_record_of_another_kind_gets_no_link():
    records = [{"id": str(n), "title": f"Story {n}", "type": "text"} for n in (11, 12)]
    templates = Templates()
    templates.learn(records, {f"http://h/a/{each['id']}": each["title"] for each in records})
    assert templates.link({"id": "13", "title": "Story", "type": "text"}) == ("http://h/a/13", "Story")
    assert templates.link({"id": "13", "title": "Story", "type": "video"}) is None
    assert templates.link({"id": "13", "title": "Story", "type": "text", "outUrl": "http://x/"}) is None


@given(
    st.lists(
        st.sampled_from(
            [*'[]{}(),:"<>\0\x01é=', "<a href=", '"a":', "http://[", "<?xml ", "<html>", "\\ud800", "1", " "]
        )
    )
)
def test_any_reply_can_be_read(pieces):
    for text in ("".join(pieces), '["<a href=x>' + "".join(pieces) + '"]'):
        reply = Reply(Response(200, {}, text))
        assert all(url.startswith("http") for url in reply.anchors("http://h/"))
        assert isinstance(reply.images("http://h/"), list)


def test_headlines_with_numbers_do_not_crowd_out_a_pager():
    may_turn = regex.compile(MAY_TURN, regex.I).search
    assert all(map(may_turn, ["3", "[12]", "第3页", "›", "Load more", "下页"]))
    assert not any(map(may_turn, ["青岚县召开会议（第12345期）", "第三次会议", "2026-03-01"]))


def test_a_long_load_more_button_is_a_pager_and_no_row():
    button, headline = "Load more articles", "The county opens its new bridge"
    view = View(
        "", "", [], [], [], [Control(0, button, beside=headline)], [Row(0, button), Row(1, headline)], False, []
    )
    assert [row.text for row in controls.rows(view)] == [headline]
    assert [move.kind for move in controls.moves(view, Counter())] == ["more"]
