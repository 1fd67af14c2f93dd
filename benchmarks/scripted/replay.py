"""Crawls the React and Vue sites of libraries.py, takes them down, and reads them back from pywb in Chromium.

    sudo LIBRARIES=FOLDER unshare -n sh -c 'ip link set lo up; replay.py WAYBACK'

WAYBACK is pywb's `wayback` program, in an environment of its own. This script needs Playwright.
"""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from libraries import SITES
from playwright.sync_api import Page, sync_playwright
from serve import ORDER, Site, start

# For each site: its next button, and the route of a story
CHECKED = {
    "react-router": ("text=Next", "story/{}"),
    "element-table": (".btn-next", "#/detail?id={}"),
    "antd-table": (".ant-pagination-next", ""),
}
PORT = 8099


def check(page: Page, site: Site, url: str) -> str:
    """Turn to the second page, open a story there, and load that story's address afresh."""
    turn, route = CHECKED[site.name]
    story = site.listed(2)[3]
    page.goto(f"http://127.0.0.1:{PORT}/job/{url}")
    shown = page.frame_locator("iframe").first
    shown.get_by_text(site.listed(1)[0].title).wait_for()
    shown.locator(turn).click()
    shown.get_by_text(story.title).wait_for()
    if not route:
        return "its posted list turns"
    shown.get_by_text(story.title).click()
    for afresh in (False, True)[: 1 if "#" in route else 2]:  # pywb's frame drops the fragment of an address
        if afresh:
            page.goto("about:blank")
            page.goto(f"http://127.0.0.1:{PORT}/job/{url}{route.format(story.id)}")
        shown.get_by_text(story.serial).wait_for()
        shown.locator(f"img[src*='{story.id}']").evaluate("image => image.decode()")
    return "its list turns, and a story shows with its image"


def main(wayback: str) -> None:
    sites = [site for site in SITES if site.name in CHECKED]
    urls = [start(site, f"127.0.10.{n}") for n, site in enumerate(sites, 1)]
    with tempfile.TemporaryDirectory() as name, sync_playwright() as driver:
        folder = Path(name)
        (folder / "seeds.txt").write_text("\n".join(urls))
        (folder / "order.yaml").write_text(ORDER)
        subprocess.run(
            [sys.executable, "-m", "houfeng", "crawl", "order.yaml", "--job=job", "-q"], cwd=folder, check=True
        )
        for site in sites:
            site.answer = lambda site, request: None
        settings = "client_side_replay: true\ncollections: {job: {index: job/indexes, archive_paths: job/warcs/}}"
        (folder / "config.yaml").write_text(settings)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([wayback, "-b", "127.0.0.1", "-p", str(PORT)], cwd=folder, **quiet) as server:
            try:
                while socket.socket().connect_ex(("127.0.0.1", PORT)) and server.poll() is None:
                    time.sleep(0.2)
                page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                for site, url in zip(sites, urls, strict=True):
                    print(f"{site.name}: {check(page, site, url)}")
            finally:
                server.terminate()


if __name__ == "__main__":
    main(sys.argv[1])
