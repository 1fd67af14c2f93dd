"""Mocks of the four chat services. Each holds a request to its service's documented rules, and refuses as it does."""

import base64
import email
import hashlib
import hmac
import json
import time
from urllib.parse import parse_qs, urlsplit

from tests.support.web import Site, reply

SECRET = "SEC签名+/="


def _json(**answer):
    return reply(json.dumps(answer), kind="application/json")


def _sign(key, message):
    return base64.b64encode(hmac.new(key.encode(), message.encode(), hashlib.sha256).digest()).decode()


class Chat:
    """`texts` are the accepted messages, `refused` the replies to others. `next` holds replies that come first."""

    path, signed, limit = "", False, (20, 60)

    def __init__(self):
        self.texts, self.refused, self.next, self._times = [], [], [], []
        self.site = Site({"*": self._answer})
        self.url = self.site.origin + self.path

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.site.stop()

    @property
    def hook(self):
        return {"url": self.url} | ({"secret_env": "CHAT_SECRET"} if self.signed else {})

    def _answer(self, request):
        if self.next:
            return self.next.pop(0)
        self._times.append(request.at)
        count, seconds = self.limit
        is_hasty = sum(request.at - at < seconds for at in self._times) > count
        query = {key: value for key, [value] in parse_qs(urlsplit(request.path).query).items()}
        is_json = request.headers.get("content-type", "").startswith("application/json")
        return self.judge(request, query, json.loads(request.body.decode()) if is_json else {}, is_hasty)

    def refuse(self, answer):
        self.refused.append(answer)
        return answer


class WeCom(Chat):
    path = "/cgi-bin/webhook/send?key=693a91f6"

    def __init__(self):
        super().__init__()
        self.files, self._uploads = [], {}

    def judge(self, request, query, body, is_hasty):
        if query.get("key") != "693a91f6":
            return self.refuse(_json(errcode=93000, errmsg="invalid webhook url"))
        if request.path.startswith("/cgi-bin/webhook/upload_media?"):
            return self._upload(request, query)
        if is_hasty:
            return self.refuse(_json(errcode=45009, errmsg="api freq out of limit"))
        if body.get("msgtype") == "file" and body["file"]["media_id"] in self._uploads:
            self.files.append(self._uploads[body["file"]["media_id"]])
        elif body.get("msgtype") != "text":
            return self.refuse(_json(errcode=40008, errmsg="invalid message type"))
        elif not 0 < len(body["text"]["content"].encode()) <= 2048:
            return self.refuse(_json(errcode=40058, errmsg="text.content exceed max length 2048"))
        else:
            self.texts.append(body["text"]["content"])
        return _json(errcode=0, errmsg="ok")

    def _upload(self, request, query):
        form = email.message_from_bytes(
            f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode() + request.body
        )
        [part] = form.get_payload()
        content = part.get_payload(decode=True)
        name, length = (part.get_param(key, header="content-disposition") for key in ("name", "filelength"))
        if query.get("type") != "file" or name != "media" or not 5 < len(content) == int(length) <= 20 << 20:
            return self.refuse(_json(errcode=44001, errmsg="empty media data"))
        self._uploads[media := f"m{len(self._uploads)}"] = part.get_filename(), content
        return _json(errcode=0, errmsg="ok", type="file", media_id=media)


class DingTalk(Chat):
    path, signed = "/robot/send?access_token=abc", True

    def judge(self, request, query, body, is_hasty):
        stamp = query.get("timestamp", "0")
        if query.get("access_token") != "abc":
            return self.refuse(_json(errcode=400101, errmsg="access_token不存在"))
        if abs(int(stamp) / 1000 - time.time()) > 3600:
            return self.refuse(_json(errcode=310000, errmsg="invalid timestamp"))
        if query.get("sign") != _sign(SECRET, f"{stamp}\n{SECRET}"):
            return self.refuse(_json(errcode=310000, errmsg="sign not match"))
        if body.get("msgtype") != "text":
            return self.refuse(_json(errcode=400105, errmsg="不支持的消息类型"))
        if "候风" not in body["text"]["content"]:
            return self.refuse(_json(errcode=310000, errmsg="keywords not in content"))
        if is_hasty:
            return self.refuse(_json(errcode=410100, errmsg="发送速度太快而限流"))
        self.texts.append(body["text"]["content"])
        return _json(errcode=0, errmsg="ok")


class Feishu(Chat):
    path, signed, limit = "/open-apis/bot/v2/hook/xyz", True, (5, 1)

    def judge(self, request, query, body, is_hasty):
        stamp = body.get("timestamp", "0")
        if body.get("msg_type") != "text" or len(request.body) > 20_000:
            return self.refuse(_json(code=9499, msg="Bad Request", data={}))
        if abs(int(stamp) - time.time()) > 3600 or body.get("sign") != _sign(f"{stamp}\n{SECRET}", ""):
            return self.refuse(_json(code=19021, msg="sign match fail or timestamp is not within one hour"))
        if is_hasty:
            return self.refuse(_json(code=11232, msg="frequency limited"))
        self.texts.append(body["content"]["text"])
        return _json(code=0, msg="success", data={}, StatusCode=0)


class Slack(Chat):
    path, limit = "/services/T000/B000/XXXX", (1, 1)

    def judge(self, request, query, body, is_hasty):
        if request.path != self.path:
            return self.refuse(reply("no_service", status="404 Not Found"))
        if not body.get("text"):
            return self.refuse(reply("no_text", status="400 Bad Request"))
        if is_hasty:
            return self.refuse(reply("rate_limited", "Retry-After: 1", status="429 Too Many Requests"))
        self.texts.append(body["text"])
        return reply("ok")


SERVICES = (WeCom, DingTalk, Feishu, Slack)
