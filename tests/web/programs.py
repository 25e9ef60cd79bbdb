"""Finds Node and Chromium. Run as a script, it installs Chromium if there is none."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import playwright
from playwright.sync_api import Playwright, sync_playwright

OLDEST_NODE = 20

# Chromium would otherwise call its maker's servers at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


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


def find_chromium(driver: Playwright) -> str | None:
    if chosen := os.environ.get("CRESCENT_CHROMIUM"):
        if found := shutil.which(chosen):
            return found
        raise FileNotFoundError(f"CRESCENT_CHROMIUM is {chosen!r}, which is not a program")
    names = ["chromium", "chromium-browser", "google-chrome", driver.chromium.executable_path]
    return next(filter(None, map(shutil.which, names)), None)


def install_chromium() -> None:
    download = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
    if sys.platform != "linux" or os.geteuid() != 0:
        commands = [download]
    elif platform.freedesktop_os_release()["ID"] == "debian":
        # Build machines often reach a package mirror and nothing else.
        packages = ["--no-install-recommends", "chromium", "fonts-liberation"]
        commands = [["apt-get", "update", "-qq"], ["apt-get", "install", "-qq", "-y", *packages]]
    else:
        commands = [[*download, "--with-deps"]]
    for command in commands:
        if subprocess.call(command, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}):
            sys.exit(f"`{' '.join(command)}` failed: install Chromium, or set CRESCENT_CHROMIUM")


if __name__ == "__main__":
    with sync_playwright() as started:
        if not find_chromium(started):
            install_chromium()
