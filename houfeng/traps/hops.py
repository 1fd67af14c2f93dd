"""The default hop limit bounds how far a crawl strays from site to site. Within a site, the evidence decides."""

from houfeng.link import Link
from houfeng.page import Page
from houfeng.scope.scope import DEFAULT_HOPS
from houfeng.traps.addresses import site_of

FREE_FROM = DEFAULT_HOPS - 2  # which leaves room for a page on a neighbouring host, and for what that links to
MOST_REDIRECTS = 20  # as in browsers


def waive_hops(page: Page, links: list[Link]) -> None:
    """Give the links within a far page's site that page's own distance, unless the order counts hops itself."""
    scope = page.site.scope
    if page.site.traps.enabled and scope.default_rules and scope.max_hops is None and "hops" not in repr(scope.rules):
        site, near = site_of(page.host), page.link.hops.rstrip("REX")[:-1].ljust(FREE_FROM - 1, "L")
        for link in links:
            if link.hops[-1] in "LM" and site_of(link.host) == site:
                link.hops = near + link.hops[-1]
