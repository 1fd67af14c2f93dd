"""Pages, fields and WACZ packages."""

import csv
import gzip
import hashlib
import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from fastwarc.warc import ArchiveIterator
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from houfeng.cli.main import main
from houfeng.errors import HoufengError
from houfeng.order.load import order_from
from houfeng.processors.chain import Analysis
from houfeng.text.document import Document
from houfeng.text.rendering import element_markdown, markdown_of, text_of
from tests.archive.sites import changes, night, page, tagged
from tests.support.jobs import tree
from tests.support.web import Site, reply

POST = """<html><head><base href="/blog/"><meta name="author" content="Li"></head><body class="single">
<h1>A <em>new</em>
road</h1><time datetime="2027-01-02">Saturday</time><div class="body"><p>It <a href="map">opened</a>.</p><p>Cars
came.</p><pre>a  b\n c</pre></div><ul><li><b>x</b> 1</li><li><b>y</b> 2</li></ul><script>no</script></body></html>"""


def document(markup):
    return Document("http://example.org/post", markup.encode(), "text/html", "text/html; charset=utf-8")


def fields(**settings):
    order = order_from(tree("http://example.org/", analysis=[{"use": "fields", **settings}]), Path())
    Analysis(order, order.analysis).run(post := document(POST))
    assert post.keep == ("fields" in post.record)
    return post.record.get("fields")


@pytest.mark.parametrize(
    ("selector", "value"),
    [
        ("h1", "A new road"),
        ("H1::text", "A"),
        ("time::attr(datetime)", "2027-01-02"),
        (".body a::attr(href)", "http://example.org/blog/map"),
        (".body", "It opened.\nCars came.\na  b\n c"),
        ("h2, li", "x 1"),
        ("//meta[@name='author']/@content", "Li"),
        ("count(//li)", 2),
        ("(//li)[2]/b", "y"),
        ({"css": "li b", "all": True}, ["x", "y"]),
        ({"xpath": "body/h1", "format": "markdown"}, "# A *new* road"),
        ({"css": "em", "format": "html"}, "<em>new</em>"),
        (".none", None),
    ],
)
def test_selectors(selector, value):
    assert fields(select={"it": selector, "day": "time"}) == {"it": value, "day": "Saturday"}


def test_which_pages_and_items_are_read():
    assert fields(select={"name": "b", "all": "."}, each="li", when="body.single", urls=["/post"]) == [
        {"name": "x", "all": "x 1"},
        {"name": "y", "all": "y 2"},
    ]
    for narrower in ({"when": "body.home"}, {"when": "count(//h2)"}, {"urls": ["/tag/"]}, {"each": "tr"}):
        assert fields(select={"name": "b"}, **narrower) is None
    assert document(POST).tree.cssselect("li > b")[1].text == "y"


@pytest.mark.parametrize(
    "wrong",
    [
        "h1[",
        "//h1[",
        "nosuch(//a)",
        "//a[ends-with(@href, 'x')]",
        "//a[@id=$x]",
        "//p/dc:title",
        "dc|title",
        "a::before",
        "",
        {"css": "a", "xpath": "//a"},
    ],
)
def test_a_wrong_selector_is_refused_by_name(wrong):
    with pytest.raises(HoufengError, match="headline"):
        fields(select={"headline": wrong})


@pytest.mark.parametrize(
    "right",
    [
        "//h1[not(@x) and (1 or (0))]",
        "//h1[text()][node()][. != 'no(such) $x a:b']",
        "//h1[contains(normalize-space (.), '')]/ancestor-or-self::h1",
        "//h1[position() mod(2) = 1][last()]",
        "(//h1|//comment()|//processing-instruction())[1]",
    ],
)
def test_a_right_xpath_is_not_refused(right):
    assert fields(select={"it": right}) == fields(select={"it": "h1"})


def test_several_entries_of_fields_all_count():
    entries = [
        {"use": "fields", "select": {"day": "time", "name": "video"}},
        {"use": "fields", "urls": ["/elsewhere"], "select": {"other": "h1"}},
        {"use": "fields", "each": "li", "select": {"name": "b"}},
    ]
    order = order_from(tree("http://example.org/", analysis=entries), Path())
    Analysis(order, order.analysis).run(post := document(POST))
    assert post.record["fields"] == [{"day": "Saturday", "name": "x"}, {"day": "Saturday", "name": "y"}]


