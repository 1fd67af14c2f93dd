"""The `acting-links` step."""

from houfeng.order.model import CrawlOrder
from houfeng.order.overrides import Overrides
from houfeng.order.secrets import has_credentials
from houfeng.page import Page
from houfeng.processors.base import Processor
from houfeng.processors.resources import Resources


class MarkActingLinks(Processor):
    """Refuses the links that would act on a site to which the crawl is logged in.

    Its `state` holds the URLs that a page has shown to act, since another page may link to them with no such sign.
    """

    essential = True
    crawl: Resources

    @property
    def enabled(self) -> bool:
        return has_credentials(self.order)

    def start(self) -> None:
        self.reload(self.order)

    def reload(self, order: CrawlOrder) -> None:
        self.order = order
        if self.enabled:
            self._overrides = Overrides(order)

    def process(self, page: Page) -> None:
        from houfeng.actions.markup import marked_links
        from houfeng.actions.urls import action_in

        found, session = page.outlinks, self.crawl.session
        written = {href: hop for hop, hrefs in found.groups for href in hrefs}
        written |= {link.href: link.hops[-1] for link in found.added}
        guarded = {
            href: url
            for href in written
            if (url := page.resolve(href)) and session.may_act(url, self._overrides.at(url))
        }
        marked = marked_links(page.tree, found.base) if guarded and page.tree is not None else {}
        for href, url in guarded.items():
            mark = marked.get(href.partition("#")[0])
            why = action_in(url, page.url, written[href] == "E") or self.state.get(url)
            if mark and not why:
                why = mark.reason
                if mark.sure:
                    self.state[url] = why
            if why:
                found.refused[href] = f"action:{why}"
