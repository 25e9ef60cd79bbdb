"""The one table of a stored deal's columns."""

from typing import Any, NamedTuple

from .roster import HINT, PLAYERS, TRIALS

Row = dict[str, Any]
"""A deal's columns, or an answer about it."""


class Column(NamedTuple):
    name: str
    type: type
    since_grader: int = 1
    packs_only: bool = False


COLUMNS = (
    Column("id", str),
    Column("pack", str, packs_only=True),
    Column("position", int, packs_only=True),
    Column("board", str),
    Column("redeals", int),
    Column("verdict", str),
    Column("level", str),
    Column("difficulty", float),
    Column("solution", str),
    Column("solution_moves", int),
    Column("redeals_used", int),
    Column("nodes", int),
    Column("hint_won", bool),
    Column("hint_cards_left", int),
    *(
        Column(f"{name}_{figure}", int, player.since_grader)
        for name, player in PLAYERS.items()
        if name != HINT
        for figure in ("games", "wins", "cards_left")
    ),
    *(Column(f"{trial}_{figure}", int, 2) for trial in TRIALS for figure in ("games", "wins")),
    Column("clear", bool, 2),
    Column("puzzle", str, 2),
    Column("source", str),
    Column("number", int),
    Column("name", str),
)


def columns_of(grader_version: int) -> tuple[Column, ...]:
    """In their stored order. A later grader only adds columns."""
    return tuple(column for column in COLUMNS if column.since_grader <= grader_version)
