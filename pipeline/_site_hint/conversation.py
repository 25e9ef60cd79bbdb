"""Games with one running copy of the hint, and the checks that its answers never change."""

import json
import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from crescent_core.deals import deal_id
from crescent_core.hints import HintGame
from crescent_core.rules import Position
from pipeline._errors import HintError
from pipeline._messages import printable

from .program import Program, ProgramError, excerpt
from .protocol import Moves, play_game, read_answer

# Asking everything twice would double a hint's cost. So the first games and then one in so many are
# asked again whole, and of each other game a few questions.
_FIRST_GAMES = 2
_ONE_GAME_IN = 32
_FEW_QUESTIONS = 3

_STDERR_LINES = 12


class Exchange(NamedTuple):
    question: bytes
    answer: Moves


class Conversation:
    """Its methods raise `ProgramError`, which `explain` turns into the user's message."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.last_game: list[Exchange] = []
        self._games = 0
        self._question = b""
        self._dice = random.Random(0)

    def play(self, start: Position, after: str, reference: Sequence[Exchange]) -> HintGame:
        """`reference` is what another copy answered, perhaps on another machine."""
        self.confirm(self._some(reference, 1) if self._games else reference)
        self.last_game = []
        game = play_game(start, after, self._ask_and_note)
        self._games += 1
        is_whole = self._games <= _FIRST_GAMES or self._games % _ONE_GAME_IN == 0
        self.confirm(self.last_game if is_whole else self._some(self.last_game, _FEW_QUESTIONS))
        return game

    def confirm(self, exchanges: Iterable[Exchange]) -> None:
        for question, before in exchanges:
            if (now := self._ask(question)) != before:
                first, second = (excerpt(" ".join(moves).encode()) for moves in (before, now))
                raise ProgramError(
                    f"answered differently the second time: {first}, then {second}. "
                    "An answer must depend on the question alone, in every copy of the program"
                )

    def explain(self, error: ProgramError) -> HintError:
        asked = json.loads(self._question)
        position = Position.start(asked["board"], asked["redeals"]).after(asked["moves"])
        lines = self.program.stderr_end.decode(errors="replace").splitlines()[-_STDERR_LINES:]
        stderr = "".join(f"\n    {printable(line.expandtabs(4))}" for line in lines)
        return HintError(
            f"the hint {error}\n"
            f"  deal: {deal_id(asked['board'])}, with {asked['redeals']} redeals\n"
            f"  board: {asked['board']}\n"
            f"  moves so far: {asked['moves'] or 'none'}\n"
            f"  position: {position.board}, with {position.redeals_left} redeals left\n"
            f"  the end of its standard error:{stderr or ' empty'}"
        )

    def _ask(self, question: bytes) -> Moves:
        self._question = question
        return read_answer(self.program.ask(question))

    def _ask_and_note(self, question: bytes) -> Moves:
        self.last_game.append(Exchange(question, self._ask(question)))
        return self.last_game[-1].answer

    def _some(self, exchanges: Sequence[Exchange], count: int) -> list[Exchange]:
        return self._dice.sample(exchanges, min(count, len(exchanges)))
