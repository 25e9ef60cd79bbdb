import itertools
import os
import signal
import time
from contextlib import closing

import pytest

from pipeline._errors import CheckError
from pipeline._jobs import progress, workers
from pipeline._jobs.progress import Progress
from pipeline._jobs.stops import OutOfTime, Stopped, stop_at, stop_on_signals
from pipeline._jobs.workers import Workers


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("count", [0, 1, 50])
def test_results_come_in_order(jobs, count, monkeypatch):
    monkeypatch.setattr(workers, "_MAX_AHEAD", 7)
    assert list(Workers(jobs).map(str, range(count))) == [str(n) for n in range(count)]


def test_an_endless_input_is_not_read_far_ahead_of_a_slow_consumer(monkeypatch):
    monkeypatch.setattr(workers, "_MAX_AHEAD", 10)
    numbers = itertools.count()
    with closing(Workers(2).map(abs, numbers)) as results:
        assert next(results) == 0
        time.sleep(0.3)
    assert next(numbers) <= 12


def test_a_task_that_always_kills_its_worker_ends_the_run():
    with pytest.raises(CheckError, match="died 3 times"):
        list(Workers(2).map(os._exit, [1, 1]))


def test_log_lines_give_the_rate_of_new_work_and_the_time_left(monkeypatch, capsys):
    now = 0.0
    monkeypatch.setattr(progress.time, "monotonic", lambda: now)
    with Progress("Grading", 1000) as shown:
        shown.skip(499)
        now = 9.0
        shown.advance()
        now = 29.0
        shown.advance(100)
    assert capsys.readouterr().err == "Grading: 600 of 1,000 deals, 5.0 a second, 0:01:20 left\n"


def test_a_terminal_gets_a_bar(monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress.sys.stderr, "isatty", lambda: True)
    with Progress("Grading [x]", 4) as shown:
        shown.advance()
        shown.advance()
    drawn = capsys.readouterr().err
    assert all(part in drawn for part in ("Grading [x]", "━", "2 of 4 deals", "left"))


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
