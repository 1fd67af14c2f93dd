import math
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from houfeng.errors import HoufengError
from houfeng.quake.report import Briefing, track
from houfeng.quake.themes.dictionary import MAX_SIZE, Dictionary, Theme, load_dictionary
from houfeng.quake.themes.index import WordIndex
from houfeng.quake.themes.timetrace import time_trace
from tests.briefing.news import COVERAGE, LATER_RESCUE, RESCUE, order

XML = """<Dictionary>
  <Word type="灾情">
    <Word> <MainWord> 死亡 </MainWord> <SameWord> 丧生 </SameWord> <SameWord>遇难</SameWord> </Word>
  </Word>
  <Word type="灾区方面">
    <Word> <MainWord> 山体滑坡 </MainWord> <SameWord>滑坡</SameWord> <SameWord>landslide</SameWord> </Word>
  </Word>
</Dictionary>
"""
THEMES = [Theme("死亡", ("丧生", "遇难"), "灾情"), Theme("山体滑坡", ("滑坡", "landslide"), "灾区方面")]


def load(tmp_path, data):
    path = tmp_path / "words.xml"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return load_dictionary(path)


def test_the_shipped_dictionary_has_the_three_groups_in_both_languages():
    themes = load_dictionary().themes
    assert {theme.group for theme in themes} == {"灾情", "灾区方面", "处置需求"}
    assert len(themes) >= 100 and all(theme.name("en").isascii() for theme in themes)


@pytest.mark.parametrize(
    "data",
    [
        XML,
        XML.replace("\n", "\r\n").encode("utf-8-sig"),
        XML.encode("gbk"),
        f'<?xml version="1.0" encoding="GB2312"?>\n{XML}'.encode("gbk"),
        f'<?xml version="1.0" encoding="UTF-8"?>\n{XML}'.encode("utf-16"),
        f'\n<?xml version="1.0"?>\n{XML}',
        f'<?xml version="1.0" encoding="UTF-8"?>{XML}'.encode("gbk"),
        XML.lower(),
        XML.replace("丧生 </SameWord> <SameWord>遇难", "丧生、遇难</SameWord><!-- note --><SameWord>"),
    ],
    ids=["clean", "bom", "ansi", "declared", "unicode", "blank line", "misdeclared", "lower case", "list"],
)
def test_a_dictionary_reads_the_same_however_it_was_saved(tmp_path, data):
    assert load(tmp_path, data).themes == THEMES


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (XML.replace("</MainWord>", "", 1), "not well-formed.*line 3"),
        (XML.replace("SameWord", "Synonym"), "line 3: <Synonym> does not belong"),
        (XML.replace("<MainWord> 死亡 </MainWord>", ""), "line 3: this <Word> has no <MainWord>"),
        (XML.encode("utf-8-sig") + b"<!-- \xff -->", "save it as UTF-8"),
        ("<Dictionary/>", "holds no <MainWord>"),
        ("<Words/>", "must start with <Dictionary>"),
        (XML + " " * MAX_SIZE, "larger than the limit"),
        ("<Dictionary>" + "<Word>" * 5000, "not well-formed"),
    ],
    ids=range(8),
)
def test_a_faulty_dictionary_is_refused_with_the_cause(tmp_path, data, message):
    with pytest.raises(HoufengError, match=message):
        load(tmp_path, data)


def test_entities_read_no_files(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE Dictionary [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    with pytest.raises(HoufengError, match="entities such as &x; are not read"):
        load(tmp_path, doctype + XML.replace("死亡", "&x;"))


@given(st.integers(0, len(XML)), st.integers(0, 30), st.text("<>/&;\"' Wordtype=死,-.", max_size=8))
def test_a_spoiled_dictionary_loads_or_is_refused(tmp_path, at, length, text):
    with suppress(HoufengError):
        assert load(tmp_path, XML[:at] + text + XML[at + length :]).count("") == {}


def test_synonyms_add_up_and_nested_spellings_count_once():
    text = "三人遇難，一人丧生。山体滑坡之后又有滑坡。Landslides blocked the road."
    assert Dictionary(THEMES).count(text) == {0: 2, 1: 3}


def test_weights_are_tf_idf_and_follow_pages_that_leave():
    index = WordIndex(Dictionary(THEMES))
    slots = [index.add({"text": text}, 0) for text in ("死亡，丧生", "滑坡，公路", "滑坡，滑坡，滑坡")]
    index.drop(slots[2])
    weights = {each.theme.word: each.weight for each in index.weights()}
    assert weights == pytest.approx({"死亡": 2 / 4 * math.log(3), "山体滑坡": 1 / 4 * math.log(3)})


def test_a_word_that_the_coverage_dwells_on_becomes_a_theme():
    briefing = Briefing(order())
    briefing.extend(COVERAGE)
    words = briefing.new_words()
    assert words[0] == "秀岭" and not {"漾濞", "地震", "帐篷", "yangbi", "the"} & set(words)


@given(
    st.lists(st.tuples(st.integers(0, 1000), st.integers(1, 9)), max_size=30), st.integers(1, 400), st.integers(1, 9)
)
def test_a_time_trace_is_halved_exactly_as_far_as_the_limits_allow(pages, interval, density):
    times, counts = (np.array([page[n] for page in pages]) for n in (0, 1))
    records = np.array([{"time": time, "count": count} for time, count in pages], object)
    root = time_trace("余震", records, times, counts, (0, 1000), interval, density)
    nodes = [root]
    for node in nodes:
        assert node.count == sum(page["count"] for page in node.pages)
        assert all(node.start <= page["time"] <= node.end for page in node.pages)
        assert (node.page and node.page["count"]) == max((page["count"] for page in node.pages), default=None)
        assert (node.left is None) == (node.end - node.start < interval or node.count < density)
        nodes += filter(None, (node.left, node.right))
    leaves = list(root.leaves())
    assert all(a.end == b.start for a, b in pairwise(leaves)) and sum(len(each.pages) for each in leaves) == len(pages)


def test_any_word_can_be_tracked_from_when_its_stories_first_appeared():
    trace = track(order(briefing={"min_density": 1}), COVERAGE, "进入秀岭")
    assert [page["first"]["published"] for page in trace.pages] == [RESCUE["published"]]
    trace = track(order(briefing={"min_density": 4}), COVERAGE, "秀岭")
    assert trace.count == 5 and trace.page["url"] == LATER_RESCUE["url"]
    assert [leaf.count for leaf in trace.leaves()] == [2, 3]
    assert track(order(), COVERAGE, "海啸").page is None
