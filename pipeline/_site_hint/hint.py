"""A site's hint as a value, which stands wherever `play_hints` does and travels to any worker."""

import hashlib
import math
import os
import shlex
import uuid
from dataclasses import dataclass, field, replace

from crescent_core.deals import deal
from crescent_core.errors import InputError, quoted
from crescent_core.hints import HintGame
from crescent_core.rules import Position

from .conversation import Exchange
from .identity import FINGERPRINT_DIGITS
from .keeper import KEEPER, Launch

_DEFAULT_SECONDS = 20.0
_MOST_SECONDS = 86_400

# Folders store the fingerprint, so these games and the way they are hashed never change.
_FIXED_SEED = 15_151_515
_FIXED_GAMES = 4 * ((4, ""), (4, ""), (3, ""), (4, "R"))

_REFERENCE_EXCHANGES = 32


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
        with KEEPER.conversation(self.launch) as conversation:
            return conversation.play(start, after, self.reference)

    def fingerprinted(self) -> "SiteHint":
        """Play the fixed games, then ask all of it again of a new copy of the program.

        Only the moves count, and not how many of them come in one answer.
        """
        digest, exchanges = hashlib.sha256(), []
        with KEEPER.conversation(self.launch) as conversation:
            for number, (redeals, after) in enumerate(_FIXED_GAMES, 1):
                start = Position.start(deal(_FIXED_SEED, number), redeals)
                digest.update(f"{conversation.play(start, after, ()).moves}\n".encode())
                exchanges += conversation.last_game
        KEEPER.stop()
        with KEEPER.conversation(self.launch) as conversation:
            conversation.confirm(exchanges)
        return replace(
            self,
            fingerprint=digest.hexdigest()[:FINGERPRINT_DIGITS],
            reference=tuple(exchanges[:: math.ceil(len(exchanges) / _REFERENCE_EXCHANGES)]),
        )


def _seconds() -> float:
    text = os.environ.get("CRESCENT_HINT_SECONDS") or str(_DEFAULT_SECONDS)
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= _MOST_SECONDS:
        raise InputError(
            f"CRESCENT_HINT_SECONDS must be above 0 and at most {_MOST_SECONDS}, not {quoted(text)}"
        )
    return seconds
