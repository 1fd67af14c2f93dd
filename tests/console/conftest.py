"""One daemon and one headless Chromium for all the console's tests."""

import shutil
from contextlib import ExitStack

import pytest

from tests.console.sites import road_news
from tests.daemon.harness import PASSWORD, Served, order_text
from tests.support.web import Site, links

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="package")
def browser():
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip("the console's tests need Chromium or Chrome on PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="the console's tests need Playwright")
    playwright.expect.set_options(timeout=45_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=[*QUIET.split(), "--disable-sync"])


@pytest.fixture(scope="package")
def daemon(browser, tmp_path_factory):
    with Served(tmp_path_factory.mktemp("console")) as served:
        yield served


@pytest.fixture(scope="package")
def roads():
    with Site(road_news()) as site:
        yield site


@pytest.fixture(scope="package")
def crawled(daemon, roads):
    """The address of a finished job that has geographic changes."""
    daemon.create("路网 2024", order_text(roads.url, analysis=["article", "geo-change"]))
    daemon.act("路网 2024", "start")
    daemon.reach("路网 2024", "finished")
    return "jobs/路网 2024"


@pytest.fixture
def launch(daemon):
    """Makes and starts a job, and waits for a state. Jobs that still run when the test ends are stopped."""
    names = []

    def start(name, *seeds, until="running", **sections):
        daemon.create(name, order_text(*seeds, extract={"favicon": False}, **sections))
        names.append(name)
        daemon.act(name, "start")
        return daemon.reach(name, until)

    yield start
    for name in names:
        if (daemon.folder / name).exists() and "stop" in daemon.job(name)["actions"]:
            daemon.act(name, "stop")


@pytest.fixture
def editable(daemon, crawled):
    """The same job, whose marks go when the test ends."""
    yield crawled
    (daemon.folder / "路网 2024" / "labels.jsonl").unlink(missing_ok=True)


@pytest.fixture
def visit(browser, daemon):
    """Opens a page. The test fails if a script throws, a policy is broken, or anything is asked of another server."""
    faults = []

    def open_page(address, locale="en-GB", width=1280, daemon=daemon, **options):
        signed_in = {"username": "admin", "password": PASSWORD}
        size = {"width": width, "height": 800}
        context = browser.new_context(http_credentials=signed_in, locale=locale, viewport=size, **options)
        contexts.callback(context.close)
        context.on("request", lambda sent: sent.url.startswith((daemon.url, "data:")) or faults.append(sent.url))
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: any(w in said.text for w in ("Policy", "Type")) and faults.append(said.text))
        page.goto(f"{daemon.url}/#/{address}")
        page.wait_for_selector("main[aria-busy=false]")
        return page

    with ExitStack() as contexts:
        yield open_page
    assert not faults


@pytest.fixture
def endless():
    """A site in which each page links to two new ones."""
    with Site({"*": lambda request: links(f"/{len(site.requests)}a", f"/{len(site.requests)}b")}) as site:
        yield site
