"""A server in cluster mode, and one that refuses commands."""

import socket
from contextlib import ExitStack

import pytest

from tests.shards.test_machines import PASSWORD, pytestmark, server  # noqa: F401
from tests.support import jobs
from tests.support.jobs import houfeng, wait_for, write_order
from tests.support.whole import assert_whole, woven

redis = pytest.importorskip("redis")


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def client(port):
    return redis.Redis("127.0.0.1", port, password=PASSWORD, protocol=2)


def test_a_job_finds_the_node_with_its_keys_and_says_when_the_cluster_is_down(tmp_path):
    job, (given, holder, *buses) = tmp_path / "job", free_ports(4)
    with ExitStack() as stack, woven(6, 10) as web:
        for port, bus in zip((given, holder), buses, strict=True):
            options = f"--cluster-enabled yes --cluster-config-file {port}.conf --cluster-port {bus}"
            stack.enter_context(server(tmp_path, "127.0.0.1", port, *options.split()))
        client(given).execute_command("CLUSTER", "MEET", "127.0.0.1", holder, buses[1])
        url = f"redis://:{PASSWORD}@127.0.0.1:{given}"
        hub = jobs.start("crawl", write_order(tmp_path, web.seeds), "--job", job, "--workers", 2, "--server", url)
        stack.callback(hub.kill)
        wait_for(lambda: (log := job / "logs/job.log").exists() and "slot not served" in log.read_text().lower())
        client(holder).execute_command("CLUSTER", "ADDSLOTS", *range(16384))
        assert houfeng("worker", job, "--server", url).returncode == 0 and hub.wait(60) == 0
        assert client(holder).dbsize() and not client(given).dbsize()
    assert_whole(job, web.all)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--rename-command", "HSET", ""], "unknown command"),
        (["--user", "default", "on", f">{PASSWORD}", "+@all"], "perm"),
    ],
)
def test_a_refusal_ends_the_job_in_the_servers_words(tmp_path, options, said):
    (port,) = free_ports(1)
    with server(tmp_path, "127.0.0.1", port, *options), woven(1, 1) as web:
        url = f"redis://:{PASSWORD}@127.0.0.1:{port}"
        done = houfeng(
            "crawl", write_order(tmp_path, web.seeds), "--job", tmp_path / "j", "--workers", 2, "--server", url
        )
    assert done.returncode and "the server refused a command" in done.stderr and said in done.stderr
