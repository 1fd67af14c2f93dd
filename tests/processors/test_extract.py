import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from houfeng.link import Link
from houfeng.page import Page
from houfeng.processors.write import cdxj, mirror
from houfeng.scope.canonical import canonical
from houfeng.scope.urls import normalize, resolve
from tests.support.replies import extracted
from tests.support.web import reply

URL = "http://a.test/d/page.html"


def outlinks(wire, hops="L", **settings):
    return extracted(wire, URL, hops, **settings).outlinks


def found(body, *headers, kind="text/html", **options):
    out = outlinks(reply(body, *headers, kind=kind), **options)
    return {
        f"{hop} {resolve(out.base, href).removeprefix('http://a.test')}" for hop, hrefs in out.groups for href in hrefs
    }


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<A HREF = x>1</a><!-- <a href=no> --><textarea><a href=no></textarea></html><area href=/y>", "L /d/x,L /y"),
        ('<a href="?a=1&amp;b=2&copy=3">', "L /d/page.html?a=1&b=2&copy=3"),
        ("<a href=x><base href=/b/><base href=/c/>", "L /b/x"),
        ("<frameset><frame src=f></frameset>", "E /d/f"),
        (
            '<img src=a data-original=b srcset="c 1x,d,e 2x, f,"><div data-src=g>',
            "E /d/a,E /d/b,E /d/c,E /d/d,e,E /d/f,E /d/g",
        ),
        (
            '<style>@import "i.css"; /* url(no) */ a{b:URL( \'u\' )}</style><p style="a:url(s\\)1)">',
            "E /d/i.css,E /d/u,E /d/s)1",
        ),
        (
            '<link rel="Shortcut Icon" href=i><link rel=alternate href=rss><link rel=preconnect href=no>',
            "E /d/i,L /d/rss",
        ),
        ("<meta http-equiv=Refresh content=\"5; URL='r'\">", "R /d/r"),
        ('<script>window.location.href = "/moved/";</script>', "R /moved/"),
        ('<script>createPageHTML(3, 0, "index", "shtml");</script>', "L /d/index_1.shtml,L /d/index_2.shtml"),
        ("<script>createPageHTML('page_div',3, 1,'list','shtml',55);</script>", "L /d/list_2.shtml,L /d/list_3.shtml"),
        ('<script>var n = 2; createPageHTML(n, 0, "index", "html");</script>', "L /d/index_1.html"),
        ('<script>var countPage = 2; document.write("index"+"_" + i + "."+"htm")</script>', "L /d/index_1.htm"),
        ('<meta name=ROBOTS content="noindex, NOFOLLOW"><a href=no><img src=i>', "E /d/i"),
        ('<meta name=robots content="max-image-preview:none"><a href=x>', "L /d/x"),
    ],
)
def test_links_in_html(body, expected):
    assert found(body) == set(expected.replace(",L ", "|L ").replace(",E ", "|E ").split("|"))


def test_links_in_headers_and_other_encodings():
    assert found("", "Link: </2>; rel=next", "Refresh: 0;url=/r") == {"L /2", "R /r"}
    assert found("<a href=x>", "X-Robots-Tag: nofollow") == set()
    assert found("<a href=x>", "X-Robots-Tag: otherbot: nofollow") == {"L /d/x"}
    assert found("<a href=x>".encode("utf-16"), kind="") == {"L /d/x"}
    assert found("<a href=x>", kind="text/html; charset=no-such") == {"L /d/x"}


def test_guesses_from_scripts_are_opt_in_and_never_recursive():
    page = '<a href=#top></a><script>load("/data/a.html", "11/10/2024", "text/css")</script>'
    assert "X /data/a.html" not in found(page)
    assert found(page, scripts=True) == {"L /d/page.html", "X /data/a.html"}
    assert found(page, scripts=True, hops="LX") == {"L /d/page.html"}


def test_feeds_and_sitemaps():
    rss = '<?xml version="1.0" encoding="gb2312"?><rss><channel><item><title>通车</title><link>/a?x&y</link></item>'
    out = outlinks(reply(rss.encode("gbk"), kind="text/xml"))
    assert out.groups == [("M", ["/a?x&y"])] and out.wording.anchor("/a?x&y") == "通车"
    atom = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="edit" href="no"/><link href="/e"/></entry></feed>'
    )
    assert found(atom) == {"M /e"}
    index = b"<sitemapindex><sitemap><loc> http://a.test/s2 </loc></sitemap></sitemapindex>"
    assert found(gzip.compress(index), kind="application/gzip") == {"M /s2"}
    assert found("http://a.test/1\n", kind="text/plain", hops="M") == {"M /1"}


def test_a_feed_cannot_read_files(tmp_path):
    (tmp_path / "secret").write_text("SECRET")
    feed = f'<!DOCTYPE rss [<!ENTITY e SYSTEM "file://{tmp_path}/secret">]><rss><item><link>/&e;</link></item></rss>'
    assert "SECRET" not in str(found(feed, kind="text/xml"))


