"""A site's hint as a value, which stands wherever `play_hints` does and travels to any worker."""

import atexit
import hashlib
import math
import os
import shlex
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from crescent_core.deals import deal
from crescent_core.errors import InputError, quoted
from crescent_core.hints import HintGame
from crescent_core.rules import Position
from pipeline._errors import HintError

from .program import Program, ProgramError
from .protocol import Conversation, Exchange

# A Dask worker lives on after the command, and is not told when its last task has come.
_IDLE_SECONDS = 2.0

_DEFAULT_SECONDS = "20"
_MOST_SECONDS = 86_400

# Folders store the fingerprint, so these games and the way they are hashed never change.
_FINGERPRINT_DIGITS = 16
_FIXED_SEED = 15_151_515
_FIXED_GAMES = 4 * ((4, ""), (4, ""), (3, ""), (4, "R"))

_REFERENCE_EXCHANGES = 32


class Launch(NamedTuple):
    words: tuple[str, ...]
    seconds: float
    run: str
    """New for each command, since the same words may by then start another program."""


class _RunningHint:
    """The one program that a process keeps running between its games."""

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


RUNNING_HINT = _RunningHint()
atexit.register(RUNNING_HINT.stop)


@dataclass(frozen=True)
class SiteHint:
    launch: Launch = field(repr=False)
    fingerprint: str | None = None
    reference: tuple[Exchange, ...] = field(default=(), repr=False)

    @classmethod
    def of(cls, command: str) -> "SiteHint":
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise InputError(f"--hint-command {quoted(command, 80)}: {error}") from None
        if not words:
            raise InputError("--hint-command is empty: leave it out for Crescent's own hint")
        return cls(Launch(tuple(words), _seconds(), uuid.uuid4().hex))

    def __call__(self, start: Position, after: str = "") -> HintGame:
        with RUNNING_HINT.conversation(self.launch) as conversation:
            return conversation.play(start, after, self.reference)

    def fingerprinted(self) -> "SiteHint":
        """Play the fixed games, then ask all of it again of a new copy of the program.

        Only the moves count, and not how many of them come in one answer.
        """
        digest, exchanges = hashlib.sha256(), []
        with RUNNING_HINT.conversation(self.launch) as conversation:
            for number, (redeals, after) in enumerate(_FIXED_GAMES, 1):
                start = Position.start(deal(_FIXED_SEED, number), redeals)
                digest.update(f"{conversation.play(start, after, ()).moves}\n".encode())
                exchanges += conversation.last_game
        RUNNING_HINT.stop()
        with RUNNING_HINT.conversation(self.launch) as conversation:
            conversation.confirm(exchanges)
        return replace(
            self,
            fingerprint=digest.hexdigest()[:_FINGERPRINT_DIGITS],
            reference=tuple(exchanges[:: math.ceil(len(exchanges) / _REFERENCE_EXCHANGES)]),
        )


def _seconds() -> float:
    text = os.environ.get("CRESCENT_HINT_SECONDS") or _DEFAULT_SECONDS
    with suppress(ValueError):
        if 0 < float(text) <= _MOST_SECONDS:
            return float(text)
    raise InputError(
        f"CRESCENT_HINT_SECONDS must be above 0 and at most {_MOST_SECONDS}, not {quoted(text)}"
    )
