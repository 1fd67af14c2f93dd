"""The browser reaches nothing but through the crawl's client, changes nothing, and fails without loss."""

import os
import select
import signal
import socket
import subprocess
import sys
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from houfeng.browser import chromium, pool, session
from tests.browser.pages import browsers_under, data, listing, notes, script, stories, writing
from tests.support import jobs
from tests.support.web import Site, html, reply

pytestmark = pytest.mark.usefixtures("isolated")
WAYS_OUT = """
<link rel="preconnect" href="http://MOCK"><link rel="dns-prefetch" href="http://MOCK"><link rel="prefetch" href="http://MOCK/p.js">
<script type="speculationrules">{"prefetch": [{"urls": ["http://MOCK/s"]}], "prerender": [{"urls": ["http://MOCK/r"]}]}</script>
<img src="http://MOCK/i.png"><video src="http://MOCK/v.mp4" autoplay></video><iframe src="http://MOCK/f"></iframe>
<a id="down" href="http://MOCK/d" download ping="http://MOCK/ping"></a><iframe id="clean"></iframe>
<script>
const ways = [
  () => fetch("http://MOCK/x"), () => navigator.sendBeacon("http://MOCK/b"), () => new WebSocket("ws://MOCK/w"),
  () => new EventSource("http://MOCK/e"), () => import("http://MOCK/m.js"), () => down.click(),
  () => clean.contentWindow.open("http://MOCK/o"), () => clean.contentWindow.navigator.serviceWorker.register("/sw.js"),
  () => new clean.contentWindow.WebTransport("https://MOCK/t"), () => new SharedWorker("/sw.js"),
  () => new Worker(URL.createObjectURL(new Blob(["fetch('http://MOCK/k'); new WebSocket('ws://MOCK/k')"]))),
  async () => {
    const servers = [{urls: "stun:MOCK"}, {urls: "turn:MOCK?transport=tcp", username: "a", credential: "b"}];
    const peer = new clean.contentWindow.RTCPeerConnection({iceServers: servers});
    peer.createDataChannel("a");
    await peer.setLocalDescription();
  },
];
for (const way of ways) try { way() } catch {}
fetch("/slow").then(() => document.body.innerHTML = "<a href=/a/" + 1 + ">done</a>");
</script>"""


@pytest.mark.parametrize("namespace", ["its own", "none"])
def test_nothing_leaves_by_another_way(tmp_path, monkeypatch, namespace):
    if namespace == "none":
        monkeypatch.setattr(chromium, "ISOLATE", ("false",))
    with socket.create_server(("127.0.0.77", 0)) as stream, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(stream.getsockname())
        mock = "{}:{}".format(*stream.getsockname())
        routes = {
            "/": html(WAYS_OUT.replace("MOCK", mock)),
            "/sw.js": script(f"fetch('http://{mock}/sw')"),
            "/slow": lambda request: threading.Event().wait(1) or data(1),
        }
        with Site(routes) as site:
            jobs.crawl(tmp_path, site.url, browser={"when": "always"})
        assert stories(site) == {"/a/1"}
        assert select.select([stream, datagrams], [], [], 0)[0] == []


def test_requests_obey_robots_the_scope_and_the_size_limit(tmp_path):
    asks = "for (const path of ['/private/a', '/excluded/a', '/large', '/open']) fetch(path);"
    asks += "for (const method of ['DELETE', 'PUT', 'POST']) fetch('/posts/7/like', {method})"
    routes = {
        "/robots.txt": reply("User-agent: *\nDisallow: /private/", kind="text/plain"),
        "/": writing(asks),
        "/large": data("x" * 50_000),
    }
    with Site(routes) as site:
        jobs.crawl(tmp_path, [site.url, f"-{site.url}excluded/"], fetch={"max_size": 10_000})
    assert sorted(site.paths) == ["/", "/large", "/open"]
    assert notes(tmp_path, f"{site.url}large") == ["lenTrunc"]


