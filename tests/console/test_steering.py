import re

from tests.console.steps import downloaded, expect, open_tab, press, retype, save, state
from tests.daemon.harness import order_text, wait_for


def test_a_job_is_watched_steered_and_deleted(visit, daemon, endless):
    daemon.create("live", order_text(endless.url, politeness={"min_delay": 0.1}, scope={"max_hops": 1000}))
    page = visit("jobs")
    press(page.get_by_role("row", name="live"), "Launch")
    page.get_by_role("link", name="live").click()
    expect(state(page)).to_have_text("Running")
    expect(page.locator(".chart .readout b").first).to_have_text(re.compile(r"[1-9]"))

    open_tab(page, "Order")
    retype(page, "min_delay: 0.1", "min_delay: 600\n  max_delay: 600")
    page.keyboard.press("Control+s")
    expect(page.get_by_text("Saved, and applied to the running job.")).to_be_visible()
    open_tab(page, "Hosts")
    expect(page.get_by_role("row", name=endless.host)).to_contain_text(re.compile(r"Snoozed.*Politeness.*in \d+ min"))
    expect(page.locator(".explanation")).to_contain_text(f"Waiting for {endless.host}")
    page.locator("a.reason").click()
    expect(page.locator("main .card")).to_contain_text("Queued with priority")

    open_tab(page, "Log")
    page.get_by_label("Lines that contain").fill("robots.txt 3")
    expect(page.get_by_text("Nothing matches.")).to_be_visible()
    page.get_by_label("Lines that contain").fill("robots.txt")
    expect(page.locator("tbody tr")).to_have_text([re.compile("robots.txt404")])
    assert endless.url in downloaded(page, "crawl.log").read_text()

    open_tab(page, "Runs")
    page.get_by_label("Hours between checkpoints").fill("12")
    press(page, "Save")
    wait_for(lambda: daemon.job("live")["schedule"]["checkpoint_every"] == 12 * 3600)
    press(page, "Pause")
    expect(state(page)).to_have_text("Paused")
    press(page, "Checkpoint")
    expect(page.get_by_text("cp00001")).to_be_visible()
    press(page, "Stop")
    expect(page.get_by_role("button", name="Launch from here")).to_be_visible()

    press(page, "Delete")
    page.keyboard.press("Enter")  # on Cancel
    expect(page.locator("dialog")).to_have_count(0)
    assert daemon.job("live")["state"] == "stopped"
    press(page, "Delete")
    press(page.locator("dialog"), "Delete")
    expect(page.locator("h1")).to_have_text("Jobs")
    assert not (daemon.folder / "live").exists()


def test_sources_and_dictionaries_are_checked_and_saved(visit, daemon, roads):
    event = {"time": "2024-03-02T06:10+08:00", "place": "云南省漾濞县"}
    daemon.create("words", order_text(roads.url, event=event))
    page = visit("jobs/words/lists")
    retype(page, roads.url, f"{roads.url}\n{roads.url}more/")
    save(page)
    assert (daemon.folder / "words/seeds.txt").read_text().split() == [roads.url, f"{roads.url}more/"]

    page.get_by_text("Theme dictionary").click()
    expect(page.get_by_role("textbox", name="Theme dictionary")).to_be_visible()
    line = retype(page, "<MainWord>死亡</MainWord>", "<MainWord>死亡</Main>")
    press(page, "Save")
    press(page, f"Line {line}")
    expect(page.locator(".faulty b")).to_have_text(str(line))
    assert not (daemon.folder / "words/dictionary.xml").exists()
    retype(page, "</Main>", "</MainWord><SameWord>殒命于此</SameWord>")
    save(page)
    assert "殒命于此" in (daemon.folder / "words/dictionary.xml").read_text("utf-8")


def test_edits_are_neither_lost_nor_overwritten_unasked(visit, daemon):
    page = visit("blocklist")
    box = page.get_by_role("textbox")
    box.fill("blocked.example\nnot a site")
    press(page, "Save")
    expect(page.locator(".faulty b")).to_have_text("2")

    retype(page, "not a site", "other.example/news/")
    page.get_by_role("link", name="Alerts").click()
    expect(page.locator("h1")).to_have_text("Alerts")
    page.go_back()
    expect(box).to_have_value("blocked.example\nother.example/news/")

    daemon.call("PUT", "/api/blocklist", {"text": "theirs.example\n"})
    press(page, "Save")
    expect(page.locator("dialog")).to_contain_text("changed elsewhere")
    assert daemon.get("/api/blocklist")["text"] == "theirs.example\n"
    press(page, "Overwrite")
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    assert daemon.get("/api/blocklist")["text"].split() == ["blocked.example", "other.example/news/"]


def test_failures_are_told(visit, crawled):
    page = visit("jobs/no%2Fsuch%")
    expect(page.locator("main")).to_have_text("There is no job named 'no/such%'")
    page.get_by_role("link", name="Jobs").click()
    page.get_by_role("link", name="New job").click()
    page.get_by_label("Name", exact=True).fill("路网 2024")
    page.get_by_label("Copy a job").select_option("路网 2024")
    press(page, "Create")
    expect(page.locator("form [role=alert]")).to_contain_text("路网 2024")

    page.go_back()
    expect(page.locator("h1")).to_have_text("Jobs")
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_hidden()
