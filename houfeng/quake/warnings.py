"""What a reader must know of a job that follows an event: that it finds nothing, or that its sources are down."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal
from urllib.parse import urlsplit

from msgspec import Struct

Code = Literal["nothing_found", "sources_down", "all_sources_down"]
_NAMED = 5  # sites in a warning's text
_TEXTS: dict[Code, dict[str, str]] = {
    "nothing_found": {
        "en": "No report on this earthquake has been found. Check its time, place and magnitude, and the sources.",
        "zh": "尚未找到本次地震的任何报道。请核对发震时间、地点、震级和信息源。",
    },
    "sources_down": {
        "en": "Some sources could not be read in the last round, so reports may be missing: {sites}",
        "zh": "上一轮有部分信息源无法读取，报道可能不全：{sites}",
    },
    "all_sources_down": {
        "en": "No source could be read in the last round, so the figures may be out of date: {sites}",
        "zh": "上一轮所有信息源均无法读取，数字可能已过时：{sites}",
    },
}


class JobWarning(Struct, frozen=True):
    code: Code
    sources: tuple[str, ...] = ()  # the URLs that could not be read

    def text(self, language: str = "en") -> str:
        sites = list(dict.fromkeys(urlsplit(url).netloc for url in self.sources))
        named = ("、" if language == "zh" else ", ").join(sites[:_NAMED]) + "…" * (len(sites) > _NAMED)
        return _TEXTS[self.code][language].format(sites=named).rstrip(":： ")


def job_warnings(rounds: Sequence[Mapping[str, Any]], articles: int) -> list[JobWarning]:
    """As of the last closed round. `articles` is how many reports the briefing holds."""
    if not rounds:
        return []
    last, found = rounds[-1], []
    if last.get("reachable", 0) < last.get("sources", 0):
        found.append(JobWarning("sources_down" if last["reachable"] else "all_sources_down", (*last.get("down", ()),)))
    if not articles:
        found.append(JobWarning("nothing_found"))
    return found
