"""A Heritrix job as the tree of an order, with notes on all that is not carried over."""

from typing import Any

from houfeng.order.access import Access
from houfeng.order.heritrix.beans import Beans
from houfeng.order.heritrix.modules import Job, Module, filled
from houfeng.order.heritrix.notes import Note, Reading
from houfeng.order.heritrix.order_xml import OrderXml
from houfeng.order.heritrix.rules import Rules, text_source
from houfeng.order.heritrix.settings import Settings
from houfeng.order.heritrix.sheets import add_sheets
from houfeng.order.heritrix.translation import Translation
from houfeng.order.model import CrawlOrder
from houfeng.order.seeds import clean_seeds, read_seed_list
from houfeng.order.tree import Node, OrderError
from houfeng.order.validate import fields_of, is_struct
from houfeng.order.xml_tree import Element

_STATED = ("politeness", "retry")  # shown even where they equal Houfeng's defaults


def translate(root: Element, access: Access) -> Translation:
    reading = Reading(access)
    job = (Beans if root.tag == "beans" else OrderXml)(root, reading).job()
    rules = Rules(job, reading)

    def sections() -> dict[str, Any]:
        tree = (settings := Settings(job, reading, rules)).tree()
        settings.limits.refuse_the_rest()
        return tree

    tree = sections()
    add_sheets(tree, sections, job, reading, rules)
    tree["seeds"] = _seeds(job, reading)
    _note_unread(job, reading)
    return Translation(
        job.root, _tidy(tree, CrawlOrder), sorted(reading.notes, key=lambda note: (note.file, note.line))
    )


def _seeds(job: Job, reading: Reading) -> list[str]:
    module = (job.scope or Module("", job.root)) if job.version == 1 else job.part("SeedModule", "SeedsModule")
    if job.version == 3 and module.name and module.stock != "TextSeedModule":
        reading.note("blocks", module.place, f"{module.java_class} has no equivalent; list the seeds", "seeds")
        return []
    source = module.get("textSource", "seedsfile") or module.place.beside("seeds.txt")
    text, path = text_source(source)
    if not text and path and not (text := reading.file(path)):
        reading.note("blocks", path, f"the seeds file {path.value} is not there", "seeds")
        return []

    def skip(error: OrderError) -> None:
        reading.notes[Note("differs", error.file, error.line, f"{error.problem}; it is left out")] = None

    entries = list(read_seed_list(text.value, text.source, text.line, skip)) if text else []
    if module.stock in ("DecidingScope", "SurtPrefixScope"):  # a seed with no slash there takes in the subdomains
        entries += [each.beside(f"+{each.value}") for each in entries if _is_bare_domain(each.value)]
    if not (seeds := clean_seeds(entries, skip)):
        reading.note("blocks", text or source, "there are none", "seeds")
    return seeds


def _is_bare_domain(seed: str) -> bool:
    host = seed.split("://")[-1]
    return seed[0] not in "+-" and "/" not in host and host[-1:].isalpha()


def _note_unread(job: Job, reading: Reading) -> None:
    """Whatever the translation did not look at."""
    by_sheets: dict[int, dict[str, None]] = {}
    for sheet in dict.fromkeys(sheet for _, sheet in (*job.by_prefix, *job.by_rule)):
        for container, key, _ in sheet.changes:
            by_sheets.setdefault(id(container), {})[key] = None
    parts = set(job.parts)
    said = {note.line for note in reading.notes}
    for module in job.everything:
        keys = [key for key, node in module.settings.items() if _says_something(node)]
        unread = [key for key in dict.fromkeys(keys) | by_sheets.get(id(module.settings), {}) if key not in module.read]
        if (journal := module.settings.get("recoverpath")) and filled(journal):
            reading.note("differs", journal, "the journal is not read by itself; pass it to `houfeng crawl --recover`")
        custom = not module.java_class.startswith(("org.archive.", "org.springframework."))
        name = (module.java_class if custom else module.name) or "a bean without a class"
        if not module.read and custom and module in parts:
            reading.note("differs", module.place, f"{name} has no equivalent, and does not run")
        elif not module.read:
            reading.note("unused", module.place, f"{name} {module.label}")
        elif unread:
            reading.note("unused", module.place, f"{name}: {', '.join(_spelled(module, key) for key in unread)}")
        elif custom and module.place.line not in said:
            reading.note("unused", module.place, f"whatever {name} adds to Heritrix's own class")


def _spelled(module: Module, key: str) -> str:
    """A setting's name; its value may be secret, so it is shown only if it names a policy's class."""
    value = module.settings[key].value if key in module.settings else None
    named = key.endswith(("policy", "structure")) and isinstance(value, str)
    return module.spelling[key] + (f" = {value}" if named else "")


def _says_something(node: Node) -> bool:
    return filled(node) and not isinstance(node.value, Module)  # a module speaks for itself


def _tidy(values: dict[str, Any], struct: Any, stated: bool = False) -> dict[str, Any]:
    """In the model's order, without what is empty or the default."""
    tidy = {}
    for name, field in fields_of(struct).items():
        value = values.get(name)
        if is_struct(field.type) and value:
            value = _tidy(value, field.type, name in _STATED)
        if value not in (None, "", [], {}) and (value != field.default or (stated and value)):
            tidy[name] = value
    return tidy
