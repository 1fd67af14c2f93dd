"""The daemon's scheduled runs, and what retention leaves of them."""

import json
import shutil
from datetime import UTC, datetime

import pytest

from houfeng.archive.lineage import build_on
from houfeng.cli.main import main
from houfeng.daemon.alerts.events import Event
from houfeng.daemon.alerts.messages import Writer
from houfeng.daemon.home import Home
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.jobs.policy import Policy
from houfeng.daemon.jobs.retention import expire
from houfeng.daemon.settings import Allow, Retention
from houfeng.export import carry
from houfeng.job.folder import JobFolder
from tests.archive.sites import changes, night, page, payloads, tagged
from tests.daemon.harness import Served, order_text, wait_for
from tests.support.jobs import archived, warc_records
from tests.support.web import Site, reply


@pytest.fixture
def nightly(tmp_path):
    """A job, its site's bodies, and a function that makes its next run. /today changes each time."""
    (tmp_path / "job").mkdir()
    job, made = Job("job", Home(tmp_path), Policy(Allow(), on_loopback=True)), []
    with Site(tagged(bodies := {"/": page("home", "/still", "/today"), "/still": page("still")})) as site:

        def run():
            bodies["/today"] = page(f"day {len(made)}")
            made.append(night(job.path, f"202701{len(made) + 1:02}000000", site.url, made[-1].name if made else None))
            (job.path / "latest").unlink(missing_ok=True)
            (job.path / "latest").symlink_to(made[-1].name)
            return made[-1]

        yield job, site, run


@pytest.mark.parametrize("runs", [1, 2])
def test_kept_runs_replay_and_nothing_else_stays(nightly, runs):
    job, site, run = nightly
    for day in range(5):
        latest = run()
        expire(job, Retention(runs=runs))
        kept = [job.path / name for name in job.runs()]
        assert len(kept) == min(runs, day + 1) and main(["verify", str(latest)]) == main(["verify", str(kept[0])]) == 0
        assert payloads(*kept)[f"{site.origin}/still"] == page("still").encode()
        assert day == 0 or (
            archived(latest).count(f"{site.origin}/still") <= 1 and changes(latest) == {"changed": ["/today"]}
        )
    days = [r for each in kept for r in warc_records(each) if r.kind == "response" and r.url.endswith("/today")]
    assert len(days) == runs + 1  # and the version with which the oldest is compared
    assert f"{site.origin}/still" in (kept[0] / "indexes/index.cdxj").read_text()
    assert main(["export", str(latest), "--out", str(job.path / "x.wacz")]) == 0


def test_a_run_stays_if_its_captures_cannot_be_carried_over(nightly, monkeypatch):
    job, site, run = nightly
    first, second = run(), run()
    with monkeypatch.context() as patch:
        patch.setattr(carry, "write_index", lambda heir: open("/nonexistent"))  # noqa: SIM115
        expire(job, Retention(runs=1))
    assert first.exists() and "is kept, since later runs need" in job.log.read_text()
    expire(job, Retention(runs=1))
    assert not first.exists() and payloads(second)[site.url] and main(["verify", str(second)]) == 0


def test_a_run_that_has_not_begun_and_a_checkpoint_keep_what_they_need(nightly):
    job, site, run = nightly
    run()
    shutil.copytree(run(), checkpoint := job.path / "checkpoints/cp00001-20270102000000")
    run(), run()
    build_on(new := JobFolder(job.path / "20270201000000"), job.run)
    (job.path / "latest").unlink()
    (job.path / "latest").symlink_to(new.path.name)
    expire(job, Retention(age=1e-9))
    assert job.runs() == ["20270104000000", new.path.name]
    assert payloads(job.path / job.runs()[0], checkpoint)[site.url]
    assert sum(b"day 0" in record.block for record in warc_records(job.path / job.runs()[0])) == 1


def test_a_damaged_earlier_run_does_not_cost_the_next(nightly):
    job, site, run = nightly
    (run() / "state/index-0.unsorted").write_text("garbage\n")
    (job.path / "order.yaml").write_text(order_text(site.url))
    job.home.own.mkdir()
    job.launch(scheduled=True)
    job.await_exit()
    assert f"{site.origin}/still" in archived(job.run.path) and "written in full" in job.run.job_log.read_text()


def test_scheduled_runs_build_on_the_last_and_a_webhook_hears_of_changes(tmp_path):
    bodies = {"/": page("home", "/a", "/b"), "/a": page("closed"), "/b": page("b")}
    with Site(tagged(bodies)) as site, Site({"*": reply()}) as hook:
        settings = {"retention": {"runs": 1}, "webhooks": [{"url": hook.url, "events": ["changes"]}]}
        with Served(tmp_path, settings) as daemon:
            daemon.create("n", order_text(site.url, analysis=[{"use": "fields", "select": {"said": "p"}}]))
            daemon.act("n", "launch")
            daemon.reach("n", "finished")
            first = (tmp_path / "n/latest").resolve()
            bodies["/a"] = page("open")
            soon = datetime.fromtimestamp(datetime.now(UTC).timestamp() + 2, UTC)
            daemon.call("PUT", "/api/jobs/n/schedule", {"next": soon.isoformat()})
            event = json.loads(wait_for(lambda: hook.requests)[0].body)
            wait_for(lambda: not first.exists())
            found = daemon.get("/api/jobs/n/findings")["findings"]
            still = next(each for each in found if each["url"].endswith("/b"))
            assert daemon.get(f"/api/jobs/n/findings/{still['id']}/snapshot")["text"] == "b"
    (change,) = event["data"]["changes"]
    assert (change["url"], change["removed"], change["added"]) == (f"{site.origin}/a", ["closed"], ["open"])
    assert payloads(tmp_path / "n/latest")[f"{site.origin}/b"] == bodies["/b"].encode()
    assert Writer("en", None).message(Event(**event)).endswith("/a\n- closed\n+ open")
