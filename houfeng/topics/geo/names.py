"""The name of a changed feature, or none if the report does not give it.

Each run of feature nouns, with the words before it back to one that no name holds, is a candidate. The report's own
evidence chooses among them: what its change is said of, what it repeats, and what it goes on to describe.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from houfeng.topics.geo.grammar import Relation
from houfeng.topics.geo.identity import identify
from houfeng.topics.geo.lexicon import Lexicon, Token
from houfeng.topics.geo.stems import RANKED, Form, Stem, read_stem, stem_start

# What a candidate weighs. One that weighs less than SURE is not given.
SURE = 1.5
FORM = {"proper": 0.5, "plain": -1.0, "area": -1.25}
SUBJECT_OF_TITLE = 4.0
SUBJECT_OF_LEAD = 3.0
OWNS_SUBJECT = 0.6  # times as much, for 石门水电站 in 石门水电站首台机组
IN_TITLE = 1.0
INTRODUCED = 1.5  # 世界最长的悬索桥——燕矶长江大桥, or 燕矶长江大桥位于…
REPEATED = 0.6  # each further time, up to three
OTHER_KIND = -2.5
ANY_KIND = -0.75  # when the kind of the feature is not known
FURTHER = -1 / 300  # for each character before it

_PROPER_NOUN = re.compile(
    "南水北调|引.[济补].|滇中引水|(?:屯马|[东西]铁|沙中|东涌|观塘|荃湾|港岛|将军澳|北环|东九龙)线"
)
_WORKS = re.compile("高压|输电|输变电|千伏|通道|北调|引")  # nouns that need 工程 after them
_LINE_NUMBER = re.compile(r"[a-z]?[\d一二三四五六七八九十]{1,3}")
_PART = re.compile(
    r"群|(?:工程|项目)?(?:[一二三四五]期|[\d一二三四五六七八九十、]{1,3}号机组|[东西南北]延[段线]?|(?:[^\W\d]{2,4}至)?[^\W\d的在首全]{1,4}(?<![阶路地标手])段)"
)
_DESCRIBED_NEXT = re.compile(r"(?:项目|工程)?(?:位于|地处|坐落|全长|总投资|总长|是|作为|起于|起自|\((?:以下简称|下称))")
_APPOSED = re.compile(r"\w{1,10}(?:—{2,3}|--)“?\w{0,6}")  # from a description's noun to the name: 悬索桥——湖北|燕矶
_NAMED_FOR_ITS_OWNER = ("连接线", "联络线", "支线", "专用线", "延线", "延长线", "延伸线")  # 胶州湾大桥胶州连接线
_OF_AN_ORGANISATION = re.compile("有限|股份|公司|集团|管理[局处]|局|部门|事宜|管委会|(?:建设)?指挥部|项目部")
_NO_NAME = ("千伏", "kv", "机组", "发电机组", "核岛", "反应堆", "主变", "风机")


class Name(NamedTuple):
    start: int
    end: int
    feature: str
    form: Form
    reach: int  # the end of its nouns, with those that name a part or the works: 大桥|主塔, 水库|工程


class Subject(NamedTuple):
    """What a change is said of."""

    relation: Relation
    offset: int  # of its sentence in the report
    weight: float

    def is_named_by(self, name: Name) -> bool:
        noun, head = self.relation.noun, self.relation.head
        return noun.end > 0 and self.offset + noun.start < name.reach and name.start <= self.offset + head.start


def find_name(title: str, story: str, feature: str, subjects: Sequence[Subject], lexicon: Lexicon) -> Name | None:
    """The name's place in the folded title and text, joined by a line break."""
    text = f"{title}\n{story}"
    names = list(_candidates(text, lexicon))
    first = {text[name.start : name.end]: name for name in reversed(names)}
    weights = {}
    for words, name in reversed(first.items()):
        alike = [each for each in names if _is_form_of(text[each.start : each.end], words)]
        weights[words] = _weigh(name, alike, text, feature, subjects) + IN_TITLE * (name.start < len(title))
    best = max(weights, key=weights.__getitem__, default="")
    if not best or weights[best] < SURE:
        return None
    if "至" in best:  # 赤峰至喀左高铁 is known as 赤喀高铁
        best = min((words for words in first if identify(words, feature) == identify(best, feature)), key=len)
    return first[best]


def _is_form_of(longer: str, name: str) -> bool:
    """Whether it is the name with at most an owner before it and a part after it."""
    _, found, rest = longer.rpartition(name)
    return bool(found) and (not rest or (bool(_PART.fullmatch(rest)) and not rest.startswith("站")))


