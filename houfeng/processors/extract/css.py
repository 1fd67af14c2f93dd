"""Links in style sheets."""

import re

from houfeng.http.sniff import charset
from houfeng.text.decode import decode

# Each pattern starts with a literal, which `re` finds many times faster than a choice.
_COMMENT = re.compile(r"/\*(?<![\w.]/\*(?=/)).*?(?:\*/|\Z)", re.S)  # not the /*/ inside a path
_QUOTED = r"""\s*+(?:"([^"\n]*+)"|'([^'\n]*+)')"""
_URL = re.compile(rf"""\((?<=[uU][rR][lL]\()(?:{_QUOTED}|\s*+((?:[^()\s\\]|\\.)*+)\s*+\))""", re.S)
_IMPORT = re.compile(rf"@(?i:import){_QUOTED}")
_IMAGE_SET = re.compile(r"image-set\(([^;{}]{0,5000})")
_IN_SET = re.compile(rf"(?:^|x\s*,){_QUOTED}")
_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6})\s?|(.))", re.S)
_CHARSET = re.compile(rb"""@charset ["']([\w-]{1,40})""")


def sheet_urls(sheet: bytes, content_type: str) -> list[str]:
    if not charset(content_type) and (named := _CHARSET.match(sheet)):
        content_type = f"text/css; charset={named[1].decode()}"
    return urls(decode(sheet, content_type)[1])


def urls(css: str) -> list[str]:
    if "(" not in css and "@" not in css:
        return []
    css = _COMMENT.sub("", css) if "*" in css else css
    matches = _URL.findall(css) + (_IMPORT.findall(css) if "@" in css else [])
    for candidates in _IMAGE_SET.findall(css) if "-set(" in css else ():
        matches += _IN_SET.findall(candidates)
    found = ("".join(groups) for groups in matches)
    return [_ESCAPE.sub(_unescaped, url) for url in found if url and not url.startswith(("data:", "#"))]


def _unescaped(escape: re.Match[str]) -> str:
    return chr(min(int(escape[1], 16), 0x10FFFF)) if escape[1] else escape[2]
