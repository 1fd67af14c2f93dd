"""robots.txt, by RFC 9309, with Crawl-delay and Sitemap."""

import re
from functools import cached_property
from urllib.parse import quote_from_bytes

import msgspec
from ahocorasick_rs import AhoCorasick, Implementation

MAX_SIZE = 512_000  # bytes that are read; the RFC asks for 500 KiB

_FEW = 12  # rules that are simply tried in turn
_SIGN = 20  # characters of a rule that are looked for first

_LINE = re.compile(rb"[ \t]*([a-zA-Z][a-zA-Z -]*?)(?:[ \t]*:[ \t]*([^#]*)|[ \t]+([^#\s]+)[ \t]*(?:#|$))")
_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})")
_UNRESERVED = re.compile(r"[\w.~-]", re.ASCII)
_MISTYPED = {
    "\u00a0": b" ",
    "\u3000": b" ",
    "llow：": b"llow:",
    "gent：": b"gent:",
    "map：": b"map:",
    "elay：": b"elay:",
}
_FIELDS = {
    **dict.fromkeys([b"user-agent", b"useragent", b"user agent"], "agent"),
    **dict.fromkeys([b"disallow", b"dissallow", b"dissalow", b"disalow", b"diasllow", b"disallaw"], "disallow"),
    **dict.fromkeys([b"sitemap", b"site-map"], "sitemap"),
    b"allow": "allow",
    b"crawl-delay": "delay",
}


class Rules(msgspec.Struct, array_like=True, dict=True):
    """What one agent is told. `patterns` are (pattern, allowed), the most specific first."""

    patterns: list[tuple[str, bool]] = []
    delay: float = 0.0

    def allow(self, path: str) -> bool:
        """Whether a path, with its query, may be fetched."""
        if not self.patterns or path == "/robots.txt":
            return True
        if "%" in path or "*" in path or "$" in path:
            path = _normal(path).replace("*", "%2A").replace("$", "%24")
        for pattern, allowed in self.patterns if len(self.patterns) <= _FEW else self._hopeful(path):
            if path.startswith(pattern) or (("*" in pattern or pattern[-1] == "$") and _matches(pattern, path)):
                return allowed
        return True

    def _hopeful(self, path: str) -> list[tuple[str, bool]]:
        """The rules whose sign stands in the path, in their order. Large sites have thousands."""
        signs, owners = self._index
        found = {sign for sign, _, _ in signs.find_matches_as_indexes(path, overlapping=True)}
        return [self.patterns[at] for at in sorted([at for sign in found for at in owners[sign]])]

    @cached_property
    def _index(self) -> tuple[AhoCorasick, list[list[int]]]:
        """A rule's sign is the end of its longest stretch without a wildcard."""
        owners: dict[str, list[int]] = {}
        for at, (pattern, _) in enumerate(self.patterns):
            owners.setdefault(max(pattern.removesuffix("$").split("*"), key=len)[-_SIGN:] or "/", []).append(at)
        return AhoCorasick(list(owners), implementation=Implementation.ContiguousNFA), list(owners.values())


def parse(content: bytes, agent: str) -> tuple[Rules, list[str]]:
    """The rules for `agent`, and the sitemaps."""
    if len(content) > MAX_SIZE:
        content = content[:MAX_SIZE].rpartition(b"\n")[0]  # half a rule would say something else
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):  # as Notepad saves "Unicode"
        content = content.decode("utf-16", "replace").encode()
    for typed, meant in _MISTYPED.items():
        content = content.replace(typed.encode(), meant)
    ours, anyones, sitemaps = Rules(), Rules(), []
    targets: list[Rules] = []
    named = in_rules = False
    for line in re.sub(rb"^\xef(\xbb\xbf?)?", b"", content).splitlines():
        found = _LINE.match(line)
        field = _FIELDS.get(found[1].lower()) if found else None
        if not found or not field:
            continue
        value = (found[2] or found[3] or b"").strip()
        if field == "sitemap":
            sitemaps.append(value.decode(errors="replace"))
        elif field == "agent":
            if in_rules:
                targets, in_rules = [], False
            if value.split()[:1] == [b"*"]:
                targets.append(anyones)
            elif re.split(rb"[^a-zA-Z_-]", value)[0].lower() == agent.lower().encode():
                targets.append(ours)
                named = True
        else:
            in_rules = in_rules or field != "delay"
            for rules in {id(each): each for each in targets}.values():
                _add(rules, field, value)
    rules = ours if named else anyones
    rules.patterns = sorted(set(rules.patterns), key=lambda rule: (-len(rule[0]), not rule[1], rule[0]))
    return rules, sitemaps


def _add(rules: Rules, field: str, value: bytes) -> None:
    if field == "delay":
        if number := re.match(rb"\d{1,9}(\.\d*)?|\.\d+", value):
            rules.delay = max(rules.delay, float(number[0]))
    elif value:
        pattern = _normal(quote_from_bytes(value, safe=r"!#$%&'()*+,/:;=?@[\]^`{|}"))
        rules.patterns.append((pattern[:-1].replace("$", "%24") + pattern[-1], field == "allow"))


def _normal(path: str) -> str:
    """Escapes in upper case, and none for the characters that need none."""
    return _ESCAPE.sub(lambda m: c if _UNRESERVED.match(c := chr(int(m[1], 16))) else m[0].upper(), path)


def _matches(pattern: str, path: str) -> bool:
    """With * and $, in linear time."""
    anchored = pattern.endswith("$")
    first, *rest = pattern.removesuffix("$").split("*")
    if not path.startswith(first):
        return False
    at = len(first)
    if not rest:
        return at == len(path)
    for piece in rest[:-1]:
        if (at := path.find(piece, at)) < 0:
            return False
        at += len(piece)
    return path.endswith(rest[-1], at) if anchored else path.find(rest[-1], at) >= 0
