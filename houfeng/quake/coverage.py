"""The reports on an event: cleaned of copies, indexed by their words, and read for figures. Each is worked on once."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from houfeng.order.model import Event
from houfeng.quake.corrections import Correction
from houfeng.quake.records import site_of, source_of, time_of
from houfeng.quake.relevance import EventMatcher
from houfeng.quake.themes.dictionary import Dictionary, Theme
from houfeng.quake.themes.index import WordIndex, cite
from houfeng.quake.toll import Toll, TollBook
from houfeng.quake.updates import fields_of, is_update
from houfeng.text.duplicates.settings import Matching
from houfeng.text.duplicates.stories import Stories, Story

Record = dict[str, Any]
_CONTENT = ("title", "text", "published", "source")


class Coverage:
    """`add` files a record with its story; the rest waits for `settle`, so that a copy costs little.

    index  A page for each story: its kept record, with its `first` record and its `reach`, at the time of the first.
    """

    def __init__(self, event: Event, dictionary: Dictionary, counted: Iterable[Theme], matching: Matching) -> None:
        self.matcher = EventMatcher(event)
        self.index = WordIndex(dictionary, counted)
        self.records: dict[str, Record] = {}
        self.articles_by_outlet: Counter[str] = Counter()
        self.stories_by_outlet: Counter[str] = Counter()  # those that it had first
        self._stories = Stories(matching, dictionary.touched, is_update)
        self._book = TollBook(event)
        self._toll: Toll | None = None
        self._unsettled: set[int] = set()
        self._indexed: dict[int, tuple[int, Record, Record]] = {}  # by story: its slot, kept record and first record
        self._carried: dict[int, int] = {}  # the reach of the stories that have copies
        self._unnamed = 0

    def add(self, given: Mapping[str, Any]) -> bool:
        """Take a record, in place of any with its URL. Returns whether it is about the event."""
        record: Record = {name: given.get(name) or None for name in ("url", "published", "fetched")}
        record |= {"title": given.get("title") or "", "text": given.get("text") or "", "source": source_of(given)}
        self._unnamed += not record["url"]
        key = record["url"] or f"#{self._unnamed}"
        if earlier := self.records.get(key):
            if all(earlier[name] == record[name] for name in _CONTENT):
                return True
            self._read_figures(earlier)  # what the page said before it was edited stays on the curve
            self._unsettled |= self._stories.remove(key)
            self.articles_by_outlet[outlet_of(self.records.pop(key))] -= 1
        if not self.matcher.score(record["title"], record["text"], record["published"]):
            return False
        self.records[key] = record
        self.articles_by_outlet[outlet_of(record)] += 1
        self._unsettled |= self._stories.add(key, fields_of(record, self.matcher.zone)).touched
        return True

    def correct(self, corrections: Iterable[Correction]) -> None:
        """Take the officer's standing decisions, in place of those given before."""
        self._corrections = list(corrections)

    def settle(self) -> None:
        """Bring the index and the toll up to date with the stories that changed."""
        for number in sorted(self._unsettled):
            self._settle(number, self._stories.get(number))
        self._unsettled.clear()

    def toll(self) -> Toll:
        self._toll = self._toll or self._book.toll()
        return self._toll

    def slots_of(self, urls: Iterable[str | None]) -> list[int]:
        """The index's pages for the stories that these records belong to."""
        return [self._indexed[self._stories.story_of(url)][0] for url in urls if url and url in self.records]

    def most_carried(self, count: int) -> list[dict[str, Any]]:
        """Of the stories that have copies. `outlets` is how many sites carried one."""
        found = []
        for number in heapq.nlargest(count, self._carried, key=lambda each: (self._carried[each], -each)):
            slot, story = self._indexed[number][0], self._stories.get(number)
            assert story
            outlets = len({outlet_of(self.records[key]) for key in story["members"]})
            told = {"reach": self._carried[number], "outlets": outlets}
            found.append(cite(self.index.page(slot)) | told)
        return found

    def _settle(self, number: int, story: Story | None) -> None:
        slot, was_kept, was_first = self._indexed.pop(number, (None, None, None))
        self._carried.pop(number, None)
        if was_first:
            self.stories_by_outlet[outlet_of(was_first)] -= 1
        kept, first = (self.records[story["kept"]], self.records[story["first"]]) if story else (None, None)
        if slot is not None and not (kept is was_kept and first is was_first):
            self.index.drop(slot)
            slot = None
        if not (story and kept and first):
            return
        if slot is None:
            slot = self.index.add(kept | {"first": first}, time_of(first, self.matcher.zone))
        if first is not was_first:
            self._read_figures(first)  # a late copy would bring old figures back
        self._indexed[number] = slot, kept, first
        self.stories_by_outlet[outlet_of(first)] += 1
        reach = len(story["members"])
        self.index.page(slot)["reach"] = reach
        if reach > 1:
            self._carried[number] = reach

    def _read_figures(self, record: Record) -> None:
        self._book.add(record)
        self._toll = None


def outlet_of(record: Record) -> str:
    """Where a record appeared: its site, whoever it credits."""
    return site_of(record) or record["source"]
