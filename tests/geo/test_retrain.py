import pytest

from houfeng.errors import HoufengError
from houfeng.order.model import CrawlOrder, FrontierSettings, Operator
from houfeng.processors.analysis.retrain import retrain
from tests.geo.test_headlines import change, set_up

ORDER = CrawlOrder(Operator(""), frontier=FrontierSettings("geo-change"))
TOWNS = ["石门", "白马", "青川", "龙潭", "双河", "金塘", "岑川", "南岭"]
MARKS = [
    ({"title": f"{town}{what}", "text": ""}, right)
    for town in TOWNS
    for what, right in [("大桥建成通车", True), ("变电站投运", True), ("温泉酒店盛大开业", False)]
]


def test_marks_give_a_filter_that_drops_what_the_editor_rejects_and_keeps_the_rest(tmp_path):
    result = retrain(ORDER, MARKS)
    assert (result.processor, result.right, result.wrong) == ("geo-change", 16, 8)
    assert result.before[:2] == pytest.approx((2 / 3, 1))
    assert result.after[:2] == (1, 1)
    (tmp_path / "filter.json").write_bytes(result.model.dumps())
    filtered = set_up(filter=str(tmp_path / "filter.json"))
    assert change("虎牙温泉酒店盛大开业")["match"]
    assert not change("虎牙温泉酒店盛大开业", analysis=filtered)["match"]
    assert change("虎牙大桥通车", analysis=filtered)["match"]
    assert change("乌蒙山隧道贯通", analysis=filtered)["match"]

    order = CrawlOrder(Operator(""), analysis=[{"use": "geo-change", "filter": str(tmp_path / "filter.json")}])
    assert retrain(order, MARKS).before.precision == 1


def test_reposts_do_not_make_up_for_too_few_marks():
    with pytest.raises(HoufengError, match="2 different findings are marked right and 1 wrong"):
        retrain(ORDER, MARKS[:3] * 10)


def test_a_job_without_a_judge_says_so():
    with pytest.raises(HoufengError, match="no classifier"):
        retrain(CrawlOrder(Operator("")), MARKS)
