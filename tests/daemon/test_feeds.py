import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from houfeng.daemon.alerts.epicentre import event_of
from houfeng.daemon.alerts.feeds import Quake, read_feed
from houfeng.daemon.settings import Feed, Region
from houfeng.errors import HoufengError
from tests.daemon.quakes import cenc, feature, geojson

WHEN = datetime(2014, 10, 7, 13, 49, 39, tzinfo=UTC)
QUAKEML = b"""<?xml version="1.0" encoding="UTF-8"?>
<q:quakeml xmlns="http://quakeml.org/xmlns/bed/1.2" xmlns:q="http://quakeml.org/xmlns/quakeml/1.2">
<eventParameters publicID="smi:test/list">
 <event publicID="smi:test/event/1">
  <preferredOriginID>smi:test/o2</preferredOriginID><preferredMagnitudeID>smi:test/m2</preferredMagnitudeID>
  <type>earthquake</type><description><text>YUNNAN, CHINA</text></description>
  <origin publicID="smi:test/o1"><time><value>2014-10-07T13:49:30Z</value></time>
   <latitude><value>20</value></latitude><longitude><value>90</value></longitude></origin>
  <origin publicID="smi:test/o2"><time><value>2014-10-07T13:49:39.0000</value></time>
   <latitude><value>23.39</value></latitude><longitude><value>100.49</value></longitude>
   <depth><value>8500</value></depth></origin>
  <magnitude publicID="smi:test/m1"><mag><value>5.0</value></mag></magnitude>
  <magnitude publicID="smi:test/m2"><mag><value>6.6</value></mag></magnitude>
 </event>
 <event publicID="smi:test/event/2"><type>not existing</type></event>
</eventParameters></q:quakeml>"""
TEXT = (
    b"#EventID | Time | Latitude | Longitude | Depth/km | Author | Catalog | Contributor | ContributorID | MagType"
    b" | Magnitude | MagAuthor | EventLocationName\r\n"
    b"smi:test/event/1|2014-10-07T13:49:39|23.39|100.49|8.5|a|b|c|d|Ms|6.6|e|YUNNAN, CHINA\r\n"
    b"2|2014-10-07T14:00:00|23|100|0|a|b|c|d|ML|6.1|e|A QUARRY|quarry blast\r\n"
    b"3|2014-10-07T14:00:00|23|100|0|a|b|c|d||||NO MAGNITUDE YET\r\n"
)
GEOJSON = geojson(
    feature("smi:test/event/1", 6.6, WHEN.timestamp(), place="YUNNAN, CHINA"),
    feature("b", None),
    feature("c", 7, type="explosion"),
    feature("d", 7, status="deleted"),
    {"type": "Feature", "properties": {"mag": 7}, "geometry": None},
)


def emsc(identity, kind):
    about = {"time": "2014-10-07T13:49:39.0Z", "flynn_region": "YUNNAN, CHINA", "depth": 8.5, "mag": 6.6}
    geometry = {"type": "Point", "coordinates": [100.49, 23.39, -8.5]}
    return {"type": "Feature", "id": identity, "geometry": geometry, "properties": about | {"evtype": kind}}


EMSC = geojson(emsc("smi:test/event/1", "ke"), emsc("b", "kn"), emsc("c", "sm"))
CENC = [cenc("CC1", 6.6, WHEN.timestamp()), cenc("CC2", 3.1, 0, "陕西榆林市神木市（塌陷）"), cenc("CC3", "", 0)]
RELAYED = {
    "No1": {"type": "reviewed", "EventID": "CC1", "time": "2014-10-07 21:49:39", "location": "云南普洱市景谷县"}
    | {"magnitude": "6.6", "depth": "8.5", "latitude": "23.39", "longitude": "100.49"},
    "md5": "0",
}
ALL = [GEOJSON, EMSC, QUAKEML, TEXT, json.dumps(CENC).encode()]


