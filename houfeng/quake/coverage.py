"""The reports on an event: cleaned of copies, indexed by their words, and read for figures. Each is worked on once."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from houfeng.inputs.parallel import Workers
from houfeng.order.model import Event
from houfeng.quake.claims import Claim, claims_of
from houfeng.quake.corrections import Correction
from houfeng.quake.records import site_of, source_of, time_of
from houfeng.quake.relevance import EventMatcher
from houfeng.quake.themes.dictionary import Dictionary, Theme
from houfeng.quake.themes.index import Terms, WordIndex, cite
from houfeng.quake.toll import Toll, TollBook
from houfeng.quake.updates import fields_of, is_update
from houfeng.text.duplicates.keys import Keys, keys_of
from houfeng.text.duplicates.settings import Matching
from houfeng.text.duplicates.stories import Stories, Story

Record = dict[str, Any]
_CONTENT = ("title", "text", "published", "source")
_BATCH = 50_000  # records that are held and judged together
_LEAST = 500  # records or stories that are worth a process


class Coverage:
    """`extend` files a record with its story; the rest waits for `settle`, so that a copy costs little.

    records  Those about the event, without the stories that the officer struck.
    index    A page for each story: its kept record, with its `first` record and its `reach`, at the time of the first.
    """

    def __init__(
        self, event: Event, dictionary: Dictionary, counted: Iterable[Theme], matching: Matching, workers: Workers
    ) -> None:
        self._workers = workers
        self.matcher = EventMatcher(event)
        self.index = WordIndex(dictionary, counted)
        self.records: dict[str, Record] = {}
        self.articles_by_outlet: Counter[str] = Counter()
        self.stories_by_outlet: Counter[str] = Counter()  # those that it had first
        self._stories = Stories(matching, dictionary.touched, is_update)
        self._book = TollBook(self.matcher)
        self._toll: Toll | None = None
        self._unsettled: set[int] = set()
        self._indexed: dict[int, tuple[int, Record, Record]] = {}  # by story: its slot, kept record and first record
        self._carried: dict[int, int] = {}  # the reach of the stories that have copies
        self._unnamed = 0
        self._versions: dict[str, list[Record]] = {}  # of each page that tells of any quake, oldest first
        self._filed: dict[str, Record] = {}  # the newest version of those about the event, struck ones too
        self._read: dict[int, list[str]] = {}  # by story: the pages whose figures are in the book
        self._claims: dict[int, list[Claim]] = {}  # by the id of a record in `_versions`
        self._renamed = False
        self._corrections: list[Correction] = []
        self._struck: set[str] = set()

    def extend(self, records: Iterable[Mapping[str, Any]]) -> list[bool]:
        """Take records, each in place of any with its URL. Returns whether each is about the event."""
        found: list[bool] = []
        records = iter(records)
        while batch := list(map(self._keyed, islice(records, _BATCH))):
            changed = self._learn(batch)
            verdicts = self._workers.map("Sorting reports", self._judge, [batch[at][1] for at in changed], _LEAST)
            fresh = set(changed)
            for at, (key, record) in enumerate(batch):
                if at in fresh:
                    keys, tells_of_a_quake = next(verdicts)
                    self._file(key, record, keys)
                    if tells_of_a_quake or key in self._versions:
                        self._versions.setdefault(key, []).append(record)
                found.append(key in self._filed)
            verdicts.close()
        return found

    def correct(self, corrections: Iterable[Correction]) -> None:
        """Take the officer's standing decisions, in place of those given before."""
        corrections = list(corrections)
        if corrections != self._corrections:
            struck = {each.url for each in corrections if each.action == "strike_report"}
            self._unsettled |= {self._stories.story_of(url) for url in struck ^ self._struck if url in self._filed}
            self._corrections, self._struck, self._toll = corrections, struck, None

    def settle(self) -> None:
        """Bring the index and the toll up to date with the stories, names and corrections that changed."""
        if self._renamed:
            self._renamed = False
            self._judge_again()
        for key in (key for number in self._unsettled for key in self._read.pop(number, ())):
            self._book.remove(key)
        numbers = sorted(self._unsettled)
        for read, number in zip(
            self._workers.map("Reading stories", self._reading, numbers, _LEAST), numbers, strict=True
        ):
            self._settle(number, self._stories.get(number), *read)
        self._unsettled.clear()

    def toll(self) -> Toll:
        self.settle()
        self._toll = self._toll or self._book.toll(self._corrections)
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
            outlets = len({self.records[key]["outlet"] for key in story["members"]})
            told = {"reach": self._carried[number], "outlets": outlets}
            found.append(cite(self.index.page(slot)) | told)
        return found

    def _keyed(self, given: Mapping[str, Any]) -> tuple[str, Record]:
        record: Record = {name: given.get(name) or None for name in ("url", "published", "fetched")}
        record |= {"title": given.get("title") or "", "text": given.get("text") or "", "source": source_of(given)}
        record["outlet"] = site_of(given) or record["source"]  # where it appeared, whoever it credits
        self._unnamed += not record["url"]
        return record["url"] or f"#{self._unnamed}", record

    def _learn(self, batch: list[tuple[str, Record]]) -> list[int]:
        """Learn the event's names from new pages, before any is judged. Returns where the new and edited ones are."""
        changed, newest = [], dict[str, Record]()
        for at, (key, record) in enumerate(batch):
            earlier = newest.get(key) or self._versions.get(key, [None])[-1]
            if earlier is None and self.matcher.learn(record) and self._versions:
                self._renamed = True
            if earlier is None or any(earlier[name] != record[name] for name in _CONTENT):
                newest[key] = record
                changed.append(at)
        return changed

    def _judge(self, record: Record) -> tuple[Keys | None, bool]:
        """Its keys if it is about the event, and whether it tells of any quake. A worker may do this."""
        told = record["title"], record["text"], record["published"]
        if self.matcher.score(*told):
            return keys_of(record["title"], record["text"]), True
        return None, self.matcher.tells_of_a_quake(*told)

    def _file(self, key: str, record: Record, keys: Keys | None) -> None:
        """Put a record in its story, in place of its earlier version. One without keys is not about the event."""
        if self._filed.pop(key, None):
            self._unsettled |= self._stories.remove(key)
            self._show(key, None)
        if keys is not None:
            self._filed[key] = record
            self._show(key, record)
            self._unsettled |= self._stories.add(key, fields_of(record, self.matcher.zone), keys).touched

    def _judge_again(self) -> None:
        """The event has a new name, so other reports and other sentences may be about it."""
        records = [versions[-1] for versions in self._versions.values()]
        verdicts = self._workers.map("Sorting reports again", self._judge, records, _LEAST)
        for (keys, _), key, record in zip(verdicts, self._versions, records, strict=True):
            if (key in self._filed) != (keys is not None):
                self._file(key, record, keys)
        self._unsettled |= set(self._indexed)
        self._claims.clear()

    def _show(self, key: str, record: Record | None) -> None:
        if shown := self.records.pop(key, None):
            self.articles_by_outlet[shown["outlet"]] -= 1
        if record:
            self.records[key] = record
            self.articles_by_outlet[record["outlet"]] += 1

    def _settle(self, number: int, story: Story | None, terms: Terms | None, claims: dict[int, list[Claim]]) -> None:
        self._toll = None
        self._claims |= claims
        if story:
            struck = not self._struck.isdisjoint(story["members"])
            for key in story["members"]:
                if struck == (key in self.records):
                    self._show(key, None if struck else self._filed[key])
            story = None if struck else story
        slot, was_kept, was_first = self._indexed.pop(number, (None, None, None))
        self._carried.pop(number, None)
        if was_first:
            self.stories_by_outlet[was_first["outlet"]] -= 1
        kept, first = (self.records[story["kept"]], self.records[story["first"]]) if story else (None, None)
        if slot is not None and not (kept is was_kept and first is was_first):
            self.index.drop(slot)
            slot = None
        if not (story and kept and first):
            return
        if slot is None:
            slot = self.index.add(kept | {"first": first}, time_of(first, self.matcher.zone), terms)
        self._read[number] = self._to_read(story)
        for key in self._read[number]:
            for version in self._versions[key]:
                self._book.add(key, version, self._claims[id(version)])
        self._indexed[number] = slot, kept, first
        self.stories_by_outlet[first["outlet"]] += 1
        reach = len(story["members"])
        self.index.page(slot)["reach"] = reach
        if reach > 1:
            self._carried[number] = reach

    def _to_read(self, story: Story) -> list[str]:
        """A late copy would bring old figures back. An edited one has a history of its own."""
        return [key for key in story["members"] if key == story["first"] or len(self._versions[key]) > 1]

    def _reading(self, number: int) -> tuple[Terms | None, dict[int, list[Claim]]]:
        """A story's words and claims, as far as they are not known yet. A worker may do this."""
        if (story := self._stories.get(number)) is None:
            return None, {}
        _, was_kept, was_first = self._indexed.get(number, (None, None, None))
        kept, first = self._filed[story["kept"]], self._filed[story["first"]]
        unread = (each for key in self._to_read(story) for each in self._versions[key] if id(each) not in self._claims)
        terms = None if kept is was_kept and first is was_first else self.index.terms(kept)
        return terms, {id(each): claims_of(each, self.matcher) for each in unread}
