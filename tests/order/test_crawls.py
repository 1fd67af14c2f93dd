from itertools import pairwise

import pytest

from tests.support import jobs
from tests.support.web import Site, html, links, reply


def test_a_heritrix_order_crawls_as_it_asks(job):
    routes = {"/": html('<a href="a">a</a><img src="i.png">'), "/i.png": reply("x", kind="image/png")}
    routes |= {f"/{page}": links(following) for page, following in pairwise("abcde")}
    with Site(routes) as site:
        done = jobs.houfeng("crawl", job / "crawler-beans.cxml", "--job", job / "out", "--set", f"seeds={site.url}")
    assert done.returncode == 0 and "certificates are verified" in done.stderr
    assert sorted(site.paths) == ["/", "/a", "/b", "/c", "/i.png"]
    assert min(later.at - earlier.at for earlier, later in pairwise(site.requests)) >= 0.2
    assert jobs.archived(job / "out") == [site.url + path for path in ("", "a", "b", "c")]


def test_a_new_order_runs_as_it_is(tmp_path):
    with Site({"/": html()}) as site:
        jobs.houfeng("new", "my.yaml", "--seed", site.url, "--contact", "ops@example.org", cwd=tmp_path)
        assert jobs.houfeng("crawl", "my.yaml", cwd=tmp_path).returncode == 0
    assert jobs.archived(tmp_path / "jobs/my") == [site.url, site.url + "favicon.ico"]
    assert "ops@example.org" in site.requests[0].headers["user-agent"]


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        ({"use": "status", "lowest": 400}, ["", "big"]),
        ({"use": "status-matches-regex", "regex": "2.."}, ["gone"]),
        ({"use": "longer-than", "size": "1KB"}, ["", "gone"]),
        ({"use": "seed"}, ["big", "gone"]),
    ],
)
def test_rules_choose_what_is_archived(tmp_path, rule, kept):
    with Site({"/": links("big", "gone"), "/big": html("x" * 1001)}) as site:
        jobs.crawl(tmp_path, site.url, warc={"rules": [rule | {"decision": "reject"}]})
    assert jobs.archived(tmp_path / "job") == [site.url + path for path in kept]
