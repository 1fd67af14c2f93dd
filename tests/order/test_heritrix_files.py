import re

import pytest
import yaml

from houfeng.link import Link
from houfeng.order.heritrix.java import python_regex, read_properties
from houfeng.order.load import OrderError, convert_order, load_order
from houfeng.order.overrides import Overrides
from houfeng.scope.regexes import compile_regex
from houfeng.scope.scope import Scope
from tests.support.shared import SHARED, needs_shared


def edited(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    return path


def accepted(order, cases):
    scope = Scope(order)
    return {case: scope.verdict(Link(*case.split()))[0] for case in cases}


def test_heritrix_3(job):
    order = load_order(job / "crawler-beans.cxml")
    cases = {
        "http://example.org/a LLL": True,
        "http://example.org/a LLLL": False,
        "http://www.example.org/ L": False,
        "http://example.org/private/a L": False,
        "http://other.example/a.png LE": True,
        "http://www.example.net/ L": True,
        "http://ads.example.net/ L": False,
        "http://example.org/calendar/1 L": True,
        "http://cdn.example.net/calendar/1 L": False,
    }
    assert accepted(order, cases) == cases
    hosts = "example.org", "example.net", "cdn.example.net"
    assert [Overrides(order).at(f"http://{host}/").politeness.min_delay for host in hosts] == [0.2, 10, 0.05]
    assert (order.name, order.operator.contact) == ("地震", "http://library.example/crawl")


def test_heritrix_1(job):
    notes = []
    order = load_order(job / "order.xml", notify=notes.append)
    cases = {
        "http://www.example.org/ LL": True,
        "http://slow.example.org/ LL": False,
        "http://example.org/a.ZIP L": False,
        "http://example.net/docs/a L": True,
        "http://example.net/a L": False,
        "http://other.example/ LRRR": True,
        "http://other.example/ LRRRR": False,
    }
    assert accepted(order, cases) == cases
    assert [Overrides(order).at(f"http://{host}example.org/").politeness.min_delay for host in ("", "slow.")] == [
        0.2,
        9,
    ]
    assert order.limits.pages == 500 and order.warc.enabled
    assert any("line 42" in note and "ARC files" in note for note in notes)


def test_a_classic_scope_and_its_filters(job):
    edited(job / "order.xml", 'deciderules.DecidingScope">', """scope.DomainScope">
      <integer name="max-link-hops">1</integer>
      <newObject name="exclude-filter" class="org.archive.crawler.filter.OrFilter"><map name="filters">
        <newObject name="" class="org.archive.crawler.filter.URIRegExpFilter">
          <boolean name="if-match-return">false</boolean><string name="regexp">.*/keep/.*</string></newObject>
        <newObject name="" class="org.archive.crawler.filter.PathDepthFilter">
          <integer name="max-path-depth">2</integer><boolean name="path-less-or-equal-return">false</boolean>
        </newObject>
      </map></newObject>""")  # fmt: skip
    cases = {
        "http://a.example.net/keep/a RL": True,
        "http://a.example.net/keep/a LL": False,
        "http://a.example.net/keep/a/b L": False,
        "http://a.example.net/a L": False,
        "http://other.example/keep/a L": False,
        "http://other.example/keep/a.pdf L": True,
    }
    assert accepted(load_order(job / "order.xml"), cases) == cases


def test_scope_plus_one_and_a_filter_rule(job):
    edited(job / "order.xml", "SurtPrefixedDecideRule", "ScopePlusOneDecideRule")
    filters = """FilterDecideRule"><string name="decision">REJECT</string><map name="filters">
      <newObject name="f" class="org.archive.crawler.filter.URIRegExpFilter"><string name="regexp">.*x</string>
      </newObject></map></newObject>"""
    cases = {
        "http://other.example/ L http://www.example.net/": True,
        "http://other.example/ L http://other.example/": False,
        "http://example.org/x L": False,
    }
    assert accepted(load_order(edited(job / "order.xml", 'TransclusionDecideRule"/>', filters)), cases) == cases


@pytest.mark.parametrize("name", ["order.xml", "crawler-beans.cxml"])
def test_the_converted_order_is_the_same_order(job, tmp_path, name):
    (tmp_path / "converted.yaml").write_text(text := convert_order(job / name))
    assert load_order(tmp_path / "converted.yaml") == load_order(job / name)
    assert ("bdb-cache-percent" in text or "sendRange" in text) and "not-to-be-printed" not in text


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("org.archive.modules.deciderules.TransclusionDecideRule", "org.example.OurRule", 29),
        ("org.archive.modules.extractor.ExtractorHTML", "org.archive.modules.extractor.OurExtractor", 45),
        ('<bean id="metadata"', '<import resource="more.xml"/><bean id="metadata"', 20),
        ("#{systemEnvironment['JOB_HOPS'] ?: 3}", "${hops}", 8),
    ],
)
def test_what_would_change_the_fetches_is_refused_but_converts(job, old, new, line):
    path = edited(job / "crawler-beans.cxml", old, new)
    name = "more.xml" if "more.xml" in new else new
    with pytest.raises(OrderError) as caught:
        load_order(path)
    assert caught.value.line == line and name in str(caught.value)
    assert any(f"line {line}:" in each and name in each for each in convert_order(path).splitlines())


