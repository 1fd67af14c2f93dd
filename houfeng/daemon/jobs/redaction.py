"""Keeps the secrets in a job's own files from those who read the files through the daemon."""

import re
from html import unescape
from pathlib import Path

from houfeng.order.load import hide_secrets
from houfeng.order.secrets import Secrets, is_secret

SETTINGS_FILES = (".cxml", ".xml", ".properties", ".groovy")  # Heritrix's, and those that they import

_COOKIE = re.compile(rb"^\S+\t(TRUE|FALSE)\t[^\t\n]*\t(TRUE|FALSE)\t", re.I | re.M)
_NAME = r"""[^\s"'<>=:]{0,200}?(?:(?<!by)pass|pwd|(?<![a-z])pw|pw(?![a-z])|kode|mima|secret)[^\s"'<>=:]{0,40}"""
_PASSWORDS = [
    re.compile(pattern, re.I | re.M)
    for pattern in (
        rf"""(?:name|key)=["']{_NAME}["']\s+value=(["'])(?P<secret>(?:(?!\1).)+)""",
        rf"""value=(["'])(?P<secret>(?:(?!\1).)+)\1\s+(?:name|key)=["']{_NAME}["']""",
        rf"""(?:name|key)=["']{_NAME}["']\s*>\s*(?:<value>\s*)?(?P<secret>[^<\s](?:[^<]*[^<\s])?)""",
        rf"""\sp:{_NAME}=(["'])(?P<secret>(?:(?!\1).)+)""",
        rf"""^[ \t]*(?![#!]){_NAME}[ \t]*[=:][ \t]*(?P<secret>[^\s<][^\r\n<]*)""",
    )
]
_HEADER_LIST = re.compile(
    r"""accept-?Headers["'].*?</(?:list|stringList|property)>|acceptHeaders.*?$""", re.I | re.S | re.M
)
_HEADER = re.compile(r"[>=][ \t]*(?P<name>[\w-]+):[ \t]*(?P<secret>[^\s<][^\r\n<]*)")


def holds_cookies(path: Path) -> bool:
    with open(path, "rb") as file:
        return bool(_COOKIE.search(file.read(1 << 16).replace(b"\0", b"")))  # UTF-16 has the zeros


def redacted_order(text: str, job: Path) -> str:
    """With a placeholder for each secret header, and for each password in a Heritrix file."""
    text = hide_secrets(text, job)
    return redacted_settings(text, job) if re.search(r"<(\w+:)?(beans|crawl-order)[\s>]", text) else text


def redacted_settings(text: str, job: Path) -> str:
    """A placeholder may be uploaded again in place of what it stands for."""
    secrets = Secrets(job)

    def hidden(found: re.Match[str]) -> str:
        value, name = found["secret"], found.groupdict().get("name")
        if value.startswith("${") or not value.isprintable() or (name and not is_secret(name)):
            return found[0]
        start, end = (at - found.start() for at in found.span("secret"))
        return found[0][:start] + secrets.placeholder(unescape(value)) + found[0][end:]

    for pattern in _PASSWORDS:
        text = pattern.sub(hidden, text)
    return _HEADER_LIST.sub(lambda listed: _HEADER.sub(hidden, listed[0]), text)
