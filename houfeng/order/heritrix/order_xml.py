"""Heritrix 1's order.xml, and the settings.xml files that override it for domains."""

import os
from collections.abc import Iterator
from pathlib import Path

from houfeng.order.heritrix.modules import Job, Module, Sheet
from houfeng.order.heritrix.notes import Reading
from houfeng.order.tree import Node
from houfeng.order.xml_tree import Element, parse_xml


class OrderXml:
    def __init__(self, root: Element, reading: Reading) -> None:
        self.root = root
        self.reading = reading
        self.everything: list[Module] = []
        self.named: dict[str, Node] = {}  # modules and maps, which overrides refer to by name

    def job(self) -> Job:
        root = Node(None, self.root.source, self.root.line)
        meta, controller = (
            self.module(self.root.find(tag) or Element(tag, {}, root.source, root.line), f"org.archive.{tag}")
            for tag in ("meta", "controller")
        )
        self.named["crawl-order"] = root.beside(controller)
        members = [node.value for node in controller.settings.values() if isinstance(node.value, Module)]
        job = Job(1, root, [meta, controller, *members], self.everything, controller.module("scope"))
        folder = controller.get("settings-directory") or root.beside("settings")
        job.by_prefix = list(self.sheets(folder.beside(str(folder.value).strip())))
        return job

    def module(self, element: Element, java_class: str) -> Module:
        module = Module(java_class, Node(None, element.source, element.line))
        self.everything.append(module)
        for child in element.children:
            module.settings[module.key(child.attributes.get("name", child.tag))] = self.value(child)
        return module

    def value(self, element: Element) -> Node:
        node = Node(element.text, element.source, element.line)
        self.reading.spend(node)
        if element.tag == "newObject":
            node.value = self.module(element, element.attributes.get("class", "").strip())
        elif element.tag == "map":
            node.value = {}
            for index, child in enumerate(element.children):
                name = child.attributes.get("name", "")
                node.value[f"{name} {index}" if name in node.value else name] = self.value(child)
        elif element.tag.endswith("List"):
            node.value = [self.value(child) for child in element.children]
        if element.tag in ("newObject", "map"):
            self.named.setdefault(element.attributes.get("name", ""), node)
        return node

    def sheets(self, folder: Node) -> Iterator[tuple[str, Sheet]]:
        """settings/org/example/settings.xml holds for example.org and all under it."""
        top = self.reading.access.locate(folder)
        if not self.reading.access.may_read(top):
            self.reading.note("differs", folder, f"overrides in {folder.value} are not read")
            return
        for directory, below, files in os.walk(top):
            self.reading.spend(folder, 20)
            below.sort()
            labels = Path(directory).relative_to(top).parts
            if (
                labels
                and "settings.xml" in files
                and (file := self.reading.file(folder.beside(f"{directory}/settings.xml")))
            ):
                sheet = Sheet(".".join(reversed(labels)), file)
                for element in parse_xml(file.value, file.source).children:
                    self.overlay(sheet, element)
                address = len(labels) == 4 and all(label.isdigit() for label in labels)
                endings = (f"{sheet.name})", f"{sheet.name}:") if address else (f"{','.join(labels).lower()},",)
                yield from ((f"http://({ending}", sheet) for ending in endings)

    def overlay(self, sheet: Sheet, element: Element, target: Node | None = None) -> None:
        place, name = Node(None, element.source, element.line), element.attributes.get("name", "crawl-order")
        if element.tag == "meta" and target is None:
            if (refinements := element.find("refinements")) and refinements.children:
                self.reading.note(
                    "blocks", place, "refinements by port, time or pattern have no equivalent; remove them"
                )
            return
        target = target or self.named.get(name)
        if target is None or not isinstance(target.value, Module | dict):
            self.reading.note("differs", place, f"the order has no module named {name}, so this is not applied")
            return
        for child in element.children:
            key, container = child.attributes.get("name", child.tag), target.value
            if isinstance(container, Module):
                key, container = container.key(key), container.settings
            if child.tag in ("object", "map", "newObject") and key in container:
                self.overlay(sheet, child, container[key])
            else:
                sheet.changes.append((container, key, self.value(child)))
