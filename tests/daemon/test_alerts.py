"""From a mock feed to a briefing and a mock webhook."""

import hmac
import json
import time
from datetime import UTC, datetime, timedelta, timezone

import pytest
import yaml

from houfeng.cli.main import main
from houfeng.daemon.alerts import responder
from houfeng.daemon.alerts.events import Events
from houfeng.daemon.alerts.feeds import read_feed
from houfeng.daemon.home import Home
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.jobs.policy import Policy
from houfeng.daemon.jobs.registry import Registry
from houfeng.daemon.settings import Allow, Feed, Region
from houfeng.errors import HoufengError
from tests.daemon.chats import Slack
from tests.daemon.harness import Served, order_text, wait_for
from tests.daemon.quakes import cenc, feature, geojson
from tests.quake.jishishan import EVENT, news_site
from tests.support.web import html, reply

DOWN = reply(status="503 Service Unavailable")
PLACEHOLDER = {"time": "2000-01-01T00:00+08:00", "place": "北京市"}


def write_template(jobs, seed):
    (jobs / "response").mkdir(parents=True)
    (jobs / "response" / "order.yaml").write_text(order_text(seed, event=PLACEHOLDER, rounds={"interval": 1}))


def test_a_new_quake_leads_to_a_briefing(tmp_path, mock):
    struck = time.time() - 600
    now = datetime.now(timezone(timedelta(hours=8)))
    day = f"{now.month}月{now.day}日"
    news = mock(
        {
            "/": html('<a href="/toll.html">云南景谷6.6级地震已致3人死亡</a>'),
            "/toll.html": reply(
                f"<title>云南景谷6.6级地震已致3人死亡</title><h1>云南景谷6.6级地震已致3人死亡</h1>"
                f"<div>{now:%Y-%m-%d %H:%M} 来源：测试日报</div><p>"
                f"{day}，云南省普洱市景谷县发生6.6级地震，震源深度5千米。"
                "据县应急部门介绍，地震已造成3人死亡、120人受伤，部分房屋倒塌。</p><p>救援队伍已经抵达震中，正在逐村搜救，"
                "帐篷、棉被和饮用水等物资陆续运往灾区，受灾群众已转移到临时安置点。</p>"
            ),
        }
    )
    feed = mock({"/feed": reply(geojson(feature("small", 4.0)))})
    hook = mock({"/hook": lambda request: reply() if request.nth else DOWN})
    settings = {
        "feeds": [{"url": f"{feed.url}feed", "template": "response", "every": 0.1}],
        "webhooks": [{"url": f"{hook.url}hook", "secret_env": "HOOK_SECRET"}],
    }
    write_template(tmp_path, news.url)

    def heard(kind):
        return [event for one in hook.requests[1:] if (event := json.loads(one.body))["type"] == kind]

    def polls(count=3):
        before = len(feed.requests)
        wait_for(lambda: len(feed.requests) >= before + count)

    with Served(tmp_path, settings, environment={"HOOK_SECRET": "s"}) as daemon:
        polls()
        assert [job["name"] for job in daemon.get("/api/jobs")] == ["response"]
        feed.routes["/feed"] = reply(geojson(feature("at1", 6.6, struck)))
        name = wait_for(lambda: heard("briefing"))[0]["job"]
        path = f"/api/jobs/{name}/briefing"
        wait_for(lambda: daemon.get(f"{path}/report.json")["toll"])
        assert daemon.get(f"{path}/report.json")["toll"][-1]["dead"] == 3
        assert daemon.call("GET", f"{path}/briefing.docx").content.startswith(b"PK")
        assert "sandbox" in daemon.call("GET", f"{path}/briefing.html").headers["Content-Security-Policy"]
        assert heard("findings")[0]["data"]["findings"][0]["url"] == f"{news.url}toll.html"
        first, again = hook.requests[:2]
        assert first.body == again.body
        assert again.headers["x-houfeng-signature"] == "sha256=" + hmac.new(b"s", again.body, "sha256").hexdigest()

        pid, dictionary = daemon.pid(name), daemon.get(f"/api/jobs/{name}/lists")[1]["text"]
        assert daemon.call("PUT", f"/api/jobs/{name}/lists/dictionary", {"text": dictionary}).json()["applied"]
        assert daemon.pid(name) != pid

        daemon.kill()
        feed.routes["/feed"] = reply(geojson(feature("us2", 6.1, struck + 2, ids=",at1,us2,")))
        daemon.start()
        polls()
        assert [(job["name"], job["launches"]) for job in daemon.get("/api/jobs")] == [(name, 1), ("response", 0)]
        assert daemon.get("/api/alerts")["quakes"][0]["quake"]["ids"] == ["at1", "us2"]


