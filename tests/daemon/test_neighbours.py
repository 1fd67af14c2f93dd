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


def test_a_delay_holds_for_others_until_it_is_withdrawn_or_its_process_ends(commons, tmp_path):
    other = DaemonNeighbours(Home(tmp_path), JobFolder(tmp_path / "other" / "run"))
    asked, done = FORK.Semaphore(0), FORK.Semaphore(0)

    def work():
        for host in ("a.example", "b.example"):
            other.withdraw_delays()
            other.claim(host)
            other.release(host, 30_000)
            done.release()
            asked.acquire()

    (process := FORK.Process(target=work, daemon=True)).start()
    done.acquire()
    for host, go_on in (("a.example", done.acquire), ("b.example", process.join)):
        assert commons.claim(host, 0) > 0
        assert commons.holder(host) == "other"
        asked.release()
        go_on()
        assert commons.claim(host, 600) > 0
        assert commons.holder(host) == ""
        assert commons.claim(host, 0) == 0


@pytest.mark.parametrize(
    ("entry", "url", "blocked"),
    [
        ("example.com", "https://example.com/", True),
        ("example.com", "http://news.example.com:8080/a", True),
        ("example.com", "http://example.com./a", True),
        ("example.com", "http://notexample.com/", False),
        ("www.example.com", "http://example.com/", True),
        ("www.gov.cn", "http://www.gov.cn/a", True),
        ("www.gov.cn", "http://sc.gov.cn/", False),
        ("www.gov.cn", "http://www.sc.gov.cn/", False),
        ("www.co.uk/a", "http://bbc.co.uk/a", False),
        ("https://*.example.com/a", "http://b.example.com/a1", True),
        ("example.com/a#top", "http://example.com/a", True),
        ("[::1]", "http://[::1]:8080/", True),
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


@pytest.mark.parametrize(
    "entry",
    [
        *("a.com, b.com", "a.com，b.com", "+a.com", "-a.com", "a.com/*.html", "*.a.*", "news*.a.com", "a.com*", "*"),
        *("||a.com^", "^https?://a.com/", "a.com/x.pdf$", "0.0.0.0 a.com", "http://(com,a,", "ftp://a.com/"),
    ],
)
def test_a_block_list_with_a_bad_line_is_refused(tmp_path, entry):
    with pytest.raises(HoufengError, match="line 2"):
        write_blocklist(tmp_path / "list", f"example.com\n{entry}\n")
    assert not (tmp_path / "list").exists()
