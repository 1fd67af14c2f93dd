"""A delay that the order changes applies at once, also to the hosts that are resting by the old one."""

from xxhash import xxh3_64_digest

from houfeng.controller.retries import delay_after, politeness_delay
from houfeng.controller.visits import Visit
from houfeng.frontier.hosts import Hosts, stored_hosts
from houfeng.frontier.records import HostRecord, Rest
from houfeng.order.model import CrawlOrder, Politeness
from houfeng.order.overrides import Overrides
from houfeng.storage import keys
from houfeng.storage.store import Store, encode

_POLITENESS = keys.MEMORY + b"politeness"


def politeness_changed(order: CrawlOrder, store: Store) -> bool:
    """Since this was last asked."""
    parts = [(each.host, each.surt, each.politeness) for each in order.overrides if each.politeness]
    before, now = store.get(_POLITENESS), xxh3_64_digest(encode((order.politeness, *parts)))
    store.put(_POLITENESS, now)
    return before != now


def correct_rests(hosts: Hosts, store: Store, overrides: Overrides, now: float) -> None:
    """What a host's own replies ask for, by Crawl-delay or Retry-After, stands. `Hosts.begin` must follow."""
    for name, record, _ in stored_hosts(store):
        if not (record.queued or record.wake > now):
            continue
        polite = overrides.at(record.witness or f"http://{name}/").politeness
        rest = record.rest or _guessed_rest(record, polite, now)
        delay = delay_after(polite, rest.took, rest.crawl_delay)
        hosts.rest_until(name, max(rest.since + delay, record.held if record.reason else 0.0), delay)


def correct_visit(visit: Visit, overrides: Overrides) -> None:
    if page := visit.asked:
        page.site = overrides.at(page.url)
        if visit.delay is not None:
            delay = politeness_delay(page)
            visit.wake, visit.delay = visit.wake - visit.delay + delay, delay


def _guessed_rest(record: HostRecord, polite: Politeness, now: float) -> Rest:
    """Format 1 kept only the delay, and any that a Crawl-delay could have caused is taken for one."""
    return Rest(min(record.wake - record.delay, now), 0.0, record.delay * (record.delay <= polite.max_crawl_delay))
