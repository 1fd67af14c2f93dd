import random
import subprocess
import sys
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from houfeng.order import units
from houfeng.order.load import OrderError, as_tree, check_new, dump_order, load_order, order_from
from houfeng.order.overrides import Overrides
from houfeng.order.xml_tree import write_xml
from tests.order import fuzz

PLUGIN = """
from houfeng.order.model import Duration, FilePath, Settings
from houfeng.scope.rule import Rule

class Mine(Rule):
    class Settings(Settings):
        wait: Duration = 0.0
        words: FilePath | None = None
"""


def test_values_take_the_type_that_the_model_gives(job):
    order = load_order(job / "full.yaml")
    assert (order.name, order.fetch.headers) == ("2024", {"Accept-Language": "no"})
    assert (order.politeness.min_delay, order.politeness.max_delay) == (0.5, 90)
    assert (order.limits.pages, order.limits.bytes, order.limits.time) == (10_000, 5 * 10**9, 7200)
    assert order.topic.keywords == ["高速", "通车", "2008"]
    assert order.event.time.isoformat() == "2014-10-07T21:49:00+08:00"
    assert order.warc.rules == [{"use": "longer-than", "size": 2**20, "decision": "reject"}]
    assert order.overrides[0].politeness == {"min_delay": 5, "max_delay": 90}
    assert order.seeds[1:4] == ["+example.com", "-example.com/x/", "http://example.org/"]
    assert order.seeds_file is None


@pytest.mark.parametrize("write", [dump_order, lambda order: write_xml(as_tree(order))])
def test_a_dump_loads_back_from_another_folder(job, tmp_path, write):
    order = load_order(job / "full.yaml", ["fetch.ca_file=seeds.txt"])
    (tmp_path / "dump").write_text(write(order))
    assert load_order(tmp_path / "dump") == order


@given(text=st.text(st.characters(exclude_categories=["Cs"])), path=st.text("a:#[]{}'\"*&,%!|>?- ", max_size=8))
def test_any_text_survives_a_dump(tmp_path, text, path):
    tree = {"operator": {"contact": "a@b.c"}, "description": text, "seeds": [f"http://a.b/{path}", f"-a.b/{path}"]}
    order = order_from(tree, tmp_path)
    (tmp_path / "dump").write_text(dump_order(order))
    assert load_order(tmp_path / "dump") == order


def test_xml_may_use_attributes_and_any_name_for_entries(tmp_path, load):
    (tmp_path / "order.xml").write_text(
        """<order><operator contact="ops@example.org"/><seeds><seed>example.org</seed></seeds>
        <limits pages="5"/><fetch><resolve><entry key="*.example.org">127.0.0.1</entry></resolve></fetch></order>"""
    )
    assert load_order(tmp_path / "order.xml") == load("", "limits.pages=5", "fetch.resolve.*.example.org=127.0.0.1")


