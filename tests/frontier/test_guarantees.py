"""Whatever the hooks do, politeness holds and no admitted URL is lost or fetched twice."""

import random
import tempfile
from itertools import pairwise
from math import inf
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from houfeng.frontier import hosts, sieve
from houfeng.frontier.dispatcher import Dispatcher
from houfeng.frontier.hooks import Frontier
from houfeng.frontier.queues import Queues
from houfeng.frontier.records import REFUSED, Visit
from houfeng.link import Link
from houfeng.page import Page
from houfeng.storage import keys
from houfeng.storage.state import State
from houfeng.storage.store import Store

DELAY = 2.0


class Wild(Frontier):
    repeats = True

    def __init__(self, rng):
        self.rng, self.admitted = rng, set()

    def _misbehave(self, link):
        link.url, link.host, link.rank, link.key, link.priority = "http://evil.test/", "evil.test", b"", b"", "x"
        if self.rng.random() < 0.2:
            raise RuntimeError("on purpose")

    def schedule(self, link):
        url, answer = link.url, self.rng.choice([None, 0, -1.5, 7, inf, -inf, float("nan"), "high", [], 10**400])
        link.memo = self.rng.choice([None, {"a": 1}, object()])
        if answer is not None:
            self.admitted.add(url)
        self._misbehave(link)
        return answer

    def next(self, ready):
        chosen = self.rng.choice([None, None, ready[0], ready[-1], Link("http://evil.test/"), 3, list(ready)[-1]])
        self._misbehave(ready[0])
        return chosen

    def finished(self, page):
        self._misbehave(page.link)


def commit(queues, now):
    queues.save()
    queues.store.commit()
    queues.settle(now)


@given(st.integers(), st.sampled_from([2, 64]))
def test_arbitrary_hooks(seed, buffered):
    rng = random.Random(seed)
    urls = [f"http://h{rng.randrange(4)}.test/{n}" for n in range(40)]
    strategy, fetches, out, now = Wild(rng), [], [], 0.0
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(hosts, "_MOST_BUFFERED", buffered)
        patch.setattr(sieve, "_MISSES", buffered)
        queues = Queues(Store(Path(folder)))
        frontier = Dispatcher(queues, strategy, 5.0, lambda *_: None)

        def offer(count):
            for link in (Link(url, "L") for url in rng.sample(urls, count)):
                seen = queues.look_up(link)
                frontier.sighted_again(link, seen) if seen and seen[0] != REFUSED else frontier.schedule(link)

        offer(10)
        for _ in range(2000):
            commit(queues, now)
            frontier.rescore(rng.choice([0, 0, 5]))
            commit(queues, now)
            if not out and rng.random() < 0.05:  # a restart
                queues.store.close()
                queues = Queues(Store(Path(folder)))
                queues.hosts.begin(now, None)
                frontier = Dispatcher(queues, strategy, 5.0, lambda *_: None)
            queues.hosts.wake(now)
            queues.hosts.check()
            if not queues.hosts.queued:
                break
            while queues.hosts.ready and (link := frontier.next(now)):
                fetches.append((link.host, now, link.url))
                out.append(link)
            now += rng.random()
            if out and (link := out.pop(rng.randrange(len(out)))):
                queues.dequeue(link)
                queues.mark_done(link, Visit(200, now))
                frontier.finished(Page(link))
                offer(4)
                queues.hosts.give_back(link.host, now + DELAY)
        queues.store.close()
    fetched = [url for _, _, url in fetches]
    assert len(fetched) == len(set(fetched)) and strategy.admitted <= set(fetched) <= set(urls)
    assert all(a[0] != b[0] or b[1] - a[1] >= DELAY for a, b in pairwise(sorted(fetches)))


@given(st.floats(allow_nan=False), st.floats(allow_nan=False))
def test_ranks_sort_by_priority_then_arrival(a, b):
    assert keys.priority_of(keys.rank(a, 1)) == a
    assert (keys.rank(a, 1) < keys.rank(b, 2)) == (a >= b)


def test_priority_holds_across_hosts_and_the_earliest_revisit_stands(tmp_path):
    queues = Queues(Store(tmp_path))
    frontier = Dispatcher(queues, Frontier(None), 5.0, print)
    for url, at, priority in [("http://a.test/", 9, 1), ("http://b.test/", 5, 3), ("http://a.test/", 4, 1)]:
        queues.revisit(Link(url), at, 0, priority)
    commit(queues, 0)
    queues.release_due(3)
    assert (queues.due, queues.next_due) == (2, 4)
    queues.release_due(5)
    commit(queues, 5)
    assert [frontier.next(5).host, frontier.next(5).host, queues.due] == ["b.test", "a.test", 0]


def test_state_is_a_mapping_that_changes_with_the_batch(tmp_path):
    store = Store(tmp_path)
    state = State(store, "mine")
    state.update(a=1, b=[2])
    store.commit()
    del state["a"]
    state["c"] = {"x": 3}
    assert dict(state) == {"b": [2], "c": {"x": 3}}
    store.close()
    assert dict(State(Store(tmp_path), "mine")) == {"a": 1, "b": [2]}
