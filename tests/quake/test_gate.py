"""The look at a page's source that spares the event judge most pages."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.quake.gate import may_concern
from houfeng.quake.relevance import QUAKE, EventMatcher
from tests.quake.test_relevance import JINGGU

PIECES = ["震", "震惊", "政坛", "地", "quakers", "jing", "gu", "JINGGU", "景", "谷", "穀", " ", "x" * 60, "字" * 60]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.from_regex(QUAKE, fullmatch=True), max_size=8).map("".join))
def test_it_passes_all_that_the_patterns_find_in_the_whole_source(source):
    if QUAKE.search(source.lower()) or JINGGU.places.pattern.search(source.lower()):
        assert may_concern(source.encode(), JINGGU.places)


@pytest.mark.parametrize(
    ("source", "passes"),
    [("令人震惊", False), ("政坛地震", False), ("The Quakers", False), ("地&#38663;", True), ("<b>JINGGU</b>", True)],
)
def test_it_stops_words_that_only_look_alike(source, passes):
    assert may_concern(source.encode(), JINGGU.places) is passes


def test_it_knows_the_names_that_were_learned():
    matcher = EventMatcher(JINGGU.event)
    assert not may_concern("临沧".encode(), matcher.places)
    matcher.adopt(["临沧"])
    assert may_concern("临沧".encode(), matcher.places)
