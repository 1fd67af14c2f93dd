import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.errors import HoufengError
from houfeng.order.model import CrawlOrder, Operator, Topic
from houfeng.processors.chain import Analysis
from houfeng.text.document import Document
from houfeng.topics.anomaly import claims, lexicon
from houfeng.topics.anomaly.when import seen_on

DATA = Path(__file__).parent / "data"
LEXICON = lexicon.Lexicon()
TOADS = (
    "<p>5月9日清晨，四川省绵竹市一条村道上出现数万只小蟾蜍，它们成群向北迁移，持续了近三个小时。</p>"
    "<p>路过的村民说，往年从没见过这么多。有人担心这是<b>地震</b>的前兆，还把视频发到了网上。</p>"
    "<p>当地林业站工作人员赶到现场查看。他表示，这是幼蟾上岸的正常现象，与地震无关。</p>"
)


def html(title, body):
    markup = f"<title>{title}_川北新闻网</title><nav><a href=/>首页</a></nav><div><h1>{title}</h1>{body}</div>"
    return Document("http://news.test/a", markup.encode(), "text/html", "text/html; charset=utf-8")


def judged(page, use="macro-anomaly", keywords=()):
    Analysis(CrawlOrder(Operator("a@b.test"), topic=Topic(list(keywords))), [use]).run(page)
    return page


def test_topic_keeps_a_page_about_the_keywords_and_not_a_mention_or_a_menu():
    keywords = ["高速", "通车"]
    about = judged(html("成绵高速今日通車", "<p>高速全长百余公里。</p>"), "topic", keywords)
    mention = judged(html("春运开始", "<p>有人走高速回家。</p>"), "topic", keywords)
    menu = judged(html("春运开始", "<a href=/1>高速通车</a>" * 9), "topic", keywords)
    assert about.keep and about.record["topic"]["keywords"].keys() == {"高速", "通车"}
    assert not mention.keep and about.relevance > mention.relevance > menu.relevance == 0
    assert judged(html("春运", "<p>走高速。</p>"), {"use": "topic", "threshold": 0.1}, keywords).keep


@pytest.mark.parametrize("use", ["topic", "macro-anomaly"])
def test_a_page_without_the_words_is_never_parsed(use):
    page = judged(html("春运开始", "<p>车站人很多。</p>"), use, ["高速"])
    assert not page.keep and "tree" not in vars(page)


def test_a_page_that_only_names_quakes_is_never_parsed():
    page = judged(html("春运开始", "<p>川北地震局主办。</p><a href=/1 title=地震前兆>地震前兆</a>"))
    assert page.relevance == claims.MENTION and "tree" not in vars(page)


@pytest.mark.parametrize("escaped", [False, True])
def test_a_claim_is_seen_in_the_source(escaped):
    claim = "有人担心这是地震的前兆。"
    body = (
        TOADS.split("</p>")[0] + "</p><p>" + (claim.encode("ascii", "xmlcharrefreplace").decode() if escaped else claim)
    )
    assert judged(html("村里的事", f"<div>2024-05-10 08:30</div>{body}</p>")).keep


def test_a_finding_tells_who_when_where_and_what_came_of_it():
    page = judged(html("数万只小蟾蜍穿过马路", f"<div>2024-05-10 08:30</div>{TOADS}"))
    found = page.record["macro_anomaly"]
    assert page.keep and page.record["title"] == "数万只小蟾蜍穿过马路"
    assert (found["class"], found["subject"], found["kind"]) == ("animal", "蟾蜍", "rebuttal")
    assert (found["time"], found["place"]) == ("2024-05-09", "四川省德阳市绵竹市")
    assert found["course"][0].startswith("5月9日清晨") and found["outcome"][0].endswith("与地震无关。")


@pytest.mark.parametrize(
    ("title", "text", "place", "locality"),
    [
        ("泸定地震前四川绵竹上空现大量蝙蝠", "", "四川省德阳市绵竹市", None),
        ("四川泸定6.8级地震前 重庆有狗狂叫", "", "重庆市", None),
        ("泸定地震前狗狂叫", "", "四川省甘孜藏族自治州泸定县", None),
        ("云南多口井水变浑 村民担心地震", "中新网北京3月5日电 井水突然变浑。\n记者来到漾濞县苍山西镇秀岭村。", "云南省大理白族自治州漾濞彝族自治县", "苍山西镇秀岭村"),  # noqa: E501
        ("蟾蜍上街是地震前兆？", "绵竹市一条村道上出现大量蟾蜍。绵竹市的村民很担心。", "四川省德阳市绵竹市", None),
    ],
)  # fmt: skip
def test_a_sighting_has_its_own_place_as_fine_as_the_text_gives(title, text, place, locality):
    found = judged(Document.of(title, text)).record["macro_anomaly"]
    assert (found["place"], found["locality"]) == (place, locality)