@pytest.mark.parametrize(
    ("text", "line", "key", "advice"),
    [
        ("politeness:\n  min_dealy: 1", 4, "politeness.min_dealy", "did you mean `min_delay`"),
        ("politeness:\nmin_delay: 1", 4, "min_delay", "`politeness.min_delay`"),
        ("politeness:\n  minDelay: 1", 4, "politeness.minDelay", "`min_delay`"),
        ("limits:\n  time: soon", 4, "limits.time", "30s"),
        ("limits: {pages: 1.000}", 3, "limits.pages", "without a point"),
        ("limits:\n  time: 1,500", 4, "limits.time", "500ms"),
        ("limits: {pages: -1}", 3, "limits.pages", ">= 0"),
        ("limits: {bytes: '1,5GB'}", 3, "limits.bytes", "1.5MB"),
        ("limits:\n  pages:5", 3, "limits", "space after the colon"),
        ("name: a\nname: b", 4, "name", "first on line 3"),
        ("fetch: {tls: never}", 3, "fetch.tls", "legacy"),
        ('fetch: {headers: {A: "b\\r\\nC: d"}}', 3, "fetch.headers.A", "one line"),
        ("frontier: {strategy: best-frist}", 3, "frontier.strategy", "'best-first'"),
        ("frontier: {strategy: best-first}", 3, "frontier.strategy", "keywords"),
        ("scope:\n  rules:\n    - {use: matches-regex, regex: '('}", 5, "scope.rules[0].regex[0]", "regular expr"),
        ("scope:\n  rules:\n    - matches-regex", 5, "scope.rules[0].regex", "missing"),
        ("overrides:\n  - quota: {pages: 1}", 4, "overrides[0]", "`host` or `surt`"),
        ("overrides:\n  - {host: a.b, retry: {delai: 1}}", 4, "overrides[0].retry.delai", "`delay`"),
        ("event: {place: x, time: 2014-10-07 21:49}", 3, "event.time", "zone"),
        ("seeds_file: gone.txt", 3, "seeds_file", "gone.txt"),
        ("limits:\n\tpages: 1", 4, "", "tabs"),
        ("name:\xa0a\nmirror: true", 3, "", "no-break"),
        ("name: !!python/object/apply:os.getcwd []", 3, "", "tags"),
    ],
)
def test_an_error_gives_the_place_and_a_fix(load, text, line, key, advice):
    with pytest.raises(OrderError) as caught:
        load(text)
    assert (caught.value.line, caught.value.key) == (line, key)
    assert f"order.yaml, line {line}" in str(caught.value) and advice in str(caught.value)


def test_a_password_put_where_a_variable_belongs_is_not_shown(load):
    with pytest.raises(OrderError, match="environment variable") as caught:
        load("fetch: {proxy_credentials: 'me:hunter2'}")
    assert "hunter2" not in str(caught.value)


def test_set_reaches_into_lists_and_replaces_all_seeds(job):
    sets = ["scope.rules[0].decision=accept", "analysis.1=topic", "seeds=http://127.0.0.1/?a=b", "limits={pages: 1}"]
    order = load_order(job / "full.yaml", sets)
    assert order.scope.rules[0]["decision"] == "accept" and order.analysis == ["article", "topic"]
    assert order.seeds == ["http://127.0.0.1/?a=b"] and (order.limits.pages, order.limits.bytes) == (1, 0)
    with pytest.raises(OrderError, match=r"--set: limits\.page: unknown key"):
        load_order(job / "full.yaml", ["limits.page=1"])


def test_a_plugins_settings_get_units_paths_and_lines(tmp_path, load):
    (tmp_path / "my.py").write_text(PLUGIN)
    order = load("scope: {rules: [{use: 'my.py:Mine', wait: 2m, words: w.txt}]}")
    assert order.scope.rules == [{"use": f"{tmp_path}/my.py:Mine", "wait": 120, "words": f"{tmp_path}/w.txt"}]
    with pytest.raises(OrderError, match=r"line 6.*did you mean `wait`"):
        load("scope:\n  rules:\n    - use: my.py:Mine\n      weit: 1")


@pytest.mark.parametrize(
    "text",
    ["2014/10/7 21:49 +8", "2014年10月7日21时49分 北京时间", "2014-10-07 13:49:00 UTC", "2014-10-07T13:49:00.000Z"],
)
def test_spellings_of_a_time(text):
    assert units.moment(text) == units.moment("2014-10-07T21:49+08:00")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("# 种子\r\nhttp://a.cn/x,1\r\n\r\n b.cn/新 # 注\r\n", "gbk"),
        ("http://a.cn/x,1\rb.cn/新", "utf-16"),
        ('种子列表,,\n名称,网址,页\n甲,"http://a.cn/x,1",1.5\n,,\n乙,b.cn/新,2\n', "utf-8-sig"),
        ("url;name\nhttp://a.cn/x,1;A\nb.cn/新;B\n", "utf-8"),
        ("A\thttp://a.cn/x,1\nB\tb.cn/新\n", "utf-16"),
    ],
)
def test_seed_lists_as_people_save_them(tmp_path, load, text, encoding):
    (tmp_path / "s.txt").write_bytes(text.encode(encoding))
    assert load("", "seeds_file=s.txt").seeds == ["http://a.cn/x,1", "http://b.cn/%E6%96%B0"]


