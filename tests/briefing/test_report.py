import json
import re
import shutil
import subprocess
from base64 import b64decode
from uuid import UUID
from zipfile import ZipFile

import docx
import pytest
import uharfbuzz
from lxml import etree

from houfeng.cli.main import main
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.quake.report import Briefing, write_report
from tests.briefing.news import (
    COVERAGE,
    ENGLISH,
    EVENT,
    FIRST,
    NEEDS,
    ORDER,
    RESCUE,
    SECOND,
    copy,
    order,
    report,
)
from tests.briefing.reading import data_of, page_of, sentences, word_text
from tests.support.shared import SHARED, needs_shared

ROUNDS = [
    {"round": n, "time": "2031-03-02T07:00:00+08:00", "new": 1, "updated": 0, "total": n, "reachable": 2, "sources": 3}
    for n in (1, 2, 3)
]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("briefing")
    write_report(order(briefing={"track": ["秀岭"]}), COVERAGE, folder, ROUNDS)
    return folder


def test_copies_count_toward_reach_and_a_late_one_does_not_bend_the_toll(written):
    data = json.loads((written / "report.json").read_bytes())
    assert data["counts"] == {"articles": 9, "stories": 6, "sources": 6}
    assert [point["dead"] for point in data["toll"]] == [12, 28]
    top = data["stories"][0]
    assert (top["reach"], top["outlets"], top["source"]) == (3, 3, "fire.example.cn")
    assert top["published"] == RESCUE["published"]
    assert {"source": "daily.example.cn", "articles": 2, "first": 1} in data["sources"]


def test_the_summary_has_the_newest_figures_once_and_each_sentence_its_source():
    data = data_of(COVERAGE)
    sections, texts = sentences(data), {record["url"]: record["text"] for record in COVERAGE}
    said = [text for each in sections.values() for text in each]
    assert len(said) == len(set(said))
    assert "28人死亡" in sections["人员伤亡"][0] and "急需帐篷2000顶" in sections["灾区需求"][0]
    assert "捐款350万元" in sections["捐赠与援助"][0] and "救出46人" in "".join(sections["救援与安置"])
    assert not re.search("12人死亡|救出17人|智利|示例社", "".join(said))
    assert "slow.example.cn" not in str(data["summary"])  # a story is cited where it first appeared
    assert all(each["text"] in texts[each["url"]] for section in data["summary"] for each in section["sentences"])


def test_another_quake_in_the_same_article_stays_out_of_the_summary():
    mixed = NEEDS | {"text": NEEDS["text"] + "\n另外，智利北部3日发生7.1级地震，大量房屋倒塌，多条道路损毁。"}
    assert "智利" not in str(sentences(data_of([FIRST, mixed])))
    mixed = NEEDS | {
        "text": NEEDS["text"]
        + "\n湖南郴州近日出现强降雨，引发多处山体滑坡。\n全市共排查出滑坡隐患点300处，均已设立警示标志。"
    }
    assert not re.search("郴州|全市", str(sentences(data_of([FIRST, mixed]))))


def test_interests_make_the_sections_and_sort_the_pages():
    data = data_of(COVERAGE, interests={"秀岭": {"秀岭 公路塌方": 2}, "捐助": {"捐助": 1}}, sentences=1)
    assert sentences(data) == {
        "秀岭": ["通往秀岭的公路有多处塌方，队员们背着装备徒步进入秀岭，逐户查看情况。"],
        "捐助": ["省红十字会已收到社会捐款350万元，将全部用于灾区。"],
    }
    assert data["summary"][1]["best_page"]["url"] == NEEDS["url"]


def test_an_english_briefing_prefers_english(tmp_path):
    data = write_report(order(briefing={"language": "en"}), COVERAGE, tmp_path)
    assert sentences(data)["Casualties"][0].startswith("The magnitude 6.4 earthquake in Yangbi has killed 28")
    assert all(theme["word"].isascii() for theme in data["themes"])
    assert page_of(tmp_path).findtext(".//h1") == "Yangbi M6.4 earthquake briefing"
    assert "28 dead, 130 injured" in word_text(tmp_path)