def test_a_failed_job_is_announced_even_across_an_outage_and_a_crash(tmp_path, mock):
    hook = mock({"/hook": DOWN})
    with Served(tmp_path, {"webhooks": [{"url": f"{hook.url}hook"}]}) as daemon:
        daemon.create("bad", order_text(hook.url))
        (tmp_path / "bad" / "order.yaml").write_text("seeds: [")
        daemon.call("PUT", "/api/jobs/bad/schedule", {"next": datetime.now(UTC).isoformat(), "every": 3600})
        wait_for(lambda: len(daemon.get("/health")["warnings"]) == 2)
        daemon.kill()
        hook.routes["/hook"] = reply()
        daemon.start()
        wait_for(lambda: daemon.get("/api/alerts")["webhooks"][0]["delivered"])
    event = json.loads(hook.requests[-1].body)
    assert (event["type"], event["job"]) == ("job.failed", "bad")
    assert "not valid YAML" in event["data"]["reason"]


class Desk:
    """A responder whose jobs are made but, to save time, not run."""

    def __init__(self, folder, monkeypatch):
        monkeypatch.setattr(Job, "start", lambda job: job.save(launches=job.record.launches + 1))
        self.home = Home(folder)
        self.home.own.mkdir()

    def read(self, *features):
        """As after a restart, each time."""
        jobs = Registry(self.home, Policy(Allow(), on_loopback=True))
        feed = Feed("http://feed.example/", "response", region=Region(73, 18, 135, 54))
        responder.Responder(self.home, jobs, Events()).consider(feed, read_feed(geojson(*features)))
        return [job for job in jobs if job.record.launches]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    return Desk(tmp_path, monkeypatch)


def test_one_job_a_quake(desk, tmp_path):
    write_template(tmp_path, "http://example.org/")
    now = time.time()
    old, abroad = feature("old", 8, now - 90_000), feature("abroad", 8, at=(140, 36))
    assert not desk.read(feature("a", 4.9, now), old, abroad)
    [job] = desk.read(feature("a", 6.2, now))  # revised upwards
    assert "景谷" in yaml.safe_load(job.order_file.read_text())["event"]["place"]
    assert len(desk.read(feature("another agency's", 6.4, now + 3, at=(100.6, 23.5)))) == 1
    jobs = desk.read(feature("a", 5.8, now), feature("aftershock", 6.0, now + 10))
    assert [job.record.launches for job in jobs] == [1, 1]
    Registry(desk.home, job.policy).delete(job)
    assert len(desk.read(feature("a", 6.2, now))) == 1  # a deleted response is not made again


def test_a_quake_waits_for_a_broken_template_to_be_mended(desk, tmp_path):
    assert not desk.read(feature("a", 7))
    write_template(tmp_path, "http://example.org/")
    assert len(desk.read()) == 1


def test_a_flood_starts_the_strongest_only(desk, tmp_path, monkeypatch):
    write_template(tmp_path, "http://example.org/")
    monkeypatch.setattr(responder, "MAX_PER_HOUR", 1)
    with pytest.raises(HoufengError, match="1 quakes wait"):
        desk.read(feature("weak", 6), feature("strong", 7))
    assert [job.name.rpartition("-")[2] for job in desk.read()] == ["strong"]


def test_a_removed_source_is_left_alone_and_the_others_go_on(served):
    with news_site("official") as removed, news_site("mistaken") as kept:
        kept.routes["/list/"] = html()
        rounds = {"interval": 0.3, "quiet": 1}
        served.create("sources", order_text(kept.url + "list/", event=EVENT, rounds=rounds))
        served.act("sources", "start")

        def save(*seeds):
            assert served.call("PUT", "/api/jobs/sources/lists/seeds", {"text": "\n".join(seeds)}).json()["applied"]

        def rounds_pass(count):
            before = len(kept.paths)
            wait_for(lambda: len(kept.paths) >= before + count)

        save(kept.url + "list/", removed.url)
        wait_for(lambda: removed.counts.get("/official.html", 0) > 1)
        save(kept.url + "list/")
        rounds_pass(4)
        asked = len(removed.paths)
        kept.routes["/list/"] = html('<a href="/mistaken.html">积石山地震遇难人数上升</a>')
        rounds_pass(4)
        wait_for(lambda: "/mistaken.html" in kept.paths)  # beyond the scope, which has changed
        assert len(removed.paths) == asked
        served.act("sources", "stop")


