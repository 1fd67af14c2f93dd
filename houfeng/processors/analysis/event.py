"""The `event` judge: it keeps the articles that are about the order's earthquake."""

from functools import partial
from threading import Lock

import msgspec

from houfeng.errors import HoufengError
from houfeng.processors.base import Processor, Step
from houfeng.quake.gate import may_concern
from houfeng.quake.relevance import EventMatcher
from houfeng.text.document import Document


class EventJudge(Processor):
    """Adds `event: {match, score}`. A list page is never kept; its relevance is what its title promises.

    A job without an archive also keeps the articles on other quakes, with `match` false, so that they can be judged
    again if the event is corrected.
    """

    judge = True

    def start(self) -> None:
        if self.order.event is None:
            raise HoufengError("the event processor needs an order with an `event`: its time, place and magnitude")
        self._matcher = EventMatcher(self.order.event)
        self._learning = Lock()
        self._event = msgspec.json.encode(self.order.event)
        event, names = self.state.get("learned", (None, []))
        self._saved = list(names) if event == self._event else []  # a corrected event starts afresh
        self._matcher.adopt(self._saved)

    def process(self, page: Document) -> Step | None:
        page.record["event"] = {"match": False, "score": 0.0}
        if page.body and not may_concern(page.utf8, self._matcher.places):
            return None
        return partial(self._read, page)

    def finished(self, page: Document) -> None:
        if (names := self._matcher.learned) != self._saved:
            self._saved, self.state["learned"] = names, (self._event, names)

    def _read(self, page: Document) -> None:
        article = page.article
        if page.body and not article.is_article:
            page.relevance = max(page.relevance, self._matcher.hint(page.title))
            return
        with self._learning:
            self._matcher.learn({"title": article.title, "text": article.text, "published": article.published})
        if score := self._matcher.score(article.title, article.text, article.published):
            page.relevance, page.keep = max(page.relevance, score), True
            page.record["event"] = {"match": True, "score": score}
        elif not self.order.warc.enabled:
            page.keep |= self._matcher.tells_of_a_quake(article.title, article.text, article.published)
