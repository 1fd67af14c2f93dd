"""What follows when a strategy or a step raises: a report, and a pause if it keeps on."""

import logging
from typing import Any

from houfeng import status
from houfeng.controller.run_state import RunState
from houfeng.messages import Response
from houfeng.processors.base import Processor
from houfeng.reasons import reason
from houfeng.reporting.left_behind import LeftBehind

log = logging.getLogger("houfeng")

_REPORTED = 3  # failures in a row that are logged
_PAUSE_AT = 25


class PluginFaults:
    """`attended`: someone is there to end a pause. Otherwise the job exits, to be resumed by the same command."""

    def __init__(self, state: RunState, left_behind: LeftBehind, strategy: str, attended: bool) -> None:
        self._state = state
        self._left_behind = left_behind
        self._strategy = strategy
        self._attended = attended

    def hook(self, name: str, error: Exception, streak: int = 1) -> None:
        self._note(f"{self._strategy}'s {name}", "", error, streak)

    def step(self, step: Processor, page: Any, error: Exception, streak: int) -> None:
        page.notes.append(f"{step.stage}Error:{step.name}")
        self._note(f"the processor {step.name}", page.url, error, streak)
        if step.stage == "fetch" and not page.status:  # it may have asked the host, so no other step may
            page.response = Response.failure(status.CONNECTION_LOST, f"{step.name} raised {_named(error)}")

    def _note(self, who: str, url: str, error: Exception, streak: int) -> None:
        self._left_behind.note("plugin", url, f"{who}: {_named(error)}", host="" if url else "-")
        if streak <= _REPORTED:
            log.warning("%s raised %s", f"{who}, on {url}," if url else who, _named(error), exc_info=error)
        if streak >= _PAUSE_AT and not self._state.paused:
            cause = reason("plugin-keeps-failing", who=who, error=_named(error), count=streak)
            self._state.pause(cause) if self._attended else self._state.fail(reason("mend-plugin", cause))


def _named(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".encode(errors="replace").decode()[:500]
