"""The parts of a stream: HLS playlists and DASH manifests."""

import re
from collections.abc import Iterator
from itertools import count, islice
from math import ceil
from typing import Any

from houfeng.processors.extract.feeds import parse_xml
from houfeng.scope.urls import resolve

MOST_SEGMENTS = 50_000
_HLS = re.compile(r'^(?:#EXT[^\n]*?[:,]URI="([^"\n]+)"|[ \t]*([^#\s][^\r\n]*))', re.M)
_FIELD = re.compile(r"\$(\w*)(?:%0(\d)d)?\$")
_DURATION = re.compile(r"P(?:0+Y)?(?:0+M)?(?:(\d{1,4})D)?T?(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,9}(?:\.\d+)?)S)?")


def hls(playlist: str) -> list[str]:
    return [quoted or line.strip() for quoted, line in _HLS.findall(playlist.lstrip("\ufeff"))]


def dash(manifest: str, url: str) -> list[str]:
    if (root := parse_xml(manifest)) is None:
        return []
    parts = (part for each in root.iter("{*}Representation") for part in _parts(each, url))
    return list(islice(parts, MOST_SEGMENTS))


def _parts(representation: Any, base: str) -> Iterator[str]:
    levels = [*reversed(list(representation.iterancestors())), representation]
    template: dict[str, str] = {}
    timeline, seconds = None, 0.0
    for level in levels:
        base = resolve(base, (level.findtext("{*}BaseURL") or "").strip()) or base
        seconds = _seconds(level.get("duration") or level.get("mediaPresentationDuration") or "") or seconds
        if (own := level.find("{*}SegmentTemplate")) is not None:
            template |= own.attrib
            timeline = own.findall("{*}SegmentTimeline/{*}S") or timeline
    names = [each.get("media") or each.get("sourceURL") for each in representation.iterfind("{*}SegmentList/*")]
    values = {
        "": "$",
        "RepresentationID": representation.get("id", ""),
        "Bandwidth": representation.get("bandwidth", ""),
    }
    if "initialization" in template:
        names.append(_filled(template["initialization"], values))
    if "media" in template:
        numbered = zip(count(_number(template, "startNumber", 1)), _times(template, timeline, seconds), strict=False)
        for number, time in islice(numbered, MOST_SEGMENTS):
            names.append(_filled(template["media"], values | {"Number": str(number), "Time": str(time)}))
    yield from filter(None, (resolve(base, name) for name in list(filter(None, names)) or [""]))


def _times(template: dict[str, str], timeline: list[Any] | None, seconds: float) -> Iterator[int]:
    """When each segment starts."""
    time, end = 0, seconds * _number(template, "timescale", 1)
    for run in timeline or [{"d": template.get("duration", "0"), "r": "-1"}]:
        time, length, repeats = _number(run, "t", time), _number(run, "d", 0), _number(run, "r", 0)
        for _ in range(repeats + 1 if repeats >= 0 else ceil((end - time) / length) if length > 0 else 0):
            yield time
            time += length


def _number(attributes: Any, name: str, default: int) -> int:
    value = attributes.get(name, "")
    return int(value) if re.fullmatch(r"-?[0-9]{1,20}", value) else default


def _seconds(duration: str) -> float:
    parts = found.groups("0") if (found := _DURATION.fullmatch(duration)) else "0000"
    return sum(float(part) * unit for part, unit in zip(parts, (86400, 3600, 60, 1), strict=True))


def _filled(template: str, values: dict[str, str]) -> str:
    return _FIELD.sub(lambda field: values.get(field[1], "").zfill(int(field[2] or 0)), template)
