"""Sheets as overrides and scope rules: the job is translated again with each sheet in place, and compared."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from houfeng.order.heritrix.modules import Job, Sheet, overlaid
from houfeng.order.heritrix.notes import Reading
from houfeng.order.heritrix.rules import Rules, Use
from houfeng.order.model import OVERRIDABLE

Tree = dict[str, Any]
_BINDING = re.compile(r"politeness|quota|fetch\.(proxy|max_size|bandwidth)")
_SECTIONS = tuple(name for name in OVERRIDABLE if name != "scope")  # a sheet's scope becomes a conditional rule


def add_sheets(tree: Tree, translate: Callable[[], Tree], job: Job, reading: Reading, rules: Rules) -> None:
    own: dict[str, list[Sheet]] = defaultdict(list)
    for prefix, sheet in job.by_prefix:
        own[prefix].append(sheet)
    translated: dict[tuple[Sheet, ...], Tree] = {(): tree}

    def under(sheets: tuple[Sheet, ...]) -> Tree:
        if sheets not in translated:
            reading.spend(sheets[-1].place, 100)
            with overlaid(list(sheets)):
                translated[sheets] = translate()
            _review(sheets[-1], under(sheets[:-1]), translated[sheets], reading)
        return translated[sheets]

    overrides = []
    scopes: dict[tuple[int, tuple[Sheet, ...]], list[str]] = defaultdict(list)
    enclosing: list[tuple[str, tuple[Sheet, ...]]] = [("", ())]
    for prefix in sorted(own):
        while not prefix.startswith(enclosing[-1][0]):
            enclosing.pop()
        sheets = outer = enclosing[-1][1]
        for sheet in own[prefix]:
            sheets = (*(each for each in sheets if each is not sheet), sheet)
        enclosing.append((prefix, sheets))
        before, after = under(outer), under(sheets)
        if changes := {name: changed for name in _SECTIONS if (changed := _changed(before[name], after[name]))}:
            overrides.append({"surt": prefix, **changes})
        if before["scope"]["rules"] != after["scope"]["rules"]:
            scopes[len(enclosing), sheets].append(prefix)

    conditional = [
        _scope_when([{"use": "surt-prefixed", "prefixes": scopes[key]}], key[1][-1], under(key[1]))
        for key in sorted(scopes, key=lambda key: key[0])
    ]
    for condition, sheet in job.by_rule:
        after = under((sheet,))
        if after["scope"]["rules"] != tree["scope"]["rules"]:
            conditional.append(_scope_when(rules.rules([condition]) or [{"use": "reject"}], sheet, after))
        if keys := [f"{name}.{key}" for name in _SECTIONS for key in _changed(tree[name], after[name])]:
            text = f"the sheet {sheet.name} is chosen by a rule, so its {', '.join(keys)} cannot be applied"
            binds = any(map(_BINDING.match, keys)) or after["robots"]["obey"] > tree["robots"]["obey"]
            reading.note("blocks" if binds else "differs", condition, text + "; attach it to SURT prefixes" * binds)
    tree["scope"]["rules"] += conditional
    tree["overrides"] = overrides


def _changed(before: Tree, after: Tree) -> Tree:
    return {key: value for key, value in after.items() if value != before.get(key)}


def _scope_when(condition: list[Use], sheet: Sheet, tree: Tree) -> Use:
    rules = ["reject", *tree["scope"]["rules"]]
    return {"use": "sequence", "label": f"sheet-{sheet.name}", "when": condition, "rules": rules}


def _review(sheet: Sheet, before: Tree, after: Tree, reading: Reading) -> None:
    fixed = [name for name in _changed(before, after) if name not in OVERRIDABLE]
    if fixed:
        text = f"the sheet {sheet.name} changes {', '.join(fixed)}, which is per job here"
        reading.note("blocks" if "limits" in fixed else "differs", sheet.place, text)
