"""Stopping at once, on a signal or at a deadline, by an exception."""

import _thread
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from types import FrameType

_RETRY_SECONDS = 0.1
_DEADLINE = ContextVar("deadline", default=math.inf)


class Stopped(KeyboardInterrupt):
    """Ctrl-C, SIGTERM or a closed terminal. It passes through libraries as Ctrl-C does."""

    def __init__(self, signal_number: int) -> None:
        self.signal_number = signal_number


class OutOfTime(Stopped):
    """The deadline came."""


@contextmanager
def stop_on_signals() -> Iterator[None]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup's wish stands
        numbers.append(signal.SIGHUP)
    with _raising(Stopped, numbers):
        yield


@contextmanager
def stop_at(deadline: float | None) -> Iterator[None]:
    """Raise `OutOfTime` inside the block when `time.monotonic()` reaches the deadline.

    Signals reach only the main thread. Any other stops when it next calls `require_time_left`.
    """
    with ExitStack() as stack:
        if deadline is not None:
            stack.callback(_DEADLINE.reset, _DEADLINE.set(deadline))
            seconds = require_time_left()
            if threading.current_thread() is threading.main_thread():
                stack.enter_context(_raising(OutOfTime, [signal.SIGALRM]))
                stack.callback(signal.setitimer, signal.ITIMER_REAL, 0)
                signal.setitimer(signal.ITIMER_REAL, seconds)
        yield


def require_time_left() -> float:
    if (seconds := _DEADLINE.get() - time.monotonic()) <= 0:
        raise OutOfTime(signal.SIGALRM)
    return seconds


@contextmanager
def _raising(kind: Callable[[int], Stopped], numbers: Sequence[int]) -> Iterator[None]:
    raised: list[Stopped] = []

    def on_signal(number: int, _frame: FrameType | None) -> None:
        raised.append(kind(number))
        raise raised[-1]

    def on_swallowed(unraisable: "sys.UnraisableHookArgs") -> None:
        # Python drops an exception that is raised in a finalizer or in a callback from C.
        if unraisable.exc_value in raised:
            again = threading.Timer(
                _RETRY_SECONDS, _thread.interrupt_main, [raised[-1].signal_number]
            )
            again.daemon = True
            again.start()
        else:
            previous_hook(unraisable)

    previous = {number: signal.signal(number, on_signal) for number in numbers}
    previous_hook, sys.unraisablehook = sys.unraisablehook, on_swallowed
    try:
        yield
    except Exception:
        # Compiled code and imports report an interruption as an error of their own.
        if raised:
            raise raised[-1] from None
        raise
    finally:
        sys.unraisablehook = previous_hook
        for number, handler in previous.items():
            signal.signal(number, handler)
