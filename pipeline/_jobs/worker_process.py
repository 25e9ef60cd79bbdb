"""What a local worker process does before its first task."""

import os
import signal
import threading
import time

from pipeline._jobs.loky_internals import allow_memory_growth

_PARENT_CHECK_SECONDS = 0.2


def prepare_worker(parent: int) -> None:
    # Ctrl-C reaches the whole process group. The parent answers it, and stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    allow_memory_growth()
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(1)
