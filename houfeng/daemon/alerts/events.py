"""What happens in the daemon, told to whoever listens: the webhooks and the live stream."""

import hashlib
import time
from collections.abc import Callable
from typing import Any

import msgspec

from houfeng.daemon.logs import iso


class Event(msgspec.Struct):
    id: str  # the same if the event is told twice, as it may be after a crash
    type: str  # findings, briefing, job.finished, job.failed, job.warning, quake or test
    time: str
    job: str
    data: dict[str, Any]


class Events:
    def __init__(self) -> None:
        self.listeners: list[Callable[[Event], None]] = []

    def publish(self, kind: str, job: str, data: dict[str, Any], key: object) -> None:
        """`key` tells this event from the job's others of its kind."""
        identity = hashlib.sha256(f"{kind}\n{job}\n{key}".encode()).hexdigest()[:24]
        event = Event(identity, kind, iso(time.time()), job, data)
        for listener in self.listeners:
            listener(event)