@pytest.mark.parametrize("old", ["writer.WARCWriterProcessor", "deciderules.ContentTypeMatchesRegexDecideRule"])
def test_what_would_not_is_only_noted(job, old):
    notes = []
    order = load_order(edited(job / "crawler-beans.cxml", f"org.archive.modules.{old}", "x.Ours"), notify=notes.append)
    assert order.warc.enabled and not order.warc.rules and any("x.Ours" in note for note in notes)


def test_set_gives_what_is_missing(job):
    (job / "seeds.txt").unlink()
    with pytest.raises(OrderError, match="--set seeds="):
        load_order(job / "order.xml")
    assert load_order(job / "order.xml", ["seeds=a.example"]).seeds == ["http://a.example/"]


def test_imports_and_property_files_are_read(job):
    (job / "job.properties").write_text("fetchHttp.timeoutSeconds: 7")
    (job / "more.xml").write_text('<beans><context:property-override location="job.properties"/></beans>')
    path = edited(job / "crawler-beans.cxml", "</beans>", '<import resource="more.xml"/></beans>')
    assert load_order(path).fetch.timeout == 7


@pytest.mark.parametrize(
    ("java", "yes", "no"),
    [
        (r"a(?i)b|c", "C", "Ab"),
        (r"\Qa.b\E+", "a.bb", "axb"),
        (r"[a-z&&[^b]]+", "ac", "ab"),
        (r"[a||[:b]]", "|", "c"),
        (r"\p{Punct}\p{Lower}\z", "$a", "$A"),
        (r"(?<x>.)\k<x>\x{41}\0101", "bbAA", "bcAA"),
        (r".*(?<!a|bb)c", "bc", "bbc"),
        (r".*+a|(?iu)b", "B", "a"),
    ],
)
def test_java_regular_expressions(java, yes, no):
    matches = compile_regex(python_regex(java)).fullmatch
    assert matches(yes) and not matches(no)


def test_java_properties():
    text = "! note\na\\ b : c\\\n   d\\n\ne f=\\u4e2d\\\\\n"
    assert list(read_properties(text)) == [(1, "a b", "cd\n"), (3, "e", "f=中\\")]


@needs_shared
def test_real_orders_convert():
    paths = sorted(SHARED.glob("heritrix/orders/*/*.*xml"))
    for path in paths:
        if path.parent.name == "h3-08":
            with pytest.raises(OrderError, match="line 567"):
                convert_order(path)
        else:
            assert yaml.safe_load(converted := convert_order(path))["scope"]["rules"]
            text = re.sub(r"(?s)<!--.*?-->", "", path.read_text(errors="replace"))
            assert all(name in converted for name in re.findall(r'class="(?!org.archive|org.spring)([\w.]+)"', text))
    assert len(paths) == 27


def with_beans(job, overrides="", beans="", processor=""):
    path = edited(job / "crawler-beans.cxml", "# These beat", f"{overrides}\n# These beat")
    edited(path, '<ref bean="fetchHttp"/>', f'<ref bean="fetchHttp"/>{processor}')
    return edited(path, "</beans>", f"{beans}</beans>")


