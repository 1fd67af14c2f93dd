"""Issues, corrections and warnings, as the documents show them."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from houfeng.cli.main import main
from houfeng.findings.marks import FILE, append_mark
from houfeng.job.folder import JobFolder
from houfeng.quake.corrections import Correction, Corrections
from houfeng.quake.live import LiveReports, rewrite
from houfeng.quake.report import write_report
from houfeng.quake.summary.quotes import quotes_in
from tests.briefing.news import COVERAGE, EVENT, FIRST, NEEDS, ORDER, RESCUE, SECOND, order, report
from tests.briefing.reading import both_texts

OFFICIAL = report(
    "gov.example.cn/c",
    "03T16:00",
    "漾濞地震已致31人死亡",
    "记者从云南省应急管理厅获悉，截至3日15时，漾濞6.4级地震已造成31人死亡、140人受伤。",
)
WILD = report(
    "blog.example.cn/1", "03T17:00", "漾濞地震死伤惨重", "漾濞地震已造成3000人死亡。地震造成全州900万人受灾。"
)


def job_with(folder, records):
    job = JobFolder(folder / "job")
    job.create()
    job.findings.write_text("".join(json.dumps(each) + "\n" for each in records))
    job.committed.write_text(str(job.findings.stat().st_size))
    return job


def texts_of(job):
    return both_texts(job.reports / "briefing")


def test_the_headline_has_its_time_and_authority_and_a_doubtful_figure_stands_beside_it(tmp_path):
    data = write_report(order(), [FIRST, SECOND, OFFICIAL, WILD], tmp_path)
    for text in both_texts(tmp_path):
        assert "据云南省应急管理厅消息，截至3月3日15:00，地震已造成31人死亡、140人受伤。待核实：3,000人死亡" in text
    assert not re.search("3000|900万", str([each["text"] for each in quotes_in(data)]))


def test_a_new_issue_begins_when_something_changes_and_says_what(tmp_path):
    numbers = [
        write_report(order(), records, tmp_path)["issue"]["number"]
        for records in ([FIRST], [FIRST], [FIRST, SECOND, NEEDS], [FIRST, SECOND, NEEDS])
    ]
    assert numbers == [1, 1, 2, 2]
    for text in both_texts(tmp_path):
        assert "第2期" in text and "较第1期：死亡由12变为28（+16）；受伤由40变为130（+90）；余震有新消息。" in text


def test_issues_follow_on_a_report_from_before_they_were_numbered_but_not_on_another_quakes(tmp_path):
    old = write_report(order(), [FIRST], tmp_path)
    old = {key: value for key, value in old.items() if key not in ("issue", "facts", "corrections")}
    other = old | {"event": old["event"] | {"time": "2029-01-01T00:00:00+08:00"}}
    for last, number in ((old, 2), (other, 1), ([], 1)):
        (tmp_path / "report.json").write_text(json.dumps(last))
        assert write_report(order(), [FIRST, SECOND], tmp_path)["issue"]["number"] == number


def test_the_command_applies_the_jobs_corrections_and_follows_on_another_folder(tmp_path, capsys):
    job = job_with(tmp_path, [FIRST, SECOND])
    (tmp_path / "order.yaml").write_text(json.dumps(ORDER | {"event": EVENT}))
    command = ["brief", str(tmp_path / "order.yaml"), "--job", str(job.path), "--out"]
    assert main([*command, str(tmp_path / "one")]) == 0
    Corrections(job.path).add(Correction("strike_report", url=SECOND["url"]))
    assert main([*command, str(tmp_path / "two"), "--previous", str(tmp_path / "one")]) == 0
    assert "较第1期：死亡由28变为12（-16）" in both_texts(tmp_path / "two")[0]
    assert main([*command, str(tmp_path / "three"), "--previous", str(tmp_path / "none")]) == 2
    assert "holds no report.json" in capsys.readouterr().err


def test_a_pinned_figure_is_marked_and_nothing_else_contradicts_it(tmp_path):
    job = job_with(tmp_path, COVERAGE)
    Corrections(job.path).add(Correction("pin_figure", field="dead", value=26, source="州指挥部电话", by="值班员甲"))
    data = rewrite(order(), job)
    assert [each["dead"] for each in data["toll"] if each["dead"]][-1] == 26
    assert not [each for each in quotes_in(data) if "28" in each["text"]]
    for text in texts_of(job):
        assert "26人死亡（人工核定）" in text and "核定数字：26人死亡；依据：州指挥部电话值班员甲" in text


def test_any_quote_can_be_struck_and_comes_back_when_that_is_undone(tmp_path):
    job = job_with(tmp_path, COVERAGE)
    before, corrections = rewrite(order(), job), Corrections(job.path)
    quotes = [before["summary"][0]["sentences"][0], before["facts"][0]]
    made = [corrections.add(Correction("strike_sentence", text=each["text"])) for each in quotes]
    rewrite(order(), job)
    for text in texts_of(job):
        assert not any(each["text"] in text for each in quotes) and text.count("删去一句引文") == 2
    for each in made:
        corrections.undo(each.id)
    assert list(quotes_in(rewrite(order(), job))) == list(quotes_in(before))


def test_a_report_marked_wrong_is_struck(tmp_path):
    job = job_with(tmp_path, [FIRST, SECOND])
    append_mark(job.path / FILE, {"id": "1", "url": SECOND["url"], "right": False})
    assert rewrite(order(), job)["latest"]["dead"]["value"] == 12
    assert all("剔除gov.example.cn的一篇报道" in text for text in texts_of(job))


def test_a_running_job_and_an_officer_write_side_by_side(tmp_path):
    job = job_with(tmp_path, [FIRST, RESCUE, SECOND])
    live = LiveReports(order(), job, 1)
    live.write()
    assert not live.is_behind()

    def pin(value):
        Corrections(job.path).add(Correction("pin_figure", field="dead", value=value, source="指挥部"))
        rewrite(order(), job)

    with ThreadPoolExecutor(2) as pool:
        running = pool.submit(lambda: [live.write() for _ in range(3)])
        pool.submit(lambda: [pin(value) for value in (29, 30)]).result()
        running.result()
    assert all("30人死亡（人工核定）" in text for text in texts_of(job))
    pin(31)
    assert live.is_behind() and live.write()["latest"]["dead"]["value"] == 31


@pytest.mark.parametrize(
    ("records", "reachable", "warning"),
    [([], 2, "尚未找到"), ([FIRST], 1, "down.example.cn"), ([FIRST], 0, "所有信息源")],
)
def test_a_job_that_finds_nothing_or_cannot_read_its_sources_says_so(tmp_path, records, reachable, warning):
    job = job_with(tmp_path, records)
    live = LiveReports(order(), job, 1)
    live.write()
    counts = {"new": 0, "updated": 0, "total": 0, "reachable": reachable, "sources": 2}
    live.add_round({"round": 1, "time": FIRST["published"], "down": ["https://down.example.cn/"], **counts})
    assert live.is_behind()
    live.write()
    assert all(warning in text for text in texts_of(job)) and not live.is_behind()
