"""Jobs through the JSON routes. The harness checks each reply against the OpenAPI description."""

import json
import os
import signal
from itertools import pairwise
from urllib.parse import urlsplit

import psutil
import pytest

from houfeng.inputs.examples import read_examples
from tests.daemon.harness import Served, asked, order_text, wait_for
from tests.support.web import html, reply

SLOW = {"min_delay": 0.05, "delay_factor": 0}


def logged(run):
    return [
        urlsplit(line.split()[3]).path
        for line in (run / "logs" / "crawl.log").read_text().splitlines()
        if "robots" not in line and "favicon" not in line
    ]


def events(stream):
    kind = None
    for line in stream.iter_lines(chunk_size=None):
        if line.startswith(b"event: "):
            kind = line[7:].decode()
        elif line.startswith(b"data: "):
            yield kind, json.loads(line[6:])


def test_from_a_new_job_to_its_findings(served, mock, tmp_path):
    site = mock(
        {
            "/": reply('<a href="/road">高速通车</a><a href="/rain">天气</a><a href="/later">更多</a>'),
            "/road": reply(
                "<title>雅安至康定高速公路建成通车</title><p>四川省雅安市至康定的高速公路今天建成通车。&lt;b&gt;"
            ),
            "/rain": reply("<title>明天有雨</title><p>请带伞。"),
        }
    )
    assert served.get("/api/templates")
    new = {"name": "公路", "seeds": [site.url], "contact": "ops@example.org"}
    assert served.call("POST", "/api/jobs", new).json()["state"] == "new"
    served.call("POST", "/api/jobs", new, status=409)
    job = "/api/jobs/公路"
    assert site.url in served.get(f"{job}/lists")[0]["text"]
    assert served.get(f"{job}/findings")["total"] == 0

    text = order_text(site.url, frontier={"strategy": "geo-change"})
    refusal = served.call("PUT", f"{job}/order", {"text": f"{text}limits:\n  page: 5\n"}, status=422).json()
    assert [(one["line"], one["key"]) for one in refusal["problems"]] == [(text.count("\n") + 2, "limits.page")]
    assert served.call("POST", f"{job}/order/check", {"text": text}).json()["valid"]
    served.call("PUT", f"{job}/order", {"text": text})
    assert served.get(f"{job}/order") == {"file": "order.yaml", "text": text}

    with served.call("GET", "/api/events", params={"job": "公路"}, stream=True) as stream:
        served.act("公路", "start")
        heard = {}
        for kind, data in events(stream):
            heard[kind] = data
            if kind == "job.finished":
                break
    assert heard["status"]["name"] == "公路"
    assert f"{site.url}road" in [finding["url"] for finding in heard["findings"]["data"]["findings"]]

    [finding] = served.get(f"{job}/findings", q="高速 康定", place="四川")["findings"]
    assert served.get(f"{job}/findings", q="带伞")["total"] == 0
    served.call("GET", f"{job}/findings", params={"since": "soon"}, status=400)
    one = f"{job}/findings/{finding['id']}"
    assert served.get(f"{one}/snapshot")["text"].endswith("通车。<b>")
    served.call("PUT", f"{one}/label", {"right": False})
    assert served.get(one)["label"] is False
    (tmp_path / "labels.jsonl").write_bytes(served.call("GET", f"{job}/labels").content)
    examples = read_examples([tmp_path / "labels.jsonl"], [], None, None)
    assert (list(examples.titles), list(examples.labels)) == ([finding["title"]], [False])
    assert served.get(f"{job}/export")["features"] == served.get(f"{job}/map")["spots"] == []
    assert [point["properties"]["id"] for point in served.get(f"{job}/export?mark=all")["features"]] == [finding["id"]]
    assert served.get(f"{job}/why", url=f"{site.url}road")["path"][0] == site.url
    assert [line.split()[1] for line in served.get(f"{job}/log", q="/later")["lines"]] == ["404"]
    served.call("GET", f"{job}/briefing/briefing.docx", status=404)
    assert 'houfeng_job_state{crawl="公路",state="finished"} 1\n' in served.call("GET", "/metrics").text
    served.call("DELETE", job, status=204)
    served.call("GET", job, status=404)


def test_a_running_job_takes_new_seeds_limits_and_blocks(served, endless, mock):
    job, unwritten = "/api/jobs/live", mock({})  # a loopback address that the order does not write out
    served.create("live", "# Kept.\n" + order_text(f"{endless.url}live/0", politeness=SLOW))
    early = f"{unwritten.url}\n{endless.url}early/0"
    served.call("PUT", "/engine/job/live/jobdir/action/early.seeds", data=early, status=201)
    served.act("live", "start")
    seeds = f"{endless.url}live/0\n{endless.url}added/0\n{endless.url}blocked/0\n"
    refusal = served.call("PUT", f"{job}/lists/seeds", {"text": f"{seeds}ftp://x\n"}, status=422).json()
    assert refusal["problems"][0]["line"] == 4
    served.call("PUT", "/api/blocklist", {"text": f"{endless.address}/blocked/"})
    assert served.get("/api/blocklist")["text"] == f"{endless.address}/blocked/"
    wait_for(lambda: served.get(f"{job}/history"))
    assert served.call("PUT", f"{job}/lists/seeds", {"text": seeds}).json()["applied"]
    wait_for(lambda: asked(endless, "early"))
    wait_for(lambda: asked(endless, "added") and served.get(f"{job}/log", q="/blocked/")["lines"])
    wait_for(lambda: served.get(f"{job}/log", q=unwritten.url)["lines"])
    assert not asked(endless, "blocked")
    assert not unwritten.requests
    assert served.get(f"{job}/hosts")[0]["queued"] > 0
    served.call("DELETE", job, status=409)

    text = served.get(f"{job}/order")["text"]
    assert text.startswith("# Kept.")
    served.call("PUT", f"{job}/order", {"text": f"{text}limits: {{pages: 1}}\n"})
    assert served.reach("live", "finished")["status"]["exit"] == "FINISHED_DOCUMENT_LIMIT"


