"""Earlier runs, checkpoints, the schedule, limits and workers."""

import json
import re

from tests.console.sites import CHANGES, change, with_index
from tests.console.steps import downloaded, expect, open_tab, press, retype, save, state
from tests.daemon.harness import wait_for
from tests.support.web import Site, links

SLOW = {"politeness": {"min_delay": 0.2, "delay_factor": 0}, "scope": {"max_hops": 1000}}


def test_every_tab_and_download_works_for_an_earlier_run_and_runs_are_compared(visit, daemon, launch):
    old, kept, new = ({row[0]: change(*row)} for row in CHANGES[2:5])
    with Site(with_index(kept | old)) as site:
        first = launch("twice", site.url, until="finished", analysis=["article", "geo-change"], description="at first")
        site.routes.update(with_index(kept | {"x": change("食堂菜单", "某地", "03-01")} | new))
        order = daemon.get("/api/jobs/twice/order")["text"].replace("at first", "later on")
        daemon.call("PUT", "/api/jobs/twice/order", {"text": order})
        daemon.act("twice", "launch")
        daemon.reach("twice", "finished")
    [(gone, _)], [(added, _)] = old.items(), new.items()

    page = visit("jobs/twice/runs")
    page.get_by_role("row", name=first["run"]).get_by_role("link").first.click()
    expect(page.locator(".earlier")).to_contain_text("an earlier run")
    expect(page.locator(".tile strong").first).to_have_text("4")
    open_tab(page, "Findings")
    expect(page.locator("main")).to_contain_text(gone)
    expect(page.locator("main")).not_to_contain_text(added)
    page.get_by_role("searchbox").first.fill("隧道")
    expect(page.get_by_text("1 found")).to_be_visible()
    assert [json.loads(line)["title"] for line in downloaded(page, "JSONL").read_text().splitlines()] == [gone]
    press(page, "Snapshot")
    expect(page.locator("dialog")).to_contain_text("云南省丽江市")
    page.keyboard.press("Escape")
    open_tab(page, "Map")
    expect(page.locator("main")).to_contain_text("云杉坪隧道")
    open_tab(page, "Hosts")
    expect(page.get_by_role("row", name=site.host).locator("[data-title=Pages]")).to_have_text("4")
    open_tab(page, "Why?")
    page.get_by_label("URL").fill(f"{site.url}news/2.html")
    press(page, "Explain")
    expect(page.locator("main .card .badge")).to_have_text("Never seen")
    open_tab(page, "Log")
    assert "/news/2.html" not in downloaded(page, "crawl.log").read_text()
    open_tab(page, "Order")
    expect(page.locator("main pre")).to_contain_text("at first")
    open_tab(page, "Sources and words")
    expect(page.locator("main pre")).to_contain_text(site.url)
    open_tab(page, "Files")
    with page.expect_download() as warc:
        page.get_by_role("link", name=re.compile(r"\.warc\.gz")).first.click()
    assert warc.value.path().read_bytes() == next((daemon.folder / "twice" / first["run"]).glob("warcs/*")).read_bytes()

    page.get_by_role("link", name="Show the latest run").click()
    expect(page.locator(".earlier")).to_be_hidden()
    open_tab(page, "Changes")
    expect(page.get_by_role("row", name="Pages").first).to_contain_text(re.compile(r"4.*5.*\+1"))
    expect(page.get_by_role("row", name="description")).to_contain_text(re.compile("at first.*later on"))
    expect(page.get_by_role("row", name=f"{site.url}news/2.html")).to_contain_text("New")
    expect(page.get_by_role("row", name=f"{site.url}news/1.html")).to_contain_text("Changed")


def test_what_was_rendered_is_counted_by_cause(visit, daemon, launch):
    with Site({"/": links("/a"), "/a": links()}) as site:
        launch("rendered", site.url, until="finished")
    log = daemon.folder / "rendered/latest/logs/crawl.log"
    *earlier, last = log.read_text().splitlines(keepends=True)  # noted here as a render would, which needs no browser
    log.write_text("".join(earlier) + last.removesuffix("-\n") + "rendered:pager,turns:3\n")
    page = visit("jobs/rendered", locale="zh-CN")
    expect(page.locator(".renders tbody tr")).to_have_text(["已用浏览器渲染，因为它的翻页控件没有网址1"])
    page.locator(".renders a").click()
    expect(page.locator(".log tbody tr")).to_have_text([re.compile("/a.*列表翻了 3 页")])


def test_a_checkpoint_shows_its_run_and_size(visit, daemon, launch, endless):
    run = launch("copied", endless.url, **SLOW)["run"]
    page = visit("jobs/copied/runs")
    press(page, "Checkpoint")
    expect(page.get_by_text(re.compile("cp00001"))).to_be_visible()
    expect(page.get_by_role("row", name="cp00001")).to_contain_text(re.compile(rf"{run}.*\d kB"))


def test_saving_the_schedule_launches_nothing(visit, daemon, launch, roads):
    launch("nightly", roads.url, until="finished")
    page = visit("jobs/nightly/runs")

    def assert_planned():
        expect(page.locator(".explanation")).to_contain_text(re.compile(r"next launch at .*\(in \d+ (h|d)"))
        assert daemon.job("nightly")["launches"] == 1
        return daemon.job("nightly")["schedule"]["next"]

    def submit():
        with page.expect_response("**/schedule"):
            press(page, "Save")

    page.get_by_label("Hours between launches").fill("24")
    submit()
    planned = assert_planned()
    page.get_by_label("Hours between checkpoints").fill("6")
    submit()
    assert assert_planned() == planned

    page.get_by_label("Next launch").fill("2020-01-01T02:00")
    page.get_by_label("Hours between launches").fill("")
    submit()
    expect(page.locator("form [role=alert]")).to_contain_text("has passed")
    assert assert_planned() == planned
    page.get_by_label("Hours between launches").fill("24")
    submit()
    expect(page.get_by_label("Next launch")).to_have_value(re.compile(r"(?<!2020)-\d\d-\d\dT02:00"))
    assert daemon.job("nightly")["launches"] == 1
    daemon.call("PUT", "/api/jobs/nightly/schedule", {})


def test_a_job_continues_once_its_limit_is_raised(visit, daemon, launch, endless):
    run = launch("limited", endless.url, until="finished", limits={"pages": 3})["run"]
    page = visit("jobs/limited/order")
    press(page, "Continue")
    expect(page.locator("#toasts")).to_contain_text("Raise limits.pages")
    retype(page, "pages: 3", "pages: 6")
    save(page)
    press(page, "Continue")
    expect(page.locator(".explanation")).to_contain_text("limit of 6 pages")
    assert daemon.job("limited")["run"] == run
    assert len(endless.paths) == len(set(endless.paths)) == 6


def test_a_job_runs_in_several_workers(visit, daemon, launch, endless):
    run = launch("team", endless.url, **SLOW)["run"]
    page = visit("jobs/team/runs")
    page.get_by_label("Workers").fill("2")
    press(page, "Apply")
    wait_for(lambda: (daemon.folder / "team" / run / "state/split-2").exists())
    expect(state(page)).to_have_text("Running")
    open_tab(page, "Hosts")
    expect(page.get_by_role("row", name=endless.host)).to_be_visible()
    press(page, "Pause")
    expect(state(page)).to_have_text("Paused")
