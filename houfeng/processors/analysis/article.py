"""The `article` processor: a page's headline, time, source and main text in place of its title and all its text."""

from functools import partial
from weakref import WeakKeyDictionary, WeakSet

from houfeng.processors.analysis.article_pages import Part, find_part, join, series_of
from houfeng.processors.base import Processor, Step
from houfeng.text.document import NOTICE_TYPES, Document

_IN_LINE = 500_000  # bytes of a page that are read on the main thread, since two readers at once cost a quarter more


class ArticleProcessor(Processor):
    """With a judge, it reads the pages that the judge kept. Without one, it keeps those that are articles."""

    findings_only = True

    def start(self) -> None:
        self.parts: WeakKeyDictionary[Document, Part] = WeakKeyDictionary()  # of pages that are read, not finished
        self._rejected: WeakSet[Document] = WeakSet()  # read only to be joined to a finding

    def awaits(self, page: Document) -> bool:
        """A further page of an article that was kept, whatever the judge makes of that page alone."""
        if page.url and (numbered := series_of(page.url)) and numbered[0] in self.state:
            self._rejected.add(page)
        return page in self._rejected

    def process(self, page: Document) -> Step | None:
        if len(page.body) > _IN_LINE or page.mime in NOTICE_TYPES:
            return partial(self._read, page)
        self._read(page)
        return None

    def _read(self, page: Document) -> None:
        article = page.article
        page.record.update(
            title=article.title,
            published=article.published,
            source=article.source,
            text=article.text,
            is_article=article.is_article,
        )
        page.keep = page.keep or (article.is_article and page not in self._rejected)
        address = page.url or page.record.get("file")
        if address and page.tree is not None and (part := find_part(page, address)):
            self.parts[page] = part

    def finished(self, page: Document) -> None:
        part = self.parts.pop(page, None)
        if part and self.findings is not None and not getattr(page, "noindex", False):
            join(page, page.url or page.record["file"], part, self.state, self.findings)
