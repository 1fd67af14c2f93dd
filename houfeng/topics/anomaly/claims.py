"""The default judge: does a text tie an odd phenomenon to an earthquake?

The rules read each sentence's outline, whose letters `outline.py` explains.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from houfeng.text.places import find_places
from houfeng.text.sentences import sentences
from houfeng.topics.anomaly.lexicon import Entry, Lexicon
from houfeng.topics.anomaly.outline import GAP, Outline, outline_of

Kind = Literal["report", "rebuttal", "general"]

MAX_TEXT = 20_000  # characters; the rest of a longer text is not read
MAX_SENTENCE = 300
MENTION = 0.1  # the score of a text that only names a quake
LEAD = 3  # the sentences at the top of an article say what it is about

_QUAKE = re.compile("[QBA]")
_BEYOND_QUAKE = re.compile("[WSUPNOE]|[现迹]象|[出惊突]现|变化|反应")
_TOPICAL = re.compile("[QBATWSU]")
_BEFORE = re.compile(
    r"B(?![线方往]|的?(?:水平|状态|规模|模样))|Q\W?"
    r"(?:发生|来临|到来|来袭|袭来|爆发|来|G响起?)?[之以的]?前(?![线方往沿去来景]|后的?[对卫影照变航])"
    rf"|(?:before|ahead of|prior to|preced\w+) {GAP}{{0,30}}Q|[前后]{GAP}{{0,3}}(?:就|便|即|果然){GAP}{{0,8}}Q"
    rf"|(?:次日|第二天|随后|不久|[天时周]后|果然){GAP}{{0,10}}Q"
)
_OMEN = re.compile(
    rf"[QB]{GAP}{{0,12}}P|P{GAP}{{0,20}}Q|BN|Q(?:发生|来临)?之?前的?{GAP}{{0,4}}N(?:现象|表现|反应|征象|情况)"
    rf"|Q的?迹象|(?:B|Q(?:发生|来临|到来)?之?前){GAP}{{0,10}}(?:E|[几这\d][种些个大]).{{0,3}}(?:W|现象|迹象|变化|反应|(?<=E)R)"
    rf"|(?:现象|迹象){GAP}{{0,6}}(?:Q[快要将即]|要Q)"
)
_OMEN_OF_ELSE = re.compile(r"[出发]现[^QBENOP的些个种,;。?!]{2,4}P[^Q]*$")  # 震后出现霍乱征兆
_FORESHOCK = re.compile(rf"(?:Q|火山){GAP}{{0,8}}[,?]? ?{GAP}{{0,4}}(?:[是系为RI]|会不会){GAP}{{0,12}}P")
_COMING = re.compile(
    rf"(?:[要将会怕恐疑]|担心|担忧|猜测|怀疑|以为|网传|传言|引发?){GAP}{{0,5}}Q|Q(?:快?要来|快来|将至|来了[吗?]|逼近|云|恐慌|担忧|猜|传|R)"
    rf"|Q(?:吗|\?)|Q (?:is coming|fear|rumou?r)|(?:fears? of|impending|imminent|coming) {GAP}{{0,12}}Q"
)
_TIED = re.compile(
    rf"[与和跟同]{GAP}{{0,12}}Q{GAP}{{0,6}}(?:R|[有相]关|关[系联]|联系)|[R非是系因]{GAP}{{0,2}}Q(?:引[起发]|导致|所致|造成)[的吗?]"
    rf"|Q[与和跟]{GAP}{{0,10}}(?:R|[有相]关)|[引诱]发Q\W*R"
    rf"|R{GAP}{{0,3}}Q|(?:R|linked|related|link|connected) (?:to|with) {GAP}{{0,16}}Q"
)
_TWO_QUAKES = re.compile(r"Q[^WSU]{0,20}[与和跟同][^WSU]{0,12}Q")
_ANSWER = re.compile(
    r"A\W?.{0,6}(?:回应|答复|回复|释疑|解释|解读|调查|核实|介入|R)|A(?:称|表示|说)|[SU].*A:|A:.*R|(?:求证|致电|咨询).{0,6}A"
)
_SENSED = re.compile(
    r"[SU].{0,14}G.{0,14}[QB]|[QB].{0,10}[SU].{0,4}G|S.{0,4}比Q(?!波)|S.{0,2}对Q.{0,3}(?:G|敏感)|G.{0,4}Q.{0,3}的.{0,4}S"
)
_ODD = re.compile(rf"U|S.{{0,20}}[NO]|[NO]{GAP}{{0,12}}S|W.{{0,6}}N|N.{{0,6}}W")
_STIRRING = re.compile(r"W.{0,8}O|O.{0,4}W")
_STRANGE = re.compile(r"U|[SW].{0,8}N|N.{0,6}[SW]")
_DURING = re.compile(r"Q(?:发生|来临|来袭)?的?(?:时|中|来了|一?瞬间|那一刻|造成|导?致|引发)|during ")
_DENIED = re.compile(
    r"R|[?,: ]假\W*$|[非无](?:Q|P|也)|[系是为].{0,12}(?:所致|造成|引起)|回应|未发现Q"
    r"|(?:A|专家|官方|学者|[局署厅]):(?!.{0,4}(?:[确或]|可能|有))|(?:解释|释疑).{0,12}:"
    r"|[?:,] ?(?:[^,?:]{0,6}:)?(?:系|其实|实为|实则|原来是|[只仅]是|[只仅]为)"
)
_ONE_CASE = re.compile(r"^O|[,这]")
_EVERYDAY = ("weather", "electromagnetic", "motion")  # their common subjects are in any news of a disaster
_SIGHTED = re.compile(r"[出惊疑突频]现|现\W?[NOSUW]|拍[到下]|照片|视频|发现|目击|网[传友]|[市村居]民|\d日")


@dataclass(eq=False)
class Sentence:
    text: str
    lexicon: Lexicon
    opening: tuple["Sentence", ...] = ()  # the headline and the first sentence, which say what field the text is in

    @cached_property
    def _read(self) -> Outline:
        return outline_of(self.text, self.lexicon, any(each._read.is_figurative for each in self.opening))

    @property
    def outline(self) -> str:
        return self._read.letters

    @property
    def subject(self) -> Entry | None:
        """The most telling subject: the first of the strongest, but 天空 and 动物 give way to something particular."""
        return min(self._read.subjects, key=_vagueness, default=None)

    def is_of(self, *kinds: str) -> bool:
        """Whether it names a subject of one of these classes or names."""
        return any(entry.category in kinds or entry.subject in kinds for entry in self._read.subjects)

    def has(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self._read.letters))

    @cached_property
    def is_odd(self) -> bool:
        """Whether a subject does something odd in it."""
        return "T" in self.outline or self.has(_ODD)

    @cached_property
    def asks(self) -> bool:
        """Whether it asks or answers if something has to do with a quake."""
        return any(map(self.has, (_OMEN, _TIED, _ANSWER, _COMING)))

    @property
    def ties(self) -> bool:
        """Whether it does more than name a quake. In an article, no other sentence can make a claim."""
        return "T" in self.outline or self.asks or self.has(_SENSED) or self.has(_BEFORE)


def _vagueness(entry: Entry) -> tuple[bool, int]:
    return entry.letter == "W" or entry.subject in ("动物", "植物", "天空", "天象"), "TUSW".index(entry.letter)


@dataclass
class Verdict:
    score: float
    kind: Kind | None = None
    subject: Entry | None = None
    course: tuple[str, ...] = ()  # the sentences that tell what was seen
    outcome: tuple[str, ...] = ()  # and those that tell what came of it, or what was made of it


def headline_score(sentence: Sentence) -> float:
    """From 0.5 up, the headline is on the topic. Below that, the score says how likely its article is to be."""
    outline, has = sentence.outline, sentence.has
    if not _TOPICAL.search(outline):
        return 0.0
    plain = "S" in outline or "U" in outline
    if "T" in outline:
        return 0.95
    if not has(_QUAKE):
        if sentence.is_odd:
            return 0.45 if "P" in outline else 0.35 if has(_STRANGE) or "R" in outline else 0.25
        return 0.3 if plain and "P" in outline else 0.0
    if not _BEYOND_QUAKE.search(outline):
        return MENTION
    if has(_OMEN) and (sentence.subject or not has(_OMEN_OF_ELSE)):
        return 0.95 if sentence.subject else 0.4 if has(_FORESHOCK) and "N" not in outline else 0.8
    if has(_SENSED):
        return 0.85
    if has(_BEFORE) and (plain or sentence.is_odd or has(_STIRRING) or "N" in outline):
        return 0.9 if sentence.is_odd else 0.6
    if sentence.asks:
        if sentence.is_odd or has(_STIRRING):
            return 0.9
        hinted = (has(_TIED) and (sentence.is_of("weather") or bool(re.search("[出惊突]现", outline)))) or (
            (has(_TIED) or has(_ANSWER)) and "O" in outline
        )
        if "X" not in outline and (plain or hinted or "N" in outline):
            return 0.6
    return _beside_a_quake(sentence) or (0.15 if plain else MENTION)


def _beside_a_quake(sentence: Sentence) -> float:
    """The score of a headline that states no tie. It must tell of something odd that is not the quake's plain work."""
    outline, has, subject = sentence.outline, sentence.has, sentence.subject
    if "X" in outline or not subject:
        return 0.0
    if not re.search("[QB]", outline):  # a seismic agency also reports meteors and blasts
        return 0.4 * sentence.is_odd
    if (subject.category == "light" and subject.letter != "W") or (has(_DURING) and sentence.is_of("light", "雷电")):
        return 0.75 if sentence.is_odd else 0.6
    if not sentence.is_odd or (subject.letter == "W" and (subject.category in _EVERYDAY or has(_DURING))):
        return 0.0
    if re.fullmatch("[^ONU]*OS[^ONU]*", outline) and not has(_SIGHTED) and outline[-1] != "S":
        return 0.4  # 大量牦牛缺草料: they are many, and what they do is no sign
    return 0.75 if has(_STRANGE) else 0.4 if has(_DURING) else 0.6