def test_round_by_round_gives_the_report_that_all_at_once_does():
    briefing = Briefing(order())
    for record in COVERAGE:
        briefing.add(record)
        briefing.data()
    assert briefing.data() == data_of(COVERAGE)


def test_an_edited_page_replaces_itself_and_keeps_its_history():
    edited = SECOND | {"url": FIRST["url"], "published": FIRST["published"], "fetched": SECOND["published"]}
    data = data_of([FIRST, edited])
    assert data["counts"]["articles"] == 1 and [point["dead"] for point in data["toll"]] == [12, 28]
    assert data_of([RESCUE, RESCUE | {"title": "页面不存在", "text": ""}])["counts"] == data_of([])["counts"]


@pytest.mark.parametrize("records", [[], [FIRST], [FIRST | {"published": None, "url": None}], [FIRST | {"text": ""}]])
def test_a_briefing_can_be_written_from_very_little(tmp_path, records):
    briefing = Briefing(order(briefing={"track": ["滑坡"]}))
    briefing.extend(records)
    assert briefing.write(tmp_path, ROUNDS[:1])["counts"]["articles"] == len(records)
    assert "漾濞县发生6.4级地震" in word_text(tmp_path)


def test_both_documents_say_the_same_in_the_stated_order(written):
    page = page_of(written)
    headings = [
        "灾情概况",
        "伤亡数字变化",
        "报道摘要",
        "主题热度",
        "新增热词",
        "转载最多",
        "来源分布",
        "信息收敛",
        "话题追踪",
    ]
    for text in (word_text(written), page.find("body").text_content()):
        assert re.search(".*".join(["28人死亡、130人受伤", *headings[1:]]), text, re.S) and headings[0] in text
        assert "第3轮" in text
    assert len(page.findall(".//svg")) == len(docx.Document(written / "briefing.docx").inline_shapes) == 7
    assert not page.xpath("//script | //link | //*[@src]")


def test_both_documents_carry_a_font_for_all_that_they_show(written):
    page = page_of(written)
    font = b64decode(re.search(r"base64,([^)]+)", page.findtext(".//style"))[1])
    page_text = "".join(page.xpath("//body//text()[not(parent::title)]"))
    assert set(map(ord, page_text + word_text(written))) - {10} <= set(uharfbuzz.Face(font).unicodes)
    with ZipFile(written / "briefing.docx") as package:
        key = UUID(etree.fromstring(package.read("word/fontTable.xml")).xpath("//@*[local-name()='fontKey']")[0])
        masked = package.read("word/fonts/font1.odttf")
    assert bytes(a ^ b for a, b in zip(masked[:32], key.bytes[::-1] * 2, strict=True)) + masked[32:] == font


@pytest.mark.skipif(not shutil.which("soffice") or not shutil.which("pdffonts"), reason="needs LibreOffice and poppler")
def test_a_word_processor_uses_the_font_that_the_document_carries(written, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path, written / "briefing.docx"]
    subprocess.run(command, check=True, capture_output=True)
    fonts = subprocess.run(["pdffonts", tmp_path / "briefing.pdf"], capture_output=True, text=True).stdout
    assert {name.partition("-")[0] for name in re.findall(r"\+(\S+)", fonts)} == {"NotoSansSC"}


def test_a_sites_text_and_addresses_stay_text(tmp_path):
    title = '漾濞地震<script>alert(1)</script>"{0}\x00\x0b\ufffe\u202e'
    odd = FIRST | {"url": "javascript:alert(1)", "title": title, "source": "<b>&\x01", "text": FIRST["text"] + "\x08"}
    quoted = copy(odd, 'a.example.cn/"><img src=x>\x02', "02T08:00")
    write_report(order(briefing={"track": ["<i>\x03", "滑坡"]}), [odd, quoted, SECOND], tmp_path)
    page = page_of(tmp_path)
    assert not page.xpath("//script | //img | //i") and "<script>alert(1)</script>" in page.text_content()
    assert "<script>alert(1)</script>" in word_text(tmp_path)
    links = [
        each.target_ref for each in docx.Document(tmp_path / "briefing.docx").part.rels.values() if each.is_external
    ]
    assert links and all(link.startswith("https://") for link in links + page.xpath("//@href"))


