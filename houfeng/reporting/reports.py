"""reports/, in Heritrix's layout."""

import time
from collections.abc import Callable, Iterable

from houfeng.frontier import records
from houfeng.frontier.hosts import stored_hosts
from houfeng.frontier.queues import Queues
from houfeng.frontier.records import DONE, DUE, QUEUED
from houfeng.job.folder import JobFolder, replace_file
from houfeng.job.status import Status
from houfeng.link import Link
from houfeng.losses import in_words
from houfeng.order.model import CrawlOrder
from houfeng.reporting import seed_totals
from houfeng.reporting.left_behind import LeftBehind

HEADS = {
    "seeds": "[code] [status] [seed] [redirect]",
    "seed-totals": "[#pages] [#bytes] [#failures] [#error-pages] [seed]",
    "hosts": "[#urls] [#bytes] [host] [#robots] [#remaining] [#novel-urls] [#novel-bytes] [#dup-by-hash-urls] "
    "[#dup-by-hash-bytes] [#not-modified-urls] [#not-modified-bytes]",
    "retired": "[#remaining] [host] [reason]",
    "traps": "[#links] [host] [kind]",
    "left-behind": "[#] [kind] [host] [example] [detail]",
}
Tables = dict[str, list[str]]


class Renewal:
    """Rewrites the reports of a running job every few seconds, or less often if that takes long."""

    def __init__(self, write: Callable[[], None]) -> None:
        self._write = write
        self._due = time.monotonic() + 0.5

    def renew(self) -> None:
        if (began := time.monotonic()) >= self._due:
            spent = time.thread_time()
            self._write()
            self._due = began + max(2.5, 200 * (time.thread_time() - spent))


def shard_tables(queues: Queues, left_behind: LeftBehind, seeds: Iterable[str]) -> Tables:
    """The rows that only a shard's store knows. Call it with nothing pending."""
    tables: Tables = {name: [] for name in HEADS}
    for name, h, _ in stored_hosts(queues.store):
        novel_urls, novel_bytes = h.urls - h.same_digest - h.not_modified, h.bytes - h.same_digest_bytes
        tables["hosts"].append(
            f"{h.urls} {h.bytes} {name} {h.forbidden} {h.queued} {novel_urls} {novel_bytes} {h.same_digest} "
            f"{h.same_digest_bytes} {h.not_modified} 0"
        )
        if h.retired and h.queued:
            tables["retired"].append(f"{h.queued} {name} {h.reason}")
        tables["traps"] += [f"{count} {name} {kind}" for kind, count in (h.traps or {}).items()]
    tables["seed-totals"] = seed_totals.summed(seed_totals.stored_rows(queues.store))
    for host, kind, loss in left_behind.rows():
        tables["left-behind"].append(f"{loss.count} {kind} {host} {loss.url or '-'} {' '.join(loss.detail.split())}")
        if kind.startswith("trap:"):
            tables["traps"].append(f"{loss.count} {host} {kind.removeprefix('trap:')}")
    for url in seeds:
        seen, visit = queues.look_up(link := Link(url)), None
        if seen and seen[0] == DONE:
            visit = records.read_visit(seen[1:])
        elif seen and seen[0] in (QUEUED, DUE):
            visit = queues.waiting(link.key, seen).previous
        code = visit.status if visit else 0
        redirect = f" {visit.note}" if visit and code > 0 and visit.note else ""
        tables["seeds"].append(f"{code} {'CRAWLED' if code > 0 else 'NOTCRAWLED'} {url}{redirect}")
    return tables


def write_reports(folder: JobFolder, order: CrawlOrder, state: Status, tables: Tables) -> None:
    totals = state.totals
    seconds, successes = max(totals.seconds, 0.001), totals.pages + totals.prerequisites
    crawled = sum(" CRAWLED " in row for row in tables["seeds"])
    summary = {
        "crawl name": state.name,
        "crawl status": f"{state.state.capitalize()}{f' - {state.reason}' if state.reason else ''}",
        "duration": f"{int(seconds // 3600)}h{int(seconds // 60 % 60)}m{int(seconds % 60)}s{int(seconds % 1 * 1000)}ms",
        "seeds crawled": crawled,
        "seeds uncrawled": len(tables["seeds"]) - crawled,
        "hosts visited": sum(not row.startswith("0 ") for row in tables["hosts"]),
        "URIs processed": successes + totals.failed + totals.disregarded,
        "URI successes": successes,
        "URI failures": totals.failed,
        "URI disregards": totals.disregarded,
        "novel URIs": successes - totals.same_digest - totals.not_modified,
        "duplicate-by-hash URIs": totals.same_digest or None,
        "not-modified URIs": totals.not_modified or None,
        "total crawled bytes": _bytes(totals.bytes),
        "novel crawled bytes": _bytes(totals.bytes - totals.same_digest_bytes),
        "duplicate-by-hash crawled bytes": _bytes(totals.same_digest_bytes) if totals.same_digest else None,
        "not-modified crawled bytes": _bytes(0) if totals.not_modified else None,
        "URIs/sec": f"{successes / seconds:.2f}",
        "KB/sec": round(totals.bytes / seconds / 1024),
    }
    tables = tables | {"seed-totals": seed_totals.summed(tables["seed-totals"])}
    frontier = {"queued": state.queued, "due": state.due}
    frontier |= {f"{name} queues": getattr(state.hosts, name) for name in state.hosts.__struct_fields__}
    losses = [f"left behind: {in_words(kind, loss)}" for kind, loss in state.left_behind.items()]
    texts = {
        "crawl": [f"{key}: {value}" for key, value in summary.items() if value is not None] + losses,
        "frontier-summary": [f"strategy: {order.frontier.strategy}", *(f"{k}: {v}" for k, v in frontier.items())],
        "processors": tables["processors"],
        "mimetype": _table(
            "[#urls] [#bytes] [mime-types]", [f"{n} {b} {t}" for t, (n, b) in totals.types.items() if n]
        ),
        "responsecode": _table("[#urls] [rescode]", [f"{n} {code}" for code, n in totals.statuses.items() if n]),
        **{name: _table(head, tables[name]) for name, head in HEADS.items()},
    }
    for name, lines in texts.items():
        replace_file(folder.reports / f"{name}-report.txt", "".join(f"{line}\n" for line in lines).encode())


def _bytes(count: int) -> str:
    unit = min(max(count.bit_length() - 1, 0) // 10, 4)
    amount = count / 1024**unit
    return f"{count} ({amount:.{int(unit > 0 and amount < 10)}f} {['B', 'KiB', 'MiB', 'GiB', 'TiB'][unit]})"


def _table(head: str, rows: list[str]) -> list[str]:
    return [head, *sorted(rows, key=lambda row: -int(row.partition(" ")[0]))]
