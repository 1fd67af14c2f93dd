"""The commands of the operator's tutorial, on free ports. Settings in the docs are only read: they name a real feed."""

import subprocess
import sys

import pytest

from houfeng.daemon.jobs.process import Process
from houfeng.daemon.settings import load_settings
from tests.support.manual import blocks, run_commands


def test_the_commands_run(tmp_path):
    try:
        assert "New highway opens" in run_commands("tutorial-operator.md", tmp_path, ["8000", "8443"])
    finally:
        Process(tmp_path / "jobs" / "news").kill()
    assert (tmp_path / "site.log").read_text().count("GET /road.html") == 1


@pytest.mark.parametrize("page", ["tutorial-operator.md", "alerts.md"])
def test_the_settings_are_valid(tmp_path, page):
    (tmp_path / "daemon.yaml").write_text(*blocks(page, "yaml"))
    assert load_settings(tmp_path / "daemon.yaml").feeds[0].template == "quake-response"


def test_the_unit_starts_this_installation():
    unit = subprocess.check_output([sys.executable, "-m", "houfeng", "serve", "--print-unit"], text=True)
    assert f'ExecStart="{sys.executable}" -P -m houfeng serve --jobs /var/lib/houfeng\n' in unit
    settings = dict(line.split("=", 1) for line in unit.splitlines() if "=" in line and line[0] != "#")
    assert settings["KillMode"] == "process" and "PrivateTmp" not in settings  # so that jobs outlive a crash
    assert settings["Environment"] == f"TMPDIR=/var/cache/{settings['CacheDirectory']}"
