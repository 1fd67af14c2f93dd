"""A secret header reaches the site, and no reply of the daemon."""

from tests.daemon.harness import order_text
from tests.support.web import Site, html


def test_it_survives_an_edit_and_a_copy_but_is_never_shown(served):
    with Site({"*": html()}) as site:
        served.create("keyed", order_text(site.url, fetch={"headers": {"X-Api-Key": "SECRET-1"}}))
        shown = served.get("/api/jobs/keyed/order")["text"]
        served.call("PUT", "/api/jobs/keyed/order", {"text": shown + "description: edited\n"})
        served.call("POST", "/api/jobs", {"name": "keyed-2", "copy": "keyed"})
        served.act("keyed-2", "launch")
        served.reach("keyed-2", "finished")
    assert {request.headers["x-api-key"] for request in site.requests} == {"SECRET-1"}
    (served.folder / "keyed" / "order.yaml").write_text(order_text(site.url, fetch={"headers": {"Cookie": "SECRET-2"}}))
    files = ("keyed/order.yaml", "keyed-2/order.yaml", "keyed-2/latest/order.yaml")
    replies = [shown, *(served.call("GET", f"/engine/jobsdir/{file}").text for file in files)]
    assert all("houfeng-secret-" in text and "SECRET" not in text for text in replies)
    for file in ("keyed/.secrets", "keyed-2/latest/.secrets"):
        served.call("GET", f"/engine/jobsdir/{file}", status=403)


def test_an_order_may_not_name_a_program(served):
    served.create("program", order_text("http://example.org/"))
    text = order_text("http://example.org/", overrides=[{"host": "*", "browser": {"executable": "/bin/true"}}])
    assert "may not choose a program" in served.call("PUT", "/api/jobs/program/order", {"text": text}, status=422).text
