"""Crawls the synthetic news web on three nights, and replays it with other people's tools. Needs root and nginx.

    python benchmarks/nightly.py [--hosts 37 --pages 220] [--workers N] [--pywb BIN] [--wacz BIN] [--replayweb DIR]
    python benchmarks/nightly.py --wordpress      # `fields` on a real site; see logged_in.py for its packages

BIN is the bin folder of an environment with pywb, or with wacz. DIR is the unpacked npm package replaywebpage, which
needs Chromium. Everything runs in namespaces of its own, with only loopback.
"""

import argparse
import csv
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from hashlib import md5
from pathlib import Path

import requests
from logged_in import run, serve, wordpress

from houfeng.daemon.home import Home
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.jobs.policy import Policy
from houfeng.daemon.jobs.retention import expire
from houfeng.daemon.settings import Allow, Retention

HERE = Path(__file__).resolve().parent
ORDER = {"operator": {"contact": "mailto:ops@example.org"}, "politeness": {"min_delay": 0, "delay_factor": 0}}
EDIT = "<p>The road has opened.</p>"
web = requests.Session()
web.trust_env = False


def houfeng(*arguments):
    """Returns the CPU-seconds that it took."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-m", "houfeng", *map(str, arguments)], check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def warc_bytes(job):
    return sum(path.stat().st_size for path in (job / "warcs").iterdir())


def nights(scratch, options):
    site, home = scratch / "web", scratch / "jobs/news"
    run(f"{sys.executable} {HERE}/newsweb.py build {site} --hosts {options.hosts} --pages {options.pages}")
    run(f"find {site}/www -type f -exec touch -d yesterday {{}} +")
    run(f"nginx -p {site} -c nginx.conf >/dev/null 2>&1")
    urls = (site / "urls.txt").read_text().split()
    file_of = lambda url: site / "www" / url[7:].replace(":8480", "") / ("index.html" * url.endswith("/"))  # noqa: E731
    (order := scratch / "order.yaml").write_text(json.dumps(ORDER | {"seeds_file": str(site / "seeds.txt")}))
    jobs, moments = [home / f"2027010{n}000000" for n in (1, 2, 3)], []
    edited, removed = urls[7], urls[-1]
    added, old = edited.replace("c_", "new_"), {url: file_of(url).read_bytes() for url in (edited, removed)}
    for n, job in enumerate(jobs):
        if n == 2:
            file_of(edited).write_bytes(
                old[edited].replace(b"</body>", f'{EDIT}<a href="{added}"></a></body>'.encode())
            )
            file_of(added).write_text("<title>New</title><p>A new page.")
            file_of(removed).unlink()
        since = ["--since", jobs[n - 1]] * bool(n)
        spent = houfeng("crawl", order, "--job", job, "-q", "--workers", options.workers, *since)
        lines = [line.split() for line in (job / "logs/crawl.log").read_text().splitlines()]
        visited = len({line[3] for line in lines if line[1] in ("200", "304")} & set(urls))
        share = warc_bytes(job) / warc_bytes(jobs[0])
        print(
            f"night {n + 1}: {visited} of {len(urls)} URLs, {warc_bytes(job):,} bytes ({share:.1%}), {spent:.1f} CPU-s"
        )
        moments.append({line[3]: line[8][:14] for line in lines})
        time.sleep(1)
    print(f"edited {edited}, added {added}, removed {removed}\n{(jobs[2] / 'reports/changes-report.txt').read_text()}")
    sample = {url: file_of(url).read_bytes() for url in [*random.Random(1).sample(urls[8:-1], 30), edited]}
    first, second = ([(moments[n][url], url, body) for url, body in (sample | old).items()] for n in (0, 1))
    third = [(moments[2][url], url, file_of(url).read_bytes()) for url in (*sample, added)]
    if options.pywb:
        replay_in_pywb(options.pywb, scratch / "before", jobs, first + second + third, 8091)
    (home / "latest").symlink_to(jobs[2].name)
    began = time.process_time()
    expire(Job("news", Home(home.parent), Policy(Allow(), on_loopback=True)), Retention(runs=1))
    left = sum(job.exists() for job in jobs)
    print(f"retention: {left} run left, {warc_bytes(jobs[2]):,} bytes, {time.process_time() - began:.1f} CPU-s")
    if options.pywb:
        replay_in_pywb(
            options.pywb, scratch / "after", jobs[2:], first + third, 8092
        )  # the second night's revisits are gone
    for name in ("pages.jsonl", "site.wacz", *["pages.md"] * (len(urls) < 1000)):
        print(f"export to {name}: {houfeng('export', jobs[2], '--out', scratch / name):.1f} CPU-s")
    if options.wacz:
        print(run(f"{options.wacz}/wacz validate -f {scratch}/site.wacz").splitlines()[-1])
    if options.replayweb:
        pages = {url: body.decode().partition("<title>")[2].partition("<")[0] for url, body in sample.items()}
        replay_in_chromium(options.replayweb, scratch, dict(list(pages.items())[-8:]) | {added: "New"}, edited)


def replay_in_pywb(tools, folder, jobs, wanted, port):
    """With the jobs' own indexes, and with those that pywb makes."""
    for part in ("archive", "indexes"):
        (folder / "collections/own" / part).mkdir(parents=True)
    for job in jobs:
        run(f"ln {job}/warcs/* {folder}/collections/own/archive")
        shutil.copy(job / "indexes/index.cdxj", folder / f"collections/own/indexes/{job.name}.cdxj")
    run(f"cd {folder} && {tools}/wb-manager init anew && {tools}/wb-manager add anew collections/own/archive/*")
    serve(f"cd {folder} && {tools}/wayback -b 127.0.0.1 -p {port}", port)
    for name in ("own", "anew"):
        right = sum(
            web.get(f"http://127.0.0.1:{port}/{name}/{at}id_/{url}").content == body for at, url, body in wanted
        )
        print(f"pywb {folder.name} retention, index {name}: {right} of {len(wanted)} captures")


