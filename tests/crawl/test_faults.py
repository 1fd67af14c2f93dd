"""Each fault ends in recovery or a clear message."""

import os
import random
import resource
import shutil
import socket
import subprocess
import time

import pytest

from houfeng.clock import SkippingClock
from houfeng.job.folder import JobFolder
from houfeng.job.status import read_status
from tests.support import jobs
from tests.support.jobs import archived, crawl, crawl_log, houfeng, wait_for, write_order
from tests.support.whole import TOPIC, assert_whole, grown


def test_kills_at_random_points(tmp_path):
    rng, job = random.Random(1), tmp_path / "job"
    with grown(150, 0.004) as one, grown(150, 0.004) as other:
        order = write_order(tmp_path, [one.url, other.url], **TOPIC)
        for _ in range(10):
            target = len(one.paths) + rng.randint(1, 13)
            running = jobs.start("crawl", order, "--job", job)
            wait_for(lambda: len(one.paths) >= target or running.poll() is not None)  # noqa: B023
            running.kill()
            running.communicate()
        assert houfeng("crawl", order, "--job", job).returncode == 0
    assert_whole(job, sorted(one.all + other.all), found=True)
    assert len(one.paths) <= 160 and len(other.paths) <= 160


@pytest.mark.parametrize("name", ["warcs/*", "logs/crawl.log", "findings.jsonl"])
@pytest.mark.parametrize("zeros", [False, True])
def test_a_tail_lost_in_a_power_cut(tmp_path, name, zeros):
    job = tmp_path / "job"
    with grown(40) as site:
        controller = jobs.controller(tmp_path, site.url, limits={"pages": 25}, **TOPIC)
        controller.recorder.commit_log.sync = lambda: None  # the power goes before any sync
        controller.run()
        path = next(job.glob(name))
        size = path.stat().st_size
        os.truncate(path, size * 2 // 3)
        os.truncate(path, size if zeros else size * 2 // 3)
        crawl(tmp_path, site.url, **TOPIC)
    assert_whole(job, site.all, found=True)


def test_damaged_or_newer_state_is_refused_and_nothing_is_touched(tmp_path):
    job = tmp_path / "job"
    with grown(10) as site:
        order = write_order(tmp_path, site.url)
        houfeng("crawl", order, "--job", job)
    next((job / "state/split-1/shard-0").glob("MANIFEST*")).write_bytes(b"rubbish" * 9)
    done = houfeng("crawl", order, "--job", job)
    assert done.returncode == 2 and "is damaged" in done.stderr and archived(job) == site.all
    shutil.rmtree(job / "state/split-1/shard-0")
    assert "is damaged" in houfeng("crawl", order, "--job", job).stderr and archived(job) == site.all
    (job / "state/format").write_text('{"format": 99}')
    assert "newer Houfeng" in houfeng("status", job).stderr


def test_the_free_space_floor_is_checked_before_the_first_fetch(tmp_path):
    job = JobFolder(tmp_path / "job")
    with grown(3) as site:
        running = jobs.start("crawl", write_order(tmp_path, site.url, min_free_space="900TB"), "--job", job.path)
        wait_for(lambda: job.status.exists() and read_status(job).state == "paused")
        running.terminate()
        assert "min_free_space" in running.communicate()[1] and site.requests == []


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=24m", "none", disk], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    yield disk
    subprocess.run(["umount", "-l", disk], check=True)


@pytest.mark.parametrize("floor", [0, "1MB"])
def test_a_full_disk_pauses_the_job_and_it_resumes_whole(tmp_path, small_disk, floor):
    job = JobFolder(small_disk / "job")
    (small_disk / "filler").write_bytes(bytes(22_000_000))
    with grown(80, padding=60_000) as site:
        running = jobs.start("crawl", write_order(tmp_path, site.url, min_free_space=floor), "--job", job.path)
        wait_for(lambda: job.status.exists() and read_status(job).state == "paused")
        assert "disk" in read_status(job).reason
        (small_disk / "filler").unlink()
        assert running.wait(60) == 0
    assert_whole(job.path, site.all)


def test_few_file_descriptors(tmp_path):
    sites = [grown(3, 0.01) for _ in range(70)]
    order = write_order(tmp_path, [site.url for site in sites])
    limit = lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48))  # noqa: E731
    assert houfeng("crawl", order, "--job", tmp_path / "job", preexec_fn=limit).returncode == 0
    assert_whole(tmp_path / "job", sorted(url for site in sites for url in site.all))
    for site in sites:
        site.stop()


def test_a_short_dns_outage_is_waited_out(tmp_path):
    asked = []

    def lookup(name):
        asked.append(name)
        if len(asked) == 1:
            raise socket.gaierror(-3, "Temporary failure in name resolution")
        return [site.address]

    with grown(5) as site:
        status = crawl(tmp_path, f"http://a.test:{site.port}/", {"lookup": lookup}, retry={"delay": 0.3})
    assert (status.totals.ok, status.totals.failed) == (5, 0)


