"""The processes of a job with several shards."""

import secrets
from pathlib import Path

from houfeng.controller.process import crawler, load_controller
from houfeng.job.folder import JobFolder, replace_file
from houfeng.job.neighbours import Neighbours
from houfeng.shards import notes
from houfeng.shards.hub import Hub
from houfeng.shards.member import Member
from houfeng.shards.transport import LocalTransport, Transport
from houfeng.supervisor.child import Child
from houfeng.supervisor.supervisor import Supervisor


def run_file(job: JobFolder) -> Path:
    """Names the keys on the server under which workers find the run that is under way."""
    return job.state / "run"


def team(supervisor: Supervisor, count: int, server: str | None, neighbours: Neighbours | None = None) -> list[Child]:
    """The hub and, unless they are left to workers that join through `server`, the shards."""
    job = supervisor.folder
    load_controller()  # once, for all the processes
    for index in range(count):
        notes.part(job, index, count).create()
    transport: Transport
    if server is None:
        run_file(job).unlink(missing_ok=True)
        transport = LocalTransport(job.split(count) / "transport.sqlite")
        transport.reset()
    else:
        from houfeng.shards.valkey import ValkeyTransport

        transport = ValkeyTransport(server, secrets.token_hex(8))
        transport.check()
        replace_file(run_file(job), transport.run.encode(), sync=True)
    hub = Child(
        job,
        lambda beat: Hub(supervisor.current_order(), job, count, transport, server is None, beat, supervisor.paused),
        job.job_log,
    )
    members = (Member(job, index, count, transport) for index in range(count) if server is None)
    return [hub, *(crawler(supervisor, member, neighbours=neighbours) for member in members)]