def test_limits_and_the_socks_proxy_are_carried_over(job):
    enforcer = 'p:maxNovelUrls="9" p:maxWarcNovelUrls="7" p:maxNovelBytes="800" p:maxWarcNovelBytes="900"'
    path = with_beans(
        job,
        "fetchHttp.socksProxyHost=gate.example\nfetchHttp.socksProxyPort=9050",
        f'<bean class="org.archive.crawler.framework.CrawlLimitEnforcer" {enforcer}/>',
        '<bean class="org.archive.crawler.prefetch.QuotaEnforcer" p:hostMaxNovelUrls="5" p:groupMaxAllKb="-1"/>',
    )
    order = load_order(edited(path, 'WARCWriterProcessor"', 'WARCWriterProcessor" p:maxTotalBytesToWrite="5000"'))
    assert (order.limits.novel_pages, order.limits.novel_bytes, order.limits.warc_bytes) == (7, 800, 5000)
    assert (order.fetch.proxy, order.quota.pages, order.quota.bytes) == ("socks5h://gate.example:9050", 5, 0)


def test_dedup_beans_make_each_run_build_on_the_last(job):
    bean = '<bean class="org.archive.modules.recrawl.PersistLoadProcessor"/>'
    order = load_order(with_beans(job, processor=bean), notify=(notes := []).append)
    assert order.warc.dedup == "always" and any("--since" in note for note in notes)


def test_a_quota_of_zero_allows_nothing(job):
    path = with_beans(job, processor='<bean class="org.archive.crawler.prefetch.QuotaEnforcer" p:hostMaxAllKb="0"/>')
    assert accepted(load_order(path), ["http://example.org/a L"]) == {"http://example.org/a L": False}


def stock(name, settings=""):
    return f'<bean class="org.archive.{name}" {settings}/>'


BODY_RULE = f'<property name="shouldFetchBodyRule">{stock("modules.deciderules.RejectDecideRule")}</property>'


@pytest.mark.parametrize(
    ("named", "part", "text"),
    [
        ("httpBindAddress", "overrides", "fetchHttp.httpBindAddress=192.0.2.7"),
        ("maxPagesPerMinute", "overrides", "disposition.maxPagesPerMinute=3"),
        ("socksProxyHost", "overrides", "fetchHttp.socksProxyHost=${NO_SUCH_PROXY}"),
        ("both an HTTP", "overrides", "fetchHttp.socksProxyHost=a\nfetchHttp.httpProxyHost=b"),
        ("robots.txt of your own", "overrides", "metadata.robotsPolicyName=custom"),
        ("x.NightLimiter", "beans", '<bean class="x.NightLimiter"/>'),
        ("Groovy", "beans", '<import resource="more.groovy"/>'),
        ("BodyRule", "beans", f'<bean id="fetchHttp" class="org.archive.modules.fetcher.FetchHTTP">{BODY_RULE}</bean>'),
        ("HashCrawlMapper", "processor", stock("crawler.processor.HashCrawlMapper", 'p:crawlerCount="2"')),
        ("dnsOverHttpServer", "processor", stock("modules.fetcher.FetchDNS", 'p:dnsOverHttpServer="https://d.test/"')),
        ("second HTTP fetcher", "processor", stock("modules.fetcher.FetchHTTP2")),
    ],
)
def test_a_limit_or_route_that_cannot_be_obeyed_is_refused(job, named, part, text):
    with pytest.raises(OrderError, match=named):
        load_order(with_beans(job, **{part: text}))


def test_the_browser_processor_and_a_sheet_that_turns_it_off(job):
    bean = stock("crawler.processor.BrowserProcessor", 'id="b" p:concurrency="3" p:executable="firefox"')
    path = with_beans(job, beans=bean, processor='<ref bean="b"/>')
    order = load_order(edited(path, 'key="disposition.minDelayMs" value="50"', 'key="b.enabled" value="false"'))
    assert (order.browser.when, order.browser.tabs, order.browser.executable) == ("always", 3, None)
    assert Overrides(order).at("http://cdn.example.net/").browser.when == "never"


def test_a_groovy_profile_is_refused_by_name(job):
    (job / "profile").write_text(
        "/* a job */\nimport org.archive.modules.*\n\nbeans {\n  metadata(CrawlMetadata) {}\n}\n"
    )
    with pytest.raises(OrderError, match="Groovy"):
        load_order(job / "profile")
