import random

import pytest

from houfeng.text.places import locate
from houfeng.topics.geo.entries import entries
from tests.geo.test_headlines import change

CITIES = ["徐州", "南宁", "长春", "绵阳", "洛阳", "保定", "海口", "遵义", "广州", "佛山"]


def findings(*reports):
    """Each is a title, with a text and a day if it needs them."""
    rows = [(report, "", None) if isinstance(report, str) else (*report, None)[:3] for report in reports]
    return [
        {"id": f"{number:03}", "title": title, "published": day, "geo_change": change(title, text, day)}
        for number, (title, text, day) in enumerate(rows)
    ]


@pytest.mark.parametrize(
    "name", ["机场路", "机场高速公路", "城南变电站", "彩虹大桥", "人民公园", "地铁2号线", "体育中心"]
)
def test_namesakes_in_ten_cities_are_ten_entries_in_any_order(name):
    records = findings(
        *(
            report
            for city in CITIES
            for report in [
                (f"{city}{name}获批", "", "2023-03-01"),
                (f"{name}开工", f"5月4日，位于{city}市的{name}正式开工。", "2024-05-06"),
                (f"{city}市{name}建成", "", "2025-07-01"),
                (f"{locate(city).province.short}{city}{name}昨日正式建成", "", "2025-07-02"),
            ]
        )
    )
    found = entries(records)
    assert sorted(entry["place"] for entry in found) == sorted(locate(city).full_name for city in CITIES)
    for entry in found:
        steps = [(step["stage"], step["date"], len(step["reports"])) for step in entry["history"]]
        assert steps == [("planned", "2023-03-01", 1), ("started", "2024-05-04", 1), ("completed", "2025-07-01", 2)]
        assert (entry["stage"], entry["date"]) == ("completed", "2025-07-01")
    for seed in range(5):
        assert entries(random.Random(seed).sample(records, len(records))) == found


@pytest.mark.parametrize(
    "reports",
    [
        ["湖北赤壁长江公路大桥开工", "赤壁长江大桥建成"],
        ["都安高速通车", "贵州都匀至安顺高速公路开工"],
        [("沈白高铁铺轨", "铺轨在辽宁省抚顺市进行。"), ("沈白高速铁路开通", "仪式在吉林省通化市举行。")],
        ["成都轨道交通8号线开工", "成都地铁8号线一期开通"],
        ["华能石岛湾核电站投产", "山东荣成石岛湾核电站1号机组开工"],
        [("燕矶长江大桥合龙", "大桥位于鄂州市。"), ("燕矶长江大桥通车", "大桥位于黄冈市。")],
        ["白马河特大桥开工", "四川白马河特大桥合龙", "平武县白马河大桥通车"],
    ],
)
def test_forms_of_one_name_are_one_entry(reports):
    assert len(entries(findings(*reports))) == 1


@pytest.mark.parametrize(
    "reports",
    [
        ["平武县人民路通车", "三台县人民路通车"],
        ["徐州机场路通车", "徐州机场高速通车"],
        ["徐州机场路通车", "南宁机场路通车", "机场路通车"],
        ["赤壁长江大桥通车", "嘉鱼长江大桥通车"],
        ["成都地铁8号线开通", "成都地铁18号线开通"],
        ["绵九高速平武段通车", "绵九高速江油段通车"],
        [("又一座大桥通车", "大桥位于平武县。"), ("又一座大桥通车", "大桥位于景谷县。")],
    ],
)
def test_different_features_stay_apart(reports):
    assert len(entries(findings(*reports))) == len(reports)


def test_an_entry_takes_the_best_name_and_place_and_a_correction_wins():
    records = findings(
        ("四川白马河大桥开工", "", "2023-01-01"),
        ("白马河特大桥通车", "大桥位于平武县。", "2025-01-01"),
        ("白马河特大桥建成通车", "", "2025-01-02"),
        ("深山里又一座大桥通车", "大桥位于平武县。", "2025-01-01"),
        "今晚有雨",
    )
    [entry] = entries(records)
    assert (entry["name"], entry["place"], entry["best"]) == ("白马河特大桥", "四川省绵阳市平武县", "001")
    assert entry["reports"] == ["000", "001", "003", "002"]
    records[0]["geo_change"] |= {"place": "四川省绵阳市平武县白马乡", "corrected": ["name", "place"]}
    [entry] = entries(records)
    assert (entry["name"], entry["place"]) == (records[0]["geo_change"]["name"], "四川省绵阳市平武县白马乡")


def test_a_forecast_does_not_undo_the_start():
    [entry] = entries(findings(("绵九高速开工", "", "2023-01-05"), ("绵九高速明年10月通车", "", "2024-02-01")))
    assert entry["stage"] == "started"
    assert entry["history"][1] == {"stage": "planned", "date": "2024-02-01", "expected": "2025-10", "reports": ["001"]}
