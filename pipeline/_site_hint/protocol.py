"""Questions and answers as lines of JSON, games played through them, and checks of the answers."""

import json
import random
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from crescent_core.deals import deal_id
from crescent_core.errors import IllegalMoveError, MalformedMoveError, quoted
from crescent_core.hints import HintGame
from crescent_core.notation import parse_moves
from crescent_core.rules import Position
from pipeline._errors import HintError
from pipeline._messages import printable

from .program import Program, ProgramError, excerpt

Moves = tuple[str, ...]

# A hint sees the moves so far, so it may come back to a position and then do something else. Only
# after this many moves with no card home and no redeal does coming back count as a loop.
_FREE_MOVES = 100
_MOST_IDLE_MOVES = 2000

# Asking everything twice would double a hint's cost. So the first games and then one in so many are
# asked again whole, and of each other game a few questions.
_FIRST_GAMES = 2
_ONE_GAME_IN = 32
_FEW_QUESTIONS = 3

_STDERR_LINES = 12


def play_game(start: Position, after: str, ask: Callable[[bytes], Moves]) -> HintGame:
    """Do what the answers say until the game is won, they run out, or they loop."""
    played = list(parse_moves(after))
    given, position = len(played), start.after(after)
    deal = {"board": start.board, "redeals": start.redeals_left}
    idle, seen = 0, set[Position]()
    while not position.won and idle < _MOST_IDLE_MOVES:
        if idle >= _FREE_MOVES:
            if position in seen:
                break
            seen.add(position)
        moves = ask(_question(deal, played, position))
        if not moves:
            break
        for move in moves:
            position = _play(position, move, moves)
            played.append(move)
            idle = 0 if _is_progress(move) else idle + 1
            if position.won:
                break
    return HintGame(position.won, " ".join(played[given:]), position.cards_left)


@lru_cache(maxsize=512)
def read_answer(line: bytes) -> Moves:
    try:
        moves = json.loads(line.decode().lstrip("\ufeff"))["moves"]
    except (ValueError, LookupError, TypeError, RecursionError):
        moves = None
    if not isinstance(moves, str):
        raise ProgramError(
            f'answered {excerpt(line)}, which is not like {{"moves": "5>K R"}}, '
            'or {"moves": ""} for no hint'
        )
    try:
        return tuple(parse_moves(moves))
    except MalformedMoveError as error:
        raise ProgramError(f"answered {excerpt(line)}: {error}") from None


def _question(deal: dict[str, object], played: list[str], position: Position) -> bytes:
    question = deal | {
        "moves": " ".join(played),
        "piles": position.piles,
        "foundations": position.foundations,
        "redeals_left": position.redeals_left,
    }
    return json.dumps(question).encode() + b"\n"


def _play(position: Position, move: str, answer: Moves) -> Position:
    try:
        return position.play(move)
    except IllegalMoveError as error:
        whole = f" in {_shown(answer)}" if len(answer) > 1 else ""
        raise ProgramError(f"played an illegal move, {move}{whole}: {error}") from None


def _shown(moves: Moves) -> str:
    return quoted(" ".join(moves), 80)


def _is_progress(move: str) -> bool:
    return move == "R" or (move[0].isdigit() and not move[-1].isdigit())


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
            now = self._ask(question)
            if now != before:
                raise ProgramError(
                    f"answered differently the second time: {_shown(before)}, then {_shown(now)}. "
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
