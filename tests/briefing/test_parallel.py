import json
import os
import pty
import subprocess
import sys

import pytest

from houfeng.errors import HoufengError
from houfeng.inputs.parallel import Workers, parallel_map
from houfeng.quake.report import Briefing
from tests.briefing.news import COVERAGE, EVENT, ORDER, order


def test_results_come_in_order_from_several_processes():
    results = list(parallel_map(lambda number: (number, os.getpid()), range(1000), 3))
    assert [number for number, _ in results] == list(range(1000)) and len({pid for _, pid in results}) == 4


def test_a_workers_error_and_its_death_reach_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(parallel_map(lambda number: 1 / (number - 700), range(1000), 2))
    with pytest.raises(HoufengError, match="died"):
        list(parallel_map(lambda number: number == 700 and os._exit(1), range(1000), 2))


def test_workers_give_the_report_that_one_process_does(monkeypatch):
    monkeypatch.setattr("houfeng.quake.coverage._LEAST", 1)
    regional = COVERAGE[0] | {"url": "https://r.example.cn/", "text": "漾濞地震造成漾濞县9人死亡，永平县3人死亡。"}
    edited = COVERAGE[5] | {"url": COVERAGE[0]["url"]}
    reports, stages = [], set()
    for processes in (1, 3):
        briefing = Briefing(order(), Workers(processes, lambda stage, done, total: stages.add((stage, done == total))))
        briefing.extend([*COVERAGE, regional, edited, edited])
        reports.append(briefing.data())
    assert reports[0] == reports[1] and reports[0]["regions"]
    assert {("Sorting reports", True), ("Reading stories", True)} <= stages


def test_the_command_reads_pages_in_workers_and_shows_a_bar_on_a_terminal(tmp_path):
    (tmp_path / "pages").mkdir()
    for number in range(110):
        record = COVERAGE[number % len(COVERAGE)]
        page = f"<h1>{record['title']}</h1><p>{record['published'][:16]}</p><p>{record['text']}</p>"
        (tmp_path / f"pages/{number:03}.html").write_text(page)
    (tmp_path / "order.yaml").write_text(json.dumps(ORDER | {"event": EVENT}))
    at_once = "import houfeng.cli.meter as m, houfeng.cli.main as c; m._PATIENCE = 0; raise SystemExit(c.main())"
    screen, terminal = pty.openpty()
    for processes, errors in (("1", subprocess.PIPE), ("2", terminal)):
        command = [sys.executable, "-c", at_once, "brief", "order.yaml", "pages", "--out", processes]
        options = {"cwd": tmp_path, "env": os.environ | {"TERM": "xterm"}, "stdout": subprocess.DEVNULL}
        assert not subprocess.run([*command, "--processes", processes], stderr=errors, check=True, **options).stderr
    assert b"Reading files" in os.read(screen, 4096)
    assert (tmp_path / "1/report.json").read_bytes() == (tmp_path / "2/report.json").read_bytes()
    os.close(screen)
    os.close(terminal)
