"""Earthquake feeds: CENC's JSON, the GeoJSON of USGS and EMSC, and an FDSN event service's QuakeML or text."""

import json
import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from typing import Any

import msgspec
from lxml import etree

from houfeng.errors import HoufengError
from houfeng.text.decode import decode

MAX_SIZE = 32_000_000  # a month of all the world's quakes is about 8 MB of GeoJSON
BEIJING = timezone(timedelta(hours=8))
SAME_SECONDS, SAME_KM = 16, 100  # two agencies' solutions for one quake lie this close

# A type that is not listed here, or none, counts as a quake: a first solution is often `unknown`.
_NO_QUAKE = re.compile(
    r"not.existing|explosion|blast|quarry|collapse|burst|crash|slide|avalanche|boom|sonic|acoustic|thunder|meteor|"
    r"ice.?quake|eruption|road.cut|levee|atmospheric|noise|exercise|"  # QuakeML's words, and those of USGS
    r"^[ks][rmhxn]$|^ls$"  # EMSC's codes: known or suspected rock bursts and explosions, and landslides
)
_NO_QUAKE_IN_NAME = re.compile(r"[(（][^)）]*(?:爆|塌陷|矿震|非天然|演练|测试)")  # CENC writes the type after the place
_CALLBACK = re.compile(r"\A[\w$.]*\((.*)\);?\Z", re.S)  # CENC's search wraps its JSON in brackets


class Quake(msgspec.Struct):
    ids: list[str]  # the preferred one first; the preference can change from one revision to the next
    time: datetime
    lat: float
    lon: float
    magnitude: float
    place: str
    depth: float | None = None  # in kilometres

    def __post_init__(self) -> None:
        if not (self.ids and abs(self.lat) <= 90 and abs(self.lon) <= 360 and abs(self.magnitude) <= 10):
            raise ValueError("no id, or a number out of range")
        self.lon = self.lon if abs(self.lon) <= 180 else self.lon - math.copysign(360, self.lon)
        self.time = self.time.astimezone(UTC) if self.time.tzinfo else self.time.replace(tzinfo=UTC)

    def distance(self, lon: float, lat: float) -> float:
        """In kilometres, along the ground."""
        a, b, across = math.radians(self.lat), math.radians(lat), math.radians(self.lon - lon)
        cosine = math.sin(a) * math.sin(b) + math.cos(a) * math.cos(b) * math.cos(across)
        return 6371 * math.acos(max(-1, min(1, cosine)))

    def coincides(self, other: "Quake") -> bool:
        apart = abs((self.time - other.time).total_seconds())
        return apart <= SAME_SECONDS and self.distance(other.lon, other.lat) <= SAME_KM


def read_feed(data: bytes) -> list[Quake]:
    """The earthquakes in a reply. Entries that have no magnitude yet, were deleted, or are no quakes are left out."""
    text = _CALLBACK.sub(r"\1", decode(data)[1].strip())
    try:
        if text.startswith(("{", "[")):
            return _json(json.loads(text))
        if text.startswith("<"):
            root = etree.fromstring(data.strip(), etree.XMLParser(resolve_entities=False, no_network=True))
            if etree.QName(root).localname != "quakeml":
                raise ValueError(f"its root is <{etree.QName(root).localname}>")
            return _each(_event, root.iterfind("{*}eventParameters/{*}event"))
        return _each(_row, _rows(text))
    except (ValueError, KeyError, TypeError, RecursionError, etree.XMLSyntaxError) as error:
        raise HoufengError(f"the reply is not GeoJSON, CENC's JSON, QuakeML or FDSN text: {error}") from None


def _json(document: Any) -> list[Quake]:
    if isinstance(document, list):
        return _cenc(document)
    if "features" in document or document.get("type") == "Feature":
        return _each(_feature, list(document.get("features", [document])))
    if "shuju" in document:
        return _cenc(list(document["shuju"]))
    if numbered := [entry for key, entry in document.items() if re.fullmatch(r"No\d+", key)]:
        return _cenc(numbered)
    raise ValueError("it holds no list of earthquakes")


def _each(read: Callable[[Any], Quake | None], entries: Iterable[Any]) -> list[Quake]:
    """One broken entry must not hide the others; but if all are broken, so is the feed."""
    quakes, faults = [], []
    for entry in entries:
        try:
            quakes.append(read(entry))
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, OSError) as error:
            faults.append(error)
    if faults and not quakes:
        raise ValueError(f"no entry can be read ({faults[0]!r})")
    return [quake for quake in quakes if quake]


