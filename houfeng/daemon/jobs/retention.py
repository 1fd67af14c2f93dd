"""Deleting old runs and checkpoints, by the operator's rule and no other."""

import logging
import shutil
import time
from pathlib import Path

from houfeng.daemon.jobs.job import Job
from houfeng.daemon.settings import Retention
from houfeng.errors import HoufengError
from houfeng.export.carry import carry_over
from houfeng.job.folder import JobFolder


def expire(job: Job, rule: Retention) -> None:
    """The latest run always stays, and counts only once it has finished. With `runs` and `age`, both must agree."""
    if rule.checkpoints:
        for path in job.checkpoints()[: -rule.checkpoints]:
            _remove(job, path)
    if not (rule.runs or rule.age) or not (latest := job.run):
        return
    runs = [JobFolder(job.path / name) for name in job.runs()]
    newest = rule.runs + (job.status().state != "finished") if rule.runs else 0
    doomed = [
        run
        for run in runs[: -newest or None]
        if run.path != latest.path and _age(run) >= rule.age and not run.is_running()
    ]
    kept = [run for run in runs if run not in doomed]
    for run in reversed(doomed):
        try:
            is_free = carry_over(run, kept, [JobFolder(path) for path in job.checkpoints()])
        except (HoufengError, OSError) as error:
            job.note(f"{run.path.name} is kept, since later runs need its captures: {error}", logging.WARNING)
            is_free = False
        if is_free:
            _remove(job, run.path)
        else:
            kept = sorted([*kept, run], key=lambda each: each.path)


def _age(run: JobFolder) -> float:
    return time.time() - (run.status if run.status.exists() else run.path).stat().st_mtime


def _remove(job: Job, path: Path) -> None:
    """Out of sight first, so that nothing is launched from half a copy."""
    doomed = job.path / ".expired"
    shutil.rmtree(doomed, ignore_errors=True)
    path.rename(doomed)
    job.note(f"Expired {path.name}")
    shutil.rmtree(doomed)