def is_named(sentence: str, relation: Relation, lexicon: Lexicon) -> bool:
    """Whether a sentence has a name for what its change is said of."""
    subject = Subject(relation, 0, 0)
    names = _candidates(sentence, lexicon)
    return any(subject.is_named_by(name) or name.feature == relation.feature != "other" for name in names)


def _weigh(name: Name, alike: list[Name], text: str, feature: str, subjects: Iterable[Subject]) -> float:
    """`alike` are all its occurrences. Those inside a longer candidate count only for a proper name."""
    own = [each for each in alike if each.end - each.start == name.end - name.start]
    counted = alike if name.form == "proper" else own
    weight = FORM[name.form] + REPEATED * min(len(counted) - 1, 3) + FURTHER * name.start
    is_of_its_kind = feature == name.feature or (feature, name.feature) == ("power", "water")  # a dam has turbines
    if not is_of_its_kind:
        weight += ANY_KIND if feature == "other" else OTHER_KIND
    for subject in subjects:
        noun, clause = subject.offset + subject.relation.noun.start, subject.offset + subject.relation.clause
        if any(subject.is_named_by(each) or _APPOSED.fullmatch(text, noun, each.start) for each in counted):
            weight += subject.weight
        elif is_of_its_kind and any(
            clause <= each.start < noun and "等" not in text[each.end : noun] for each in counted
        ):
            weight += OWNS_SUBJECT * subject.weight
    introduced = (text.endswith("——", 0, each.start) or _DESCRIBED_NEXT.match(text, each.end) for each in own)
    return weight + INTRODUCED * any(introduced)


def _candidates(text: str, lexicon: Lexicon) -> Iterator[Name]:
    tokens = lexicon.tokens(text)
    runs = list(_runs(text, tokens))
    for number, run in enumerate(runs):
        nouns = _naming_nouns(run)
        if not nouns or _OF_AN_ORGANISATION.match(text, run[-1].end):
            continue
        start, end = nouns[0].start, nouns[-1].end
        if (part := _PART.match(text, end)) and not any(
            each.word.role == "verb" and end <= each.start < part.end() for each in tokens
        ):
            end = part.end()
        first = stem_start(text, start, tokens)
        owners = [each[-1].end for each in runs[max(0, number - 3) : number] if _is_a_feature(each, text, first)]
        if nouns[-1].word.text in _NAMED_FOR_ITS_OWNER:
            owners = []
        cuts = (*(at for at in reversed(owners) if first < at < start - 1), first)
        stem = next(filter(None, (read_stem(text, cut, start, end) for cut in cuts)), None)
        if _PROPER_NOUN.match(nouns[0].word.text):
            stem = Stem(start, "proper")
        if stem:
            inside = (
                each
                for earlier in runs[number::-1]
                for each in earlier[::-1]
                if stem.start <= each.start <= nouns[-1].start
            )
            feature = next((each.word.kind for each in inside if each.word.grade != "vague"), nouns[-1].word.kind)
            yield Name(stem.start, end, feature, stem.form, max(end, run[-1].end))


def _runs(text: str, tokens: list[Token]) -> Iterator[list[Token]]:
    """Nouns with nothing between them but the number of a line."""
    run: list[Token] = []
    for token in tokens:
        if token.word.role == "noun" and token.word.kind != "admin":
            gap = text[run[-1].end : token.start] if run else ""
            if gap and not (token.word.text in ("号线", "线") and _LINE_NUMBER.fullmatch(gap)):
                yield run
                run = []
            run.append(token)
    if run:
        yield run


def _naming_nouns(run: list[Token]) -> list[Token]:
    """A run without the nouns at its end that name a part or the works. 南方电网 and 35千伏 name no feature."""
    nouns = list(run)
    while nouns and ((last := nouns[-1].word).text in _NO_NAME or (last.grade == "part" and last.text[-1] != "线")):
        nouns.pop()
    if len(nouns) > 1 and nouns[-1].word.text in ("项目", "工程") and nouns[-2].word.grade in ("sure", "likely"):
        nouns = nouns if _WORKS.search(nouns[-2].word.text) else nouns[:-1]
    return [] if nouns and nouns[-1].word.grade == "field" else nouns


def _is_a_feature(run: list[Token], text: str, first: int) -> bool:
    """Whether these nouns end a name or a description of their own: 西镇高速|泾洋河特大桥."""
    last = run[-1].word
    if last.text in _NO_NAME[:2]:
        return False
    return (
        last.grade == "sure"
        or last.text in ("支线", "复线", "工程", "项目", "号线")
        or bool(RANKED.search(text, first, run[0].start))
    )
