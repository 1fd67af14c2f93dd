"""Sites that answer a missing file with a page, whose relative links then name more missing files."""

from itertools import count

import pytest

from tests.support.jobs import crawl
from tests.support.web import Site, html, redirect, reply

SETTINGS = {"limits": {"pages": 3000}, "browser": {"when": "never"}}
FILES = '<link rel=stylesheet href="css/a.css"><script src="js/a.js"></script><img src="up/1/b.jpg">'
UNNAMED = '<img src="thumb/a?id=1"><img src="2020/01"><img src="图片/照 片"><script src="../x/y/main"></script>'
FRAMES = '<iframe src="ads/top.html"></iframe><iframe src="widgets/weather.html"></iframe>'
PAGES = '<a href="about.html">About</a> <a href="news/list.html">News</a>'


@pytest.mark.parametrize("added", ["", "/", "?ok=1"])
@pytest.mark.parametrize(
    ("markup", "most"),
    [(FILES, 10), (UNNAMED, 15), (FRAMES, 10), (FILES + PAGES, 2500), (UNNAMED + FRAMES + PAGES, 500)],
)
def test_a_site_that_answers_any_path_ends(tmp_path, markup, most, added):
    visits = count()

    def answer(request):
        if added and not request.path.endswith("/") and "?" not in request.path:
            return redirect(request.path + added)
        return html(f"{markup}<!-- {next(visits)} -->")

    with Site({"*": answer}) as site:
        status = crawl(tmp_path, site.url, **SETTINGS)
    assert len(site.paths) < most and status.left_behind["trap"].count


def test_a_style_sheet_that_answers_any_path_ends_but_nested_modules_are_fetched(tmp_path):
    routes = {
        "/": html('<link rel=stylesheet href="a.css"><script type=module src="lib/i.js"></script>'),
        **{f"{'/lib' * n}/i.js": reply(f'import "./lib/i.js"; // {n}', kind="text/javascript") for n in range(1, 5)},
        "*": reply('@import "a/x.css"; @import "b/y.css"; @import "c/z.css";', kind="text/css"),
    }
    with Site(routes) as site:
        crawl(tmp_path, site.url, **SETTINGS)
    assert len(site.paths) < 30 and "/lib/lib/lib/lib/i.js" in site.paths


def test_what_a_frame_or_a_stand_in_really_links_to_is_fetched(tmp_path):
    routes = {
        "/": html('<iframe src="doc/set.html"></iframe><img src="img/gone.png"><img src="pic/gone.png">'),
        "/doc/set.html": html('<iframe src="nav/menu.html"></iframe>'),
        "/doc/nav/menu.html": html('<a href="nav/menu.html">Menu</a> <a href="one.html">One</a>'),
        "/img/gone.png": html('<a href="/help">Help</a> <a href="index.html">Pictures</a> <a href="x.html">x</a>'),
        "/pic/gone.png": html('<base href="/shop/"><a href="cart">Cart</a>'),
        "/help": html('<a href="/img/index.html">Pictures</a>'),
        "*": reply(status="404 Not Found"),
    }
    with Site(routes) as site:
        status = crawl(tmp_path, site.url, **SETTINGS)
        assert {"/doc/nav/one.html", "/help", "/img/index.html", "/shop/cart"} <= set(site.paths)
        assert "/img/x.html" not in site.paths and status.left_behind["trap"].count == 1
        crawl(tmp_path, site.url, traps={"allow": ["x.html"]}, **SETTINGS)
    assert "/img/x.html" in site.paths
