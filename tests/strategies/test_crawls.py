"""The strategies in real crawls of loopback sites."""

from contextlib import ExitStack

import pytest

from houfeng.clock import SkippingClock
from houfeng.errors import HoufengError
from houfeng.text.classify import Model
from tests.support.jobs import crawl, crawl_log, findings
from tests.support.web import Site, html

LAVA = "<p>The volcano erupted, and lava covered the island.</p>"
TOPIC = {"keywords": ["volcano", "lava"]}


def listing(anchors):
    return "".join(f'<li><a href="{href}">{text}</a></li>' for href, text in anchors.items())


@pytest.mark.parametrize("strategy", ["best-first", "adaptive"])
def test_keywords_are_required(tmp_path, strategy):
    with pytest.raises(HoufengError, match="keywords"):
        crawl(tmp_path, "http://127.0.0.1:9/", frontier={"strategy": strategy})


@pytest.mark.parametrize("strategy", ["best-first", "adaptive"])
def test_anchors_and_relevant_parents_come_first(tmp_path, strategy):
    routes = {
        "/": html(listing({"/tax": "Taxes", "/golf": "Golf", "/v": "Volcanoes"})),
        "/v": html(LAVA + listing({"/etna": "Etna"}), "Volcanoes"),
        "*": html(),
    }
    with Site(routes) as site:
        crawl(tmp_path, site.url, frontier={"strategy": strategy}, topic=TOPIC)
    assert site.paths[:3] == ["/", "/v", "/etna"]
    assert [each["url"] for each in findings(tmp_path / "job")] == [f"{site.url}v"]


def test_a_trained_model_steers_and_judges_without_keywords(tmp_path):
    model = Model(1, method="logistic", titles=2, bias=-2, weights={"floods": 4})
    (tmp_path / "model.json").write_bytes(model.dumps())
    routes = {"/": html(listing({"/golf": "Golf", "/f": "Floods"})), "/f": html(title="Floods"), "*": html()}
    with Site(routes) as site:
        crawl(tmp_path, site.url, frontier="best-first", analysis=[{"use": "topic", "model": "model.json"}])
    assert site.paths == ["/", "/f", "/golf"] and len(findings(tmp_path / "job")) == 1


def blind_site():
    """No anchor tells anything, but the pages in one of five folders are on the topic."""
    paths = [f"/{folder}/{n}" for n in range(12) for folder in ("golf", "tax", "food", "film", "geo")]
    routes = {path: html(LAVA * 3 if "geo" in path else "<p>Nothing much.</p>") for path in paths}
    return Site({"/": html(listing(dict.fromkeys(paths, "Read on")))} | routes)


def test_adaptive_learns_which_folder_pays_and_remembers_it_over_a_restart(tmp_path):
    with blind_site() as site:
        crawl(tmp_path / "whole", site.url, frontier="adaptive", topic=TOPIC, limits={"pages": 20})
        unbroken = site.paths
        site.requests.clear()
        for pages in (8, 20):
            crawl(tmp_path / "broken", site.url, frontier="adaptive", topic=TOPIC, limits={"pages": pages})
    assert sum("geo" in path for path in unbroken) == 12
    assert sum("geo" in path for path in site.paths) == 12


def test_adaptive_promotes_a_queued_link_when_a_relevant_page_names_it_again(tmp_path):
    routes = {
        "/": html(listing({"/v": "Volcano", "/a": "Alpha", "/b": "Beta", "/c": "Gamma"})),
        "/v": html(LAVA + listing({"/c": "Gamma"})),
        "*": html(),
    }
    with Site(routes) as site:
        crawl(tmp_path, site.url, frontier="adaptive", topic=TOPIC)
    assert site.paths[:3] == ["/", "/v", "/c"]


def test_adaptive_prefers_the_list_whose_links_have_paid(tmp_path):
    """Only the list that a page is on tells it from the others."""
    dull, good = ({f"/{2 * n + odd}": "Read on" for n in range(8)} for odd in (0, 1))
    routes = {"/": html(listing({"/100": "Lava", "/101": "Lava"})), "*": html("<p>Nothing much.</p>")}
    routes |= {"/100": html(listing(dull | {"/0": "Lava"})), "/101": html(listing(good | {"/1": "Lava"}))}
    with Site(routes | dict.fromkeys(good, html(LAVA * 3))) as site:
        crawl(tmp_path, site.url, frontier="adaptive", topic=TOPIC, limits={"pages": 14})
    assert set(good) <= set(site.paths)


