"""A changed delay applies to hosts that are resting, but what a site itself asks for stands."""

from tests.daemon.harness import order_text, wait_for
from tests.support.web import html, reply


def test_only_the_orders_own_delay_is_replaced(served, mock):
    plain = mock({"*": html()})
    busy = mock({"/robots.txt": reply("", "Retry-After: 3000", status="503 Busy")})
    slow = mock({"/robots.txt": reply("User-agent: *\nCrawl-delay: 200\n", kind="text/plain")})

    def text(delay):
        return order_text(plain.url, busy.url, slow.url, politeness={"min_delay": delay, "delay_factor": 0})

    def waits():
        rows = {row["host"]: row for row in served.get("/api/jobs/resting/hosts") if row["until"]}
        return len(rows) == 3 and [rows[site.host] for site in (plain, busy, slow)]

    served.create("resting", text("500m"))
    served.act("resting", "start")
    began = [row["until"] - 30_000 for row in wait_for(waits)]
    for delay, rests, causes in (
        (100, [100, 3000, 200], ["politeness", "failed-try", "crawl-delay"]),
        (1000, [1000, 3000, 1000], ["politeness", "failed-try", "politeness"]),
    ):
        served.call("PUT", "/api/jobs/resting/order", {"text": text(delay)})
        rows = waits()
        assert [round(row["until"] - since, -1) for row, since in zip(rows, began, strict=True)] == rests
        assert [row["cause"]["code"] for row in rows] == causes
    served.act("resting", "stop")
