"""One tab: loading a page, running the scripts in data/, and waiting until the page rests."""

import asyncio
import json
import time
from contextlib import suppress
from functools import cache
from importlib.resources import files
from math import inf
from typing import Any, Protocol, TypeVar

import msgspec

from houfeng.browser.devtools import BrowserError, CommandError, DevTools

T = TypeVar("T")
_GRACE = 3.0  # seconds in which the page must act on a request that was announced or answered
_UNREAD = 0.2  # a reply that no script reads never finishes
_HURRIES = 10
_NAVIGATION = "navigation"  # among the open requests, one that is about to be made


class Handler(Protocol):
    def paused(self, event: dict[str, Any]) -> None:
        """Answer this request, through `Tab.answer` or `Tab.refuse`."""

    def window_opened(self, url: str) -> None: ...


@cache
def _script() -> str:
    parts = [(files(__package__) / "data" / name).read_text("utf-8") for name in ("hooks.js", "read.js", "press.js")]
    return "if (window === top) {\n" + "\n".join(parts) + "\n}"


class Tab:
    """Without a `handler`, every request is refused."""

    handler: Handler | None = None
    site = ""  # of the page that it showed last
    renders = 0

    def __init__(self, devtools: DevTools, target: str, session: str) -> None:
        self.devtools, self.frame, self._session = devtools, target, session
        self.crashed = asyncio.Event()
        self._url = self._user_agent = ""
        self._open: dict[str, float] = {}  # request -> until when it is waited for
        self._activity = 0  # counts replies and navigations
        self._refused = False  # it shows a challenge, which may be timed by its server
        self._changed = asyncio.Event()
        devtools.listeners[session] = self._event

    @classmethod
    async def open(cls, devtools: DevTools) -> "Tab":
        target = (await devtools.call("Target.createTarget", url="about:blank", newWindow=True))["targetId"]
        session = (await devtools.call("Target.attachToTarget", targetId=target, flatten=True))["sessionId"]
        tab = cls(devtools, target, session)
        await asyncio.gather(
            *(tab.call(f"{domain}.enable") for domain in ("Fetch", "Page", "Inspector")),
            tab.call("Network.enable", maxTotalBufferSize=1, maxResourceBufferSize=1, maxPostDataSize=1),
            tab.call("Emulation.setFocusEmulationEnabled", enabled=True),
            tab.call("Page.addScriptToEvaluateOnNewDocument", source=_script()),
        )
        return tab

    def discard(self) -> None:
        self.devtools.listeners.pop(self._session, None)
        self.devtools.send("Target.closeTarget", targetId=self.frame)

    async def call(self, method: str, /, **params: Any) -> dict[str, Any]:
        return await self.devtools.call(method, self._session, **params)

    async def try_call(self, method: str, /, **params: Any) -> dict[str, Any]:
        """For a command that may fail without harm."""
        try:
            return await self.call(method, **params)
        except BrowserError:
            return {}

    async def run(self, returns: type[T], function: str, *arguments: object) -> T:
        """Call a function of the scripts in data/."""
        expression = f"__houfeng.{function}(...{json.dumps(arguments)})"
        answer = await self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in answer:
            raise CommandError(f"{function}: {answer['result'].get('description', '')[:200]}")
        try:
            return msgspec.convert(answer["result"].get("value"), returns)
        except msgspec.ValidationError as error:
            raise CommandError(f"{function}: {error}") from None

    async def load(self, url: str, user_agent: str) -> None:
        if user_agent != self._user_agent:
            await self.call("Emulation.setUserAgentOverride", userAgent=user_agent)
            self._user_agent = user_agent
        if "#" in url and url.partition("#")[0] == self._url.partition("#")[0]:  # which would not load anything
            await self.call("Runtime.evaluate", expression="history.replaceState(null, '', '/houfeng/left')")
        if error := (await self.call("Page.navigate", url=url)).get("errorText"):
            raise CommandError(error)

    async def rest(self, hurry: bool) -> None:
        """Wait until no request is open and the page does not change. With `hurry`, its slow timers run too."""
        hurries = _HURRIES * hurry
        while True:
            while (wait := self._open_for()) > 0:
                self._changed.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), min(wait, _GRACE))
            self._open.clear()
            activity = self._activity
            try:
                await self.run(object, "rest")
                if activity == self._activity and self._open_for() <= 0:
                    if not (hurries and await self.run(bool, "hurry", self._refused)):
                        return
                    hurries -= 1
            except CommandError:
                if activity == self._activity:  # else it has gone to another page meanwhile
                    raise

    def _open_for(self) -> float:
        return max(self._open.values(), default=0) - time.monotonic()

    def halt(self) -> None:
        self.handler = None
        self.devtools.send("Runtime.evaluate", self._session, expression="__houfeng.halt()")

    def answer(self, event: dict[str, Any], **reply: Any) -> None:
        self.devtools.send("Fetch.fulfillRequest", self._session, requestId=event["requestId"], **reply)
        self._activity += 1
        if event["resourceType"] == "Document":
            self._refused = reply["responseCode"] != 200
        self._wait_for(event.get("networkId"), _GRACE)

    def refuse(self, event: dict[str, Any]) -> None:
        """A refused navigation leaves the page as it is."""
        reason = "Aborted" if event["resourceType"] == "Document" else "BlockedByClient"
        self.devtools.send("Fetch.failRequest", self._session, requestId=event["requestId"], errorReason=reason)
        self._wait_for(event.get("networkId"), _UNREAD)

    def _wait_for(self, request: str | None, seconds: float) -> None:
        if request in self._open:
            self._open[request] = time.monotonic() + seconds
            self._changed.set()

    def _begin(self, request: str, seconds: float) -> None:
        self._open[request] = max(self._open.get(request, 0), time.monotonic() + seconds)

    def _event(self, name: str, event: dict[str, Any]) -> None:
        match name:
            case "Fetch.requestPaused":
                self._begin(event.setdefault("networkId", event["requestId"]), inf)
                if event["resourceType"] == "Document":
                    self._wait_for(_NAVIGATION, 0)
                (self.handler.paused if self.handler else self.refuse)(event)
            case "Network.requestWillBeSent" if event["request"]["url"].startswith("http"):
                self._begin(event["requestId"], _GRACE)
            case "Network.responseReceived" if event["type"] in ("Fetch", "Other"):
                self._wait_for(event["requestId"], _UNREAD)
            case "Network.loadingFinished" | "Network.loadingFailed":
                self._wait_for(event["requestId"], 0)
            case "Page.frameRequestedNavigation" if event["frameId"] == self.frame:
                self._begin(_NAVIGATION, _GRACE if event["url"].startswith("http") else 0)
            case "Page.frameNavigated" if event["frame"]["id"] == self.frame:
                self._url, self._activity = event["frame"]["url"], self._activity + 1
            case "Page.navigatedWithinDocument" if event["frameId"] == self.frame:
                self._url = event["url"]
                self._wait_for(_NAVIGATION, 0)
            case "Page.windowOpen" if self.handler:
                self.handler.window_opened(event["url"])
            case "Page.javascriptDialogOpening":
                self.devtools.send("Page.handleJavaScriptDialog", self._session, accept=event["type"] == "beforeunload")
            case "Inspector.targetCrashed" | "Inspector.detached":
                self.crashed.set()

    async def watch(self) -> None:
        """Raises when the tab crashes."""
        await self.crashed.wait()
        raise BrowserError("the browser has ended" if self.devtools.closed else "the page crashed its tab")
