"""The contract of a step: what it sees, how slow ones overlap, and what its mistakes are told."""

import random

import pytest

from houfeng.errors import HoufengError
from tests.support import jobs
from tests.support.jobs import archived, crawl, crawl_log, findings, houfeng, wait_for, write_order
from tests.support.web import Site, html, links, reply
from tests.support.whole import assert_whole, grown

STEPS = """
import asyncio, os, threading, time
import houfeng

class Made(houfeng.Processor):
    def accepts(self, page):
        return "/made/" in page.url
    async def process(self, page):
        page.response = houfeng.Response(200, {"content-type": "application/x-ids"}, b"1 2 3")

class Ids(houfeng.Processor):
    def accepts(self, page):
        return page.mime == "application/x-ids"
    def process(self, page):
        for n in page.body.split():
            page.add_link(f"/item/{n.decode()}")

class Listing(houfeng.Processor):
    def process(self, page):
        page.append("listing", f"{page.url} {page.link.seed}\\n" * (not page.prerequisite))

class Json(houfeng.Processor):
    def accepts(self, page):
        return page.mime == "application/json" or page.status == 404
    def process(self, page):
        page.keep = True

class Meet(houfeng.Processor):
    at_once, inside, most = 4, 0, 0
    barrier = threading.Barrier(4, timeout=30)
    def process(self, page):
        def work():
            self.inside += 1
            self.most = max(self.most, self.inside)
            self.barrier.wait()
            self.inside -= 1
            page.keep, page.record["most"] = True, self.most
        return work

class MeetAsync(Meet):
    async def process(self, page):
        self.gate = getattr(self, "gate", None) or asyncio.Barrier(4)
        self.inside += 1
        self.most = max(self.most, self.inside)
        await self.gate.wait()
        await asyncio.sleep(0.01)
        self.inside -= 1
        page.keep, page.record["most"] = True, self.most

class Never(houfeng.Processor):
    async def process(self, page):
        await asyncio.Event().wait()
    async def stop(self):
        await asyncio.sleep(0)
        (self.crawl.folder.path / "stopped").touch()

class Fills(houfeng.Processor):
    def process(self, page):
        page.record["size"] = len(page.body)

class LastRaises(houfeng.Processor):
    def finished(self, page):
        raise ValueError("no good")

class Flaky(houfeng.Processor):
    def process(self, page):
        if page.url.endswith("/a") and not page.link.attempts:
            raise OSError("the tunnel is down")

class Kills(houfeng.Processor):
    def process(self, page):
        return lambda: (time.sleep(0.3), "fatal" in page.url and os.abort())
"""


@pytest.fixture(autouse=True)
def steps(tmp_path):
    (tmp_path / "my.py").write_text(STEPS)


def test_a_fetcher_an_extractor_and_a_writer_together(tmp_path):
    chain = {"prefetch": ["default"], "fetch": ["my.py:Made", "default"], "extract": ["default", "my.py:Ids"]}
    with Site({"/": links("/made/x"), "*": html()}) as site:
        crawl(tmp_path, site.url, chain=chain | {"write": ["default", "my.py:Listing"]})
    assert site.paths == ["/", "/item/1", "/item/2", "/item/3"]
    lines = (tmp_path / "job/output/listing").read_text().splitlines()
    assert len(lines) == 5 and {line.split()[1] for line in lines} == {site.url}


def test_an_analysis_processor_may_ask_for_any_reply(tmp_path):
    with Site({"/": links("/j", "/gone"), "/j": reply("{}", kind="application/json")}) as site:
        crawl(tmp_path, site.url, analysis=["my.py:Json"])
    assert [found["url"] for found in findings(tmp_path / "job")] == [f"{site.url}j", f"{site.url}gone"]


@pytest.mark.parametrize("step", ["Meet", "MeetAsync"])
def test_slow_steps_overlap_within_their_bound(tmp_path, step):
    sites = [Site({"/": html()}) for _ in range(12)]
    crawl(tmp_path, [site.url for site in sites], analysis=[f"my.py:{step}"])
    for site in sites:
        site.stop()
    assert [found["most"] for found in findings(tmp_path / "job")] == [4] * 12


