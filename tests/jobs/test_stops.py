import signal
import time

import pytest

from pipeline._jobs.stops import OutOfTime, Stopped, stop_at, stop_on_signals


def test_a_deadline_interrupts_a_long_call():
    with pytest.raises(OutOfTime), stop_at(time.monotonic() + 0.01):
        time.sleep(60)


def test_a_signal_that_a_finalizer_swallows_still_stops_the_run():
    class Swallower:
        def __del__(self):
            signal.raise_signal(signal.SIGTERM)

    with pytest.raises(Stopped), stop_on_signals():
        Swallower()
        for _ in range(6000):
            time.sleep(0.01)


def test_a_signal_that_a_library_turns_into_an_error_is_still_a_stop():
    with pytest.raises(Stopped) as stop, stop_on_signals():
        try:
            signal.raise_signal(signal.SIGTERM)
        except KeyboardInterrupt as error:
            raise SystemError("returned a result with an exception set") from error
    assert stop.value.signal_number == signal.SIGTERM
