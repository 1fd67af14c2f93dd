import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.findings.features import grouped
from houfeng.findings.index import FindingsIndex
from houfeng.findings.marks import append_mark
from houfeng.text.places import lookup
from tests.findings.conftest import Job
from tests.findings.test_export import export
from tests.findings.test_index import ids

CITIES = ["徐州", "南宁", "长春", "绵阳", "宜昌", "湛江", "酒泉", "温州", "烟台", "丽江"]


def report(identity, place, stage="completed", day="2024-03-01", name="机场路", **more):
    change = {"match": True, "feature": "road", "stage": stage, "name": name, "date": day} | lookup(place)[
        0
    ].as_record()
    told = {"id": identity, "url": f"http://news.test/{identity}", "title": f"{place}{name}", "published": day}
    return told | {"geo_change": change | more}


def mark(job, identity, right=None, **more):
    append_mark(job.path / "labels.jsonl", {"id": identity, "right": right, **more})


@pytest.mark.parametrize(
    ("asked", "found"), [("", "ac"), ("kept", "ac"), ("all", "abc"), ("right", "a"), ("wrong", "b"), ("unmarked", "c")]
)
def test_a_finding_marked_wrong_is_left_out_unless_asked_for(job, asked, found):
    for identity, right in [("a", False), ("a", True), ("b", False), ("c", True), ("c", None)]:
        mark(job, identity, right)
    assert ids(job, mark=asked) == found
    assert FindingsIndex(job).search(mark=asked).counts["mark"] == {"right": 1, "wrong": 1, "unmarked": 1}


def test_exports_have_the_mark(job):
    mark(job, "a", True)
    mark(job, "b", False)
    assert {row["id"]: row["mark"] for row in export(job, "out.csv")} == {"a": "right", "c": ""}
    features = export(job, "out.geojson", "--mark", "all")["features"]
    assert {one["properties"]["id"]: one["properties"]["mark"] for one in features} == {"a": "right", "b": "wrong"}


def test_a_run_reads_the_marks_that_the_released_daemon_left_in_its_job(tmp_path):
    run = Job(tmp_path / "20270102093000")
    run.create()
    run.add(report("a", "徐州"), report("b", "南宁"))
    line = {
        "id": "a",
        "url": "http://news.test/a",
        "title": "徐州机场路",
        "right": False,
        "time": "2027-01-02T09:40:00Z",
    }
    (tmp_path / "labels.jsonl").write_text(json.dumps(line) + '\n{"id": "b", "ri')
    assert ids(run) == "b"


def test_a_correction_is_what_filters_and_exports_see(job):
    mark(job, "a", name="青白快速路", place=lookup("平武县")[0].as_record())
    assert (ids(job, place="四川绵阳"), ids(job, place="成都")) == ("a", "b")
    change = FindingsIndex(job).get("a")["geo_change"]
    assert (change["name"], change["corrected"]) == ("青白快速路", ["name", "place"])
    assert change["coordinates"] == lookup("平武县")[0].as_record()["coordinates"]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        *[
            ("四川绵阳", "a"),
            ("四川省平武县", "a"),
            ("景谷县", "b"),
            ("甘孜州", "c"),
            ("Sichuan", "acd"),
            ("綿陽", "a"),
        ],
        *[("四川 绵阳", "a"), ("傣族", "b"), ("成都", "d"), ("重庆", "d"), ("云南绵阳", "")],
    ],
)
def test_a_place_is_found_however_it_is_written(new_job, typed, found):
    job = new_job()
    ends = [lookup(city)[0].as_record() for city in ("成都", "重庆")]
    job.add(report("a", "平武"), report("b", "景谷"), report("c", "泸定"), report("d", "重庆", ends=ends))
    assert ids(job, place=typed) == found


