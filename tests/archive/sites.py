"""A site that answers conditional requests, and nights of crawling it."""

import hashlib
import json

from houfeng.archive.baseline import make_baseline
from houfeng.archive.lineage import build_on
from houfeng.controller.controller import CrawlController
from houfeng.job.folder import JobFolder
from houfeng.order.load import order_from
from tests.support.jobs import tree, warc_records
from tests.support.web import reply


def page(text, *hrefs, title="Notices"):
    links = "".join(f'<a href="{href}"></a>' for href in hrefs)
    return f"<html><head><title>{title}</title></head><body><p>{text}</p>{links}</body></html>"


def tagged(bodies, *headers):
    """Routes for `bodies`, which may change later. A value is a body with an ETag, or a whole reply as bytes."""

    def answer(request):
        body = bodies.get(request.path, reply("none such", status="404 Not Found"))
        if not isinstance(body, str):
            return body(request) if callable(body) else body
        tag = f'"{hashlib.md5(body.encode()).hexdigest()}"'
        if request.headers.get("if-none-match") == tag:
            return reply("", f"ETag: {tag}", status="304 Not Modified", kind="")
        return reply(body, f"ETag: {tag}", *headers)

    return {"*": answer}


def night(folder, name, seeds, since=None, **settings):
    """Crawl in this process into `folder`/`name`."""
    job = JobFolder(folder / name)
    if since:
        build_on(job, JobFolder(folder / since))
        make_baseline(job)
    CrawlController(order_from(tree(seeds, **{"retry": {"attempts": 1}} | settings), folder), job).run()
    return job.path


def changes(job):
    """The paths in its report, by kind."""
    found = {}
    for line in (job / "reports/changes.jsonl").read_bytes().splitlines():
        change = json.loads(line)
        found.setdefault(change["change"], []).append("/" + change["url"].split("/", 3)[3])
    return found


def payloads(*jobs):
    """What a replay tool finds for each capture of the last job, from the WARC files of `jobs` alone, by URL."""
    body = lambda record: record.block.partition(b"\r\n\r\n")[2]  # noqa: E731
    records = [record for job in jobs for record in warc_records(job) if record.kind == "response"]
    stored = {(r.url, r.headers["WARC-Date"], r.headers["WARC-Payload-Digest"]): body(r) for r in records}
    found = {}
    for record in warc_records(jobs[-1]):
        if record.kind == "revisit":
            names = ("WARC-Refers-To-Target-URI", "WARC-Refers-To-Date", "WARC-Payload-Digest")
            found[record.url] = stored[tuple(record.headers[name] for name in names)]
        elif record.kind == "response":
            found[record.url] = body(record)
    return found
