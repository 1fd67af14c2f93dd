"""Which lines of a page are its main text."""

import re
from itertools import accumulate

from houfeng.text.article.blocks import HEADINGS, Box, Layout, Line

DECAY = 0.7  # a box of several lines gives this share of its score to the box around it
_RUNNING = frozenset({"p", "ul", "ol", "li", "blockquote", "tr", "pre"})  # boxes that give all of it
_STOPS = '。！？.!?”"“«»」…'
SENTENCE = re.compile(  # the mark comes first, and then what makes it count, since marks are found quickly
    r"[。！？；，….!?,;](?:(?<=[。！？；，])|(?<=…)$|(?<=[^\W\d][.!?,;])[\"”’»«)]?(?:\s|$)|(?<=[\u4e00-\u9fff][,.!?;]))"
)
# Lines that are the site's, wherever they stand. Every paragraph is searched, in lower case. That is ten times as fast
# as long as each alternative starts with a plain character.
_LEGAL = re.compile(
    r"版[权權]所有|版[权權].{0,4}[声聲]明|免[责責][声聲]明|icp[备備证證]|公网安备|网站标识码"
    r"|未[经經].{0,20}(?:授[权權]|[许許]可|同意|允许).{0,20}(?:[转轉][载載]|复制|使用)"
    r"|不得[转轉][载載]|禁止[转轉][载載]|请勿[转轉][载載]|严禁[转轉][载載]|转[载載][请請][注註]明|轉[载載][请請][注註]明"
    r"|凡本[网站].{0,6}注明|不代表.{0,12}(?:观点|觀點|立[场場])|不构成.{0,6}投资建议|作品内容、版权"
    r"|仅供.{0,6}表达个人|网站.{0,6}(?:无关|無關)|網站.{0,6}(?:无关|無關)"
    r"|浏览器不支持|扫一扫|扫[描码].{0,12}(?:二维码|关注|下载)|掃[描码].{0,12}(?:二维码|关注|下载)"
    r"|all rights reserved|we(?<!\wwe)(?:bsite)? uses? cookies|site(?<!\wsite) uses? cookies|verwende[nt] cookies"
    r"|enable javascript|browser (?:does not|doesn't) support"
)
_LEGAL_START = re.compile(
    r"[【\[(（]?(?:特[别別]|[郑鄭]重|法律|重要)?[声聲]明[】\]:：]|copyright|©"
    r"|(?:主办|承办|技术支持)(?:单位)?[:：].{0,30}(?:办公[室厅]|中心|政府)"
)
# Short lines that are no part of the text.
_FURNITURE = re.compile(
    r"^[\W_]*(?:[责責]任?[编編][辑輯]?|[编編][辑輯]|[审審][核校]|校[对對]|[初复终一二三]审|监制|签发|(?:信息|文章"
    r"|稿件|本文)?[来來]源|作者|(?:发布|發布|更新)?(?:时间|時間|日期)\W+20"
    r"|[浏瀏][览覽]|点击(?:量|数|次数)|阅读(?:量|数|次数)|字[体體號号级級]|分享|[关關][键鍵][词字詞]|[标標][签籤]"
    r"|上一[篇页条則则]|下一[篇页条則则]|当前位置|您的位置"
    r"|tags?|schlagw[oö]rter?|share|teilen|foto|photo|bild|image|credit)\s*(?:[:：|/】\]丨到至]|$|(?<=[辑輯编])\s"
    r"|(?<=20))"
    r"|^[\W_]*(?:打印|列印|[关關][闭閉]|返回|收藏|[纠糾][错錯]|[广廣]告|advertisement|anzeige|werbung|点击进入"
    r"|点击查看|查看更多|展开全文|我来说两句)\w{0,4}[\W_]*$"
    r"|^[（(]?(?:图片|圖片).{0,6}[来來][源自]"
    r"|^(?:sign up|subscribe|follow us|click here|lesen sie auch|read more|read also|related)\b",
    re.I,
)
_BUTTON = re.compile(r"[【\[]\s*(?:打印|我来说两句|[关關][闭閉]|大\W*中\W*小|[发發]表[评評][论論])")
# A line after which the article is over.
_THE_END = re.compile(
    r"[\W_]*(?:(?:相[关關]|推[荐薦]|[热熱][门門点點]|延伸|更多|精彩|最新|其他)\w{0,4}(?:[阅閱][读讀]|新[闻聞]|文章"
    r"|[报報][道導]|[链鏈連][接結]|推[荐薦]|[资資][讯訊]|稿件|[评評][论論]|专题|内容)"
    r"|猜你喜欢|[为為][你您]推[荐薦]|[网網]友[评評][论論]|[发發]表[评評][论論]|我要[评評][论論]|related(?: \w+)?"
    r"|more (?:from|on|great) .{1,30}|you (?:may|might) also like"
    r"|(?:\d+ )?(?:comments?|kommentare?)|leave a (?:reply|comment)|share this|ähnliche (?:beiträge|artikel)"
    r"|mehr zum thema|weitere artikel"
    r"|das könnte .{0,20}interessieren|[责責]任?[编編][辑輯]?\s*[:：].{1,12})[\W_]*",
    re.I,
)
# A line after which the prose is that of readers or of other articles.
_AFTERWORD = re.compile(
    r"[\W_]*(?:(?:[网網]友|全部|最新|[热熱][门門]|[读讀]者)(?:[评評][论論]|留言|跟[帖贴])"
    r"|[责責]任?[编編][辑輯]?\s*[:：].{1,12}|您可能感兴趣的\w*"
    r"|(?:\d+ |no |keine )?(?:comments?|kommentare?|responses)|leave a (?:reply|comment))[\W\d_]*",
    re.I,
)


