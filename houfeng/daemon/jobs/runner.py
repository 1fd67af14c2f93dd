"""What a job's process runs: it checks the run's order against the daemon's policy once more, and crawls."""

import argparse
import os
import sys
import time

import msgspec

from houfeng.daemon.home import Home, write_json
from houfeng.daemon.jobs.neighbours import DaemonNeighbours
from houfeng.daemon.jobs.policy import Policy
from houfeng.errors import HoufengError
from houfeng.job.folder import JobFolder
from houfeng.job.status import read_status
from houfeng.launch import run_job
from houfeng.reasons import said


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("home", type=Home)
    parser.add_argument("run", type=JobFolder)
    parser.add_argument("policy", type=lambda text: msgspec.json.decode(text, type=Policy))
    parser.add_argument("--lock", type=int, required=True, help="the open, locked file that shows us alive")
    parser.add_argument("--paused", action="store_true")
    parser.add_argument("--workers", type=int, default=1)
    args = parser.parse_args()
    os.write(args.lock, b"%d" % os.getpid())
    run = args.run
    try:
        order = args.policy.load(run.order, run.path.parent)
        args.policy.hand_over(order, run)
        return run_job(
            order, run, workers=args.workers, neighbours=DaemonNeighbours(args.home, run), paused=args.paused
        )
    except HoufengError as error:
        print(error, file=sys.stderr)
        if not run.is_running():
            failed = msgspec.structs.replace(read_status(run), updated=time.time())
            failed.become("failed", said(error))
            write_json(run.status, failed)
        return 2


if __name__ == "__main__":
    sys.exit(main())
