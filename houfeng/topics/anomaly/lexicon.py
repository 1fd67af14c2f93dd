"""The words of the topic, from two tables that users may copy and edit: subjects, and the cues around them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from houfeng.errors import HoufengError
from houfeng.inputs.tables import Row, read_table
from houfeng.text.keywords import Keywords
from houfeng.text.words import fold, segment

DATA = Path(__file__).parent / "data"
MAX_WORDS = 100_000
MAX_WORD = 100  # characters

# Each kind of word has a capital letter, which stands for it in a sentence's outline.
STRENGTHS = {"common": "W", "plain": "S", "odd": "U", "named": "T"}
ROLES = {
    **{"quake": "Q", "before": "B", "agency": "A", "term": "T", "omen": "P", "sense": "G", "strange": "N"},
    **{"behaviour": "O", "rebuttal": "R", "general": "E", "aftermath": "X", "ignore": "I"},
    **{"figurative": "F", "handling": "H", "people": "M"},
}
QUAKE_LETTERS = "QBAT"
_COLUMNS = {
    "class": ["class", "category", "大类", "类别", "分类", "類別"],
    "subject": ["subject", "kind", "name", "小类", "主体", "名称", "种类", "主體"],
    "strength": ["strength", "强度", "強度"],
    "words": ["words", "word", "synonyms", "keywords", "词语", "关键词", "同义词", "詞語", "關鍵詞"],
    "role": ["role", "角色", "作用"],
}
_SAME_THING = "群们类儿子中里内面上下边叫声是"  # after a subject, in a word that is still about it: 蛙群, 井中
_BETWEEN_WORDS = re.compile(r"[|,;、/\n\t]|(?<![ -~]) +| +(?![ -~])")  # a space parts Chinese words, not English ones


class Entry(NamedTuple):
    letter: str
    category: str | None = None  # the class and name of a subject; a cue has neither
    subject: str | None = None


class Hit(NamedTuple):
    entry: Entry
    start: int
    end: int


Rows = Iterator[tuple[Row, Entry, list[str]]]


class Lexicon:
    def __init__(self, subjects: Path | str | None = None, cues: Path | str | None = None) -> None:
        self.entries: dict[str, Entry] = {}
        cues, subjects = cues or DATA / "cues.csv", subjects or DATA / "subjects.csv"
        self._add(cues, _cues(cues))
        self._add(subjects, _subjects(subjects))
        self.quake_words = Keywords(word for word, entry in self.entries.items() if entry.letter in QUAKE_LETTERS)
        plurals = {word + end: entry for word, entry in self.entries.items() if word.isascii() for end in ("s", "es")}
        forms = plurals | self.entries
        self._automaton = AhoCorasick(list(forms))
        self._found = list(forms.values())

    def find(self, folded: str) -> list[Hit]:
        """The longest words, left to right. Pieces of other words are left out: 地震|云南, 马上, 太阳系."""
        found = self._automaton.find_matches_as_indexes(folded, overlapping=True)
        if not found:
            return []
        letters = {self._found[index].letter for index, _, _ in found}
        if folded.isascii() or (letters.isdisjoint("WSUTBAF") and (len(letters) == 1 or "Q" not in letters)):
            edges: Sequence[int] = range(len(folded) + 1)  # no claim can come of these, so spare the segmenter
        else:
            edges = [0, *accumulate(map(len, segment(folded, guess=False)))]
        starts = {start for _, start, _ in found}
        hits: list[Hit] = []
        for index, start, end in sorted(found, key=lambda each: (each[1], -each[2])):
            hit = Hit(self._found[index], start, end)
            if (not hits or start >= hits[-1].end) and _is_a_word(hit, folded, edges, starts):
                hits.append(hit)
        return hits

    def _add(self, path: Path | str, rows: Rows) -> None:
        count = 0
        for row, entry, words in rows:
            for word in words:
                if (count := count + 1) > MAX_WORDS:
                    raise HoufengError(f"{path} has more than the limit of {MAX_WORDS:,} words")
                if len(word) > MAX_WORD:
                    raise HoufengError(
                        f"{path}, line {row.line}: a word is over {MAX_WORD} characters; part words by |"
                    )
                self.entries[word] = entry
        if not count:
            raise HoufengError(f"{path} holds no words")


def _is_a_word(hit: Hit, folded: str, edges: Sequence[int], starts: set[int]) -> bool:
    """`edges` are those of the dictionary's words, and `starts` are where words of the lexicon start."""
    entry, start, end = hit
    if folded[start].isascii() and folded[end - 1].isascii():
        return not any(side.isascii() and side.isalpha() for side in (folded[start - 1 : start], folded[end : end + 1]))
    first, last = bisect_right(edges, start) - 1, bisect_left(edges, end)
    goes_on = edges[last] > end and end not in starts and folded[end : edges[last]].strip(_SAME_THING) != ""
    if last - first > 1:  # over several words, of which it must cut none
        return entry.letter == "I" or (edges[first] == start and (entry.letter == "B" or not goes_on))  # 震|前夜
    if entry.letter in "FHM":
        return edges[last] == end and (edges[first] == start or end - start > 1)
    return not (entry.subject and (goes_on or (edges[last] > end and edges[first] < start)))


def _subjects(path: Path | str) -> Rows:
    category = ""
    for row in read_table(path, ["class", "subject"], ["strength", "words"], _COLUMNS):
        category = _label(row.get("class", category))  # a merged cell is saved in its first row only
        if not (category and "subject" in row):
            raise HoufengError(f"{path}, line {row.line}: a row needs a class and a subject")
        subject = str(row["subject"])
        letter = _letter(STRENGTHS, row.get("strength", "plain"), f"{path}, line {row.line}: strength")
        yield row, Entry(letter, category, subject), _words(subject) + _words(row.get("words", ""))


def _cues(path: Path | str) -> Rows:
    for row in read_table(path, ["role", "words"], (), _COLUMNS):
        letter = _letter(ROLES, row.get("role", ""), f"{path}, line {row.line}: role")
        yield row, Entry(letter), _words(row.get("words", ""))


def _letter(letters: dict[str, str], name: object, where: str) -> str:
    if (letter := letters.get(_label(name))) is None:
        raise HoufengError(f"{where} is {name!r}; use one of {', '.join(letters)}")
    return letter


def _label(cell: object) -> str:
    return fold(str(cell)).strip(".。")


def _words(cell: object) -> list[str]:
    text = "|".join(map(str, cell)) if isinstance(cell, list) else str(cell)
    return list(filter(None, map(str.strip, _BETWEEN_WORDS.split(fold(text)))))
