"""Work on a job's state that is done in a process of its own, before the crawl starts."""

import os
import signal

import pytest

from houfeng.errors import HoufengError
from houfeng.supervisor.forking import in_fork


def dying(log, deaths):
    def work():
        with open(log, "a") as file:
            file.write("x")
        if len(log.read_text()) <= deaths:
            os.kill(os.getpid(), signal.SIGKILL)
        return log.read_text()

    return work


def test_work_that_is_killed_is_begun_again(tmp_path):
    assert in_fork(dying(tmp_path / "log", deaths=2)) == "xxx"


def test_work_that_is_always_killed_ends_in_an_error(tmp_path):
    with pytest.raises(HoufengError, match="was killed"):
        in_fork(dying(tmp_path / "log", deaths=100))
