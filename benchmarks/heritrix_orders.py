"""Crawls a small loopback site with each real Heritrix order that uses only stock scope rules.

    python benchmarks/heritrix_orders.py [SHARED]

The seeds are replaced. What each order should fetch, and how slowly, was read from the order's own text.
"""

import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from pathlib import Path

PATHS = {
    **{"1": "/d/1", "2": "/d/2", "3": "/d/3", "up": "/up", "zip": "/d/f.zip", "loop": "/d/a/a/a/"},
    **{"private": "/d/private", "offsite": "/offsite", "image": "/i.png", "seed": "/d/"},
}
EXPECTED = {
    "h1-01": (2, "1 2 3 up zip offsite image"),
    "h1-02": (2, "1 2 3 up zip loop image"),
    "h1-03": (3, "1 2 3 up zip loop offsite image"),
    "h1-06": (2, "1 2 3 zip image"),
    "h1-07": (2, "1 2 3 zip image"),
    "h1-11": (0.3, "1 2 3 zip loop image"),
    "h1-13": (0.3, "1 2 3 up zip image private"),
    "h1-14": (0.3, "1 2 3 up zip image private"),
    "h3-03": (0.5, "1 2 3 zip loop image"),
    "h3-05": (3, "1 2 3 zip image"),
    "h3-10": (3, "1 2 3 zip image private"),
    "h3-11": (3, "1"),
    "h3-12": (3, "1 2 up zip offsite image"),
    "h3-15": (3, "1 2 3"),
    "h3-16": (0, ""),
    "h3-17": (3, ""),
    "h3-19": (3, "1 2 3 zip image"),
}


def serve(stack, address, pages):
    """The site's origin, and its list of (time, path)."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((time.monotonic(), self.path))
            self.send_response(200)
            self.send_header("Content-Type", "text/plain" if self.path.endswith(".txt") else "text/html")
            self.end_headers()
            self.wfile.write(pages.get(self.path, "<p>A page.").encode())

        def log_message(self, *arguments):
            pass

    server = stack.enter_context(HTTPServer((address, 0), Handler))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    stack.callback(server.shutdown)
    return f"http://{address}:{server.server_port}", requests


def crawl(order):
    delay, names = EXPECTED[order.parent.name]
    with ExitStack() as stack:
        other, elsewhere = serve(stack, "127.0.0.1", {})
        links = [*(PATHS[name] for name in ("1", "up", "zip", "loop", "private")), f"{other}/offsite"]
        pages = {
            "/robots.txt": "User-agent: *\nDisallow: /d/private",
            "/d/": f'<img src="{other}/i.png">' + "".join(f'<a href="{link}">a link</a>' for link in links),
            "/d/1": '<a href="2">on</a>',
            "/d/2": '<a href="3">on</a>',
        }
        origin, requests = serve(stack, "127.0.0.2", pages)
        job = stack.enter_context(tempfile.TemporaryDirectory())
        sets = [f"seeds={origin}/d/", "operator.contact=ops@example.org", "fetch.resolve.127.0.0.1=127.0.0.1"]
        sets += ["fetch.proxy="] * (order.parent.name == "h1-11")  # a template that leaves its proxy open
        command = [sys.executable, "-m", "houfeng", "crawl", order, "--job", job, *(f"--set={each}" for each in sets)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    fetched = {path for _, path in requests + elsewhere} - {"/robots.txt"}
    fetched -= {"/favicon.ico"} if order.parent.name.startswith("h3") else set()  # Heritrix 3 infers it too
    wrong = fetched ^ {PATHS[name] for name in ["seed", *names.split()]}
    gap = min((later[0] - earlier[0] for earlier, later in pairwise(requests)), default=delay)
    good = not done.returncode and not wrong and delay <= gap < delay + 1
    details = "" if good else f"  wrong: {sorted(wrong)} {done.stderr[-300:]}"
    print(f"{order.parent.name}  {len(fetched)} URLs  shortest gap {gap:.2f} s, asked {delay} s{details}")
    return good


if __name__ == "__main__":
    shared = Path(sys.argv[1] if sys.argv[1:] else "../shared")
    orders = [next((shared / "heritrix/orders" / name).glob("*xml")) for name in EXPECTED]
    with ThreadPoolExecutor(6) as pool:
        right = sum(pool.map(crawl, orders))
    print(f"{right} of {len(orders)}")
    sys.exit(right < len(orders))