@pytest.mark.parametrize("before", [1, 50_000])
@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("新闻", "gbk"),
        ("地震", "gb18030"),
        ("新聞", "big5"),
        ("氣象署", "cp950"),
        ("新闻", "utf-16"),
        ("Zürich", "cp1252"),
    ],
)
def test_one_word_is_enough_to_tell_a_files_encoding(tmp_path, load, word, encoding, before):
    (tmp_path / "s.txt").write_bytes(("# a comment\r\n" * before + f"http://b.example/{word}/\r\n").encode(encoding))
    assert load("", "seeds_file=s.txt").seeds == [f"http://b.example/{quote(word)}/"]


@pytest.mark.parametrize("line", ["ftp://a.cn/", "http://a.cn/ http://b.cn/", "a.cn,b.cn", "some words", "http:/a.cn"])
def test_a_bad_seed_is_named_with_its_line(tmp_path, load, line):
    (tmp_path / "s.txt").write_text(f"http://a.cn/\n{line}\n")
    with pytest.raises(OrderError, match=r"s\.txt, line 2"):
        load("", "seeds_file=s.txt")


def test_the_more_specific_override_wins_key_by_key(load):
    overrides = Overrides(
        load("""fetch: {headers: {From: a}}
overrides:
  - {surt: "https://www.a.cn/slow/", politeness: {min_delay: 9}}
  - {host: www.a.cn, politeness: {min_delay: 3}, fetch: {headers: {B: b}}}
  - {host: "*.a.cn", politeness: {min_delay: 2, delay_factor: 0}}
  - {host: 10.0.0.1, retry: {attempts: 1}}
  - {host: 10.0.0.2, retry: {attempts: 1}}""")
    )
    urls = "http://www.a.cn/slow/x", "https://www.a.cn:8443/", "http://a.cn/", "http://ba.cn/"
    assert [overrides.at(url).politeness.min_delay for url in urls] == [9, 3, 3, 1]
    assert overrides.at(urls[0]).politeness.delay_factor == 0
    assert overrides.at(urls[0]).fetch.headers == {"From": "a", "B": "b"}
    assert overrides.at("http://10.0.0.1/") is overrides.at("http://10.0.0.2:81/") is not overrides.default
    assert overrides.at("http://10.0.0.10/") is overrides.default


def test_a_plain_order_loads_without_the_heavy_libraries(job):
    code = "import sys; from houfeng.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", code, "check", job / "full.yaml"], text=True)
    assert "valid" in output and not {"twisted", "numpy", "lxml"} & set(output.split())


def test_mutated_orders_load_or_are_refused(job):
    texts, rng = fuzz.corpus(), random.Random(1)
    assert 10 < sum(fuzz.attempt(fuzz.mutated(rng, texts), job) for _ in range(400)) < 390


def test_an_event_may_have_a_date_alone(tmp_path):
    path = tmp_path / "order.yaml"
    path.write_text("operator: {contact: a@example.org}\nevent: {place: 缅甸中部, time: 2025-03-28}", "utf-8")
    order = load_order(path)
    path.write_text(dump_order(order), "utf-8")
    assert order.event.time.isoformat() == "2025-03-28T00:00:00" and load_order(path) == order


def test_an_event_needs_a_strategy_that_runs_rounds(load):
    event = "event: {time: 2014-10-07T21:49+08:00, place: 景谷县}\ntopic: {keywords: [a]}"
    assert load(event, "frontier.max_wait=1").frontier.strategy == "event"
    with pytest.raises(OrderError, match="breadth-first runs no rounds"):
        load(event, "frontier.strategy=breadth-first")
    with pytest.raises(OrderError, match="best-first runs no rounds"):
        check_new(load(event, "frontier.strategy=best-first"))