def _body_score(sentence: Sentence, near: list[Sentence], top: list[Sentence]) -> float:
    """Among the many sentences of an article words meet by chance, so here the tie must be stated."""
    outline, has = sentence.outline, sentence.has
    if "T" in outline:
        return 0.8 if sentence in top or any(other.subject for other in near) else 0.45
    if not sentence.ties:
        return MENTION
    if has(_OMEN) or (has(_TIED) and (sentence.is_odd or not has(_TWO_QUAKES))):
        if any(other.is_odd for other in (*near, *top)):
            return 0.85
        return 0.6 if has(_OMEN) and any(other.subject for other in (sentence, top[0])) else 0.4
    if has(_SENSED) or _is_odd_before(sentence):
        return 0.4 if "X" in outline else 0.75
    if (sentence.asks or has(_BEFORE)) and top[0].is_odd and "X" not in top[0].outline:
        return 0.7
    if sentence.asks and "X" not in outline + top[0].outline and any(other.has(_STRANGE) for other in near):
        return 0.55
    return MENTION


def _is_odd_before(sentence: Sentence) -> bool:
    """Whether something odd is told close to the words that put it before a quake."""
    outline = sentence.outline
    near = (outline[max(0, found.start() - 20) : found.end() + 20] for found in _BEFORE.finditer(outline))
    return any(map(_ODD.search, near))


