"""What a page's markup shows of a link's action: a method, a question before it is followed, or its label."""

import re
from collections.abc import Container, Iterator
from itertools import islice
from typing import Any, NamedTuple

from houfeng.actions.urls import LOGS_OUT, TOKEN_NAME, action_in, bears_out, names_a_title
from houfeng.actions.words import AS_LABEL, DOUBTFUL, LOGOUT, SURE, WITH_OBJECT, is_object, words_of
from houfeng.scope.urls import resolve

_METHOD = re.compile(r"(.*-)?(method|verb|request-type|ajax-type)")
_SENDS = re.compile(r"(data-)?(hx|ic)-(post|put|patch|delete).*|data-post")
_ASKS = re.compile(r"confirm|are_?you_?sure|showNotice\.warn", re.I)
_DESTROYS = re.compile(r"\b(del|delete|remove|trash|destroy|sure|ask)\b")
_CHINESE = re.compile(f"(?:彻底|永久|全部|批量)?({'|'.join(sorted(w for w in SURE if not w.isascii()))})(.{{0,3}})")
_CHINESE_START = re.compile(
    "(?:立即|马上|一键|我要|重新|批量)?([一-鿿]{2})(?!.*(?:管理|记录|列表|日志|说明|须知|指南|中心|公告))[一-鿿]{0,4}"
)
_CHINESE_OBJECTS = re.compile(
    "[此本该]?(|全部|所有|登录|系统|[帖贴]子?|文章?|页面?|评论|回复|用户|账[号户]|文件|附件|记录|订单|缓存|关注|收藏|订阅)"
)


class Marked(NamedTuple):
    """`sure`: the URL itself acts. If not, it may also be a page, as behind `Cancel` or a script's DELETE."""

    reason: str
    sure: bool


def marked_links(tree: Any, base: str, among: Container[str] | None = None) -> dict[str, Marked]:
    """The links of an lxml tree that act, by their `href` as written, less its fragment."""
    tokens = set(islice(_tokens(tree), 20))
    marked: dict[str, Marked] = {}
    plain = set()
    for link in tree.iter("a", "area"):
        href, in_part, _ = link.get("href", "").partition("#")
        if not href or (among is not None and href not in among) or href.startswith("javascript:"):
            continue
        if method := _method(link):
            marked.setdefault(href, Marked(f"a script sends it as {method}", False))
        elif reason := question(link) or _token(href, tokens, base):
            marked[href] = Marked(reason, not in_part)  # with a fragment, it may only open a dialog on that page
        elif label := _label(link, resolve(base, href) or base):
            marked.setdefault(href, Marked(f"its label is the command `{label}`", False))
        elif any(map(str.isalnum, text_of(link))):
            plain.add(href)
    return {href: mark for href, mark in marked.items() if mark.sure or href not in plain}


def offers_logout(tree: Any, base: str) -> bool:
    """Whether a page has a way to log out, as only one that is shown to a user who is logged in does."""
    for each in () if tree is None else tree.iter("a", "form", "button"):
        url = resolve(base, each.get("href") or each.get("action") or "")
        if (url and url != base and action_in(url) == LOGS_OUT) or verb_of(text_of(each)[:40]) in LOGOUT:
            return True
    return False


def text_of(element: Any) -> str:
    """Its start, which is all that a label has."""
    return " ".join("".join(text[:200] for text in islice(element.itertext(), 20)).split())


def _tokens(tree: Any) -> Iterator[str]:
    for field in tree.iter("input", "meta"):
        value = field.get("value") or field.get("content") or ""
        if len(value) >= 10 and TOKEN_NAME.search(name := field.get("name") or "") and "param" not in name:
            yield value


def _token(href: str, tokens: set[str], base: str) -> str:
    holds = any(token in href and token not in base for token in tokens)
    return "it holds the page's token against forged requests" if holds else ""


def _method(link: Any) -> str:
    for name, value in link.attrib.items():
        if _METHOD.fullmatch(name) and value.upper() in ("POST", "PUT", "PATCH", "DELETE"):
            return str(value.upper())
        if _SENDS.fullmatch(name):
            return str(name)
    return "a form" if re.search(r"\.submit\(", link.get("onclick", "")) else ""


def question(link: Any) -> str:
    for name, value in link.attrib.items():
        if _ASKS.search(name) or (name.startswith(("on", "@", "x-on", "ng-", "class")) and _ASKS.search(value)):
            return "the page asks before it is followed"
    gate = re.match(r"\s*(?:javascript:)?\s*(?:return |if\s*\(\s*!?)\s*([\w.$]+)\s*\(", link.get("onclick", ""))
    if gate and _DESTROYS.search(" ".join(words_of(gate[1]))):
        return "the page asks before it is followed"
    return ""


def _label(link: Any, url: str) -> str:
    """A link without text is labelled by its title, its picture or its icon's class."""
    labels = [text_of(link)]
    if not any(map(str.isalnum, labels[0])):
        labels = [each.get(name, "") for each in islice(link.iter(), 9) for name in ("title", "aria-label", "alt")]
        icons = " ".join(each.get("class", "") for each in islice(link.iter(), 9))
        labels += re.findall(r"\b(?:fa|bi|icon|glyphicon|mdi)-(trash|delete|remove|sign-out|logout)\b", icons)
    labels += re.findall(r"(?:\b|submit)(delete|remove|trash|destroy)\b", link.get("class", ""))
    for label in labels:
        if len(label) < 40 and (verb_of(label) or _is_borne_out(label, url)) and not names_a_title(url, label):
            return label
    return ""


def _is_borne_out(label: str, url: str) -> bool:
    """Whether a short label starts with a word that may be a verb, and its URL or its last word says that it is one."""
    if found := _CHINESE_START.fullmatch(label.strip("[]【】() ")):
        return (found[1] in DOUBTFUL or found[1] in SURE) and bears_out(url, found[1])
    words = words_of(label)
    if not 0 < len(words) < 5:
        return False
    if words[0] not in DOUBTFUL and words[0] not in SURE:
        return False
    return bears_out(url, words[0]) or (words[-1] in ("now", "me") and words[0] != "watch")


def verb_of(label: str) -> str:
    if (found := _CHINESE.fullmatch(label.strip("[]【】() "))) and _CHINESE_OBJECTS.fullmatch(found[2]):
        return found[1]
    if len(label) < 7 and label.startswith(("设为", "标为", "标记为", "移至", "移到", "加入购物车", "加为")):
        return label
    verb, *rest = words_of(label) or [""]
    if verb in LOGOUT and label.count(" ") < 3:
        return verb
    if not rest:
        return verb if verb in AS_LABEL else ""
    return verb if verb in WITH_OBJECT and all(map(is_object, rest)) and not rest[0].isdigit() else ""
