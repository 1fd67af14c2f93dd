"""The typed tree of a crawl order. Durations are seconds and sizes are bytes once loaded."""

from datetime import datetime
from typing import Annotated, Any, Literal, dataclass_transform

from msgspec import Meta, Struct, field

Duration = Annotated[float, Meta(ge=0, extra={"unit": "duration"})]  # 500ms, 30s, 2h, or a number of seconds
Size = Annotated[int, Meta(ge=0, extra={"unit": "size"})]  # 64KB, 5GB, or a number of bytes
FilePath = Annotated[str, Meta(extra={"unit": "path"})]  # relative to the order when written, absolute once loaded
Secret = Annotated[str, Meta(extra={"unit": "secret"})]  # the name of the environment variable that holds it
Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Use = str | dict[str, Any]  # a plug-in's name, or {use: NAME, setting: value, ...}
RuleUse = Annotated[Use, Meta(extra={"plugin": "rules"})]
ProcessorUse = Annotated[Use, Meta(extra={"plugin": "processors"})]
StepUse = Annotated[Use, Meta(extra={"plugin": "processors", "or": "default"})]
Regex = Annotated[str, Meta(extra={"unit": "regex"})]  # in the syntax of the `regex` package
Prefix = Annotated[str, Meta(extra={"unit": "prefix"})]  # a SURT prefix, a URL's folder, or a domain
Host = Annotated[str, Meta(extra={"unit": "host"})]  # a host or *.domain
Words = Annotated[list[str], Meta(extra={"unit": "words"})]  # Chinese commas part them too
Line = Annotated[str, Meta(extra={"unit": "line"})]  # goes into a header, so it has no line break
HeaderName = Annotated[str, Meta(extra={"unit": "header name"})]
HeaderValue = Annotated[str, Meta(extra={"unit": "header value"})]  # may be secret, so no message shows it
Proxy = Annotated[str, Meta(extra={"unit": "proxy"})]
OVERRIDABLE = ("politeness", "retry", "robots", "quota", "fetch", "scope", "extract", "traps", "browser")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))  # type checkers do not inherit `frozen`
class Settings(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A group of settings: a section of the order, or a plug-in's own."""


class Operator(Settings):
    """Who runs the crawl."""

    contact: Line  # a URL or mail address at which site owners reach you; part of the user agent
    name: str = ""  # a person or organization


class ScopeSettings(Settings):
    """Which URLs belong to the crawl."""

    max_hops: Count | None = None  # steps of any kind from a seed; unset = 20, not counting a long list's page turns
    rules: list[RuleUse] = []  # run after the default sequence, so they have the last word
    default_rules: bool = True  # false: `rules` is the whole sequence
    seed_redirects: bool = True  # the target of a seed's redirect becomes a seed and widens the scope
    fold_case: bool = False  # lower-case the whole seen key, as Heritrix does
    harmless: list[Regex] = []  # under a login, URLs in which one of these is found are never taken for an action


class Politeness(Settings):
    """How long a host rests between fetches."""

    min_delay: Duration = 1.0  # the shortest rest
    max_delay: Duration = 30.0  # caps delay_factor only, never min_delay
    delay_factor: Annotated[float, Meta(ge=0)] = 5.0  # wait this many times as long as the last fetch took
    max_crawl_delay: Duration = 300.0  # the longest robots.txt Crawl-delay that is honoured
    bandwidth: Size = 0  # bytes a second from one host; 0 = no cap


class Retry(Settings):
    """What follows a fetch that failed."""

    attempts: Positive = 4  # tries in all
    delay: Duration = 30.0  # before the second try
    growth: Annotated[float, Meta(ge=1, le=10)] = 2.0  # multiplies the delay for each of the next five


class Robots(Settings):
    """How sites' wishes are read."""

    obey: bool = True  # whether robots.txt is read and obeyed
    meta: bool = True  # whether robots meta tags and X-Robots-Tag are obeyed
    agent: str = "houfeng"  # the product token that picks our group
    max_age: Duration = 86400.0  # how long a robots.txt is kept


class Quota(Settings):
    """What one host may use up before it is retired. 0 = no quota."""

    pages: Count = 0  # fetches from one host
    bytes: Size = 0  # from one host


class Limits(Settings):
    """When the job ends. 0 = no limit."""

    pages: Count = 0  # fetched in all; robots.txt and other prerequisites do not count
    bytes: Size = 0  # downloaded in all
    time: Duration = 0.0  # running time, summed over restarts
    novel_pages: Count = 0  # like pages, but revisits that found no change do not count
    novel_bytes: Size = 0  # like bytes, but revisits that found no change do not count
    warc_bytes: Size = 0  # written to WARC files, as they lie on disk


class Fetch(Settings):
    """How requests are made."""

    resolve: dict[Host, Line] = {}  # host or *.domain -> address, like curl --resolve
    user_agent: Line = "Mozilla/5.0 (compatible; houfeng/{version} +{contact})"  # with both fields filled in
    headers: dict[HeaderName, HeaderValue] = {}  # sent with each request; secret ones only to the seeds' hosts
    timeout: Duration = 600.0  # for a whole fetch; 0 = none
    stall_timeout: Duration = 20.0  # a fetch ends when this long brings almost nothing
    max_size: Size = 256_000_000  # a longer body is cut and marked; 0 = none
    connections: Positive = 256  # fetches in flight, over all hosts
    connections_per_address: Positive = 4  # shared by the hosts on one IP address
    bandwidth: Size = 0  # bytes a second over all hosts; 0 = no cap
    compression: bool = True  # ask for compressed replies
    cookies: bool = True  # keep cookies and send them back
    cookies_file: FilePath | None = None  # a Netscape cookies.txt
    proxy: Proxy | None = None  # http://, https://, socks5:// or socks5h://, then host:port
    proxy_credentials: Secret | None = None  # holds user:password
    tls: Literal["verify", "legacy", "untrusted", "legacy-untrusted"] = (
        "verify"  # which old protocols or bad certificates pass
    )
    ca_file: FilePath | None = None  # certificates to trust besides the usual ones


class Login(Settings):
    """A login for one host."""

    host: str  # the only host that is sent the secret
    user: Line  # the user name
    password_env: Secret  # the environment variable that holds the password
    form: str | None = None  # URL to post to; without it, Basic and Digest challenges are answered
    user_field: str = "username"  # the form's field for the user name
    password_field: str = "password"  # the form's field for the password
    fields: dict[str, str] = {}  # further form fields


class Extract(Settings):
    """Which links are taken from pages."""

    embeds: bool = True  # images, style sheets, scripts and media
    sitemaps: bool = True  # those that robots.txt names
    scripts: bool = False  # guess links from strings in scripts; guesses are never followed further
    favicon: bool = True  # ask for /favicon.ico when a site's first page names no icon
    max_links: Positive = 50_000  # from one page


class Traps(Settings):
    """Endless sites."""

    enabled: bool = True  # end and report calendars, soft 404s and their kin
    allow: list[Regex] = []  # URLs in which one of these is found are never taken for a trap
    patience: Positive = 200  # pages of one pattern that may bring nothing new before the pattern is cut


class Browser(Settings):
    """Pages that scripts write."""

    when: Literal["auto", "never", "always"] = "auto"  # auto renders where that has added links or text
    executable: str | None = None  # Chromium or Chrome; unset = the first one found on PATH
    timeout: Duration = 30.0  # for loading one page, and for each turn of its list
    max_turns: Count = 1000  # page turns in one list; 0 = none
    tabs: Positive = 2  # pages that are rendered at once


def _default() -> list[Use]:
    return ["default"]


class Chain(Settings):
    """The steps that each URL passes, by stage. `default` stands for the stage's built-in steps."""

    prefetch: list[StepUse] = field(default_factory=_default)  # before the fetch; a step may skip the URL
    fetch: list[StepUse] = field(default_factory=_default)  # the first step that sets page.response has fetched it
    extract: list[StepUse] = field(default_factory=_default)  # these add links
    write: list[StepUse] = field(default_factory=_default)  # these see every reply, a 404 or an image too


class Warc(Settings):
    """The archive."""

    enabled: bool = True  # write WARC files
    prefix: Annotated[str, Meta(pattern=r"^[\w.-]+$")] = "WEB"  # how their names start
    max_size: Size = 1_000_000_000  # at which a new file is begun
    metadata: bool = False  # a metadata record for each fetch, with its referrer and hop path
    rules: list[RuleUse] = []  # a reply that these reject is not archived; its links are still followed
    dedup: Literal["auto", "always", "never"] = "auto"  # whether the daemon's runs build on the last; auto = scheduled


class Recrawl(Settings):
    """Fetching pages again."""

    every: Duration = 0.0  # revisit each page this long after a fetch; 0 = never
    adaptive: bool = False  # halve a page's interval when it changed, lengthen it when it did not
    min: Duration = 300.0  # the shortest adaptive interval
    max: Duration = 30 * 86400.0  # the longest adaptive interval


class FrontierSettings(Settings):
    """What is fetched first."""

    strategy: str = "breadth-first"  # a built-in or installed name, or my.py:Class
    settings: dict[str, Any] = {}  # the strategy's own
    max_wait: Duration = 30.0  # the longest that `next` may hold back ready hosts


class Topic(Settings):
    """What best-first, adaptive and the topic processor look for."""

    keywords: Words = []  # words or phrases, Chinese or English


class Event(Settings):
    """The earthquake to follow."""

    time: datetime  # when it struck, with the time zone
    place: str  # the epicentre, such as 云南省景谷县
    magnitude: float | None = None  # as first reported
    depth: float | None = None  # in kilometres
    latitude: Annotated[float, Meta(ge=-90, le=90)] | None = None  # of the epicentre, in degrees
    longitude: Annotated[float, Meta(ge=-180, le=180)] | None = None  # likewise
    id: str | None = None  # a name for it in reports
    words: Words = []  # further words that mark its coverage
    aliases: Words = []  # other names of the place, such as English ones


class Rounds(Settings):
    """How an order with an `event` follows the coverage."""

    interval: Duration = 300.0  # between two visits to the sources
    min_rounds: Count = 2016  # never stop before this round
    quiet: Duration = 86400.0  # stop once this long brought nothing new while the sources were reachable
    recheck: Duration = 86400.0  # articles younger than this are checked for edits
    searches: list[str] = []  # URL templates in which {query} stands for the event's words


class Briefing(Settings):
    """The event's report."""

    language: Literal["zh", "en"] = "zh"  # of its headings
    issuer: str = ""  # the unit that issues it
    dictionary: FilePath | None = None  # theme words as XML; without it, the shipped dictionary
    theme_words: dict[str, Words] = {}  # theme -> words that are added to the dictionary
    interests: dict[str, dict[str, float]] = {}  # section title -> word -> weight; empty = the defaults
    sentences: Annotated[int, Meta(ge=1, le=50)] = 4  # in each section of the summary
    track: Words = []  # words whose timeline and pages the briefing lists
    min_interval: Duration = 0.0  # a shorter span of a timeline is not halved; 0 = as short as gives 64 spans
    min_density: Positive = 1  # nor is a span in which the word occurs less often


class Override(Settings):
    """Settings for part of the web. Each section holds only the keys that change."""

    host: Host | None = None  # a host, or *.domain for a domain and all under it
    surt: Prefix | None = None  # a SURT prefix
    politeness: dict[str, Any] = {}  # keys of `politeness`
    retry: dict[str, Any] = {}  # keys of `retry`
    robots: dict[str, Any] = {}  # keys of `robots`
    quota: dict[str, Any] = {}  # keys of `quota`
    fetch: dict[str, Any] = {}  # keys of `fetch`
    scope: dict[str, Any] = {}  # keys of `scope`
    extract: dict[str, Any] = {}  # keys of `extract`
    traps: dict[str, Any] = {}  # keys of `traps`
    browser: dict[str, Any] = {}  # keys of `browser`


class CrawlOrder(Settings):
    """A crawl order. Only `operator.contact`, and `seeds` or `seeds_file`, are required."""

    operator: Operator
    name: str = "crawl"  # the job's name
    description: str = ""  # free text
    seeds: list[str] = []  # URLs to start from; +prefix widens the scope and -prefix narrows it
    seeds_file: FilePath | None = None  # more of the same, one a line; loading moves them into `seeds`
    scope: ScopeSettings = field(default_factory=ScopeSettings)
    politeness: Politeness = field(default_factory=Politeness)
    retry: Retry = field(default_factory=Retry)
    robots: Robots = field(default_factory=Robots)
    quota: Quota = field(default_factory=Quota)
    limits: Limits = field(default_factory=Limits)
    fetch: Fetch = field(default_factory=Fetch)
    logins: list[Login] = []
    extract: Extract = field(default_factory=Extract)
    traps: Traps = field(default_factory=Traps)
    browser: Browser = field(default_factory=Browser)
    chain: Chain = field(default_factory=Chain)
    warc: Warc = field(default_factory=Warc)
    mirror: bool = False  # also store pages as files under mirror/
    recrawl: Recrawl = field(default_factory=Recrawl)
    min_free_space: Size = 200_000_000  # the job pauses while its disk has less
    hang_timeout: Duration = 120.0  # a crawler that spends this long on one page is restarted; 0 = never
    frontier: FrontierSettings = field(default_factory=FrontierSettings)
    topic: Topic = field(default_factory=Topic)
    analysis: list[ProcessorUse] = []  # processors that run on each page, in this order
    event: Event | None = None
    rounds: Rounds = field(default_factory=Rounds)
    briefing: Briefing = field(default_factory=Briefing)
    overrides: list[Override] = []
