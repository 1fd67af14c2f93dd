import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from houfeng.errors import HoufengError
from houfeng.inputs import files
from houfeng.inputs.tables import parse_table, read_table

FIRST, SECOND = "青白公路改建工程今天建成通车", '县政府召开"重点项目"调度会议, 部署工作'
ROWS = [{"title": FIRST, "label": "1"}, {"title": SECOND, "label": "0"}]
QUOTED = '"' + SECOND.replace('"', '""') + '"'
CSV = f"title,label\n{FIRST},1\n{QUOTED},0\n"
SAVED = {
    "plain": CSV.encode(),
    "Excel's UTF-8": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "Chinese Windows": CSV.replace("title,label", "标题,标签").encode("gbk"),
    "Excel's Unicode text": f"Title\tLabel\r\n{FIRST}\t1\r\n{QUOTED}\t0\r\n".encode("utf-16"),
    "tabs, never quoted": f"id\tlabel\ttitle\na\t1\t{FIRST}\nb\t0\t{SECOND}".encode(),
    "semicolons": f"sep=;\nHeadline ;LABEL (0/1);\n{FIRST};1;\n;;\n{QUOTED};0;\n".encode(),
    "a title above": f"Labelled titles,\n\n{CSV}\n,\n".encode(),
    "two files joined": f"title,label\n{FIRST},1\n\ufefftitle,label\n{QUOTED},0\n".encode(),
    "gzip": gzip.compress(CSV.encode(), mtime=0),
    "JSONL": "\n\n".join(json.dumps({key.upper(): value for key, value in row.items()}) for row in ROWS).encode(),
    "a JSON list": json.dumps(ROWS, indent=2).encode(),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
}


def read(tmp_path, data):
    (tmp_path / "table").write_bytes(data if isinstance(data, bytes) else data.encode())
    return list(read_table(tmp_path / "table", ["title", "label"]))


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name):
    assert read(tmp_path, SAVED[name]) == ROWS


def test_quotes_are_text_in_a_file_that_never_quotes(tmp_path):
    titles = ['"Open" at last', '"Never closed', "plain", 'ends so"', '"Whole"']
    rows = read(tmp_path, "title\tlabel\n" + "".join(f"{title}\t1\n" for title in titles))
    assert [row["title"] for row in rows] == titles


@pytest.mark.parametrize("mark", ",\t")
def test_rows_know_their_lines(tmp_path, mark):
    rows = read(tmp_path, 'title,label\n"two\nlines",1\n\nlast,0\n'.replace(",", mark))
    assert [(row.line, row["title"]) for row in rows] == [(2, "two\nlines"), (5, "last")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("title,grade\na,1", "line 1: no column is named label; found: title, grade"),
        ("a,1\nb,0", "Add a header row"),
        ("title,label,Title\na,1,b", "two columns are named title"),
        ("title,label\na, b,1", "line 2: 3 cells under 2 column names"),
        ('title,label\na,1\n"b,0\nc,1', "line 3: a quote is not closed"),
        ('{"title": "a", "label": 1}\n{"title": "b", "label": 1\n{"title": "c"}', "line 2: JSON is malformed"),
        ('{"title": "a", "label": 1}\n{"title": "b', "line 2: the JSON that starts here is not complete"),
        ('{"title":' + "[" * 100_000, "line 1"),
        (b"PK\x03\x04xl/", "save a workbook as CSV"),
        ("title,label\n".encode("utf-16-le"), "NUL bytes"),
        (gzip.compress(CSV.encode(), mtime=0)[:-12], "cannot read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named(tmp_path, data, message):
    with pytest.raises(HoufengError, match=message):
        read(tmp_path, data)


def test_an_endless_line_is_refused(tmp_path):
    with pytest.raises(HoufengError, match="line 2: longer than the limit"):
        read(tmp_path, "title,label\n" + "a" * (files.MAX_LINE + 1))


@given(st.lists(st.text('ab路",;\n ', min_size=1).map(str.strip).filter(bool), max_size=8), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_comes_back(titles, mark):
    file = io.StringIO()
    csv.writer(file, delimiter=mark, lineterminator="\n").writerows([("title", "label"), *((t, 1) for t in titles)])
    file.seek(0)
    assert [row["title"] for row in parse_table(file, "table", ["title", "label"])] == titles


@given(st.sampled_from(["", "title,label\n", "title\tlabel\n", '{"title":']), st.text('a1{}[]":,\t\n', max_size=30))
def test_any_text_gives_rows_or_a_message(head, tail):
    try:
        assert all(row.line for row in parse_table(io.StringIO(head + tail), "table", ["title"]))
    except HoufengError as error:
        assert str(error).startswith("table")
