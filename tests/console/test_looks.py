import re

from houfeng.daemon.web.console import STATIC
from tests.console.steps import expect, press

TABS = ["overview", "findings", "map", "quake", "hosts", "why", "log", "files", "changes", "order", "lists", "runs"]


def test_language_and_theme_follow_the_browser_until_they_are_switched(visit, crawled):
    page = visit(f"{crawled}/findings", locale="zh-CN", color_scheme="dark")
    expect(page.locator(".explanation")).to_have_text("所有网址已处理完毕")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    press(page, "切换深浅色")
    press(page, "English")
    expect(page.locator(".explanation")).to_have_text("No URLs are left")
    page.reload()
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_every_page_fits_a_phone_and_names_its_controls(visit, crawled):
    page = visit("alerts", locale="zh-CN", width=360)
    for address in ["jobs", "new", "blocklist", *(f"{crawled}/{tab}" for tab in TABS)]:
        page.locator("main").evaluate("(main) => main.replaceChildren()")
        page.evaluate("(address) => (location.hash = address)", f"/{address}")
        expect(page.locator("h1")).to_be_visible()
        assert page.locator("main > [role=alert]").count() == 0, address
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
        outline = page.locator("body").aria_snapshot()
        assert not re.findall(r"- (?:button|link|textbox|searchbox|combobox|checkbox|radio)(?! \")\b.*", outline), (
            address
        )
        assert not re.findall("undefined|NaN|object Object", outline), address


def test_each_phrase_has_its_chinese_and_no_more(visit):
    code = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
    used = {phrase for _, phrase in re.findall(r"""\bt\(\s*(["'])(.+?)\1\s*[,)]""", code)}
    chinese = visit("alerts").evaluate("async () => (await import('/core/language.js')).PHRASES")
    assert used == set(chinese)
    for phrase, translation in chinese.items():
        assert set(re.findall(r"{\w+}", phrase)) == set(re.findall(r"{\w+}", translation))
