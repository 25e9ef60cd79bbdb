"""The one table of the simulated players."""

from typing import NamedTuple


class Player(NamedTuple):
    title: str
    manner: str
    since_grader: int = 1


HINT, CROWD = "hint", "crowd"

PLAYERS = {
    "random": Player("Random", "never looks ahead and never undoes"),
    "noisy": Player("Short-sighted", "looks a short way ahead, and misjudges what it sees"),
    HINT: Player("Hints alone", "does what the hint says, in one game a deal"),
    "undo": Player("A few undos", "plans as the hint does, and after a loss backs up a few times"),
    CROWD: Player("The crowd", "is many fallible players, each with a style of their own", 2),
}

TRIALS = ("detour", "twin")
"""Grader 2's last tests of a deal: hints after a few plain moves, and a few undos on its twins."""


def seeded_players(grader_version: int) -> tuple[str, ...]:
    """Those who play many games. Each has `_games`, `_wins` and `_cards_left` columns."""
    return tuple(
        name
        for name, player in PLAYERS.items()
        if name != HINT and player.since_grader <= grader_version
    )


LADDER = seeded_players(1)
"""The seeded players that every stored deal has met, weakest first."""
