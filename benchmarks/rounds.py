"""What a round and a correction cost once articles have piled up, on a virtual clock.

python -m benchmarks.rounds [COUNT...]
"""

import sys
import tempfile
import time
from pathlib import Path

from houfeng.clock import SkippingClock
from houfeng.frontier.strategies.event_archive import judge_again
from houfeng.job.folder import JobFolder
from houfeng.order.load import order_from
from houfeng.quake.live import rewrite
from tests.quake.test_rounds import EVENT, START, Outlet, Story, follow, toll_story
from tests.support.jobs import tree
from tests.support.web import html

QUIET, NEWS = range(6, 26), range(30, 40)  # hours, each a round


def measure(count):
    clock = SkippingClock(START.timestamp())
    pile = [
        Story(0, f"景谷地震灾区第{number}批物资运抵", f"云南景谷地震灾区收到第{number}批物资。")
        for number in range(count)
    ]
    outlet = Outlet(clock, [*pile, *(toll_story(hour, hour) for hour in NEWS)])
    marks = {}

    def front_page(request):
        marks[round(outlet.hour)] = time.process_time(), len(outlet.site.requests)
        shown = outlet.listed()[: 20 if request.nth else None]
        return html("".join(f'<a href="{url}">{story.title}</a>' for url, story in shown))

    outlet.site.routes["/"] = front_page
    with outlet.site, tempfile.TemporaryDirectory() as folder:
        follow(folder, clock, outlet.site.url, {"min_rounds": 42})
        order, job = order_from(tree(outlet.site.url, event=EVENT), Path(folder)), JobFolder(Path(folder, "job"))
        for name, work in (
            ("an officer's decision", lambda: rewrite(order, job)),
            ("judging the archive", lambda: judge_again(order, job, ["event", "article", "figures"])),
        ):
            began = time.process_time()
            work()
            print(f"{count:6} articles, {name:22} {time.process_time() - began:6.2f} s of CPU")
    for name, hours in (("no news", QUIET), ("one new article", NEWS)):
        seconds, fetches = (
            (end - start) / len(hours) for start, end in zip(marks[hours.start], marks[hours.stop], strict=True)
        )
        print(f"{count:6} articles, {name:16} {1000 * seconds:6.0f} ms of CPU and {fetches:.1f} fetches a round")


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (300, 3000)):
        measure(count)
