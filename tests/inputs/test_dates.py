from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from houfeng.text.dates import AmbiguousDate, find_partial_dates, parse_date, timestamp

SPELLINGS = {
    "2024-03-05": [
        *(
            "2024/3/5",
            "2024.03.05",
            "２０２４年３月５日",
            "2024年03月05日 星期二",
            "二〇二四年三月五日",
            "民國113年3月5日",
        ),
        *("20240305", 20240305, "5 Mar 2024", "March 5th, 2024", "05-Mar-24", "5. März 2024", "05.03.2024", "45356"),
    ],
    "2024-03-25": ["25/03/2024", "3/25/2024", "二〇二四年三月二十五日"],
    "2024-03-05T14:07:00": ["2024/3/5 14:07", "2024年3月5日 下午2:07", "Mar 5, 2024 2:07 PM", "2024年3月5日14时07分"],
    "2024-03-05T14:07:09": ["20240305140709", "Tue Mar  5 14:07:09 2024", "2024-03-05 14:07:09.123"],
    "2024-03-05T14:07:09+08:00": ["Tue, 05 Mar 2024 14:07:09 +0800", "2024-03-05T14:07:09.5+08:00"],
    "2024-03-05T14:07:09+00:00": ["2024-03-05T14:07:09Z", 1709647629, "1709647629000", "20240305T140709Z"],
    "2024-03": ["2024-03", "2024年3月"],
}


@pytest.mark.parametrize(("iso", "spelled"), [(iso, each) for iso, some in SPELLINGS.items() for each in some])
def test_spellings(iso, spelled):
    assert parse_date(spelled) == iso


@pytest.mark.parametrize(
    ("spelled", "order", "iso"),
    [("01/02/2024", "dmy", "2024-02-01"), ("1/2/24", "mdy", "2024-01-02"), ("24-01-02", "ymd", "2024-01-02")],
)
def test_an_ambiguous_date_needs_an_order(spelled, order, iso):
    with pytest.raises(AmbiguousDate):
        parse_date(spelled)
    assert parse_date(spelled, order) == iso


@pytest.mark.parametrize("spelled", ["yesterday", "2024-02-30", "2024-03-05 25:00", "about 2024-03-05", "########"])
def test_what_is_no_date_is_refused(spelled):
    with pytest.raises(ValueError, match="no date"):
        parse_date(spelled)


@given(st.lists(st.text("0123456789-/.: T+Z年月日十", max_size=14), min_size=20, max_size=20))
def test_whatever_is_accepted_is_iso(tails):
    for text in (head + tail for head in ("", "2024", "2024-03-05 1", "2024-03-05T10:00") for tail in tails):
        iso = None
        with suppress(ValueError):
            iso = parse_date(text)
        if iso:
            assert timestamp(parse_date(iso)) == timestamp(iso)


@pytest.mark.parametrize(
    ("text", "back", "ahead"),
    [
        ("5月9日上午", "2023-05-09", "2024-05-09"),
        ("三月十二日", "2024-03-12", "2025-03-12"),
        ("16号那天", "2024-02-16", "2024-03-16"),
        ("昨晚", "2024-03-14", "2024-03-14"),
        ("去年5月", "2023-05", "2023-05"),
        ("上个月28日", "2024-02-28", "2024-02-28"),
        ("年底前", "2024", "2024"),
        ("二〇〇八年五月", "2008-05", "2008-05"),
        ("“4·25”", "2023-04-25", "2024-04-25"),
        ("on may 9th", "2023-05-09", "2024-05-09"),
        ("the 2nd of feb", "2024-02-02", "2025-02-02"),
        ("in april 2015", "2015-04", "2015-04"),
        ("last month", "2024-02", "2024-02"),
        ("2月30日", None, None),
    ],
)
def test_a_partial_date_is_completed_from_the_day_it_was_written(text, back, ahead):
    today = date(2024, 3, 15)
    (found,) = find_partial_dates(text, today)
    assert (found.complete(today), found.complete(today, ahead=True)) == (back, ahead)


@pytest.mark.parametrize("text", ["地铁3号线", "历时3个月", "一日游", "it may fall", "6.5级", "昨天", "13月"])
def test_words_that_name_no_day_by_themselves(text):
    assert find_partial_dates(text) == []


def test_a_dateline_is_marked_and_a_near_day_may_stay_ahead():
    today = date(2024, 3, 15)
    dateline, opening = find_partial_dates("中新网3月15日电 大桥20日通车", today)
    assert (dateline.is_dateline, opening.is_dateline) == (True, False)
    assert (opening.complete(today), opening.complete(today, slack=True)) == ("2024-02-20", "2024-03-20")
    assert dateline.fits(today) and not opening.fits(today)


PIECES = [*"0139年月日号十三〇去前上个底· ", "昨晚", "may ", "last month", "2024", "31"]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.none() | st.dates(), st.booleans())
def test_any_partial_date_completes_to_a_real_one_or_to_none(text, today, ahead):
    for found in find_partial_dates(text, today):
        if iso := found.complete(today, ahead):
            assert found.fits(date.fromisoformat((iso + "-01-01")[:10]))