def test_adaptive_follows_a_page_without_keywords_that_reads_like_the_relevant_ones(tmp_path):
    ash = "<p>Ash and pumice fell from the crater, and magma filled the caldera.</p>"
    routes = {
        "/": html(listing({"/0": "Volcano", "/1": "Read on", "/2": "Read on"})),
        "/0": html(LAVA + ash),
        "/1": html("<p>Taxes rose in spring.</p>" + listing({"/3": "Read the rest of this story"})),
        "/2": html(ash + listing({"/4": "Read the rest of this story"})),
        "*": html(),
    }
    with Site(routes) as site:
        crawl(tmp_path, site.url, frontier="adaptive", topic=TOPIC)
    assert site.paths.index("/4") < site.paths.index("/3")


def test_adaptive_takes_over_a_job_begun_by_another_strategy(tmp_path):
    with blind_site() as site:
        crawl(tmp_path, site.url, frontier="macro-anomaly", limits={"pages": 2})
        status = crawl(tmp_path, site.url, frontier="adaptive", topic=TOPIC, limits={"pages": 22})
    assert status.state == "finished" and sum("geo" in path for path in site.paths) == 12


def news_site(headlines):
    routes = {f"/a/{n}": html(f"<h1>{title}</h1><p>{title}。</p>", title) for n, title in enumerate(headlines)}
    for first in range(0, len(headlines), 10):
        anchors = {f"/a/{n}": title for n, title in list(enumerate(headlines))[first : first + 10]}
        more = {f"/list/{first + 10}": "下一页"} if first + 10 < len(headlines) else {}
        routes[f"/list/{first}" if first else "/"] = html(listing(anchors | more), "新闻中心")
    return Site(routes)


@pytest.mark.parametrize(
    ("settings", "method", "most"), [({}, "claims", 20), ({"ranking": "adaptive"}, "claims", 20), ({}, "paper", 60)]
)
def test_macro_anomaly_waits_for_the_host_that_has_the_topic(tmp_path, settings, method, most):
    dull = [f"第{n}届全市职工运动会在体育中心开幕" for n in range(30)]
    odd = [f"地震前第{n}村大量蟾蜍异常迁徙" if n % 5 == 4 else title for n, title in enumerate(dull)]
    with ExitStack() as stack:
        sites = [stack.enter_context(news_site(headlines)) for headlines in (dull, odd, dull)]
        crawl(
            tmp_path,
            [site.url for site in sites],
            {"clock": SkippingClock(1e9)},
            politeness={"min_delay": 1},
            frontier={"strategy": "macro-anomaly", "settings": settings},
            analysis=[{"use": "macro-anomaly", "method": method}],
        )
    fetched = [line.url for line in crawl_log(tmp_path / "job") if not line.hops.endswith("P")]
    found = findings(tmp_path / "job")
    if method == "paper":  # it goes by density, so it keeps the three lists as well
        assert len(found) == 9
        found = [each for each in found if "/a/" in each["url"]]
    assert len(fetched) == 99 and len(found) == 6
    assert {each["macro_anomaly"]["subject"] for each in found} == {"蟾蜍"}
    assert max(fetched.index(each["url"]) for each in found) < most


HASTY = """
from houfeng import Frontier

class Hasty(Frontier):
    repeats = True

    def finished(self, page):
        self.hasty = "dull" in page.url

    def schedule(self, link):
        if link.earlier is None:
            return -1 if link.url.endswith("/last") else 0
        with open(self.crawl.folder / "sightings", "a") as file:
            print(link.via.rpartition("/")[2], file=file)
        return None
"""


def test_a_link_that_a_hasty_page_left_alone_is_shown_again_only_on_other_pages(tmp_path):
    (tmp_path / "my.py").write_text(HASTY)
    paths = ["/dull1", "/dull2", "/good1", "/dull3", "/good2"]
    routes = {"/": html(listing(dict.fromkeys([*paths, "/last"], "On"))), "/last": html()}
    with Site(routes | {path: html(f"<p>{path}</p>" + listing({"/last": "On"})) for path in paths}) as site:
        crawl(tmp_path, site.url, frontier="my.py:Hasty")
    assert (tmp_path / "job/sightings").read_text().split() == ["dull1", "good1", "good2"]


def test_keywords_in_links_alone_make_no_finding(tmp_path):
    routes = {"/": html(listing({"/a": "Volcano lava", "/b": "<b>Volcano</b> <b>lava</b>"})), "*": html()}
    with Site(routes) as site:
        crawl(tmp_path, site.url, frontier="best-first", topic=TOPIC, analysis=[{"use": "topic", "threshold": 0.01}])
    assert not findings(tmp_path / "job")
