"""SURT forms, in which the URLs of a domain, host or folder share a prefix: `http://(org,example,www,)/a/`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache

from houfeng.scope.urls import normalize, twin_of


@lru_cache(maxsize=20_000)
def _authority(host: str) -> str:
    name, colon, port = (host, "", "") if host[-1] == "]" or ":" not in host else host.rpartition(":")
    labels = name.rstrip(".").split(".")
    if name[0] != "[" and not labels[-1].isdigit():
        name = ",".join(reversed(labels)) + ","
    return f"http://({name}{colon}{port})/"


def surt(url: str) -> str:
    """The form in which a normalized URL is compared: in lower case, and with https as http."""
    _, _, host, rest = url.split("/", 3)
    return _authority(host) + rest.partition("#")[0].lower()


def seed_prefix(url: str) -> str:
    """A seed covers what shares its text up to the last slash."""
    form = surt(url)
    return form[: form.rindex("/") + 1]


def prefix_of(text: str) -> str | None:
    """The prefix that a directive means: a SURT prefix as it is, a URL's folder, or a bare domain and all under it."""
    text = text.strip()
    if literal := re.match(r"(?:(\w+)://)?(\(.*)", text):
        scheme = (literal[1] or "http").lower()
        return f"{'http' if scheme == 'https' else scheme}://{literal[2].lower()}"
    if re.fullmatch(r"https?:/{0,2}", text):
        return "http://("
    if not (url := normalize(text.removeprefix("*."))):
        return None
    prefix = seed_prefix(url)
    return prefix if "/" in text.split("://", 1)[-1] else _opened(host_prefix(prefix))


def twin_prefix(prefix: str) -> str | None:
    """The same prefix on the host's twin, if it names one host that has a twin."""
    if not (found := re.fullmatch(r"http://\(([^)]+),(:\d+)?\)(.*)", prefix, re.S)):
        return None
    twin = twin_of(".".join(reversed(found[1].split(","))) + (found[2] or ""))
    return _authority(twin)[:-1] + found[3] if twin else None


def host_prefix(prefix: str) -> str:
    """The prefix of the whole host that `prefix` lies in."""
    return f"{prefix.partition(')')[0]})"


def domain_prefix(prefix: str) -> str:
    """The prefix of that host, less a leading `www`, and of its subdomains."""
    return re.sub(r"(?<=,)www,$", "", _opened(host_prefix(prefix)))


def _opened(closed: str) -> str:
    """An address or a port stays closed, or 10.0.0.1 would cover 10.0.0.10."""
    return closed[:-1] if closed.endswith((",)", "()")) else closed


class PrefixSet:
    """Sorted, and no member starts with another, so only a text's predecessor can be a prefix of it."""

    def __init__(self) -> None:
        self._sorted: list[str] = []

    def update(self, prefixes: Iterable[str]) -> None:
        members = self._sorted
        for prefix in sorted(prefixes):
            if not self.covers(prefix):
                members[bisect_left(members, prefix) : bisect_left(members, prefix + "\U0010ffff")] = [prefix]

    def covers(self, form: str) -> bool:
        after = bisect_right(self._sorted, form)
        return after > 0 and form.startswith(self._sorted[after - 1])

    def __len__(self) -> int:
        return len(self._sorted)
