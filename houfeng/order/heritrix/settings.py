"""The settings of a Heritrix job, but for its seeds and sheets, as the sections of an order."""

import re
from collections.abc import Iterator
from typing import Any

from houfeng.order.heritrix.limits import Limits, least
from houfeng.order.heritrix.modules import Job, Module
from houfeng.order.heritrix.notes import Reading, is_placeholder
from houfeng.order.heritrix.rules import KEY, Rules, Use
from houfeng.order.tree import Node

_CHAINS_1 = ("pre-fetch", "fetch", "extract", "write", "post")
# Stock processors whose work Houfeng does anyway, or that the methods below look for.
_COVERED = re.compile(
    r"CandidateScoper|FrontierPreparer|Preselector|PreconditionEnforcer|QuotaEnforcer|RuntimeLimitEnforcer|FetchDNS"
    r"|FetchHTTP2?|(Aggressive|Jericho)?Extractor(HTTP|HTML|CSS|JS|RobotsTxt|Sitemap)|.*W?ARCWriter.*|MirrorWriter.*"
    r"|CandidatesProcessor|DispositionProcessor|CrawlStateUpdater|LinksScoper|FrontierScheduler"
    r"|LowDiskPauseProcessor|BrowserProcessor|ExtractorChrome"
)
_BROWSERS = ("BrowserProcessor", "ExtractorChrome")
_DEDUPLICATORS = re.compile("Persist(Load|Store|Log)|FetchHistory|ContentDigestHistory|DeDuplicator")
# Other people's processors that, by their names, only record or annotate.
_SINCE = "the daemon builds each run on the last, and `houfeng crawl --since JOB` on that job"
_RECORDERS = re.compile("Writer|Annotat|DeDuplicator|Persist|History|Log|Feed$|Report|Index|Statistic")
_AS_RULES = "remove that, and say the same in the scope"
_STEERING = re.compile("Schedul|Scoper|Candidate|Extract|Frontier")


