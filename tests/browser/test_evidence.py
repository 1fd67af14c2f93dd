"""Which pages give cause for a render, and what is learnt. No browser is started here."""

import subprocess
import sys

import pytest

from houfeng.browser.evidence import Evidence, examine
from houfeng.browser.experience import Experience, pattern
from houfeng.text.html import parse
from tests.browser.pages import PROSE, listing, notes, script
from tests.support import jobs
from tests.support.web import Site, html

ITEMS = "".join(f'<li><a href="/a/{n}">The county opens bridge number {n}</a></li>' for n in range(8))
LOADS = '<script src="/site.js"></script>'


def causes(body):
    tree = parse(body)
    return [kind for kind, _ in examine(tree, len(tree.xpath("//a[@href]"))).causes]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("blank", f'<noscript>{PROSE}</noscript><div id="root"></div>'),
        ("pager", f'{ITEMS}<a href="javascript:;">下一页</a>'),
        ("pager", f"{ITEMS}<button>Load more</button>"),
        ("pager", f'{ITEMS}<a href="#" onclick="goPage(2)">2</a>'),
        ("pager", f"{ITEMS}<select><option>第1页<option>第2页</select>"),
        ("routes", f'{ITEMS}<a href="/app/#/news">News</a>'),
        ("rows", ITEMS + '<div onclick="view(1)">关于某某公路通车的通知</div>' * 3),
        ("template", f"{ITEMS}<p>{{{{ item.title }}}}</p>"),
        ("empty", f'{ITEMS}<ul class="news"></ul>'),
        ("empty", f"{ITEMS}<p>正在加载中，请稍候...</p>"),
        ("empty", f"{ITEMS}<table><tr><th>Title</th></tr></table>"),
    ],
)
def test_causes(kind, body):
    assert causes(body + LOADS)[0] == kind


@pytest.mark.parametrize(
    "body",
    [
        f'<p>{PROSE}</p><div class="bdsharebuttonbox"></div><div id="hits"></div><div class="clear"></div>',
        f'{ITEMS}<a href="?page=2">下一页</a><a href="javascript:window.print()">打印</a><span id="clock"></span>',
        f'{ITEMS}<div class="pages"><a href="?page=1">1</a><span>2</span><span>下一页</span></div>',
        f'{ITEMS}<a href="#top">Back to the top</a><div id="weather"></div><button>订阅更多</button>',
        ITEMS + "<li onclick=\"window.open('/a/1.html')\">关于某某公路通车的通知</li>" * 3,
    ],
)
def test_idle_scripts_are_no_cause(body):
    assert causes(body + LOADS) == []


def test_pages_of_a_kind_share_a_pattern():
    same = lambda a, b: pattern(f"http://h/{a}") == pattern(f"http://h/{b}")  # noqa: E731
    assert same("art/2026/9/a_1.html", "art/2025/10/b_22.html") and same("blog/one-post", "blog/other")
    assert same("#/story/7", "#/story/8") and same("v?id=1&t=a", "v?t=b&id=2")
    assert not (same("col/1/index.html", "col/1/77.html") or same("#/list/2", "#/story/2") or same("news", "about"))


def test_a_pattern_that_adds_nothing_is_tried_ever_more_seldom_until_it_adds_something():
    experience, evidence, rendered = Experience({}), Evidence([("empty", "#box")], True), []
    for n in range(1000):
        if experience.wants(f"http://h/a/{n}", evidence):
            rendered.append(n)
            experience.learn(f"http://h/a/{n}", evidence, added=n > 200)
    assert rendered == [0, 1, 17, 65, *range(257, 1000)]


def test_without_a_browser_the_summary_names_the_sites(tmp_path):
    with Site(listing(5)) as first, Site(listing(5)) as second:
        order = jobs.write_order(tmp_path, [first.url, second.url], browser={"executable": "no-such-browser"})
        result = jobs.houfeng("crawl", order, "--job", tmp_path / "job")
    (line,) = [line for line in (result.stdout + result.stderr).splitlines() if "pages that need a browser" in line]
    assert result.returncode == 0 and first.host in line and second.host in line and "no-such-browser" in line
    assert notes(tmp_path, first.url) == ["needsBrowser:blank"]


def test_a_crawl_that_gives_no_cause_imports_no_browser(tmp_path):
    counter = script("fetch('/hits').then(r => r.text()).then(t => hits.innerHTML = t)")
    pages = {
        "/": html(f'{ITEMS}<div id="hits"></div>{LOADS}'),
        "/site.js": counter,
        "*": html(f"<p>{PROSE}</p>{LOADS}"),
    }
    with Site(pages) as site:
        crawl = f"jobs.crawl({str(tmp_path)!r}, {site.url!r})"
        program = f"import sys; from tests.support import jobs; {crawl}; print(*sys.modules)"
        modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "houfeng.browser.evidence" in modules and "houfeng.browser.chromium" not in modules
    assert site.counts["/site.js"] == 1