def _is_legal(line: Line) -> bool:
    return line.size < 600 and bool(_LEGAL.search(text := line.text.lower()) or _LEGAL_START.match(text))


def worth(line: Line) -> float:
    """How much a line suggests that the main text is here."""
    if line.is_link:
        return -min(line.size, 60) / 2
    plain = line.size - line.linked
    if plain < 24:
        return plain * 0.1
    if _is_legal(line):
        return 0
    return plain if SENTENCE.search(line.text) else plain * 0.4


def _named_score(box: Box) -> float:
    return box.score * (1.5 if box.role == "content" else 1)


class Body:
    """The box with the most prose close under it, given the lines that may be the headline."""

    def __init__(self, layout: Layout, anchors: list[int]) -> None:
        self._lines = layout.lines
        self._anchors = anchors
        self.worths = [worth(line) for line in layout.lines]
        self._afterword = self._find_afterword()
        self.worths[self._afterword :] = [each * 0.1 if each > 0 else each for each in self.worths[self._afterword :]]
        self._far_side = self._find_far_side()
        self._steps = [0.0, *accumulate([0.4 if line.is_link else 1 for line in layout.lines])]
        self._sums = [0.0, *accumulate(self.worths)]
        self._prose = [0.0, *accumulate([each if each > 0 else 0 for each in self.worths])]
        for box in layout.boxes:
            box.is_aside = bool(box.role or box.end - box.start > 1) and self._is_aside(box)
            self._score(box)
        hopeful = [box for box in layout.boxes if box.score > 0] or layout.boxes
        self.box = self._best(sorted(hopeful, key=lambda box: -_named_score(box))[:40])
        self.is_aside = self._in_aside(self.box)
        self.start, self.end = self.box.start, self.box.end
        self._take_in_siblings(layout.boxes)
        self._take_in_lookalikes()

    def first_prose(self) -> int:
        """The first line that reads as a paragraph."""
        span = range(self.start, self.end)
        prose = (at for at in span if self.worths[at] >= 60 and self._is_paragraph(at))
        return next(prose, max(span, key=lambda at: (self.worths[at], at)))

    def paragraphs(self, headline: range) -> list[int]:
        """The lines of the main text, which starts after the `headline`."""
        start = headline.stop if headline and self.start < headline.stop < self.end else self.start
        kept = [at for at in range(start, self.end) if self._belongs(at)]
        if headline and 0 < start - headline.stop < 25:
            kept[:0] = [at for at in range(headline.stop, start) if self._is_lead(at)]
        kept = self._until_the_end([at for at in kept if at < self._afterword] or kept)
        return [at for at in kept if not self._is_furniture(at)]

    def _find_afterword(self) -> int:
        passed = 0.0
        for at in range(max(self._anchors, default=len(self._lines)), len(self._lines)):
            line = self._lines[at]
            if self.worths[at] >= 60:
                passed += self.worths[at]
            elif passed >= 120 and not (line.is_link or line.code) and _AFTERWORD.fullmatch(line.text):
                is_button = line.text.isascii() and not (line.pieces and passed >= 500)
                if not is_button:
                    return at
        return len(self._lines)

    def _find_far_side(self) -> int:
        """The end of the first list of headlines that follows a paragraph under the headline."""
        run, begun = 0, False
        for at in range(max(self._anchors, default=len(self._lines)) + 1, len(self._lines)):
            line = self._lines[at]
            begun = begun or (self.worths[at] >= 60 and line.text[-1] in _STOPS)
            run = run + 1 if begun and line.is_link and line.size >= 24 else 0
            if run == 5:
                return at
        return len(self._lines)

    def _is_paragraph(self, at: int) -> bool:
        line = self._lines[at]
        titled = at in self._anchors or line.box.tag in HEADINGS or line.box.role == "headline"
        return not titled and (line.size > 240 or line.text[-1] in _STOPS + "：:") and self._belongs(at)

    def _is_aside(self, box: Box) -> bool:
        """A box that holds the headline, or most of a long page's prose, is no aside, whatever it is called."""
        if box.role == "aside" and self._prose[box.end] - self._prose[box.start] > max(2000, self._prose[-1] * 0.65):
            return False
        return (box.role in ("aside", "comments") or self._is_teaser(box)) and not any(map(box.holds, self._anchors))

    def _is_teaser(self, box: Box) -> bool:
        """A link to another page, with a few lines about that page."""
        if not 2 <= box.end - box.start <= 8 or self._sums[box.end] - self._sums[box.start] > 700:
            return False
        return any(line.is_link and line.size >= 12 and line.pieces for line in self._lines[box.start : box.start + 2])

    def _in_aside(self, box: Box | None) -> bool:
        while box and not box.is_aside:
            box = box.parent
        return box is not None

    def _score(self, box: Box) -> None:
        """The worth of its lines, as the boxes inside it have corrected that. It corrects its parent's in turn."""
        parent = box.parent
        assert parent
        lines, size = self._sums[box.end] - self._sums[box.start], box.end - box.start
        box.score = given = box.score + lines
        if box.is_aside:
            given = min(given, 0)
        elif box.role == "caption":
            given *= 0.3
        elif 1 < size < parent.end - parent.start and box.tag not in _RUNNING:
            given *= DECAY
        parent.score += max(given, -80) - lines

    def _best(self, boxes: list[Box]) -> Box:
        best, most = boxes[0], self._standing(boxes[0])
        for box in boxes[1:]:
            if max(box.score, _named_score(box)) > most and (standing := self._standing(box)) > most:
                best, most = box, standing
        return best

    def _standing(self, box: Box) -> float:
        """The score, weighed by the names around the box and by how it lies to the headline."""
        if box.score <= 0:
            return box.score
        factor = 0.15 if self._in_aside(box) else 1.0
        if self._anchors:
            between = [max(self._steps[box.start] - self._steps[at], 0) for at in self._anchors if at < box.end]
            factor *= 0.25 + 0.75 / (1 + (min(between) / 15) ** 2) if between else 0.25
            beyond = self._prose[box.end] - self._prose[min(max(box.start, self._far_side), box.end)]
            factor *= max(0.4, 1 - beyond / (self._prose[box.end] - self._prose[box.start] + 1))
        return _named_score(box) * factor

    def _take_in_siblings(self, boxes: list[Box]) -> None:
        """An article is often cut into like boxes, with pictures or advertisements between them."""
        inner = self.box
        while (outer := inner.parent) and (outer.start, outer.end) == (inner.start, inner.end):
            inner = outer
        if not (outer and outer.parent and (inner.name or inner.tag in ("p", "section"))):
            return
        for box in [box for box in boxes if box.parent is outer and (box.tag, box.name) == (inner.tag, inner.name)]:
            if not box.is_aside and (inner.tag == "p" or self._is_prose(box)):
                self.start, self.end = min(self.start, box.start), max(self.end, box.end)
        if (self.start, self.end) != (self.box.start, self.box.end):
            self.box = outer

    def _take_in_lookalikes(self) -> None:
        """Page builders wrap each piece of a text in boxes of its own, of which only the innermost are alike."""

        def look(at: int) -> tuple[str, ...]:
            box = self._lines[at].box
            return (box.tag, box.name, box.parent.name) if box.parent else ()

        usual = look(max(range(self.start, self.end), key=self.worths.__getitem__))
        if not any(usual[1:]):
            return
        for step, at in ((-1, self.start - 1), (1, self.end)):
            gap = 0
            while 0 <= at < self._afterword and gap < 8 and at not in self._anchors:
                if self.worths[at] >= 80 and look(at) == usual and not self._in_aside(self._lines[at].box):
                    self.start, self.end, gap = min(self.start, at), max(self.end, at + 1), 0
                at, gap = at + step, gap + 1
        while self.box.parent and not (self.box.start <= self.start and self.end <= self.box.end):
            self.box = self.box.parent

    def _is_prose(self, box: Box) -> bool:
        return box.score >= max(80, sum(line.size for line in self._lines[box.start : box.end]) * 0.55)

    def _belongs(self, at: int) -> bool:
        box: Box | None = self._lines[at].box
        while box and not (box.start <= self.box.start and self.box.end <= box.end):
            if box.is_aside or box.role == "caption" or self._is_link_list(box):
                return False
            box = box.parent
        return True

    def _is_link_list(self, box: Box) -> bool:
        links = box.end - box.start > 2 and self._sums[box.end] - self._sums[box.start] < -20
        return links and not any(map(box.holds, self._anchors))

    def _is_lead(self, at: int) -> bool:
        line = self._lines[at]
        return self.worths[at] >= 100 and line.text[-1] in _STOPS and self._belongs(at)

    def _until_the_end(self, kept: list[int]) -> list[int]:
        total = sum(max(self.worths[at], 0) for at in kept)
        passed = 0.0
        for count, at in enumerate(kept):
            line = self._lines[at]
            if passed > total * 0.7 and line.size < 70 and not line.code and _THE_END.fullmatch(line.text):
                return kept[:count]
            passed += max(self.worths[at], 0)
        return kept

    def _is_furniture(self, at: int) -> bool:
        line = self._lines[at]
        if line.code and not (line.is_link and line.linked == line.size):
            return False
        if line.is_link:  # a sentence that is mostly a link still belongs, if it stands among prose
            return not (line.linked < line.size * 0.9 and line.text[-1] in "。." and line.size > 80)
        if line.size < 200 and (
            _FURNITURE.match(line.text) or _BUTTON.search(line.text) or _THE_END.fullmatch(line.text)
        ):
            return True
        is_prose = self.worths[at] >= 3  # which a legal line never is
        return not is_prose and (line.size < 120 or at >= self.end - 8) and _is_legal(line)
