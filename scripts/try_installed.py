"""Tries the Houfeng that is installed beside this Python, in the current folder. install_matrix.sh calls it.

VENV/bin/python scripts/try_installed.py CHECKOUT
"""

import os
import secrets
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import houfeng

COMMAND = Path(sys.executable).with_name("houfeng")
PASSWORD = secrets.token_hex(16)
WARNINGS = "default,ignore:::twisted.web.static"  # Twisted warns there of its own use of its own classes
ENVIRONMENT = os.environ | {"PYTHONWARNINGS": WARNINGS, "HOUFENG_PASSWORD": PASSWORD}


def quietly(*command: object) -> None:
    done = subprocess.run(list(map(str, command)), env=ENVIRONMENT, capture_output=True, text=True, timeout=300)
    assert not done.returncode and not done.stderr, f"{command} exited with {done.returncode}:\n{done.stderr}"


def files_in(folder: Path) -> list[Path]:
    paths = (Path(parent, name) for parent, _, names in os.walk(folder, followlinks=True) for name in names)
    return [path.relative_to(folder) for path in paths if path.suffix != ".pyc"]


def try_console(static: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    home = f"http://127.0.0.1:{port}/"
    passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
    passwords.add_password(None, home, "admin", PASSWORD)
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPDigestAuthHandler(passwords)
    )
    command = [COMMAND, "serve", "--jobs", "houfeng-demo", "--port", str(port)]
    daemon = subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    try:
        assert daemon.stdout
        said = ""
        while home.rstrip("/") not in said:
            line = daemon.stdout.readline()
            assert line, f"the daemon ended:\n{said}"
            said += line
        for path in files_in(static):
            with browser.open(home + path.as_posix(), timeout=30) as reply:
                assert reply.read() == (static / path).read_bytes(), f"{path} is served wrongly"
    finally:
        daemon.terminate()
    said += daemon.communicate(timeout=60)[0]
    assert "Warning" not in said, said


def main(source: Path) -> None:
    missing = set(files_in(source)) - set(files_in(Path(houfeng.__file__).parent))
    assert not missing, f"not installed: {sorted(map(str, missing))}"
    quietly(COMMAND, "demo")
    for log in Path("houfeng-demo").glob("*/logs/job.log"):
        assert "warning" not in log.read_text("utf-8").lower(), log.read_text("utf-8")
    quietly(COMMAND, "new", "--list")
    quietly(COMMAND, "new", "mine.yaml", "--template", "quake", "--contact", "ops@example.org")
    try_console(source / "daemon" / "static")


if __name__ == "__main__":
    main(Path(sys.argv[1], "houfeng"))