def test_a_crashed_crawler_comes_back_as_it_was_last_told(served, endless):
    served.create("crash", order_text(f"{endless.url}crash/0", politeness=SLOW))
    served.act("crash", "launch", paused=True)
    served.act("crash", "resume")
    wait_for(lambda: served.pages("crash"))
    [crawler] = psutil.Process(served.pid("crash")).children()
    crawler.kill()
    before = len(endless.paths)
    wait_for(lambda: len(endless.paths) > before + 2)
    served.act("crash", "stop")


def test_dictionaries_and_lexicons_begin_as_the_shipped_ones(served):
    event = {"time": "2014-10-07T21:49+08:00", "place": "云南省景谷县"}
    served.create("words", order_text("http://example.org/", event=event, analysis=["article", "macro-anomaly"]))
    lists = {one["kind"]: one for one in served.get("/api/jobs/words/lists")}
    served.call("PUT", "/api/jobs/words/lists/dictionary", {"text": "<Dictionary><Word>"}, status=422)
    for kind in ("dictionary", "lexicon", "cues"):
        assert lists[kind]["file"] is None
        served.call("PUT", f"/api/jobs/words/lists/{kind}", {"text": lists[kind]["text"] + "\n"})
    saved = served.get("/api/jobs/words/lists")
    assert [one["file"] for one in saved] == [None, "dictionary.xml", "lexicon.csv", "cues.csv"]
    served.call("POST", "/api/jobs", {"name": "words 2", "copy": "words"})
    assert served.get("/api/jobs/words 2/lists") == saved


def test_the_seed_list_of_an_xml_order_is_edited_in_its_own_file(served):
    served.call("POST", "/api/jobs", {"name": "xml"})
    served.call("PUT", "/engine/job/xml/jobdir/lists/网站.txt", data="# 四川\nexample.org\n".encode("utf-16"))
    order = (
        "<order><operator><contact>a@example.org</contact></operator><seeds_file>lists/网站.txt</seeds_file></order>"
    )
    served.call("PUT", "/api/jobs/xml/order", {"text": order})
    assert served.get("/api/jobs/xml/lists")[0]["text"] == "# 四川\nexample.org\n"
    served.call("PUT", "/api/jobs/xml/lists/seeds", {"text": "example.com\n"})
    assert served.get("/api/jobs/xml/lists") == [{"kind": "seeds", "file": "lists/网站.txt", "text": "example.com\n"}]


def test_jobs_share_politeness_and_survive_every_kind_of_death(tmp_path, endless):
    site = endless
    with Served(tmp_path) as daemon:
        for name in ("a", "b", "paused"):
            daemon.create(name, order_text(f"{site.url}{name}/0", politeness=SLOW))
            daemon.act(name, "launch", paused=name == "paused")

        def progress():
            counts = {name: len(asked(site, name)) for name in "ab"}
            wait_for(lambda: all(len(asked(site, name)) > count + 2 for name, count in counts.items()))

        progress()
        pids = daemon.pid("a"), daemon.pid("b")
        daemon.kill()
        progress()  # with no daemon at all
        os.killpg(pids[1], signal.SIGKILL)
        daemon.start()
        progress()
        assert (daemon.pid("a") == pids[0], daemon.pid("b") == pids[1]) == (True, False)

        assert daemon.kill(signal.SIGTERM) == 0
        drained = len(site.requests)
        assert not any(os.path.exists(f"/proc/{pid}/fd/0") for pid in pids)
        daemon.start()
        progress()
        assert len(site.requests) > drained
        daemon.reach("paused", "paused")
        for name in "ab":
            daemon.act(name, "stop")
            assert daemon.reach(name, "stopped")["launches"] == 1

    assert not asked(site, "paused")
    assert sorted(logged(tmp_path / "a" / "latest")) == sorted(asked(site, "a"))
    assert sorted(logged(tmp_path / "b" / "latest")) == sorted(set(asked(site, "b")))
    assert len(asked(site, "b")) - len(set(asked(site, "b"))) <= 1  # what was in flight
    assert all(later.at - earlier.at >= SLOW["min_delay"] for earlier, later in pairwise(site.requests))


def test_scheduled_runs_expire_by_the_operators_rule(tmp_path, mock):
    site = mock({"/": html("one page")})
    with Served(tmp_path, {"retention": {"runs": 1}}) as daemon:
        daemon.create("daily", order_text(site.url))
        daemon.call("PUT", "/api/jobs/daily/schedule", {"every": 1})
        wait_for(lambda: "Expired" in "".join(daemon.get("/api/jobs/daily/log", name="job")["lines"]))
        daemon.call("PUT", "/api/jobs/daily/schedule", {})
        launches = daemon.reach("daily", "finished")["launches"]
        wait_for(lambda: daemon.get("/api/jobs/daily/runs")["runs"] == [daemon.job("daily")["run"]])
        assert site.counts["/"] == launches >= 2


@pytest.mark.parametrize("path", ["/api/jobs", "/api/alerts", "/health", "/api/openapi.json"])
def test_overviews(served, path):
    assert served.get(path) is not None
