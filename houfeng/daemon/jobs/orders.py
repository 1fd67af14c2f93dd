"""Editing a job's order and the files beside it. A checked edit is tried on a draft, so a bad one harms nothing."""

import re
import tempfile
from pathlib import Path
from typing import Any

import msgspec
import yaml

from houfeng.daemon.errors import Conflict
from houfeng.daemon.jobs.continuing import fixed_change
from houfeng.daemon.jobs.files import ORDER_NAMES, writable
from houfeng.daemon.jobs.job import Job
from houfeng.daemon.jobs.redaction import redacted_order
from houfeng.errors import HoufengError
from houfeng.job.folder import replace_file
from houfeng.order.access import MAX_FILE_SIZE
from houfeng.order.load import OrderError, dump_order, hide_secrets
from houfeng.order.model import CrawlOrder
from houfeng.order.tree import Node, Source
from houfeng.order.yaml_tree import read_yaml, write_yaml
from houfeng.text.decode import file_encoding, read_text

LONG_DELAY = 1800.0  # seconds, from which a delay is more likely mistyped than meant


class Problem(msgspec.Struct):
    file: str  # within the job
    line: int  # from 1; 0 if unknown
    key: str
    message: str


class InvalidOrder(HoufengError):
    def __init__(self, problem: Problem) -> None:
        super().__init__(str(OrderError(problem.message, problem.file, problem.line, problem.key)))
        self.problems = [problem]


def read_order(job: Job) -> str:
    return redacted_order(read_text(job.order_file, MAX_FILE_SIZE), job.path)


def try_order(job: Job, text: str, notes: list[str] | None = None) -> CrawlOrder:
    """The order that `text` would be in this job. `notes` gets what a Heritrix order loses in translation."""
    with tempfile.NamedTemporaryFile(dir=job.path, prefix=".draft-") as draft:
        draft.write(encode(text))
        draft.flush()
        try:
            return job.policy.load(Path(draft.name), job.path, ([] if notes is None else notes).append)
        except OrderError as error:
            if error.file == draft.name:
                problem = Problem(_name_for(text), error.line or _line_of(text, error.key), error.key, error.problem)
            else:
                problem = Problem(error.file.removeprefix(f"{job.path}/"), error.line, error.key, error.problem)
        except HoufengError as error:
            problem = Problem(_name_for(text), 0, "", str(error))
    raise InvalidOrder(problem)


def cautions(job: Job, text: str, order: CrawlOrder) -> list[Problem]:
    """What a valid order would do that its writer may not expect."""
    found = []
    if (run := job.run) and run.path != job.path and (change := fixed_change(run, order)):
        found.append((change.partition(" ")[0], change))
    delays = {
        f"overrides[{n}].politeness": each.politeness.get("min_delay", 0) for n, each in enumerate(order.overrides)
    }
    for key, delay in ({"politeness": order.politeness.min_delay} | delays).items():
        if delay >= LONG_DELAY:
            span = f"{delay // 3600:.0f} h {delay % 3600 // 60:.0f} min"
            found.append((f"{key}.min_delay", f"a host rests {span} after each fetch; half a second is written 500ms"))
    return [Problem(_name_for(text), _line_of(text, key), key, message) for key, message in found]


def save_order(job: Job, text: str) -> None:
    try_order(job, text)
    upload(job, _name_for(text), encode(text))


def upload(job: Job, relative: str, data: bytes) -> bool:
    """Store a file unchecked, as Heritrix does; true if it is new. An order puts those of other names aside."""
    with job.lock:
        path = writable(job.path, relative)
        is_order, is_new = path.parent == job.path and path.name in ORDER_NAMES, not path.exists()
        if is_order and job.is_active() and job.last_run().path == job.path:
            raise Conflict(f"{job.name} was started by houfeng crawl; stop it before changing its order")
        if is_order and (hidden := hide_secrets(text := data.decode(file_encoding(data), "replace"), job.path)) != text:
            data = encode(hidden)
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, data, sync=True)
        for other in (job.path / name for name in ORDER_NAMES if is_order and name != path.name):
            if other.exists():
                other.replace(f"{other}.old")
        return is_new


def apply(job: Job, restart: bool = False) -> tuple[bool, str]:
    """Whether a run in progress took the saved order, and why not."""
    try:
        if is_active := job.is_active():
            (job.restart if restart else job.reload)()
    except HoufengError as error:
        return False, f"Saved for the next launch, but not applied to this run: {error}"
    return is_active, ""


def encode(text: str) -> bytes:
    """As UTF-8, whatever encoding an XML declaration named while the text was still a file."""
    return re.sub(r"""\A(\s*<\?xml[^>]*encoding=["'])[^"']*""", r"\1UTF-8", text).encode(errors="replace")


def is_yaml(text: str) -> bool:
    return not text.lstrip().startswith("<")


def as_yaml(job: Job) -> str:
    """The job's order, checked, as YAML whose paths are relative, so that it also suits a copy of the job."""
    order, text = job.order(), read_order(job)
    return (text if is_yaml(text) else dump_order(order, job.path)).replace(f"{job.path}/", "")


def tree_of(text: str) -> dict[str, Any]:
    """A valid YAML order as plain data. Values stay text, so that `no` or `1:30` are written back as they were."""

    def plain(node: Node) -> Any:
        if isinstance(node.value, dict):
            return {key: plain(value) for key, value in node.value.items()}
        return node.value if node.scalar else [plain(item) for item in node.items()]

    return plain(read_yaml(text, Source()))


def with_section(text: str, key: str, value: Any) -> str:
    """A YAML order with one top-level key set. The rest stays as it was written, comments included."""
    root: Any = yaml.compose(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    if root.flow_style or root.start_mark.column:
        return write_yaml(tree_of(text) | {key: value})
    for name, node in root.value:
        if name.value == key:
            while isinstance(node, yaml.CollectionNode) and node.value and not node.flow_style:
                node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
            after = text[max(node.end_mark.index, name.end_mark.index) :]
            after = after if node.end_mark.column == 0 else after.partition("\n")[2]
            return text[: name.start_mark.index] + write_yaml({key: value}) + after
    return f"{text.rstrip()}\n{write_yaml({key: value})}"


def _name_for(text: str) -> str:
    if is_yaml(text):
        return "order.yaml"
    return "crawler-beans.cxml" if re.search(r"<(\w+:)?beans[\s>]", text) else "order.xml"


def _line_of(text: str, key: str) -> int:
    """Where a key stands in a YAML order that is known to parse, or the nearest key above it."""
    if not (key and is_yaml(text)):
        return 0
    node: Node = read_yaml(text, Source())
    for step in re.findall(r"[^.\[\]]+", key):
        children = {str(n): item for n, item in enumerate(node.value)} if isinstance(node.value, list) else node.value
        if not isinstance(children, dict) or step not in children:
            break
        node = children[step]
    return node.line
