"""Games played badly, each stopped somewhere in its last round."""

import random
from typing import NamedTuple

from crescent_core.deals import deal
from crescent_core.hints import play_hints
from crescent_core.rules import Position

_LONGEST_ROUND = 80
_MOST_HINTS_IN_A_ROW = 12


class BadGame(NamedTuple):
    board: str
    redeals: int
    moves: str

    @property
    def link(self) -> str:
        """The part of the game's address that opens it where it stopped."""
        moves = self.moves.replace(">", "-").replace(" ", ".")
        return f"#board={self.board}&redeals={self.redeals}&moves={moves}"

    def position(self, moves: int | None = None) -> Position:
        """Where it stopped, or where it stood after that many moves."""
        played = " ".join(self.moves.split()[:moves])
        return Position.start(self.board, self.redeals).after(played)


def bad_game(seed: int, number: int) -> BadGame:
    """Its player never looks ahead, and redeals on a whim. Every second one also takes hints."""
    dice = random.Random(f"{seed} {number}")
    board, redeals, care = deal(seed, number), dice.choice([3, 4, 4]), dice.uniform(0.5, 1)
    position, played = Position.start(board, redeals), list[str]()
    for left in range(redeals, -1, -1):
        # A loss is hardest to prove as the last round begins, so a third of the games stop there.
        end = len(played) + (dice.randrange(_LONGEST_ROUND) if left or number % 3 else 0)
        while len(played) < end and (moves := _own_move(position, care, dice)):
            if number % 2:
                hints = play_hints(position.after(moves)).moves.partition("R")[0].split()
                moves = " ".join([moves, *hints[: dice.randint(0, _MOST_HINTS_IN_A_ROW)]])
            position = position.after(moves)
            played += moves.split()
        if left:
            position = position.play("R")
            played.append("R")
    return BadGame(board, redeals, " ".join(played))


def _own_move(position: Position, care: float, dice: random.Random) -> str | None:
    """Any move from a pile. `care` is the chance of seeing that a card can go home."""
    legal = [move for move in position.legal_moves() if move[0].isdigit()]
    home = [move for move in legal if not move[-1].isdigit()]
    return dice.choice(home if home and dice.random() < care else legal) if legal else None
