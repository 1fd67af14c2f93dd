"""Heritrix 3's crawler-beans.cxml: as much of Spring as crawl jobs use."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from houfeng.order.heritrix.java import read_properties
from houfeng.order.heritrix.modules import Job, Module, Sheet, put
from houfeng.order.heritrix.notes import Level, Reading
from houfeng.order.tree import Node, Source
from houfeng.order.xml_tree import Element, parse_xml
from houfeng.scope.surt import prefix_of

MAX_IMPORTS = 30
_PLACEHOLDER = re.compile(r"\$\{([^{}:]{1,200})(?::([^{}]{0,2000}))?\}")
_EXPRESSION = re.compile(
    r"#\{\s*+(?:system(?:Environment|Properties)\['([^']{1,200})'\]\s*+(?:\?:\s*+)?)?('[^']{0,2000}'|-?[\w.]{1,200})?\s*+\}"
)
_COLLECTIONS = ("ArrayList", "LinkedList", "HashSet", "TreeSet", "ListFactoryBean", "SetFactoryBean")


class Beans:
    def __init__(self, root: Element, reading: Reading) -> None:
        self.reading = reading
        self.root = _place(root)
        self.named: dict[str, Node] = {}  # references share these nodes, and may come before the definition
        self.parts: list[Module] = []
        self.everything: list[Module] = []
        self.parents: dict[Module, str] = {}
        self.texts: list[Node] = []
        self.imported: set[str] = {root.source.name}
        self.properties: dict[str, str] = {}
        self.aliases = {
            e.attributes.get("alias"): e.attributes.get("name", "") for e in root.children if e.tag == "alias"
        }
        self.read_file(root)

    def job(self) -> Job:
        for module in self.everything:
            self.inherit(module)
        for part in self.parts:
            if "Placeholder" in part.name:
                self.properties |= {key: str(node.value) for key, node in self.properties_of(part)}
        overrides = [each for part in self.parts if "OverrideConf" in part.name for each in self.properties_of(part)]
        for node in self.texts:
            if isinstance(node.value, str):
                node.value = self.expand(node)
        for path, node in overrides:
            if target := self.locate(path, node):
                put(*target, node)
        job = Job(3, self.root, self.parts, self.everything)
        scope = self.named.get(self.aliases.get("scope", "scope"), self.root).value
        job.scope = job.part("CandidateScoper").module("scope") or (scope if isinstance(scope, Module) else None)
        self.associate_sheets(job)
        return job

    def read_file(self, root: Element) -> None:
        for element in root.children:
            attributes, place = element.attributes, _place(element)
            if element.tag == "import":
                self.read_import(place.beside(self.expand(place.beside(attributes.get("resource", "?")))))
            elif element.tag == "beans" and "profile" not in attributes:
                self.read_file(element)
            elif element.tag in ("bean", "list", "set", "map", "properties"):
                node = self.value(element)
                for name in re.findall(r"[^,;\s]+", f"{attributes.get('id', '')} {attributes.get('name', '')}"):
                    shared = self.reference(name, place)
                    if isinstance(shared.value, Module) and shared.value in self.parts:
                        self.parts.remove(shared.value)
                    shared.value, shared.source, shared.line = node.value, node.source, node.line
                    self.texts.append(shared)
                if isinstance(node.value, Module) and attributes.get("abstract") != "true":
                    self.parts.append(node.value)
            elif element.tag in ("property-override", "property-placeholder"):
                module = Module(element.tag.title().replace("-", "") + "Configurer", place)
                module.settings[module.key("location")] = place.beside(attributes.get("location"))
                self.parts.append(module)
            elif element.tag not in ("annotation-config", "description", "alias"):
                self.reading.note("differs", place, f"<{element.tag}> is not read")

    def read_import(self, resource: Node) -> None:
        if resource.value.strip().endswith(".groovy"):
            return self.reading.note(
                "blocks", resource, f"{resource.value} is Groovy, which is not run; write it as XML"
            )
        file = self.reading.file(resource.beside(resource.value.removeprefix("file:")))
        if file is None:
            self.reading.note("blocks", resource, f"the imported file {resource.value} is not there")
        elif file.source.name not in self.imported:
            self.imported.add(file.source.name)
            if len(self.imported) > MAX_IMPORTS:
                raise resource.error(f"more imports than the limit of {MAX_IMPORTS}")
            source = Source(file.source.name, (*self.root.source.folders, Path(file.source.name).parent))
            self.read_file(parse_xml(file.value, source))

    def reference(self, name: str, place: Node) -> Node:
        name = self.aliases.get(name, name)
        return self.named.setdefault(name, place.beside(Module(f"the undefined bean `{name}`", place)))

    def value(self, element: Element) -> Node:
        place, attributes = _place(element), element.attributes
        self.reading.spend(place)
        children = [child for child in element.children if child.tag not in ("description", "meta", "key")]
        if element.tag == "bean":
            return self.bean(element)
        if element.tag == "ref":
            return self.reference(next(iter(attributes.values()), ""), place)
        if element.tag == "idref":
            return place.beside(next(iter(attributes.values()), ""))
        if element.tag in ("list", "set", "array"):
            loose = [place.beside(element.text)] if element.text.strip() else []  # a template's placeholder
            return place.beside([self.value(child) for child in children] + loose)
        if element.tag in ("map", "props", "properties"):
            return place.beside({_key_of(child): self.value(child) for child in children})
        if target := attributes.get("ref") or attributes.get("value-ref"):
            return self.reference(target, place)
        if children:
            return self.value(children[0])
        self.texts.append(node := place.beside(attributes.get("value", element.text)))
        return node

    def bean(self, element: Element) -> Node:
        place = _place(element)
        module = Module(self.expand(place.beside(element.attributes.get("class", ""))).strip(), place)
        module.label = element.attributes.get("id", "")
        for name, text in element.attributes.items():
            if name.startswith("p:"):
                way = "ref" if name.endswith("-ref") else "value"
                short = replace(element, tag="property", attributes={way: text}, children=[])
                module.settings[module.key(name[2:].removesuffix("-ref"))] = self.value(short)
        arguments = [child for child in element.children if child.tag == "constructor-arg"]
        for child in element.children:
            if child.tag == "property":
                module.settings[module.key(child.attributes.get("name", ""))] = self.value(child)
        if arguments:
            last = "path" if module.name in ("ConfigFile", "ConfigPath") else "value"
            module.settings[module.key(last)] = self.value(arguments[-1])
        if module.name.endswith(_COLLECTIONS) or module.name in ("String", "Pattern"):
            return module.get("value", "sourceList", "sourceSet") or place.beside([])
        if "parent" in element.attributes:
            self.parents[module] = element.attributes["parent"]
        self.everything.append(module)
        return place.beside(module)

    def inherit(self, module: Module) -> None:
        ancestor, seen = module, {module}
        while ancestor in self.parents:
            ancestor = self.reference(self.parents[ancestor], module.place).value
            if not isinstance(ancestor, Module) or ancestor in seen:
                return
            seen.add(ancestor)
            self.reading.spend(module.place, 1 + len(ancestor.settings))
            module.java_class = module.java_class or ancestor.java_class
            module.settings = ancestor.settings | module.settings
            module.spelling = ancestor.spelling | module.spelling
            ancestor.read.update(ancestor.settings)

    def expand(self, node: Node) -> str:
        """`${name:default}` and `#{systemEnvironment['NAME'] ?: default}`. What has no value stays as it is."""
        environment = {} if self.reading.access.confine else os.environ

        def placeholder(match: re.Match[str]) -> str:
            value = self.properties.get(match[1], environment.get(match[1], match[2]))
            self.reading.spend(node, 1 + len(value or "") // 10)
            return match[0] if value is None else value

        def expression(match: re.Match[str]) -> str:
            literal = match[2] and (match[1] or re.fullmatch(r"'.*'|-?[\d.]+|true|false", match[2]))
            return environment.get(match[1] or "") or (match[2].strip("'") if literal else match[0])

        return _EXPRESSION.sub(expression, _PLACEHOLDER.sub(placeholder, node.value))

    def properties_of(self, configurer: Module) -> Iterator[tuple[str, Node]]:
        blocks = []
        for location in configurer.entries("location", "locations"):
            if file := self.reading.file(location.beside(str(location.value).removeprefix("file:"))):
                blocks.append(file)
            else:
                self.reading.note("blocks", location, f"the properties file {location.value} is not there")
        for block in filter(None, [configurer.get("properties"), *blocks]):
            if isinstance(block.value, dict):
                yield from block.value.items()
            elif isinstance(block.value, str):
                for offset, key, text in read_properties(block.value):
                    self.reading.spend(block)
                    self.texts.append(node := Node(text, block.source, block.line + offset))
                    yield key, node

    def locate(self, path: str, place: Node) -> tuple[Any, Any] | None:
        """The container and key that a path such as `scope.rules[2].maxHops` leads to."""
        bean, *steps = re.findall(r"(?<=\[)[^\[\]]+(?=\])|[^.\[\]]+", path) or [""]
        node = self.named.get(self.aliases.get(bean, bean))
        for count, step in enumerate(steps, 1):
            container = node and node.value
            key: Any = step.strip("'\"")
            if isinstance(container, Module):
                key, container = container.key(step), container.settings
            elif isinstance(container, list) and re.fullmatch("[0-9]{1,7}", step) and int(step) <= len(container):
                key = int(step)
            elif not isinstance(container, dict):
                break
            if count == len(steps):
                return container, key
            if isinstance(container, list):
                node = container[key] if key < len(container) else None
            else:
                node = container.setdefault(key, place.beside([])) if steps[count] == "0" else container.get(key)
        level: Level = "blocks" if bean == "scope" else "differs"
        self.reading.note(level, place, f"{path} names nothing in this file, so it is not applied")
        return None

    def associate_sheets(self, job: Job) -> None:
        sheets: dict[str, Sheet] = {}
        for part in self.parts:
            if part.stock not in ("SurtPrefixesSheetAssociation", "DecideRuledSheetAssociation"):
                continue
            for target in part.entries("targetSheetNames"):
                name = str(target.value).strip()
                if name not in sheets:
                    sheets[name] = self.sheet(name, target)
                if rules := part.get("rules"):
                    job.by_rule.append((rules, sheets[name]))
                for entry in part.entries("surtPrefixes"):
                    self.reading.spend(entry)
                    if prefix := prefix_of(str(entry.value).strip().removeprefix("+")):
                        job.by_prefix.append((prefix, sheets[name]))
                    else:
                        self.reading.note("differs", entry, f"{entry.value} is no SURT prefix, and is left out")

    def sheet(self, name: str, place: Node) -> Sheet:
        module = self.reference(name, place).value
        if not isinstance(module, Module) or module.stock != "Sheet":
            self.reading.note("differs", place, f"there is no sheet named {name}")
            return Sheet(name, place)
        entries = module.get("map")
        paths = entries.value.items() if entries and isinstance(entries.value, dict) else ()
        changes = [(*target, node) for path, node in paths if (target := self.locate(path, node))]
        return Sheet(name, module.place, changes)


def _place(element: Element) -> Node:
    return Node(None, element.source, element.line)


def _key_of(entry: Element) -> str:
    key = entry.find("key")
    return "".join(each.text for each in key.walk()).strip() if key else entry.attributes.get("key", "").strip()
