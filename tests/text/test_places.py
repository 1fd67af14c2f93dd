import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.text.places import all_places, find_places, locate, lookup
from houfeng.text.words import fold


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("景谷发生6.6级地震", "云南省普洱市景谷傣族彝族自治县"),
        ("北京朝阳新建学校", "北京市朝阳区"),
        ("辽宁朝阳新建学校", "辽宁省朝阳市"),
        ("台灣花蓮地震", "台湾省花莲县"),
        ("上海南京路改造", "上海市"),
        ("海南东方建成码头", "海南省东方市"),
        ("中国援建的巴基斯坦公路通车", "巴基斯坦"),
        ("加德满都机场扩建", "尼泊尔加德满都"),
    ],
)
def test_a_title_is_placed(title, name):
    assert locate(title).full_name == name


@pytest.mark.parametrize("title", ["东方明珠亮灯", "长寿老人的秘诀", "双方加强合作", "鼓楼区新建学校", ""])
def test_plain_words_and_shared_names_place_nothing(title):
    assert locate(title) is None


def test_the_text_refines_the_title_but_does_not_overrule_it():
    place = locate("四川一大桥通车", "北京的记者从北京赶到。大桥位于平武县。")
    assert place.full_name == "四川省绵阳市平武县"
    assert place.province.short == "四川"
    assert place.country.contains(place)


def test_a_place_nearby_settles_a_shared_name():
    assert locate("鼓楼区新建学校", near=locate("福州")).full_name == "福建省福州市鼓楼区"


def test_points_are_wgs84():
    """The source's point for Beijing is 116.4074, 39.9042; GCJ-02 lies about 0.0062 east and 0.0014 north there."""
    assert locate("北京").as_record() == {"place": "北京市", "coordinates": [116.401, 39.903], "precision": "province"}


def test_every_county_has_a_seat():
    assert [place for place in all_places() if place.level == "county" and place.precision != "county"] == []
    assert (locate("茫崖市").lon, locate("茫崖市").lat) == pytest.approx((90.9, 38.3), abs=0.1)


@pytest.mark.parametrize(
    ("title", "text", "name"),
    [
        ("一座大桥合龙", "中新社北京11月19日电 大桥今天合龙。", None),
        ("四川一大桥合龙", "新华社成都5月2日电（记者王安岳）大桥今天合龙。", "四川省"),
        ("一座大桥合龙", "绵阳日报讯 项目经理李平武介绍，大桥今天合龙。", None),
        ("通往成都的大桥合龙", "大桥位于平武县，距绵阳市江油市60公里。", "四川省绵阳市平武县"),
        ("上海援建的学校落成", "学校坐落在云南省景谷县。", "云南省普洱市景谷傣族彝族自治县"),
        ("云南出现大批蟾蜍", "云南省地震局回应，景谷县街头的蟾蜍与地震无关。", "云南省普洱市景谷傣族彝族自治县"),
        ("四川新添一条公路", "公路途经平武县、北川县、江油市。", "四川省绵阳市"),
        ("朝阳新建学校", "中新网沈阳5月2日电 学校今天落成。", "辽宁省朝阳市"),
    ],
)
def test_the_scene_is_told_from_the_other_places_of_a_report(title, text, name):
    place = locate(title, text)
    assert (place and place.full_name) == name


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("四川绵阳", ["四川省绵阳市"]),
        ("四川省 平武县", ["四川省绵阳市平武县"]),
        ("景谷县", ["云南省普洱市景谷傣族彝族自治县"]),
        ("甘孜州", ["四川省甘孜藏族自治州"]),
        ("台灣花蓮", ["台湾省花莲县"]),
        ("朝阳", ["北京市朝阳区", "辽宁省朝阳市", "吉林省长春市朝阳区"]),
        ("Sichuan", ["四川省"]),
        ("Mianyang City, Sichuan Province", ["四川省绵阳市"]),
        ("Shanxi", ["山西省"]),
        ("Shaanxi", ["陕西省"]),
        ("changzhi", ["山西省长治市"]),
        ("Ürümqi", ["新疆维吾尔自治区乌鲁木齐市"]),
        ("Mexico City", ["墨西哥墨西哥城"]),
        ("云南平武", []),
        ("平武大桥", []),
        (" ", []),
        ("四川" * 5000, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_typed_name_is_looked_up(query, names):
    assert [place.full_name for place in lookup(query)] == names


@settings(max_examples=150, derandomize=True)
@given(st.text("北京朝阳区海南州东方路市县中国 a…", max_size=20))
def test_mentions_are_in_order_and_apart(text):
    edges = [edge for mention in find_places(text) for edge in mention[1:]]
    assert edges == sorted(edges)
    assert all(edge <= len(fold(text)) for edge in edges)
