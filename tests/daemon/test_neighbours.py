import multiprocessing
import time
from itertools import pairwise

import pytest

from houfeng.daemon.home import Home
from houfeng.daemon.jobs.blocklist import BlockList, write_blocklist
from houfeng.daemon.jobs.neighbours import DaemonNeighbours
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder

FORK = multiprocessing.get_context("fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture
def commons(tmp_path):
    home = Home(tmp_path)
    home.own.mkdir()
    return DaemonNeighbours(home, JobFolder(tmp_path / "job"))


def take(commons, host):
    while wait := commons.claim(host):
        time.sleep(wait)


def test_processes_take_turns_and_keep_the_delay(commons):
    turns = FORK.SimpleQueue()

    def work(name):
        for _ in range(8):
            take(commons, "example.org")
            start = time.monotonic()
            time.sleep(0.002)
            turns.put((start, time.monotonic(), name))
            commons.release("example.org", 0.01)

    workers = [FORK.Process(target=work, args=(name,)) for name in "abc"]
    for worker in workers:
        worker.start()
    fetches = sorted(turns.get() for _ in range(24))
    for worker in workers:
        worker.join()
    assert all(later[0] - earlier[1] >= 0.01 for earlier, later in pairwise(fetches))


def test_a_job_that_waited_goes_before_one_that_asks_again_at_once(commons):
    assert commons.claim("example.org") == 0
    other = FORK.Process(target=commons.claim, args=("example.org",))
    other.start()
    other.join()
    commons.release("example.org", 0)
    assert commons.claim("example.org") > 0
    take(commons, "example.org")  # the other never came back, and its turn lapses


def test_a_killed_job_gives_its_hosts_back(commons):
    holding = FORK.Event()
    holder = FORK.Process(target=lambda: (commons.claim("example.org"), holding.set(), time.sleep(60)))
    holder.start()
    holding.wait()
    assert commons.claim("example.org") > 0
    assert commons.claim("example.com") == 0
    holder.kill()
    holder.join()
    take(commons, "example.org")


@pytest.mark.parametrize(
    ("entry", "url", "blocked"),
    [
        ("example.com", "https://example.com/", True),
        ("example.com", "http://news.example.com:8080/a", True),
        ("example.com", "http://example.com./a", True),
        ("example.com", "http://notexample.com/", False),
        ("www.example.com", "http://example.com/", True),
        ("*.Example.COM  # asked on Monday", "http://a.b.example.com/", True),
        ("https://example.com/news/", "http://example.com/news/1", True),
        ("https://example.com/news/*", "http://example.com/sport/", False),
        ("例子.中国/新闻", "http://xn--fsqu00a.xn--fiqs8s/%E6%96%B0%E9%97%BB/1", True),
        ("127.0.0.2", "http://127.0.0.2:81/", True),
        ("127.0.0.2", "http://127.0.0.20/", False),
    ],
)
def test_block_list(entry, url, blocked):
    assert BlockList(entry).blocks(url) is blocked


def test_a_block_list_with_a_bad_line_is_refused(tmp_path):
    with pytest.raises(HoufengError, match="line 2"):
        write_blocklist(tmp_path / "list", "example.com\na.com, b.com\n")
    assert not (tmp_path / "list").exists()
