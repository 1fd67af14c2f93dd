"""The editor's loop: marks, corrections, shared filters and downloads, and retraining."""

import csv
import json
import re

import pytest

from tests.console.sites import change, with_index
from tests.console.steps import downloaded, expect, open_tab, press
from tests.daemon.harness import order_text
from tests.findings.conftest import Job
from tests.findings.test_marks import report
from tests.support.web import Site


def rows(page):
    with open(downloaded(page, "CSV"), encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def points(page):
    return [feature["properties"] for feature in json.loads(downloaded(page, "GeoJSON").read_bytes())["features"]]


def entry(page, text):
    return page.locator(".places > article", has_text=text)


@pytest.fixture(scope="module")
def crowded(daemon, roads):
    """A job with 60 roads in one county, and a bridge with a history."""
    daemon.create("crowded", order_text(roads.url, analysis=["geo-change"]))
    run = Job(daemon.folder / "crowded" / "20240101000000")
    run.create()
    run.add(*(report(f"road{n}", "平武", name=f"龙安{n}号公路", day="2024-02-01") for n in range(60)))
    bridge = {"name": "望江大桥", "feature": "bridge"}
    run.add(report("plan", "宜昌", "planned", "2021-05-01", **bridge, date="2024"))
    run.add(report("start", "宜昌", "started", "2022-01-10", **bridge, date="2021-12-28"))
    run.add(*(report(f"open{n}", "宜昌", day="2024-06-01", **bridge) for n in range(2)))
    (daemon.folder / "crowded" / "latest").symlink_to(run.path.name)
    return "jobs/crowded"


def test_a_finding_marked_wrong_on_the_map_leaves_it_and_the_downloads(visit, editable):
    page = visit(f"{editable}/map")
    press(entry(page, "白鹭洲"), "Right")
    expect(entry(page, "白鹭洲").get_by_role("button", pressed=True)).to_have_text("Right")
    press(entry(page, "老码头"), "Wrong")
    expect(page.locator(".atlas h2")).to_have_text("In view · 7")
    marks = {point["title"]: point["mark"] for point in points(page)}
    assert len(marks) == 7 and marks["白鹭洲大桥建成通车"] == "right" and "老码头大桥爆破拆除" not in marks

    press(page, "Marked wrong and left out: 1")
    expect(page.locator(".marker")).to_have_count(1)
    expect(page.locator(".marker")).to_have_accessible_name("老码头大桥爆破拆除")
    assert [(row["title"], row["mark"]) for row in rows(page)] == [("老码头大桥爆破拆除", "wrong")]
    press(entry(page, "老码头"), "Wrong")
    expect(page.get_by_text("Nothing matches.")).to_be_visible()


def test_a_finding_is_marked_and_corrected_from_its_snapshot(visit, editable):
    page = visit(f"{editable}/findings?q=白鹭洲")
    press(page, "Snapshot")
    press(page.locator(".drawer"), "Right")
    expect(page.locator(".finding .right")).to_have_attribute("aria-pressed", "true")
    press(page.locator(".drawer"), "Edit")
    form = page.locator(".correction")
    form.get_by_label("Name of the feature").fill("白鹭洲<b>特大桥")
    for place, refusal in [("朝阳区", "write which"), ("无此地", "not in the gazetteer")]:
        form.get_by_label("Place").fill(place)
        press(form, "Save")
        expect(form.get_by_role("alert")).to_contain_text(refusal)
    form.get_by_label("Place").fill("秭归县茅坪镇")
    press(form, "Save")
    for tags in (".drawer .tags", ".finding .tags"):
        expect(page.locator(tags)).to_contain_text("白鹭洲<b>特大桥湖北省宜昌市秭归县茅坪镇Corrected")
    page.keyboard.press("Escape")

    open_tab(page, "Map")
    press(entry(page, "秭归县茅坪镇"), "Edit")
    form.get_by_label("Longitude, latitude").fill("110.98，30.83")
    press(form, "Save")
    expect(form).to_be_hidden()
    (point,) = points(page)
    assert (point["geo_change.name"], point["geo_change.longitude"], point["mark"]) == (
        "白鹭洲<b>特大桥",
        110.98,
        "right",
    )
    press(entry(page, "白鹭洲"), "Edit")
    press(form, "Undo corrections")
    expect(entry(page, "白鹭洲")).not_to_contain_text("秭归")


def test_refusals_are_in_chinese(visit, editable):
    page = visit(f"{editable}/findings?q=白鹭洲", locale="zh-CN")
    press(page, "按标记重新训练")
    expect(page.locator("dialog").get_by_role("alert")).to_contain_text("两种各需至少 5 条")
    page.keyboard.press("Escape")
    press(page, "更正")
    page.locator(".correction").get_by_label("地点").fill("朝阳区")
    press(page, "保存")
    expect(page.locator("dialog").get_by_role("alert")).to_contain_text("可能是：北京市朝阳区")


def test_findings_and_map_share_their_filters_and_hide_reposts(visit, crawled):
    page = visit(f"{crawled}/findings")
    for place in ("Sichuan", "四川绵阳", "四川省平武县"):
        page.get_by_label("Place").fill(place)
        assert [row["title"][:2] for row in rows(page)] == ["青岚", "青岚"]  # at once, before the search is made
    open_tab(page, "Map")
    expect(page.get_by_label("Place")).to_have_value("四川省平武县")
    assert [row["reports"] for row in rows(page)] == ["2"]
    page.get_by_label("Hide reposts").check()
    open_tab(page, "Findings")
    expect(page.locator(".finding")).to_have_count(1)
    page.reload()
    assert len(points(page)) == 1
    press(page, "Clear filters")
    expect(page.locator(".finding")).to_have_count(9)


@pytest.mark.parametrize("tab", ["findings", "map"])
def test_a_download_follows_the_filters_after_a_failed_search(visit, crawled, tab):
    page = visit(f"{crawled}/{tab}")
    page.route(re.compile(r"/api/.*/findings\?"), lambda route: route.abort())
    page.get_by_label("Place").fill("甘肃")
    expect(page.locator("main").get_by_role("alert")).to_be_visible()
    expect(page.locator(".finding, .marker")).to_have_count(0)
    assert [row["title"] for row in rows(page)] == ["红柳滩机场正式通航"]

    page = visit(f"{crawled}/{tab}?since=soon")
    expect(page.locator("main").get_by_role("alert")).to_contain_text("is no date")
    expect(page.locator(".downloads [aria-disabled=true]")).to_have_count(3)


def test_dates_filter_by_the_date_that_is_shown(visit, crowded):
    page = visit(f"{crowded}/findings?since=2021-12-01&until=2021-12-31")
    expect(page.locator(".finding .meta bdi")).to_have_text(["2021-12-28", "reported 2022-01-10", "news.test"])
    open_tab(page, "Map")
    expect(page.locator(".places .meta bdi").first).to_have_text("2021-12-28")
    page.get_by_label("From").fill("2022-01-01")
    page.get_by_label("To", exact=True).fill("2022-01-31")
    expect(page.get_by_text("Nothing matches.")).to_be_visible()


def test_every_change_in_a_ring_and_every_report_opens_on_a_phone(visit, crowded):
    page = visit(f"{crowded}/map", width=360, has_touch=True)
    page.get_by_role("button", name="60 here").tap()
    expect(page.locator(".places > article").first).to_be_in_viewport()
    page.set_viewport_size({"width": 360, "height": 740})  # as when the address bar comes back
    press(page, "Show more (10 left)")
    expect(page.locator(".atlas h2")).to_have_text("Here · 60")
    expect(page.locator(".places > article")).to_have_count(60)

    page.get_by_role("button", name="望江大桥").tap()
    page.get_by_text("4 reports").tap()
    steps = ["Planned2021-05-01", "Started2021-12-28", "Completed2024-06-01"]
    expect(page.locator(".step > .row")).to_have_text(steps)
    assert len({link.get_attribute("href") for link in page.locator(".step a").all()}) == 4
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press(page.locator(".step li").last, "Snapshot")
    expect(page.locator(".drawer .url")).to_have_text("http://news.test/open1")
    press(page.locator(".drawer"), "Wrong")
    page.keyboard.press("Escape")
    expect(page.locator(".step li")).to_have_count(3)
    expect(page.locator(".step li").last).to_be_visible()  # the marker is still chosen, and its history open


def test_the_classifier_is_retrained_from_the_marks_and_applied_on_agreement(visit, daemon):
    names = ["青岚", "白沙", "红岩", "望江", "云杉", "金桥", "龙泉", "松岭"]
    titles = [f"{name}{what}" for name in names for what in ("高速公路正式通车", "变电站建成投运")]
    with Site(with_index({title: change(title, "四川省绵阳市", "03-01") for title in titles})) as site:
        daemon.create("learner", order_text(site.url, analysis=["article", "geo-change"]))
        daemon.act("learner", "start")
        daemon.reach("learner", "finished")
    page = visit("jobs/learner/findings")
    press(page, "Retrain from marks")
    expect(page.locator("dialog").get_by_role("alert")).to_contain_text("mark")
    page.keyboard.press("Escape")
    for title in titles:
        card = page.locator(".finding", has=page.get_by_role("heading", name=title))
        press(card, "Right" if "高速" in title else "Wrong")
        expect(card.get_by_role("button", pressed=True)).to_have_count(1)

    order = daemon.folder / "learner" / "order.yaml"
    before = order.read_text("utf-8")
    press(page, "Retrain from marks")
    expect(page.locator("dialog tbody tr").first).to_have_text(re.compile(r"Precision50%(100|[6-9]\d(\.\d)?)%"))
    press(page, "Keep the present one")
    assert order.read_text("utf-8") == before
    press(page, "Retrain from marks")
    press(page, "Use the retrained one")
    expect(page.get_by_text("The next run uses the new classifier.")).to_be_visible()
    assert (order.parent / re.search(r"filter-\w+\.json", order.read_text("utf-8"))[0]).is_file()
