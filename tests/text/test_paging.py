import pytest

from houfeng.text import paging

NEXT = [
    "下一页",
    "[下页]",
    "後一頁 >",
    "Next",
    "NEXT PAGE »",
    "« Older posts",
    "Next 20",
    "Next\xa050 results",
    "›",
    "＞",
]
OTHER_TURNS = ["上一页", "Previous", "尾页", "12", "[３]", "第 3 页", "Page 7", "更多>>", "Load more", ">>", "«", ">|"]
NO_TURNS = [
    "Baltimore",
    "Next steps for the bridge",
    "Nextcloud",
    "folder",
    "更多人选择坐高铁回家过年",
    "",
    "…",
    "3 dead",
]


@pytest.mark.parametrize("anchor", NEXT + OTHER_TURNS + NO_TURNS)
def test_the_whole_text_decides(anchor):
    assert paging.is_next(anchor) == (anchor in NEXT)
    assert paging.is_turn(anchor) == (anchor not in NO_TURNS)


def test_a_number_is_next_only_after_the_current_page():
    assert [paging.is_next(anchor, 2) for anchor in ("2", "[3]", "第3页", "4")] == [False, True, True, False]
