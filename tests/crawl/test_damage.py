"""What may happen to a job from outside: files moved or damaged between two runs, and kills."""

import os
import shutil

import pytest

from houfeng.job.folder import JobFolder
from houfeng.order.load import load_order
from houfeng.shards import notes
from houfeng.shards.merger import Merger, hub_store
from houfeng.storage import keys
from houfeng.storage.store import Store
from tests.support.jobs import archived, crawl, crawl_log, houfeng, write_order
from tests.support.whole import TOPIC, assert_whole, grown, woven


def two_workers(order, job, pages=0):
    return houfeng("crawl", order, "--job", job, "--workers", 2, "--set", f"limits.pages={pages}")


def lose_leveldb_log(store):
    for path in store.glob("*.log"):
        os.truncate(path, 0)


def lose_leveldb_tables(store):
    for path in store.glob("*.ldb"):
        path.unlink()


def test_a_log_that_was_moved_away_is_not_mistaken_for_a_lost_tail(tmp_path):
    with grown(60) as site:
        crawl(tmp_path, site.url, limits={"pages": 40})
        (tmp_path / "job/logs/crawl.log").rename(tmp_path / "old.log")
        crawl(tmp_path, site.url, limits={"pages": 45})
        crawl(tmp_path, site.url)
    assert archived(tmp_path / "job") == site.all and sorted(site.paths) == sorted(set(site.paths))


def test_lost_commits_are_reported_and_made_up_for(tmp_path, caplog):
    with grown(30) as site:
        for pages in (10, 20):
            crawl(tmp_path, site.url, limits={"pages": pages})
        lose_leveldb_log(JobFolder(tmp_path / "job").store(0))
        crawl(tmp_path, site.url)
    assert "lost its latest changes" in caplog.text
    assert sorted(line.url for line in crawl_log(tmp_path / "job") if line.status == 200) == site.all


@pytest.fixture(scope="module")
def half_done(tmp_path_factory):
    """The sites, the order and a job of two shards that has run twice."""
    folder = tmp_path_factory.mktemp("half-done")
    with woven(hosts=12, pages=6) as web:
        order = write_order(folder, web.seeds, **TOPIC)
        for pages in (30, 45):
            assert two_workers(order, folder / "job", pages).returncode == 0
        yield web, order, folder / "job"


@pytest.mark.parametrize("harm", [lose_leveldb_log, lose_leveldb_tables, shutil.rmtree])
def test_a_damaged_shard_fails_the_job_and_says_why(half_done, tmp_path, harm):
    _, order, original = half_done
    job = JobFolder(shutil.copytree(original, tmp_path / "job"))
    busiest = max(range(2), key=lambda shard: (job.state / f"index-{shard}.unsorted").stat().st_size)
    harm(job.store(busiest, 2))
    done = two_workers(order, job.path)
    assert done.returncode == 2 and "is damaged" in done.stderr
    assert set(archived(job.path)) >= set(archived(original))


def test_a_moved_job_goes_on(half_done, tmp_path):
    web, order, original = half_done
    job = shutil.copytree(original, tmp_path / "else where")
    assert two_workers(order, job).returncode == 0
    assert_whole(job, web.all, found=True)


def test_compactions_before_the_fork_do_not_hang_the_shards(half_done, tmp_path):
    web, order, original = half_done
    job = JobFolder(shutil.copytree(original, tmp_path / "job"))
    for path in (hub_store(job, 2), job.store(0, 2), job.store(1, 2)):
        for _ in range(12):  # each opening makes a table of the log, and the fourth table starts a compaction
            store = Store(path)
            store.put_now(keys.MEMORY + b"told", b"")
            store.close()
            if len(list(path.glob("*.ldb"))) == 3:
                break
    assert two_workers(order, job.path).returncode == 0
    assert_whole(job.path, web.all, found=True)


def test_a_hub_that_is_restarted_after_it_tidied_has_nothing_to_merge(half_done, tmp_path):
    _, order, original = half_done
    job = JobFolder(shutil.copytree(original, tmp_path / "job"))
    assert not notes.part(job, 0, 2).crawl_log.exists()
    merger = Merger(load_order(order), job, 2)
    assert not merger.merge(0, {"state/split-2/part-0/logs/crawl.log": 1000})
    merger.close()


UNLUCKY = """
import os, pathlib, houfeng

class Unlucky(houfeng.Frontier):
    def finished(self, page):
        marks = pathlib.Path(__file__).with_name("marks")
        if page.url.endswith("/1") and len(marks.read_text()) < 3:
            marks.write_text(marks.read_text() + "x")
            os.kill(os.getpid(), 9)
"""


def test_a_page_is_not_blamed_for_a_few_kills_from_outside(tmp_path):
    (tmp_path / "my.py").write_text(UNLUCKY)
    (tmp_path / "marks").touch()
    with grown(8) as site:
        order = write_order(tmp_path, site.url, frontier={"strategy": "my.py:Unlucky"})
        assert houfeng("crawl", order, "--job", tmp_path / "job").returncode == 0
    assert (tmp_path / "marks").read_text() == "xxx"
    assert_whole(tmp_path / "job", site.all)
