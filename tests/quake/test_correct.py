"""`houfeng correct` on a job that has ended."""

import json
import re
import shutil
import zipfile

import pytest

from houfeng.cli.main import main
from houfeng.clock import SkippingClock
from tests.quake.jishishan import EVENT, STRUCK, TENTS, news_site
from tests.support import jobs


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    folder, clock = tmp_path_factory.mktemp("correct"), SkippingClock(STRUCK.timestamp() + 3 * 3600)
    with news_site("official", "rumour", "mistaken", "wild") as site:
        rounds = {"interval": "1h", "min_rounds": 1, "quiet": "1h", "recheck": "1h"}
        jobs.crawl(folder, site.url, {"clock": clock}, event=EVENT, rounds=rounds)
    shutil.copy(jobs.write_order(folder, site.url, event=EVENT), folder / "job/order.yaml")
    return folder / "job", site.url


class Desk:
    def __init__(self, job, url, capsys):
        self.job, self.url, self._capsys = job, url, capsys

    def correct(self, *words, code=0):
        assert main(["correct", str(self.job), *words]) == code
        return self._capsys.readouterr()[code != 0]

    @property
    def toll(self):
        latest = json.loads((self.job / "reports/briefing/report.json").read_bytes())["latest"]
        return latest["dead"]["value"], latest["injured"]["value"]

    @property
    def word(self):
        with zipfile.ZipFile(self.job / "reports/briefing/briefing.docx") as file:
            return re.sub("<[^>]*>", "", file.read("word/document.xml").decode())


@pytest.fixture
def desk(crawled, tmp_path, capsys):
    return Desk(shutil.copytree(crawled[0], tmp_path / "job"), crawled[1], capsys)


def test_each_decision_reaches_the_briefing_and_can_be_undone(desk):
    assert desk.toll == (32, 96)
    assert "unverified: injured 48,000" in desk.correct()
    desk.correct("strike-figure", "dead", "３２", "--by", "马值班")
    assert desk.toll == (23, 96) and "马值班" in desk.word
    desk.correct("undo", "1")
    assert desk.toll == (32, 96) and "马值班" not in desk.word
    desk.correct("strike-report", f" {desk.url}mistaken.html#top")
    desk.correct("confirm", "injured", "48,000")
    assert desk.toll == (23, 48000)
    desk.correct("pin", "injured", "105", "--source", "县指挥部", "--as-of", f"{STRUCK:%Y-%m-%d %H：%M}")
    assert desk.toll == (23, 105) and "县指挥部" in desk.word


def test_a_sentence_is_struck_by_its_id(desk):
    [identity] = re.findall(rf"Sentence (\w+): {TENTS}", desk.correct())
    desk.correct("strike-sentence", identity)
    listing = desk.correct()
    assert f"Sentence {identity}" not in listing and f"Correction 1: strike sentence {TENTS}" in listing


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["strike-report", "http://news.example/typo"], "has no report at"),
        (["confirm", "dead", "7"], "not among the unverified"),
        (["strike-sentence", "没有这句话"], "0 sentences"),
        (["pin", "dead", "7", "--source", " "], "needs source"),
        (["pin", "dead", "7", "--source", "x", "--as-of", "3am"], "takes a time"),
        (["undo", "9"], "no correction 9"),
    ],
)
def test_a_slip_is_refused_and_nothing_is_stored(desk, words, cause):
    assert cause in desk.correct(*words, code=2)
    assert not (desk.job / "corrections.json").exists()