def test_while_logged_in_a_render_only_reads_and_no_other_site_borrows_the_login(tmp_path):
    own = """fetch('/heartbeat', {method: 'POST', body: 'lock=7'}); fetch('/admin?action=delete&id=7');
        fetch('/api/search', {method: 'POST', body: 'page=1'}); fetch('/cookies?' + document.cookie)"""
    with Site({"/": writing(own), "*": data(1)}) as site, Site({"/": writing(f"fetch('{site.url}mail')")}) as other:
        (tmp_path / "cookies.txt").write_text(f"{site.address}\tFALSE\t/\tFALSE\t0\tsession\tsecret\n")
        jobs.crawl(tmp_path, [site.url, other.url], fetch={"cookies_file": "cookies.txt"})
    assert sorted(site.paths) == ["/", "/api/search", "/cookies?"]
    assert {request.headers["cookie"] for request in site.requests if request.path != "/robots.txt"} == {
        "session=secret"
    }


@pytest.mark.parametrize("first_with_buttons", [1, 5])
def test_while_logged_in_links_that_act_are_left_alone_on_every_page_of_a_list(tmp_path, first_with_buttons):
    def rows(request):
        page = int(request.path.partition("=")[2])
        buttons = '<a href="/n/{0}?a&b" onclick="return confirm(1)">x</a><a href="/z?i={0}">删除</a>'
        buttons += (
            '<a href="/a/{0}" data-method="delete">x</a><a href="/k?{0}=0123456789">x</a><a href="/ok/{0}">Edit</a>'
        )
        row = '<li><a href="/a/{0}">Story number {0} of the county</a>' + buttons * (page >= first_with_buttons)
        return reply("".join(row.format(3 * page + n) for n in range(3 * (page < 7))))

    home = """<meta name="csrf-token" content="0123456789"><ul id="list"></ul><button onclick="next()">Next</button>
        <script>let p = 0; async function next() {
          list.innerHTML = await (await fetch("/list?page=" + ++p)).text() || list.innerHTML }; next()</script>"""
    with Site({"/": html(home), "*": lambda r: rows(r) if r.path.startswith("/list") else html(r.path)}) as site:
        (tmp_path / "cookies.txt").write_text(f"{site.address}\tFALSE\t/\tFALSE\t0\tsession\tsecret\n")
        status = jobs.crawl(tmp_path, site.url, fetch={"cookies_file": "cookies.txt"}, scope={"harmless": ["/ok/"]})
    assert status.left_behind["acts"].count == 9 * (7 - first_with_buttons)
    asked = Counter(path[1:2] for path in site.paths if not path.startswith("/list"))
    assert asked == {"": 1, "a": 18, "o": 3 * (7 - first_with_buttons)}


def test_a_page_that_hangs_or_fills_its_tab_is_reported_and_the_others_are_rendered(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "_ANSWER_SECONDS", 0.5)
    monkeypatch.setattr(pool, "ATTEMPTS", 1)
    monkeypatch.setattr(pool, "MOST_MEMORY", 450_000_000)
    fills = "const kept = []; for (let n = 0; n < 6; n++) kept.push(new Uint8Array(1e8).fill(1)); fetch('/never')"
    never = threading.Event()
    with (
        Site({"/": writing("for (;;);")}) as hung,
        Site({"/": writing(fills), "/never": lambda request: never.wait(60) and None}) as greedy,
        Site(listing(5)) as sound,
    ):
        overrides = [{"host": hung.address, "browser": {"timeout": 1}}]
        status = jobs.crawl(tmp_path, [hung.url, greedy.url, sound.url], overrides=overrides)
        never.set()
    assert len(stories(sound)) == 5 and status.left_behind["render-crashed"].count == 2
    assert "renderCut" in notes(tmp_path, greedy.url)[0]


def test_the_browser_is_sandboxed_and_replaced_when_it_dies(tmp_path):
    routes, seen = listing(15), []

    def second_page(request):
        for process in browsers_under(os.getpid()) if not request.nth else ():
            with suppress(psutil.Error):
                command, status = " ".join(process.cmdline()), Path(f"/proc/{process.pid}/status").read_text()
                seen.append(
                    (process.uids().real, "--no-sandbox" in command, "=renderer" in command, "Seccomp:\t2" in status)
                )
        for process in browsers_under(os.getpid()) if not request.nth else ():
            with suppress(psutil.Error):
                if "--remote-debugging-pipe" in process.cmdline():
                    process.kill()
        return routes["*"](request)

    with Site(routes | {"/api/list?page=2": second_page}) as site:
        status = jobs.crawl(tmp_path, site.url)
    assert len(stories(site)) == 15 and not status.left_behind and not browsers_under(os.getpid())
    assert all(user and not unsandboxed for user, unsandboxed, _, _ in seen)
    assert {filtered for _, _, renderer, filtered in seen if renderer} == {True}


