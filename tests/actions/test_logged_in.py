"""Crawls that are logged in: what they leave alone, how they log in, and what they say when that fails."""

from urllib.parse import parse_qsl

import pytest

from tests.crawl.test_access import everything_written
from tests.support.jobs import archived, crawl, houfeng, write_order
from tests.support.web import Site, html, links, redirect, reply

HOME = """<a href="/p/1?do=trash">x</a> <a href="/x?i=1" onclick="return confirm('Sure?')">x</a> <a href="/moved">m</a>
<a href="/p/2" data-method="delete">x</a> <a href="/p/3" data-method="delete">x</a>
<a href="/design-office.html">d</a>"""
ROUTES = {"/": html(HOME), "/moved": redirect("/logout"), "/design-office.html": links("/x?i=1", "/p/2"), "*": html()}


@pytest.mark.parametrize("fetch", [{"cookies_file": "cookies.txt"}, {"headers": {"X-Key": "k"}}])
def test_links_that_act_are_not_followed_and_why_says_so(tmp_path, fetch):
    with Site(ROUTES) as site:
        (tmp_path / "cookies.txt").write_text(f"{site.address}\tFALSE\t/\tFALSE\t0\tid\t1\n")
        houfeng("crawl", write_order(tmp_path, site.url, fetch=fetch), "--job", tmp_path / "job")
    assert sorted(site.paths) == ["/", "/design-office.html", "/moved", "/p/2"]
    assert "may act on the site" in houfeng("why", tmp_path / "job", site.url + "x?i=1").stdout


ASKS = """onclick="return confirm('Sure?')\""""


@pytest.mark.parametrize("strategy", ["breadth-first", "best-first", "adaptive"])
@pytest.mark.parametrize(
    ("first", "second", "spared"),
    [
        (f'<a href="/x?i=1" {ASKS}>x</a>', f'<a href="/x?i=1" {ASKS}>x</a>', "/x?i=1"),
        ('<a href="x">one</a>', f'<a href="x" {ASKS}>two</a>', "/b/x"),
        ('<a href="?i=1">one</a>', f'<a href="?i=1" {ASKS}>two</a>', "/b/?i=1"),
        ('<a href="/p/1">one</a>', '<a href="/p/1">one</a><a href="/logout#a">x</a><a href="/logout">x</a>', "/logout"),
        ("", f'<a href="/x?i=1" {ASKS}>x</a><a href="../x?i=1">plain</a>', "/x?i=1"),
        ("", f'<a href="../x?i=1">plain</a><a href="/x?i=1" {ASKS}>x</a>', "/x?i=1"),
    ],
)
def test_a_link_is_judged_though_others_like_it_have_passed(tmp_path, strategy, first, second, spared):
    routes = {"/": links("/a/"), "/a/": html(f'{first}<a href="/b/">on</a>'), "/b/": html(second), "*": html()}
    with Site(routes) as site:
        settings = {"frontier": {"strategy": strategy}, "topic": {"keywords": ["one"]}}
        crawl(tmp_path, site.url, fetch={"headers": {"X-Key": "k"}}, **settings)
    assert "/b/" in site.paths and spared not in site.paths


def test_a_guest_follows_them_and_the_order_can_overrule(tmp_path):
    with Site(ROUTES) as guest, Site(ROUTES) as site:
        crawl(tmp_path / "1", guest.url)
        crawl(tmp_path / "2", site.url, fetch={"headers": {"X-Key": "k"}}, scope={"harmless": [r"/x\?"]})
    assert "/logout" in guest.paths and "/x?i=1" in site.paths and "/logout" not in site.paths