def test_anchor_and_context():
    page = '<p>before <a href=x><img alt=pic></a><a href=x title="A long headline">A long he...</a> after</p>'
    wording = outlinks(reply(page)).wording
    assert wording.anchor("x") == "A long headline" and wording.context("x").split() == ["before", "after"]


@pytest.mark.parametrize(
    ("url", "form"),
    [
        ("http://www.a.test/Path?", "http://a.test/Path"),
        ("http://www.a.test/", "http://www.a.test/"),
        ("http://a.test/p;jsessionid=A1?b=%e4&PHPSESSID=x1&", "http://a.test/p?b=%E4"),
        ("http://a.test/p?sid=12345", "http://a.test/p?sid=12345"),
    ],
)
def test_canonical_form(url, form):
    assert canonical(url) == form


def test_index_keys():
    assert cdxj.key("https://www.A.test/B/?z=1&a=%41".replace("A.test", "a.test")) == "test,a)/b?a=a&z=1"


PATHS = st.lists(
    st.sampled_from(["/", "a", "A", ".", "..", "%2e", "%2F", "%00", "?", "~", "index~.html", "é" * 90, "\\"])
)


@given(PATHS, PATHS)
def test_mirror_paths_stay_inside_and_apart(one, other):
    urls = [normalize("http://a.test/" + "".join(pieces)) for pieces in (one, other)]
    if all(urls):
        first, second = map(mirror.path_for, urls)
        assert not first.is_absolute() and ".." not in first.parts and all(len(p.encode()) < 255 for p in first.parts)
        assert (first == second) == (urls[0] == urls[1]) and first not in second.parents


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('pageControl(3, 0, "index", "shtml", 10, "nav")', "index_1.shtml index_2.shtml"),
        ("Pager({size:2, current:0, prefix:'index',suffix:'html'});", "index_1.html"),
        ('var e = "htm"; createPageHTML(parseInt("2"), 0, "default", e)', "default_1.htm"),
        ('createPageHTML(2, 1, "index", "html")', "index_1.html index_2.html"),
        ('createPageHTML(2,0,"a","html"); createPageHTML(2,0,"b","html")', "a_1.html b_1.html"),
        (r'var countPage = 2; write("<a href=\"index"+"_" + n + "."+"html\">")', "index_1.html"),
        ("""document.write('<a href="no.html">广告</a><a href="list_2.html">下一页</a>')""", "list_2.html"),
        ("<datastore><record><![CDATA[<a href='d.jsp?p=1&amp;a&copy=1'>]]></record></datastore>", "d.jsp?p=1&a&copy=1"),
        ('image(3, 0, "logo", "html"); showPage(3, 0, 1)', ""),
    ],
)
def test_pagers(script, expected):
    pages = found(f"<script>{script}</script>", kind="text/html; charset=utf-8")
    assert pages == {f"L /d/{name}" for name in expected.split()}


@pytest.mark.parametrize(
    ("body", "kind", "expected"),
    [
        ('<a tagname="/c/1-2.html">next</a><a tagname="[LASTPAGE]">last</a>', "text/html", {"L /c/1-2.html"}),
        ('<iframe srcdoc="&lt;a href=/a>"></iframe><noframes><a href=/b></noframes>', "text/html", {"L /a", "L /b"}),
        ('<img lazy-src=/a src="{{no}}"><p data-bg=/b><video src=/c>', "text/html", {"E /a", "E /b", "E /c"}),
        ('<meta http-equiv=refresh content=9><meta http-equiv=refresh content="0;/a">', "text/html", {"R /a"}),
        ("<center><a href=/a>", "application/octet-stream", {"L /a"}),
        ('@charset "gbk";a{b:url(/图/*/a)} c{d:url(/b)}'.encode("gbk"), "text/css", {"E /%E5%9B%BE/*/a", "E /b"}),
        ('<feed xml:base="/b/"><entry xml:base="c/"><link href="e"/></entry></feed>', "text/xml", {"M /b/c/e"}),
        ("<br /><b>Warning</b><rss><item><link>/a</link></item></rss>", "text/xml", {"M /a"}),
        ("<datastore><record><![CDATA[<a href='/a'>]]></record></datastore>", "text/html", {"L /a"}),
    ],
)
def test_links_in_rarer_places(body, kind, expected):
    assert found(body, kind=kind) == expected


def test_a_page_that_is_cut_inside_a_meta_tag():
    assert found("<a href=/a>a</a><meta") == {"L /a"}


def test_a_304_is_not_indexed():
    page = Page(Link(URL))
    page.status = 304
    assert cdxj.line(page, "text/html", "a.warc.gz", 0, 1) == b""