def judge(lexicon: Lexicon, title: str, text: str) -> Verdict:
    """The verdict on a headline and its article, which may be empty or repeat the headline."""
    headline, body = _sentences(lexicon, title, text)
    scored = list(_scored(headline, body))
    score = max(score for score, _ in scored)
    if score < 0.4:
        return Verdict(score)
    claims = [sentence for each, sentence in scored if each >= min(score, 0.5)]
    return _describe(score, headline, body, claims)


def page_score(lexicon: Lexicon, title: str, text: str) -> float:
    """The score of `judge` alone, for which only the sentences near a quake word are read."""
    return max(score for score, _ in _scored(*_sentences(lexicon, title, text)))


def may_claim(lexicon: Lexicon, text: str) -> bool:
    """False if these lines make no claim, whatever stands around them."""
    if len(text) > MAX_TEXT:
        return True
    texts = list(sentences(text, MAX_SENTENCE))
    return any(Sentence(texts[at], lexicon).ties for at in lexicon.quake_words.holders(texts))


def _sentences(lexicon: Lexicon, title: str, text: str) -> tuple[Sentence, list[Sentence]]:
    if text == title or (len(text) <= 80 and text.startswith(title)):  # no more than a headline
        title, text = text or title, ""
    headline = Sentence(title[:MAX_SENTENCE], lexicon)
    body: list[Sentence] = []
    for each in sentences(text[:MAX_TEXT], MAX_SENTENCE):
        body.append(Sentence(each, lexicon, (headline, *body[:1])))
    return headline, body


