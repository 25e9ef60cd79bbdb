"""Lets a test act before each step at which a command changes files for good."""

import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch


@contextmanager
def before_each_step(action: Callable[[], object]) -> Iterator[None]:
    """A step is a rename or a removal. Threads take turns, and the action's own steps pass."""
    turn, acting = threading.RLock(), threading.Event()

    def watched(change: Callable[..., Any]) -> Callable[..., Any]:
        def act_first(*arguments: Any, **options: Any) -> Any:
            with turn:
                if not acting.is_set():
                    acting.set()
                    try:
                        action()
                    finally:
                        acting.clear()
                return change(*arguments, **options)

        return act_first

    with ExitStack() as stack:
        for owner, name in ((Path, "replace"), (Path, "unlink"), (shutil, "rmtree")):
            stack.enter_context(patch.object(owner, name, watched(getattr(owner, name))))
        yield