def test_a_long_outage_is_no_success_and_loses_nothing(tmp_path):
    with grown(30) as site:
        page = site.routes["*"]
        site.routes["*"] = lambda r: site.stop() if len(site.paths) == 10 else page(r)
        status = crawl(tmp_path, site.url)
        assert status.state == "failed" and "network may be down" in status.reason
        site.start()
        assert crawl(tmp_path, site.url).state == "finished"
    assert archived(tmp_path / "job") == site.all


@pytest.mark.parametrize("jump", [-86400, 86400])
def test_a_clock_that_jumps(tmp_path, monkeypatch, jump):
    real = time.time
    with grown(6) as site:
        monkeypatch.setattr(time, "time", lambda: real() + jump * (len(site.paths) > 2))
        crawl(tmp_path, site.url, politeness={"min_delay": 0.05}, limits={"time": 600})
    assert archived(tmp_path / "job") == site.all and site.requests[-1].at - site.requests[0].at >= 0.3


def test_a_clock_set_back_between_runs(tmp_path, monkeypatch):
    real = time.time
    with grown(4) as site:
        crawl(tmp_path, site.url, politeness={"min_delay": 0.05}, limits={"pages": 2})
        monkeypatch.setattr(time, "time", lambda: real() - 86400)
        crawl(tmp_path, site.url, politeness={"min_delay": 0.05}, limits={"time": 30})
    assert archived(tmp_path / "job") == site.all


def test_a_pause_is_not_running_time(tmp_path):
    with grown(4) as site:
        clock = SkippingClock(1e9)
        controller = jobs.controller(tmp_path, site.url, {"paused": True, "clock": clock}, limits={"time": 60})
        controller.loop.reactor.callLater(0.01, lambda: (clock.idle(1e9 + 3600), controller.resume()))
        assert controller.run().exit == "FINISHED"


def test_descriptors_that_run_out_in_mid_crawl(tmp_path):
    (tmp_path / "my.py").write_text(PLUGINS)
    with grown(20, pause=0.1) as site:
        order = write_order(tmp_path, site.url, analysis=["my.py:Leaks"])
        done = houfeng("crawl", order, "--job", tmp_path / "job", cwd=tmp_path)
    assert done.returncode == 0 and "ran out of file descriptors" in done.stderr
    assert_whole(tmp_path / "job", site.all)


PLUGINS = """
import os, time
from houfeng import Frontier, Processor

class Raises(Processor):
    def process(self, page):
        if page.url.endswith("/2"):
            raise ValueError("no good")

class Hangs(Processor):
    def process(self, page):
        while page.url.endswith("/4"):
            pass
        if page.url.endswith("/5"):
            return lambda: time.sleep(999)
        if page.url.endswith("/6"):
            os.abort()

class Leaks(Processor):
    def process(self, page):
        if not os.path.exists("leaked"):
            os.mkdir("leaked")
            while True:
                os.dup(0)

class Broken(Frontier):
    def schedule(self, link):
        return 1 / 0
"""


def test_a_processor_that_raises_costs_no_page(tmp_path):
    (tmp_path / "my.py").write_text(PLUGINS)
    with grown(10) as site:
        done = houfeng("crawl", write_order(tmp_path, site.url, analysis=["my.py:Raises"]), "--job", tmp_path / "job")
    assert done.returncode == 0 and "no good" in done.stderr
    assert_whole(tmp_path / "job", site.all)


def test_urls_that_hang_or_kill_the_crawler_are_set_aside(tmp_path):
    (tmp_path / "my.py").write_text(PLUGINS)
    with grown(10) as site:
        order = write_order(tmp_path, site.url, analysis=["my.py:Hangs"], hang_timeout=1)
        done = houfeng("crawl", order, "--job", tmp_path / "job", cwd=tmp_path)
    aside = [site.url + n for n in "456"]
    assert done.returncode == 0 and done.stderr.count("is set aside") == 3
    assert [line.url for line in crawl_log(tmp_path / "job") if line.status == -5] == aside
    assert archived(tmp_path / "job") == [url for url in site.all if url not in aside]


def test_a_hook_that_keeps_failing_halts_the_job_which_resumes_once_mended(tmp_path):
    (tmp_path / "my.py").write_text(PLUGINS)
    with grown(100) as site:
        order = write_order(tmp_path, site.url, frontier={"strategy": "my.py:Broken"})
        done = houfeng("crawl", order, "--job", tmp_path / "job")
        assert done.returncode == 1 and "ZeroDivisionError" in done.stderr and len(site.paths) < 20
        (tmp_path / "my.py").write_text(PLUGINS.replace("1 / 0", "1"))
        assert houfeng("crawl", order, "--job", tmp_path / "job").returncode == 0
    assert_whole(tmp_path / "job", site.all)