MARKDOWN = MarkdownIt("commonmark").enable("table")
SIGNS = ["&lt;b&gt;", "[x](http://e/)", "&lt;http://e/&gt;", "|", "`", "\\", "\n```\n", "\n\n", "    ", "!", "[", "字"]
TAGS = ["p", "h1", "table", "td", "ul", "li", "code", "pre", "em", "svg", "math", "kbd", "s", "a href=/x", "hr", "br"]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*SIGNS, *SIGNS, *(f"<{tag}>" for tag in TAGS), "</pre>", "</code>", "</a>"])))
@example(["<pre>", "\n```\n", "&lt;b&gt;"])
@example(["!", "<a href=/x>", "字"])
def test_no_text_becomes_a_tag_a_link_or_a_picture_when_markdown_is_shown(pieces):
    shown = MARKDOWN.render(markdown_of(document("<body>" + "".join(pieces))))
    assert not re.search('<b>|<img|"http://e/', shown)


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("<ol start=120><li>a<li>b</ol>", "120. a\n121. b"),
        ("<s>5</s> <kbd>Esc</kbd>", "~~5~~ `Esc`"),
        ("<table><tr><th>a<th>b<tr><td>1<td>2</table>", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
        ("<nav>a</nav><form hidden>b</form><svg><text>c</text></svg>", "a\n\nb\n\nc"),
        ('<img src="data:image/png;base64,AAAA" alt=a><img src=/i alt="[b]">', "![b](http://example.org/i)"),
    ],
)
def test_markdown_has_the_pages_form_and_all_its_text(markup, markdown):
    assert markdown_of(document(markup)) == markdown


def test_a_row_by_itself_keeps_its_cells_apart():
    row = document("<table><tr><td>1<td>2</table>").tree.find(".//tr")
    assert element_markdown(row, "").startswith("| 1 | 2 |")


def test_markdown_keeps_a_sites_text_as_text():
    said = markdown_of(document('<p>&lt;script&gt; [x](y) <a href="javascript:go()">go</a> <a href="a (1)">a</a>'))
    assert said == r"\<script\> \[x\](y) go [a](http://example.org/a%20%281%29)"
    assert MARKDOWN.renderInline(said) == '&lt;script&gt; [x](y) go <a href="http://example.org/a%20%281%29">a</a>'
    assert markdown_of(document("<div>" * 2000 + "*deep")) == r"\*deep"


@given(
    st.lists(st.sampled_from(["<p>", "<pre>", "</pre>", "<td>", "<a href='http://['>", "<img src=a>", " 字", "\x01"]))
)
def test_any_markup_keeps_its_words(pieces):
    made = document("<body>" + "".join(pieces))
    assert text_of(made).count("字") == markdown_of(made).count("字") == pieces.count(" 字")


def rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def test_a_plain_crawl_gives_its_pages_and_an_analysed_one_its_findings(tmp_path, capsys):
    gbk = reply(page("公路通车", title="=1+1").encode("gbk"), kind="text/html; charset=gbk")
    bodies = {"/": page("home", "/gbk", "/post", "/404", "/a.css"), "/gbk": gbk, "/post": POST}
    bodies |= {"/a.css": reply("a{}", kind="text/css"), "/robots.txt": reply("", kind="text/plain")}
    items = [{"use": "fields", "each": "li", "select": {"name": "b", "coordinates": "."}}]
    with Site(tagged(bodies) | {"/robots.txt": bodies["/robots.txt"]}) as site:
        one = night(tmp_path, "1", site.url)
        two = night(tmp_path, "2", site.url, "1", analysis=items)
        none = night(tmp_path, "3", site.url, analysis=[{"use": "fields", "select": {"none": "video"}}])

    def export(job, name, *options):
        assert main(["export", str(job), "--out", str(tmp_path / name), *options]) == 0
        return tmp_path / name

    found = rows(export(one, "1.csv"))
    assert [row["url"] for row in found] == [site.origin + path for path in ("/", "/gbk", "/post")]
    assert (found[1]["title"], found[1]["text"]) == ("'=1+1", "公路通车")
    assert [row["text"] for row in rows(export(two, "2.csv", "--pages"))] == [row["text"] for row in found]
    assert f"[opened]({site.origin}/blog/map)" in export(two, "2.md").read_text()
    assert json.loads(export(one, "1.jsonl", "--markdown").read_text().splitlines()[2])["text"].startswith("# A *new*")
    assert [(row["fields.name"], row["fields.coordinates"]) for row in rows(export(two, "f.csv"))] == [
        ("x", "x 1"),
        ("y", "y 2"),
    ]
    assert rows(export(none, "3.csv")) == []
    assert main(["export", str(one), "--pages", "--query", "road"]) == 2
    shutil.rmtree(one)
    assert main(["export", str(two), "--pages"]) == 1 and "could not be read" in capsys.readouterr().err
    assert main(["export", str(two), "--out", str(tmp_path / "x.wacz")]) == 2 and not (tmp_path / "x.wacz").exists()


