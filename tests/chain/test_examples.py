"""Each example of docs/extending.md, run as it stands."""

import json
import re
from importlib import import_module

import pytest
import yaml

from tests.support.jobs import archived, crawl, findings, houfeng
from tests.support.manual import ROOT, blocks
from tests.support.web import Site, html, links, reply

EXAMPLES = {
    re.search(r"class (\w+)", code)[1]: (code, settings)
    for code, settings in zip(blocks("extending.md", "python"), blocks("extending.md", "yaml"), strict=True)
}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "my.py").write_text("\n".join(code for code, _ in EXAMPLES.values()))

    def run(site, *names, **more):
        text = "".join(EXAMPLES[name][1] for name in names).replace("http://localhost:8000", more.pop("service", ""))
        return crawl(tmp_path, site.url, **yaml.safe_load(text), **more)

    return run


def test_each_is_short():
    assert max(len(code.splitlines()) for code, _ in EXAMPLES.values()) <= 16


def test_a_strategy_a_rule_and_a_processor(run, tmp_path):
    home = html('<a href="/a">Fair</a><a href="/tag/x">Road</a><a href="/b">New road</a><a href="/b?print=1">Road</a>')
    with Site({"/": home, "/a": html("2 km"), "/b": html("12 km")}) as site:
        run(site, "Roads", "NoPrintViews", "Lengths")
    assert site.paths == ["/", "/b", "/a"]
    assert [found["km"] for found in findings(tmp_path / "job")] == [[12]]


def test_a_filter(run, tmp_path):
    with Site({"/": links("/drafts/1", "/a")}) as site:
        run(site, "NoDrafts")
    assert site.paths == ["/", "/a"] and site.requests[-1].headers["accept-language"] == "zh-CN"
    assert "drafts are not archived" in houfeng("why", tmp_path / "job", f"{site.url}drafts/1").stdout


def test_a_list_behind_post(run, tmp_path):
    def notices(request):
        number = int(request.body.removeprefix(b"page="))
        rows = [{"id": number * 10 + n, "title": "notice"} for n in range(2)]
        return reply(json.dumps({"rows": rows, "page": number, "more": number < 3}), kind="application/json")

    with Site({"/": html(), "/api/notices": notices, "*": html()}) as site:
        run(site, "Notices", limits={"pages": 3})
        run(site, "Notices")  # the queued POST outlasts a restart
    posts = [(r.body, r.headers["content-type"]) for r in site.requests if r.method == "POST"]
    assert posts == [(b"page=%d" % n, "application/x-www-form-urlencoded") for n in (1, 2, 3)]
    assert [path for path in site.paths if "/notice/" in path] == [f"/notice/{n}" for n in (10, 11, 20, 21, 30, 31)]


def test_a_fetcher_whose_replies_are_archived_and_can_be_replayed(run, tmp_path):
    with Site({"/": links("/made/1")}) as site:
        run(site, "Made")
    assert site.paths == ["/"] and archived(tmp_path / "job") == [site.url, f"{site.url}made/1"]
    assert houfeng("verify", tmp_path / "job").returncode == 0
    (again := tmp_path / "again").mkdir()
    crawl(again, site.url, chain={"fetch": [{"use": "replay", "job": str(tmp_path / "job")}]}, mirror=True)
    assert [path.read_bytes() for path in again.glob("job/mirror/*/*/made/*")] == [b"made here"]


def test_a_writer(run, tmp_path):
    with Site({"/": html('<a href="/gone"></a><img src="/i">'), "/i": reply(b"\0", kind="image/png")}) as site:
        run(site, "Listing")
    lines = (tmp_path / "job/output/listing.tsv").read_text().replace(site.origin, "").splitlines()
    assert sorted(lines) == ["200\timage/png\t/i", "200\ttext/html\t/", "404\ttext/html\t/gone"]
    assert (tmp_path / "job/reports/processors-report.txt").read_text().endswith("write warc\nwrite my.py:Listing\n")


def test_an_async_step_that_asks_a_service(run, tmp_path):
    routes = {"/": links("/a", "/b"), "/a": html("5 km", "Aba"), "/b": html("no length", "Dali")}
    with Site(routes) as site, Site({"*": reply("[31.9, 102.2]", kind="application/json")}) as service:
        run(site, "Geocode", service=service.origin)
    assert service.paths == ["/geocode?q=Aba"]
    assert [found["position"] for found in findings(tmp_path / "job")] == [[31.9, 102.2]]


def test_every_name_that_the_manual_imports_is_listed_as_public():
    listed = re.findall(r"^\| `(houfeng\.[\w.]+)` \| (.*?) \|", (ROOT / "docs/extending.md").read_text(), re.M)
    public = {(module, name) for module, names in listed for name in re.findall(r"\w+", names)}
    assert public and all(hasattr(import_module(module), name) for module, name in public)
    for page in ROOT.glob("docs/*.md"):
        for module, names in re.findall(r"from (houfeng\.[\w.]+) import ([\w, ]+)", page.read_text()):
            assert {(module, name) for name in re.findall(r"\w+", names)} <= public, page.name
