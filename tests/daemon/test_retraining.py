import pytest

from houfeng.daemon.jobs.retraining import _with_model
from houfeng.order.load import load_order
from houfeng.plugins import split
from houfeng.text.classify.fit import Trainer
from houfeng.text.document import Document
from tests.strategies.test_judges import judged

YAML = "# roads\noperator: {contact: 'mailto:a@b.test'}\nseeds: [http://a.test/]\n"
XML = "<order><!-- roads --><operator contact='mailto:a@b.test'/><seeds><item>http://a.test/</item></seeds>{}</order>"


@pytest.fixture
def model(tmp_path):
    titles = [f"{place}地震前{what}" for place in "甲乙丙丁戊己" for what in ("井水变浑", "猫咪乱叫")]
    (tmp_path / "new.json").write_bytes(Trainer(titles, ["井" in title for title in titles]).fit().dumps())
    return tmp_path / "new.json"


@pytest.mark.parametrize(
    "text",
    [
        YAML,
        f"{YAML}analysis: geo-change\n",
        f"{YAML}analysis:\n  - article\n  - {{use: geo-change, threshold: 0.7, filter: old.json}}\n",
        XML.format(""),
        XML.format("<analysis>geo-change</analysis>"),
        XML.format("<analysis><item>article</item><item>geo-change</item></analysis>"),
        XML.format("<analysis><item threshold='0.7'><use>geo-change</use><filter>old.json</filter></item></analysis>"),
    ],
)
def test_applying_a_classifier_changes_one_setting_of_any_order(model, text):
    path = model.with_name("order.xml" if text.startswith("<") else "order.yaml")
    path.write_text(_with_model(text, "geo-change", model.name), "utf-8")
    uses = dict(map(split, load_order(path).analysis))
    assert uses["geo-change"]["filter"] == str(model)
    assert ("article" in uses, "threshold" in uses["geo-change"]) == ("article" in text, "threshold" in text)
    assert "roads" in path.read_text("utf-8")


def test_a_retrained_anomaly_judge_drops_what_was_marked_wrong(model):
    use = {"use": "macro-anomaly", "filter": str(model)}
    assert [judged(Document.of(f"庚地震前{what}"), use).keep for what in ("井水变浑", "猫咪乱叫")] == [True, False]
