"""What an order may use in the daemon, where whoever uploads it need not be whoever runs the machine."""

import ipaddress
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from houfeng.daemon.settings import Allow
from houfeng.job.folder import JobFolder, replace_file
from houfeng.order.load import OrderError, dump_order, load_order
from houfeng.order.model import CrawlOrder

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
_HOST = re.compile(r"https?://(\[[^]/]*\]|[^:/?]*)")
_INHERITED = frozenset({"PATH", "HOME", "LANG", "TZ", "TMPDIR", "XDG_RUNTIME_DIR", "XDG_CACHE_HOME", "LD_LIBRARY_PATH"})
_INHERITED_PREFIXES = ("LC_", "PYTHON", "SSL_CERT_")


class Policy(msgspec.Struct):
    allow: Allow
    on_loopback: bool  # only this machine's users reach the daemon, so they may crawl this machine

    def load(self, path: Path, job: Path, notify: Callable[[str], object] = lambda note: None) -> CrawlOrder:
        order = load_order(path, confine=job, allowed_plugins=self.allow.plugins, notify=notify)
        for key, problem in self._breaches(order):
            raise OrderError(problem, str(path), key=key)
        return order

    def hand_over(self, order: CrawlOrder, run: JobFolder) -> None:
        """Give a run its order, and the private addresses that it may connect to.

        Of loopback it gets only the addresses that it writes out, so a public name that resolves there is refused.
        """
        written = {str(address) for _, address in _addresses(order) if address.is_loopback and self.on_loopback}
        networks = "\n".join([*self.allow.private_addresses, *sorted(written)])
        replace_file(private_networks_file(run), networks.encode(), sync=True)
        replace_file(run.order, dump_order(order, run.path).encode(), sync=True)

    def environment(self) -> dict[str, str]:
        """A job's process gets no secret but those that are allowed."""
        return {
            name: value
            for name, value in os.environ.items()
            if name in _INHERITED or name.startswith(_INHERITED_PREFIXES) or name in self.allow.secrets
        }

    def _breaches(self, order: CrawlOrder) -> Iterator[tuple[str, str]]:
        def unlisted(what: str, setting: str) -> str:
            return f"{what} is not allowed here; the operator may add it to `allow.{setting}` in daemon.yaml"

        secrets = [(f"logins[{n}].password_env", login.password_env) for n, login in enumerate(order.logins)]
        for key, fetch in _fetch_sections(order):
            if fetch.get("proxy") and fetch["proxy"] not in self.allow.proxies:
                yield f"{key}.proxy", unlisted(f"the proxy {fetch['proxy']}", "proxies")
            secrets.append((f"{key}.proxy_credentials", fetch.get("proxy_credentials") or ""))
        if order.browser.executable or any(each.browser.get("executable") for each in order.overrides):
            yield "browser.executable", "an order may not choose a program here; the daemon takes the one on its PATH"
        for key, secret in secrets:
            if secret and secret not in self.allow.secrets:
                yield key, unlisted(f"the secret {secret}", "secrets")
        for key, address in _addresses(order):
            is_open = address.is_global or (address.is_loopback and self.on_loopback)
            if not is_open and not covers(self.allow.private_addresses, str(address)):
                yield key, unlisted(f"the private address {address}", "private_addresses")


def private_networks_file(run: JobFolder) -> Path:
    return run.state / "private-networks"


def covers(networks: Iterable[str], text: str) -> bool:
    address = _parse(text)
    return address is not None and any(address in ipaddress.ip_network(network) for network in networks)


def _parse(text: str) -> Address | None:
    try:
        address = ipaddress.ip_address(text.strip("[]"))
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _fetch_sections(order: CrawlOrder) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "fetch", msgspec.structs.asdict(order.fetch)
    yield from ((f"overrides[{n}].fetch", override.fetch) for n, override in enumerate(order.overrides))


def _addresses(order: CrawlOrder) -> Iterator[tuple[str, Address]]:
    """Those that the order writes out. Where its host names lead is checked as each connection is made."""
    hosts = {("seeds", _host(url)) for url in order.seeds}
    hosts |= {("rounds.searches", _host(url)) for url in order.rounds.searches}
    for key, fetch in _fetch_sections(order):
        hosts |= {(f"{key}.resolve", target) for target in (fetch.get("resolve") or {}).values()}
    for key, host in sorted(hosts):
        for text in ("127.0.0.1", "::1") if host == "localhost" else (host,):
            if (text[-1:].isdigit() or ":" in text) and (address := _parse(text)):
                yield key, address


def _host(url: str) -> str:
    return found[1] if (found := _HOST.match(url)) else ""