def _is_refused(kind: object) -> bool:
    return bool(_NO_QUAKE.search(str(kind).strip().lower()))


def _depth(value: Any, per_km: int = 1) -> float | None:
    """A quake whose depth cannot be read is still a quake."""
    with suppress(TypeError, ValueError, OverflowError):
        if -10 <= (depth := float(value) / per_km) <= 1000:
            return round(depth, 1)
    return None


def _feature(feature: dict[str, Any]) -> Quake | None:
    """USGS counts time in milliseconds. EMSC writes it out, and has the depth among the properties."""
    about = feature["properties"]
    if about["mag"] is None or about.get("status") == "deleted" or _is_refused(about.get("type", about.get("evtype"))):
        return None
    lon, lat, *below = feature["geometry"]["coordinates"]
    ids = [str(feature.get("id") or about["unid"]), *filter(None, (about.get("ids") or "").split(","))]
    time = about["time"]
    when = datetime.fromisoformat(time) if isinstance(time, str) else datetime.fromtimestamp(time / 1000, UTC)
    place = str(about.get("place") or about.get("flynn_region") or "")
    depth = _depth(about.get("depth", below[0] if below else None))
    return Quake(list(dict.fromkeys(ids)), when, float(lat), float(lon), float(about["mag"]), place, depth)


def _cenc(entries: list[Any]) -> list[Quake]:
    """An automatic solution may stand beside the reviewed one, under another id. They are one quake."""
    automatic: list[Quake] = []

    def read(entry: dict[str, Any]) -> Quake | None:
        quake = _cenc_entry(entry)
        if quake and (entry.get("AUTO_FLAG") == "A" or entry.get("type") == "automatic"):
            automatic.append(quake)
            return None
        return quake

    reviewed = _each(read, entries)
    alone = []
    for first in automatic:
        if final := next(filter(first.coincides, reviewed), None):
            final.ids = list(dict.fromkeys(final.ids + first.ids))
        else:
            alone.append(first)
    return reviewed + alone


def _cenc_entry(entry: dict[str, Any]) -> Quake | None:
    """The catalogue's own column names, or the plain words that newer lists and relays use. Times are Beijing's."""

    def column(*names: str) -> Any:
        return next((entry[name] for name in names if entry.get(name) not in (None, "")), None)

    when = datetime.fromisoformat(column("O_TIME", "time").strip())
    lat, lon = float(column("EPI_LAT", "latitude")), float(column("EPI_LON", "longitude"))
    place, magnitude = str(column("LOCATION_C", "placeName", "location") or "").strip(), column("M", "magnitude")
    if magnitude is None or _NO_QUAKE_IN_NAME.search(place):
        return None
    identity = str(column("NEW_DID", "CATA_ID", "EventID", "id") or f"{when:%Y%m%d%H%M%S}")
    when = when if when.tzinfo else when.replace(tzinfo=BEIJING)
    return Quake([identity], when, lat, lon, float(magnitude), place, _depth(column("EPI_DEPTH", "depth")))


def _event(event: Any) -> Quake | None:
    def preferred(tag: str) -> Any:
        wanted = event.findtext(f"{{*}}preferred{tag.title()}ID", "").strip()
        return max(event.iterfind(f"{{*}}{tag}"), key=lambda one: one.get("publicID") == wanted, default=None)

    origin, magnitude = preferred("origin"), preferred("magnitude")
    if magnitude is None or _is_refused(event.findtext("{*}type")):
        return None
    when, lat, lon = (origin.findtext(f"{{*}}{tag}/{{*}}value").strip() for tag in ("time", "latitude", "longitude"))
    size, place = magnitude.findtext("{*}mag/{*}value"), event.findtext("{*}description/{*}text", "").strip()
    ids, depth = [event.attrib["publicID"]], _depth(origin.findtext("{*}depth/{*}value"), per_km=1000)
    return Quake(ids, datetime.fromisoformat(when), float(lat), float(lon), float(size), place, depth)


def _rows(text: str) -> list[list[str]]:
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith(("#", "EventID"))]
    return [[cell.strip() for cell in line.split("|")] for line in lines]


def _row(cells: list[str]) -> Quake | None:
    """Thirteen fixed columns. Some services add the event's type as a fourteenth."""
    identity, when, lat, lon, depth, _, _, _, _, _, size, _, place, *more = cells
    if not size or any(map(_is_refused, more[:1])):
        return None
    return Quake([identity], datetime.fromisoformat(when), float(lat), float(lon), float(size), place, _depth(depth))
