"""What a local worker process does before its first task."""

import math
import os
import signal
import threading
import time

from joblib.externals.loky import process_executor

_PARENT_CHECK_SECONDS = 0.2


def prepare_worker(parent: int) -> None:
    # Ctrl-C reaches the whole process group. The parent answers it, and stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # joblib would take the memory of compiling or of a large search for a leak, and restart us.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(1)
