"""All that we use of joblib's process pool beyond its public interface.

pyproject.toml bounds joblib's version for this file's sake. Raise the bound when its tests pass.
"""

import math

from joblib.externals.loky import process_executor
from joblib.externals.loky.backend import resource_tracker


def allow_memory_growth() -> None:
    """joblib would take the memory of compiling or of a large search for a leak, and restart us."""
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf


def start_resource_tracker() -> None:
    resource_tracker.ensure_running()


def is_shutdown_error(error: BaseException | None) -> bool:
    return isinstance(error, process_executor.ShutdownExecutorError)
