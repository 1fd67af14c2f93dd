"""Refusing links that act: the `acting-links` step for a crawl that is logged in, and buttons for any crawl."""

from collections.abc import Iterator

from houfeng.cache import Bounded
from houfeng.order.model import CrawlOrder
from houfeng.order.overrides import Overrides
from houfeng.order.secrets import has_credentials
from houfeng.page import Page
from houfeng.processors.base import Processor
from houfeng.processors.extract.scripts import destinations
from houfeng.processors.resources import Resources
from houfeng.scope.regexes import any_found

_BUTTONS = "//*[@onclick or @data-href or contains(@href, 'avascript:')]"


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

        found, written = page.outlinks, self._unsettled(page)
        doubtful = {}
        for href, hop in written.items():
            if (url := page.resolve(href)) and self.crawl.session.may_act(url, self._overrides.at(url)):
                if why := action_in(url, page.url, hop == "E") or self.state.get(url):
                    found.refused[href] = f"action:{why}"
                else:
                    doubtful[href] = url
        if not doubtful or page.tree is None:
            return
        marked = marked_links(page.tree, found.base, {href.partition("#")[0] for href in doubtful})
        marks = {href: mark for href in doubtful if (mark := marked.get(href.partition("#")[0]))}
        sure = {doubtful[href]: mark.reason for href, mark in marks.items() if mark.sure}
        self.state.update(sure)
        for href, url in doubtful.items():
            if why := marks[href].reason if href in marks else sure.get(url):
                found.refused[href] = f"action:{why}"

    def _unsettled(self, page: Page) -> dict[str, str]:
        """The hop of each link, but for those that have passed before, at which the frontier will not look again."""
        found, written = page.outlinks, dict[str, str]()
        for hop, hrefs in found.groups:
            if left := {href.partition("#")[0] for href, _ in self.crawl.settled.others(found.base, hop, hrefs)}:
                written |= {href: hop for href in hrefs if href.partition("#")[0] in left}
        return written | {link.href: link.hops[-1] for link in found.added}


class Buttons:
    """A script's destination is likelier than a link to vote or delete, even for a guest.

    Judging a button takes the page's tree, so the first verdict on a URL stands for the pages that follow.
    """

    def __init__(self) -> None:
        self._verdicts: Bounded[tuple[str, bool], str] = Bounded(10_000)

    def refuse_acting(self, page: Page, hrefs: list[str], linked: list[str]) -> None:
        """A button's words count only against a URL that is not `linked` as well."""
        harmless, plain = page.site.scope.harmless, set(linked)
        urls = {href: url for href in hrefs if (url := page.resolve(href)) and not any_found(harmless, url)}
        verdicts = {href: self._verdicts.get((url, href in plain)) for href, url in urls.items()}
        if new := {href: urls[href] for href, verdict in verdicts.items() if verdict is None}:
            for href, why in _judge(page, new, plain):
                verdicts[href] = self._verdicts.put((urls[href], href in plain), why)
        page.outlinks.refused |= {href: f"action:{why}" for href, why in verdicts.items() if why}


def _judge(page: Page, urls: dict[str, str], plain: set[str]) -> Iterator[tuple[str, str]]:
    from houfeng.actions.buttons import acting_buttons
    from houfeng.actions.urls import action_in, names_a_record

    by_url = {href: action_in(url, page.url) for href, url in urls.items()}
    doubtful = {href for href, url in urls.items() if href not in plain and names_a_record(url)}
    is_open = not all(by_url[href] for href in doubtful)
    buttons = [
        (each, urls[href])
        for each in (page.tree.xpath(_BUTTONS) if is_open and page.tree is not None else ())
        for href in doubtful.intersection(
            [each.get("data-href"), *destinations(f"{each.get('onclick')};{each.get('href')}")]
        )
    ]
    reasons = dict(acting_buttons(buttons))
    return ((href, by_url[href] or reasons.get(url, "")) for href, url in urls.items())
