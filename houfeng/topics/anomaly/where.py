"""Where a phenomenon was seen, which need not be where the quake was."""

import re
from typing import Any

from houfeng.text.places import Place, find_places, locate
from houfeng.text.words import fold

READ = 2000  # characters of the text
_QUAKE = re.compile(
    r"[省市县区州]?(?:附近|海域|外海)?(?:发生|连续|的)?(?:[\d.]+级)?(?:大?地震|强震)(?![云鱼光局台部专])"
)
_NAME = r"(?:(?![的在于位到从一某该本各多个全这那些名有和与及是]|附近|当地)[\u4e00-\u9fff])"
_LOCALITY = re.compile(
    rf"[省市县区旗]?的?({_NAME}{{1,5}}?(?:镇|乡(?![村间镇亲下])|街道))?({_NAME}{{1,4}}?(?:村(?![民庄里道口子头中])|社区))?"
)


def seen_at(title: str, told: str, text: str) -> dict[str, Any]:
    """`place`, its point, and the `locality` in it: a township or a village. `told` is what tells of the sighting."""
    title, told, text = fold(title), fold(told), fold(text[:READ])
    told = "" if told == title else told
    place = locate(title, told) or locate("", text)
    if (sighting := (_without_epicentres(title), _without_epicentres(told))) != (title, told):
        place = locate(*sighting, near=place) or place
    if place is None:
        return {"place": None}
    finer = locate(place.full_name, _without_epicentres(text)) if text else None
    place = finer if finer and place.contains(finer) else place
    return place.as_record() | {"locality": _locality(f"{told}\n{title}\n{text}", place)}


def _without_epicentres(text: str) -> str:
    """Without the address that names a quake: the 四川泸定 of 四川泸定6.8级地震."""
    start = -1
    for mention in reversed(find_places(text) if _QUAKE.search(text) else []):
        if mention.end == start or _QUAKE.match(text, mention.end):
            start = mention.start
            text = text[:start] + " " * (mention.end - start) + text[mention.end :]
    return text


def _locality(text: str, place: Place) -> str | None:
    if not re.search("[镇乡村]|街道|社区", text):
        return None
    after = (_LOCALITY.match(text, mention.end) for mention in find_places(text, place) if mention.place is place)
    return max(("".join(match.groups("")) for match in after if match), key=len, default="") or None
