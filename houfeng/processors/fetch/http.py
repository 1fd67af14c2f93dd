"""The `http` step."""

from houfeng.messages import Response
from houfeng.page import Page
from houfeng.processors.base import Pending, Processor
from houfeng.processors.held import Held
from houfeng.processors.resources import Resources


class FetchHttp(Processor):
    """Fetches over HTTP/1.1. A page that was archived before is asked for only if it has changed."""

    essential = True
    crawl: Resources

    def process(self, page: Page) -> Pending:
        if (before := page.link.previous) and before.archived:
            validators = {"If-None-Match": before.etag, "If-Modified-Since": before.modified}
            page.request.headers |= {name: value for name, value in validators.items() if value}
        pending = Pending()

        def done(response: Response) -> None:
            held = response.status == 304 and page.scratch.get(Held)
            page.response = held.confirmed_by(response) if held else response
            pending.done()

        self.crawl.session.send(page.request, page.site, done, page.crawl_delay)
        return pending
