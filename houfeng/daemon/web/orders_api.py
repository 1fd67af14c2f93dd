"""JSON routes that edit a job's order, sources and word lists. An edit is checked, and applied to a running job."""

from msgspec import Struct

from houfeng.daemon.jobs import orders, wordlists
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.jobs.orders import InvalidOrder, Problem
from houfeng.daemon.jobs.wordlists import WordList
from houfeng.daemon.web.routes import Routes
from houfeng.daemon.web.shapes import Text

routes = Routes()


class Order(Struct):
    file: str  # order.yaml, order.xml or crawler-beans.cxml
    text: str


class Verdict(Struct):
    valid: bool
    problems: list[Problem]
    notes: list[str]  # what of a Heritrix order is not carried over
    cautions: list[Problem] = []  # of a valid order: a change that the latest run cannot take, or a very long delay


class Saved(Struct):
    applied: bool  # to a run in progress
    note: str  # why not, if there is such a run


@routes.get("/api/jobs/{job}/order")
def get_order(job: Job) -> Order:
    """The order as the user wrote it, but with a placeholder for each secret header, which may be sent back."""
    return Order(job.order_file.name, orders.read_order(job))


@routes.post("/api/jobs/{job}/order/check")
def check_order(job: Job, body: Text) -> Verdict:
    """What is wrong with an order, or not allowed here. Nothing is saved."""
    notes: list[str] = []
    try:
        order = orders.try_order(job, body.text, notes)
    except InvalidOrder as error:
        return Verdict(False, error.problems, notes)
    return Verdict(True, [], notes, orders.cautions(job, body.text, order))


@routes.put("/api/jobs/{job}/order")
def put_order(job: Job, body: Text) -> Saved:
    """Save an order: YAML, XML or Heritrix's. One that is not valid is refused with 422 and its `problems`."""
    with job.lock:
        orders.save_order(job, body.text)
        return Saved(*orders.apply(job))


@routes.get("/api/jobs/{job}/lists")
def list_lists(job: Job) -> list[WordList]:
    """The seeds, and each dictionary or lexicon that the order uses. A shipped one is shown until it is edited."""
    return wordlists.read_lists(job)


@routes.put("/api/jobs/{job}/lists/{kind}")
def put_list(job: Job, kind: str, body: Text) -> Saved:
    """Save the `seeds`, `dictionary`, `lexicon` or `cues`. A faulty one is refused with 422 and its `problems`."""
    with job.lock:
        wordlists.save_list(job, kind, body.text)
        return Saved(*orders.apply(job, restart=kind != "seeds"))
