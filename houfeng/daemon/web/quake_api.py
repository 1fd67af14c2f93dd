"""JSON routes for the duty officer: a job's event and theme words, and the decisions that overrule its briefing."""

from typing import Annotated

from msgspec import Meta, Struct

from houfeng.daemon.alerts.headline import warnings_of
from houfeng.daemon.errors import Conflict, NotFound
from houfeng.daemon.jobs import response
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.jobs.labels import read_labels
from houfeng.daemon.jobs.response import EventForm, Name
from houfeng.daemon.web.routes import Routes
from houfeng.daemon.web.shapes import RunName, WarningView, describe_warning
from houfeng.quake.corrections import Correction, Corrections

routes = Routes()


class ThemeWords(Struct, forbid_unknown_fields=True):
    """Each theme with the words that count for it. A theme that the dictionary lacks is added."""

    themes: Annotated[dict[Name, Annotated[list[Name], Meta(max_length=100)]], Meta(max_length=200)]


class MarkedWrong(Struct):
    id: str  # the finding's
    url: str | None
    title: str


class QuakeState(Struct):
    """What lies behind the briefing. `corrections` includes those that were undone; `wrong` strikes reports too."""

    event: EventForm
    themes: dict[str, list[str]]
    warnings: list[WarningView]
    corrections: list[Correction]
    wrong: list[MarkedWrong]


@routes.get("/api/jobs/{job}/quake")
def get_quake(job: Job, run: RunName = "") -> QuakeState:
    """The job's event, added theme words, warnings and corrections. 404 if its order has no event."""
    folder = job.find_run(run)
    order = response.order_of(job, folder if job.is_earlier(run) else None)
    return QuakeState(
        response.form_of(order),
        order.briefing.theme_words,
        [describe_warning(warning) for warning in warnings_of(folder)] if folder else [],
        Corrections(folder.path).history() if folder else [],
        [MarkedWrong(key, one["url"], one["title"]) for key, one in read_labels(job).items() if one["right"] is False],
    )


@routes.put("/api/jobs/{job}/event")
def put_event(job: Job, body: EventForm, run: RunName = "") -> QuakeState:
    """Correct the event. The latest run, resumed if it had ended, judges again all that it has fetched."""
    _only_latest(job, run)
    body.check()
    response.correct_event(job, body.event(), body.issuer)
    return get_quake(job)


@routes.put("/api/jobs/{job}/theme-words")
def put_theme_words(job: Job, body: ThemeWords, run: RunName = "") -> QuakeState:
    """Replace `briefing.theme_words`. The briefing has them when this answers."""
    _only_latest(job, run)
    response.set_theme_words(job, body.themes)
    return get_quake(job)


@routes.post("/api/jobs/{job}/corrections")
def add_correction(job: Job, body: Correction, run: RunName = "") -> Correction:
    """Strike, confirm or pin something. The briefing has it when this answers."""
    response.order_of(job, job.named_run(run) if job.is_earlier(run) else None)
    made = Corrections(job.named_run(run).path).add(body)
    response.refresh_briefing(job, run)
    return made


@routes.delete("/api/jobs/{job}/corrections/{id}")
def undo_correction(job: Job, id: str, run: RunName = "") -> Correction:
    """Undo a correction. It stays in the history."""
    corrections = Corrections(job.named_run(run).path)
    if id not in [str(one.id) for one in corrections.history()]:
        raise NotFound(f"there is no correction {id}")
    undone = corrections.undo(int(id))
    response.refresh_briefing(job, run)
    return undone


def _only_latest(job: Job, run: str) -> None:
    if job.is_earlier(run):
        raise Conflict("this changes the job's order, which an earlier run no longer follows; do it on the latest run")
