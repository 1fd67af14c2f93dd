"""Retraining a job's classifier from its marks. A trial changes nothing; applying one edits the job's order."""

import msgspec
from lxml import etree
from xxhash import xxh32_hexdigest

from houfeng.daemon.errors import Conflict
from houfeng.daemon.jobs import orders
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.jobs.labels import read_labels
from houfeng.findings.index import FindingsIndex
from houfeng.job.folder import replace_file
from houfeng.plugins import split

_TRIED = "labels.trial"  # the processor's name, a line break, and the model; clients cannot write a file so named


class Measured(msgspec.Struct):
    precision: float
    recall: float
    f1: float


class Trial(msgspec.Struct):
    """Both measures are over the marked findings. `after` is cross-validated, so no mark judges itself."""

    processor: str
    model: str  # the name that its file will have
    right: int
    wrong: int
    before: Measured
    after: Measured


class Applied(msgspec.Struct):
    running: bool  # whether a run in progress took the classifier; if not, the next one will
    note: str  # why a run in progress did not


def try_model(job: Job) -> Trial:
    from houfeng.processors.analysis.retrain import retrain

    marks = read_labels(job)
    if job.run and any("text" not in mark for mark in marks.values()):  # a mark of format 1 has the title alone
        found = (record for mark in ("right", "wrong") for record in FindingsIndex(job.last_run()).current(mark=mark))
        marks = marks | {record["id"]: record | marks[record["id"]] for record in found if record["id"] in marks}
    result = retrain(job.order(), [({"text": ""} | mark, mark["right"]) for mark in marks.values()])
    model = result.model.dumps()
    replace_file(job.path / _TRIED, result.processor.encode() + b"\n" + model)
    before, after = (Measured(each.precision, each.recall, each.f1) for each in (result.before, result.after))
    return Trial(result.processor, _name_of(model), result.right, result.wrong, before, after)


def apply_model(job: Job, name: str) -> Applied:
    """Earlier models stay in the job's folder, so that the order can be pointed back at one."""
    with job.lock:
        tried = job.path / _TRIED
        processor, _, model = (tried.read_bytes() if tried.exists() else b"").partition(b"\n")
        if not model or _name_of(model) != name:
            raise Conflict("that is not the classifier of the last trial; retrain again")
        orders.upload(job, name, model)
        orders.save_order(job, _with_model(orders.read_order(job), processor.decode(), name))
        return Applied(*orders.apply(job, restart=True))


def _name_of(model: bytes) -> str:
    return f"filter-{xxh32_hexdigest(model)}.json"


def _with_model(text: str, processor: str, name: str) -> str:
    """The order's text, with the processor's `filter` set."""
    if not orders.is_yaml(text):
        return _xml_with_model(text, processor, name)
    listed = orders.tree_of(text).get("analysis") or []
    uses = listed if isinstance(listed, list) else [listed]
    at, settings = next(((n, s) for n, (use, s) in enumerate(map(split, uses)) if use == processor), (len(uses), {}))
    uses[at : at + 1] = [{"use": processor, **settings, "filter": name}]
    return orders.with_section(text, "analysis", uses)


def _xml_with_model(text: str, processor: str, name: str) -> str:
    root = etree.fromstring(orders.encode(text.lstrip()), etree.XMLParser(resolve_entities=False))
    if root.tag != "order":
        raise Conflict(
            f"a Heritrix order cannot name a classifier; convert it, and set `filter: {name}` on {processor}"
        )
    analysis = next(root.iterfind("analysis"), None)
    analysis = etree.SubElement(root, "analysis") if analysis is None else analysis
    if alone := (analysis.text or "").strip():  # <analysis>geo-change</analysis>
        analysis.text, etree.SubElement(analysis, "item").text = None, alone
    for item in analysis.iterchildren("*"):
        if (item.get("use") or item.findtext("use") or item.text or "").strip() == processor:
            break
    else:
        item = etree.SubElement(analysis, "item")
    if item.find("use") is None:
        item.text = None
        item.set("use", processor)
    etree.strip_elements(item, "filter")
    item.set("filter", name)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root.getroottree(), encoding="unicode") + "\n"
