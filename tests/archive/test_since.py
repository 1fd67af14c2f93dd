"""Crawls that build on an earlier job."""

import gzip
import json
import random
import shutil
import signal
import tarfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.archive.changes import differ_in_tokens
from tests.archive.sites import changes, night, page, payloads, tagged
from tests.support import jobs
from tests.support.jobs import archived, crawl_log, findings, houfeng, wait_for, warc_records, write_order
from tests.support.web import Site, redirect, reply


def small():
    return {"/": page("home", "/a", "/b"), "/a": page("first", "/deep"), "/b": page("second"), "/deep": page("deep")}


def codes(job):
    return {"/" + line.url.split("/", 3)[3]: line.status for line in crawl_log(job) if "robots" not in line.url}


def test_pages_behind_a_304_are_reached_and_analysed_along_a_chain(tmp_path):
    fields = [{"use": "fields", "select": {"said": "p"}}]
    with Site(tagged(bodies := small())) as site:
        one = night(tmp_path, "1", site.url)
        two = night(tmp_path, "2", site.url, "1")
        three = night(tmp_path, "3", site.url, "2", analysis=fields, mirror=True)
    assert codes(two) == codes(three) == dict.fromkeys(bodies, 304)
    assert archived(two) == archived(three) == [] and changes(three) == {}
    assert payloads(one, three) == payloads(one)
    assert {each["fields"]["said"] for each in findings(three)} == {"home", "first", "second", "deep"}
    assert all((three / each["warc"]["file"]).resolve().parent == one / "warcs" for each in findings(three))
    assert len(list((three / "mirror").rglob("*.html"))) == 4
    assert all(record.block == b"" for record in warc_records(three) if record.kind == "revisit")
    report = (three / "reports/crawl-report.txt").read_text()
    assert "not-modified URIs: 4\n" in report and "\nKB/sec: " in report and "duplicate-by-hash" not in report
    assert "no faults" in (checked := houfeng("verify", three)).stdout and checked.returncode == 0
    replayed = night(tmp_path, "4", site.url, chain={"fetch": [{"use": "replay", "job": str(three)}]})
    assert codes(replayed) == dict.fromkeys(bodies, 200)


def test_the_report_names_what_is_new_changed_and_gone(tmp_path):
    bodies = small() | {
        "/": page("home", *["/a", "/b", "/c", "/nonce", "/zip", "/moves", "/pic"]),
        "/c": page("c", "/orphan"),
    }
    bodies |= {"/orphan": page("orphan"), "/nonce": page("same") + "<script>1</script>", "/moves": page("here")}
    bodies["/zip"] = lambda r: reply(gzip.compress(page("z").encode(), mtime=r.nth), "Content-Encoding: gzip")
    bodies["/pic"] = lambda r: reply(b"GIF89a%d" % r.nth, kind="image/gif")
    with Site(tagged(bodies)) as site:
        night(tmp_path, "1", site.url)
        bodies |= {"/b": page("second, <b>mended</b>\x1b", "/fresh"), "/fresh": page("fresh", title="Fresh")}
        bodies |= {
            "/nonce": page("same") + "<script>2</script>",
            "/moves": reply("", "Location: /a", status="301 Moved"),
        }
        del bodies["/c"]
        two = night(tmp_path, "2", site.url, "1")
        three = night(tmp_path, "3", site.url, "2")
    gone = ["/c", "/moves", "/orphan"]
    assert changes(two) == {"new": ["/fresh"], "changed": ["/b", "/pic"], "gone": gone, "markup": ["/nonce"]}
    assert changes(three) == {"changed": ["/pic"]}
    report = (two / "reports/changes-report.txt").read_text()
    assert report.startswith("since 1: 1 new, 2 changed, 3 gone, 1 markup, 4 unchanged\n") and "\x1b" not in report
    assert f"changed {site.origin}/b Notices\n  - second\n  + second, mended" in report


@pytest.mark.parametrize("trouble", ["error", "no reply", "limit", "cut", "down", "repairs"])
def test_a_bad_night_calls_nothing_gone_and_loses_no_history(tmp_path, trouble):
    with Site(tagged(bodies := small())) as site:
        night(tmp_path, "1", site.url)
        failures = {"error": reply("x", status="500 Oops"), "no reply": lambda request: None}
        failures["repairs"] = redirect("/b")
        failures["cut"] = reply(bodies["/a"], "Connection: close")[:-40]
        bodies["/a"] = failures.get(trouble, bodies["/a"])
        if trouble == "down":
            site.stop()
        two = night(tmp_path, "2", site.url, "1", limits={"pages": 2 * (trouble == "limit")})
        if trouble == "down":
            site.start()
        bodies |= small()
        three = night(tmp_path, "3", site.url, "2")
    assert list(changes(two)) == ["unchecked"] and "/deep" in changes(two)["unchecked"]
    assert changes(three) == {} and set(codes(three).values()) == {304}


