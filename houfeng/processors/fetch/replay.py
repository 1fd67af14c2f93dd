"""The `replay` and `only-recorded` steps: an earlier job's archive in place of the web."""

from functools import lru_cache
from pathlib import Path

from houfeng.job.folder import JobFolder
from houfeng.order import model
from houfeng.page import Page
from houfeng.processors.base import Pending, Processor
from houfeng.processors.fetch.recording import Recording
from houfeng.processors.resources import Resources

NOT_RECORDED = "notRecorded"


def recording_of(job: Path | str) -> Recording:
    """Read once, however many replays use it."""
    folder = JobFolder.existing(job)
    return _read(folder.path, folder.index.exists() and folder.index.stat().st_mtime_ns)


@lru_cache(1)
def _read(path: Path, version: int) -> Recording:
    return Recording(JobFolder(path))


class _Recorded(Processor):
    crawl: Resources

    class Settings(model.Settings):
        job: model.FilePath  # the folder of the job whose archive is read

    def start(self) -> None:
        self._recording = recording_of(self.settings.job)


class OnlyRecorded(_Recorded):
    """A prefetch step that skips, at no cost in time, what the earlier job did not fetch."""

    def process(self, page: Page) -> None:
        if page.url not in self._recording:
            page.skip("the replayed job did not fetch it")
            page.notes.append(NOT_RECORDED)


class Replay(_Recorded):
    """A fetch step that answers as the site did then, or with 404 if it was never asked."""

    essential = True

    def process(self, page: Page) -> Pending:
        page.response = self._recording.response(page.url)
        self.crawl.soon((pending := Pending()).done)  # after the turn, so that `next` sees the host as lent
        return pending
