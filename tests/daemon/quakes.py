"""Entries of earthquake feeds."""

import json
import time
from datetime import datetime, timedelta, timezone


def feature(identity, magnitude, when=None, at=(100.49, 23.39), **more):
    about = {
        "mag": magnitude,
        "place": "23 km WSW of Weiyuan, China",
        "time": int((when or time.time()) * 1000),
        "ids": f",{identity},",
        "status": "reviewed",
        "type": "earthquake",
    }
    geometry = {"type": "Point", "coordinates": [*at, 8.5]}
    return {"type": "Feature", "id": identity, "properties": about | more, "geometry": geometry}


def cenc(identity, magnitude, when, place="云南普洱市景谷县", at=(100.49, 23.39), **more):
    time = f"{datetime.fromtimestamp(when, timezone(timedelta(hours=8))):%Y-%m-%d %H:%M:%S}"
    where = {"EPI_LON": str(at[0]), "EPI_LAT": str(at[1]), "EPI_DEPTH": 8.5, "LOCATION_C": place}
    return {"id": "48211", "NEW_DID": identity, "AUTO_FLAG": "M", "O_TIME": time, "M": str(magnitude), **where} | more


def geojson(*features):
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()
