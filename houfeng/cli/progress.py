"""A job's status in words: live on a terminal, in plain lines elsewhere."""

import sys
import time
from typing import Any

from houfeng.job.folder import JobFolder
from houfeng.job.status import Status, read_status
from houfeng.losses import KINDS, in_words

_PLAIN_EVERY = 10.0


def size(count: float) -> str:
    unit = max(n for n in range(5) if count >= 1000**n or n == 0)
    return f"{count / 1000**unit:.{1 if unit else 0}f} {['B', 'KB', 'MB', 'GB', 'TB'][unit]}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    return f"{int(seconds // 3600)}:{int(seconds // 60 % 60):02}:{int(seconds % 60):02}"


def describe(status: Status, in_full: bool = True) -> list[tuple[str, str]]:
    totals, hosts = status.totals, status.hosts
    state = status.state + (f": {status.reason}" if status.reason else "")
    if status.idle_until and status.state == "running":
        state += f" ({duration(max(0, status.idle_until - time.time()))} more)"
    rows = [
        (status.name, state),
        ("fetched", f"{totals.pages:,} pages, {size(totals.bytes)}, in {duration(totals.seconds)}"),
        ("not fetched", f"{totals.failed:,} failed, {totals.disregarded:,} forbidden or blocked"),
        ("findings", f"{totals.relevant:,}"),
        ("queued", f"{status.queued:,} now, {status.due:,} later"),
    ]
    rows += [
        ("left behind" if KINDS[kind].lost else "note", in_words(kind, loss) if in_full else f"{loss.count:,} {kind}")
        for kind, loss in status.left_behind.items()
    ]
    if status.state in ("running", "pausing", "stopping"):
        rows.append(("rate", f"{status.rate:,.1f} pages/s, {size(status.byte_rate)}/s"))
        rows.append(
            ("hosts", f"{hosts.lent} fetching, {hosts.ready} ready, {hosts.snoozed} snoozed, {hosts.retired} retired")
        )
    return rows


def lines(rows: list[tuple[str, str]]) -> str:
    width = max(len(label) for label, _ in rows)
    return "\n".join(f"{label:{width}}  {text}" for label, text in rows)


class Progress:
    """Call `update` often. Warnings in the job's log are passed on as they appear."""

    def __init__(self, folder: JobFolder, quiet: bool) -> None:
        self._folder = folder
        self._quiet = quiet
        self._read = folder.job_log.stat().st_size if folder.job_log.exists() else 0
        self._shown = time.monotonic()
        self._live: Any = None

    def update(self) -> None:
        self._pass_on_warnings()
        if self._quiet:
            return
        if sys.stderr.isatty():
            self._draw(read_status(self._folder))
        elif time.monotonic() - self._shown >= _PLAIN_EVERY:
            self._shown = time.monotonic()
            rows = describe(read_status(self._folder), in_full=False)
            print("; ".join(f"{label} {text}" for label, text in rows), file=sys.stderr, flush=True)

    def _draw(self, status: Status) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.table import Table
        from rich.text import Text

        if not self._live:
            options = {"auto_refresh": False, "transient": True, "redirect_stdout": False, "redirect_stderr": False}
            self._live = Live(console=Console(stderr=True), **options)  # type: ignore[arg-type]
            self._live.start()
        table = Table.grid(padding=(0, 2))
        for label, text in describe(status):
            table.add_row(Text(label, "bold"), Text(text))
        self._live.update(table, refresh=True)

    def _pass_on_warnings(self) -> None:
        if not self._folder.job_log.exists():
            return
        with open(self._folder.job_log, "rb") as file:
            self._read = min(self._read, file.seek(0, 2))
            file.seek(self._read)
            text = file.read().rpartition(b"\n")[0]
        self._read += len(text) + bool(text)
        for line in text.decode(errors="replace").splitlines():
            if warning := line.partition("Z WARNING ")[2]:
                if self._live:
                    self._live.console.print(f"warning: {warning}", markup=False, highlight=False, emoji=False)
                else:
                    print(f"warning: {warning}", file=sys.stderr, flush=True)

    def close(self) -> None:
        self._pass_on_warnings()
        if self._live:
            self._live.stop()
