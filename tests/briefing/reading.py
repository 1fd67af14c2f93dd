"""Reading a briefing's data and documents."""

import docx
from lxml import html

from houfeng.quake.report import Briefing
from tests.briefing.news import order


def data_of(records, **settings):
    briefing = Briefing(order(briefing=settings))
    briefing.extend(records)
    return briefing.data()


def sentences(data):
    return {section["title"]: [each["text"] for each in section["sentences"]] for section in data["summary"]}


def word_text(folder):
    return "".join(docx.Document(folder / "briefing.docx").element.body.xpath("//w:t/text()"))


def page_of(folder):
    return html.parse(str(folder / "briefing.html")).getroot()


def both_texts(folder):
    return word_text(folder), page_of(folder).find("body").text_content().replace("\n", "")
