"""Whatever a user's steps do, politeness holds, each URL is done once, and the job's files stay sound."""

import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.clock import SkippingClock
from houfeng.processors.write.verify import check
from tests.support.jobs import crawl, crawl_log, findings
from tests.support.web import Site, links

HOSTILE = """
import asyncio, random
import houfeng

NAMES = '''url host link site request response status headers body mime record relevance keep notes outlinks duration
crawl_delay prerequisite unchanged error scratch appended needs again archived started size digest noindex'''.split()
VALUES = [None, -5, 0, 1e9, float("nan"), "", "a b\\n\\ud800", b"\\0", [], [3], {}, {1: object()}, object(), True]

class Hostile(houfeng.Processor):
    class Settings(houfeng.Settings):
        seed: int

    def start(self):
        self.rng = random.Random(f"{self.settings.seed} {self.stage}")

    def misbehave(self, page):
        rng = self.rng
        part = rng.choice([page, page, page, page.link, page.request, page.response or page, page.outlinks])
        names = NAMES if part is page else [name for name in dir(part) if name[0] != "_"]
        act = rng.randrange(8)
        if act < 3:
            setattr(part, rng.choice(names), rng.choice(VALUES))
        elif act == 3:
            page.add_link(rng.choice([*VALUES, "/", "/1"]), rng.choice(VALUES[5:7]), rng.choice("LEP"))
        elif act == 4:
            page.request.headers[rng.choice(["Host", "X-A", "a b"])] = rng.choice(["other.test", "1\\r\\nX: 2"])
            page.request.url = "http://elsewhere.test/"
        elif act == 5:
            page.append(rng.choice(["../out", "out"]), rng.choice(VALUES))
        elif act == 6:
            page.keep, page.record["x"] = True, rng.choice(VALUES)
            page.notes.append(rng.choice(VALUES))
        else:
            raise rng.choice([ValueError, StopIteration, RecursionError, OSError])("on purpose")

    def accepts(self, page):
        return self.rng.random() < 0.7 or self.misbehave(page)

    def process(self, page):
        async def later():
            await asyncio.sleep(0)
            self.misbehave(page)

        way = self.rng.randrange(4)
        return later() if way == 0 else (lambda: self.misbehave(page)) if way == 1 else self.misbehave(page) or way - 2

    def fetched(self, page):
        self.misbehave(page)

    def finished(self, page):
        self.misbehave(page)
"""
DELAY = 2.0


@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_hostile_steps(seed):
    clock, asked = SkippingClock(1e9), []

    def page(request):
        asked.append((request.headers["host"], clock.now(), request.path))
        return links(*(f"/{n}" for n in range(6)))

    step = {"use": "my.py:Hostile", "seed": seed}
    chain = {"prefetch": [step, "default"], "fetch": [step, "default"]}
    chain |= {"extract": ["default", step], "write": [step, "default"]}
    with tempfile.TemporaryDirectory() as folder, Site({"*": page}) as one, Site({"*": page}) as other:
        Path(folder, "my.py").write_text(HOSTILE)
        options = {"politeness": {"min_delay": DELAY}, "retry": {"attempts": 60, "delay": 1, "growth": 1}}
        for _ in range(20):  # a step that fails 25 times in a row halts the job, to be resumed
            status = crawl(folder, [one.url, other.url], {"clock": clock}, chain=chain, analysis=[step], **options)
            if status.cause.code != "mend-plugin":
                break
        # A URL on which a step failed at every try is logged as failed, and is tried again once the step is gone.
        status = crawl(folder, [one.url, other.url], {"clock": clock}, **options)
        job = Path(folder, "job")
        queued = [line for line in crawl_log(job) if line.hops[-1] != "P"]  # with robots.txt, if a step added it
        done = Counter(line.url for line in queued if line.status == 200)
        assert not [each for path in job.glob("warcs/*") for each in check(path) if each.fault]
        assert Counter(found["url"] for found in findings(job)) <= Counter({line.url for line in queued})
        assert not (job / "out").exists()
    assert status.state == "finished"
    assert done == Counter(f"{site.url}{n}" for site in (one, other) for n in ["", *range(6)])
    assert {host for host, _, _ in asked} == {one.host, other.host}
    assert all(a[0] != b[0] or b[1] - a[1] >= DELAY for a, b in pairwise(sorted(asked)))
