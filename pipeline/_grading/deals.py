"""A deal with all that was measured of it. Its fields are the columns of a pack."""

from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, Self, get_args

from crescent_core.deals import deal_id
from crescent_core.rules import Position
from crescent_core.solver import Verdict

GRADER_VERSION = 3
"""Names the scale of `difficulty`. Stored deals of graders 1 and 2 are on scales of their own."""

Row = dict[str, Any]
"""An answer that is on its way out, as a JSON object."""


# Each measurement asks for the start, and reading a board takes as long as two games of the crowd.
_start_of = lru_cache(maxsize=1)(Position.start)


@dataclass(kw_only=True)
class GradedDeal:
    """docs/formats.md explains each field. A count of 0 games means that they are yet to play."""

    id: str
    pack: str | None = None
    position: int | None = None
    board: str
    redeals: int
    verdict: Verdict = "unknown"
    level: str | None = None
    difficulty: float | None = None
    solution: str | None = None
    solution_moves: int | None = None
    redeals_used: int | None = None
    nodes: int | None = None
    hint_won: bool | None = None
    hint_cards_left: int = 0
    random_games: int = 0
    random_wins: int = 0
    random_cards_left: int = 0
    noisy_games: int = 0
    noisy_wins: int = 0
    noisy_cards_left: int = 0
    undo_games: int = 0
    undo_wins: int = 0
    undo_cards_left: int = 0
    crowd_games: int = 0
    crowd_wins: int = 0
    crowd_cards_left: int = 0
    detour_games: int = 0
    detour_wins: int = 0
    clear: bool = False
    puzzle: str | None = None
    aim: float | None = None
    candidate: int | None = None
    source: str | None = None
    serial: int = 0
    name: str | None = None
    grader_version: int = GRADER_VERSION

    @classmethod
    def of_board(cls, board: str, redeals: int) -> Self:
        return cls(id=deal_id(board), board=board, redeals=redeals)

    @classmethod
    def of_row(cls, row: Row) -> Self:
        return cls(**{name: row[name] for name in COLUMNS})

    @property
    def start(self) -> Position:
        return _start_of(self.board, self.redeals)


def _plain_type(annotation: Any) -> type:
    """`int` for `int | None`, and `str` for a choice of words."""
    first = next(iter(get_args(annotation)), annotation)
    return first if isinstance(first, type) else str


COLUMNS = {field.name: _plain_type(field.type) for field in fields(GradedDeal)}

PLACE_COLUMNS = ("pack", "position", "source", "serial", "name")
"""Those that only a stored deal has."""