def test_secret_headers_reach_only_their_host_and_no_file_and_a_job_resumes_with_them(tmp_path):
    with Site({"*": html()}) as other:
        page = reply(f'<img src="{other.url}i"><a href="/a">a</a>', "Set-Cookie: id=SECRET3")
        with Site({"*": page}) as site:
            headers = {"Cookie": "id=SECRET1; b=2", "X-Odd": "SECRET2", "Accept-Language": "zh"}
            fetch, job = {"headers": headers, "resolve": {other.address: other.address}}, tmp_path / "job"
            houfeng("crawl", write_order(tmp_path, site.url, fetch=fetch), "--job", job, "--set", "limits.pages=1")
            houfeng("crawl", job / "order.yaml", "--job", job, "--set", "limits.pages=9")
    assert [(r.headers["cookie"], r.headers["x-odd"]) for r in site.requests[1:]] == [
        ("id=SECRET1; b=2", "SECRET2")
    ] * 2
    assert other.paths == ["/i"] and other.requests[1].headers["accept-language"] == "zh"
    assert "SECRET" not in str(other.requests)
    (job / ".secrets").unlink()
    assert b"SECRET" not in everything_written(job)
    assert "not in the file .secrets" in houfeng("crawl", job / "order.yaml", "--job", job).stderr


def test_a_cookie_that_the_site_sets_replaces_the_orders(tmp_path):
    with Site({"*": reply('<a href="/a">a</a>', "Set-Cookie: id=new")}) as site:
        crawl(tmp_path, site.url, fetch={"headers": {"cookie": "id=old; b=2"}})
    assert site.requests[-1].headers["cookie"] == "id=new; b=2"


FORMS = """<form action="/search"><input type=hidden name=title value=Search><input name=q></form>
<form action="/register" method=post><input name=who><input type=password name=pw><input type=password name=pw2></form>
<form action="/session" method=post><input type=hidden name=title value=Login><input name=who>
<input type=password name=pw><input type=checkbox name=keep>
<button name=go value=1>In</button><button name=no></form>"""
REFUSALS = {
    "the form again": html(f'<p class="error">No such user</p>{FORMS}'),
    "a redirect to the form": redirect("/login?failed=1", "Set-Cookie: flash=1"),
    "a redirect home": redirect("/", "Set-Cookie: flash=1"),
    "a status": reply("", status="403 No"),
    "a sentence": html("用户名或密码错误"),
    "JSON": reply('{"success": false}', kind="application/json"),
}


def guarded_site(refusal, lasts=99):
    left = []

    def session(request):
        if parse_qsl(request.body.decode()) != [("title", "Login"), ("go", "1"), ("who", "me"), ("pw", "right")]:
            return refusal
        left[:] = range(lasts)
        return redirect("/", "Set-Cookie: id=1")

    def inside(request):
        return links("/a", "/b", "/logout") if left and left.pop() >= 0 else redirect("/login?next=" + request.path)

    return Site({"/login": html(FORMS), "/login?failed=1": html(FORMS), "/session": session, "*": inside})


def log_in(folder, site, monkeypatch, password, **login):
    monkeypatch.setenv("WORD", password)
    return crawl(folder, site.url, logins=[{"host": site.address, "user": "me", "password_env": "WORD", **login}])


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_wrong_password_fails_the_job_and_the_right_one_resumes_it(tmp_path, monkeypatch, refusal):
    with guarded_site(REFUSALS[refusal]) as site:
        for _ in range(6 if refusal == "a redirect home" else 1):
            failed = log_in(tmp_path, site, monkeypatch, "wrong", form=site.url + "login")
            assert failed.state == "failed" and "the login failed: me at" in failed.reason
        assert refusal != "the form again" or ("No such user" in failed.reason and site.counts["/session"] == 1)
        assert log_in(tmp_path, site, monkeypatch, "right", form=site.url + "login").totals.ok == 3


def test_it_logs_in_again_when_the_session_ends(tmp_path, monkeypatch):
    with guarded_site(None, lasts=2) as site:
        ended = log_in(tmp_path, site, monkeypatch, "right", form=site.url + "login")
    assert (ended.totals.ok, site.counts["/session"]) == (3, 2) and "/logout" not in site.paths


def test_a_wrong_basic_password_fails_the_job(tmp_path, monkeypatch):
    refusal = reply("", 'WWW-Authenticate: Basic realm="r"', status="401 Who")
    with Site({"*": lambda r: html() if r.headers.get("authorization") == "Basic bWU6cmlnaHQ=" else refusal}) as site:
        assert "answers 401" in log_in(tmp_path, site, monkeypatch, "wrong").reason
        assert log_in(tmp_path, site, monkeypatch, "right").state == "finished"
    assert archived(tmp_path / "job") == [site.url]
