"""Input past a limit is refused or cut, in a process with little memory and time."""

import gzip
import io
import itertools
import os
import resource
import zipfile
import zlib

import pytest

from tests.support.jobs import crawl_log, findings, houfeng, write_order
from tests.support.web import Site, html, links, reply

ORDER = "operator: {contact: a@example.org}\nseeds: [http://a.test/]\n"
EVENT = "event: {time: 2014-10-07T21:49+08:00, place: 景谷县}\n"


def capped(*arguments, cwd):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1_200_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    return houfeng(*arguments, cwd=cwd, preexec_fn=cap, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})


def docx_bomb():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", "<a>" + "<b/>" * 10_000_000 + "</a>")
    return packed.getvalue()


def aliases():
    return "a0: &a0 [xxxxxxxx]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))


CHECK, ANALYZE = "check", "analyze --with article"
# command, the file that it is given, the file that is too much, its content or size, and what the error says
FILES = {
    "order": (CHECK, "o.yaml", "o.yaml", 2_000_000_000, "100 MB"),
    "nesting": (CHECK, "o.yaml", "o.yaml", lambda: "name: " + "[" * 100_000, "nest"),
    "XML nesting": (CHECK, "o.xml", "o.xml", lambda: "<order>" + "<a>" * 100_000, "40"),
    "aliases": (CHECK, "o.yaml", "o.yaml", aliases, "alias"),
    "entities": (CHECK, "o.xml", "o.xml", lambda: '<!DOCTYPE o [<!ENTITY a "b">]><order>&a;</order>', "ntit"),
    "seeds file": ("check --set seeds_file=s.txt", "ok.yaml", "s.txt", 2_000_000_000, "100 MB"),
    "seeds": ("check --set seeds_file=s.txt", "ok.yaml", "s.txt", lambda: "a.test\n" * 5_000_000, "1,000,000"),
    "seed line": ("check --set seeds_file=s.txt", "ok.yaml", "s.txt", lambda: "a" * 200_000, "100,000"),
    "pattern": (
        CHECK,
        "o.yaml",
        "o.yaml",
        lambda: ORDER + "scope: {rules: [{use: matches-regex, regex: '((a{999}){999}){999}'}]}",
        "regex",
    ),
    "cookies": ("crawl --set fetch.cookies_file=c.txt", "ok.yaml", "c.txt", 2_000_000_000, "10 MB"),
    "page": (ANALYZE, "p.html", "p.html", 2_000_000_000, "64 MB"),
    "table line": (ANALYZE, "t.jsonl", "t.jsonl", lambda: '{"title": "' + "a" * 17_000_000 + '"}', "16,000,000"),
    "JSON nesting": (ANALYZE, "t.jsonl", "t.jsonl", lambda: '{"title": ' + "[" * 200_000, "t.jsonl"),
    "DOCX": (ANALYZE, "n.docx", "n.docx", docx_bomb, "32 MB"),
    "dictionary": (
        "brief --out out --set briefing.dictionary=d.xml quake.yaml",
        "one.jsonl",
        "d.xml",
        2_000_000_000,
        "2 MB",
    ),
    "titles": (
        "train --out m.json",
        "t.csv",
        "t.csv",
        lambda: "title,label\n" + "".join(f"t{n},{n % 2}\n" for n in range(200_001)),
        "200,000",
    ),
    "model": ("analyze --order model.yaml --with topic", "one.jsonl", "m.json", 2_000_000_000, "100 MB"),
    "lexicon": (
        "analyze --order lexicon.yaml --with macro-anomaly",
        "one.jsonl",
        "l.csv",
        lambda: "class,kind,words\n" + "".join(f"animal,k{n},w{n}\n" for n in range(100_001)),
        "100,000",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit_is_refused(tmp_path, name):
    command, given, excessive, content, words = FILES[name]
    beside = {
        "ok.yaml": ORDER,
        "quake.yaml": ORDER + EVENT,
        "model.yaml": ORDER + "analysis: [{use: topic, model: m.json}]",
        "lexicon.yaml": ORDER + "analysis: [{use: macro-anomaly, lexicon: l.csv}]",
        "one.jsonl": '{"title": "景谷地震造成1人死亡"}',
        excessive: "" if isinstance(content, int) else content(),
    }
    for file, data in beside.items():
        (tmp_path / file).write_bytes(data if isinstance(data, bytes) else data.encode())
    if isinstance(content, int):
        os.truncate(tmp_path / excessive, content)
    done = capped(*command.split(), given, cwd=tmp_path)
    assert done.returncode and words in done.stderr and "Traceback" not in done.stderr, done.stderr[-500:]


def test_replies_past_a_limit_are_cut_and_the_crawl_goes_on(tmp_path):
    packer = zlib.compressobj(1, wbits=31)
    bomb = b"".join(packer.compress(b" " * 2**20) for _ in range(400)) + packer.flush()
    endless = itertools.chain(
        [b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n"], itertools.repeat(bytes(2**20), 400)
    )
    routes = {
        "/robots.txt": reply("User-agent: *\n" + "Disallow: /*a*b*c*nothing\n" * 100_000, kind="text/plain"),
        "/": links("/bomb", "/twice", "/endless", "/head", "/nested", "/many", "/" + "a" * 9000, "/last"),
        "/bomb": reply(bomb, "Content-Encoding: gzip"),
        "/twice": reply(gzip.compress(bomb), "Content-Encoding: gzip, gzip"),
        "/endless": lambda request: endless,
        "/head": reply("", "X: " + "a" * 2_000_000),
        "/nested": html("<div><b>" * 200_000),
        "/many": links(*(f"http://elsewhere.test/{n}" for n in range(60_000))),
        "/last": html(),
    }
    with Site(routes) as site:
        order = write_order(tmp_path, site.url, analysis=["article"])
        done = capped("crawl", order, "--job", "job", cwd=tmp_path)
    lines = {line.url.removeprefix(site.url): line for line in crawl_log(tmp_path / "job")}
    assert done.returncode == 0 and "max_links" in done.stderr and "restarted" not in done.stderr
    assert [lines[path].notes for path in ("bomb", "twice", "endless")] == ["readTrunc", "readTrunc", "lenTrunc"]
    assert [lines[path].status for path in ("head", "nested", "last")] == [-3, 200, 200] and len(lines) == 9


MADE = """import houfeng

class Made(houfeng.Processor):
    def process(self, page):
        page.response = houfeng.Response(200, {"content-type": "text/html"}, b"<h1>Index</h1>" + b"<i>a</i>," * 100_000)

class Slow(houfeng.Processor):
    def process(self, page):
        return lambda: None
"""


@pytest.mark.parametrize("later", [[], ["made.py:Slow"]])
def test_large_pages_that_come_or_wait_together_are_not_all_parsed_at_once(tmp_path, later):
    """Their trees would take 2 GB."""
    (tmp_path / "made.py").write_text(MADE)
    analysis = [{"use": "fields", "select": {"headline": "h1"}}, *later]
    settings = {"chain": {"fetch": ["made.py:Made"]}, "analysis": analysis}
    order = write_order(tmp_path, [f"http://host{n}.test/" for n in range(50)], robots={"obey": False}, **settings)
    done = capped("crawl", order, "--job", "job", cwd=tmp_path)
    assert done.returncode == 0 and "restarted" not in done.stderr, done.stderr[-500:]
    assert [each["fields"] for each in findings(tmp_path / "job")] == [{"headline": "Index"}] * 50
