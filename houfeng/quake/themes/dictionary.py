"""The paper's XML dictionary of theme words."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from houfeng.errors import HoufengError
from houfeng.order.model import CrawlOrder
from houfeng.text.decode import read_text
from houfeng.text.keywords import CHINESE, Keywords
from houfeng.text.words import fold

SHIPPED = Path(__file__).parent / "data" / "dictionary.xml"
MAX_SIZE = 2_000_000  # bytes
_DECLARATION = re.compile(r"<\?xml[^>]*\?>")
_LIST_MARK = re.compile(r"[,，、;；\n]")
_INSIDE = {"dictionary": ("word",), "word": ("word", "mainword", "sameword"), "mainword": (), "sameword": ()}


class Theme(NamedTuple):
    word: str
    synonyms: tuple[str, ...] = ()
    group: str = ""

    @property
    def words(self) -> tuple[str, ...]:
        return self.word, *self.synonyms

    def name(self, language: str) -> str:
        """Its first word in that language, else its main word."""
        return next((word for word in self.words if bool(CHINESE.search(word)) == (language == "zh")), self.word)


class Dictionary:
    """Themes, and how often a text touches each."""

    def __init__(self, themes: Iterable[Theme]) -> None:
        self.themes = list(themes)
        self._by_word: dict[str, Theme] = {}
        self._counted: dict[str, list[int]] = {}
        for number, theme in enumerate(self.themes):
            spellings = dict.fromkeys(map(fold, theme.words))
            for word in spellings:
                self._by_word.setdefault(word, theme)
                if not (CHINESE.search(word) and any(other in word for other in spellings if other != word)):
                    self._counted.setdefault(word, []).append(number)  # 山体滑坡 is counted as the 滑坡 in it
        self._keywords = Keywords(self._counted)

    def listed(self, word: str) -> Theme | None:
        """The theme that has this word, as its main word or a synonym."""
        return self._by_word.get(fold(word.strip()))

    def theme_of(self, word: str) -> Theme:
        """The theme that lists this word, else a theme of the word alone."""
        return self.listed(word) or Theme(word.strip())

    def count(self, text: str) -> dict[int, int]:
        """Occurrences by position in `themes`."""
        counts: dict[int, int] = {}
        for word, count in self._keywords.count(text).items():
            for number in self._counted[word]:
                counts[number] = counts.get(number, 0) + count
        return counts

    def touched(self, text: str) -> int:
        """How many themes occur in the text."""
        return len(self.count(text))


def dictionary_for(order: CrawlOrder) -> Dictionary:
    """The order's dictionary, with its `briefing.theme_words` and the words of its event and topic."""
    listed = load_dictionary(order.briefing.dictionary)
    themes = {theme.word: theme for theme in listed.themes}
    for word, synonyms, group in own_themes(order, listed):
        known = listed.listed(word)
        theme = themes.get(known.word if known else word, Theme(word, (), group))
        themes[theme.word] = theme._replace(synonyms=theme.synonyms + synonyms)
    extended = Dictionary(themes.values()) if order.briefing.theme_words else listed
    own = [*(order.event.words if order.event else ()), *order.topic.keywords]
    added = {fold(word.strip()): Theme(word.strip()) for word in own if word.strip() and not extended.listed(word)}
    return Dictionary([*extended.themes, *added.values()]) if added else extended


def own_themes(order: CrawlOrder, dictionary: Dictionary) -> Iterator[Theme]:
    """`briefing.theme_words`. Under a group's name each word is a theme; under any other name they are its synonyms."""
    groups = {theme.group for theme in dictionary.themes}
    for name, listed in order.briefing.theme_words.items():
        name, words = name.strip(), [word.strip() for word in listed if word.strip()]
        if name in groups or not name:
            yield from (Theme(word, (), name) for word in words)
        else:
            yield Theme(name, tuple(words))


def load_dictionary(path: Path | str | None = None) -> Dictionary:
    """A user's dictionary, or the shipped one."""
    path = path or SHIPPED
    text = _DECLARATION.sub("", read_text(path, MAX_SIZE), count=1)  # the declared encoding has had its say
    if "\ufffd" in text:
        raise HoufengError(f"{path} holds bytes that are not text in its encoding; save it as UTF-8")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise HoufengError(f"{path} is not well-formed XML: {error.msg}") from None
    if _tag(root) != "dictionary":
        raise HoufengError(f"{path} must start with <Dictionary>, not <{root.tag}>")
    themes: dict[str, Theme] = {}
    for theme in _themes(root, "", path):
        earlier = themes.get(fold(theme.word), theme._replace(synonyms=()))
        themes[fold(theme.word)] = earlier._replace(synonyms=earlier.synonyms + theme.synonyms)
    if not themes:
        raise HoufengError(f"{path} holds no <MainWord>")
    return Dictionary(themes.values())


def _themes(element: Any, group: str, path: Path | str) -> Iterator[Theme]:
    where = f"{path}, line {element.sourceline}"
    for child in element:
        if child.tag is etree.Entity:
            raise HoufengError(f"{where}: entities such as {child.text} are not read; write the word itself")
        if _tag(child) not in _INSIDE[_tag(element)]:
            raise HoufengError(f"{path}, line {child.sourceline}: <{child.tag}> does not belong in <{element.tag}>")
    group = next((value.strip() for name, value in element.items() if name.lower() == "type"), group)
    for child in element:
        yield from _themes(child, group, path)

    main, same = ([child for child in element if _tag(child) == tag] for tag in ("mainword", "sameword"))
    if len(main) > 1:
        raise HoufengError(f"{where}: a <Word> has one <MainWord>; put the others in <SameWord> or in a <Word> each")
    words = _words(main)
    if words:
        yield Theme(words[0], tuple(words[1:] + _words(same)), group)
    elif _words(same) or (_tag(element) == "word" and any(map(str.isalnum, element.text or ""))):
        raise HoufengError(f"{where}: this <Word> has no <MainWord>")


def _words(elements: list[Any]) -> list[str]:
    parts = (part for element in elements for part in _LIST_MARK.split(element.text or ""))
    return [" ".join(part.split()) for part in parts if part.strip()]


def _tag(element: Any) -> str:
    return etree.QName(element).localname.lower()
