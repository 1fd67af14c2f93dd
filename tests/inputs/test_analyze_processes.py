"""`houfeng analyze` writes the same whatever the number of processes."""

import json
import os
import subprocess
import sys

import pytest

from houfeng.inputs import documents
from houfeng.text.document import Document

PROSE = "据介绍，这条高速公路全长四十公里，建成通车后将方便沿线群众出行，带动当地经济发展。"
WHERE = """
import os
from houfeng import Processor

class Where(Processor):
    def process(self, page):
        page.record["pid"] = os.getpid()
"""


def analyze(*arguments):
    done = subprocess.run([sys.executable, "-m", "houfeng", "analyze", *map(str, arguments)], capture_output=True)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()


@pytest.fixture
def pages(tmp_path):
    """Twenty articles of two pages each, which lie far apart, and a megabyte in all."""
    for story in range(20):
        for name, part in ((f"a{story}x", 1), (f"a{story}x_2", 2)):
            (tmp_path / f"{name}.html").write_text(
                f"<meta charset=utf-8><title>第{story}号高速公路今日正式通车</title><!--{'-x' * 13_000}-->"
                f"<h1>第{story}号高速公路今日正式通车</h1><div>{f'<p>{story}之{part}，{PROSE}</p>' * 6}</div>"
                f'<a href="a{story}x.html">1</a> <a href="a{story}x_2.html">2</a>',
                "utf-8",
            )
    return sorted(tmp_path.glob("*x.html")) + sorted(tmp_path.glob("*_2.html"))


def test_articles_are_joined_and_judged_alike(pages):
    alone, shared = (analyze(*pages, "--with", "geo-change,article,duplicates", "--processes", n) for n in (1, 2))
    assert alone == shared
    assert [len(record.get("pages", ())) for record in shared[1]] == [2] * 20 + [0] * 20
    assert all(record["geo_change"]["match"] for record in shared[1])


def test_what_precedes_a_bad_file_is_written(pages):
    status, records, said = analyze(*pages, "missing.html", "--with", "article", "--processes", 2)
    assert status and len(records) == 40 and "missing.html" in said


def test_a_users_processor_sees_every_document_in_one_process(pages, tmp_path):
    (tmp_path / "my.py").write_text(WHERE)
    _, records, _ = analyze(*pages, "--with", f"{tmp_path}{os.sep}my.py:Where", "--processes", 2)
    assert len(records) == 40 and len({record["pid"] for record in records}) == 1


def test_batches_count_the_text_of_rows(monkeypatch):
    monkeypatch.setattr(documents, "_BATCH_SIZE", 10_000)
    batches = documents.batches(Document.of(text="字" * 2000) for _ in range(5))
    assert [(len(batch), is_last) for batch, is_last in batches] == [(2, False), (2, False), (1, True)]
