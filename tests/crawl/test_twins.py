"""A URL that pages name with and without www. is fetched once, unless the name that is asked first fails."""

import itertools

import pytest

from tests.support import jobs
from tests.support.web import Site, html, links, reply

ORDERS = {  # where the second spelling is met
    "on the same page": lambda first, second: {"/": links(first, second)},
    "while the first waits": lambda first, second: {"/": links("/list", first), "/list": links(second)},
    "after the first": lambda first, second: {"/": links(first, "/a"), "/a": links("/b"), "/b": links(second)},
}


def crawl(tmp_path, order, answers, dead=False, more=(), **settings):
    """The first spelling has www. Returns the last status, and the names at which /story was asked for."""

    def story(request):
        return answers[request.headers["host"].partition(".")[0]]

    with Site({"/story": story}) as site:
        bare, www = (f"http://{name}:{site.port}" for name in ("a.test", "www.a.test"))
        site.routes |= ORDERS[order](f"{www}/story", f"{bare}/story")
        with Site({}) as gone:
            pins = {"a.test": site.address, "www.a.test": (gone if dead else site).address}
        status = jobs.crawl(
            tmp_path, [f"{bare}/", *(line % site.port for line in more)], fetch={"resolve": pins}, **settings
        )
    return status, [each.headers["host"].partition(".")[0] for each in site.requests if each.path == "/story"]


@pytest.mark.parametrize("order", ORDERS)
def test_a_page_that_the_first_name_serves_is_fetched_once(tmp_path, order):
    assert crawl(tmp_path, order, {"www": html("story")})[1] == ["www"]


@pytest.mark.parametrize(("order", "failure"), list(itertools.product(ORDERS, ["404 No", "403 No", "500 Oops"])))
def test_the_other_name_takes_over_and_nothing_is_left_behind(tmp_path, order, failure):
    answers = {"www": reply(status=failure), "a": html("story")}
    status, asked = crawl(tmp_path, order, answers, retry={"attempts": 1})
    assert asked == ["www", "a"] and not status.left_behind


@pytest.mark.parametrize("order", ORDERS)
def test_a_page_that_neither_name_has_is_asked_for_once_at_each(tmp_path, order):
    assert crawl(tmp_path, order, dict.fromkeys(("www", "a"), reply(status="404 No")))[1] == ["www", "a"]


@pytest.mark.parametrize(("order", "attempts"), list(itertools.product(ORDERS, [1, 3])))
def test_a_name_that_cannot_be_reached_hands_its_pages_over(tmp_path, order, attempts):
    status, asked = crawl(tmp_path, order, {"a": html("story")}, dead=True, retry={"attempts": attempts, "delay": 0.02})
    assert asked == ["a"] and not status.left_behind


def test_a_name_that_is_out_of_scope_does_not_take_over(tmp_path):
    answers = {"www": reply(status="404 No"), "a": html("story")}
    assert crawl(
        tmp_path, "while the first waits", answers, more=["-http://a.test:%d/story", "+http://www.a.test:%d/"]
    )[1] == ["www"]


def test_the_name_that_worked_is_the_one_that_is_recrawled(tmp_path):
    answers = {"www": reply(status="404 No"), "a": html("story")}
    _, asked = crawl(tmp_path, "after the first", answers, recrawl={"every": 0.5}, limits={"pages": 14})
    assert asked[0] == "www" and asked[-2:] == ["a", "a"]


def test_the_other_name_takes_over_from_a_recrawl_that_failed_in_another_way(tmp_path):
    def story(request):
        is_first_name = request.headers["host"].startswith("www")
        return reply(status="500 Oops" if request.nth else "404 No") if is_first_name else html("story")

    with Site({"/story": story}) as site:
        bare, www = (f"http://{name}:{site.port}" for name in ("a.test", "www.a.test"))
        site.routes["/"] = lambda request: links(f"{bare if site.paths.count('/story') > 1 else www}/story")
        settings = {"recrawl": {"every": 0.2}, "retry": {"attempts": 1}, "limits": {"pages": 14}}
        jobs.crawl(tmp_path, f"{bare}/", fetch={"resolve": {"*.a.test": site.address}}, **settings)
    assert [each.headers["host"] for each in site.requests if each.path == "/story"][-1] == f"a.test:{site.port}"
