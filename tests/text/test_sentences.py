import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.text.sentences import sentences


@pytest.mark.parametrize(
    "parts",
    [
        ["发生6.2级地震。", "“快跑！”", "他说"],
        ["地震了吗?", "是的!", "5人受伤。"],
        ["Dr. Li of the U.S. Survey said 5.9 at 3 p.m. Monday. ", '"Run!" ', "12 were hurt."],
        ["第一行\n\n", "第二行"],
    ],
)
def test_text_is_cut_where_sentences_end(parts):
    assert list(sentences("".join(parts))) == [part.strip() for part in parts]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("震。！?. A1”\n", max_size=40), st.integers(1, 9))
def test_nothing_is_lost_and_no_piece_is_too_long(text, longest):
    pieces = list(sentences(text, longest))
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= longest for piece in pieces)
