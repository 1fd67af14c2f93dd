"""The `no-acting` step."""

from houfeng.order.secrets import has_credentials
from houfeng.page import Page
from houfeng.processors.base import Processor
from houfeng.processors.resources import Resources
from houfeng.reasons import reason


class SkipActingLinks(Processor):
    """The last guard for URLs that no page's links were judged for: redirects, a browser's requests, an old queue."""

    essential = True
    crawl: Resources

    @property
    def enabled(self) -> bool:
        return has_credentials(self.order)

    def accepts(self, page: Page) -> bool:
        return bool(page.link.hops) and self.crawl.session.may_act(page.url, page.site)

    def process(self, page: Page) -> None:
        from houfeng.actions.urls import action_in

        link = page.link
        if why := action_in(page.url, link.via, link.hops.rstrip("R").endswith("E")):
            page.skip(str(reason("acts", kind=why)))
            self.crawl.note_loss("acts", page.url, why)
