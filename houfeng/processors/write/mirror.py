"""The `mirror` step: pages as files. Whatever the URL, its file lies in the mirror's folder and is no other URL's."""

import re
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from xxhash import xxh3_64_hexdigest

from houfeng.http.codings import decode_content
from houfeng.page import Page
from houfeng.processors.base import Processor, Step

_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|~\ufffd]|^[.\s]|[.\s]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.I
)
_LONGEST_NAME = 150  # bytes
_DEEPEST = 20
_MOST_DECODED = 256_000_000


def _name(segment: str, changed: bool = False) -> str:
    """The segment if it can be a file's name as it is; else something like it, marked with a hash of the original."""
    plain = unquote(segment)
    name = _UNSAFE.sub("_", plain).encode()[:_LONGEST_NAME].decode(errors="ignore")
    if name and name == plain and not changed and not re.search(r"%[2-7][0-9a-fA-F]", segment.replace("%20", "")):
        return name
    stem, dot, suffix = name.rpartition(".") if re.search(r"\.\w{1,5}$", name) else (name, "", "")
    return f"{stem}~{xxh3_64_hexdigest(segment.encode())[:10]}{dot}{suffix}"


def path_for(url: str) -> Path:
    """A name with a dot is a file's, and one without a folder's, so that neither can stand in the other's way."""
    scheme, _, host, rest = url.split("/", 3)
    path, mark, query = rest.partition("?")
    *folders, last = path.split("/", _DEEPEST)
    if mark or "." not in last:
        plain = not last and not mark
        last = "index~.html" if plain else _name(last + mark + query, changed=True)
        last += "" if "." in last else ".html"
    else:
        last = _name(last)
    folders = [f"{name}~" if "." in name else name for name in map(_name, folders)]
    return Path(scheme[:-1], _name(host.replace(":", "+")), *folders, last)


class WriteMirror(Processor):
    essential = True

    @property
    def enabled(self) -> bool:
        return self.order.mirror

    def accepts(self, page: Page) -> bool:
        return page.status == 200 and page.request.method == "GET" and not (page.prerequisite or page.unchanged)

    def process(self, page: Page) -> Step:
        return partial(store, page, self.crawl.folder.path / "mirror")


def store(page: Page, folder: Path) -> None:
    assert page.response
    file = folder / path_for(page.url)
    file.parent.mkdir(parents=True, exist_ok=True)
    wire, coding = page.response.wire, page.headers.get("content-encoding")
    draft = file.with_name(".draft")
    with open(draft, "wb") as out:
        if not wire:
            out.write(page.response.body)
        elif coding:
            out.write(decode_content(wire.payload.read(wire.payload.size), coding, _MOST_DECODED))
        else:
            out.writelines(wire.payload.blocks())
    draft.replace(file)
