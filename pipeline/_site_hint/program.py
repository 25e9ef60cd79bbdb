"""A running program that answers a line with a line, and that never outlives this process."""

import os
import select
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

import psutil

from crescent_core.errors import quoted

MOST_ANSWER_BYTES = 1 << 16

_KEPT_STDERR_BYTES = 2000
_GOODBYE_SECONDS = 0.5
# Waking a sleeping core takes longer than a quick hint does, so we wait this long before we sleep.
_AWAKE_SECONDS = 0.0002

# It leads the program's process group and waits on a pipe from us. However we die, the pipe closes.
_WATCHDOG = ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]


class ProgramError(Exception):
    """What the program did wrong, worded to follow "the hint"."""


class Program:
    def __init__(self, words: Sequence[str], seconds: float) -> None:
        self._seconds = seconds
        self.stderr_end = b""
        self._watchdog = Popen(
            _WATCHDOG, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0
        )
        try:
            self._process = Popen(
                words, stdin=PIPE, stdout=PIPE, stderr=PIPE, process_group=self._watchdog.pid
            )
        except BaseException:
            self._watchdog.communicate()
            raise
        streams = self._process.stdin, self._process.stdout, self._process.stderr
        self._streams = [stream for stream in streams if stream]
        self._stdin, self._stdout, self._stderr = (stream.fileno() for stream in self._streams)
        self._events = select.poll()
        for stream in (self._stdin, self._stdout, self._stderr):
            os.set_blocking(stream, False)
        for stream in (self._stdout, self._stderr):
            self._events.register(stream, select.POLLIN)

    def ask(self, line: bytes) -> bytes:
        deadline = time.monotonic() + self._seconds
        unsent, answer = self._send(line), b""
        awake_until = time.monotonic() + _AWAKE_SECONDS
        while not self._events.poll(0) and time.monotonic() < awake_until:
            os.sched_yield()
        while b"\n" not in answer:
            # A long line can fill the pipe, and the program may be busy writing meanwhile.
            wait = 0.001 if unsent else max(0.0, deadline - time.monotonic())
            for stream, _ in self._events.poll(1000 * wait):
                if stream == self._stderr:
                    self._read_stderr()
                else:
                    answer += self._read_stdout()
            if len(answer) > MOST_ANSWER_BYTES:
                raise ProgramError(f"flooded its output: {excerpt(answer)}")
            if b"\n" not in answer and time.monotonic() > deadline:
                raise ProgramError(self._silence(answer))
            unsent = unsent and self._send(unsent)
        if unsent or answer.partition(b"\n")[2]:
            raise ProgramError(
                f"wrote more than one line for one question: {excerpt(answer)}. "
                "Anything but the answer belongs on standard error"
            )
        return answer

    def stop(self, *, at_once: bool = False) -> None:
        """Close its input, let it finish unless `at_once`, and kill whatever is left of it."""
        family = []
        with suppress(psutil.Error):
            if self._process.returncode is None:
                family = psutil.Process(self._process.pid).children(recursive=True)
        try:
            self._streams[0].close()
            self._exit_status(0 if at_once else _GOODBYE_SECONDS)
        finally:
            # Some may have left the group.
            for member in family:
                with suppress(psutil.Error):
                    member.kill()
            self._process.kill()
            with suppress(OSError):
                os.killpg(self._watchdog.pid, signal.SIGKILL)
            self._watchdog.communicate()
            self._process.wait()
            self._read_stderr()
            for stream in self._streams:
                stream.close()

    def _send(self, line: bytes) -> bytes:
        """Returns what did not fit into the pipe."""
        try:
            return line[os.write(self._stdin, line) :]
        except BlockingIOError:
            return line
        except BrokenPipeError:
            raise ProgramError(self._ending("closed its standard input")) from None

    def _read_stdout(self) -> bytes:
        chunk = os.read(self._stdout, MOST_ANSWER_BYTES)
        if not chunk:
            raise ProgramError(self._ending("closed its standard output"))
        return chunk

    def _read_stderr(self) -> None:
        with suppress(BlockingIOError, KeyError):
            if chunk := os.read(self._stderr, 1 << 20):
                self.stderr_end = (self.stderr_end + chunk)[-_KEPT_STDERR_BYTES:]
            else:
                self._events.unregister(self._stderr)

    def _exit_status(self, seconds: float) -> int | None:
        with suppress(TimeoutExpired):
            return self._process.wait(seconds)
        return None

    def _ending(self, otherwise: str) -> str:
        status = self._exit_status(_GOODBYE_SECONDS)
        if status is None:
            return otherwise
        if status < 0:
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"ended with status {status}: it must answer line after line, until its input ends"

    def _silence(self, begun: bytes) -> str:
        if self._process.poll() is not None:
            return self._ending("")
        if begun:
            return f"did not end its answer with a new line: {excerpt(begun)}"
        return (
            f"gave no answer in {self._seconds:g} s. It must flush its output after each line; "
            "CRESCENT_HINT_SECONDS gives a slow one longer"
        )


def excerpt(output: bytes) -> str:
    return quoted(output[:400].decode(errors="replace").rstrip("\r\n"), 80)
