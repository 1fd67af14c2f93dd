import secrets
import subprocess
import sys
import threading
import time

import pytest

from houfeng.clock import SkippingClock
from tests.support.jobs import HOUFENG, crawl, crawl_log
from tests.support.shared import SHARED, needs_shared
from tests.support.web import Site, html, links, redirect, reply


@needs_shared
def test_the_wild_sites():
    command = [sys.executable, SHARED / "wild/serve.py", *HOUFENG, "crawl", "{order}", "--job", "{dir}/job"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "37 of 37 sites right\n"


def number(request):
    return int("".join(filter(str.isdigit, request.path)) or 0)


def calendar(request):
    year, month = map(int, request.path.split("/")[2:4]) if request.path != "/" else (2020, 1)
    if request.path.count("/") == 4:
        return html(f"No events on {request.path}")
    days = "".join(f'<a href="/cal/{year}/{month}/{day}">{day}</a>' for day in (1, 2))
    others = [(year + (month + step - 1) // 12, (month + step - 1) % 12 + 1) for step in (-12, -1, 1, 12)]
    return html(
        f"{['May', 'June'][month % 2]} {year} {days}" + "".join(f'<a href="/cal/{y}/{m}">go</a>' for y, m in others)
    )


TRAPS = {
    "repeated-folders": (
        lambda r: html(f"No {r.path} at {time.time()}" + '<a href="a/">a</a><a href="b/c/">b</a>'),
        40,
    ),
    "tokens:/t?token": (lambda r: links(f"/t?token={secrets.token_hex(12)}a1"), 10),
    "/cal": (calendar, 300),
    "redirects": (lambda r: redirect(f"/r{number(r) + 1}"), 22),
    "/l?page": (lambda r: html(f'Nothing on page {number(r)} <a href="/l?page={number(r) + 1}">next</a>'), 280),
}


@pytest.mark.parametrize("kind", TRAPS)
def test_traps_end_and_are_reported(tmp_path, kind):
    route, most = TRAPS[kind]
    with Site({"*": route}) as site:
        crawl(tmp_path, site.url, limits={"pages": 600})
    assert len(site.paths) <= most
    assert kind in (tmp_path / "job/reports/traps-report.txt").read_text()


@pytest.mark.parametrize("pattern", ["/list?page={}", "/news/{}"])
def test_long_honest_pagination_is_no_trap(tmp_path, pattern):
    def page(request):
        if request.path.startswith("/item"):
            return html("end")
        n = number(request)
        return html(f'<a href="/item{n}.html">item</a>' + f'<a href="{pattern.format(n + 1)}">下一页</a>' * (n < 150))

    with Site({"*": page}) as site:
        crawl(tmp_path, site.url)
    assert len(site.paths) == 302


def test_an_explicit_hop_limit_counts_every_hop(tmp_path):
    with Site({"*": lambda r: links(f"/?page={number(r) + 1}", f"/item{number(r)}")}) as site:
        crawl(tmp_path, site.url, scope={"max_hops": 25})
    assert "/?page=25" in site.paths and "/?page=26" not in site.paths


def test_429_slows_the_whole_host_across_a_restart(tmp_path):
    clock, times = SkippingClock(1e9), {}

    def page(request):
        times.setdefault(request.path, []).append(clock.now())
        return reply("", "Retry-After: 600", status="429 Slow") if times == {"/a": [1e9]} else html()

    with Site({"/": links("/a", "/b"), "*": page}) as site:
        crawl(tmp_path, site.url, {"clock": clock}, limits={"time": 100})
        crawl(tmp_path, site.url, {"clock": clock})
    assert times == {"/a": [1e9, 1e9 + 600], "/b": [1e9 + 600]}


def test_an_unreachable_robots_txt_holds_the_host_until_it_is_given_up(tmp_path):
    clock = SkippingClock(1e9)
    with Site({"*": html(), "/robots.txt": reply(status="500 Oops")}) as sick, Site({"/": html()}) as well:
        status = crawl(tmp_path, [sick.url, well.url], {"clock": clock}, retry={})
        assert sick.paths == [] and len(sick.requests) == 4 and clock.now() - 1e9 == 210
        assert status.state == "finished" and status.left_behind["host-given-up"].count == 1
        del sick.routes["/robots.txt"]
        crawl(tmp_path, [sick.url, well.url])
    assert sick.paths == ["/"]


def test_robots_txt_redirects_are_followed(tmp_path):
    with Site({"/r": reply("User-agent: *\nDisallow: /no", kind="text/plain")}) as other:
        with Site({"/robots.txt": redirect(other.url + "r"), "*": links("/no", "/yes")}) as site:
            crawl(tmp_path, [site.url, other.url])
    assert site.paths == ["/", "/yes"]


def test_broken_pages_do_not_cost_the_good_ones(tmp_path):
    routes = {"/": links(*(f"/bad{n}" for n in range(12)), "/flaky", "/good"), "/good": html(), "*": lambda r: None}
    with Site(routes | {"/flaky": lambda r: html() if r.nth else reply(status="502 Oops")}) as site:
        totals = crawl(tmp_path, site.url).totals
    assert (totals.ok, totals.failed) == (3, 12)
    assert {line.notes for line in crawl_log(tmp_path / "job") if "flaky" in line.url and line.hops == "L"} == {"2t"}


def test_a_seed_may_redirect_to_its_www_twin(tmp_path):
    def page(request):
        host = request.headers["host"]
        return links("/x/a") if host.startswith("www") else redirect(f"http://www.{host}{request.path}")

    with Site({"*": page}) as site:
        crawl(tmp_path, f"http://a.test:{site.port}/x/", fetch={"resolve": {"*.a.test": site.address}})
    assert site.paths == ["/x/", "/x/", "/x/a"]


def test_a_cookie_gate_by_way_of_another_page(tmp_path):
    home = lambda r: links("/in") if r.headers.get("cookie") == "ok=1" else redirect("/gate")  # noqa: E731
    with Site({"/": home, "/gate": redirect("/", "Set-Cookie: ok=1"), "/in": html()}) as site:
        crawl(tmp_path, site.url)
    assert site.paths == ["/", "/gate", "/", "/in"]


def test_endless_and_stalled_replies_are_cut(tmp_path):
    def stream(piece, pause):
        yield b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"
        for _ in range(2000):
            yield piece
            time.sleep(pause)

    routes = {
        "/": links("/flood", "/drip"),
        "/flood": lambda r: stream(b"x" * 50_000, 0),
        "/drip": lambda r: stream(b"x", 0.01),
    }
    with Site(routes) as site:
        crawl(tmp_path, site.url, fetch={"max_size": "1MB", "stall_timeout": 1})
    assert [line.notes for line in crawl_log(tmp_path / "job")[2:]] == ["lenTrunc", "timeTrunc,2t"]


def test_hosts_on_one_address_share_a_connection_cap(tmp_path):
    lock, busy = threading.Lock(), [0]

    def page(request):
        with lock:
            busy.append(busy[-1] + 1)
        time.sleep(0.02)
        with lock:
            busy.append(busy[-1] - 1)
        return html()

    with Site({"/": page}) as site:
        seeds = [f"http://h{n}.test:{site.port}/" for n in range(12)]
        crawl(tmp_path, seeds, fetch={"resolve": {"*.test": site.address}, "connections_per_address": 2})
    assert len(site.paths) == 12 and max(busy) <= 2