def test_headlines_in_a_side_bar_or_a_list_make_no_finding():
    links = "".join(f"<li><a href=/{n}>地震前井水突然变浑，专家称与地震无关</a></li>" for n in range(9))
    assert not judged(html("新闻中心", f"<ul>{links}</ul>")).keep
    assert not judged(html("大量候鸟飞抵湿地", f"<p>近日，大批候鸟在湖面上空盘旋。</p><ul>{links}</ul>")).keep


def test_a_seismic_agencys_name_in_the_title_makes_no_finding():
    markup = "<title>大量候鸟飞抵湿地_川北地震局</title><h1>大量候鸟飞抵湿地</h1><p>近日，大批候鸟在湖面盘旋。</p>"
    assert not judged(Document("http://a.test/", markup.encode(), "text/html", "text/html; charset=utf-8")).keep


@pytest.mark.parametrize("name", ["headlines", "articles", "lookalikes"])
def test_kinds_of_text(name):
    rows = [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text("utf-8").splitlines()]
    verdicts = [(row, claims.judge(LEXICON, row["title"], row.get("text", ""))) for row in rows]
    assert [row["title"] for row, each in verdicts if (each.kind if each.score >= 0.5 else None) != row["kind"]] == []


def test_the_papers_score_needs_a_subject_and_grows_with_judgement_words():
    def score(body):
        return judged(html("新闻", body), {"use": "macro-anomaly", "method": "paper"}).relevance

    assert score("<p>地震前兆和异常，辟谣。</p>") == 0
    assert 0 < score("<p>公园里的蟾蜍和青蛙多了起来，孩子们都来看。</p>") < 0.5 < score(TOADS)
    assert score(TOADS + "<ul>" + "<li><a href=/x>本地美食推荐</a></li>" * 200 + "</ul>") < score(TOADS)


@pytest.mark.parametrize(
    ("text", "published", "day"),
    [
        ("12月30日夜里", "2025-01-02T08:00:00", "2024-12-30"),
        ("30日夜里", "2025-03-02", "2025-01-30"),
        ("昨晚在3号线旁", "2025-03-01", "2025-02-28"),
        ("2008年5月10日", "2025-03-01", "2008-05-10"),
        ("昨夜", "0001-01-01", "0001-01-01"),
        ("前晚", "2025-03-01", "2025-02-27"),
        ("5月9日", None, "--05-09"),
        ("近来", None, None),
    ],
)
def test_the_day_of_a_sighting(text, published, day):
    assert seen_on(text, published) == day


def test_the_shipped_lexicon_is_as_broad_as_the_papers():
    kinds = {(entry.category, entry.subject) for entry in LEXICON.entries.values() if entry.subject}
    assert len({category for category, _ in kinds}) == 10 and len(kinds) >= 216


@pytest.mark.parametrize(
    "content",
    [
        "class,subject,words\nanimal,穿山甲,鲮鲤\n".encode(),
        "我的词表\r\n\r\n大类;小类;同义词\r\nAnimal;水獭;\r\n;穿山甲;鲮鲤、地龙\r\n".encode("gbk"),
        "Class\tSubject\tWords\r\nanimal\t穿山甲\t地龙 鲮鲤\r\n".encode("utf-16"),
    ],
    ids=["clean", "excel-gbk-merged-cells", "excel-unicode-text"],
)
def test_a_users_lexicon(tmp_path, content):
    (file := tmp_path / "mine.csv").write_bytes(content)
    page = judged(Document.of("地震前大量鲮鲤出洞"), {"use": "macro-anomaly", "lexicon": str(file)})
    assert (page.record["macro_anomaly"]["class"], page.record["macro_anomaly"]["subject"]) == ("animal", "穿山甲")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("class,subject,strength\nanimal,狗,strong\n", "line 2: strength is 'strong'; use one of"),
        ("class,subject\n", "holds no words"),
        (f"class,subject\nanimal,{'狗' * 101}\n", "over 100 characters"),
        ("class,subject,words\n" + f"animal,狗,{'犬|' * 999}\n" * 101, "limit of 100,000 words"),
    ],
    ids=["strength", "empty", "long-word", "many-words"],
)
def test_a_faulty_lexicon_is_refused_with_its_cause(tmp_path, content, message):
    (file := tmp_path / "mine.csv").write_text(content, "utf-8")
    with pytest.raises(HoufengError, match=message):
        lexicon.Lexicon(file)


PIECES = st.lists(
    st.sampled_from(sorted(LEXICON.entries)[::7] + ["地震"] * 30 + list("。？前与\n ")) | st.text(max_size=3)
)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(PIECES.map("".join), PIECES.map("".join))
def test_any_text_gets_a_score_and_only_its_own_sentences_are_quoted(title, text):
    verdict = claims.judge(LEXICON, title, text)
    assert 0 <= verdict.score == claims.page_score(LEXICON, title, text) <= 1
    assert all(sentence in title or sentence in text for sentence in verdict.course + verdict.outcome)
