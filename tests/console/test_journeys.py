"""From an empty form to results, with nothing but the browser."""

import json
import re
import zipfile

from tests.console.sites import HOSTILE, quake_news
from tests.console.steps import assert_inert, downloaded, expect, open_tab, press, retype, save, state
from tests.support.web import Site


def create(page, name, template, seed, **typed):
    page.get_by_role("link", name="New job").click()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("radio", name=re.compile(f"^{template}")).check()
    page.get_by_label("Your contact").fill("ops@example.org")
    page.get_by_label("Seeds").fill(seed)
    for label, text in typed.items():
        page.get_by_label(label).fill(text)
    press(page, "Create")
    expect(page.get_by_text("No problems found.")).to_be_visible()
    assert re.findall(r"^  - (http.*)", page.get_by_role("textbox").input_value(), re.M) == [seed]  # and no real site


def test_from_a_new_order_to_findings_and_the_map(visit, roads):
    page = visit("jobs")
    create(page, "roads", "Geographic changes", roads.url)

    line = retype(page, "min_delay: 2s", "min_dely: 0")
    expect(page.locator(".faulty b")).to_have_text(str(line))
    expect(page.locator(".faulty em")).to_contain_text("min_delay")
    with page.expect_response(lambda reply: reply.request.method == "PUT" and reply.status == 422):
        press(page, "Save")
    expect(page.get_by_text("Unsaved changes")).to_be_visible()
    retype(page, "min_dely: 0", "delay_factor: 0\n  min_delay: 0")
    save(page)
    expect(page.locator(".faulty")).to_have_count(0)

    press(page, "Launch")
    expect(state(page)).to_have_text("Finished")
    open_tab(page, "Findings")
    expect(page.locator(".finding")).to_have_count(9)
    open_tab(page, "Map")
    expect(page.get_by_text("8 on the map")).to_be_visible()  # two reports tell of one road
    expect(page.locator(".places article", has_text="青岚高速")).to_contain_text("2 reports")
    page.get_by_role("button", name="红柳滩机场正式通航").click()
    expect(page.locator(".places article")).to_have_text([re.compile("甘肃省酒泉市CompletedAirport")])
    assert len(json.loads(downloaded(page, "GeoJSON").read_bytes())["features"]) == 8


def test_from_a_new_order_to_a_downloaded_briefing(visit):
    with Site(quake_news()) as site:
        page = visit("jobs")
        event = {"Origin time": "2024-03-02T06:10", "Epicentre": "云南省大理州漾濞县", "Magnitude": "6.4"}
        create(page, "地震", "Earthquake", site.url, **event)
        retype(page, "interval: 5m", "interval: 1s")
        retype(page, "min_delay: 2s", "delay_factor: 0\n  min_delay: 0")
        save(page)
        press(page, "Launch")
        expect(page.locator("#tab-quake")).to_be_visible()
        open_tab(page, "Earthquake")

        expect(page.locator(".tile", has_text="Dead").locator("strong")).to_have_text("28")
        page.get_by_role("img", name="Dead").press("ArrowLeft")
        expect(page.locator(".chart", has_text="Dead").locator(".readout")).to_have_text("As reported1203-02 09:00")
        theme = page.locator(".timeline details", has=page.get_by_title("死亡", exact=True))
        theme.locator("summary").click()
        expect(theme.get_by_role("link", name=HOSTILE).first).to_be_visible()
        assert_inert(page)

        with zipfile.ZipFile(downloaded(page, "Word")) as word:
            assert "28人死亡" in word.read("word/document.xml").decode()
        with page.expect_popup() as popup:
            page.get_by_role("link", name="Read the briefing").click()
        expect(popup.value.locator("h1")).to_contain_text("漾濞")
        assert_inert(popup.value)
        press(page, "Stop")
