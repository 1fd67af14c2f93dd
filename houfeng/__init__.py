"""Houfeng: a Heritrix-style crawler framework that heads for what matters.

The names below are the public API. They load on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_HOMES = {
    "crawl": "houfeng.api",
    "CrawlController": "houfeng.controller.controller",
    "CrawlOrder": "houfeng.order.model",
    "Document": "houfeng.text.document",
    "Frontier": "houfeng.frontier.hooks",
    "HoufengError": "houfeng.errors",
    "Job": "houfeng.api",
    "Link": "houfeng.link",
    "Page": "houfeng.page",
    "PluginError": "houfeng.api",
    "Processor": "houfeng.processors.base",
    "Request": "houfeng.messages",
    "Response": "houfeng.messages",
    "Rule": "houfeng.scope.rule",
    "Settings": "houfeng.order.model",
    "load_order": "houfeng.order.load",
    "start": "houfeng.api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'houfeng' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