@pytest.mark.parametrize(
    ("old", "new", "random"),
    [
        ("mNRbOlKHqo", "j3t7fZyS4q", True),
        ("9f2c41d07b", "e58a3c6f12", True),
        ("trace-Zk81PqLm0aXw", "trace-t4UoB7yNcE2r", True),
        ("Birmingham", "Manchester", False),
        ("1799999999", "2800000123", False),
        ("AB12345678", "XY98761234", False),
        ("closedToday", "openedAgain", False),
        ("4fa9c1e7b2 closed", "d03b86a5ce opened", False),
    ],
)
def test_a_nonce_is_told_from_an_edit(old, new, random):
    assert differ_in_tokens(f'{{"it": "{old}"}}', f'{{"it": "{new}"}}') == random


def test_equal_payloads_are_stored_once_whatever_their_url_or_framing(tmp_path):
    logo = b"GIF89a" + random.Random(1).randbytes(3_000_000)
    chunked = b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n"
    bodies = {"/": page("home", "/logo", "/hi"), "/logo": reply(logo, kind="image/gif")}
    bodies["/hi"] = reply("hi", kind="text/plain")
    with Site(tagged(bodies)) as site:
        one = night(tmp_path, "1", site.url)
        bodies |= {"/": page("home", *["/logo", "/logo2", "/x", "/y", "/chunked", "/css"]), "/logo2": bodies["/logo"]}
        bodies |= {"/x": page("twin"), "/y": page("twin"), "/chunked": lambda request: [chunked]}
        bodies["/css"] = lambda request: [chunked.replace(b"plain", b"css")]  # it can borrow neither head nor framing
        two = night(tmp_path, "2", site.url, "1")
    assert archived(two) == [site.origin + path for path in ("/", "/css", "/x")]
    found = payloads(one, two)
    assert found[f"{site.origin}/logo2"] == logo and found[f"{site.origin}/y"] == bodies["/x"].encode()
    assert "duplicate-by-hash URIs: 4\n" in (two / "reports/crawl-report.txt").read_text()


def test_a_twin_keeps_its_own_validators_and_link_header(tmp_path):
    def twin(*headers):
        return lambda r: tagged({r.path: page("twin")}, *headers)["*"](r)

    bodies = {"/": page("home", "/x", "/y"), "/x": twin(), "/y": twin("Link: </more>; rel=next")}
    with Site(tagged(bodies | {"/more": page("more")})) as site:
        night(tmp_path, "1", site.url, warc={"dedup": "always"})
        night(tmp_path, "2", site.url, "1")
        assert codes(night(tmp_path, "3", site.url, "2")) == dict.fromkeys(["/", "/x", "/y", "/more"], 304)
    assert len(archived(tmp_path / "1")) == 3


def test_a_date_that_could_hide_an_edit_is_not_sent(tmp_path):
    now, before = "Sat, 02 Jan 2027 10:00:00 GMT", "Fri, 01 Jan 2027 10:00:00 GMT"
    routes = {"/": reply(page("", "/old"), f"Date: {now}", f"Last-Modified: {now}")}
    with Site(routes | {"/old": reply("old", f"Date: {now}", f"Last-Modified: {before}")}) as site:
        night(tmp_path, "1", site.url)
        night(tmp_path, "2", site.url, "1")
    assert [request.headers.get("if-modified-since") for request in site.requests[-2:]] == [None, before]


@pytest.mark.parametrize("harm", ["deleted", "garbled"])
def test_a_lost_capture_is_fetched_and_stored_again(tmp_path, harm):
    with Site(tagged(bodies := small())) as site:
        (warc,) = (night(tmp_path, "1", site.url) / "warcs").iterdir()
        two = night(tmp_path, "2", site.url, "1")
        data = warc.read_bytes()
        warc.unlink() if harm == "deleted" else warc.write_bytes(bytes(b ^ (n % 90 == 0) for n, b in enumerate(data)))
        three = night(tmp_path, "3", site.url, "2")
    assert archived(three) == sorted(site.origin + path for path in bodies)
    assert "its original" in (checked := houfeng("verify", two)).stdout and checked.returncode == 1


def test_recrawls_within_the_job_refer_to_the_first_capture(tmp_path):
    bodies = {"/": page("home", "/plain"), "/plain": reply(page("no tag"))}
    with Site(tagged(bodies)) as site:
        one = night(tmp_path, "1", site.url, recrawl={"every": 0.05}, limits={"pages": 6})
        two = night(tmp_path, "2", site.url, "1", recrawl={"every": 0.05}, limits={"pages": 6})
    assert archived(two) == [] and payloads(one, two) == payloads(one) and changes(two) == {}


def test_jobs_may_be_moved_and_renamed(tmp_path):
    with Site(tagged(small())) as site:
        night(tmp_path / "old", "1", site.url)
        night(tmp_path / "old", "2", site.url, "1")
        shutil.move(tmp_path / "old", tmp_path / "new")
        shutil.move(tmp_path / "new/1", tmp_path / "new/monday")
        assert set(codes(night(tmp_path / "new", "3", site.url, "2")).values()) == {304}


