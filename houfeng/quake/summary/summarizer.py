"""All that the briefing quotes besides the toll: facts, the summary's sections, rumours and concerns."""

from collections.abc import Mapping, Sequence
from typing import Any

from houfeng.order.model import Briefing
from houfeng.quake.corrections import Correction
from houfeng.quake.relevance import EventMatcher
from houfeng.quake.summary import facts
from houfeng.quake.summary.concerns import Concerns
from houfeng.quake.summary.interests import interests, shipped_themes
from houfeng.quake.summary.present import Present
from houfeng.quake.summary.quotes import quote
from houfeng.quake.summary.rumours import rumours
from houfeng.quake.summary.sections import Sections
from houfeng.quake.summary.sentences import Reader, Sentence
from houfeng.quake.summary.topics import MENDED, TOPICS, clauses
from houfeng.quake.themes.dictionary import Dictionary, Theme
from houfeng.quake.themes.index import WordIndex
from houfeng.quake.toll import Toll

_TOLL_PAGES = 20  # the newest that speak of casualties
_RUMOURS = 5  # that are listed


class Vocabulary:
    """The themes by which pages are found, whatever the order's dictionary lists."""

    def __init__(self, settings: Briefing, dictionary: Dictionary) -> None:
        self.themes = shipped_themes(settings, dictionary)
        self.interests = interests(settings, dictionary)
        self.topics = {name: self.themes(topic.themes) for name, topic in TOPICS.items()}
        self.rumours, self.casualties = self.themes("谣言"), self.themes("死亡 受伤 失踪")

    def counted(self) -> list[Theme]:
        """Those that the index must count."""
        groups = (
            *self.interests.values(),
            *self.topics.values(),
            self.rumours,
            self.casualties,
            self.themes(Concerns.words()),
        )
        return [theme for group in groups for theme in group]


class Summarizer:
    def __init__(self, index: WordIndex, matcher: EventMatcher, vocabulary: Vocabulary, settings: Briefing) -> None:
        self._reader, self._vocabulary, self._settings = (
            Reader(index, matcher, bool(settings.interests)),
            vocabulary,
            settings,
        )
        self._sections = Sections(self._reader, vocabulary.interests, not settings.interests, settings.language)
        self._concerns = Concerns(self._reader, vocabulary.themes, settings.language)

    def write(self, toll: Toll, quoted: Sequence[int], now: float, corrections: Sequence[Correction]) -> dict[str, Any]:
        """Four keys of report.json. `quoted` are the slots of the pages that give the key figures."""
        reader, language = self._reader, self._settings.language
        reader.prepare(each.text for each in corrections if each.action == "strike_sentence")
        struck = {(str(each.field), each.value or 0.0) for each in corrections if each.action == "strike_figure"}
        present = Present(toll, reader.matcher.time, now, struck)
        rebutted = rumours(reader, self._vocabulary.rumours)
        reader.rumoured = {each["claim"]["text"] for each in rebutted}
        reader.doubted = {each["url"] for each in toll.unverified if each["reason"] == "jump" and each["url"]}
        stating = facts.stating(reader, self._vocabulary.topics, quoted)
        newest = {name: last for name in TOPICS if (last := facts.best(name, stating[name], present, language))}
        slots = [*quoted, *reader.index.holders(self._vocabulary.casualties)[:_TOLL_PAGES]]
        known = [each for group in (*map(reader.sentences, slots), *stating.values()) for each in group]
        return {
            "facts": _facts(newest, present),
            "summary": self._sections.write(present, known, stating, newest, self._settings.sentences),
            "rumours": rebutted[:_RUMOURS],
            "concerns": self._concerns.write(present),
        }


def _facts(newest: Mapping[str, Sentence], present: Present) -> list[dict[str, Any]]:
    found = []
    for name in facts.FACTS:
        if sentence := newest.get(name):
            stated = sentence.topics[name]
            clause = clauses(sentence.text)[stated.clause].rstrip("，；;,。 ").strip()
            lapses = TOPICS[name].course == "state" and not MENDED.search(sentence.folded)
            grows = TOPICS[name].course == "count"
            dated = (lapses and not present.is_recent(sentence.time)) or (grows and present.is_early(sentence.time))
            told = {"topic": name, "clause": clause, "amount": stated.amount, "dated": dated}
            found.append(told | quote(sentence.text, sentence.page, sentence.cut))
    return found
