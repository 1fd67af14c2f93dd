"""Running an order from Python."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.job.status import Status, read_status
from houfeng.launch import default_folder
from houfeng.order.load import dump_order, load_order, order_from
from houfeng.order.model import CrawlOrder


class Job:
    """A job folder, whether its crawl is running or not."""

    def __init__(self, path: Path | str) -> None:
        self._folder = JobFolder.existing(path)
        self.path = self._folder.path

    @property
    def status(self) -> Status:
        return read_status(self._folder)

    def findings(self) -> Iterator[dict[str, Any]]:
        """The current version of each finding, the most relevant first."""
        from houfeng.findings.index import FindingsIndex

        return FindingsIndex(self._folder).current(sort="relevance")

    def why(self, url: str) -> dict[str, Any]:
        """What became of a URL: `state`, that in words as `text`, and the `path` by which it was found."""
        from houfeng.controller.explain import why

        return why(self._folder, url)


def crawl(order: CrawlOrder | Mapping[str, Any] | Path | str, job: Path | str | None = None, workers: int = 1) -> Job:
    """Start or resume a job, in a process of its own, and return it when it has ended.

    `order` is a file's path, or the same tree as plain data. A crawl that fails raises HoufengError.
    """
    if isinstance(order, Mapping):
        order = order_from(dict(order), Path.cwd())
    elif not isinstance(order, CrawlOrder):
        order = load_order(order)
    folder = JobFolder(job) if job else default_folder(order)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "order.yaml")
        file.write_text(dump_order(order, Path(scratch)), "utf-8")
        command = [sys.executable, "-m", "houfeng", "crawl", str(file), "--job", str(folder.path), "--quiet"]
        command += ["--workers", str(workers)] * (workers != 1)
        ended = subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace")
    if ended.returncode:
        raise HoufengError(ended.stderr.rpartition("houfeng: ")[2].strip() or "the crawl was interrupted")
    return Job(folder.path)
