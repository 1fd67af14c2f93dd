"""Starting and ending Chromium, with its sandbox on and no way to the network."""

import asyncio
import os
import pwd
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from houfeng.browser.devtools import BrowserError, DevTools

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chromium-headless-shell")
ISOLATE = ("unshare", "--net")  # into a network namespace with no interface
_START_SECONDS = 60
_FEATURES_OFF = (
    "AutofillServerCommunication,BackForwardCache,HttpsUpgrades,InitialWebUI,LocalNetworkAccessChecks,MediaRouter,"
    "OptimizationHints,PaintHolding,PreloadTopChromeWebUI,Prerender2,ProactivelySwapBrowsingInstance,RenderDocument,"
    "SpareRendererForSitePerProcess,Translate,WebUIOmniboxAimPopup,WebUIOmniboxPopup,WebUIReloadButton"
)
_FLAGS = (
    *("--headless", "--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--password-store=basic"),
    "--use-mock-keychain",
    # No name or address resolves, so that nothing connects even where there is no namespace.
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic", "--block-new-web-contents"),
    *(f"--{force}webrtc-ip-handling-policy=disable_non_proxied_udp" for force in ("", "force-")),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad"),
    # What only paints, and what only a person at the window needs
    *("--blink-settings=imagesEnabled=false", "--disable-gpu", "--disable-remote-fonts", "--mute-audio"),
    *("--disable-extensions", "--disable-default-apps", "--disable-component-extensions-with-background-pages"),
    *("--disable-field-trial-config", f"--disable-features={_FEATURES_OFF}", "--disable-smooth-scrolling"),
    *("--disable-renderer-backgrounding", "--disable-background-timer-throttling", "--disable-hang-monitor"),
    *("--disable-backgrounding-occluded-windows", "--disable-ipc-flooding-protection", "--window-size=1280,1000"),
    "--js-flags=--max-old-space-size=512",
)
_ON_PIPES = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null'  # Chromium reads descriptor 3 and writes 4
_WATCHDOG = 'read _; kill -s KILL -- "-$0"; rm -rf "$1" || { sleep 1; rm -rf "$1"; }'


class CannotStart(BrowserError):
    """Trying again would fail in the same way."""


def find(executable: str | None) -> str:
    if found := next(filter(None, map(shutil.which, [executable] if executable else NAMES)), None):
        return os.path.abspath(found)
    raise CannotStart(
        f"browser.executable: {executable} is not a program" if executable else "no Chromium or Chrome is on PATH"
    )


class Chromium:
    """A watchdog process ends the browser and removes its profile as soon as this process is gone, however it went."""

    def __init__(self, executable: str, isolated: bool = True) -> None:
        self.devtools = DevTools()
        self._executable = executable
        self._pipes: list[asyncio.BaseTransport] = []
        is_root = os.geteuid() == 0
        self._folder = Path(tempfile.mkdtemp(prefix="houfeng-browser-", dir="/tmp" if is_root else None))
        options, wrapper = self._process_options(), [*ISOLATE, "--map-current-user"]
        if is_root:
            nobody = pwd.getpwnam("nobody")
            try:
                os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
                options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            except OSError:  # root of a user namespace that has no other user, as under `unshare -r`
                wrapper = [*ISOLATE, f"--map-user={nobody.pw_uid}", f"--map-group={nobody.pw_gid}"]
        quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        isolated = bool(
            isolated and shutil.which(wrapper[0]) and not subprocess.call([*wrapper, "true"], **quiet, **options)
        )
        command = [*wrapper * isolated, executable, *_FLAGS, f"--user-data-dir={self._folder}/profile"]
        with open(self._folder / "log", "wb") as log:
            pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
            self._process = subprocess.Popen(["/bin/sh", "-c", _ON_PIPES, "sh", *command], **pipes, **options)
        command = ["/bin/sh", "-c", _WATCHDOG, str(self._process.pid), str(self._folder)]
        self._watchdog = subprocess.Popen(command, stdin=subprocess.PIPE, **quiet, **options)

    def _process_options(self) -> dict[str, Any]:
        """It gets none of our environment, which may hold passwords."""
        folder = str(self._folder)
        environment = {"PATH": f"{os.environ.get('PATH', '')}:{os.defpath}", "HOME": folder, "TMPDIR": folder}
        environment |= {name: os.environ[name] for name in ("LANG", "TZ", "LD_LIBRARY_PATH") if name in os.environ}
        return {"env": environment, "cwd": folder, "start_new_session": True}

    async def connect(self) -> None:
        loop = asyncio.get_running_loop()
        self.devtools.writer, _ = await loop.connect_write_pipe(asyncio.Protocol, self._process.stdin)
        self._pipes.append(self.devtools.writer)
        self._pipes.append((await loop.connect_read_pipe(lambda: self.devtools, self._process.stdout))[0])
        try:
            await asyncio.wait_for(self.devtools.call("Browser.setDownloadBehavior", behavior="deny"), _START_SECONDS)
        except (BrowserError, TimeoutError):
            lines = (self._folder / "log").read_text(errors="replace").strip().splitlines() or ["it gave no reason"]
            reason = next((line for line in lines if "FATAL" in line or "sandbox" in line), lines[-1])
            raise CannotStart(f"{self._executable} did not start: {reason.rpartition('] ')[2][:300]}") from None

    def end_larger(self, limit: int) -> None:
        """End any of its processes that holds more bytes. Its pages then count as crashed."""
        with suppress(psutil.Error):
            root = psutil.Process(self._process.pid)
            for each in (root, *root.children(recursive=True)):
                if each.memory_info().rss > limit:
                    each.kill()

    async def close(self) -> None:
        """Ask it to end, and then make sure."""
        try:
            for _ in range(100 if self._pipes and not self.devtools.closed else 0):
                self.devtools.send("Browser.close")
                await asyncio.sleep(0.03)
                if self.devtools.closed:
                    break
        finally:
            self.kill()

    def kill(self) -> None:
        for pipe in self._pipes:
            pipe.close()
        self.devtools.closed = True
        if self._watchdog.returncode is None:
            self._watchdog.communicate()
        self._process.kill()
        self._process.wait()


async def start(executable: str | None) -> Chromium:
    """A browser that will not run in a namespace of ours, as a snap will not, relies on its flags alone."""
    for isolated in (True, False):
        browser = Chromium(find(executable), isolated)
        try:
            await browser.connect()
            break
        except BaseException as error:
            browser.kill()
            if not (isolated and isinstance(error, CannotStart)):
                raise
    return browser
