"""The one copy of the hint that this process keeps running from task to task."""

import atexit
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from crescent_core.errors import quoted
from pipeline._errors import HintError

from .conversation import Conversation
from .program import Program, ProgramError

# A Dask worker lives on after the command, and is not told when its last task has come.
_IDLE_SECONDS = 2.0


class Launch(NamedTuple):
    words: tuple[str, ...]
    seconds: float
    run: str
    """New for each command, since the same words may by then start another program."""


class _Keeper:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._kept: tuple[Launch, Conversation] | None = None
        self._last_used = 0.0

    @contextmanager
    def conversation(self, launch: Launch) -> Iterator[Conversation]:
        with self._lock:
            if not self._kept or self._kept[0] != launch:
                self.stop()
                self._kept = launch, Conversation(_start(launch))
                threading.Thread(
                    target=self._stop_when_idle, args=[self._kept], daemon=True
                ).start()
            conversation = self._kept[1]
            try:
                yield conversation
            except BaseException as error:
                self.stop(at_once=True)
                if isinstance(error, ProgramError):
                    raise conversation.explain(error) from None
                raise
            finally:
                self._last_used = time.monotonic()

    def stop(self, *, at_once: bool = False) -> None:
        with self._lock:
            kept, self._kept = self._kept, None
            if kept:
                kept[1].program.stop(at_once=at_once)

    def _stop_when_idle(self, kept: tuple[Launch, Conversation]) -> None:
        while self._kept is kept:
            time.sleep(_IDLE_SECONDS / 4)
            with self._lock:
                if self._kept is kept and time.monotonic() - self._last_used > _IDLE_SECONDS:
                    self.stop()


def _start(launch: Launch) -> Program:
    try:
        return Program(launch.words, launch.seconds)
    except OSError as error:
        raise HintError(
            f"--hint-command cannot start {quoted(launch.words[0], 200)}: {error.strerror}. "
            "The command runs without a shell, on every machine that works on the deals"
        ) from None


KEEPER = _Keeper()
atexit.register(KEEPER.stop)
