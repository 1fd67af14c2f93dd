"""Crawls of generated sites, through the whole crawler but with a fetch step in place of the network."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import md5
from urllib.parse import parse_qsl, urlsplit

import houfeng
from tests.support.jobs import crawl

SERVED = {}  # host -> Case
MOST = 4000  # requests, after which every site answers 404, so that each run ends


@dataclass
class Case:
    """`answer(target)` gives markup, bytes for an image, (status, headers, body), or None for a 404.

    A right crawl asks for all of `must`, and for at most `junk` other URLs.
    """

    answer: Callable
    must: list = field(default_factory=list)
    junk: int = 300
    asked: list = field(default_factory=list)

    def missed(self):
        return sorted(set(self.must) - set(self.asked))

    def wasted(self):
        return len(set(self.asked) - set(self.must) - {"/", "/robots.txt", "/favicon.ico"})

    def fault(self):
        missed = self.missed()
        if missed or self.wasted() > self.junk:
            return f"missed {len(missed)} of {len(self.must)} {missed[:2]}; wasted {self.wasted()}, allowed {self.junk}"
        return None


class Generated(houfeng.Processor):
    def accepts(self, page):
        return True

    def process(self, page):
        from tests.traps.generated import SERVED  # the crawler loads this file as a module of its own

        case, target = SERVED.get(page.host) or Case(lambda target: None), page.url[page.url.index("/", 8) :]
        case.asked.append(target)
        served = target not in ("/robots.txt", "/favicon.ico") and len(case.asked) < MOST
        answer = case.answer(target) if served else None
        if not isinstance(answer, tuple):
            kind = "image/png" if isinstance(answer, bytes) else "text/html; charset=utf-8"
            answer = 404 if answer is None else 200, {"content-type": kind}, answer or ""
        status, headers, body = answer
        page.response = houfeng.Response(status, headers, body.encode() if isinstance(body, str) else body)


def run(folder, case, **settings):
    """Crawl the case as site.test, or go on with the job in `folder`. Returns the last status."""
    SERVED["site.test"] = SERVED["www.site.test"] = case
    settings = {"chain": {"fetch": [f"{__file__}:Generated"]}, "warc": {"enabled": False}, **settings}
    return crawl(folder, "http://site.test/", **settings)


def words(seed, count=8):
    chance = random.Random(str(seed))
    return " ".join("".join(chance.choices("bcdfghklmnprstvz", k=3)) + chance.choice("aeiou") for _ in range(count))


def token(seed=None):
    return md5(str(random.random() if seed is None else seed).encode()).hexdigest()


def a(href, text="Next"):
    return f'<a href="{href}">{text}</a> '


def number(target, default=0):
    return int((re.findall(r"\d+", target) or [default])[-1])


def query(target):
    return dict(parse_qsl(urlsplit(target).query))


def framed(body):
    return (
        f"<html><head><title>County</title></head><body><div>{a('/', 'Home')}</div>{body}<p>© County</p></body></html>"
    )
