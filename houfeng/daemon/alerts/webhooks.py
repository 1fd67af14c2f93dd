"""Posts events to one of the operator's URLs: in order, and at least once.

An event waits as a file in the hook's outbox until the receiver has accepted it, so restarts lose none.
"""

import hashlib
import logging
import os
import threading
import time
from collections import deque
from urllib.parse import urlsplit

import msgspec

from houfeng.daemon.alerts.events import Event
from houfeng.daemon.alerts.fetch import RequestFailed
from houfeng.daemon.alerts.messages import Writer
from houfeng.daemon.alerts.receivers import CHATS, Program, Send
from houfeng.daemon.home import Home
from houfeng.daemon.settings import Webhook
from houfeng.errors import HoufengError
from houfeng.job.folder import replace_file

log = logging.getLogger(__name__)

MAX_WAITING = 50_000  # events; beyond it, new `findings` events are dropped, so that the rarer kinds still fit
MAX_PAUSE = 300.0  # between tries; the pause starts at a second and doubles
MAX_RETRY_AFTER = 3600  # the longest pause that a receiver may ask for
MAX_AGE = 3 * 86400.0  # an older event gets no more tries
MAX_REFUSALS = 5  # of one event, for a cause that waiting will not mend


class Courier:
    def __init__(self, hook: Webhook, home: Home, console_url: str | None = None) -> None:
        self.kind, self._wanted = hook.kind, (*hook.wanted, "test")
        self.name = urlsplit(hook.url).netloc  # the path is often a secret
        secret = os.environ.get(hook.secret_env, "") if hook.secret_env else None
        if secret == "":
            raise HoufengError(f"the webhook to {self.name} is signed with ${hook.secret_env}, which is not set")
        self._receiver = Program(hook.url, secret)
        if self.kind in CHATS:
            writer = Writer(hook.language or ("en" if self.kind == "slack" else "zh"), console_url)
            self._receiver = CHATS[self.kind](hook.url, secret, writer, home.path)
        self._not_before = 0.0  # the next request, on the monotonic clock
        self._outbox = home.outbox / hashlib.sha256(hook.url.encode()).hexdigest()[:16]
        self._outbox.mkdir(parents=True, exist_ok=True)
        self.waiting = deque(sorted(path.name for path in self._outbox.glob("[0-9]*")))
        self._serial = int(self.waiting[-1].partition("-")[0]) if self.waiting else 0
        self._changed = threading.Condition()
        self.delivered = self.dropped = 0
        self.error = ""  # of the last try

    def take(self, event: Event) -> None:
        if event.type not in self._wanted or not self._receiver.wants(event):
            return
        with self._changed:
            if len(self.waiting) >= MAX_WAITING * (1 if event.type == "findings" else 2):
                self.dropped += 1
                return
            self._serial += 1
            name = f"{self._serial:012}-{event.type}-{event.id}"
            replace_file(self._outbox / name, msgspec.json.encode(event), sync=True)
            self.waiting.append(name)
            self._changed.notify()

    def deliver_next(self, closing: threading.Event) -> None:
        """Wait for an event, and try until it is delivered or given up."""
        with self._changed:
            self._changed.wait_for(lambda: self.waiting)
        path = self._outbox / self.waiting[0]
        try:
            event, queued = msgspec.json.decode(path.read_bytes(), type=Event), path.stat().st_mtime
            for send in self._receiver.requests(event):
                if not self._try(send, queued, closing):
                    return
            self.delivered, self.error = self.delivered + 1, ""
        except (RequestFailed, FileNotFoundError, ValueError, LookupError) as error:
            log.error("webhook to %s: gave up on %s: %s", self.name, path.name, error)
            self.dropped, self.error = self.dropped + 1, str(error)
        path.unlink(missing_ok=True)
        self.waiting.popleft()

    def _try(self, send: Send, queued: float, closing: threading.Event) -> bool:
        """False if the daemon closes first. The last failure is raised when no more tries are due."""
        pause, refusals = 1.0, 0
        while not closing.wait(self._not_before - time.monotonic()):
            try:
                send()
                self._not_before = time.monotonic() + self._receiver.gap
                return True
            except RequestFailed as error:
                self.error, refusals = str(error), refusals + error.is_refusal
                wait = max(pause, self._receiver.gap, min(error.wait, MAX_RETRY_AFTER))
                if refusals >= MAX_REFUSALS or time.time() - queued > MAX_AGE:
                    self._not_before = time.monotonic() + self._receiver.gap
                    raise
                log.warning("webhook to %s: %s; trying again in %g s", self.name, error, wait)
                self._not_before, pause = time.monotonic() + wait, min(pause * 2, MAX_PAUSE)
        return False