def replay_in_chromium(package, scratch, titles, edited):
    from playwright.sync_api import Error, sync_playwright

    run(f"nginx -p {scratch}/web -c nginx.conf -s stop")  # so that nothing can come from the live site
    (root := scratch / "viewer/replay").mkdir(parents=True)
    run(f"cp {package}/sw.js {root} && cp {package}/ui.js {root.parent} && ln {scratch}/site.wacz {root.parent}")
    (root.parent / "nginx.conf").write_text(
        "user root; pid nginx.pid; error_log error.log; events {} http { access_log off; include /etc/nginx/mime.types;"
        "server { listen 127.0.0.1:8093; root .; } }"
    )
    serve(f"nginx -p {root.parent} -c nginx.conf -g 'daemon off;'", 8093)
    right = 0
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for n, (url, title) in enumerate(titles.items()):
            viewer = f'<script src="ui.js"></script><replay-web-page source="site.wacz" url="{url}"></replay-web-page>'
            (root.parent / f"{n}.html").write_text(viewer)
            tab.goto(f"http://127.0.0.1:8093/{n}.html")
            frame = tab.frame_locator("iframe").frame_locator("iframe")
            try:
                frame.locator("p").first.wait_for(state="attached", timeout=30_000)
                markup = frame.locator("html").inner_html()
                right += f"<title>{title}<" in markup and (EDIT in markup) == (url == edited)
            except Error as error:
                sys.exit(f"{url}: {error}")
    print(f"ReplayWeb.page: {right} of {len(titles)} pages")


def posts(scratch):
    run("mount -t tmpfs none /var/lib/php/sessions")
    select = {"title": "h1", "date": "time::attr(datetime)", "tags": {"css": ".taxonomy-post_tag a", "all": True}}
    fields = {"use": "fields", "when": "body.single-post", "select": select | {"body": ".entry-content"}}
    order = ORDER | {"seeds": [wordpress(scratch).seed], "analysis": [fields], "limits": {"pages": 1000}}
    order["retry"] = {"attempts": 1}  # the hosts of its avatars cannot be reached from here
    (scratch / "order.yaml").write_text(json.dumps(order))
    houfeng("crawl", scratch / "order.yaml", "--job", scratch / "1")
    houfeng("export", scratch / "1", "--out", scratch / "posts.csv")
    with open(scratch / "posts.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    found = {(row["fields.title"], row["fields.body"], row["fields.tags"]) for row in rows if row["fields.date"]}
    stored = [(n, md5(b"%d" % n).hexdigest()) for n in range(1, 41) if n % 9]
    right = sum((f"Notice {n}", f"Road {digest}", f"tag{n % 6}") in found for n, digest in stored)
    print(f"WordPress: {right} of {len(stored)} public posts, and its sample post, in {len(rows)} rows")
    houfeng("crawl", scratch / "order.yaml", "--job", scratch / "2", "--since", scratch / "1")
    print(f"a second crawl takes {warc_bytes(scratch / '2') / warc_bytes(scratch / '1'):.1%} of the bytes")


if __name__ == "__main__":
    if not os.environ.get("IN_NAMESPACE"):
        inside = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc", sys.executable]
        os.execvpe("unshare", [*inside, "-u", *sys.argv], os.environ | {"IN_NAMESPACE": "1"})
    parser = argparse.ArgumentParser()
    for name, default in {"hosts": 37, "pages": 220, "workers": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    for name in ("pywb", "wacz", "replayweb", "keep"):
        parser.add_argument(f"--{name}", type=os.path.abspath)
    parser.add_argument("--wordpress", action="store_true")
    arguments = parser.parse_args()
    run("ip link set lo up")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        (folder := Path(arguments.keep or temporary)).mkdir(exist_ok=True)
        posts(folder) if arguments.wordpress else nights(folder, arguments)
