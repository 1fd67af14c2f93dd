"""The patterns that a link belongs to. Each keeps its own count of the pages that brought nothing new.

How a URL looks only decides which pages are counted together, and how many of them are tried. No link is cut unless
pages like it were fetched, and were barren.
"""

import re
from typing import NamedTuple

from houfeng.traps.addresses import TOKEN, VARIABLE, Address, is_identifier

# Shares of `traps.patience`
_MANY, _SITE, _FULL, _HALF, _FEW, _ONE = 25, 1.1, 1.0, 0.5, 0.03, 0.005

_SESSION = re.compile(r"\w*sess\w*|sid", re.I)
_SORTS = re.compile(r"(?:sort|order)(?:_?(?:by|order|dir))?|asc|desc", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")
_RANDOM = re.compile(rf"{TOKEN.pattern}|\d{{10}}|0\.\d{{6}}", re.I)
_MOST_FIELDS = 8


class Pattern(NamedTuple):
    """`name` is what reports call it.

    share     Of the order's patience. What has borne new pages before gets more, up to the whole.
    anywhere  Its links are cut even on a page that brought something new. Other patterns cut only what barren pages
              lead to, so that a list is never cut short because many of its items are empty.
    place     If given, a barren page counts only if the last one had another place.
    """

    name: str
    share: float = _FULL
    anywhere: bool = False
    place: str = ""


def of_kind(here: Address) -> Pattern:
    return Pattern(f"pages:{here.template}")


def of_empty_items(here: Address) -> Pattern:
    """A list whose only news is links to items is given far longer to show that some item has content."""
    return Pattern(f"items:{here.template}", _MANY)


def of_way(section: str, here: Address, source: Address | None) -> list[Pattern]:
    """All that lies beyond a barren page in `section`, however the URLs look."""
    found = [Pattern(f"beyond:{section}")]
    if source and source.section != here.section:
        found.append(Pattern("beyond:barren-pages", _SITE))
    return found


def of_step(here: Address, source: Address) -> list[Pattern]:
    """By what makes `here` another URL than `source`."""
    found = []
    if here.template == source.template:
        found.append(Pattern(f"series:{_series(here, source)}"))
    if name := here.new_token(source):
        found.append(_of_token(here, name))
    if here.holds(source):
        found.append(Pattern(f"return-address:{here.template}", _FEW / 1.5, anywhere=True))
    words = [segment for segment in here.segments if not segment.isdecimal()]
    if len(set(words)) < len(words):
        found.append(Pattern("repeated-folders", 3 * _FEW))
    if len(here.options) > 1 and (view := here.view_of(source)):
        narrower = source.options and here.narrows(source)
        if narrower or not any(is_identifier(value) for _, value in view):
            found.append(Pattern(f"combinations:{here.shape}", _HALF, anywhere=True))
    return found


def of_sessions(here: Address) -> list[Pattern]:
    """Evidence on a token that is named like a session's counts however the page was reached."""
    return [_of_token(here, name) for name, value in here.options if _SESSION.fullmatch(name) and TOKEN.search(value)]


def _of_token(here: Address, name: str) -> Pattern:
    return Pattern(f"tokens:{here.shape}?{name}", _ONE if _SESSION.fullmatch(name) else _FEW)


def of_view(here: Address, source: Address) -> list[Pattern]:
    """One for each option that a view sets. What an option does is learnt for the whole site."""
    view = here.view_of(source)
    among = "&..." if len(view) < len(set(here.options)) else ""
    items = [Pattern(f"view:{name}=#{among}", _HALF, True, here.path) for name, value in view if is_identifier(value)]
    return items or [
        Pattern(f"view:{name}=*", 2 * _FEW, True)
        if _SORTS.fullmatch(name)
        else Pattern(f"view:{name}={value}{among}", _FEW, True)
        for name, value in view
    ]


def of_fields(here: Address) -> list[Pattern]:
    """One for each part of the URL that may be no part of the page's name. Its `place` is the URL without that part."""
    if len(here.pairs) > _MOST_FIELDS:
        return []
    pairs = sorted(here.pairs)
    groups = [[pair] for pair in here.options]
    for several in (here.options, [pair for pair in here.options if _RANDOM.search(pair[1])]):
        if len(several) > 1 and several not in groups:
            groups.append(several)
    found = []
    for group in groups:
        names = "&".join(sorted({VARIABLE.sub("#", name) for name, _ in group}))
        rest = f"{here.path} {[pair for pair in pairs if pair not in group]}"
        counts = any(is_identifier(value) and not _RANDOM.search(value) for _, value in group)
        found.append(Pattern(f"copies:{names}", _FULL if counts else _FEW, True, rest))
    if token := TOKEN.search(here.path):
        before = here.path[: token.start()]
        folder = before[before.rindex("/") + 1 :] or f"folder-{before.count('/')}"
        found.append(Pattern(f"copies:{folder}", _FEW, True, f"{before} {here.path[token.end() :]} {pairs}"))
    return found


def _series(here: Address, source: Address) -> str:
    """The URL with # for what changes along the series, and for a whole date if a part of it changes."""
    ours, theirs = _variables(here), _variables(source)
    changing = {at for at, (one, other) in enumerate(zip(ours, theirs, strict=False)) if one != other}
    for at, value in enumerate(ours):
        if _YEAR.fullmatch(value) and not changing.isdisjoint(date := range(at - 2, at + 3)):
            changing.update(
                near for near in date if near == at or (0 <= near < len(ours) and len(ours[near]) < 3 and near > at)
            )
    marks = iter("#" if at in changing else value for at, value in enumerate(ours))
    return VARIABLE.sub(lambda _: next(marks), _text(here))


def _text(address: Address) -> str:
    query = "&".join(f"{name}={value if (name, value) in address.options else '#'}" for name, value in address.pairs)
    return f"{address.path}?{query}" if query else address.path


def _variables(address: Address) -> list[str]:
    return VARIABLE.findall(_text(address))
