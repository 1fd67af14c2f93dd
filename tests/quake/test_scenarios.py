"""Short series of model-written reports, each with the key figures that an officer should see at its end.

A line of data/scenarios.txt is START|FIGURES|REPORTS. A capital START has no earlier reports. Reports are parted by
;; and each is [HOURS@]TITLE@TEXT, with ⏎ for a line break.
"""

from datetime import datetime, timedelta
from pathlib import Path

import pytest

from houfeng.order.model import Event
from houfeng.quake.toll import COUNTED, toll

FIELDS = {field[0]: field for field in COUNTED}
STARTS = {
    "z": (
        Event(datetime.fromisoformat("2029-03-14T06:12+08:00"), "四川省甘孜州泸定县", 6.6),
        "2@泸定6.6级地震已致7人遇难@记者从甘孜州抗震救灾指挥部获悉，截至14日8时，泸定6.6级地震已造成7人遇难、31人受伤。",
        "6@泸定地震遇难人数升至23人@四川省应急管理厅通报，截至14日12时，地震已造成23人遇难、104人受伤、9人失联。",
    ),
    "e": (
        Event(datetime.fromisoformat("2029-03-14T04:30+07:00"), "Cianjur, West Java, Indonesia", 6.2),
        "2@Strong quake hits West Java, 7 dead@A 6.2-magnitude earthquake struck Cianjur in West Java on Wednesday, "
        "killing at least seven people and injuring 31, the disaster agency said.",
        "6@Indonesia quake toll rises to 23@The death toll from the earthquake in West Java has risen to 23, with 104 "
        "injured and nine missing, officials said.",
    ),
}
LINES = (Path(__file__).parent / "data/scenarios.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", LINES, ids=range(1, len(LINES) + 1))
def test_scenario(line):
    start, figures, later = line.split("|", 2)
    event, *earlier = STARTS[start.lower()]
    records = []
    for number, written in enumerate([*(earlier if start.islower() else ()), *later.split(";;")]):
        *hours, title, text = written.replace("⏎", "\n").split("@")
        published = event.time + timedelta(hours=float(hours[0]) if hours else 8 + number)
        records.append({"url": f"http://s{number}.example/", "title": title, "text": text, "published": f"{published}"})
    latest, expected = toll(event, records).latest, {FIELDS[word[0]]: int(word[1:]) for word in figures.split()}
    assert {field: latest.get(field, {"value": 0})["value"] for field in expected} == expected