def _scored(headline: Sentence, body: list[Sentence]) -> Iterator[tuple[float, Sentence]]:
    yield headline_score(headline), headline
    if not body:
        return
    top = [headline, *body[:LEAD]] if headline.text else body[:LEAD]
    for at in headline.lexicon.quake_words.holders([sentence.text for sentence in body]):
        if re.search("[QBAT]", body[at].outline):
            yield _body_score(body[at], body[max(0, at - 2) : at + 2], top), body[at]


def _describe(score: float, headline: Sentence, body: list[Sentence], claims: list[Sentence]) -> Verdict:
    odd = [sentence for sentence in body if sentence.is_odd]
    subject = min(
        filter(None, (sentence.subject for sentence in (headline, *odd[:3], *claims))),
        key=lambda entry: _vagueness(entry)[0],
        default=None,
    )
    after = body[body.index(first) :] if (first := next((each for each in claims if each in body), None)) else []
    denials = [each for each in after if each.has(_DENIED) and (each.asks or each in after[:4] or "Q" in each.outline)]
    kind: Kind = "report"
    if headline.has(_DENIED) and "有ER" not in headline.outline:  # 有哪些自然现象
        kind = "rebuttal"
    elif _is_general(headline if headline.text else claims[0]):
        kind = "general"
    elif denials:
        kind = "rebuttal"
    if kind == "general":
        subject = headline.subject or subject
    course = [each for each in odd if each not in denials][:3] or [each for each in body if each.subject][:1]
    rest = [each for each in body if each not in course]
    following = body[body.index(course[-1]) + 1 :][:1] if course else []
    outcome = denials or [each for each in rest if each.has(_QUAKE)] or following or claims
    return Verdict(
        score,
        kind,
        subject,
        tuple(sentence.text for sentence in course or [headline] if sentence.text),
        tuple(sentence.text for sentence in outcome[:2] if sentence is not headline or kind == "rebuttal"),
    )


def _is_general(headline: Sentence) -> bool:
    """It explains such phenomena, and tells of no one sighting."""
    outline, subject = headline.outline, headline.subject
    if "E" in outline:
        return not headline.has(_SIGHTED) or not subject or bool(re.search("E.{0,3}[出发]现|[会能有]出现", outline))
    about_signs = "T" in outline or headline.has(_OMEN) or headline.has(_SENSED)
    vague = not subject or subject.subject in ("动物", "植物")
    if re.search("能G.{0,4}Q|能.{0,2}QG|对Q|这[些几种]", outline):
        return True
    if headline.has(_SIGHTED) or not about_signs:
        return False
    is_question = bool(re.search(r"吗\W*$", outline)) and not find_places(headline.text) and not headline.has(_ONE_CASE)
    return is_question or (vague and "O" not in outline)


def link_score(lexicon: Lexicon, anchor: str) -> float:
    return headline_score(Sentence(anchor[:MAX_SENTENCE], lexicon))
