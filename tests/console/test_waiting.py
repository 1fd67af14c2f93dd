"""Delays, the block list, and what hosts wait for."""

import re
import signal

import pytest

from tests.console.steps import expect, open_tab, press, retype, save, state
from tests.daemon.harness import Served, order_text, wait_for
from tests.support.web import Site, html, links, reply

TYPO = {"min_delay": "500m", "delay_factor": 0}


def waits(page, site):
    return page.get_by_role("row", name=site.host).locator("[data-title='Waits for']")


@pytest.fixture
def block(daemon):
    yield lambda text: daemon.call("PUT", "/api/blocklist", {"text": text})
    daemon.call("PUT", "/api/blocklist", {"text": ""})


def test_a_corrected_delay_applies_at_once_in_every_job(visit, daemon, launch, endless):
    launch("typo", endless.url, politeness=TYPO)
    wait_for(lambda: endless.requests)
    launch("bystander", f"{endless.url}other", limits={"pages": 2})
    page = visit("jobs/typo/order")
    retype(page, "500m", "500ms")
    save(page)
    expect(page.locator(".explanation")).not_to_contain_text(re.compile(r"in \d h"))
    wait_for(lambda: daemon.pages("typo") >= 2)
    daemon.reach("bystander", "finished")


def test_a_delay_goes_with_its_job_and_is_corrected_in_a_stopped_one(visit, tmp_path, endless):
    with Served(tmp_path) as daemon, Site({"*": html("")}) as second:
        for name, site in (("deleted", endless), ("stopped", second)):
            daemon.create(name, order_text(site.url, politeness=TYPO))
            daemon.act(name, "start")
            wait_for(lambda name=name: (daemon.job(name)["status"]["idle_until"] or 0) > 0)
            daemon.act(name, "stop")
            daemon.reach(name, "stopped")
        daemon.call("DELETE", "/api/jobs/deleted")
        daemon.kill(signal.SIGTERM)
        daemon.start()
        daemon.create("next", order_text(endless.url, limits={"pages": 1}))
        page = visit("jobs/next", daemon=daemon)
        press(page, "Launch")
        expect(state(page)).to_have_text("Finished")

        page = visit("jobs/stopped/order", daemon=daemon)
        expect(page.locator(".verdict")).to_contain_text(re.compile("8 h 20 min.*500ms"))
        retype(page, "500m", "500ms")
        save(page)
        press(page, "Continue")
        expect(state(page)).to_have_text("Finished")


def test_a_block_list_entry_means_what_it_says(visit, daemon, launch, block):
    page = visit("blocklist")
    page.get_by_role("textbox").fill("www.gov.test\n")
    save(page)
    with Site({"*": html("")}) as site:
        port = site.host.rpartition(":")[2]
        seeds = [f"http://{host}:{port}/" for host in ("www.gov.test", "sc.gov.test")]
        launch("gov", *seeds, until="finished", fetch={"resolve": {"*.gov.test": site.address}})
    assert [daemon.get("/api/jobs/gov/why", url=url)["state"] for url in seeds] == ["refused", "fetched"]
    page.get_by_label("Try a URL").fill("https://www.gov.test/a")
    expect(page.locator(".trial")).to_contain_text("Blocked by line 1")
    page.get_by_label("Try a URL").fill("https://sc.gov.test/a")
    expect(page.locator(".trial")).to_contain_text("Not blocked")


@pytest.mark.parametrize("entry", ["+example.com", "example.com/*.html"])
def test_an_entry_that_would_block_nothing_is_refused(visit, daemon, block, entry):
    page = visit("blocklist")
    page.get_by_role("textbox").fill(f"fine.example\n{entry}")
    press(page, "Save")
    expect(page.locator(".faulty b")).to_have_text("2")
    assert entry not in daemon.get("/api/blocklist")["text"]


def test_what_the_block_list_dropped_comes_back_when_the_entry_goes(visit, daemon, launch, block):
    routes = {"/": links("/a/1", "/b/1"), "*": html("")}
    with Site(routes) as site:
        block(f"{site.address}/a/\n{site.address}/b/\n")
        launch("waits", site.url, recrawl={"every": "1d"})
        launch("ends", site.url, until="finished")
        wait_for(lambda: daemon.job("waits")["status"]["totals"]["disregarded"] == 2)
        page = visit("blocklist")
        retype(page, f"{site.address}/a/\n", "")
        save(page)
        wait_for(lambda: daemon.pages("waits") == 2)

        page = visit("jobs/ends")
        expect(page.locator(".losses")).to_contain_text("block list")
        press(page, "Continue")
        expect(page.locator(".tile strong").first).to_have_text("2")
        assert "/b/1" not in site.paths


def test_hosts_says_what_each_host_waits_for(visit, daemon, launch, endless):
    robots = reply("User-agent: *\nCrawl-delay: 200\n", kind="text/plain")
    with Site({"/robots.txt": robots, "*": html("")}) as slow, Site({"/": reply(status="500 Oops")}) as broken:
        launch("holder", endless.url, politeness={"min_delay": 600})
        wait_for(lambda: endless.requests)
        launch("waiter", slow.url, broken.url, endless.url, retry={"delay": 600})
        page = visit("jobs/waiter/hosts")
        expect(waits(page, slow)).to_contain_text("Crawl-delay")
        expect(waits(page, endless)).to_contain_text("The job holder")
        expect(waits(page, broken)).to_contain_text(re.compile("retry.*answers 500"))


def test_hosts_says_when_the_strategy_waits_for_a_better_link(visit, launch, endless):
    with Site({"/": html('<a href="/a">地震</a>'), "*": html("")}) as better:
        launch(
            "choosy",
            better.url,
            endless.url,
            topic={"keywords": ["地震"]},
            frontier={"strategy": "best-first", "max_wait": 600},
            overrides=[{"host": better.address, "politeness": {"min_delay": 300}}],
        )
        expect(waits(visit("jobs/choosy/hosts"), endless)).to_contain_text("better link")


def test_hosts_and_what_was_left_behind_are_shown_after_the_job_ends(visit, launch, endless):
    launch("over", endless.url, until="finished", quota={"pages": 2})
    page = visit("jobs/over/hosts")
    expect(waits(page, endless)).to_contain_text("quota")
    open_tab(page, "Overview")
    expect(page.locator(".losses")).to_contain_text(re.compile("quota is used up.*Raise quota on the Order tab"))
