"""An article over several pages."""

import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from houfeng.cli.main import main
from houfeng.findings.index import FindingsIndex
from houfeng.job.folder import JobFolder
from houfeng.order.model import CrawlOrder, Operator
from houfeng.processors.analysis.article_pages import find_part
from houfeng.processors.chain import Analysis
from houfeng.text.document import Document
from tests.article.pages import LINKS, MENU, ROAD, TITLE, tags
from tests.support.jobs import crawl
from tests.support.web import Site, links, reply

TEXTS = [[f"第{n}部分：{paragraph}" for paragraph in ROAD] for n in "一二三"]
WHOLE = "\n".join(itertools.chain(*TEXTS))
SCHEMES = [
    ["/n/t2024_81.html", "/n/t2024_81_1.html", "/n/t2024_81_2.html"],
    ["/n/8812.shtml", "/n/8812_2.shtml", "/n/8812_3.shtml"],
    ["/n/c1004-81.html", "/n/c1004-81-2.html", "/n/c1004-81-3.html"],
    ["/n/road_1.htm", "/n/road_2.htm", "/n/road_3.htm"],
    ["/2024/03/05/", "/2024/03/05/2/", "/2024/03/05/3/"],
    ["/road/", "/road/page/2", "/road/page/3"],
    ["/show.php?id=7", "/show.php?id=7&page=2", "/show.php?id=7&page=3"],
    ["/road?page=1&x=1", "/road?page=2&x=1", "/road?page=3&x=1"],
]


def markup(paths, at, pager="numbers", title=TITLE, text=None):
    turns = {
        "numbers": [(path, n + 1) for n, path in enumerate(paths) if n != at],
        "next": [(paths[n], word) for n, word in ((at - 1, "上一页"), (at + 1, "下一页")) if 0 <= n < len(paths)],
        "articles": [(paths[n], word) for n, word in ((at - 1, "上一篇"), (at + 1, "下一篇")) if 0 <= n < len(paths)],
    }[pager]
    anchors = " ".join(f'<a href="{path}">{word}</a>' for path, word in turns)
    body = f"<h1>{title}</h1><div>2024-03-13 09:30</div><div>{text or tags(TEXTS[at])}</div><div>{anchors}</div>"
    return f"<meta charset=utf-8><title>{title}</title>{MENU}{body}"


class Found(dict):
    def put(self, record):
        self[record["url"]] = record


def findings(pages):
    found = Found()
    analysis = Analysis(CrawlOrder(Operator("a@b.test")), ["article"], findings=found)
    for path, text in pages:
        analysis.run(page := Document(f"http://a.test{path}", text.encode(), "text/html"))
        if page.keep:
            found.put(page.as_record())
    return [record for record in found.values() if not record.get("duplicate_of")]


@pytest.mark.parametrize("pager", ["numbers", "next"])
@pytest.mark.parametrize("paths", SCHEMES)
def test_pages_are_joined_in_whatever_order_they_come(paths, pager):
    for order in itertools.permutations(range(3)):
        titles = [TITLE, f"{TITLE}(2)", f"{TITLE} 第3页"]
        (record,) = findings((paths[at], markup(paths, at, pager, titles[at])) for at in order)
        assert (record["url"], record["title"], record["text"]) == (f"http://a.test{paths[0]}", TITLE, WHOLE)
        assert (record["pages"], record["missing_pages"]) == ([f"http://a.test{path}" for path in paths], [])


@pytest.mark.parametrize("paths", SCHEMES)
@pytest.mark.parametrize("have", [(0,), (0, 2), (1, 2)])
def test_a_page_that_was_not_fetched_is_named(paths, have):
    (record,) = findings((paths[at], markup(paths, at)) for at in have)
    assert record["missing_pages"] == [f"http://a.test{path}" for at, path in enumerate(paths) if at not in have]


def test_a_second_address_of_the_first_page_adds_nothing():
    paths = ["/a?page=1", "/a?page=2", "/a?page=3"]
    (record,) = findings([("/a", markup(paths, 0)), *((path, markup(paths, at)) for at, path in enumerate(paths))])
    assert (record["text"], record["missing_pages"]) == (WHOLE, [])


def test_neighbouring_articles_and_lists_are_not_joined():
    paths = ["/n/1.html", "/n/2.html", "/n/3.html"]
    assert len(findings((path, markup(paths, at, "articles")) for at, path in enumerate(paths))) == 3
    assert len(findings((path, markup(paths, at, "next", f"第{at}号公路通车")) for at, path in enumerate(paths))) == 3
    assert findings((path, markup(paths, at, title="新闻中心", text=LINKS)) for at, path in enumerate(paths)) == []


def test_a_crawl_joins_pages_that_the_judge_would_not_keep(tmp_path):
    paths, title = SCHEMES[1], "村里的事"
    toads = "<p>5月9日清晨，绵竹市一条村道上出现数万只小蟾蜍，它们成群向北迁移。有人担心这是地震的前兆。</p>"
    routes = {path: reply(markup(paths, at, "next", title, toads * (not at))) for at, path in enumerate(paths)}
    with Site(routes | {"/": links(paths[0])}) as site:
        crawl(tmp_path, site.url, analysis=["article", "macro-anomaly"])
    (record,) = FindingsIndex(JobFolder(tmp_path / "job")).current()
    assert record["macro_anomaly"]["match"] and record["text"].split("\n")[1:] == TEXTS[1] + TEXTS[2]


def test_analyze_joins_files_and_still_writes_a_line_for_each(tmp_path, capfd):
    names = ["road.html", "road_2.html", "road_3.html"]
    for at, name in enumerate(names):
        (tmp_path / name).write_text(markup(names, at, "next"), "utf-8")
    assert main(["analyze", *(str(tmp_path / name) for name in names), "--with", "article"]) == 0
    first, second, third = map(json.loads, capfd.readouterr().out.splitlines())
    assert first["text"] == WHOLE and second["part_of"] == third["part_of"] == first["file"]


@given(st.text("/?&=_-.#[:%page12 ", max_size=14), st.sampled_from(["http://a.test/a_1.html?page=2", "a.html"]))
def test_no_pager_link_breaks_the_reader(href, address):
    page = Document(address if "//" in address else None, f'<a href="{href}">下一页</a>'.encode(), "text/html")
    part = find_part(page, address)
    assert part is None or part.number not in part.others
