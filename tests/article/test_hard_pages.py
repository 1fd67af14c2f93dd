"""Stray headings, dates that are not the page's own, and code."""

import pytest

from tests.article.pages import ENGLISH, MENU, ROAD, TITLE, tags
from tests.article.test_extract import page

HEADLINE = "County opens its new river bridge"
CHINESE = f'<div class="tt">{TITLE}</div><div>2024-03-05 来源：县交通运输局</div><div>{tags(ROAD)}</div>'
WESTERN = f"<h2>{HEADLINE}</h2><div>5 March 2024</div><div>{tags(ENGLISH)}</div>"


@pytest.mark.parametrize(
    ("title", "stray", "story", "headline"),
    [
        ("县交通运输网", "通", CHINESE, TITLE),
        ("县交通运输网", "交通", CHINESE, TITLE),
        ("青岭在线", "站内搜索", CHINESE, TITLE),
        ("青岭在线", "全心全意为人民服务建设美丽青岭", CHINESE, TITLE),
        ("", "网站无障碍工具条", CHINESE, TITLE),
        ("青岭交通", "青岭交通", CHINESE, TITLE),
        ("通知公告-青岭交通", "通知公告", CHINESE, TITLE),
        ("Harrow Gazette", "H", WESTERN, HEADLINE),
        ("Harrow Gazette", "Menu", WESTERN, HEADLINE),
        ("Harrow Gazette", "Harrow Gazette", WESTERN, HEADLINE),
        ("Harrow Gazette", "Independent local news since 1921", WESTERN, HEADLINE),
        ("News | Harrow Gazette", "News", WESTERN, HEADLINE),
    ],
)
def test_a_stray_h1_is_no_headline(title, stray, story, headline):
    assert page(f"<title>{title}</title><h1>{stray}</h1>{MENU}<div>{story}</div>").article.title == headline


@pytest.mark.parametrize("headline", ["雪", "回家", "Home"])
def test_a_short_headline_above_its_text_stays(headline):
    markup = f"<title>{headline} - 青岭文学</title>{MENU}<h1>{headline}</h1><div>作者 林小青</div><div>2024-03-05</div>"
    assert page(f"{markup}<div>{tags(ROAD)}</div>").article.title == headline


@pytest.mark.parametrize("meta", ["dc.date", "DC.Date", "citation_date", "prism.publicationDate", "dcterms.date"])
@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("", "Received: 2 June 2023. Accepted: 16 December 2023."),
        ("Received 2 June 2023, Revised 1 October 2023", ""),
        ("Submitted on 2023-06-02", ""),
        ("收稿日期：2023-06-02", ""),
        ("", "Applications close: 30 June 2024"),
        ("", "Source: county archive, accessed 12 January 2024"),
        ("", "The first stone was laid on 2 June 2021."),
    ],
)
def test_the_date_that_a_page_states_beats_other_dates_in_it(meta, above, below):
    text = f"<h1>{HEADLINE}</h1><div>{above}</div><div>{tags([*ENGLISH[:3], below])}</div>"
    assert page(f'<meta name="{meta}" content="2024-03-05">{text}').article.published == "2024-03-05"


@pytest.mark.parametrize(
    ("line", "published"),
    [
        ("Received: 2 June 2023 | Accepted: 16 December 2023 | Published: 5 March 2024", "2024-03-05"),
        ("Received: 2 June 2023", None),
        ("Updated 5 March 2024", "2024-03-05"),
    ],
)
def test_without_a_stated_date_the_label_decides(line, published):
    assert page(f"<h1>{HEADLINE}</h1><div>{line}</div><div>{tags(ENGLISH)}</div>").article.published == published


CODE = (
    "def toll(day):\n    if day:\n\treturn  1\n\n    # comments\n    tags: list = []\nimage: nginx\n# Copyright 2024 A"
)


@pytest.mark.parametrize(
    "block",
    [
        f"<pre>{CODE}</pre>",
        f"<pre>\n<code>{CODE}\n</code></pre>",
        "<pre>" + CODE.replace("\n", "\r\n") + "</pre>",
        "<pre>" + CODE.replace("\n", "<br>").replace("  ", "&nbsp;&nbsp;") + "</pre>",
        '<div class="highlight"><pre><span></span>'
        + CODE.replace("    ", '<span class="w">    </span>').replace("toll", '<a href="/toll">toll</a>')
        + "</pre></div>",
        "<pre>" + "".join(f'<div class="line">{row or "<br>"}</div>' for row in CODE.split("\n")) + "</pre>",
        f'<div style="white-space: pre; font-family: monospace">{CODE}</div>',
        f'<table><tr><td class="gutter"><pre>1\n2\n3</pre></td><td class="code"><pre>{CODE}</pre></td></tr></table>',
        "<pre>" + "".join(f'<span class="linenos"> 1</span>{row}\n' for row in CODE.split("\n")) + "</pre>",
    ],
)
def test_code_stays_as_it_is_written(block):
    markup = f"<h1>{HEADLINE}</h1><article>{tags(ENGLISH[:2])}{block}{tags(ENGLISH[2:])}</article>"
    assert page(markup).article.text == "\n".join([*ENGLISH[:2], CODE, *ENGLISH[2:]])
