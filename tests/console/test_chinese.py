"""Whatever the daemon says reads in Chinese, and names what to do in the console."""

import ast
import re
from pathlib import Path

import pytest

import houfeng
from houfeng.losses import KINDS
from houfeng.reasons import TEXTS
from houfeng.status import MEANING
from tests.console.steps import expect, open_tab, press
from tests.daemon.harness import order_text
from tests.support.web import Site

ENGLISH = re.compile(r"(?<![\w./`-])[A-Za-z]+ [a-z]+\b(?![._:])|--[a-z]")


def assert_chinese(place):
    expect(place).to_contain_text(re.compile("[一-鿿]"))
    assert not ENGLISH.search(place.inner_text()), place.inner_text()


@pytest.mark.parametrize(
    "fault", ["politeness: {min_delay: soon}", "limts: {pages: 1}", "frontier: {strategy: nope}", "a: b: c"]
)
def test_order_errors_read_in_chinese(visit, crawled, roads, fault):
    page = visit(f"{crawled}/order", locale="zh-CN")
    page.get_by_role("textbox").fill(order_text(roads.url).partition("politeness")[0] + fault)
    assert_chinese(page.locator(".verdict .bad"))


def test_failures_and_refusals_read_in_chinese(visit, daemon, launch):
    with Site({}) as closed:
        pass
    launch("unreached", closed.url, until="failed", retry={"attempts": 1})
    page = visit("jobs/unreached", locale="zh-CN")
    assert_chinese(page.locator(".explanation"))
    assert_chinese(page.locator(".losses"))
    open_tab(page, "主机队列")
    assert_chinese(page.locator("td.text"))
    page.locator("a.reason").click()
    assert_chinese(page.locator("p.url"))
    page.get_by_role("textbox").fill("ftp://x")
    page.keyboard.press("Enter")
    assert_chinese(page.locator("main [role=alert]"))
    for log in ("alerts", "job"):
        assert_chinese(visit(f"jobs/unreached/log?log={log}", locale="zh-CN").locator(".log"))
    page = visit("blocklist", locale="zh-CN")
    page.get_by_role("textbox").first.fill("+a.example")
    press(page, "保存")
    assert_chinese(page.locator(".verdict .bad"))


def test_each_reason_loss_and_status_has_its_chinese(visit):
    page = visit("alerts", locale="zh-CN")
    reasons = page.evaluate("async () => (await import('/core/chinese-reasons.js')).REASONS")
    assert set(reasons) == set(TEXTS)
    for code, chinese in reasons.items():
        assert set(re.findall(r"{(\w+)", chinese)) <= set(re.findall(r"{(\w+)", TEXTS[code])), code
    assert set(page.evaluate("async () => Object.keys((await import('/core/losses.js')).LOSSES)")) == set(KINDS)
    quoted = [re.sub(r"{[^}]*}", "7", text) for text in TEXTS.values()]
    assert not untranslated(page, [*quoted, *MEANING.values()])


def test_each_error_of_the_daemon_and_of_an_order_has_its_chinese(visit):
    """Each is taken from the source, with a 7 for whatever is filled in."""
    package = Path(houfeng.__file__).parent
    folders = ("daemon/jobs", "daemon/web", "order", "order/heritrix")
    messages = [
        "".join(part.value if isinstance(part, ast.Constant) else "7" for part in getattr(text, "values", [text]))
        for path in (path for folder in folders for path in (package / folder).glob("*.py"))
        if path.name not in ("heritrix.py", "sets.py", "classes.py")  # for other clients, the shell and scripts
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call) and ast.unparse(node.exc.func) != "ValueError"
        for text in node.exc.args[:1]
        if isinstance(text, ast.JoinedStr | ast.Constant)
    ]
    assert len(messages) > 50
    assert not untranslated(visit("alerts", locale="zh-CN"), messages)


def untranslated(page, texts):
    translate = "async (texts) => texts.map((await import('/core/sentences.js')).sentence)"
    return [text for text in page.evaluate(translate, texts) if ENGLISH.search(text)]
