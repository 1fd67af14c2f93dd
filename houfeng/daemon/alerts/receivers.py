"""How each kind of receiver is sent an event, and how it says no: any program, WeCom, DingTalk, Feishu and Slack.

The three Chinese services refuse with HTTP 200 and a code in the body, so only their code 0 counts as delivered.
"""

import base64
import hmac
import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlencode

import msgspec

from houfeng.daemon.alerts.events import Event
from houfeng.daemon.alerts.fetch import RequestFailed, post
from houfeng.daemon.alerts.messages import Writer

Send = Callable[[], None]
_JSON = {"Content-Type": "application/json; charset=utf-8"}


class Program:
    """Gets the event itself."""

    gap = 0.0  # seconds between two requests

    def __init__(self, url: str, secret: str | None) -> None:
        self._url, self._secret = url, secret

    def wants(self, event: Event) -> bool:
        return True

    def requests(self, event: Event) -> list[Send]:
        """Each is tried until it succeeds, and is signed anew for each try."""
        return [partial(self._post, event)]

    def _post(self, event: Event) -> None:
        body = msgspec.json.encode(event)
        headers = {"Content-Type": "application/json", "X-Houfeng-Event": event.type, "X-Houfeng-Delivery": event.id}
        if self._secret:
            headers["X-Houfeng-Signature"] = f"sha256={hmac.new(self._secret.encode(), body, 'sha256').hexdigest()}"
        if (answer := _object(post(self._url, body, headers))).get("errcode") not in (None, 0, "0"):
            cause = f"error {answer['errcode']}: {answer.get('errmsg')}"[:200]
            raise RequestFailed(f"{cause}; if this is a chat service, set the webhook's `format`", is_refusal=True)


class Chat(Program):
    """Gets a message in plain text, and news of a briefing only when its key figures change."""

    name = ""
    code_keys: tuple[str, ...] = ("errcode",)
    passing: tuple[int, ...] = ()  # codes that waiting mends
    causes: ClassVar[dict[int, str]] = {}  # what the operator can do about a code

    def __init__(self, url: str, secret: str | None, writer: Writer, jobs: Path) -> None:
        super().__init__(url, secret)
        self._writer, self._jobs = writer, jobs

    def wants(self, event: Event) -> bool:
        return event.type != "briefing" or bool(event.data.get("changed"))

    def requests(self, event: Event) -> list[Send]:
        return [partial(self._say, self._writer.message(event))]

    def _say(self, text: str) -> None:
        raise NotImplementedError

    def _ask(self, url: str, body: bytes, headers: dict[str, str] = _JSON) -> dict[str, Any]:
        try:
            answer = _object(post(url, body, headers))
        except RequestFailed as error:  # Feishu gives some of its codes with a 4xx status
            if self._code(answer := _object(error.body)) in (None, 0):
                raise
        if (code := self._code(answer)) is None:
            raise RequestFailed(f"the reply is not {self.name}'s")
        if code:
            words = str(answer.get("errmsg") or answer.get("msg"))[:200]
            cause = f"{self.name} error {code}: {words}" + (f"; {self.causes[code]}" if code in self.causes else "")
            raise RequestFailed(cause, is_refusal=code not in self.passing)
        return answer

    def _code(self, answer: dict[str, Any]) -> int | None:
        with suppress(StopIteration, TypeError, ValueError, OverflowError):
            return int(next(answer[key] for key in self.code_keys if key in answer))
        return None


class WeCom(Chat):
    """A group robot: 20 messages a minute, no signature. It also takes files, so it gets the briefing in Word."""

    name, gap, passing = "WeCom", 3.1, (-1, 45009, 45033)
    causes: ClassVar = {93000: "check the webhook's URL"}

    def requests(self, event: Event) -> list[Send]:
        files = [partial(self._attach, event)] if event.type == "briefing" else []
        return [*super().requests(event), *files]

    def _say(self, text: str) -> None:
        self._ask(self._url, msgspec.json.encode({"msgtype": "text", "text": {"content": text}}))

    def _attach(self, event: Event) -> None:
        job = self._jobs / event.job
        run = job / event.data["run"] if (job / event.data["run"]).is_dir() else job
        try:
            content = (run / "reports" / "briefing" / "briefing.docx").read_bytes()
        except FileNotFoundError:  # the job was deleted meanwhile
            return
        boundary = secrets.token_hex(16)
        head = (
            f'--{boundary}\r\nContent-Disposition: form-data; name="media"; filename="{event.job}.docx"; '
            f"filelength={len(content)}\r\nContent-Type: application/octet-stream\r\n\r\n"
        )
        body = head.encode() + content + f"\r\n--{boundary}--\r\n".encode()
        upload = _with_query(self._url.replace("/webhook/send", "/webhook/upload_media"), type="file")
        media = self._ask(upload, body, {"Content-Type": f"multipart/form-data; boundary={boundary}"}).get("media_id")
        self._ask(self._url, msgspec.json.encode({"msgtype": "file", "file": {"media_id": media}}))


class DingTalk(Chat):
    """A custom robot: 20 messages a minute. The signature goes in the URL, with the time in milliseconds."""

    name, gap, passing = "DingTalk", 3.1, (-1, 130101, 410100, 660026)
    causes: ClassVar = {310000: "check the robot's security settings"}

    def _say(self, text: str) -> None:
        url, now = self._url, str(int(time.time() * 1000))
        if self._secret:
            url = _with_query(url, timestamp=now, sign=_signature(self._secret, f"{now}\n{self._secret}"))
        self._ask(url, msgspec.json.encode({"msgtype": "text", "text": {"content": text}}))


class Feishu(Chat):
    """A custom bot, of Lark too: 100 messages a minute. The time in seconds and the secret are the signature's key."""

    name, gap, passing = "Feishu", 0.7, (11232, 11233, 11247, 99991400)
    code_keys = ("code", "StatusCode")
    causes: ClassVar = dict.fromkeys((19021, 19022, 19024), "check the robot's security settings")

    def _say(self, text: str) -> None:
        now = str(int(time.time()))
        signed = {"timestamp": now, "sign": _signature(f"{now}\n{self._secret}", "")} if self._secret else {}
        self._ask(self._url, msgspec.json.encode({**signed, "msg_type": "text", "content": {"text": text}}))


class Slack(Chat):
    """An incoming webhook: a message a second, no signature. It refuses with an HTTP status and one word."""

    name, gap = "Slack", 1.1

    def _say(self, text: str) -> None:
        message = {"text": text.replace("&", "&amp;"), "mrkdwn": False, "unfurl_links": False}
        try:
            answer = post(self._url, msgspec.json.encode(message), _JSON)
        except RequestFailed as error:
            if (word := error.body.decode(errors="replace").strip()).isidentifier():
                error.args = (f"Slack error {error.status}: {word[:200]}",)
            raise
        if answer.strip() != b"ok":
            raise RequestFailed("the reply is not Slack's")


CHATS: dict[str, type[Chat]] = {"wecom": WeCom, "dingtalk": DingTalk, "feishu": Feishu, "slack": Slack}


def _signature(key: str, message: str) -> str:
    return base64.b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()


def _with_query(url: str, **fields: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{urlencode(fields)}"


def _object(body: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(answer := json.loads(body), dict):
            return answer
    return {}