def test_dates_may_go_by_the_change(new_job):
    job = new_job()
    job.add(
        report("a", "徐州", date="2023-12-28"),
        report("b", "南宁", date="2024-01"),
        report("c", "长春", "planned", date="2026"),
    )
    assert ids(job, since="2024-03-01") == "abc"
    assert ids(job, since="2024-03-01", dated="event") == "c"
    assert ids(job, since="2023-12-29", until="2024-01-15", dated="event") == "b"
    assert ids(job, sort="newest", dated="event") == "cba"


def test_reposts_are_hidden_without_the_duplicates_processor(new_job):
    job = new_job()
    job.add(report("a", "徐州"), report("b", "徐州"), report("c", "徐州", "started", "2022-01-01"), report("d", "南宁"))
    job.add(*({"id": name, "text": "井水发浑。" * 30, "published": "2024-01-01"} for name in "ef"))
    assert ids(job, duplicates=False) == "acde"
    mark(job, "a", False)
    assert ids(job, duplicates=False) == "bcde"


STEPS = [("planned", "2021-05-01"), ("started", "2022-01-01"), ("completed", "2024-03-01"), ("completed", "2024-03-01")]
REPORTS = [report(f"{city}{n}", city, *step) for city in CITIES for n, step in enumerate(STEPS)]


@settings(max_examples=10)
@given(st.permutations(REPORTS))
def test_namesakes_in_ten_cities_are_ten_entries_in_any_order(reports):
    features = list(grouped(reports))
    assert sorted(one["geo_change"]["place"] for one in features) == sorted(lookup(c)[0].full_name for c in CITIES)
    for one in features:
        assert [(step["stage"], step["date"]) for step in one["history"]] == STEPS[:3]
        assert one["published"] == "2024-03-01"
        assert (one["geo_change"]["stage"], one["reports"], len(one["urls"])) == ("completed", 4, 4)


@pytest.fixture
def cities(new_job):
    job = new_job()
    ends = [lookup(city)[0].as_record() for city in ("成都", "重庆")]
    job.add(*REPORTS, report("x", "成都", name="成渝高速", ends=ends) | {"title": '=1+1,"通车"\n二行'})
    mark(job, "徐州0", True)
    return job


@pytest.mark.skipif(not shutil.which("ogrinfo"), reason="needs GDAL's ogrinfo")
def test_gdal_reads_the_geojson(cities):
    export(cities, "out.geojson", "--group")
    said = subprocess.run(["ogrinfo", "-al", cities.path / "out.geojson"], capture_output=True, text=True, check=True)
    assert not said.stderr
    lon, lat = lookup("徐州")[0].as_record()["coordinates"]
    for part in ("Feature Count: 11", "Geometry: Point", "mark (String) = right", f"POINT ({lon:g} {lat:g})"):
        assert part in said.stdout
    assert "geo_change.to.place (String) = 重庆市" in said.stdout
    assert "history (String) = 2021-05-01 planned http://news.test/徐州0\n2022-01-01 started" in said.stdout


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_reads_the_csv(cities, tmp_path):
    from lxml import etree

    rows = export(cities, "out.csv", "--group")
    command = ["soffice", f"-env:UserInstallation={tmp_path.as_uri()}", "--headless", "--convert-to", "fods"]
    command.append("--infilter=CSV:44,34,76")  # comma, quote, UTF-8: with no import dialog it ignores the BOM
    subprocess.run([*command, "--outdir", tmp_path, cities.path / "out.csv"], capture_output=True, check=True)
    if not (tmp_path / "out.fods").exists():
        pytest.skip("this LibreOffice has no Calc")
    sheet = etree.parse(tmp_path / "out.fods")
    titles = ["\n".join(p.text for p in row[0]) for row in sheet.iter("{*}table-row")]
    assert titles == ["title", *(row["title"] for row in rows)] and len(rows) == 11
    assert not sheet.xpath("//@*[local-name() = 'formula']")


def test_the_index_suits_shared_storage_and_replaces_the_released_one(job):
    (job.state / "findings-1.sqlite").write_bytes(b"")
    FindingsIndex(job).refresh()
    (path,) = job.state.glob("*.sqlite*")
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("delete",)
