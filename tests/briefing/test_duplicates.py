import json
import random
from datetime import UTC

import msgspec
import opencc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from houfeng.cli.main import main
from houfeng.errors import HoufengError
from houfeng.processors.analysis.duplicates import SETTLED
from houfeng.processors.chain import Analysis
from houfeng.quake.updates import fields_of, is_update
from houfeng.text.document import Document
from houfeng.text.duplicates.settings import Matching, centroid_weights
from houfeng.text.duplicates.similarity import field_similarity
from houfeng.text.duplicates.stories import Stories
from tests.briefing.news import ENGLISH, FIRST, NEEDS, RESCUE, bulletin, copy, order, report


def kept(*records, **settings):
    """For each record, the position of the one that stands for it."""
    records = [dict(record) for record in records]
    Analysis(order(), [{"use": "duplicates", **settings}]).processors[0].conclude(records)
    urls = [record["url"] for record in records]
    return [urls.index(record["duplicate_of"] or record["url"]) for record in records]


def groups(*records, **settings):
    return len(set(kept(*records, **settings)))


def later(record, **changes):
    return copy(record, "copy.example.cn/1", "05T12:00", **changes)


def test_weights_are_the_centroids_of_the_mean_ranks():
    experts = [{"title": 1, "text": 2, "source": 3}, {"text": 1, "title": 3, "source": 4}]
    assert centroid_weights(experts) == pytest.approx({"text": 11 / 18, "title": 5 / 18, "source": 2 / 18})
    assert centroid_weights([{"text": 1, "title": 2}, {"title": 1}]) == {"text": 0.5, "title": 0.5}


def test_ranks_must_name_a_field_with_words():
    with pytest.raises(HoufengError, match="text or title"):
        kept(FIRST, ranks=[{"published": 1}])


def test_ranks_decide_which_field_counts():
    retitled = later(RESCUE, title="八百多名指战员连夜出发")
    assert groups(RESCUE, retitled) == 1
    assert groups(RESCUE, retitled, ranks=[{"title": 1, "text": 2}]) == 2


def test_atoms_count_by_length_and_numbers_match_only_exactly():
    assert field_similarity("死亡25人", "死亡28人") == pytest.approx(3 / 5)
    assert field_similarity("道路中断，电力恢复", "电力恢复。道路中断。另有消息") == 1
    assert field_similarity("道路中断", "道路已断") == pytest.approx(0.75)


@pytest.mark.parametrize(
    "text",
    [
        FIRST["text"],
        FIRST["text"][:70],
        FIRST["text"].partition("\n")[2],
        f"示例网讯 {FIRST['text']}（责任编辑：乙，2031-03-05）",
        FIRST["text"].replace("不少", "许多").replace("已经", "已").replace("死亡", "死忘"),
        FIRST["text"].replace("12人", "十二人"),
        opencc.OpenCC("s2t").convert(FIRST["text"]).replace("12", "１２"),
    ],
    ids=["same", "tail cut", "head cut", "framed", "edited", "respelled", "traditional"],
)
def test_reposts_merge(text):
    assert groups(FIRST, later(FIRST, text=text)) == groups(later(FIRST, text=text), FIRST) == 1


@pytest.mark.parametrize(
    ("record", "old", "new"),
    [
        (FIRST, "12人死亡", "13人死亡"),
        (FIRST, "12人死亡", "十五人死亡"),
        (FIRST, "12人死亡", "6人死亡"),
        (FIRST, "40人受伤", "40人受伤、3人失踪"),
        (FIRST, "6.4级", "6.5级"),
        (ENGLISH, "killed 28", "killed 31"),
        (ENGLISH, "killed 28", "killed thirty"),
    ],
)
def test_a_new_figure_is_an_update(record, old, new):
    text = record["text"].replace(old, new)
    assert groups(record, later(record, text=text)) == 2
    assert groups(record, later(record, text=text, published=record["published"])) == 2


def test_in_a_garbled_copy_a_number_that_lost_a_digit_is_no_update_but_a_higher_one_is():
    garbled = (
        FIRST["text"].replace("指挥部", "指部").replace("民房", "民的房").replace("抢修", "抢在").replace("夜间", "夜")
    )
    assert groups(FIRST, later(FIRST, text=garbled.replace("12人", "2人"))) == 1
    assert groups(FIRST, later(FIRST, text=garbled.replace("12人", "112人"))) == 2
    assert groups(FIRST, later(FIRST, text=FIRST["text"].replace("12人", "2人"))) == 2


def test_english_reposts_merge():
    text = ENGLISH["text"].replace("officials said", "authorities say").replace("on Monday", "yesterday")
    assert groups(ENGLISH, later(ENGLISH, text=text, title="Rescuers get through in Yunnan")) == 1


def test_a_copy_cut_short_of_its_figures_does_not_join_two_versions():
    cut = later(FIRST, text=FIRST["text"].partition("\n")[2])
    update = bulletin("gov.example.cn/b", "02T11:00", 15)
    for records in ([FIRST, update, cut], [cut, FIRST, update], [FIRST, cut, update]):
        found = kept(*records)
        assert found[records.index(FIRST)] != found[records.index(update)]


def test_a_copy_finds_its_version_among_many():
    versions = [bulletin(f"gov.example.cn/{n}", f"02T10:{n}", n) for n in range(10, 50)]
    found = kept(*versions, later(versions[20]))
    assert len(set(found)) == 40 and found[20] == found[40]


