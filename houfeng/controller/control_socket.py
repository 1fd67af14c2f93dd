"""The running job's end of `houfeng.job.control`."""

import json
import shutil
import socket
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from twisted.internet.defer import maybeDeferred
from twisted.internet.protocol import Factory
from twisted.protocols.basic import LineOnlyReceiver

from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder, replace_file


class _Asker(LineOnlyReceiver):
    delimiter = b"\n"
    factory: Any

    def lineReceived(self, line: bytes) -> None:
        arguments = json.loads(line)
        if arguments.pop("job", self.factory.job) != self.factory.job:
            return self.sendLine(b'{"other": true}')
        answer = maybeDeferred(self._dispatch, arguments)
        answer.addCallbacks(lambda result: {"result": result}, lambda failure: {"error": str(failure.value)})
        answer.addCallback(lambda reply: self.sendLine(msgspec.json.encode(reply)))
        return None

    def _dispatch(self, arguments: dict[str, Any]) -> Any:
        if (name := arguments.pop("command")) not in self.factory.commands:
            raise HoufengError(f"unknown command {name!r}")
        return self.factory.commands[name](**arguments)


def listen(reactor: Any, folder: JobFolder, commands: dict[str, Callable[..., Any]]) -> Callable[[], None]:
    """Answer `commands` for the job. Returns a function that cleans up."""
    if folder.control.exists():
        _remove_if_dead(Path(folder.control.read_text()))
    private = Path(tempfile.mkdtemp(prefix="houfeng-"))  # a socket's path must be short, and a job's may not be
    factory: Any = Factory.forProtocol(_Asker)
    factory.commands, factory.job, factory.noisy = commands, folder.identity(), False
    reactor.listenUNIX(str(private / "control"), factory)
    replace_file(folder.control, str(private / "control").encode())

    def clean_up() -> None:
        folder.control.unlink(missing_ok=True)
        shutil.rmtree(private, ignore_errors=True)

    return clean_up


def _remove_if_dead(address: Path) -> None:
    """A killed run leaves its socket behind. One that answers belongs to the job of which this is a copy."""
    with socket.socket(socket.AF_UNIX) as probe:
        if probe.connect_ex(str(address)) and address.parent.name.startswith("houfeng-"):
            shutil.rmtree(address.parent, ignore_errors=True)