class Settings:
    def __init__(self, job: Job, reading: Reading, rules: Rules) -> None:
        self.job, self.reading, self.rules = job, reading, rules
        self.old = job.version == 1
        self.controller = job.part("controller", "CrawlController")
        self.frontier = self.controller.module("frontier") or job.part("Frontier")
        self.metadata = job.part("meta", "CrawlMetadata")
        self.headers = Module("http-headers", job.root)
        if (headers := self.controller.get("http-headers")) and isinstance(headers.value, dict):
            self.headers.settings = {self.headers.key(name): node for name, node in headers.value.items()}
        self.chain = [module for module in self.processors() if reading.enabled(module)]
        self.http = self.processor("FetchHTTP", "FetchHTTP2")
        self.disposition = self.frontier if self.old else self.processor("DispositionProcessor")
        self.limits = Limits(job, reading, self.chain, self.controller, self.frontier)

    def tree(self) -> dict[str, Any]:
        reading = self.reading
        self.review_processors()
        quota = self.limits.quota()
        free_space = [
            reading.count(self.job.part("DiskSpaceMonitor"), "pauseThresholdMiB") * 2**20,
            reading.count(self.processor("LowDiskPauseProcessor"), "pauseThresholdKb") * 2**10,
        ]
        return {
            "name": reading.text(self.metadata, "jobName", "name"),
            "description": reading.text(self.metadata, "description"),
            "operator": self.operator(),
            "scope": self.scope(closed=0 in quota.values()),
            "politeness": self.politeness(),
            "retry": {
                "attempts": reading.count(self.frontier, "maxRetries", default=30) or 1,
                "delay": reading.count(self.frontier, "retryDelaySeconds", default=900),
                "growth": 1,
            },
            "robots": self.robots(),
            "quota": {key: amount or 0 for key, amount in quota.items()},
            "limits": self.limits.of_job(),
            "fetch": self.fetch(),
            "logins": list(self.logins()),
            "extract": {
                "sitemaps": self.has("ExtractorSitemap"),
                "scripts": self.has("ExtractorJS"),
                "favicon": not self.old and self.has("ExtractorHTTP"),
                "max_links": reading.count(self.frontier, "maxOutlinks", key="extract.max_links") or None,
            },
            "traps": {},
            "browser": self.browser(),
            "warc": self.warc(),
            "mirror": self.has("MirrorWriterProcessor") or None,
            "min_free_space": max(free_space) or None,
        }

    def stages(self) -> Iterator[tuple[bool, list[Node]]]:
        """Each chain, after whether it runs once the links have been found."""
        for name in _CHAINS_1 if self.old else ():
            yield name in ("write", "post"), self.controller.entries(f"{name}-processors")
        for name in () if self.old else ("CandidateChain", "FetchChain", "DispositionChain"):
            yield name == "DispositionChain", self.job.part(name).entries("processors")

    def processors(self) -> Iterator[Module]:
        for node in (node for _, nodes in self.stages() for node in nodes):
            self.reading.spend(node, 5)
            if isinstance(node.value, Module):
                yield node.value
            else:
                self.reading.note("differs", node, f"{node.value} stands where a processor should, and is left out")

    def processor(self, *endings: str) -> Module:
        return next((module for module in self.chain if module.name.endswith(endings)), Module("", self.job.root))

    def has(self, *endings: str) -> bool:
        return bool(self.processor(*endings).name)

    def review_processors(self) -> None:
        late = {id(node.value) for after, nodes in self.stages() for node in nodes if after}
        schedules = any(module.stock in ("FrontierScheduler", "CandidatesProcessor") for module in self.chain)
        for module in self.chain:
            if _COVERED.fullmatch(module.stock):
                self.review_gate(module)
                continue
            harmless = _RECORDERS.search(module.name) or (
                id(module) in late and schedules and not _STEERING.search(module.name)
            )
            if self.diverts(module):
                self.reading.note("blocks", module.place, f"{module.name} keeps URLs out of the crawl; {_AS_RULES}")
            elif _DEDUPLICATORS.search(module.name):
                text = f"{module.java_class} becomes warc.dedup: always; {_SINCE}"
                self.reading.note("differs", module.place, text)
            elif harmless or (module.stock and _is_shipped(module.name)):
                self.reading.note("differs", module.place, f"{module.java_class} has no equivalent, and does not run")
            else:
                text = f"the processor {module.java_class} has no equivalent, and may change what is fetched; remove it"
                self.reading.note("blocks", module.place, text)
            module.read.update(module.settings)
        if self.frontier.name and not self.frontier.stock:
            text = f"the frontier {self.frontier.java_class} has no equivalent, and decides what is fetched"
            self.reading.note("blocks", self.frontier.place, text, "frontier.strategy")
        elif self.frontier.name not in ("", "BdbFrontier"):
            self.reading.note("differs", self.frontier.place, f"{self.frontier.name} is read as a BdbFrontier")

    def review_gate(self, module: Module) -> None:
        """Only the writer, the fetcher and the browser can be made to skip URLs."""
        if module.name.startswith("FetchHTTP") and module is not self.http:
            self.reading.note("blocks", module.place, f"{module.name} is a second HTTP fetcher; use a sheet instead")
        is_handled = "Writer" in module.name or module is self.http or module.stock in _BROWSERS
        if is_handled or not self.rules.optional_gate(module):
            return
        if _STEERING.search(module.name):
            self.reading.note("blocks", module.place, f"the rules of {module.name} limit the links taken; {_AS_RULES}")
        else:
            self.reading.note("differs", module.place, f"the rules that make {module.name} skip URLs are ignored")

    def diverts(self, module: Module) -> bool:
        """Of crawlers that share hosts out by hash, the first takes the whole crawl, so the others must not run."""
        if module.stock == "HashCrawlMapper" and self.reading.count(module, "crawlerCount") > 1:
            self.reading.note("differs", module.place, "crawler 0 takes all the crawlers' hosts; see `--workers`")
            return self.reading.text(module, "localName") != "0"
        return module.stock in ("LexicalCrawlMapper", "SupplementaryLinksScoper")

    def user_agent(self) -> str:
        node = self.metadata.get("userAgentTemplate") or self.headers.get("user-agent")
        text = node.value.strip() if node and isinstance(node.value, str) else ""
        return re.sub(r"heritrix/[^\s;)]*", "heritrix/@VERSION@", text)

    def operator(self) -> dict[str, str]:
        named = re.search(r"\+(https?://[^\s;)]+)", self.user_agent())
        given = [self.metadata.get("operatorContactUrl"), self.metadata.get("operatorFrom"), self.headers.get("from")]
        texts = [named[1] if named else "", *(str(node.value).strip() for node in given if node)]
        usable = [
            text for text in texts if re.fullmatch(r"https?://\w\S*|[^\s@]+@\w\S*", text) and not is_placeholder(text)
        ]
        if not usable:
            place = next(filter(None, given), self.job.root)
            self.reading.note("blocks", place, "needs a mail address or URL at which to reach you", "operator.contact")
        names = (self.reading.text(self.metadata, name) for name in ("operator", "organization"))
        return {"contact": usable[0] if usable else "", "name": ", ".join(filter(None, names))}

    def scope(self, closed: bool) -> dict[str, Any]:
        reading, rules = self.reading, self.rules.scope()
        preselector = self.processor("Preselector")
        if not self.has("ExtractorHTML") and self.chain:
            reading.note("differs", self.job.root, "there is no ExtractorHTML, so links in pages are not followed")
            rules.append(_refusing("no-html-extractor", "hops-path-matches-regex", [".*[LE]"]))
        if not reading.flag(preselector, "recheckScope"):
            rules.append({"use": "seed"})
        if blocked := self.rules.regexes(preselector.entries("blockByRegex")):
            rules.append(_refusing("block-by-regex", "matches-regex", blocked))
        if allowed := self.rules.regexes(preselector.entries("allowByRegex")):
            rules.append(_refusing("allow-by-regex", "matches-regex", allowed) | {"negate": True})
        closed |= reading.flag(preselector, "blockAll", key=KEY)
        if reading.flag(self.disposition, "forceRetire", key=KEY) or closed:
            rules.append({"use": "reject", "label": "blocked"})
        if gate := self.rules.gate(self.http):
            rules.append({"use": "sequence", "label": "fetch-rules", "unless": ["accept", *gate], "rules": ["reject"]})
        scoper = self.processor("CandidatesProcessor", "LinksScoper")
        redirects = reading.flag(scoper, "seedsRedirectNewSeeds", "seed-redirects-new-seed", default=True)
        return {"default_rules": False, "seed_redirects": redirects, "fold_case": self.folds_case(), "rules": rules}

    def folds_case(self) -> bool:
        policy = self.processor("FrontierPreparer").module("canonicalizationPolicy")
        policy = policy or self.job.part("CanonicalizationPolicy")
        nodes = self.controller.entries("uri-canonicalization-rules") or policy.entries("rules")
        rules = [node.value for node in nodes if isinstance(node.value, Module) and self.reading.enabled(node.value)]
        for rule in rules:
            if not rule.stock.startswith(("Lowercase", "Strip", "Fixup")):
                self.reading.note("differs", rule.place, f"{rule.java_class} is not applied, so more URLs count as new")
        return any(rule.stock == "LowercaseRule" for rule in rules) or not (nodes or self.old)

    def politeness(self) -> dict[str, Any]:
        reading, module = self.reading, self.disposition
        most = reading.count(module, "maxDelayMs", default=30_000)
        factor = reading.number(module, "delayFactor")
        rates = [
            reading.count(module, "maxPerHostBandwidthUsageKbSec", key="politeness.bandwidth"),
            reading.count(self.http, "maxFetchKBSec", "fetch-bandwidth", key="politeness.bandwidth"),
        ]
        return {
            "min_delay": min(reading.count(module, "minDelayMs", default=3000), most) / 1000,  # there, the maximum wins
            "max_delay": most / 1000,
            "delay_factor": 5.0 if factor is None else max(factor, 0.0),
            "max_crawl_delay": reading.count(
                module, "respectCrawlDelayUpToSeconds", "respect-crawl-delay-up-to-secs", default=300
            ),
            "bandwidth": least(rates) * 1024,
        }

    def robots(self) -> dict[str, Any]:
        reading, enforcer = self.reading, self.processor("PreconditionEnforcer")
        holder = self.job.part("RobotsHonoringPolicy") if self.old else self.metadata.module("robotsHonoringPolicy")
        holder = holder or self.metadata
        policy = reading.text(holder, "robotsPolicyName", "type").lower() or "obey"
        if policy == "custom":
            reading.note("blocks", holder.place, "a robots.txt of your own has no equivalent; write it as scope rules")
        elif policy not in ("obey", "classic", "ignore", "robotstxtonly"):
            reading.note("differs", holder.place, f"the robots policy {policy} has no equivalent; robots.txt is obeyed")
        token = re.search(r"compatible; *([A-Za-z_-]+)|^(?!Mozilla)([A-Za-z_-]+)", self.user_agent())
        return {
            "obey": not reading.flag(enforcer, "calculateRobotsOnly") and policy != "ignore",
            "meta": policy not in ("ignore", "robotstxtonly"),
            "agent": (token[1] or token[2]) if token else "heritrix",
            "max_age": reading.count(
                enforcer, "robotsValidityDurationSeconds", "robot-validity-duration-seconds", default=86400
            )
            or 10**9,
        }

    def browser(self) -> dict[str, Any]:
        """Without a BrowserProcessor the order says nothing of it, so a browser is used where a site needs one."""
        module = next((each for each in self.processors() if each.stock in _BROWSERS), None)
        if module not in self.chain or module is None:
            return {"when": "never" if module else "auto"}
        if gated := bool(self.rules.optional_gate(module)):
            self.reading.note("differs", module.place, f"the rules of {module.name} give way to browser.when: auto")
        program = self.reading.text(module, "executable")
        if program and not re.search(r"(?i)chrom(e|ium)(?!.?driver)[^/\\]*$", program):
            self.reading.note("differs", module.place, f"Chromium or Chrome is used in place of {program}")
            program = ""
        tabs = self.reading.count(module, "concurrency", "maxOpenWindows")
        return {"when": "auto" if gated else "always", "executable": program or None, "tabs": tabs or None}

    def fetch(self) -> dict[str, Any]:
        reading, http = self.reading, self.http
        lines = (str(node.value).partition(":") for node in http.entries("acceptHeaders"))
        headers = {name.strip(): value.strip() for name, _, value in lines if value.strip()}
        if "@" in (sender := reading.text(self.headers, "from") or reading.text(self.metadata, "operatorFrom")):
            headers["From"] = sender
        agent = self.user_agent().replace("heritrix/@", "houfeng/@")
        agent = re.sub(r"@OPERATOR_CONTACT_URL@|(?<=\+)(?!https?://\w)[^\s;)]+", "{contact}", agent)
        trusting = reading.text(http, "sslTrustLevel", "trust-level").lower() in ("open", "loose")
        if trusting:
            reading.note("differs", http.place, "certificates are not verified, as it asks; see fetch.tls")
        elif http.name and not http.get("sslTrustLevel", "trust-level"):
            reading.note("differs", http.place, "certificates are verified, which Heritrix omits; see fetch.tls")
        cookies = http.get("load-cookies-from-file") or self.job.part("CookieStore", "CookieStorage").get(
            "cookiesLoadFile"
        )
        cookies = cookies.value.get("path") if cookies and isinstance(cookies.value, Module) else cookies
        jar = cookies and reading.file(cookies)
        if cookies and not jar:
            reading.note("differs", cookies, f"the cookies file {cookies.value} is not there")
        return {
            "user_agent": "" if is_placeholder(agent) else agent.replace("@VERSION@", "{version}"),
            "headers": headers,
            "timeout": reading.count(http, "timeoutSeconds", default=1200),
            "stall_timeout": (reading.count(http, "soTimeoutMs", default=20_000) or 1_200_000) / 1000,
            "max_size": reading.count(http, "maxLengthBytes", key="fetch.max_size")
            if http.get("maxLengthBytes")
            else None,
            "connections": reading.count(self.controller, "maxToeThreads") or (50 if self.old else 25),
            "bandwidth": reading.count(self.frontier, "total-bandwidth-usage-KB-sec", key="fetch.bandwidth") * 1024,
            "cookies": not reading.flag(http, "ignoreCookies"),
            "cookies_file": jar.source.name if jar else None,
            **self.limits.proxy(http),
            "tls": "untrusted" if trusting else "verify",
        }

    def logins(self) -> Iterator[dict[str, Any]]:
        reading, store = self.reading, self.job.part("CredentialStore")
        credentials = [node.value for node in store.entries("credentials") if isinstance(node.value, Module)]
        for number, credential in enumerate(credentials, 1):
            host, variable = reading.text(credential, "domain", "credential-domain"), f"HERITRIX_PASSWORD_{number}"
            login: dict[str, Any] = {"host": host, "user": reading.text(credential, "login"), "password_env": variable}
            credential.get("password")
            if (items := credential.get("formItems")) and isinstance(items.value, dict):
                fields = {name: str(node.value) for name, node in items.value.items()}
                secret = next((name for name in fields if re.search("pass|pw|kode|mima|secret", name, re.I)), None)
                user = next(
                    (name for name in fields if name != secret and re.search("user|na[mv]|mail", name, re.I)), None
                )
                if not (secret and user):
                    reading.note("differs", items, f"the login form of {host} is left out; describe it under `logins`")
                    continue
                del fields[secret]
                login |= {"user": fields.pop(user), "user_field": user, "password_field": secret, "fields": fields}
                login["form"] = reading.text(credential, "loginUri")
            if host and login["user"]:
                reading.note("differs", credential.place, f"put the password for {host} in the variable {variable}")
                yield login
            else:
                reading.note("differs", credential.place, f"{credential.name} names no host or user, and is left out")

    def warc(self) -> dict[str, Any]:
        reading = self.reading
        writers = [module for module in self.chain if "ARCWriter" in module.name]
        if not writers:
            mirrored = self.has("MirrorWriterProcessor")
            if not mirrored:
                reading.note("differs", self.job.root, "there is no WARC writer; WARC files are written all the same")
            return {"enabled": not mirrored}
        writer = min(writers, key=lambda module: "WARC" not in module.name)
        for other in writers:
            if "WARC" not in other.name:
                reading.note("differs", other.place, f"{other.name} asks for ARC files; WARC files are written instead")
            elif other is not writer:
                reading.note(
                    "differs", other.place, f"{other.name} is a second writer; one set of WARC files is written"
                )
        return {
            "prefix": re.sub(r"[^\w.-]", "_", reading.text(writer, "prefix")),
            "max_size": reading.count(writer, "maxFileSizeBytes", "max-size-bytes") or None,
            "metadata": "WARC" in writer.name and reading.flag(writer, "writeMetadata", default=True),
            "rules": self.rules.optional_gate(writer),
            "dedup": "always" if any(_DEDUPLICATORS.search(module.name) for module in self.chain) else None,
        }


def _is_shipped(name: str) -> bool:
    """Users put their own extractors and schedulers in Heritrix's packages too, so the package does not tell."""
    return bool(
        re.fullmatch(
            r"Extractor(SWF|XML|PDF|PDFContent|DOC|URI|Universal|ImpliedURI|HTMLForms|MultipleRegex|Json|YoutubeDL)"
            r"|Fetch(FTP|SFTP|Whois)|(Hash|Lexical)CrawlMapper|ChangeEvaluator|HTTPContentDigest"
            r"|TrapSuppressExtractor|ReschedulingProcessor|FormLoginProcessor|\w*WaitEvaluator"
            r"|SupplementaryLinksScoper|AcceptRevisitProcessor|RejectRevisitProcessor",
            name,
        )
    )


def _refusing(label: str, rule: str, patterns: list[str]) -> Use:
    return {"use": rule, "label": label, "regex": patterns, "decision": "reject"}
