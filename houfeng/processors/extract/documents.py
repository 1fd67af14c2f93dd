"""Links in PDF and Word files.

PDFium needs a process for each file, which costs far more than its fetch, so a PDF is searched for link actions.
"""

import io
import re
import zipfile
import zlib
from html import unescape

_UNPACKED = 32_000_000  # bytes of one file
_STRING = rb"\s*+(?:\(((?:[^()\\]|\\.|\([^()]{0,500}+\)){1,4000}+)\)|<([0-9a-fA-F\s]{8,8000}+)>)"
_URI = re.compile(rb"/URI" + _STRING, re.S)
_ALONE = re.compile(rb" obj(?=\s*+\(http)" + _STRING, re.S)  # a link's URI as an object of its own
_OBJECTS = re.compile(rb"/ObjStm\b.{0,500}?stream\r?\n", re.S)
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|\r?\n|(.))", re.S)
_RELATION = re.compile(r'<Relationship\s[^<>]*/hyperlink"[^<>]*>')
_TARGET = re.compile(r'\sTarget="([^"]*)"')
_FIELD = re.compile(r'HYPERLINK\s+(?:"|&quot;)(.{1,4000}?)(?:"|&quot;)')
_BETWEEN_RUNS = re.compile(r"</w:instrText>(?:<(?!w:instrText|w:fldChar)[^<>]*+>){0,40}+<w:instrText[^<>]*+>")
_WITH_LINKS = re.compile(r"word/(?:_rels/)?(?:document|footnotes|endnotes|header|footer)\d*\.xml(?:\.rels)?")


def pdf(data: bytes) -> list[str]:
    strings, room = _URI.findall(data) + _ALONE.findall(data), _UNPACKED
    for stream in _OBJECTS.finditer(data):
        try:
            objects = zlib.decompressobj().decompress(data[stream.end() : stream.end() + 1_000_000], room)
        except zlib.error:
            continue
        strings += _URI.findall(objects)
        if (room := room - len(objects) - 1000) <= 0:
            break
    return [_text(literal, digits) for literal, digits in strings]


def _text(literal: bytes, digits: bytes) -> str:
    if digits := b"".join(digits.split()):
        literal = bytes.fromhex((digits + b"0" * (len(digits) % 2)).decode())
    else:
        literal = _ESCAPE.sub(lambda found: bytes([int(found[1], 8) & 255]) if found[1] else found[2] or b"", literal)
    return literal.decode("utf-16" if literal.startswith(b"\xfe\xff") else "utf-8", "replace")


def docx(data: bytes) -> list[str]:
    """Hyperlinks are relationships, or fields in older documents."""
    found, room = [], _UNPACKED
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in filter(_WITH_LINKS.fullmatch, archive.namelist()[:5000]):
                with archive.open(name) as part:
                    xml = part.read(max(0, room)).decode(errors="replace")
                room -= len(xml)
                found += [target for relation in _RELATION.findall(xml) for target in _TARGET.findall(relation)]
                found += _FIELD.findall(_BETWEEN_RUNS.sub("", xml)) if "instr" in xml else []
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError):
        pass  # it is archived all the same, and analysis says what is wrong with it
    return [unescape(url) for url in found]
