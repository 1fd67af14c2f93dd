"""What a page, as it was served, shows of content that only its scripts can bring."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from houfeng.browser.wording import MORE
from houfeng.text import paging

_WRITES = re.compile(r"innerHTML|\.write(?:ln)?\(|\.(?:append\w*|html|insertAdjacent\w+|replaceChildren|load|mount)\(")
_ASKS = re.compile(r"fetch\(|XMLHttp|\.ajax\(|getJSON|\$\.(?:get|post)\(|axios|\.load\(|\.src\s*=")
_TESTS = re.compile(r"cookie|eval\(|\.submit\(|reload\(")
_SCROLLS = re.compile(r"""IntersectionObserver|onscroll|["']scroll["']|\.scroll\(|infinite-?scroll""", re.I)
_AT_END = re.compile(r"IntersectionObserver|scrollHeight|innerHeight|\.height\(|getBoundingClientRect|offsetHeight")
_TOOLKIT = re.compile(r"/(?:jquery|zepto|bootstrap(?:\.bundle)?|lodash|modernizr)[-.\d]*(?:slim\.)?(?:min\.)?js", re.I)
_LOOPS = re.compile(r"\bfor\s*\(|[eE]ach\(|\.map\(")
_CODE_TYPES = ("", "module", "text/javascript", "application/javascript", "application/x-javascript")
_IDLE = re.compile(
    r"share|\bads?\b|advert|adsby|gpt|sponsor|count|hits|visit|clock|time|date|clear|mask|overlay|shade|icon|banner|weather"
    r"|modal|popup|dialog|toast|tooltip|foot|suggest|slide|swiper|dots?\b|comment|disqus|captcha|cookie|consent|qr|erweima"
    r"|player|video|chart|\bmap\b|top\b|line\b|logo|\bbg\b|blank|space|progress|fb-root|search|login|tips?\b|msg|error",
    re.I,
)
_CONTENT = re.compile(r"list|\bapp\b|\broot\b|content|news|article|result|feed|\bpag(?:er|ing|ination)|detail", re.I)
_LOADING = re.compile(
    r"\W*(?:loading(?: \w+)?|(?:正在|数据|努力|拼命)?(?:加[载載]|[载載]入)(?:中|数据|更多)?"
    r"|[上下][拉滑]加载更多)\W*(?:请稍[候后等]\W*)?",
    re.I,
)
_SLOTS = frozenset(["div", "ul", "ol", "dl", "tbody", "table", "main", "article", "section"])
_BINDINGS = frozenset({"v-for", "ng-repeat", "x-data", "ms-for", "ms-repeat", "hx-get", "data-infinite-scroll"})
_LINKS = ".//a[@href and not(starts-with(@href, '#') or starts-with(@href, 'java'))]"
_KINDS = ("blank", "pager", "routes", "rows", "scroll", "template", "empty", "script")  # the weightiest first
_LABELS = ("value", "aria-label", "title", "alt")
_HANDLERS = ("onclick", "@click", "v-on:click", "ng-click", "data-id", "data-href", "data-url")
_PRESSABLE = ("onclick", "role", "id", "data-page", "@click")
_LITERAL = re.compile(r"""(?:open\(|location\S*\s*=)\s*["'][^"']+["']\s*(?:[,);]|$)""")
_ROUTE = re.compile(r"#(?:!/?|/)[^/]")
_ONLY_CHALLENGES = frozenset({202, 412, 468, 512, 521})
_CHALLENGES = _ONLY_CHALLENGES | {400, 401, 403, 405, 429, 503}
_CHALLENGE = re.compile(
    r"captcha|challenge|turnstile|are (?:a )?human|not a robot|(?:人机|安全|滑[块动])验证|验证码", re.I
)
_CONTINUES = re.compile(r"\W*(?:下一?[页頁]|next page|(?:点击)?(?:加[载載]|展[开開])(?:全文|全部|剩余\w*))\W*", re.I)
_INDEX = re.compile(r"/(?:[^/]{1,16}/|(?:index|list|default)[^/]*)$|(?<![^/])/$", re.I)
_LIST_NAME = re.compile(r"list|^app$|^root$|news|result", re.I)
_ASIDE = frozenset({"a", "noscript", "footer", "aside", "nav", "header", "dialog", "select"})
_MARGIN = re.compile(r"(?<![\w-])(?:foot|copyright|cookie|disclaimer)", re.I)
_SHAPES = frozenset({"div", "span", "i", "svg", "circle", "path"})
_INLINE = frozenset({"p", "span", "font", "b", "strong", "i", "em", "blockquote"})
_SENTENCE = 30  # characters
_SENTENCES = f"body//text()[string-length(normalize-space()) >= {_SENTENCE}]"
_HEADLINE_LINK = "(a|h2/a|h3/a|h4/a|header//a|div/a|dt/a)[@href][string-length(normalize-space()) >= 8]"
_LIST = 5  # headlines
_BARE = 60  # characters of text, up to which a page shows nothing
_THIN = 200
_ARTICLE = 250  # characters in paragraphs, from which a page has content of its own


class Evidence(NamedTuple):
    """`causes` are (kind, detail), the weightiest first. A page with `content` of its own is likely whole as it is."""

    causes: list[tuple[str, str]]
    content: bool
    template: str = ""  # the same for pages of one make, whatever their site

    @property
    def cause(self) -> str:
        return self.causes[0][0] if self.causes else ""

    @property
    def blank(self) -> bool:
        return self.cause in ("blank", "challenge")


def may_act(script: str) -> bool:
    """Whether an inline script could change the page at all."""
    return "(" in script or "innerHTML" in script or "cookie" in script


def may_challenge(status: int, body: bytes) -> bool:
    """Whether a reply has a status that challenges use, and a script."""
    return status in _CHALLENGES and len(body) < 500_000 and b"<script" in body.lower()


def is_challenge(status: int, markup: str) -> bool:
    """Whether a page that shows next to nothing is a test, and no ordinary error."""
    return status in _ONLY_CHALLENGES or bool(_CHALLENGE.search(markup[:200_000]))


def is_plain_article(paragraphs: list[str], pressable: list[str]) -> bool:
    """From a scan with no tree: the texts in paragraphs that follow others, and in what can be pressed."""
    return sum(len(text) for text in paragraphs if len(text.strip()) >= _SENTENCE) >= _ARTICLE and not any(
        _CONTINUES.fullmatch(text) for text in pressable if len(text) < 60
    )


def is_index(url: str) -> bool:
    return bool(_INDEX.search(url.partition("?")[0], url.index("/", 8)))


def examine(tree: Any, links: int, index: bool = False) -> Evidence:
    """`tree` is from `houfeng.text.html.parse`, and `links` how many links the page is known to have.

    Around a main text are comments, menus and lists of other stories, which are not worth a browser. So it gives cause
    only if the text itself goes on, unless the page is an `index`, whose text may only introduce a list.
    """
    if (block := _main_text(tree)) is not None:
        causes = [("pager", "")] * _goes_on(block)
        if index:
            causes += [("empty", name) for name in _empty_lists(tree)[:5]]
        return Evidence(causes, True, _template(tree) if causes else "")
    scripts = [each for each in tree.iter("script") if each.get("type", "").lower().partition(";")[0] in _CODE_TYPES]
    inline, loads = "\n".join(each.text or "" for each in scripts), any(each.get("src") for each in scripts)
    writes, asks, tests, causes = _WRITES.search(inline), _ASKS.search(inline), _TESTS.search(inline), []
    if links <= 2:
        size = sum(len(text.strip()) for text in tree.xpath("body//text()[not(ancestor::a|ancestor::noscript)]"))
        if (size < _BARE and (loads or writes or tests or asks)) or (size < _THIN and tests and "location" in inline):
            causes.append(("blank", ""))
    if loads or writes or asks or "open(" in inline or "location" in inline or "submit(" in inline:
        causes += dict.fromkeys(_in_elements(tree.find("body"), inline, loads))
    if loads_on_scrolling(inline):
        causes.append(("scroll", ""))
    if writes and _LOOPS.search(inline) and "href" in inline:
        causes.append(("script", ""))
    return Evidence(sorted(causes, key=lambda cause: _KINDS.index(cause[0]))[:8], False, _template(tree))


def _template(tree: Any) -> str:
    files = tree.xpath("//script/@src | //link[@rel='stylesheet']/@href")
    return " ".join(sorted({file.partition("?")[0].rpartition("/")[2] for file in files}))


def _main_text(tree: Any) -> Any:
    """The element that holds most of the page's sentences, if they make a text. The summaries of a list do not."""
    sizes: Counter[Any] = Counter()
    summaries = 0
    for text in tree.xpath(_SENTENCES):
        holder = text.getparent().getparent() if text.is_tail else text.getparent()
        chain = [holder, *holder.iterancestors()][:-2] or [holder]
        if any(each.tag in _ASIDE or _MARGIN.search(f"{each.get('class')} {each.get('id')}") for each in chain[:5]):
            continue
        block = next((each for each in chain if each.tag not in _INLINE), chain[-1])
        item = block.getparent() if len(block) == 0 else block  # with a headline that is a link, it is a summary
        if len(item) <= 8 and len(item.findall("p")) <= 2 and item.xpath(_HEADLINE_LINK):
            summaries += len(text)
        else:
            sizes[item] += len(text)
    return sizes.most_common(1)[0][0] if sizes.total() >= max(_ARTICLE, summaries / 3) else None


def _goes_on(block: Any) -> bool:
    """Whether a control at the end of a text brings the rest of it."""
    after = [block, *islice(block.itersiblings(), 2)]
    elements = (element for each in after if "comment" not in f"{each.values()}".lower() for element in each.iter())
    return any(_CONTINUES.fullmatch(text := (each.text or "").strip()) and _is_control(each, text) for each in elements)


def _empty_lists(tree: Any) -> list[str]:
    empty = tree.xpath("body//*[@id][self::ul or self::tbody or self::div][not(*)][not(normalize-space())]/@id")
    return [f"#{name}" for name in empty if _LIST_NAME.search(name)]


def loads_on_scrolling(script: str) -> bool:
    return all(pattern.search(script) for pattern in (_SCROLLS, _AT_END, _ASKS, _WRITES))


def writes_content(script: str) -> bool:
    return bool((_ASKS.search(script) and _WRITES.search(script)) or (len(script) > 1000 and ".write" in script))


def unread_scripts(tree: Any) -> tuple[str, list[str]]:
    """For a page without content or cause, the script files that may yet give one, and which one that would be.

    A list that offers no way to a further page may grow on scrolling. A page that is not even a list may be filled in.
    """
    anchors = ["".join(link.itertext()).strip() for link in tree.xpath(_LINKS)]
    files = [source for source in tree.xpath("//script/@src") if not _TOOLKIT.search(source)]
    if sum(len(anchor) >= 8 for anchor in anchors) < _LIST:
        return "writing-script", files
    return "scroll-script", [] if any(map(paging.is_turn, anchors)) else files


FILE_CAUSES = {"writing-script": writes_content, "scroll-script": loads_on_scrolling}


def _in_elements(body: Any, inline: str, loads: bool) -> Iterator[tuple[str, str]]:
    rows = 0
    for element in body.iter():
        tag, get, text = element.tag, element.get, (element.text or "").strip()
        href = get("href", "").strip() if tag == "a" else ""
        if _ROUTE.search(href):
            yield "routes", ""
        if href and not href.lower().startswith(("#", "javascript")):
            continue
        if text:
            if len(text) <= 30 and _is_control(element, text):
                yield "pager", "" if text.isdigit() else text
            elif len(text) <= 20 and _LOADING.fullmatch(text):
                yield "empty", text
            elif "{{" in text and "}}" in text and tag not in ("code", "pre", "span", "textarea"):
                yield "template", ""
        elif (tag in _SLOTS or "-" in tag) and _is_empty(element) and (name := _slot(element, inline, loads)):
            yield "empty", name
        if (tag == "h1" and not (text or len(element))) or "skeleton" in get("class", ""):
            yield "empty", tag
        elif tag == "select" and _is_page_menu(element):
            yield "pager", ""
        elif tag == "table" and element.find(".//th") is not None and element.find(".//td") is None:
            yield "empty", "table"
        if names := element.keys():
            if any(name in _BINDINGS for name in names):
                yield "template", ""
            elif not text and _is_control(element, _label(element)):
                yield "pager", ""
            rows += bool(href or any(name in _HANDLERS for name in names)) and _is_row(element, href)
    if rows >= 3:
        yield "rows", ""


def _label(element: Any) -> str:
    """What an element without text says. One that is only named "next" counts as an arrow."""
    named = "next" in f"{element.get('class')} {element.get('src')}".lower()
    return next(filter(None, map(element.get, _LABELS)), ">" * named)


def _is_control(element: Any, text: str) -> bool:
    """Whether it says next, more or 2, can be pressed, and is no link."""
    number = text in ("2", ">>")
    if not (number or MORE.fullmatch(text) or (paging.is_next(text) and not re.search("[篇章张張]", text))):
        return False
    chain = [element, *(each for each, _ in zip(element.iterancestors(), range(2), strict=False))]
    names = " ".join(f"{each.get('class', '')} {each.get('id', '')}" for each in chain)
    href = next((each.get("href", "").strip().lower() for each in chain if each.tag == "a"), "")
    if (href and not href.startswith(("#", "javascript"))) or "disabled" in names or "disabled" in element.attrib:
        return False
    pressable = any(each.tag in ("a", "button", "input") or any(map(each.get, _PRESSABLE)) for each in chain[:2])
    if not any(map(str.isalpha, text)):  # a number or an arrow
        linked = chain[1 + (chain[1].tag == "li")].xpath(_LINKS) if len(chain) == 3 else None
        return bool("pag" in f"{names} {href} {element.values()}".lower() and (pressable or not linked))
    return pressable or "pointer" in element.get("style", "") or bool(re.search("more|next", names, re.I))


def _is_page_menu(menu: Any) -> bool:
    options = [(option.text or "").strip() for option in menu.findall("option")[:2]]
    words = f"{' '.join(menu.values())} {menu.tail} {options}".lower()
    return list(map(paging.page_number, options)) == [1, 2] and ("page" in words or "页" in words)


def _is_empty(element: Any) -> bool:
    """One that has an id may hold a spinner."""
    if not len(element) or not element.get("id"):
        return not len(element)
    inside = list(islice(element.iterdescendants(), 6))
    return len(inside) < 6 and all(
        each.tag in _SHAPES and not f"{each.text or ''}{each.tail or ''}".strip() for each in inside
    )


def _slot(element: Any, inline: str, loads: bool) -> str:
    """The name of an empty element that a script is likely to fill with content."""
    own, names = element.get("id", ""), f"{element.get('id', '')} {element.get('class', '')}".replace("_", " ")
    if _IDLE.search(names) and not re.search("list", names, re.I):
        return ""
    is_list = element.tag in ("ul", "ol", "tbody", "main", "article") or "-" in element.tag
    named = own and any(f"{mark}{own}{end}" in inline for mark, end in ('""', "''", '#"', "#'", "# "))
    if named or (loads and (own or _CONTENT.search(names) or is_list)) or (is_list and _WRITES.search(inline)):
        return f"#{own}" if own else f".{names.split()[0]}" if names.strip() else str(element.tag)
    return ""


def _is_row(element: Any, href: str) -> bool:
    """A headline that opens on a click, unless the address stands in the handler for anyone to read."""
    if href.startswith("#") and len(href) > 1 and not element.get("onclick"):
        return False
    if _LITERAL.search(f"{href} {element.get('onclick', '')}"):
        return False
    if element.xpath(_LINKS):
        return False
    return 6 <= len("".join(element.itertext()).strip()) <= 500
