import json

import pytest

from houfeng.job.folder import JobFolder


class Job(JobFolder):
    """A job folder that is written as the crawl's committer writes it."""

    def add(self, *records, commit=True):
        with open(self.findings, "a", encoding="utf-8") as file:
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        if commit:
            self.committed.write_text(str(self.findings.stat().st_size))

    def cut(self, lines):
        self.findings.write_bytes(b"".join(self.findings.read_bytes().splitlines(keepends=True)[:lines]))
        self.add()


@pytest.fixture
def new_job(tmp_path_factory):
    def make():
        job = Job(tmp_path_factory.mktemp("job"))
        job.create()
        job.add()
        return job

    return make


@pytest.fixture
def job(new_job):
    def change(stage, group):
        place = {"place": "四川省成都市", "coordinates": [104.07, 30.67]}
        return {"match": True, "feature": "road", "name": "青白公路", "stage": stage, "group": group, **place}

    job = new_job()
    job.add(
        {
            "id": "a",
            "url": "http://a/",
            "title": "青白公路通车",
            "text": "工程占地，震动很小。G318改线。",
            "relevance": 0.6,
        }
        | {"published": "2024-03-13T00:30:00+08:00", "geo_change": change("completed", "one")},
        {"id": "b", "url": "http://b/", "title": "青白公路建成通車", "text": "", "relevance": 0.9}
        | {"published": "2024-03-14", "geo_change": change("completed", "one"), "duplicate_of": "http://a/"},
        {
            "id": "c",
            "url": "http://c/",
            "title": "Toads leave before earthquakes",
            "text": "地震前 OR NOT",
            "relevance": 0.7,
        }
        | {"fetched": "2024-05-01T00:00:00Z", "geo_change": {"match": False, "place": None, "coordinates": None}}
        | {"macro_anomaly": {"match": True, "class": "animal", "kind": "report", "place": "云南省"}},
    )
    return job