AS_A_USER = """
import asyncio, os, psutil
from houfeng.browser import chromium

async def main():
    await (await chromium.start(None)).close()  # first as root, since only root may be able to read Python's files
    os.setgroups([]), os.setgid(65534), os.setuid(65534)
    browser = await chromium.start(None)
    commands = {each.pid: " ".join(each.cmdline()) for each in psutil.Process().children(recursive=True)}
    main = min(pid for pid, command in commands.items() if "--remote-debugging-pipe" in command)
    print(any("--no-sandbox" in each for each in commands.values()), os.readlink(f"/proc/{main}/ns/net"))
    await browser.close()

asyncio.run(main())
"""


def test_an_ordinary_users_browser_is_sandboxed_and_has_a_network_of_its_own():
    done = subprocess.run(
        [sys.executable, "-c", AS_A_USER], capture_output=True, text=True, env={"PATH": os.environ["PATH"]}
    )
    assert done.stdout.startswith("False net:"), done.stderr
    assert done.stdout.split()[1] != os.readlink("/proc/thread-self/ns/net")


def test_a_kill_leaves_no_process_and_loses_no_page(tmp_path):
    routes, go_on = listing(15), threading.Event()
    with Site(routes | {"/api/list?page=2": lambda request: go_on.wait(60) and routes["*"](request)}) as site:
        command = ["crawl", jobs.write_order(tmp_path, site.url), "--job", tmp_path / "job", "-q"]
        with jobs.start(*command, start_new_session=True) as crawl:
            jobs.wait_for(lambda: "/api/list?page=2" in site.paths)
            browsers, all_of_it = browsers_under(crawl.pid), psutil.Process(crawl.pid).children(recursive=True)
            profile = Path(browsers[0].cwd())
            browsers[0].suspend()  # so that it cannot end by itself
            for process in {psutil.Process(crawl.pid), *all_of_it}:
                with suppress(psutil.NoSuchProcess):  # a child leaves with its parent
                    if "python" in process.name():
                        process.send_signal(signal.SIGKILL)
        is_gone = lambda process: not process.is_running() or process.status() == psutil.STATUS_ZOMBIE  # noqa: E731
        jobs.wait_for(lambda: all(map(is_gone, browsers)) and not profile.exists())
        go_on.set()
        assert jobs.houfeng(*command).returncode == 0
    assert len(stories(site)) == 15


def test_an_old_browser_ends_its_list_while_new_ones_take_over_and_then_leaves(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "_BROWSER_RENDERS", 2)
    routes, go_on, running = listing(15), threading.Event(), []

    def chain(request):
        number = int(request.path.rpartition("/")[2])
        if number == 5:
            go_on.set()
            jobs.wait_for(lambda: len(stories(slow)) == 15)
        ours = (each for each in psutil.process_iter(["ppid", "cmdline"]) if each.info["ppid"] == os.getpid())
        running.append({each.pid for each in ours if chromium._WATCHDOG in (each.info["cmdline"] or ())})
        return writing(f"app.innerHTML = '<a href=/n/' + {min(number + 1, 8)} + '>The story after {number}</a>'")

    held = {"/api/list?page=2": lambda request: go_on.wait(60) and routes["*"](request)}
    with Site(routes | held) as slow, Site({"/robots.txt": reply(""), "*": chain}) as quick:
        status = jobs.crawl(tmp_path, [slow.url, quick.url + "n/1"])
    assert slow.paths.count("/api/list?page=1") == 1 and len(stories(slow)) == 15 and "/n/8" in quick.paths
    assert max(map(len, running)) == 2 and len(running[-1]) == 1 and len(set().union(*running)) >= 4
    assert not status.left_behind and not browsers_under(os.getpid())


def test_polls_and_streams_do_not_hold_a_render_or_flood_the_site(tmp_path):
    busy = """new EventSource('/stream'); setInterval(() => fetch('/poll?_=' + Date.now()), 100);
        (async () => { for (;;) await fetch('/loop') })(); document.write('<a href=/a/' + 1 + '>story</a>')"""
    with Site({"/": writing(busy), "*": data(1)}) as site:
        status = jobs.crawl(tmp_path, site.url)
    asked = Counter(path.partition("?")[0] for path in site.paths)
    assert asked["/a/1"] == 1 and asked["/poll"] <= 3 and asked["/loop"] <= 3 and not asked["/stream"]
    assert not status.left_behind
