"""A half-done job whose seen keys are those of format 1 resumes with no page lost or fetched twice."""

import shutil
from collections import Counter
from itertools import count

import pytest

from houfeng.controller.explain import why
from houfeng.frontier import queues, upgrade
from houfeng.job.folder import JobFolder
from houfeng.scope.canonical import canonical, canonical_of_format_1
from houfeng.storage.store import Store
from tests.support.jobs import crawl
from tests.support.web import Site, html, redirect, reply
from tests.traps.generated import a, token, words

PAGES = [
    *(f"http://a.example/show?z={n}&a=1" for n in range(4)),
    *(f"http://a.example/tagged/{n}?utm_source=feed" for n in range(4)),
    *(f"http://www2.b.example/{n}" for n in range(4)),
    *(f"http://a.example/s/{n}?sid={token(n)}" for n in range(4)),
    *(f"http://a.example/%7Euser/{n}" for n in range(2)),
    "http://a.example/moved?spm=1.2",
]
SAME = [f"http://a.example/show?a=1&z={n}" for n in range(4)] + [f"http://a.example/tagged/{n}" for n in range(4)]
OTHERS = [f"http://b.example/{n}" for n in range(4)] + [f"http://a.example/s/{n}?sid={token(-1)}" for n in range(4)]
SEEDS = ["http://a.example/", "+b.example"]


def answer(request):
    """The last page that the crawl reaches links to all again, and to pages that format 1 took for the same."""
    url = request.path
    if url.endswith("robots.txt"):
        return reply(status="404 Not Found")
    if "spm" in url:
        return redirect("/moved")
    found = {"": [*PAGES[::2], *SAME[::3], *PAGES[1::2], "/later"], "later": ["/last"], "last": PAGES + SAME + OTHERS}
    return html(words(url) + "".join(map(a, found.get(url.removeprefix("http://a.example/"), ()))))


def run(folder, web, **settings):
    fetch = {"proxy": web.origin, "resolve": {"*.example": "127.0.0.1"}}
    return crawl(folder, SEEDS, fetch=fetch, **settings)


def half_done(folder, web, monkeypatch, pages, **settings):
    with monkeypatch.context() as patched:
        patched.setattr(queues, "canonical", canonical_of_format_1)
        run(folder, web, limits={"pages": pages}, **settings)
    (folder / "job/state/format").write_text('{"format": 1}\n')
    return JobFolder(folder / "job")


def fetched(web):
    return [url for url in web.paths if not url.endswith("robots.txt") and "spm" not in url]


@pytest.mark.parametrize("pages", [1, 6, 13, 20])
def test_it_resumes_whole(tmp_path, monkeypatch, pages):
    with Site({"*": answer}) as web:
        job = half_done(tmp_path, web, monkeypatch, pages)
        before = fetched(web)
        status = run(tmp_path, web)
    since = Counter(map(canonical, fetched(web)[len(before) :]))
    assert set(since.values()) == {1} and since.keys().isdisjoint(map(canonical, before))
    assert set(map(canonical, fetched(web))) >= set(map(canonical, PAGES + OTHERS))
    assert job.is_current() and status.queued == 0


def test_pages_whose_log_is_gone_are_not_fetched_again(tmp_path, monkeypatch):
    with Site({"*": answer}) as web:
        job = half_done(tmp_path, web, monkeypatch, 13)
        job.crawl_log.unlink()
        run(tmp_path, web)
    assert len(fetched(web)) == len(set(fetched(web))) and "http://a.example/last" in fetched(web)


def test_why_reads_it_without_converting_it(tmp_path, monkeypatch):
    with Site({"*": answer}) as web:
        job = half_done(tmp_path, web, monkeypatch, 6)
    job.order.write_text(f"{{operator: {{contact: a@b.c}}, seeds: [{SEEDS[0]}]}}")
    assert [why(job, url)["state"] for url in PAGES[:2]] == ["fetched", "queued"]
    assert job.stored_format() == (1, False)


def test_a_kill_at_any_commit_changes_nothing_in_the_result(tmp_path, monkeypatch):
    def contents(job):
        store = Store(job.store(0))
        queues.Queues(store).hosts.begin(0)
        found = {key: value for key, value in store.snapshot() if key[1:2] != b"h" or key[0] == 255}
        store.close()
        return found

    with Site({"*": answer}) as web:
        job = half_done(tmp_path, web, monkeypatch, 9, recrawl={"every": "1h"})
    monkeypatch.setattr(upgrade, "_BATCH", 4)
    commit, results = Store.commit, []
    for fatal in count():
        copy, commits = JobFolder(shutil.copytree(job.path, tmp_path / f"copy-{fatal}")), count()

        def dying(store, fatal=fatal, commits=commits):
            return commit(store) if next(commits) != fatal else (_ for _ in ()).throw(KeyboardInterrupt)

        with monkeypatch.context() as patched:
            patched.setattr(Store, "commit", dying)
            try:
                upgrade.upgrade(copy, False)
                break
            except KeyboardInterrupt:
                assert copy.stored_format() == (2, True)
        upgrade.upgrade(copy, False)
        results.append(contents(copy))
    whole = contents(copy)
    assert len(results) > 10 and all(result == whole for result in results)
    assert not any(key.startswith(b"\xffu") for key in whole)
