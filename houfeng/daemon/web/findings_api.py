"""JSON routes for what a job found: search, snapshots, marks, retraining, exports and briefings."""

import json
import tempfile
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field
from msgspec.structs import asdict

from houfeng.daemon.alerts.announcer import without_text
from houfeng.daemon.errors import NotFound
from houfeng.daemon.jobs.files import inside
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.jobs.labels import correct, read_labels, set_label
from houfeng.daemon.jobs.response import refresh_briefing
from houfeng.daemon.jobs.retraining import Applied, Trial, apply_model, try_model
from houfeng.daemon.web.routes import JSON, Reply, Routes
from houfeng.daemon.web.shapes import RunName
from houfeng.findings.export import write_findings
from houfeng.findings.features import grouped
from houfeng.findings.index import Dated, FindingsIndex, Sort
from houfeng.findings.marks import correctable
from houfeng.findings.store import shown_date

routes = Routes()
MAX_SNAPSHOT = 1_000_000  # characters
Finding = Annotated[
    dict[str, Any],
    Meta(
        description="A line of findings.jsonl (id, url, title, published, fetched, relevance, warc, and what the "
        "processors added), with `label`: true if marked right, false if wrong, else null; and `date`: that of the "
        "change or sighting, else the day of the report. An editor's corrections are in place."
    ),
]
_OF_A_SPOT = ("id", "url", "title", "published", "fetched", "mark", "geo_change", "macro_anomaly", "history")
_BRIEFINGS = {
    "briefing.html": "text/html; charset=utf-8",
    "briefing.docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "report.json": JSON,
}
_EXPORTS = {"csv": "text/csv; charset=utf-8", "jsonl": "application/jsonl", "geojson": "application/geo+json"}
_BRIEFING_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; frame-ancestors 'self'; "
    "sandbox allow-popups allow-popups-to-escape-sandbox allow-downloads"
)


class Filters(Struct):
    q: Annotated[str, Meta(max_length=1000, description='Words that must all occur; "a phrase"; -word.')] = ""
    since: Annotated[str, Meta(description="A day or a time, inclusive.")] = ""
    until: Annotated[str, Meta(description="A day or a time, inclusive.")] = ""
    dated: Annotated[Dated, Meta(description="event: `since`, `until` and the sort go by a finding's `date`.")] = (
        "published"
    )
    place: Annotated[str, Meta(max_length=200, description="A place (四川绵阳, Sichuan), or a part of its name.")] = ""
    mark: Annotated[
        Literal["", "all", "kept", "right", "wrong", "unmarked"],
        Meta(description="kept is all but the wrong ones. The default is all in a search, and kept elsewhere."),
    ] = ""
    processor: str = ""
    feature: str = ""
    stage: str = ""
    class_: str = field(default="", name="class")
    kind: str = ""
    duplicates: Annotated[bool, Meta(description="false leaves out reposts.")] = True

    def keywords(self) -> dict[str, Any]:
        values = asdict(self)
        return {"query": values.pop("q"), **values}


class Findings(Struct):
    """Each finding has an `excerpt` in place of its `text`. `counts` splits the total by processor, feature, stage,
    class and kind; `counts.mark` counts as if no mark were asked for."""

    total: int
    findings: list[Finding]
    counts: dict[str, dict[str, int]]


class Snapshot(Struct):
    url: str
    fetched: str
    status: int
    type: str
    title: str
    text: str  # all the page's visible text; never markup to be shown as such
    truncated: bool


class Label(Struct, forbid_unknown_fields=True):
    right: bool | None  # null takes the mark away


class Correction(Struct, forbid_unknown_fields=True):
    """A field that is left out stays as it is; null takes its correction back."""

    name: Annotated[str, Meta(max_length=200)] | UnsetType | None = UNSET
    place: Annotated[str, Meta(max_length=200)] | UnsetType | None = UNSET
    coordinates: Annotated[tuple[float, float] | None, Meta(description="Longitude and latitude of `place`.")] = None


class Spots(Struct):
    """Each spot is a finding without its text, or a feature with its `history` as `export?group=true` gives it."""

    spots: list[Finding]
    unplaced: int  # features and other findings that have no point


class Agreed(Struct, forbid_unknown_fields=True):
    model: str  # of the trial that the user saw


@routes.get("/api/jobs/{job}/findings")
def search(
    job: Job,
    filters: Filters,
    sort: Sort = "newest",
    offset: Annotated[int, Meta(ge=0)] = 0,
    limit: Annotated[int, Meta(ge=0, le=1000)] = 20,
    run: RunName = "",
) -> Findings:
    """Search a run's findings."""
    if (folder := job.find_run(run)) is None:
        return Findings(0, [], {})
    results = FindingsIndex(folder).search(sort=sort, offset=offset, limit=limit, **filters.keywords())
    return Findings(results.total, [_shown(without_text(one)) for one in results.records], results.counts)


@routes.get("/api/jobs/{job}/findings/{id}")
def get_finding(job: Job, id: str, run: RunName = "") -> Finding:
    """One finding, with its whole text."""
    return _shown(_finding(job, id, run))


