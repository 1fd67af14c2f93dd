"""What holds of a found name whatever the model has learnt. The cases are model-written."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.topics.geo.divisions import find_division
from houfeng.topics.geo.lexicon import Lexicon
from houfeng.topics.geo.names import find_name
from houfeng.topics.geo.spans import LONGEST, MOST, Report
from tests.geo.test_headlines import change

LEXICON = Lexicon()
WORDS = [
    *"，。 \n“”()、的在和至1a段期",
    "白马河",
    "大桥",
    "高铁",
    "绵阳",
    "二期",
    "通车",
    "开工",
    "项目",
    "正式",
    "首座",
]
texts = st.lists(st.sampled_from(WORDS), max_size=30).map("".join)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(texts, texts)
def test_a_name_is_one_unbroken_stretch_of_the_report(title, text):
    name, is_named = find_name(title, text, LEXICON)
    if name:
        words = f"{title}\n{text}"[name.start : name.end]
        assert is_named and 0 < len(words) <= LONGEST and set(words).isdisjoint("，。 \n的")


def test_a_text_of_nothing_but_nouns_has_a_bounded_number_of_candidates():
    text = "".join(random.Random(1).choices("桥路站港坝厂", k=1200))
    assert MOST <= len(Report(text[:200], text, LEXICON).spans()) < MOST + LONGEST


def test_what_two_rival_names_share_is_not_the_name():
    text = "金沙国际机场将于7月9日关闭，德安国际机场同日启用。金沙国际机场与德安国际机场相距三十公里。"
    assert change("两座机场一关一开", text, "2025-05-14")["name"] in ("金沙国际机场", "德安国际机场", None)


def test_the_person_who_comes_to_see_a_feature_is_no_part_of_its_name():
    text = "20日，市长来到青溪河特大桥，宣布大桥正式通车。"
    assert change("城东再添过河通道 大桥正式通车", text, "2024-11-21")["name"] == "青溪河特大桥"


@pytest.mark.parametrize(
    "title",
    [
        *("我省将设立重点镇", "该市增设核心区", "全县新设新型社区", "撤销三大区", "新设省级开发区", "增设若干中心村"),
        *("9个重名村更名", "撤销城中村建制", "设立跨村联合社区", "不足500户的社区将并入邻村", "杭州部分街道更名"),
    ],
)
def test_an_area_that_is_only_described_has_no_name(title):
    assert find_division(title, "") is None


@pytest.mark.parametrize(
    ("title", "text", "name"),
    [
        ("同意撤销沅宁县设立县级沅宁市", "", "沅宁市"),
        ("十二里铺镇改设街道", "十二里铺镇改设为十二里铺街道的方案已获批准。", "十二里铺街道"),
        ("撤县设区落定 漳阳区揭牌", "12日，安阳市漳阳区举行揭牌仪式。", "漳阳区"),
        ("福建沙县撤县设区", "", "沙县"),
        ("幸福街道今日挂牌", "", "幸福街道"),
        ("县政府批复设立“感恩社区”", "", "感恩社区"),
        ("省政府同意设立洛龙区建设街道", "", "建设街道"),
        ("承德为搬迁群众设立安置社区", "", None),
        ("襄阳市新增5个城市社区", "", None),
    ],
)
def test_everyday_words_name_an_area_only_on_evidence(title, text, name):
    found = change(title, text, "2025-05-14")
    assert (found["feature"], found["name"]) == ("admin", name)


AREA_WORDS = "设立 撤销 更名 挂牌 县级 寿 县 区 街道 幸福 的 “ ” 3 个 原 李 村 安阳市".split()  # noqa: SIM905
area_texts = st.lists(st.sampled_from(AREA_WORDS), max_size=12).map("".join)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(area_texts, area_texts)
def test_an_areas_name_is_letters_that_end_in_its_suffix(title, text):
    if name := find_division(title, text):
        words = f"{title}\n{text}"[name.start : name.end]
        assert len(words) > 1 and words.isalpha() and words[-1] in "县区道村市" and "的" not in words
