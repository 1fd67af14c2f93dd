"""The default hop limit bounds how far a crawl strays from site to site. Within a site, the evidence decides."""

from houfeng.link import Link
from houfeng.order.overrides import Site
from houfeng.scope.scope import DEFAULT_HOPS
from houfeng.traps.addresses import site_of

FREE_FROM = DEFAULT_HOPS - 2  # which leaves room for a page on a neighbouring host, and for what that links to
MOST_REDIRECTS = 20  # as in browsers


def waive_hop(link: Link, site: Site) -> None:
    """Give a link within a far page's site that page's own distance, unless the order counts hops itself."""
    scope, hops = site.scope, link.hops
    free = site.traps.enabled and scope.default_rules and scope.max_hops is None and "hops" not in repr(scope.rules)
    within = link.via and site_of(link.host) == site_of(link.via.split("/", 3)[2])
    if free and within and len(hops) > FREE_FROM and hops[-1] in "LM":
        link.hops = hops[:-1].rstrip("REX")[:DEFAULT_HOPS][:-1].ljust(FREE_FROM - 1, "L") + hops[-1]
