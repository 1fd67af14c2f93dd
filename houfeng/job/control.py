"""Asking a running job to do something: one JSON line each way, over a Unix socket that only its user can open.

    {"command": "pause", "job": IDENTITY}  ->  {"result": ...}  or  {"error": "why not"}

pause, resume, stop  Fetches in flight finish first; watch the status for the new state.
reload               Apply the job's order.yaml again: seeds, scope, delays and limits.
why(url)             {"url", "state", "text", "path"}: what became of a URL, and the URLs by which it was found.
hosts(limit)         The host queues, best first: [{"host", "state", "queued", "pages", "until", "reason", "next"}].
reports              Rewrite reports/ now.
checkpoint(path)     Make a consistent copy of the job at `path`, and answer when it is whole.
"""

import json
import socket
from typing import Any

from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder


class NotRunning(HoufengError):
    """No process answers for the job."""


def ask(folder: JobFolder, command: str, timeout: float = 30.0, **arguments: Any) -> Any:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(timeout)
        try:
            connection.connect(folder.control.read_text())
            connection.sendall(json.dumps({"command": command, "job": folder.identity(), **arguments}).encode() + b"\n")
            with connection.makefile("rb") as replies:
                line = replies.readline()
        except TimeoutError:
            raise HoufengError(f"{folder.path} did not answer {command!r} within {timeout:g} s") from None
        except OSError:
            line = b""
    if not line:
        raise NotRunning(f"{folder.path} is not running")
    reply = json.loads(line)
    if "other" in reply:  # the folder is a copy, and the address in it is its original's
        raise NotRunning(f"{folder.path} is not running")
    if "error" in reply:
        raise HoufengError(reply["error"])
    return reply["result"]
