"""The `duplicates` processor: `duplicate_of` names the record that is kept in a copy's place."""

from collections.abc import Callable
from typing import Any

from houfeng.order import model
from houfeng.page import Page
from houfeng.processors.base import Processor
from houfeng.quake.records import zone_of
from houfeng.quake.updates import fields_of, is_update
from houfeng.text.document import Document
from houfeng.text.duplicates.settings import Matching
from houfeng.text.duplicates.stories import Stories
from houfeng.text.keywords import Keywords

SETTLED = 12  # copies; keeping another one rewrites the findings of them all


class Duplicates(Processor):
    """In a crawl it decides page by page, and corrects earlier findings; under `houfeng analyze`, once at the end."""

    findings_only = whole_job = True

    class Settings(Matching, model.Settings):
        pass

    def start(self) -> None:
        self._zone, self._on_theme = zone_of(self.order.event), _theme_counter(self.order)
        self._stories = Stories(self.settings, self._on_theme, is_update, self.state, settled=SETTLED)

    def process(self, page: Document) -> None:
        page.keep = page.keep or "is_article" not in page.record  # with nothing to choose pages, all are findings

    def finished(self, page: Document) -> None:
        if self.findings is None or page.url is None or not page.keep or (isinstance(page, Page) and page.noindex):
            return
        change = self._stories.add(page.url, fields_of(page.as_record(), self._zone))
        page.record["duplicate_of"] = _other(self._stories.kept_for(page.url), page.url)
        for story in filter(None, map(self._stories.get, change.rekept)):
            for url in story["members"]:
                earlier = None if url == page.url else self.findings.get(url)
                if earlier and earlier.get("duplicate_of") != _other(story["kept"], url):
                    self.findings.put(earlier | {"duplicate_of": _other(story["kept"], url)})

    def conclude(self, records: list[dict[str, Any]]) -> None:
        """A kept record that has no URL is named by its file, else by its place in the input, as #1."""
        stories = Stories(self.settings, self._on_theme, is_update)
        for index, record in enumerate(records):
            stories.add(str(index), fields_of(record, self._zone))
        for index, record in enumerate(records):
            kept = int(stories.kept_for(str(index)))
            name = records[kept].get("url") or records[kept].get("file") or f"#{kept + 1}"
            record["duplicate_of"] = None if kept == index else name


def _theme_counter(order: model.CrawlOrder) -> Callable[[str], int]:
    """The themes are the topic's keywords, and those of the briefing's dictionary only if the order asks for one."""
    if order.event or order.briefing.dictionary:
        from houfeng.quake.themes.dictionary import dictionary_for

        return dictionary_for(order).touched
    keywords = Keywords(order.topic.keywords)
    return lambda text: len(keywords.count(text))


def _other(kept: str, url: str) -> str | None:
    return None if kept == url else kept