@routes.get("/api/jobs/{job}/findings/{id}/snapshot")
def snapshot(job: Job, id: str, run: RunName = "") -> Snapshot:
    """The archived page, as plain text."""
    from houfeng.archive.locator import original_of
    from houfeng.inputs.warc import read_response

    where, folder = (finding := _finding(job, id, run)).get("warc"), job.named_run(run)
    if where and where["file"].startswith(("..", "warcs/kept-")) and (found := original_of(folder, finding["url"])):
        page = read_response(*found)
        page.url = finding["url"]
    elif where and (path := inside(folder.path, where["file"])).is_file():
        page = read_response(path, where["offset"])
    else:
        raise NotFound("this page is not in the job's archive")
    text = page.text or page.article.text
    return Snapshot(
        page.url, page.fetched, page.status, page.mime, page.title, text[:MAX_SNAPSHOT], len(text) > MAX_SNAPSHOT
    )


@routes.put("/api/jobs/{job}/findings/{id}/label")
def put_label(job: Job, id: str, body: Label, run: RunName = "") -> Label:
    """Mark a finding right or wrong. One that is wrong leaves the job's briefing."""
    set_label(job, finding := _finding(job, id, run), body.right)
    if (finding.get("mark") == "wrong") != (body.right is False):
        for name in {run, ""}:
            refresh_briefing(job, name)
    return body


@routes.put("/api/jobs/{job}/findings/{id}/correction")
def put_correction(job: Job, id: str, body: Correction, run: RunName = "") -> Finding:
    """Correct a finding's name or place. Searches, the map and exports then give the corrected one."""
    given = {key: value for key in ("name", "place") if (value := getattr(body, key)) is not UNSET}
    correct(job, _finding(job, id, run), given, body.coordinates)
    return _shown(without_text(_finding(job, id, run)))


@routes.get("/api/jobs/{job}/map")
def spots(job: Job, filters: Filters, run: RunName = "") -> Spots:
    """What the map shows: the features and sightings that pass the filters and have a point, newest first."""
    found, folder = Spots([], 0), job.find_run(run)
    for record in grouped(FindingsIndex(folder).current(**filters.keywords()) if folder else ()):
        if (key := correctable(record)) and record[key].get("coordinates"):
            found.spots.append(_shown({name: record[name] for name in _OF_A_SPOT if name in record}))
        else:
            found.unplaced += 1
    found.spots.sort(key=lambda spot: spot["date"], reverse=True)
    return found


@routes.post("/api/jobs/{job}/retraining")
def retrain(job: Job) -> Trial:
    """Fit the job's classifier to its marks, and measure it on them before and after. The job does not change."""
    return try_model(job)


@routes.put("/api/jobs/{job}/retraining")
def apply_retraining(job: Job, body: Agreed) -> Applied:
    """Make the job use the classifier of its last trial, for the pages that it fetches from now on."""
    return apply_model(job, body.model)


@routes.get("/api/jobs/{job}/labels", produces="application/jsonl")
def export_labels(job: Job) -> Reply:
    """The marked findings as `houfeng train` reads them: title, label (1 or 0) and url."""
    rows = [{"title": one["title"], "label": int(one["right"]), "url": one["url"]} for one in read_labels(job).values()]
    lines = "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)
    return Reply(lines.encode(), "application/jsonl").named(f"{job.name}-labels.jsonl")


@routes.get("/api/jobs/{job}/export", produces="*/*")
def export(
    job: Job,
    filters: Filters,
    format: Literal["csv", "jsonl", "geojson"] = "geojson",
    group: bool = False,
    sort: Sort = "found",
    run: RunName = "",
) -> Reply:
    """The findings that pass the filters, as `houfeng export` writes them. GeoJSON holds those that have a place.
    `group` gives one record for each feature, with its history."""
    folder = job.find_run(run)
    file = tempfile.TemporaryFile(dir=job.home.scratch)  # noqa: SIM115 - the reply closes it
    records = FindingsIndex(folder).current(sort=sort, **filters.keywords()) if folder else iter(())
    write_findings(grouped(records) if group else records, format, file)
    return Reply(file, _EXPORTS[format]).named(f"{job.name}{f'-{run}' * bool(run)}.{format}")


@routes.get("/api/jobs/{job}/briefing/{name}", produces="*/*")
def briefing(job: Job, name: str, inline: bool = False, run: RunName = "") -> Reply:
    """The current briefing.html, briefing.docx or report.json. `inline` lets a frame show it, with scripts off."""
    path = job.named_run(run).reports / "briefing" / name
    if name not in _BRIEFINGS or not path.exists():
        raise NotFound(f"{job.name} has no {name} yet")
    reply = Reply.file(path, _BRIEFINGS[name])
    reply.headers["Content-Security-Policy"] = _BRIEFING_POLICY
    return reply if inline else reply.named(f"{job.name}-{name}")


def _finding(job: Job, identity: str, run: str) -> dict[str, Any]:
    if (finding := FindingsIndex(job.named_run(run)).get(identity)) is None:
        raise NotFound(f"{job.name} has no finding {identity!r}")
    return finding


def _shown(finding: dict[str, Any]) -> dict[str, Any]:
    label = {"right": True, "wrong": False}.get(finding.get("mark") or "")
    return finding | {"label": label, "date": shown_date(finding)}
