"""Hasty hands, a daemon that is down, and an order that the run cannot take."""

import re

import pytest

from tests.console.steps import expect, open_tab, press, retype, save, state
from tests.support.web import Site, links, reply

SLOW = {"politeness": {"min_delay": 600}}


def test_an_error_stays_though_save_came_right_after_typing(visit, crawled):
    page = visit(f"{crawled}/lists")
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    page.get_by_role("textbox").fill("ftp://example.org/")
    press(page, "Save")
    expect(page.locator(".faulty b")).to_have_text("1")
    page.clock.run_for(1000)
    page.evaluate("() => fetch('/health')")
    assert page.locator(".verdict .bad").count() == 1


@pytest.mark.parametrize(("down", "shown"), [("**/api/**", "Runs"), ("**/findings?*", "Findings")])
def test_a_page_opened_while_the_daemon_is_down_tries_again(visit, crawled, down, shown):
    page = visit("blocklist")
    page.route(down, lambda request: request.abort())
    page.evaluate("(address) => (location.hash = address)", f"/{crawled}/{shown.lower()}")
    expect(page.locator("main")).to_contain_text("The daemon does not answer.")
    page.unroute(down)
    expect(page.locator("main")).not_to_contain_text("The daemon does not answer.")
    expect(page.locator(".tabs [aria-current]")).to_have_text(shown)


def test_a_double_click_on_pause_does_not_resume(visit, launch, endless):
    launch("clicked", endless.url, **SLOW)
    page, sent = visit("jobs/clicked"), []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data_json["action"]))
    press(page, "Pause")
    page.get_by_role("button", name="Resume").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.evaluate("() => fetch('/health')")
    assert sent == ["pause"]


def test_resume_asks_about_unsaved_edits(visit, daemon, launch, endless):
    launch("edited", endless.url, **SLOW)
    daemon.act("edited", "pause")
    page = visit("jobs/edited/order")
    retype(page, "600", "700")
    press(page, "Resume")
    expect(page.locator("dialog")).to_contain_text("unsaved changes")
    press(page, "Cancel")
    assert daemon.job("edited")["status"]["state"] in ("paused", "pausing")


def test_a_job_says_that_it_runs_on_another_order(visit, launch, endless):
    launch("drifted", endless.url, **SLOW)
    page = visit("jobs/drifted/order")
    retype(page, "seeds:", "analysis: [article]\nseeds:")
    save(page)
    page.reload()
    expect(page.locator(".unapplied")).to_contain_text(re.compile("does not follow the saved order.*analysis"))
    press(page, "Apply now")
    expect(page.locator(".unapplied")).to_be_hidden()
    expect(state(page)).to_have_text("Running")


def test_the_check_warns_of_a_change_that_continue_would_refuse(visit, daemon, launch, endless):
    launch("fixed", endless.url, until="finished", limits={"pages": 1})
    page = visit("jobs/fixed/order")
    line = retype(page, "limits:\n  pages: 1", "frontier: {strategy: best-first}\ntopic: {keywords: [a]}")
    expect(page.locator(".verdict")).to_contain_text(re.compile(f"Line {line}.*frontier.strategy.*Launch again"))
    save(page)
    press(page, "Continue")
    expect(page.locator("#toasts")).to_contain_text("Launch again")
    assert "--job" not in page.locator("body").inner_text()
    assert daemon.job("fixed")["state"] == "finished"


def test_the_log_filter_matches_what_is_on_screen(visit, launch):
    robots = reply("User-agent: *\nDisallow: /private\n", kind="text/plain")
    with Site({"/robots.txt": robots, "/": links("/private", "/missing")}) as site:
        launch("logged", site.url, until="finished")
    page = visit("jobs/logged/overview", timezone_id="Asia/Shanghai")
    open_tab(page, "Log")
    rows, box = page.locator("tbody tr"), page.get_by_label("Lines that contain")
    expect(rows).to_have_count(4)
    time = rows.filter(has_text="/missing").locator(".time").inner_text()
    box.fill("forbidden by")
    expect(rows).to_have_text([re.compile("/private")])
    box.fill("sha1")  # in each line of the file, and nowhere on screen
    expect(page.get_by_text("Nothing matches.")).to_be_visible()
    box.fill(time)
    expect(rows.filter(has_text="/missing")).to_be_visible()
