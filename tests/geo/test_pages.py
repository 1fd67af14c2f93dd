import pytest

from houfeng.order.model import CrawlOrder, Operator
from houfeng.processors.chain import Analysis
from houfeng.text.document import Document

ANALYSIS = Analysis(CrawlOrder(Operator("")), ["geo-change"])
HEADLINE = "白马河特大桥建成通车"
TEXT = "昨天上午，位于平武县的白马河特大桥建成通车，两岸群众从此不必再绕行二十公里的山路。"
BODY = f"<div>发布时间：2025-07-02 09:30</div><p>{TEXT}</p>"


def page(markup):
    return Document("http://news.test/a", markup.encode("gbk"), "text/html", "text/html; charset=gbk")


@pytest.mark.parametrize(
    "markup",
    [
        f"<title>{HEADLINE}_政策研究_楼市网</title><h1>{HEADLINE}</h1>{BODY}",
        f"<TITLE>{HEADLINE}-交通要闻-县人民政府</TITLE><div>{HEADLINE}</div>{BODY}",
        f"<title>县人民政府</title><h1 class=t><span>{HEADLINE}</span></h1>{BODY}",
        f'<title>县人民政府</title><meta name="ArticleTitle" content="{HEADLINE}"><div>{HEADLINE}</div>{BODY}',
    ],
)
def test_the_headline_is_found_wherever_the_site_puts_it(markup):
    document = page(markup)
    ANALYSIS.run(document)
    record = document.as_record()
    assert (record["title"], record["text"]) == (HEADLINE, TEXT)
    assert (record["geo_change"]["date"], record["geo_change"]["place"]) == ("2025-07-01", "四川省绵阳市平武县")


def test_an_ordinary_page_is_not_even_parsed():
    document = page(f"<title>今晚有雨_高速公路网</title><h1>今晚有雨</h1><a href=/>{HEADLINE}</a>")
    assert list(ANALYSIS.steps(document, [])) == []
    assert "tree" not in vars(document)
    assert not document.record["geo_change"]["match"]


def test_a_front_page_that_leads_with_a_change_is_no_finding():
    links = "".join(f"<li><a href=/{n}>全县第{n}次安全生产工作会议今天召开</a>" for n in range(20))
    document = page(f"<title>县人民政府</title><h1><a href=/a>{HEADLINE}</a></h1><ul>{links}</ul>")
    ANALYSIS.run(document)
    assert not document.keep


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize(
    "text", [TEXT, TEXT.replace("通车", "通車"), TEXT.replace("白马河特大桥", "<b>白马河特大桥</b>")]
)
def test_a_change_that_only_the_lead_tells_is_found(text, encoding):
    title = "大山深处的群众从此告别绕行"
    markup = f"<title>{title}_平武网</title><h1>{title}</h1>{BODY.replace(TEXT, text)}<p>{'村民们都很高兴。' * 9}</p>"
    document = Document("http://news.test/a", markup.encode(encoding), "text/html", f"text/html; charset={encoding}")
    ANALYSIS.run(document)
    found = document.record["geo_change"]
    assert (found["told_in"], found["name"]) == ("lead", "白马河特大桥")


def test_a_summary_on_a_list_is_no_lead():
    items = "".join(f"<li><a href=/{n}>全县第{n}次安全生产工作会议今天召开</a><p>{TEXT}</p>" for n in range(12))
    document = page(f"<title>交通要闻</title><h1>交通要闻</h1><ul>{items}</ul>")
    ANALYSIS.run(document)
    assert not document.keep
