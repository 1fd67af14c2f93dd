"""Whatever limits or routes a Heritrix crawl. Each such setting is obeyed, or the order is refused."""

import re
from typing import Any

from houfeng.order.heritrix.modules import Job, Module, filled
from houfeng.order.heritrix.notes import Reading
from houfeng.order.tree import Node

_JOB_LIMITS = {
    "pages": ("maxDocumentsDownload", "max-document-download"),
    "bytes": ("maxBytesDownload",),
    "time": ("maxTimeSeconds", "max-time-sec", "runtimeSeconds", "runtime-sec"),
    "novel_pages": ("maxNovelUrls", "maxWarcNovelUrls"),
    "novel_bytes": ("maxNovelBytes", "maxWarcNovelBytes"),
    "warc_bytes": ("maxTotalBytesToWrite", "total-bytes-to-write"),
}
_QUOTAS = {"pages": ("FetchSuccesses", "FetchResponses", "NovelUrls"), "bytes": ("SuccessKb", "AllKb", "NovelKb")}
_WIDE_QUEUES = re.compile(r"(Topmost|AssignmentLevel|IP|Bucket|Domain)\w*QueueAssignmentPolicy")
# By folded name: what sounds like a limit or a route, and those of them that only tune Heritrix's own machinery.
_BINDING = re.compile(
    r"max|limit|quota|budget|bandwidth|prox|socks|bindaddress|dnsover|dnsserver|^obey|fetchbody|midfetch"
)
_TUNING = re.compile(r"pool|wait|max(element|attribute|path|segment|file|size|queues)|budget$")


def least(limits: list[int]) -> int:
    return min(filter(None, limits), default=0)


class Limits:
    """`chain` holds the processors that are enabled."""

    def __init__(self, job: Job, reading: Reading, chain: list[Module], controller: Module, frontier: Module) -> None:
        self.job, self.reading, self.chain = job, reading, chain
        self.controller, self.frontier = controller, frontier
        self.preparer = next(iter(self._processors("FrontierPreparer")), Module("", job.root))

    def _processors(self, part: str) -> list[Module]:
        return [module for module in self.chain if part in module.name]

    def of_job(self) -> dict[str, int | None]:
        enforcers = [part for part in self.job.parts if part.name.endswith("CrawlLimitEnforcer")]
        holders = [self.controller, *enforcers, *self._processors("LimitEnforcer"), *self._processors("Writer")]
        count = self.reading.count
        return {
            key: least(
                [count(each, name, key=f"limits.{key}") for each in holders for name in names if _has(each, name)]
            )
            or None
            for key, names in _JOB_LIMITS.items()
        }

    def quota(self) -> dict[str, int | None]:
        """The smallest of each kind, or None. As in Heritrix, 0 allows nothing."""
        given = {
            key: [
                self.reading.number(enforcer, f"{unit}Max{kind}", key=f"quota.{key}")
                for enforcer in self._processors("QuotaEnforcer")
                for unit in ("server", "host", "group")
                for kind in kinds
            ]
            for key, kinds in _QUOTAS.items()
        }
        if "ZeroCost" not in self._policy("CostAssignmentPolicy", "cost-policy")[0]:
            given["pages"].append(self.reading.number(self.frontier, "queueTotalBudget", key="quota.pages"))
        pages, size = (min((int(n) for n in given[key] if n is not None and n >= 0), default=None) for key in _QUOTAS)
        name, place = self._policy("QueueAssignmentPolicy")
        if _WIDE_QUEUES.search(name):
            text = f"{name} lets several hosts share one delay and quota; here each host has its own"
            binds = bool(pages or size) and name.startswith("org.archive.")
            self.reading.note("blocks" if binds else "differs", place, text + "; remove it" * binds)
        return {"pages": pages, "bytes": size and size * 1024}

    def _policy(self, kind: str, *other_names: str) -> tuple[str, Node]:
        """The class of one of the frontier's policies, and where it is named."""
        node = self.frontier.get(kind, *other_names) or self.preparer.get(kind)
        value = node.value if node else self.job.part(kind)
        return (value.java_class, value.place) if isinstance(value, Module) else (str(value), node or self.job.root)

    def proxy(self, http: Module) -> dict[str, Any]:
        reading, found = self.reading, []
        for kind, scheme, usual_port in (("http", "http", 80), ("socks", "socks5h", 1080)):
            if host := reading.text(http, f"{kind}ProxyHost", key="fetch.proxy"):
                port = reading.count(http, f"{kind}ProxyPort", key="fetch.proxy") or usual_port
                found.append(f"{scheme}://{f'[{host}]' if host.count(':') > 1 and host[0] != '[' else host}:{port}")
            http.get(f"{kind}ProxyPort")
        if len(found) > 1:
            reading.note("blocks", http.place, "there is both an HTTP and a SOCKS proxy; choose one", "fetch.proxy")
        http.get("httpProxyPassword", "socksPassword", "socksProxyPassword")
        user = http.get("httpProxyUser", "socksUsername", "socksProxyUser")
        if found and user:
            reading.note("differs", user, "put the proxy's user:password in the variable HERITRIX_PROXY")
        return {"proxy": next(iter(found), None), "proxy_credentials": "HERITRIX_PROXY" if found and user else None}

    def refuse_the_rest(self) -> None:
        """Call this last: it looks at the settings that nothing has read."""
        for module in dict.fromkeys([self.controller, self.frontier, *self.chain, *self.job.parts]):
            runs = module in self.chain or (module.read and "enabled" not in module.read)
            for key, node in module.settings.items() if runs and module.stock else ():
                if key not in module.read and _BINDING.search(key) and not _TUNING.search(key) and _is_set(node):
                    text = f"{module.name}.{module.spelling[key]} limits or routes the crawl, and has no equivalent"
                    self.reading.note("blocks", node, f"{text}; remove it")
            unknown = module in self.job.parts and not module.read and not module.java_class.startswith("org.")
            if unknown and re.search("Limit|Quota|Proxy", module.name):
                text = f"{module.java_class} has no equivalent, and may limit or route the crawl; remove it"
                self.reading.note("blocks", module.place, text)


def _has(module: Module, name: str) -> bool:
    """Unlike `get`, this does not mark a module as read that has nothing to do with the setting."""
    return module.key(name) in module.settings or module.name.endswith("LimitEnforcer")


def _is_set(node: Node) -> bool:
    """Whether a value asks for anything. A rule does if it may reject."""
    if isinstance(rule := node.value, Module):
        if rule.stock == "DecideRuleSequence":
            return any(map(_is_set, rule.entries("rules")))
        return rule.stock != "AcceptDecideRule"
    if not node.scalar:
        return any(map(_is_set, node.value.values() if isinstance(node.value, dict) else node.value))
    return filled(node) and not re.fullmatch(r"false|0|-1[lL]?|\[overridden\]", node.value.strip())
