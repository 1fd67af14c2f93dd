import os
import shutil
import time

import pytest
import yaml

from houfeng.daemon.alerts.events import Events
from houfeng.daemon.home import Home
from houfeng.daemon.jobs import monitor
from houfeng.daemon.jobs.history import KEPT, History
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.jobs.orders import with_section
from houfeng.daemon.jobs.policy import Policy
from houfeng.daemon.jobs.retention import expire
from houfeng.daemon.settings import Allow, Retention
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status, Totals, write_status

RUNS = ["20260101000000", "20260102000000", "20260103000000"]


@pytest.fixture
def job(tmp_path):
    """With runs that ended three, two and one day ago."""
    for days, name in zip((3, 2, 1), RUNS, strict=True):
        JobFolder(tmp_path / "job" / name).create()
        os.utime(tmp_path / "job" / name, (0, time.time() - days * 86400))
    (tmp_path / "job" / "latest").symlink_to(RUNS[-1])
    return Job("job", Home(tmp_path), Policy(Allow(), on_loopback=True))


@pytest.mark.parametrize(
    ("rule", "kept"),
    [({}, 3), ({"runs": 2}, 2), ({"age": 60}, 1), ({"age": 2.5 * 86400}, 2), ({"runs": 1, "age": 2.5 * 86400}, 2)],
)
def test_retention(job, rule, kept):
    write_status(job.run, Status("job", "finished"))
    expire(job, Retention(**rule))
    assert job.runs() == RUNS[-kept:]


def test_an_unfinished_run_does_not_displace_the_last_whole_one(job):
    expire(job, Retention(runs=1))
    assert job.runs() == RUNS[-2:]


def test_a_process_that_keeps_dying_fails_its_job_once(job, monkeypatch):
    starts, heard, events = [], [], Events()
    events.listeners.append(heard.append)
    monkeypatch.setattr(job.process, "start", lambda *_: starts.append(1))
    monkeypatch.setattr(monitor, "MAX_DEATHS", 1)
    job.save(wanted="running")
    watching = monitor.JobMonitor(job, events, Retention())
    for _ in range(4):
        watching.look()
    assert (starts, job.status().state, [event.type for event in heard]) == ([1], "failed", ["job.failed"])


def test_a_job_restored_without_its_run_says_so(job):
    job.save(wanted="paused")
    watching = monitor.JobMonitor(job, Events(), Retention())
    shutil.rmtree(job.run.path)
    watching.look()
    assert (job.status().state, job.status().reason) == ("failed", "its latest run is gone")


def test_a_damaged_record_fails_that_job_with_its_cause(job):
    (job.path / "job.json").write_text("{")
    assert "job.json is damaged" in Job("job", job.home, job.policy).status().reason


def test_history_spans_a_long_run_in_bounded_room():
    history = History()
    for second in range(1, 10_001):
        history.add(Status("job", "running", updated=second, totals=Totals(pages=4 * second, relevant=second)))
    whole, recent = history.points(whole=True), history.points(whole=False)
    assert KEPT / 2 <= len(whole) <= KEPT > len(recent)
    assert (whole[0].time < 100, whole[-1].time, recent[-1].time) == (True, 10_000, 10_000)
    assert {(point.rate, point.harvest) for point in whole + recent} == {(4, 0.25)}


@pytest.mark.parametrize(
    "text",
    [
        "name: a\n# 说明\nlimits: {pages: 1}\n",
        "name: a\nevent:\n  place: 甲\n  words:\n    - 乙  # old\n\n# 说明\nlimits: {pages: 1}",
        "event: {place: 甲,\n  magnitude: 6}\n# 说明\nname: a\nlimits: {pages: 1}\n",
        "name: a\r\nevent:\r\n# 说明\r\nlimits: {pages: 1}\r\n",
        "name: a\nevent: |\n  text\n# 说明\nlimits: {pages: 1}\n",
        "# 说明\nname: a\nlimits: {pages: 1}\nevent: x",
    ],
)
def test_setting_a_section_leaves_the_rest_as_written(text):
    changed = with_section(text, "event", {"place": "丙: #1"})
    assert yaml.safe_load(changed) == {"name": "a", "limits": {"pages": 1}, "event": {"place": "丙: #1"}}
    assert "# 说明" in changed
