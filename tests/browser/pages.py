"""Scripted pages for the tests, and what a job says of them."""

import json
from pathlib import Path

import psutil

from tests.support import jobs
from tests.support.web import html, reply

PROSE = "The county has opened a new bridge over the river, after three years of work by two hundred people. " * 4
LIST = """let p = 0;
    async function next() {
      const items = await (await fetch("/api/list?page=" + ++p)).json();
      if (items.length) list.innerHTML = items.map(a => `<li><a href="/a/${a.id}">${a.title}</a>`).join("") }
    next();"""


def script(source, *headers):
    return reply(source, *headers, kind="text/javascript")


def data(value):
    return reply(json.dumps(value), kind="application/json")


def writing(source):
    """A page that shows nothing but what the script writes into `app`."""
    return html(f'<div id="app"></div><script>{source}; app.append("")</script>')


def listing(count, newest=lambda: 0):
    """The routes of a list of `count` stories, five to a page, with `newest()` later ones before them."""

    def answer(request):
        if request.path.startswith("/api/list"):
            ids = range(100 + count + newest(), 100, -1)[5 * (int(request.path.partition("=")[2]) - 1) :][:5]
            return data([{"id": n, "title": f"Story number {n} of the county"} for n in ids])
        return (
            html(f"<h1>{request.path}</h1><p>{PROSE}</p>") if request.path.startswith("/a/") else reply(status="404 No")
        )

    home = html('<ul id="list"></ul><button onclick="next()">Next</button><script src="/list.js"></script>')
    return {"/": home, "/list.js": script(LIST), "*": answer}


def stories(site):
    return {path for path in site.paths if path.startswith("/a/")}


def notes(folder, url):
    return [line.notes for line in jobs.crawl_log(Path(folder, "job")) if line.url == url]


def browsers_under(pid):
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        try:
            found += [process] * ("houfeng-browser-" in " ".join(process.cmdline()))
        except psutil.Error:
            continue
    return found