def test_cencs_solution_replaces_a_guess_but_not_an_officers_word(tmp_path, mock):
    struck, at = time.time() - 600, (103.32, 31.0)
    news, usgs = mock({"/": html()}), mock({"/": reply(geojson(feature("us1", 7.9, struck, at)))})
    chinese = mock({"/": reply("[]")})
    write_template(tmp_path, news.url)
    feeds = [{"url": feed.url, "template": "response", "every": 0.1} for feed in (usgs, chinese)]
    with Served(tmp_path, {"feeds": feeds}) as daemon:

        def revise(magnitude):
            chinese.routes["/"] = reply(json.dumps([cenc("CC1", magnitude, struck, "四川汶川县", (103.4, 31.0))]))
            before = len(chinese.requests)
            wait_for(lambda: len(chinese.requests) > before + 2)
            return daemon.get(f"/api/jobs/{name}/quake")["event"]

        [quake] = wait_for(lambda: [one for one in daemon.get("/api/alerts")["quakes"] if one["state"] == "running"])
        name = quake["job"]
        assert "都江堰" in daemon.get(f"/api/jobs/{name}/quake")["event"]["place"]
        event = revise(7.8)
        assert (event["place"], event["magnitude"]) == ("四川汶川县", 7.8)
        daemon.call("PUT", f"/api/jobs/{name}/event", event | {"place": "四川省汶川县映秀镇"})
        assert revise(8.0)["place"] == "四川省汶川县映秀镇"
        assert len(daemon.get("/api/jobs")) == 2


def test_corrections_pass_to_the_next_run_of_the_same_quake_only(served):
    def relaunch():
        served.act("again", "stop")
        served.reach("again", "stopped")
        served.act("again", "launch", paused=True)
        return served.get("/api/jobs/again/quake")["corrections"]

    with news_site() as news:
        served.create("again", order_text(news.url, event=EVENT))
        pin = {"action": "pin_figure", "field": "dead", "value": 23, "source": "指挥部"}
        assert "not been launched" in served.call("POST", "/api/jobs/again/corrections", pin, 404).json()["error"]
        served.act("again", "launch", paused=True)
        served.call("POST", "/api/jobs/again/corrections", pin | {"source": ""}, 400)
        served.call("DELETE", "/api/jobs/again/corrections/x", status=404)
        made = served.call("POST", "/api/jobs/again/corrections", pin).json()
        assert relaunch() == [made]
        served.call("PUT", "/api/jobs/again/order", {"text": order_text(news.url, event=PLACEHOLDER)})
        assert relaunch() == []
        served.act("again", "stop")


def test_a_job_that_has_ended_can_be_corrected_and_the_chat_hears_of_it(tmp_path):
    with Slack() as chat, news_site("official") as news, Served(tmp_path, {"webhooks": [chat.hook]}) as daemon:

        def hears(words):
            wait_for(lambda: chat.texts and words in chat.texts[-1])

        daemon.call("POST", "/api/alerts/webhooks/0/test", status=204)
        hears("This is a test message.")
        rounds = {"interval": 0.3, "min_rounds": 1, "quiet": 0.3, "recheck": 0.3}
        daemon.create("ended", order_text(news.url, event=EVENT | {"place": "云南省景谷县"}, rounds=rounds))
        daemon.act("ended", "start")
        run = daemon.reach("ended", "finished")["run"]
        hears("No report on this earthquake")
        daemon.call("PUT", "/api/jobs/ended/event", EVENT)
        hears("Dead: 23")
        assert daemon.reach("ended", "finished")["run"] == run
        assert main(["correct", str(tmp_path / "ended"), "pin", "dead", "25", "--source", "HQ"]) == 0
        hears("Dead: 25 (HQ, set by the duty officer)")
