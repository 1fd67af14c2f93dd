"""Couriers against mocks of the chat services, on a clock that does not wait."""

import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from houfeng.daemon.alerts.events import Event
from houfeng.daemon.alerts.messages import Writer
from houfeng.daemon.alerts.webhooks import Courier
from houfeng.daemon.home import Home
from houfeng.daemon.settings import Webhook
from tests.daemon.chats import SECRET, SERVICES, DingTalk, Feishu, Slack, WeCom
from tests.support.web import reply

HEADLINE = {
    "event": {"place": "甘肃临夏州积石山县", "magnitude": 6.2},
    "counts": {"articles": 3},
    "latest": {
        "dead": {"value": 23, "qualifier": "at_least", "speaker": "省应急厅", "as_of": "2023-12-19T03:00+08:00"}
    },
    "unverified": [{"field": "dead", "value": 3000, "url": "http://blog.example/1"}],
}
FAILED = Event("1", "job.failed", "", "quake-1", {"reason": "a & b"})


class Pauses(list):
    """Stands in for the daemon's `closing`, and notes how long each wait would have been."""

    def wait(self, seconds):
        self.append(seconds)


@pytest.fixture
def deliver(tmp_path, monkeypatch):
    monkeypatch.setenv("CHAT_SECRET", SECRET)

    def run(hook, *events):
        courier = Courier(msgspec.convert(hook, Webhook), Home(tmp_path))
        courier.pauses = Pauses()
        for event in events:
            courier.take(event)
        while courier.waiting:
            courier.deliver_next(courier.pauses)
        return courier

    return run


def briefing(changed=True):
    return Event("2", "briefing", "", "quake-1", {"run": "run", "headline": HEADLINE, "changed": changed})


@pytest.mark.parametrize("service", SERVICES)
def test_each_service_is_known_by_its_url_and_accepts_the_message(deliver, service):
    with service() as chat:
        courier = deliver(chat.hook, briefing(), briefing(changed=False))
    assert (courier.delivered, courier.error, chat.refused) == (1, "", [])
    [text] = chat.texts
    if service is Slack:
        assert "\nDead: at least 23 (as of 12-19 03:00, 省应急厅)\nUnverified, not counted - Dead: 3,000" in text
    else:
        assert "\n死亡：至少23（截至12-19 03:00，省应急厅）\n待核实，未采用 - 死亡：3,000（blog.example）" in text


@pytest.mark.parametrize(
    ("service", "spoil", "cause"),
    [
        (WeCom, lambda hook: hook | {"url": hook["url"] + "0"}, "WeCom error 93000"),
        (DingTalk, lambda hook: {"url": hook["url"]}, "DingTalk error 310000"),
        (Feishu, lambda hook: {"url": hook["url"]}, "Feishu error 19021"),
        (Slack, lambda hook: hook | {"url": hook["url"] + "0"}, "Slack error 404: no_service"),
        (WeCom, lambda hook: hook | {"format": "json"}, "set the webhook's `format`"),
    ],
)
def test_a_refusal_is_no_delivery(deliver, service, spoil, cause):
    with service() as chat:
        courier = deliver(spoil(chat.hook), FAILED)
    assert (courier.delivered, courier.dropped, len(chat.refused)) == (0, 1, 5)
    assert cause in courier.error


@pytest.mark.parametrize(
    ("service", "busy"),
    [
        (WeCom, reply('{"errcode": 45009, "errmsg": "api freq out of limit"}')),
        (DingTalk, reply('{"errcode": 410100, "errmsg": "too fast"}')),
        (DingTalk, reply("<html>Sign in to the hotel's network</html>")),
        (Feishu, reply('{"code": 11232, "msg": "frequency limited"}', status="400 Bad Request")),
        (Slack, reply("rate_limited", "Retry-After: 900", status="429 Too Many Requests")),
    ],
)
def test_a_busy_service_is_waited_for(deliver, service, busy):
    with service() as chat:
        chat.next = [busy] * 7
        courier = deliver(chat.hook, FAILED)
    assert (courier.delivered, courier.dropped, len(chat.texts)) == (1, 0, 1)
    assert courier.pauses[-1] == pytest.approx(900 if service is Slack else 64, rel=0.2)


def test_wecom_gets_the_word_file_and_its_text_once(deliver, tmp_path):
    word = tmp_path / "quake-1/run/reports/briefing/briefing.docx"
    word.parent.mkdir(parents=True)
    word.write_bytes(content := b"PK" + bytes(range(256)))
    with WeCom() as chat:
        chat.site.routes["/cgi-bin/webhook/upload_media?key=693a91f6&type=file"] = lambda request: (
            chat.site.routes["*"](request) if request.nth else reply(status="502 Bad Gateway")
        )
        deliver(chat.hook, briefing())
    assert (len(chat.texts), chat.files) == (1, [("quake-1.docx", content)])


def test_slack_is_sent_no_markup(deliver):
    with Slack() as chat:
        deliver(chat.hook, FAILED)
    assert json.loads(chat.site.requests[0].body)["mrkdwn"] is False
    assert chat.texts[0].endswith("a &amp; b")


@given(st.lists(st.text("<@>!al\n震 ", max_size=300), max_size=8), st.integers(1, 30))
def test_a_sites_words_mention_nobody_and_fit(titles, times):
    findings = [{"title": title, "url": f"http://a.example/{title * times}"} for title in titles]
    text = Writer("zh", "https://c.example/").message(Event("3", "findings", "", "路 网", {"findings": findings}))
    assert len(text.encode()) <= 2048
    assert not {"<", ">"} & set(text)
    assert text.count("\n") <= 6
    assert text.endswith("\nhttps://c.example/#/jobs/%E8%B7%AF%20%E7%BD%91/findings")
