from houfeng.frontier.strategies import experience
from houfeng.frontier.strategies.experience import Experience
from houfeng.storage.store import decode, encode


def test_terms_of_pages_that_paid_are_lifted():
    learned = Experience({}, "words", doubt=1)
    learned.learn(["the", "lava"], 1, 1.0)
    learned.learn(["the", "tax"], 1, 0.0)
    assert learned.lifts(["lava", "the", "tax", "unknown"]) == [0.25, 0, -0.25, 0]


def test_it_stays_bounded_and_a_restart_at_any_point_finds_the_same(monkeypatch):
    monkeypatch.setattr(experience, "MAX_TERMS", 40)
    monkeypatch.setattr(experience, "JOURNAL", 7)
    state, terms = {}, ["lava", *(f"rare{n}" for n in range(200))]
    learned = Experience(state, "words", doubt=1)
    for n in range(200):
        learned.learn([f"rare{n}", *["lava"] * (n % 3 == 0)], 1, float(n % 3 == 0))
        assert Experience(decode(encode(state)), "words", doubt=1).lifts(terms) == learned.lifts(terms)
    assert len(state) <= 8 and sum(map(bool, learned.lifts(terms))) <= 40
    assert learned.lifts(["lava"])[0] > 0.6
