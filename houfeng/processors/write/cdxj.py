"""The CDXJ index by which replay tools find records."""

import heapq
import json
import re
import tempfile
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from urllib.parse import quote_from_bytes, unquote_plus, unquote_to_bytes, urlencode

from houfeng.messages import Request
from houfeng.page import Page
from houfeng.processors.write.records import digits_time

_SORTED_AT_ONCE = 20_000_000  # bytes
_LONGEST_QUERY = 4096
_UNUSUAL = re.compile(r"[%?(]|//")
_PATH_SESSION = re.compile(r"(?:^|(?<=/))\((?:(?:[a-z]\([0-9a-z]{24}\))+|[0-9a-z]{24})\)/(?=.+\.aspx)")
_QUERY_SESSION = re.compile(
    r"(?:(?:jsessionid|phpsessid|sid)=[0-9a-z]{32}|aspsessionid[a-z]{8}=[a-z]{24}|cfid=[^&]+&cftoken=[^&]+)(?:&|$)"
)
_SAFE = "!\"$&'()*+,-./:;<=>?@[\\]^_`{|}~"


@lru_cache(8192)
def _reversed(host: str) -> str:
    name, colon, port = (host, "", "") if host.endswith("]") or ":" not in host else host.rpartition(":")
    return ",".join(reversed(re.sub(r"^www\d*\.", "", name.strip("[].")).split("."))) + colon + port


def _plain(text: str) -> str:
    data = text.encode()
    while (unescaped := unquote_to_bytes(data)) != data:
        data = unescaped
    return quote_from_bytes(data, _SAFE).lower()


def key(url: str) -> str:
    """The URL in the Wayback Machine's sort form."""
    _, _, host, path = url.split("/", 3)
    query = ""
    if _UNUSUAL.search(path):
        path, _, query = path.partition("?")
        path = _PATH_SESSION.sub("", re.sub("//+", "/", _plain(path)).lstrip("/"))
        query = _QUERY_SESSION.sub("", _plain(query))
        query = query and "?" + "&".join(sorted(query.split("&"), key=lambda part: part.split("=", 1)))
    return f"{_reversed(host)})/{path.lower().removesuffix('/')}{query}"


def _posted(request: Request) -> str:
    """A POST's body as the query under which pywb looks for its reply."""
    kind = next((value for name, value in request.headers.items() if name.lower() == "content-type"), "")
    with suppress(ValueError, RecursionError):
        if kind.startswith("application/x-www-form-urlencoded"):
            return unquote_plus(request.body.decode())
        if kind.startswith(("application/json", "text/plain")):
            seen: Counter[str] = Counter()
            fields = []
            for name, value in _leaves(json.loads(request.body)):
                seen[name] += 1
                fields.append((name if seen[name] == 1 else f"{name}.{seen[name]}_", value))
            return urlencode(fields, errors="replace")
    return f"__wb_post_data={b64encode(request.body).decode()}" * bool(request.body)


def _leaves(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for inner, each in value.items() if isinstance(value, dict) else zip(repeat(name), value):
            yield from _leaves(each, inner)
    elif name:
        yield name, value if isinstance(value, str) else json.dumps(value).removesuffix(".0")


def line(page: Page, mime: str, filename: str, offset: int, length: int) -> bytes:
    """Nothing for a 304: pywb would replay it as such, where without it the capture that it confirms is shown.

    Nothing for a login either, whose key would hold the password.
    """
    request, asked, method = page.request, page.url, ""
    if page.status == 304 or (request.method != "GET" and (request.method != "POST" or request.secret)):
        return b""
    if request.method == "POST":
        fields = _posted(request)[:_LONGEST_QUERY]
        asked += f"{'&' if '?' in asked else '?'}__wb_method=POST" + f"&{fields}" * bool(fields)
        method = '"method": "POST", '
    url = page.url.replace("\\", "\\\\").replace('"', '\\"')
    mime, digest = ("warc/revisit", page.link.previous.digest) if page.unchanged else (mime, page.digest)
    return (
        f'{key(asked)} {digits_time(page.started)[:14]} {{"url": "{url}", {method}"mime": "{mime}", "status": '
        f'"{page.status}", "digest": "{digest}", "length": "{length}", "offset": "{offset}", '
        f'"filename": "{filename}"}}\n'
    ).encode()


def write_sorted(parts: Iterable[Path], index: Path) -> None:
    """Sort the lines of `parts` into `index`, in bounded memory."""
    draft = index.with_name(f".{index.name}")
    with ExitStack() as stack:
        runs: list[Iterable[bytes]] = []
        for part in parts:
            with open(part, "rb") as file:
                while lines := file.readlines(_SORTED_AT_ONCE):
                    runs.append(run := stack.enter_context(tempfile.TemporaryFile(dir=part.parent)))
                    run.writelines(sorted(lines))
                    run.seek(0)
        stack.enter_context(open(draft, "wb")).writelines(heapq.merge(*runs))
    draft.replace(index)
