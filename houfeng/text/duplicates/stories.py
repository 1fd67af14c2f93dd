"""Records grouped into stories as they come.

All that is known lies in a plain mapping, which may be on disk:

    r KEY   a record's fields, its story, and how many themes it touches (once that was needed)
    s ID    a story
    k HASH  the last few records that were filed under a key
    count   how many stories were ever begun
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypedDict

from houfeng.text.duplicates.keys import Keys, keys_of
from houfeng.text.duplicates.settings import Matching
from houfeng.text.duplicates.similarity import Comparer, Fields, overlap

_BUCKET = 8  # records under one key
_CANDIDATES = 6  # records that a newcomer is compared with
_FEW_VOTES = 0.3
_MANY_KEYS = 6  # records that share fewer are first tried by a few samples


Buckets = Mapping[str, Sequence[str]]


class Story(TypedDict):
    members: list[str]
    kept: str  # the most on-theme; among those, the newest
    first: str  # the earliest, which holds every figure that the story gave
    fullest: str


class Change(NamedTuple):
    touched: set[int]  # the stories that gained or lost members; some may be no more
    rekept: set[int]  # those in which an earlier member now stands for, or is stood for by, another record


class Stories:
    """What depends on the subject is handed in.

    on_theme   Counts the themes in a text.
    is_update  Whether one of two records that are alike has news that the other lacks, and so is no copy.
    settled    A story of this many members no longer keeps a copy for being newer.
    """

    def __init__(
        self,
        settings: Matching,
        on_theme: Callable[[str], int],
        is_update: Callable[[Fields, Fields], bool],
        state: MutableMapping[str, Any] | None = None,
        *,
        settled: float = math.inf,
    ) -> None:
        self._comparer = Comparer(settings)
        self._on_theme, self._is_update = on_theme, is_update
        self._state = {} if state is None else state
        self._settled = settled

    def get(self, story: int) -> Story | None:
        return self._state.get(f"s{story}")

    def story_of(self, key: str) -> int:
        return self._state[f"r{key}"][1]

    def kept_for(self, key: str) -> str:
        """The key of the record that stands for this one, which may be itself."""
        return self._state[f"s{self.story_of(key)}"]["kept"]

    def add(self, key: str, fields: Fields, keys: Keys | None = None) -> Change:
        """File a record. It replaces any earlier one with its key. `keys` are its `keys_of`, if they are at hand."""
        left = self.remove(key)
        keys = keys or keys_of(fields.title, fields.text)
        buckets = self._buckets(keys)
        matches, met = self._matches(fields, _candidates(buckets, keys))
        self._file(key, buckets, met)

        if not matches:
            number = self._state["count"] = self._state.get("count", 0) + 1
            self._state[f"r{key}"] = [tuple(fields), number, None]
            self._state[f"s{number}"] = Story(members=[key], kept=key, first=key, fullest=key)
            return Change({number, *left}, left)

        number, *absorbed = sorted(matches, key=lambda each: -len(matches[each]["members"]))
        story, kept = matches[number], matches[number]["kept"]
        self._state[f"r{key}"] = [tuple(fields), number, None]
        self._admit(story, key)
        for other in absorbed:
            del self._state[f"s{other}"]
            for member in matches[other]["members"]:
                entry = self._state[f"r{member}"]
                self._state[f"r{member}"] = [entry[0], number, entry[2]]
                self._admit(story, member)
        self._state[f"s{number}"] = story
        return Change({*matches, *left}, left | ({number} if absorbed or story["kept"] != kept else set()))

    def remove(self, key: str) -> set[int]:
        """Forget a record. Returns the story that it was in, if any."""
        if (entry := self._state.pop(f"r{key}", None)) is None:
            return set()
        story = self._state.pop(f"s{entry[1]}")
        for name, bucket in self._buckets_of(Fields(*entry[0])).items():
            if key in bucket:
                self._state[name] = [other for other in bucket if other != key]
        rest = [member for member in story["members"] if member != key]
        if rest:
            heir = rest[0] if story["kept"] == key else story["kept"]
            story = Story(members=[heir], kept=heir, first=heir, fullest=heir)
            for member in rest:
                if member != heir:
                    self._admit(story, member)
            self._state[f"s{entry[1]}"] = story
            self._file(story["fullest"], self._buckets_of(self._fields(story["fullest"])), set(rest))
        return {entry[1]}

    def _buckets(self, names: Iterable[str]) -> Buckets:
        return {name: self._state.get(name, ()) for name in names}

    def _buckets_of(self, fields: Fields) -> Buckets:
        return self._buckets(keys_of(fields.title, fields.text))

    def _file(self, key: str, buckets: Buckets, fellows: set[str]) -> None:
        """One member of a story under a key is enough."""
        for name, bucket in buckets.items():
            if fellows.isdisjoint(bucket):
                self._state[name] = (key, *bucket[: _BUCKET - 1])

    def _matches(self, fields: Fields, candidates: list[tuple[str, int]]) -> tuple[dict[int, Story], set[str]]:
        """The stories that the record belongs to, and which of their members it met.

        A copy cut short of its figures resembles every version of a report, and must not join the versions. So the
        record, and the first text of each story that it joins, must be no update of one another.
        An earlier record vouches for them all, as none of them has a figure that it lacks.
        """
        matches: dict[int, Story] = {}
        met = set()
        accepted = [fields]
        for key, shared in candidates:
            if (entry := self._state.get(f"r{key}")) is None:
                continue
            if entry[1] not in matches:
                other = Fields(*entry[0])
                if not ((shared >= _MANY_KEYS or overlap(fields, other)) and self._comparer.alike(fields, other)):
                    continue
                story = self._state[f"s{entry[1]}"]
                fullest = self._fields(story["fullest"])
                witness = fullest if fullest.published is None else self._fields(story["first"])
                if any(self._is_update(witness, each) for each in accepted):
                    continue
                matches[entry[1]] = story
                if not (fields.published and witness.published and fields.published < witness.published):
                    accepted.append(witness)
            met.add(key)
        return matches, met

    def _admit(self, story: Story, key: str) -> None:
        ahead, behind = self._merit(key), self._merit(story["kept"])
        if ahead[0] > behind[0] or (ahead > behind and len(story["members"]) < self._settled):
            story["kept"] = key
        story["first"] = min(story["first"], key, key=self._seniority)
        story["fullest"] = max(story["fullest"], key, key=lambda each: len(self._fields(each).text))
        story["members"].append(key)

    def _fields(self, key: str) -> Fields:
        return Fields(*self._state[f"r{key}"][0])

    def _merit(self, key: str) -> tuple[int, float, int]:
        stored, story, themes = self._state[f"r{key}"]
        fields = Fields(*stored)
        if themes is None:
            themes = self._on_theme(f"{fields.title}\n{fields.text}")
            self._state[f"r{key}"] = [stored, story, themes]
        return themes, -math.inf if fields.published is None else fields.published, len(fields.text)

    def _seniority(self, key: str) -> tuple[float, int]:
        fields = self._fields(key)
        return math.inf if fields.published is None else fields.published, -len(fields.text)


def _candidates(buckets: Buckets, weights: Mapping[str, int]) -> list[tuple[str, int]]:
    """The likeliest records, with how many keys they share. A key that many have, as a site's footer, says little."""
    votes: dict[str, float] = {}
    for name, bucket in buckets.items():
        for key in bucket:
            votes[key] = votes.get(key, 0) + weights[name] / len(bucket)
    shared = Counter(chain.from_iterable(buckets.values()))
    likeliest = sorted(votes, key=votes.__getitem__, reverse=True)[:_CANDIDATES]
    return [(key, shared[key]) for key in likeliest if votes[key] >= _FEW_VOTES]