def test_an_async_step_that_never_ends_is_given_up(tmp_path):
    with Site({"/": html()}) as site:
        status = crawl(tmp_path, site.url, analysis=["my.py:Never"], hang_timeout=0.3)
    assert archived(tmp_path / "job") == [site.url] and "hang_timeout" in status.left_behind["plugin"].detail
    assert (tmp_path / "job/stopped").exists()


def test_async_steps_run_under_analyze(tmp_path):
    (tmp_path / "a.py").write_text(
        "import asyncio, houfeng\nclass A(houfeng.Processor):\n"
        "    async def process(self, page):\n        page.record['n'] = await asyncio.sleep(0, 7)\n"
    )
    (tmp_path / "t.txt").write_text("one\ntwo")
    assert houfeng("analyze", "t.txt", "--with", "a.py:A", cwd=tmp_path).stdout.count('"n":7') == 2


def test_a_fetcher_that_raises_is_tried_again_and_no_other_step_takes_over(tmp_path):
    with Site({"/": links("/a"), "/a": html()}) as site:
        crawl(tmp_path, site.url, chain={"fetch": ["my.py:Flaky", "default"]})
    assert site.paths == ["/", "/a"] and crawl_log(tmp_path / "job")[-1].notes == "2t"


def test_a_record_that_is_never_kept_is_pointed_out(tmp_path):
    with Site({"/": html()}) as site:
        done = houfeng("crawl", write_order(tmp_path, site.url, analysis=["my.py:Fills"]), "--job", tmp_path / "job")
    assert "set page.keep = True" in done.stdout


def test_a_finished_hook_that_always_raises_halts_the_job(tmp_path):
    with grown(60) as site:
        status = crawl(tmp_path, site.url, analysis=["my.py:LastRaises"])
    assert (status.state, status.cause.because.code, len(site.paths)) == ("failed", "plugin-keeps-failing", 25)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"chain": {"prefetch": ["my.py:Fills"]}}, "leaves robots.txt unread"),
        ({"chain": {"fetch": []}}, "lists no step"),
        ({"analysis": ["warc"]}, "is a step of chain.write"),
        ({"event": {"time": "2020-01-01T00:00Z", "place": "Aba"}, "frontier": "breadth-first"}, "runs no rounds"),
        ({"event": {"time": "2020-01-01T00:00Z", "place": "Aba"}, "frontier": "geo-change"}, "runs no rounds"),
    ],
)
def test_an_order_that_would_not_do_what_it_says_is_refused(tmp_path, settings, message):
    done = houfeng("check", write_order(tmp_path, "http://127.0.0.1:9/", **settings))
    assert done.returncode == 2 and message in done.stderr


def test_the_controller_refuses_such_a_chain_too(tmp_path):
    with pytest.raises(HoufengError, match="lists no step"):
        crawl(tmp_path, "http://127.0.0.1:9/", chain={"fetch": []})


def test_of_pages_in_threads_only_the_one_that_kills_is_set_aside(tmp_path):
    sites = [Site({"*": html()}) for _ in range(4)]
    seeds = [f"{sites[0].url}fatal", *(site.url for site in sites[1:])]
    done = houfeng("crawl", write_order(tmp_path, seeds, analysis=["my.py:Kills"]), "--job", tmp_path / "job")
    for site in sites:
        site.stop()
    assert archived(tmp_path / "job") == sorted(seeds[1:]) and "1 pages that kept crashing" in done.stdout


@pytest.mark.parametrize("workers", [[1], [2, 1, 3]])
def test_a_writers_file_has_each_page_once_after_kills(tmp_path, workers):
    rng, job = random.Random(2), tmp_path / "job"
    with grown(80, 0.004) as one, grown(80, 0.004) as other:
        order = write_order(tmp_path, [one.url, other.url], chain={"write": ["default", "my.py:Listing"]})
        for turn in range(5):
            target = len(one.paths) + rng.randint(1, 13)
            running = jobs.start("crawl", order, "--job", job, "--workers", workers[turn % len(workers)])
            wait_for(lambda: len(one.paths) >= target or running.poll() is not None)  # noqa: B023
            running.kill()
            running.communicate()
        assert houfeng("crawl", order, "--job", job, "--workers", workers[0]).returncode == 0
    assert_whole(job, everything := sorted(one.all + other.all))
    assert sorted(line.split()[0] for line in (job / "output/listing").read_text().splitlines()) == everything
