"""Fuzz what reads a site's bytes: the HTTP parser, content codings, robots.txt, cookies and the link extractors.

    python -m benchmarks.fuzz_http [--seconds 600] [--seed 1]

Well-formed samples are cut, spliced and repeated at random. An input fails if it raises, breaks a property, or takes
over a second of CPU time. The first input of each kind of failure is saved.
"""

import argparse
import gzip
import random
import tempfile
import time
import traceback
import zlib
from collections import Counter
from pathlib import Path

import brotli

from houfeng.actions.markup import marked_links
from houfeng.actions.urls import action_in
from houfeng.controller.retries import retry_after
from houfeng.http.codings import decode_content
from houfeng.http.cookies import Cookies
from houfeng.link import Link
from houfeng.processors.prefetch import robots_txt as robots
from houfeng.scope.canonical import canonical
from houfeng.scope.urls import resolve
from houfeng.traps import content
from tests.support.replies import check_reply, extracted

URL = "http://site.test/a/index.html"
OK = b"HTTP/1.1 200 OK\r\n"
PAGE = """<meta charset="gbk"><base href="/b/"><meta http-equiv=refresh content="0; url='n?q=中'">
<meta name=robots content="max-snippet:1"><style>@import "a.css";p{background:url(b\\)c.png)}</style>
<a href="/新?q=文" title="t">下一页</a><img srcset="a,b.jpg 1x, c.jpg 2x" data-src=d.jpg>
<iframe src=f srcdoc="<a href=g>"></iframe><a tagname="/c/1-2.html">2</a><a href="a/?sid=0123456789abcdef">2020-01</a>
<script><datastore><![CDATA[<a href='/d?a&amp;b'>]]></datastore></script>
<script>Pager({size:3, prefix:'index', suffix:'html'}); write('<a href="l_2.html">下页</a>')</script>
<script>var countPage = 3; createPageHTML(countPage, 0, "index", "html"); location.href = "x.html";</script>
""".encode("gbk")
FEED = b"""<?xml version="1.0" encoding="utf-8"?><!DOCTYPE rss [<!ENTITY e "x">]><rss xml:base="/x/"><channel>
<link rel="next" href="/2"/><item xml:base="y/"><title>&e;</title><link><![CDATA[/a?b&c]]></link>
<enclosure url="/e"/></item><url><loc>/u</loc></url></channel></rss>"""
SHEET = b'@charset "gbk";@import url("a.css");/* c */p{b:image-set("a.png" 1x,"b.png" 2x);c:url(\\4e2d .png)}'
REPLIES = [
    OK + b"Content-Length: 5\r\nSet-Cookie: a=1; Domain=site.test; Max-Age=5; expires=31 Dec 2099 1:2:3\r\n\r\nhello",
    b"HTTP/1.1 103 Hints\r\n\r\n" + OK + b"Transfer-Encoding: chunked\r\n\r\n3;x\r\nabc\r\n0\r\nT: 1\r\n\r\n",
    b"\r\nHTTP/1.0 302\nLocation: /a\n b\nRetry-After: Fri, 31 Dec 2099 23:59:59 GMT\n\nrest",
    OK + b"Refresh: 0;url=/r\r\nLink: </n>; rel=next\r\nX-Robots-Tag: a: none\r\n\r\n",
    OK + b"Content-Type: text/html;charset=gbk\r\n\r\n" + PAGE,
    OK + b"Content-Type: text/xml\r\n\r\n" + FEED,
    OK + b"Content-Type: text/css\r\n\r\n" + SHEET,
    PAGE,
]
CODED = [gzip.compress(PAGE), zlib.compress(PAGE), brotli.compress(PAGE), b"\x28\xb5\x2f\xfd\x20\x02\x11\0\0ab"]
RULES = [
    b"\xef\xbb\xbfUser-agent: *\nDisallow: /*a*$ # c\nAllow: /%7e\xe4\xb8\xad\nCrawl-delay: 1.5\nSitemap: /s.xml\n"
]


def mutated(samples: list[bytes], chance: random.Random) -> bytes:
    data = chance.choice(samples)
    for _ in range(chance.randint(1, 6)):
        at, other = chance.randint(0, len(data)), chance.choice(samples)
        start = chance.randrange(len(other))
        piece = chance.choice(
            [b"", chance.randbytes(chance.randint(1, 3)), other[start : start + chance.randint(1, 30)]]
        )
        data = data[:at] + piece * (3000 if chance.random() < 0.004 else 1) + data[at + chance.choice([0, 0, 1, 9]) :]
    return data[: chance.randint(1, len(data) + 1)] if chance.random() < 0.2 else data


def parser(wire: bytes) -> None:
    check_reply(wire, 1 + len(wire) % 7 + len(wire) // 100)


def codings(data: bytes) -> None:
    for coding in ("gzip", "deflate", "br", "zstd", "gzip, br"):
        assert len(decode_content(data, coding, 400)) <= 400


def robots_txt(data: bytes) -> None:
    rules, _ = robots.parse(data, "houfeng")
    rules.allow("/" + data[-60:].decode("latin-1"))
    assert rules.allow("/robots.txt")


def extractors(wire: bytes) -> None:
    page = extracted(wire, URL, "", scripts=True)
    found, reply = page.outlinks, page.response
    for _, hrefs in found.groups:
        for href in hrefs[:30]:
            if url := resolve(found.base, href, page.decoded[0]):
                assert url.isascii() and url.isprintable() and " " not in url and canonical(url)
                action_in(url, URL)
                assert len(Link(url, wording=found.wording, href=href).anchor) <= 300
    if content.has_text(page):
        content.read(page)
    if page.tree is not None:
        marked_links(page.tree, URL)
    retry_after(reply.headers)
    cookies = Cookies()
    cookies.learn(URL, "site.test", reply.headers.get("set-cookie", ""))
    assert cookies.header(URL, "site.test").count("\n") <= 1


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--seconds", type=float, default=600)
    options.add_argument("--seed", type=int, default=1)
    args = options.parse_args()
    targets = [(parser, REPLIES), (codings, CODED), (robots_txt, RULES), (extractors, REPLIES)]
    chance, tried, failures = random.Random(args.seed), Counter[str](), Counter[str]()
    end = time.monotonic() + args.seconds
    while time.monotonic() < end:
        target, samples = chance.choice(targets)
        data, began = mutated(samples, chance), time.process_time()
        tried[target.__name__] += 1
        try:
            target(data)
            assert time.process_time() - began < 1, "too slow"
        except KeyboardInterrupt:
            break
        except BaseException as error:  # a panic in a Rust library is no Exception
            frame = traceback.extract_tb(error.__traceback__)[-1]
            kind = f"{target.__name__}: {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
            failures[kind] += 1
            if failures[kind] == 1:
                with tempfile.NamedTemporaryFile(prefix="fuzz-", delete=False) as file:
                    file.write(data)
                print(f"{kind}: {str(error)[:100]}; the input is in {file.name}", flush=True)
    print(f"inputs: {dict(tried)}; failures: {failures.total()}")
    return 1 if failures else 0


if __name__ == "__main__":
    raise SystemExit(main())
