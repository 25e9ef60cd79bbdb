"""Says in one line if this Python cannot run Crescent. It must itself run on a very old one."""

import platform
import sys
import sysconfig

OLDEST = (3, 11)


def problem():
    if sys.version_info[:2] < OLDEST:
        found = ".".join(map(str, sys.version_info[:2]))
        return (
            "Crescent needs Python 3.11 or later, and " + sys.executable + " is " + found + ". "
            "Install a newer one, or name it: make PYTHON=/path/to/python3.11"
        )
    if sys.platform == "win32":
        return "Crescent does not run on Windows itself. Use WSL."
    if sys.platform == "darwin" and platform.machine() != "arm64":
        return "Numba has no wheels for Intel Macs, nor for an Intel Python on Apple silicon."
    if "musl" in (sysconfig.get_config_var("HOST_GNU_TYPE") or ""):
        return "Numba has no wheels for Alpine and other musl systems. Use a Linux with glibc."
    return None


sys.exit(problem())
