"""The scripts, style sheets and application shells that many pages need, fetched once a job."""

import asyncio

from houfeng import status
from houfeng.browser.task import Replies
from houfeng.errors import HoufengError
from houfeng.frontier import records
from houfeng.inputs.warc import read_response
from houfeng.link import Link
from houfeng.messages import Request, Response
from houfeng.page import Page
from houfeng.processors.resources import Resources

_MEMORY = 64_000_000  # bytes
_FAILURE_SECONDS = 300  # for which another site's failure stands


class SharedReplies:
    """A reply comes from memory, else from the job's WARC files, else from the site."""

    def __init__(self, crawl: Resources) -> None:
        self._crawl = crawl
        self._kept = Replies(_MEMORY)
        self._under_way: dict[str, asyncio.Task[Response]] = {}

    async def get(self, request: Request, page: Page, fresh: bool = False, turn: bool = False) -> Response:
        """With `fresh`, the site is asked whether what we hold still stands. With `turn`, that waits its delay."""
        url = request.url
        held = self._kept.get(url) or self._archived(url)
        if held and not fresh:
            return held
        if turn:
            await self._crawl.rest(page)
        if url not in self._under_way:
            self._under_way[url] = asyncio.create_task(self._fetch(request, page, held))
            self._under_way[url].add_done_callback(lambda _: self._under_way.pop(url))
        return await asyncio.shield(self._under_way[url])

    def keep(self, url: str, response: Response) -> None:
        headers = {name: value for name, value in response.headers.items() if name != "set-cookie"}
        self._kept.keep(url, Response(response.status, headers, response.body))

    async def _fetch(self, request: Request, page: Page, held: Response | None) -> Response:
        for asked, given in (("if-none-match", "etag"), ("if-modified-since", "last-modified")) if held else ():
            if held and held.headers.get(given, "\n").isprintable():
                request.headers[asked] = held.headers[given]
        fetched = await self._crawl.fetch(request, page)
        response = fetched.response or Response.failure(fetched.status, fetched.error)
        if held and response.status == 304:
            return held
        if response.status > 0 and not (status.may_pass(response.status) or response.truncated):
            self.keep(request.url, response)
        elif response.status in status.DISREGARDED or fetched.host != page.host:
            self.keep(request.url, response)
            asyncio.get_running_loop().call_later(_FAILURE_SECONDS, self._kept.drop, request.url)
        return response

    def _archived(self, url: str) -> Response | None:
        seen = self._crawl.queues.look_up(Link(url))
        place = records.read_visit(seen[1:]).place if seen and seen[0] == records.DONE else None
        if not place:
            return None
        try:
            stored = read_response(self._crawl.folder.path / place[0], place[1])
        except (HoufengError, OSError):  # the user may have moved closed files away
            return None
        self.keep(url, Response(stored.status, stored.headers, stored.body))
        return self._kept.get(url)


def shared_replies(crawl: Resources) -> SharedReplies:
    """The one of this crawl, made on first use."""
    if not (replies := crawl.common.get(SharedReplies)):
        replies = crawl.common[SharedReplies] = SharedReplies(crawl)
    return replies