def test_a_record_joins_two_groups_that_were_apart():
    lines = NEEDS["text"], FIRST["text"].partition("\n")[2]
    halves = [copy(NEEDS, f"half.example.cn/{n}", "04T10:00", text=line) for n, line in enumerate(lines)]
    assert groups(*halves) == 2
    assert groups(*halves, NEEDS | {"text": "\n".join(lines)}) == 1


def test_things_that_only_look_alike_stay_apart():
    form = (
        "据地震台网测定，{}在{}发生3.6级地震，震源深度十公里，目前尚未收到人员伤亡和财产损失的报告，有关情况正在核实。"
    )
    notices = [
        report(f"net.example.cn/{n}", "02T10:00", "地震速报", form.format("今天上午", place))
        for n, place in enumerate(["四川宜宾", "新疆喀什"])
    ]
    videos = [
        report(f"tv.example.cn/{n}", "02T10:00", title, "视频正在加载，请稍候。")
        for n, title in enumerate(["直击救援现场", "灾区学校今天复课"])
    ]
    headlines = [report(f"t.example.cn/{n}", "02T10:00", f"成{to}高速今日通车", "") for n, to in enumerate("绵渝")]
    assert groups(*notices) == groups(*videos) == groups(*headlines) == 2


def test_the_most_on_theme_is_kept_and_then_the_newest():
    newer = copy(FIRST, "a.example.cn/1", "02T12:00")
    newest_but_cut = later(FIRST, text=FIRST["text"][:90])
    assert kept(FIRST, newest_but_cut, newer) == [2, 2, 2]


def test_analyze_names_a_kept_title_by_its_place(tmp_path, capsys):
    titles = tmp_path / "titles.txt"
    titles.write_text("漾濞地震灾区今天全面复课\n大理机场恢复运行\n漾濞地震灾区今天全面复课！\n", "utf-8")
    assert main(["analyze", str(titles), "--with", "duplicates"]) == 0
    assert [json.loads(line)["duplicate_of"] for line in capsys.readouterr().out.splitlines()] == [None, None, "#1"]


class Packed(dict):
    """Like a crawl's state, it hands out copies."""

    def __setitem__(self, key, value):
        super().__setitem__(key, msgspec.msgpack.encode(value))

    def __getitem__(self, key):
        return msgspec.msgpack.decode(super().__getitem__(key))

    def get(self, key, default=None):
        return self[key] if key in self else default  # noqa: SIM401

    def pop(self, key, default=None):
        value = self.get(key, default)
        super().pop(key, None)
        return value


class Crawl:
    """The findings of a crawl whose process is started anew for each page."""

    def __init__(self):
        self.state, self.lines = Packed(), []

    def get(self, url):
        return next((line for line in reversed(self.lines) if line["url"] == url), None)

    def put(self, record):
        self.lines.append(record)

    def fetch(self, record):
        page = Document.of(url=record["url"])
        page.record.update(record)
        Analysis(order(), ["duplicates"], state_for=lambda name: self.state, findings=self).run(page)
        self.put(page.as_record())

    def current(self):
        return {line["url"]: line["duplicate_of"] for line in self.lines}


def test_a_crawl_corrects_earlier_findings_and_follows_edits():
    crawl = Crawl()
    a, b, c = FIRST, copy(FIRST, "b.example.cn/", "02T10:00"), copy(FIRST, "c.example.cn/", "02T11:00")
    for record in (a, b, c):
        crawl.fetch(record)
    assert crawl.current() == {a["url"]: c["url"], b["url"]: c["url"], c["url"]: None}
    crawl.fetch(c | {"text": c["text"].replace("12人", "19人")})
    assert crawl.current() == {a["url"]: b["url"], b["url"]: None, c["url"]: None}


def test_a_much_carried_story_stops_rewriting_its_findings():
    crawl = Crawl()
    for number in range(10, 10 + 2 * SETTLED):
        crawl.fetch(copy(FIRST, f"site{number}.example.cn/", f"02T10:{number}"))
    assert len(set(crawl.current().values())) == 2 and list(crawl.current().values()).count(None) == 1
    assert len(crawl.lines) == 2 * SETTLED + SETTLED * (SETTLED - 1) // 2


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.integers(0, 3)), max_size=14))
def test_pages_that_come_and_change_end_grouped_by_their_last_text(steps):
    texts = [FIRST, RESCUE, NEEDS, bulletin("x", "02T09:00", 13)]
    stories = Stories(Matching(), len, is_update, Packed())
    for key, text in steps:
        stories.add(key, fields_of(texts[text], UTC))
    last = dict(steps)
    for key, text in last.items():
        story = stories.get(stories.story_of(key))
        assert sorted(story["members"]) == sorted(other for other in last if last[other] == text)
        assert {story["kept"], story["first"], story["fullest"]} <= set(story["members"])


@given(st.text(), st.text(), st.integers())
def test_any_text_can_be_compared(title, text, seed):
    shuffled = "".join(random.Random(seed).sample(text, len(text)))
    assert 0 <= field_similarity(text, shuffled) <= 1 + 1e-6
    found = kept(report("a/", "02T10:00", title, text), report("b/", "02T10:00", title, shuffled), FIRST)
    assert found[2] == 2