@pytest.mark.parametrize("data", ALL[:4], ids=["usgs", "emsc", "quakeml", "text"])
def test_each_format_gives_the_same_quake(data):
    assert read_feed(data) == [Quake(["smi:test/event/1"], WHEN, 23.39, 100.49, 6.6, "YUNNAN, CHINA", 8.5)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(("wrap", "document"), [("%s", CENC), ("(%s)", {"shuju": CENC}), ("%s", RELAYED)])
def test_cencs_lists_are_in_beijing_time_and_name_the_place(wrap, document, encoding):
    [quake] = read_feed((wrap % json.dumps(document, ensure_ascii=False)).encode(encoding))
    assert quake == Quake(["CC1"], WHEN, 23.39, 100.49, 6.6, "云南普洱市景谷县", 8.5)
    assert event_of(quake).items() >= {"place": "云南普洱市景谷县", "depth": 8.5, "latitude": 23.39}.items()


def test_cencs_automatic_and_reviewed_solutions_are_one_quake():
    entries = [cenc("auto", 6.8, 1001, AUTO_FLAG="A"), cenc("final", 6.6, 1000), cenc("new", 5, 2000, AUTO_FLAG="A")]
    quakes = read_feed(json.dumps(entries).encode())
    assert [(quake.ids, quake.magnitude) for quake in quakes] == [(["final", "auto"], 6.6), (["new"], 5)]


@pytest.mark.parametrize("kind", ["unknown", "null", None, "", "Earthquake", "other event", "uk", "se", "a new word"])
def test_a_type_that_is_not_on_the_list_counts(kind):
    assert read_feed(geojson(feature("a", 7, type=kind)))
    assert read_feed(geojson(emsc("a", kind)))
    assert read_feed(QUAKEML.replace(b">earthquake<", f">{kind}<".encode()))
    assert len(read_feed(TEXT.replace(b"quarry blast", str(kind).encode()))) == 2


@pytest.mark.parametrize("kind", ["nuclear explosion", "quarry_blast", "Rock Burst", "mine collapse", "ice quake"])
def test_a_type_on_the_list_is_refused(kind):
    assert read_feed(geojson(feature("a", 7, type=kind))) == []


def test_the_default_magnitude_lets_jishishan_through():
    feeds = [Feed("", ""), Feed("", "", region=Region(73, 18, 135, 54)), Feed("", "", min_magnitude=0)]
    assert [feed.threshold for feed in feeds] == [5.5, 5.0, 0]


def test_no_data_is_no_quakes():
    assert read_feed(b"") == read_feed(geojson()) == []


@pytest.mark.parametrize("data", [b"<html>Sign in</html>", b"Error 400: bad request", b'{"error": 1}', GEOJSON[:90]])
def test_what_is_no_feed_is_an_error_not_a_quiet_day(data):
    with pytest.raises(HoufengError, match="not GeoJSON"):
        read_feed(data)


@given(st.sampled_from(ALL), st.integers(0, 1000), st.integers(0, 12), st.binary(max_size=6))
def test_damaged_feeds_never_crash(data, at, cut, noise):
    with suppress(HoufengError):
        assert all(abs(quake.lat) <= 90 for quake in read_feed(data[:at] + noise + data[at + cut :]))


@given(st.sampled_from(["mag", "time", "ids", "type", "place"]), st.none() | st.text() | st.floats() | st.integers())
def test_one_odd_entry_hides_no_other(key, value):
    column = {"mag": "M", "time": "O_TIME", "ids": "NEW_DID", "type": "EPI_DEPTH", "place": "LOCATION_C"}[key]
    listed = [cenc("odd", 7, 0) | {column: value}, cenc("good", 7, 100)]
    assert read_feed(json.dumps(listed).encode())[-1].ids == ["good"]
    odd = feature("odd", 7)
    odd["properties"][key] = value
    feed = json.dumps({"type": "FeatureCollection", "features": [odd, feature("good", 7)]})
    assert read_feed(feed.encode())[-1].ids == ["good"]


def test_an_event_is_named_as_the_news_will_name_it():
    event = event_of(Quake(["us1"], WHEN, 23.39, 100.49, 6.64, "23 km WSW of Weiyuan, China"))
    assert event["place"].startswith("云南省普洱市景谷")
    assert (event["time"], event["magnitude"], event["aliases"][0]) == ("2014-10-07T21:49:39+08:00", 6.6, "Weiyuan")
    at_sea = event_of(Quake(["us2"], WHEN, -30.0, -177.5, 7.0, "KERMADEC ISLANDS REGION"))
    assert at_sea["place"] == "Kermadec Islands"


def test_a_region_may_cross_the_date_line():
    pacific = Region(west=170, east=-170, south=-40, north=0)
    assert [pacific.contains(lon, -20) for lon in (175, -175, 0)] == [True, True, False]