def test_an_export_spares_the_jobs_files_negative_numbers_and_a_missing_icon(tmp_path):
    routes = {"/": reply(page("-1+1", title="-3.5")), "/favicon.ico": reply(page("no such page"))}
    with Site(routes) as site:
        job = night(tmp_path, "1", site.url, extract={"favicon": True})
    assert "/favicon.ico" in site.paths
    for own in (job / "logs/crawl.log", job / "findings.jsonl", next(job.glob("warcs/*"))):
        before = own.read_bytes()
        assert main(["export", str(job), "--format", "csv", "--out", str(own)]) == 2 and own.read_bytes() == before
    assert main(["export", str(job), "--out", str(job / "pages.csv")]) == 0
    assert [(row["title"], row["text"]) for row in rows(job / "pages.csv")] == [("-3.5", "'-1+1")]


def test_a_wacz_stands_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("houfeng.export.wacz._BLOCK", 2)
    monkeypatch.setattr("houfeng.export.wacz._MOST_PAGES", 3)
    bodies = {"/": page("home", "/a", "/b"), "/a": page("first"), "/b": page("second")}
    with Site(tagged(bodies)) as site:
        night(tmp_path, "1", site.url)
        bodies |= {"/": page("home", "/a", "/c", "/d"), "/c": bodies["/b"], "/d": page("第四")}
        night(tmp_path, "2", site.url, "1")
        bodies["/a"] = page("edited")
        job = night(tmp_path, "3", site.url, "2", description="Nightly")
    assert main(["export", str(job), "--out", str(tmp_path / "x.wacz")]) == 0
    package = zipfile.ZipFile(tmp_path / "x.wacz")
    manifest = json.loads(data := package.read("datapackage.json"))
    assert json.loads(package.read("datapackage-digest.json"))["hash"] == f"sha256:{hashlib.sha256(data).hexdigest()}"
    assert (manifest["description"], manifest["mainPageUrl"]) == ("Nightly", site.url)
    assert {each["path"]: each["hash"] for each in manifest["resources"]} == {
        name: f"sha256:{hashlib.sha256(package.read(name)).hexdigest()}" for name in package.namelist()[:-2]
    }
    assert all(info.compress_type == zipfile.ZIP_STORED for info in package.infolist() if ".gz" in info.filename)
    assert all(info.extra for info in package.infolist())  # or ReplayWeb.page misreads them
    lines = []
    for block in (json.loads(line.split(b" ", 2)[2]) for line in package.read("indexes/index.idx").splitlines()[1:]):
        lines += gzip.decompress(
            package.read("indexes/index.cdx.gz")[block["offset"] :][: block["length"]]
        ).splitlines()
    assert lines == sorted(lines)
    stored, revisits = {}, {}
    for entry in (json.loads(line.split(b" ", 2)[2]) for line in lines):
        data = package.read(f"archive/{entry['filename']}")[int(entry["offset"]) :][: int(entry["length"])]
        record = next(ArchiveIterator(io.BytesIO(gzip.decompress(data))))
        if entry["mime"] == "warc/revisit":
            revisits[entry["url"]] = record.headers["WARC-Refers-To-Target-URI"], record.headers["WARC-Refers-To-Date"]
        else:
            stored[entry["url"], record.headers["WARC-Date"]] = record.reader.read().decode()
    assert {url: stored[original] for url, original in revisits.items()} == {
        site.origin + path: bodies[path] for path in ("/", "/c", "/d")
    }
    listed = [line for name in ("pages", "extraPages") for line in package.read(f"pages/{name}.jsonl").splitlines()[1:]]
    assert [json.loads(line)["text"] for line in listed] == ["home", "edited", "second", "第四"]


def test_each_seed_has_its_pages_bytes_and_failures(tmp_path):
    with Site({"/": reply("12345")}) as other, Site(tagged(bodies := {"/silent": lambda request: None})) as site:
        bodies["/"] = page("home", "/silent", "/404")
        job = night(tmp_path, "1", [site.url, other.url])
    assert (job / "reports/seed-totals-report.txt").read_text().splitlines()[1:] == [
        f"2 {len(bodies['/']) + len('none such')} 1 1 {site.url}",
        f"1 5 0 0 {other.url}",
    ]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_what_scripts_showed_is_exported_and_compared(tmp_path):
    shell = "<body><div id=app></div><script>fetch('/d').then(r => r.json()).then(d => app.innerText = d.t)</script>"
    bodies = {"/": shell, "/d": reply('{"t": "The road is closed"}', kind="application/json")}
    with Site(tagged(bodies)) as site:
        options = {"browser": {"when": "always"}}
        night(tmp_path, "1", site.url, **options)
        bodies["/d"] = bodies["/d"].replace(b"closed", b"opened")
        two = night(tmp_path, "2", site.url, "1", **options)
        three = night(tmp_path, "3", site.url, "2", **options)
    assert "+ The road is opened" in (two / "reports/changes-report.txt").read_text() and changes(three) == {}
    assert main(["export", str(three), "--out", str(tmp_path / "x.csv")]) == 0
    assert [row["text"] for row in rows(tmp_path / "x.csv")] == ["The road is opened"]
