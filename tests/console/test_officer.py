"""The duty officer's night: from an alert to a corrected briefing in Word and in four chat groups."""

import io
import json
import re
import zipfile
from contextlib import ExitStack

import pytest

from tests.console.steps import downloaded, expect, open_tab, press
from tests.daemon.chats import SECRET, SERVICES
from tests.daemon.harness import Served, order_text, wait_for
from tests.daemon.quakes import cenc
from tests.quake.jishishan import EVENT, STRUCK, TENTS, news_site, publish
from tests.support.web import Site, reply

ROUNDS = {"interval": 1}


@pytest.fixture
def world():
    with ExitStack() as stack:
        news, feed = stack.enter_context(news_site("official")), stack.enter_context(Site({"/": reply("[]")}))
        yield news, feed, [stack.enter_context(service()) for service in SERVICES]


@pytest.fixture
def daemon(browser, world, tmp_path):
    news, feed, chats = world
    (tmp_path / "response").mkdir()
    placeholder = {"time": "2000-01-01T00:00+08:00", "place": "北京市"}
    (tmp_path / "response/order.yaml").write_text(order_text(news.url, event=placeholder, rounds=ROUNDS))
    settings = {
        "feeds": [{"url": feed.url, "template": "response", "every": 0.5}],
        "webhooks": [chat.hook | {"language": "zh"} for chat in chats],
    }
    with Served(tmp_path, settings, environment={"CHAT_SECRET": SECRET}) as served:
        yield served


def words_of(file):
    with zipfile.ZipFile(file) as word:
        return re.sub("<[^>]*>", "", word.read("word/document.xml").decode())


def tile(page, name):
    return page.locator(".tile", has_text=name)


def decide(page, verb, **typed):
    dialog = page.get_by_role("dialog")
    for label, text in typed.items():
        dialog.get_by_label(label, exact=True).fill(text)
    press(dialog, verb)
    expect(dialog).to_have_count(0)


def test_from_cencs_feed_through_a_rumour_and_a_correction_to_word_and_the_chats(visit, daemon, world):
    news, feed, chats = world

    def all_hear(*words):
        wait_for(lambda: all(chat.texts and all(word in chat.texts[-1] for word in words) for chat in chats))

    entry = cenc("CC2023", 6.2, STRUCK.timestamp(), "甘肃临夏州积石山县", at=(102.79, 35.7))
    feed.routes["/"] = reply(f"({json.dumps({'shuju': [entry]})})")
    page = visit("alerts", locale="zh-CN")
    expect(page.locator("tr", has_text="甘肃临夏州积石山县").locator(".badge")).to_have_text("运行中")
    page.get_by_role("link", name=re.compile("^quake-")).click()
    all_hear("死亡：23")
    assert all("甘肃临夏州积石山县发生6.2级地震" in chat.texts[0] for chat in chats)

    publish(news, "rumour", "mistaken")  # the rumour is seen through; the transposed digits cannot be
    expect(tile(page, "死亡").locator("strong")).to_have_text("32")
    expect(page.get_by_text("报道 3 篇")).to_be_visible()
    all_hear("死亡：32")
    press(tile(page, "死亡"), "剔除")
    decide(page, "剔除", 值班员="马值班", 理由="数字颠倒")
    expect(tile(page, "死亡").locator("strong")).to_have_text("23")
    press(page, "指定数字")
    page.get_by_label("项目").select_option("injured")
    decide(page, "指定", 数量="１０５", 来源="县抗震救灾指挥部")

    word = words_of(downloaded(page, "Word"))
    assert all(text in word for text in ("23人死亡", "105人受伤", "县抗震救灾指挥部", "马值班", "数字颠倒"))
    assert re.findall(".{5}32人死亡", word) == ["剔除数字：32人死亡"]
    all_hear("死亡：23", "受伤：105", "县抗震救灾指挥部", "值班员指定")
    wait_for(lambda: "105人受伤" in words_of(io.BytesIO(chats[0].files[-1][1])))
    assert not any("死亡：300" in line[:6] for chat in chats for text in chat.texts for line in text.splitlines())
    assert [chat.refused for chat in chats] == [[]] * 4

    name = daemon.get("/api/alerts")["quakes"][0]["job"]
    daemon.act(name, "stop")
    daemon.reach(name, "stopped")
    daemon.act(name, "start")
    publish(news, "wild")
    expect(page.locator(".unverified")).to_contain_text("48,000")
    expect(page.locator(".tile strong")).to_contain_text(["23", "105"])
    press(page.locator(".corrections li", has_text="剔除数字"), "撤销")
    expect(tile(page, "死亡").locator("strong")).to_have_text("32")
    press(page.locator(".corrections li", has_text="指定："), "撤销")
    expect(tile(page, "受伤").locator("strong")).to_have_text("96")
    press(page.locator(".unverified li", has_text="48,000"), "确认")
    decide(page, "确认")
    expect(tile(page, "受伤")).to_contain_text(re.compile("48,000.*值班员已核实"))


def test_a_response_starts_from_a_form_and_its_place_is_corrected(visit, daemon, world):
    news = world[0]
    page = visit("alerts")
    page.get_by_role("link", name="Start a response").click()
    expect(page.get_by_label("Copy a job")).to_have_value("response")
    page.get_by_label("Origin time").fill("2099-01-01T00:00")
    page.get_by_label("Epicentre").fill("云南省景谷县")
    page.get_by_label("Magnitude").fill("62")
    press(page, "Create and launch")
    expect(page.locator("form [role=alert]")).to_have_text("Magnitude must be a number from 0 to 10.")
    page.get_by_label("Magnitude").fill("７。２级")
    press(page, "Create and launch")
    expect(page.locator("form [role=alert]")).to_contain_text("lies in the future")
    page.get_by_label("Origin time").fill(f"{STRUCK:%Y-%m-%dT%H:%M}")
    press(page, "Create and launch")

    expect(page.locator("h2.large")).to_have_text("云南省景谷县 M7.2")
    expect(page.locator("main .notice.bad")).to_contain_text("No report on this earthquake has been found")
    assert "No report on this earthquake" in daemon.get("/health")["warnings"][0]
    wait_for(lambda: all("尚未找到" in "".join(chat.texts) for chat in world[2]))
    del news.routes["/official.html"]  # so that only the archive has it
    press(page, "Check the event")
    decide(page, "Save", Epicentre=EVENT["place"], Magnitude="6.2")
    expect(tile(page, "Dead").locator("strong")).to_have_text("23")
    expect(page.locator("main .notice.bad")).to_have_count(0)
    assert daemon.get("/health")["warnings"] == []

    page.get_by_label("Theme word", exact=True).fill("大河家镇")
    press(page, "Add")
    expect(page.get_by_role("button", name="Remove 大河家镇")).to_be_visible()
    assert "大河家镇" in [theme["word"] for theme in json.loads(downloaded(page, "JSON").read_bytes())["themes"]]
    press(page.locator(".quotes li", has_text=TENTS).first, "Strike")
    decide(page, "Strike")
    assert TENTS not in json.dumps(json.loads(downloaded(page, "JSON").read_bytes())["summary"], ensure_ascii=False)

    open_tab(page, "Findings")
    press(page, "Wrong")
    expect(page.get_by_role("button", name="Wrong", pressed=True)).to_be_visible()
    open_tab(page, "Earthquake")
    expect(page.get_by_text("No report gives a total of casualties yet.")).to_be_visible()
    press(page.locator(".corrections li", has_text="Marked Wrong"), "Undo")
    expect(tile(page, "Dead").locator("strong")).to_have_text("23")
