import csv
import json
import re

from tests.console.sites import HOSTILE
from tests.console.steps import assert_inert, downloaded, expect, open_tab, press


def titled(*titles):
    return [re.compile(title) for title in titles]


def test_search_and_filters_narrow_the_findings_and_outlast_a_reload(visit, crawled):
    page = visit(f"{crawled}/findings")
    titles = page.locator(".finding h3")
    page.get_by_label("Search").fill("大桥 -爆破")
    expect(titles).to_have_text(["白鹭洲大桥建成通车"])
    expect(titles.locator("mark")).to_have_text("大桥")

    page.get_by_label("Search").fill("")
    page.get_by_label("Feature").select_option("bridge")
    expect(titles).to_have_text(titled("老码头", "白鹭洲"))
    page.get_by_label("Feature").select_option("road")  # still on offer
    page.get_by_label("Place").fill("四川")
    expect(titles).to_have_text(titled("青岚", "青岚"))
    page.reload()
    expect(page.get_by_label("Feature")).to_have_value("road")
    expect(titles).to_have_text(titled("青岚", "青岚"))

    page.get_by_label("Place").fill("")
    page.get_by_label("Feature").select_option("")
    page.get_by_label("From").fill("2024-03-04")
    page.get_by_label("To", exact=True).fill("2024-03-05")
    page.get_by_label("Sort").select_option("oldest")
    expect(titles).to_have_text(titled("望海", "红柳滩"))
    with open(downloaded(page, "CSV"), encoding="utf-8-sig") as file:
        assert {row["title"] for row in csv.DictReader(file)} == set(titles.all_inner_texts())


def test_marks_are_kept_and_exported(visit, editable):
    page = visit(f"{editable}/findings")
    for title, mark, pressed in [
        ("白鹭洲", "Right", "true"),
        ("老码头", "Wrong", "true"),
        ("红柳滩", "Right", "true"),
        ("红柳滩", "Right", "false"),
    ]:
        button = page.locator(".finding", has_text=title).get_by_role("button", name=mark)
        button.press("Enter")
        expect(button).to_have_attribute("aria-pressed", pressed)
    page.get_by_label("Mark").select_option("all")
    page.reload()
    expect(page.get_by_role("button", pressed=True)).to_have_text(["Wrong", "Right"])
    labels = map(json.loads, downloaded(page, "Labels").read_text("utf-8").splitlines())
    assert {row["title"]: row["label"] for row in labels} == {"白鹭洲大桥建成通车": 1, "老码头大桥爆破拆除": 0}


def test_hostile_text_stays_text(visit, crawled, roads):
    page = visit(f"{crawled}/findings?q=onerror")
    expect(page.locator(".finding h3")).to_contain_text(HOSTILE)
    press(page, "Snapshot")
    snapshot = page.locator("dialog .snapshot").first
    expect(snapshot).to_contain_text(HOSTILE)
    expect(snapshot).to_contain_text("示例网页脚")  # the whole page, not the article alone
    assert_inert(page)
    page.get_by_role("link", name="How was it found?").click()
    expect(page.locator(".path li").first).to_have_text(roads.url)

    open_tab(page, "Map")
    expect(page.locator(".places")).to_contain_text(HOSTILE)
    assert_inert(page)
    tags = page.evaluate(
        """async (urls) => {
          const { outLink } = await import("/core/dom.js");
          return urls.map((url) => outLink(url, "text").localName);
        }""",
        ["javascript:pwned=1", " javascript:pwned=1//http://", "data:text/html,x", "//example.org", None, roads.url],
    )
    assert tags == ["bdi"] * 5 + ["a"]


def test_the_map_moves_by_mouse_and_keys_and_follows_the_filters(visit, crawled):
    page = visit(f"{crawled}/map")
    area, heading = page.locator(".map"), page.locator(".atlas h2")
    airport, power = (page.get_by_role("button", name=name) for name in ("红柳滩机场", "望海500"))
    expect(heading).to_have_text("In view · 8")
    before, south_east = airport.bounding_box(), power.bounding_box()
    assert before["x"] < south_east["x"] and before["y"] < south_east["y"]
    assert area.locator("canvas").evaluate(
        "(canvas) => canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[3]"
    ), "the middle of China is painted as land"

    left = airport.evaluate("(marker) => parseFloat(marker.style.left)")
    page.mouse.move(60, 600)
    page.mouse.down()
    page.mouse.move(100, 600)
    page.mouse.up()
    area.press("ArrowLeft")
    expect(airport).to_have_css("left", re.compile(rf"^{int(left + 40 + 80)}\b"))
    for _ in range(4):
        area.press("+")
    expect(heading).to_have_text(re.compile("In view · [01]"))
    press(page, "Show all")
    expect(heading).to_have_text("In view · 8")

    page.get_by_label("Stage").select_option("removed")
    expect(heading).to_have_text("In view · 1")
    expect(page.locator(".marker")).to_have_accessible_name("老码头大桥爆破拆除")
