"""The rules on arrays, compiled, and everything that searches or plays on them."""

import logging  # noqa: F401  Numba logs, so a fork must wait for `LOADING` before it locks the log.
import os
import threading

LOADING = threading.RLock()
"""Held to import or compile the engine. A child forked halfway would hang, so a fork waits."""

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=LOADING.acquire, after_in_parent=LOADING.release, after_in_child=LOADING.release
    )
