"""The crawl as one render sees it: see `houfeng.browser.task.Client`."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from houfeng import status
from houfeng.actions.urls import action_in
from houfeng.browser.task import Use
from houfeng.http.cookies import site_of
from houfeng.http.session import user_agent
from houfeng.messages import Request, Response
from houfeng.order.model import CrawlOrder
from houfeng.order.overrides import Overrides
from houfeng.page import Page
from houfeng.processors.resources import Resources
from houfeng.processors.shared_replies import shared_replies
from houfeng.scope.urls import normalize


class RenderClient:
    """`waiting` is entered while the host's delay passes."""

    def __init__(
        self, crawl: Resources, page: Page, order: CrawlOrder, waiting: Callable[[], AbstractAsyncContextManager[None]]
    ) -> None:
        self._crawl, self._page, self._waiting = crawl, page, waiting
        self._url = page.url.partition("#")[0]
        self.user_agent = user_agent(page.site.fetch, order.operator.contact)
        self._overrides = Overrides(order)
        self.logged_in = crawl.session.is_logged_in(self._url, page.site)
        self.reloaded: Response | None = None  # the page's own reply, when it was last asked for again

    async def fetch(self, request: Request, use: Use) -> Response:
        page = self._page
        if not (url := normalize(request.url)):
            return Response.failure(status.UNUSABLE, "")
        if not self.same_site(url) and self._crawl.session.is_logged_in(url, self._overrides.at(url)):
            return Response.failure(status.BLOCKED, "")  # another site's script must not use our login
        request.url = url
        if use == "shared":
            is_script = not request.url.partition("?")[0].endswith(".css")  # and so perhaps a list's data
            fresh = is_script and bool(page.link.previous or page.status != 200)
            return await shared_replies(self._crawl).get(request, page, fresh)
        own = use == "page" and "#" not in page.url
        fetched = await self._crawl.fetch(request, page, replaces=own)
        response = fetched.response or Response.failure(fetched.status, fetched.error)
        if use == "page":
            self.reloaded, response.held = response, not own
            if response.status == 200:
                shared_replies(self._crawl).keep(request.url, response)
        return response

    async def pause(self) -> None:
        async with self._waiting():
            await self._crawl.rest(self._page)

    def same_site(self, url: str) -> bool:
        return site_of(url.split("/", 3)[2]) == site_of(self._page.host)

    def has_rights(self, url: str) -> bool:
        return self._crawl.session.may_act(url, self._overrides.at(url))

    def acts(self, url: str) -> bool:
        """A visitor who is not logged in has no rights that a token could prove."""
        return bool(action_in(url, self._url, embedded=not self.logged_in))

    def cookies(self) -> list[str]:
        line = self._crawl.session.cookies.header(self._url, self._page.host) * self._page.site.fetch.cookies
        return line.removeprefix("Cookie: ").removesuffix("\r\n").split("; ") if line else []

    def set_cookie(self, line: str) -> None:
        if self._page.site.fetch.cookies:
            self._crawl.session.cookies.learn(self._url, self._page.host, line.encode().decode("latin-1"))
