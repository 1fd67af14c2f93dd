"""daemon.yaml, in the jobs folder: what only the operator may set. It is read at the start, as an order is."""

import ipaddress
import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, field

from houfeng.order.access import Access
from houfeng.order.model import Count, Duration, FilePath, Secret, Settings
from houfeng.order.tree import Source
from houfeng.order.validate import Validator
from houfeng.order.yaml_tree import read_yaml
from houfeng.text.decode import read_text

MAX_SIZE = 1_000_000
Latitude = Annotated[float, Meta(ge=-90, le=90)]
Longitude = Annotated[float, Meta(ge=-180, le=180)]
Url = Annotated[str, Meta(pattern=r"^https?://[^\s/@]+(/\S*)?$")]
EventType = Literal["findings", "briefing", "changes", "job.failed", "job.finished", "job.warning", "quake"]
Format = Literal["json", "wecom", "dingtalk", "feishu", "slack"]
_CHAT_URLS: dict[Format, str] = {
    "wecom": r"/cgi-bin/webhook/send\?",
    "dingtalk": r"/robot/send\?",
    "feishu": r"/open-apis/bot/v2/hook/",
    "slack": r"//hooks\.slack(-gov)?\.com/|/services/T\w+/B\w+/",
}


class Allow(Settings, frozen=True):
    """What an order may use beyond its own folder and the public web."""

    plugins: list[FilePath] = field(default_factory=list)  # files, folders, or file.py:Class
    secrets: list[Secret] = field(default_factory=list)
    private_addresses: list[str] = field(default_factory=list)  # addresses, or networks such as 10.1.0.0/16
    proxies: list[str] = field(default_factory=list)  # as orders write them

    def __post_init__(self) -> None:
        for network in self.private_addresses:
            ipaddress.ip_network(network)
        if "HOUFENG_PASSWORD" in self.secrets:
            raise ValueError("the daemon's own password cannot be given to jobs")


class Retention(Settings, frozen=True):
    """0 = no rule. Without any, nothing is ever deleted."""

    runs: Count = 0  # keep this many of each job's newest runs
    age: Duration = 0.0  # keep each run this long after it ended
    checkpoints: Count = 0  # keep this many of each job's newest checkpoints


class Region(Settings, frozen=True):
    """With `west` greater than `east`, it crosses the date line."""

    west: Longitude = -180.0
    south: Latitude = -90.0
    east: Longitude = 180.0
    north: Latitude = 90.0

    def __post_init__(self) -> None:
        if self.south > self.north:
            raise ValueError("south lies north of north")

    def contains(self, lon: float, lat: float) -> bool:
        across = self.west <= lon <= self.east if self.west <= self.east else not self.east < lon < self.west
        return across and self.south <= lat <= self.north


class Feed(Settings, frozen=True):
    url: Url  # {since} stands for the time `max_age` ago, for an FDSN service's starttime
    template: str  # the job whose order and files a response begins from
    min_magnitude: float | None = None  # see `threshold`
    region: Region = field(default_factory=Region)
    every: Annotated[float, Meta(ge=0.1, le=86400, extra={"unit": "duration"})] = 60.0
    max_age: Annotated[float, Meta(gt=0, le=1e10, extra={"unit": "duration"})] = 86400.0  # older quakes start nothing

    @property
    def threshold(self) -> float:
        """Agencies differ by up to 0.7, so it lies well below 6. Worldwide, 5.0 would start several jobs a day."""
        if self.min_magnitude is not None:
            return self.min_magnitude
        return 5.5 if self.region == Region() else 5.0


class Webhook(Settings, frozen=True):
    url: Url
    events: list[EventType] | None = None  # see `wanted`
    secret_env: Secret | None = None  # signs each request
    format: Format | None = None  # unset = by the URL
    language: Literal["zh", "en"] | None = None  # of chat messages; unset = English for Slack, else Chinese

    @property
    def kind(self) -> Format:
        return self.format or next((name for name, url in _CHAT_URLS.items() if re.search(url, self.url)), "json")

    @property
    def wanted(self) -> list[EventType]:
        if self.events is not None:
            return self.events
        if self.kind == "json":
            return ["findings", "briefing", "job.failed"]
        return ["quake", "briefing", "job.warning", "job.failed"]


class DaemonSettings(Settings, frozen=True):
    names: list[str] = field(default_factory=list)  # host names by which others reach the daemon
    console_url: Url | None = None  # where chat messages link to
    allow: Allow = field(default_factory=Allow)
    retention: Retention = field(default_factory=Retention)
    feeds: list[Feed] = field(default_factory=list)
    webhooks: list[Webhook] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len({hook.url for hook in self.webhooks}) < len(self.webhooks):
            raise ValueError("two webhooks have the same url; list all its events in one")


def load_settings(path: Path) -> DaemonSettings:
    if not path.exists():
        return DaemonSettings()
    tree = read_yaml(read_text(path, MAX_SIZE), Source(str(path), (path.parent,)))
    return msgspec.convert(Validator(Access()).struct(tree, DaemonSettings, ""), DaemonSettings)
