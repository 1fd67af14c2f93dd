"""The `routes` step."""

from houfeng.messages import Request, Response
from houfeng.page import Page
from houfeng.processors.base import Processor
from houfeng.processors.resources import Resources


class FetchRoute(Processor):
    """A URL such as /#/news/7 is a page of its own, whose reply is that of the URL without the fragment."""

    crawl: Resources

    def accepts(self, page: Page) -> bool:
        return "#" in page.url

    async def process(self, page: Page) -> None:
        from houfeng.processors.shared_replies import shared_replies

        request = Request(page.url.partition("#")[0])
        request.referrer = page.request.referrer
        whole = await shared_replies(self.crawl).get(request, page, fresh=bool(page.link.previous))
        response = page.response = Response(whole.status, whole.headers, whole.body)
        response.error, response.fault, response.held = whole.error, whole.fault, True
        if 300 <= whole.status < 400 and "location" in whole.headers:  # a browser takes the fragment along
            target = whole.headers["location"].partition("\n")[0]
            page.add_link(target if "#" in target else f"{target}#{page.url.partition('#')[2]}", hop="R", route=True)
            del response.headers["location"]
