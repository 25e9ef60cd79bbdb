"""Finds Node and the browsers. Run as a script, it installs the browsers that are missing."""

import os
import platform
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import playwright
from playwright.sync_api import Browser, BrowserType, sync_playwright

OLDEST_NODE = 20

# Debian's Chromium without the browser's own windows and services. The tests run faster in it.
HEADLESS_SHELL = "chromium-headless-shell"

# Chromium would otherwise call its maker's servers at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

# Chromium would spend much of the time on new processes and on its own address bar. The list
# takes the place of Playwright's, so it repeats those that would reach for the network.
FEW_PROCESSES = [
    "--disable-site-isolation-trials",
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,RenderDocument,BackForwardCache,"
    "SpareRendererForSitePerProcess,PaintHolding,Translate,OptimizationHints,MediaRouter,"
    "DialMediaRouteProvider,HttpsUpgrades",
]


def find_node() -> str:
    """The one on PATH if it is recent enough, or else the one that Playwright runs on."""
    if node := shutil.which("node"):
        version = subprocess.check_output([node, "--version"], text=True)
        if int(version.lstrip("v").split(".")[0]) >= OLDEST_NODE:
            return node
    return str(next((Path(playwright.__file__).parent / "driver").glob("node*")))


def node(*arguments, **options):
    done = subprocess.run([find_node(), *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def find_chromium(chromium: BrowserType) -> str | None:
    names = ["chromium", "chromium-browser", "google-chrome", chromium.executable_path]
    return _find("CRESCENT_CHROMIUM", names)


def launch(chromium: BrowserType, whole: bool = False) -> Browser:
    """The headless shell will do, unless the `whole` browser is asked for."""
    shell = None if whole else _find("CRESCENT_CHROMIUM", [HEADLESS_SHELL])
    program = shell or find_chromium(chromium)
    assert program, "no Chromium: `make test` installs one, or set CRESCENT_CHROMIUM"
    return chromium.launch(executable_path=program, args=QUIET + FEW_PROCESSES)


@contextmanager
def chromium_running():
    with sync_playwright() as driver, launch(driver.chromium) as launched:
        yield launched


def find_firefox() -> str | None:
    on_a_mac = "/Applications/Firefox.app/Contents/MacOS/firefox"
    return _find("CRESCENT_FIREFOX", ["firefox-esr", "firefox", on_a_mac])


def can_install_packages() -> bool:
    """Debian's are preferred: build machines often reach a package mirror and nothing else."""
    return _is_root_on_linux() and platform.freedesktop_os_release()["ID"] == "debian"


def install_browsers() -> None:
    with sync_playwright() as driver:
        missing = {
            "chromium": not find_chromium(driver.chromium),
            HEADLESS_SHELL: not _find("CRESCENT_CHROMIUM", [HEADLESS_SHELL]),
            "firefox-esr": not find_firefox(),
        }
    if can_install_packages() and any(missing.values()):
        packages = [*filter(missing.get, missing), "fonts-liberation"]
        _run("apt-get", "update", "-qq")
        _run("apt-get", "install", "-qq", "-y", "--no-install-recommends", *packages)
    elif missing["chromium"]:
        options = ["--no-shell", *["--with-deps"] * _is_root_on_linux()]
        _run(sys.executable, "-m", "playwright", "install", *options, "chromium")


def _find(variable: str, names: list[str]) -> str | None:
    if chosen := os.environ.get(variable):
        if found := shutil.which(chosen):
            return found
        raise FileNotFoundError(f"{variable} is {chosen!r}, which is not a program")
    return next(filter(None, map(shutil.which, names)), None)


def _is_root_on_linux() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


def _run(*command: str) -> None:
    if subprocess.call(command, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}):
        sys.exit(
            f"`{' '.join(command)}` failed: install Chromium and Firefox, "
            "or set CRESCENT_CHROMIUM and CRESCENT_FIREFOX"
        )


if __name__ == "__main__":
    install_browsers()
