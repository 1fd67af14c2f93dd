"""From a feed's entry to an order's `event`, in the words that the news will use."""

import re
from typing import Any

from houfeng.daemon.alerts.feeds import BEIJING, Quake
from houfeng.text.keywords import CHINESE
from houfeng.text.places import Place, all_places

MAX_DISTANCE = 150.0  # km; further from any known seat, the feed's own label is the place
_BEARING = re.compile(r"^\d+ ?km [NESW]{1,3} of |^(near|off) (the )?([\w.]+ )?coast of | region$", re.I)


def is_named_in_chinese(quake: Quake) -> bool:
    """Then the name is CENC's, which the Chinese news repeats together with its magnitude."""
    return bool(CHINESE.search(quake.place))


def event_of(quake: Quake) -> dict[str, Any]:
    place, aliases, is_beijing_time = (
        (quake.place.removesuffix("附近"), [], True) if is_named_in_chinese(quake) else _by_position(quake)
    )
    return {
        "time": (quake.time.astimezone(BEIJING) if is_beijing_time else quake.time).isoformat(timespec="seconds"),
        "place": place,
        "magnitude": round(quake.magnitude, 1),
        **({} if quake.depth is None else {"depth": quake.depth}),
        "latitude": round(quake.lat, 3),
        "longitude": round(quake.lon, 3),
        "id": quake.ids[0],
        "aliases": aliases,
    }


def _by_position(quake: Quake) -> tuple[str, list[str], bool]:
    """A place, its aliases, and whether it is in China.

    The gazetteer has seats, not borders, so the counties that are about as near become aliases.
    """
    label = quake.place.title() if quake.place.isupper() else quake.place
    names = [name for part in label.split(",") if (name := _BEARING.sub("", part.strip())) not in ("", "China")]
    if not (near := _nearest(quake)):
        return ", ".join(names) or f"{quake.lat:.1f}, {quake.lon:.1f}", names, False
    return near[0].full_name, names + [one.short for one in near[1:]], near[0].country.code == "CN"


def _nearest(quake: Quake) -> list[Place]:
    seats = (one for one in all_places() if one.precision in ("county", "city"))
    away = {one: quake.distance(one.lon, one.lat) for one in seats}
    best = sorted(away, key=lambda one: (away[one], one.code))[:3]
    return [one for one in best if away[one] <= min(MAX_DISTANCE, away[best[0]] * 1.5 + 10)]
