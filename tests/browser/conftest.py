"""A test that starts a browser runs in a network namespace that has only loopback."""

import ctypes
import os
import shutil
import subprocess

import pytest

from houfeng.browser.chromium import NAMES

CLONE_NEWNET = 0x40000000


@pytest.fixture
def isolated():
    """The servers' threads and the crawl's processes inherit the namespace from the test's thread."""
    if not any(map(shutil.which, NAMES)):
        pytest.skip("it needs Chromium or Chrome on PATH")
    if not (shutil.which("ip") and os.path.exists("/proc/thread-self/ns/net")):
        pytest.skip("it needs Linux and iproute2, for a network namespace")
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as outside:
        if libc.unshare(CLONE_NEWNET):
            pytest.skip("it needs the right to make a network namespace; run it as root")
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            yield
        finally:
            assert libc.setns(outside.fileno(), CLONE_NEWNET) == 0
