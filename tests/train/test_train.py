import json
import math

import pytest

from houfeng.cli.main import main
from houfeng.errors import HoufengError
from houfeng.text.classify import METHODS, load_model
from houfeng.text.classify.fit import Trainer
from houfeng.topics.geo.lexicon import DATA

CITIES = ["北京", "上海", "广州", "成都", "武汉", "西安"]
SPORT = [city + news for city in CITIES for news in ("足球队赢得比赛", "篮球比赛今晚开打")]
OTHER = [city + news for city in CITIES for news in ("明天有雨", "房价继续下跌")]


def table(folder, yes="1", no="0", more="", encoding="utf-8"):
    path = folder / "titles.csv"
    rows = [f"{title},{yes}" for title in SPORT] + [f"{title},{no}" for title in OTHER]
    path.write_text("标题,标签\n" + "\n".join(rows) + "\n" + more, encoding)
    return str(path)


@pytest.mark.parametrize("method", METHODS)
def test_a_model_is_fitted_measured_and_loaded(tmp_path, capsys, method):
    out = tmp_path / "sport.json"
    assert main(["train", table(tmp_path), "--out", str(out), "--method", method]) == 0
    assert "1.000   1.000  1.000  (default)" in capsys.readouterr().out
    model = load_model(out)
    assert model.probability("重慶足球隊贏得比賽") > 0.5 > model.probability("重庆明天有雨")


def test_english_titles_are_read_as_words():
    titles = ["Bridge opens", "New bridge opens today", "Rain today", "New rain warning"]
    model = Trainer(titles, [True, True, False, False]).fit()
    assert model.probability("BRIDGE OPENS") > 0.5 > model.probability("Rain")
    assert "bridge opens" in model.weights


def test_bayes_is_the_textbook_formula_and_drops_unknown_words():
    model = Trainer(["a a b", "a c", "c"], [True, True, False], "bayes").fit()
    odds = (2 / 3 * 4 / 8) / (1 / 3 * 1 / 4)
    assert model.probability("a unknown") == pytest.approx(odds / (1 + odds), abs=1e-3)


def test_cross_validation_never_tests_a_title_on_a_model_that_saw_it():
    labels = [n % 2 == 0 for n in range(40)]
    probabilities = Trainer([f"word{n}" for n in range(40)], labels).cross_validate(5)
    assert probabilities == pytest.approx(0.5)


@pytest.mark.parametrize(("yes", "no"), [("是", "否"), ("TRUE", "False"), ("1.0", "0.0"), ("yes", "-1")])
def test_labels_as_people_write_them(tmp_path, capsys, yes, no):
    assert main(["train", table(tmp_path, yes, no, encoding="gbk")]) == 0
    assert "24 titles, 12 on the topic" in capsys.readouterr().out


def test_other_labels_must_be_named(tmp_path, capsys):
    path = table(tmp_path, "体育", "其他")
    assert main(["train", path]) == 2
    assert "line 2: the label '体育'" in capsys.readouterr().err
    assert main(["train", path, "--positive", "体育"]) == 0
    assert main(["train", path, "--positive", "体"]) == 2
    assert "spelling of --positive" in capsys.readouterr().err


def test_repeated_and_disputed_titles_are_left_out_and_counted(tmp_path, capsys):
    main(["train", table(tmp_path, more=f"{SPORT[0]},1\n{SPORT[1]},0\n")])
    out, err = capsys.readouterr()
    assert "23 titles, 11 on the topic; left out: 1 repeated, 1 with both labels" in out
    assert SPORT[1] in err


def test_the_least_sure_titles_come_from_unlabelled_rows_and_a_pool(tmp_path, capsys):
    pool = tmp_path / "pool.txt"
    pool.write_text("天津足球队赢得比赛\n量子计算\n")
    main(["train", table(tmp_path, more="天津明天有雨,\n月球探测,\n"), "--unsure", "2", "--pool", str(pool)])
    assert {line.split("\t")[1] for line in capsys.readouterr().out.splitlines()[-2:]} == {"量子计算", "月球探测"}


def test_a_file_that_is_no_model_is_never_overwritten(tmp_path, capsys):
    path = table(tmp_path)
    assert main(["train", path, "--out", path]) == 2
    assert "choose another --out" in capsys.readouterr().err
    assert main(["train", path]) == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"houfeng_model": 2}', "upgrade"), ('{"houfeng_model": 1}', "not a model"), ("\x80\x04", "not a model")],
)
def test_a_newer_or_broken_model_is_refused(tmp_path, content, message):
    (tmp_path / "m.json").write_text(content)
    with pytest.raises(HoufengError, match=message):
        load_model(tmp_path / "m.json")


def test_geo_change_takes_a_trained_model(tmp_path, capsysbinary):
    path, out = table(tmp_path), str(tmp_path / "m.json")
    main(["train", path, "--out", out])
    capsysbinary.readouterr()
    options = ["analyze", path, "--with", "geo-change", "--set", f"geo-change.model={out}", "--set"]
    assert main([*options, "geo-change.method=model"]) == 0
    records = map(json.loads, capsysbinary.readouterr().out.splitlines())
    assert [record["title"] for record in records if record["geo_change"]["match"]] == SPORT
    assert main([*options, "geo-change.method=bayes"]) == 2
    assert b"--method bayes" in capsysbinary.readouterr().err


@pytest.mark.parametrize(("table", "model"), [("titles.tsv", "model.json"), ("leads.tsv", "lead_model.json")])
def test_a_shipped_model_is_what_its_table_gives(tmp_path, table, model):
    main(["train", str(DATA / table), "--out", str(tmp_path / "m.json")])
    fresh, shipped = load_model(tmp_path / "m.json"), load_model(DATA / model)
    assert fresh.titles == shipped.titles
    assert all(
        math.isclose(shipped.weights.get(term, 0), weight, abs_tol=0.05) for term, weight in fresh.weights.items()
    )
