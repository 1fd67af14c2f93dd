import base64
import hashlib
import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from houfeng.processors.write.cdxj import key
from houfeng.processors.write.records import digest
from houfeng.scope.urls import normalize, resolve
from tests.support.shared import SHARED, needs_shared

pytestmark = needs_shared
PARTS = {"unescapeRepeatedly": "http://h/x", "alphaRorderQuery": "http://h/?", "stripPathSessionId": "http://h"}


def cases(name):
    return json.loads((SHARED / "data/conformance" / name).read_text())


def test_urls_resolve_as_the_url_standard_says():
    for case in cases("urltestdata-http.json"):
        expected = None if case.get("failure") else re.sub(r"(?<=://)[^/]*@", "", case["href"], count=1).split("#")[0]
        assert resolve(case["base"] or "about:blank", case["input"]) == expected


def test_index_keys_are_those_of_the_wayback_machine():
    """Most groups give a canonical URL rather than a key; the key must then be that of the canonical URL."""
    passed = refused = 0
    for group, pairs in cases("surt.json").items():
        for written, expected in pairs.items():
            before = PARTS.get(group, "")
            if re.match("(dns|filedesc|warcinfo|whois|mailto):", written) or not (url := normalize(before + written)):
                refused += 1
                continue
            assert key(url) == (expected if group == "defaultIASurt" else key(normalize(before + expected)))
            passed += 1
    assert (passed, refused) == (78, 17)


PIECES = re.split(" ", "/ / /a /. /.. .html ? b=1 %2e http:// HTTP:// A.test 1 :80 : _ @")


@settings(max_examples=2000)
@given(st.lists(st.sampled_from(PIECES), max_size=8), st.sampled_from(["http://a.test/d/p?q", "https://u@B.test:443/"]))
def test_the_short_cut_for_plain_links_agrees_with_the_parser(pieces, base):
    href = "".join(pieces)
    assert resolve(base, href) == resolve(base, f"{href}#")


@given(st.binary())
def test_digests_are_base_32(data):
    assert digest(data) == "sha1:" + base64.b32encode(hashlib.sha1(data).digest()).decode()
