"""The console's files. Its pages may load nothing from elsewhere, and run no script or style written in line."""

import json
import mimetypes
from collections import Counter
from functools import cache
from pathlib import Path

from houfeng.daemon.errors import NotFound
from houfeng.daemon.web.routes import Reply, Routes
from houfeng.reasons import TEXTS

routes = Routes()
STATIC = Path(__file__).resolve().parents[1] / "static"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_TYPES = mimetypes.MimeTypes()  # Python's own table, whatever the machine's says


@routes.get("/map/places.json")
@cache
def place_labels() -> list[tuple[str, str, str | None, int, float, float]]:
    """The map's labels: level, name, English name if any, how many places lie directly in it, longitude, latitude."""
    from houfeng.quake.areas import areas_in, english_names
    from houfeng.text.places import DATA

    rows = [line.split("\t") for line in DATA.read_text("utf-8").splitlines()]
    parts, labels = Counter(row[1] for row in rows), []
    for code, _, level, name, lon, lat, shorts in rows:
        areas = areas_in(name) if level in ("country", "province") else ()
        english = next((each for area in areas for each in english_names(area)), None)
        if lon:
            short = shorts.split()[0].rstrip("?") if shorts and level != "country" else name
            labels.append((level, short, english, parts[code], float(lon), float(lat)))
    return labels


@routes.get("/core/reason-texts.js")
def reason_texts() -> Reply:
    """The English of each reason, as a module."""
    return Reply(f"export const TEXTS = {json.dumps(TEXTS)};".encode(), "text/javascript; charset=utf-8")


@routes.get("/{path}")
def console_file(path: str) -> Reply:
    file = STATIC / (path or "index.html")
    if "\0" in path or len(path) > 200 or not (file.resolve().is_relative_to(STATIC) and file.is_file()):
        raise NotFound(f"there is no page or route /{path}")
    kind = _TYPES.guess_type(file)[0] or "application/octet-stream"
    charset = "; charset=utf-8" if kind.startswith("text/") or kind.endswith("javascript") else ""
    reply = Reply.file(file, kind + charset)
    reply.headers["Content-Security-Policy"] = POLICY
    return reply