def test_wrong_jobs_are_refused(tmp_path):
    with Site(tagged(small())) as site:
        one, other = night(tmp_path, "1", site.url), night(tmp_path, "other", site.url)
        order = write_order(tmp_path, site.url)
        crawl = lambda job, *more: houfeng("crawl", order, "--job", tmp_path / job, "--since", *more)  # noqa: E731
        assert "holds no job" in crawl("2", tmp_path / "none").stderr and not (tmp_path / "2").exists()
        assert "cannot build on itself" in crawl("1", one).stderr
        assert "warc.enabled" in crawl("2", one, "--set", "warc.enabled=false").stderr
        assert "0 new, 0 changed, 0 gone, 4 unchanged" in crawl("2", one).stdout
        assert "already" in crawl("2", other).stderr
        assert "builds on" in crawl("1", tmp_path / "2").stderr


def test_a_job_of_the_first_format_serves_as_the_earlier_one(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "formats/data/job-1-shards-2.tar.gz") as packed:
        packed.extractall(old := tmp_path / "1", filter="data")
    stored = {url: body for url, body in payloads(old).items() if body and "robots" not in url}
    body = next(iter(stored.values()))
    with Site({"/": reply(body)}) as site:
        two = night(tmp_path, "2", site.url, "1", scope={"max_hops": 0})
    assert archived(two) == [] and payloads(old, two)[site.url] == body
    assert json.loads((old / "state/format").read_text()) == {"format": 1}


def test_workers_store_each_payload_once_through_kills(tmp_path):
    def site_of(n, edition):
        bodies = {f"/{k}": page(f"{edition} {k if k % 2 else (n, k)}", f"/{k + 1}" * (k < 29)) for k in range(30)}
        return {"/": page(f"home {n}", "/0")} | bodies

    contents = [site_of(n, "first") for n in range(6)]
    sites = [Site(tagged(bodies)) for bodies in contents]
    order = write_order(tmp_path, [site.url for site in sites], politeness={"min_delay": 0.03, "delay_factor": 0})
    one, two = night(tmp_path, "1", [site.url for site in sites]), tmp_path / "2"
    for n, bodies in enumerate(contents):
        bodies |= {path: body for path, body in site_of(n, "second").items() if path in ("/1", "/3", "/4", "/21")}
    command = ["crawl", order, "--job", two, "--since", one, "--workers"]
    for workers in (2, 3):
        asked, process = sum(len(site.requests) for site in sites), jobs.start(*command, workers)
        wait_for(lambda: sum(len(site.requests) for site in sites) > asked + 25)  # noqa: B023
        process.send_signal(signal.SIGKILL)
        process.wait()
    assert houfeng(*command, 3).returncode == 0
    for site in sites:
        site.stop()
    wanted = {
        site.origin + path: body.encode()
        for site, one in zip(sites, contents, strict=True)
        for path, body in one.items()
    }
    assert {url: body for url, body in payloads(one, two).items() if "robots" not in url} == wanted
    digests = Counter(
        r.headers["WARC-Payload-Digest"] for r in warc_records(two) if r.kind == "response" and "robots" not in r.url
    )
    assert list(digests.values()) == [1] * (3 + 6)
    assert {kind: len(paths) for kind, paths in changes(two).items()} == {"changed": 24}
    rows = [line.split() for line in (two / "reports/seed-totals-report.txt").read_text().splitlines()[1:]]
    assert {row[4]: row[0] for row in rows} == {site.url: "31" for site in sites}


def test_nothing_refers_to_what_a_killed_job_had_not_committed(tmp_path):
    with Site(tagged(small())) as site:
        one, other = night(tmp_path, "1", site.url, limits={"pages": 2}), night(tmp_path, "other", site.url)
        with open(one / "state/index-0.unsorted", "ab") as index:
            index.write((other / "state/index-0.unsorted").read_bytes())
        (one / "state/status.json").unlink()
        assert codes(night(tmp_path, "2", site.url, "1")) == {"/": 304, "/a": 304, "/b": 200, "/deep": 200}


@settings(max_examples=12)
@given(
    st.lists(st.dictionaries(st.sampled_from("abcd"), st.sampled_from(["one", "two", "three"])), min_size=2, max_size=4)
)
def test_any_series_of_nights_replays_and_reports_truly(tmp_path_factory, editions):
    folder, bodies, done = tmp_path_factory.mktemp("nights"), {}, []
    with Site(tagged(bodies)) as site:
        for n, edition in enumerate(editions):
            bodies.clear()
            bodies |= {"/": page("", *"abcd")} | {f"/{name}": page(text) for name, text in edition.items()}
            done.append(night(folder, str(n), site.url, str(n - 1) if n else None))
            found = payloads(*done)
            assert all(found[site.origin + path] == body.encode() for path, body in bodies.items())
            if n:
                last = editions[n - 1]
                edited = {name for name in edition.keys() & last.keys() if edition[name] != last[name]}
                kinds = {"new": edition.keys() - last.keys(), "changed": edited, "gone": last.keys() - edition.keys()}
                assert changes(done[-1]) == {k: sorted(f"/{name}" for name in v) for k, v in kinds.items() if v}