def test_sources_that_disagree_are_shown(tmp_path):
    other = report(
        "other.example.cn/1", "03T09:20", "漾濞地震伤亡", "据州应急管理局消息，云南漾濞6.4级地震已造成21人死亡。"
    )
    assert write_report(order(), [FIRST, SECOND, other, ENGLISH], tmp_path)["disagreements"]
    assert re.search("来源之间的分歧.*28人死亡.*21人死亡", word_text(tmp_path))


def test_a_briefing_needs_an_event():
    with pytest.raises(HoufengError, match="needs an order with an event"):
        Briefing(order(event=None))


class TestCommand:
    @pytest.fixture(autouse=True)
    def files(self, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        (tmp_path / "order.yaml").write_text(json.dumps(ORDER | {"event": EVENT}))
        (tmp_path / "news.jsonl").write_text("".join(json.dumps(record) + "\n" for record in COVERAGE))

    def brief(self, *arguments):
        assert main(["brief", "order.yaml", *arguments, "--out", "out"]) == 0
        with open("out/report.json", "rb") as file:
            return json.load(file)

    def test_from_tables_and_pages(self, tmp_path):
        text = (
            "云南漾濞6.4级地震已造成30人死亡。" + "各安置点秩序良好，学校的复课方案也已经确定，教师们正在整理教室。" * 3
        )
        page = f"<title>漾濞地震致30人死亡</title><h1>漾濞地震致30人死亡</h1><p>2031-03-05 10:00</p><p>{text}</p>"
        (tmp_path / "page.html").write_bytes(page.encode("gbk"))
        data = self.brief("news.jsonl", "page.html", "--track", "秀岭", "--language", "en")
        assert data["latest"]["dead"]["value"] == 30 and data["language"] == "en"
        assert [(each["word"], each["count"]) for each in data["tracked"]] == [("秀岭", 5)]

    def test_from_what_the_orders_job_has_committed(self):
        job = JobFolder("jobs/quake")
        job.create()
        lines = [json.dumps(record).encode() + b"\n" for record in (FIRST, RESCUE, SECOND)]
        job.findings.write_bytes(b"".join(lines))
        job.committed.write_text(str(len(lines[0] + lines[1])))
        (job.reports / "rounds.jsonl").write_text("".join(json.dumps(each) + "\n" for each in ROUNDS) + '{"rou')
        data = self.brief()
        assert (data["counts"]["articles"], data["latest"]["dead"]["value"], data["rounds"]) == (2, 12, ROUNDS)

    @pytest.mark.parametrize(
        ("arguments", "message"),
        [
            ([], "jobs/quake holds no job"),
            (
                ["news.jsonl", "--set", "event.place=西藏定日县", "--set", "event.time=2035-01-01T08:00+08:00"],
                "none of the 10",
            ),
            (["missing.jsonl"], "missing.jsonl"),
        ],
    )
    def test_faults_name_their_cause_and_write_nothing(self, tmp_path, capsys, arguments, message):
        assert main(["brief", "order.yaml", *arguments, "--out", "out"]) == 2
        assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


@needs_shared
def test_lushan_among_other_quakes():
    events = SHARED / "data/quake/events"
    briefing = Briefing(
        order(event={"time": "2013-04-20T08:02+08:00", "place": "四川省雅安市芦山县", "magnitude": 7.0})
    )
    for name in ("other-quakes", "lushan-2013", "minxian-2013"):
        briefing.extend(map(json.loads, (events / f"{name}.jsonl").read_text("utf-8").splitlines()))
    data = briefing.data()
    sections = sentences(data)
    assert data["latest"]["dead"]["value"] == 193 and "193人" in sections["人员伤亡"][0]
    assert sum(map(len, sections.values())) >= 10 and not sections["灾区需求"]  # the needs are a month old
    assert not re.search("岷县|央视网|186人|188人", str(sections))
    assert "宝兴" in briefing.new_words()
