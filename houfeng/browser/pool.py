"""The browser of a crawl, and its tabs: started on first use, reused by site, and replaced when they fail or age."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from houfeng.browser.chromium import CannotStart, Chromium, start
from houfeng.browser.devtools import BrowserError
from houfeng.browser.render import Render
from houfeng.browser.tab import Tab
from houfeng.browser.task import Rendering, Task

ATTEMPTS = 2
MOST_MEMORY = 1_500_000_000  # bytes, for any one process of the browser
_SPARE_TABS = 6
_TAB_RENDERS = 200  # after which a tab is closed, for what pages leak
_BROWSER_RENDERS = 5000  # after which another browser takes over, since its memory and its profile only grow
_IDLE_SECONDS = 120  # after which the browser is closed
_WATCH_SECONDS = 2
_COMMAND_SECONDS = 30


class Pool:
    """At most `tabs` renders work at once. Others may be open too, while they wait for their hosts' delays."""

    def __init__(self, executable: str | None, tabs: int) -> None:
        self._executable = executable
        self._working = asyncio.Semaphore(tabs)
        self._holders: set[int] = set()  # the tasks that are working, by identity
        self._starting = asyncio.Lock()
        self._browser: Chromium | None = None  # the one that takes new renders
        self._renders = 0  # that it has taken
        self._busy: dict[Chromium, int] = {}  # each running browser, with the renders that it has under way
        self._unusable: CannotStart | None = None
        self._spare: list[Tab] = []
        self._open = 0
        self._used_at = 0.0
        self._watcher: asyncio.Task[None] | None = None

    async def render(self, task: Task) -> Rendering:
        """Raises CannotStart. After any other failure it tries again, and then gives what it has, with the gap."""
        found = Rendering()
        self._open += 1
        try:
            await self._work(task)
            for attempt in range(ATTEMPTS):
                found.turns, found.repeated, found.late, found.crash = 0, 0, [], ""
                try:
                    async with self._borrowed() as browser:
                        await self._attempt(browser, task, found)
                    break
                except CannotStart:
                    raise
                except BrowserError as error:
                    found.crash = f"{error}, {attempt + 1} times"
        finally:
            self._open, self._used_at = self._open - 1, time.monotonic()
            self._rest(task)
        return found

    @asynccontextmanager
    async def waiting(self, task: Task) -> AsyncIterator[None]:
        """Let another render work meanwhile."""
        rested = self._rest(task)
        yield
        if rested:
            await self._work(task)

    async def _work(self, task: Task) -> None:
        await self._working.acquire()
        self._holders.add(id(task))

    def _rest(self, task: Task) -> bool:
        if working := id(task) in self._holders:
            self._holders.remove(id(task))
            self._working.release()
        return working

    async def _attempt(self, browser: Chromium, task: Task, found: Rendering) -> None:
        tab = await self._tab(browser, site := "/".join(task.url.split("/", 3)[:3]))
        tab.site, tab.renders = site, tab.renders + 1
        racing = [asyncio.ensure_future(each) for each in (tab.watch(), Render(tab, task, found).run())]
        try:
            for first in (await asyncio.wait(racing, return_when=asyncio.FIRST_COMPLETED))[0]:
                first.result()
        except BaseException:
            tab.renders = _TAB_RENDERS
            raise
        finally:
            for each in racing:
                each.cancel()
            await asyncio.gather(*racing, return_exceptions=True)
            if tab.renders < _TAB_RENDERS and browser is self._browser:
                self._spare.append(tab)
            else:
                await self._close_tab(browser, tab)

    @asynccontextmanager
    async def _borrowed(self) -> AsyncIterator[Chromium]:
        async with self._starting:
            browser = self._browser
            if not browser or browser.devtools.closed or self._renders >= _BROWSER_RENDERS:
                browser = await self._renewed()
            self._renders += 1
            self._busy[browser] += 1
        try:
            yield browser
        finally:
            if browser in self._busy:
                self._busy[browser] -= 1
            await self._close_former()

    async def _renewed(self) -> Chromium:
        if self._unusable:
            raise self._unusable
        self._browser, self._spare, self._renders = None, [], 0
        await self._close_former()
        try:
            self._browser = browser = await start(self._executable)
        except (CannotStart, OSError) as error:
            self._unusable = CannotStart(str(error))
            raise self._unusable from None
        self._busy[browser] = 0
        self._watcher = self._watcher or asyncio.create_task(self._watch())
        return browser

    async def _close_former(self) -> None:
        """A browser that has been replaced first finishes its renders."""
        while former := [each for each, renders in self._busy.items() if renders < 1 and each is not self._browser]:
            del self._busy[former[0]]
            await former[0].close()

    async def _tab(self, browser: Chromium, site: str) -> Tab:
        """A tab that stays on one site keeps its process, with the code that it has compiled."""
        for tab in [tab for tab in self._spare if tab.crashed.is_set()]:
            self._spare.remove(tab)
            tab.discard()
        same = [tab for tab in self._spare if tab.site == site]
        if reusable := same or self._spare[: len(self._spare) >= _SPARE_TABS]:
            self._spare.remove(reusable[0])
            return reusable[0]
        try:
            return await asyncio.wait_for(Tab.open(browser.devtools), _COMMAND_SECONDS)
        except TimeoutError:
            browser.kill()
            raise BrowserError("the browser hung") from None

    async def _close_tab(self, browser: Chromium, tab: Tab) -> None:
        """A browser that does not even answer this is hung."""
        tab.discard()
        try:
            await asyncio.wait_for(browser.devtools.call("Browser.getVersion"), _COMMAND_SECONDS / 3)
        except (TimeoutError, BrowserError):
            browser.kill()

    async def _watch(self) -> None:
        while self._open or time.monotonic() - self._used_at < _IDLE_SECONDS:
            await asyncio.sleep(_WATCH_SECONDS)
            for browser in self._busy if self._open else ():
                browser.end_larger(MOST_MEMORY)
        self._watcher = None
        await self.close()

    async def close(self) -> None:
        self._browser, self._spare, self._busy = None, [], dict.fromkeys(self._busy, 0)
        if self._watcher:
            self._watcher.cancel()
            self._watcher = None
        await self._close_former()
