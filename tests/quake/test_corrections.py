from concurrent.futures import ThreadPoolExecutor

import pytest

from houfeng.errors import HoufengError
from houfeng.quake.corrections import Correction, Corrections, parse


def test_a_decision_is_stored_once_and_can_be_undone(tmp_path):
    strike = Correction("strike_report", url="https://a.example/1", by="王")
    made = Corrections(tmp_path).add(strike)
    assert Corrections(tmp_path).add(strike) == made
    assert Corrections(tmp_path).standing() == [made]
    Corrections(tmp_path).undo(made.id)
    assert Corrections(tmp_path).standing() == []
    assert Corrections(tmp_path).history()[0].undone
    assert Corrections(tmp_path).add(strike).id == 2


def test_a_figure_can_be_pinned_again_after_another(tmp_path):
    for value in (5, 6, 5):
        Corrections(tmp_path).add(Correction("pin_figure", field="dead", value=value, source="县政府"))
    assert [each.value for each in Corrections(tmp_path).standing()] == [5, 6, 5]


def test_writers_at_one_time_lose_nothing(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: Corrections(tmp_path).add(Correction("strike_sentence", text=f"{n}。")), range(24)))
    assert [each.id for each in Corrections(tmp_path).standing()] == list(range(1, 25))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"action": "pin_figure", "field": "dead", "value": 0}, "needs source"),
        ({"action": "strike_figure", "field": "dead", "value": -1}, "value"),
        ({"action": "strike_figure", "field": "cows", "value": 1}, "field"),
        ({"action": "strike_report", "url": " "}, "needs url"),
        ([], "object"),
    ],
)
def test_a_bad_correction_is_refused_with_its_cause(given, message):
    with pytest.raises(HoufengError, match=message):
        parse(given)


def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    (tmp_path / "corrections.json").write_text("[{")
    with pytest.raises(HoufengError, match=r"corrections\.json is damaged"):
        Corrections(tmp_path).add(Correction("strike_sentence", text="x"))
    assert (tmp_path / "corrections.json").read_text() == "[{"
