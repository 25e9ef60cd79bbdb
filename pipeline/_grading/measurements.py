"""The simulated players, and what they and the solver find out about one deal.

Each function fills in the deal that it is given.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from crescent_core.crowd import plain_moves, play_crowd
from crescent_core.dealer import Estimate
from crescent_core.deals import deal as plain_board
from crescent_core.hints import HintGame, play_hints
from crescent_core.players import Games, play_games
from crescent_core.rules import Position
from crescent_core.solver import solve_position
from crescent_core.twins import puzzle_id

from .deals import GradedDeal

Hint = Callable[[Position, str], HintGame]
"""Follows a hint to the end, from a deal and the moves already played."""


class Player(NamedTuple):
    title: str
    manner: str


HINT, CROWD = "hint", "crowd"

PLAYERS = {
    "random": Player("Random", "never looks ahead and never undoes"),
    "noisy": Player("Noisy", "looks a short way ahead, and misjudges what it sees"),
    HINT: Player("Hints alone", "does what the hint says, in one game a deal"),
    "undo": Player("Undo", "plans as the hint does, and after a loss backs up a few times"),
    CROWD: Player("The crowd", "is many fallible players, each with a style of their own"),
}

WITNESSES = {"random": 100, "noisy": 8, "undo": 4}
"""The games of those who have no part in a grade, and so are evidence for it."""

DETOUR_MOVES = 10
MOST_CROWD_GAMES = 3000
PAR_NODES = 10_000
"""The solver's first hunt, which finds its short wins. A deal already won gets no more."""


def follow_hints(deal: GradedDeal, hint: Hint) -> None:
    game = hint(deal.start, "")
    deal.hint_won, deal.hint_cards_left = game.won, game.cards_left
    deal.detour_games = deal.detour_wins = 0
    if game.won:
        keep_win(deal, game.moves)


def crowd_has_played_enough(games: int, wins: int) -> bool:
    """The rarer the wins, the more games it takes to tell how rare. No band has a say in it."""
    usual = (games >= 300 and wins >= 120) or (games >= 1000 and wins >= 12)
    return usual or games >= MOST_CROWD_GAMES


def crowd_games(
    deal: GradedDeal, enough: Callable[[int, int], bool] = crowd_has_played_enough
) -> Games:
    return play_crowd(deal.start, MOST_CROWD_GAMES, enough=enough)


def keep_crowd(deal: GradedDeal, games: Games) -> None:
    keep_games(deal, CROWD, games)
    deal.puzzle = puzzle_id(deal.start)


def play_others(deal: GradedDeal, players: Mapping[str, int]) -> None:
    for player, count in players.items():
        keep_games(deal, player, play_games(deal.start, player, count))


def play_detours(deal: GradedDeal, hint: Hint, games: int) -> None:
    """Games in which hints take over after some careless moves, until one of them is lost."""
    start = deal.start
    deal.detour_games = deal.detour_wins = 0
    while deal.detour_wins == deal.detour_games < games:
        detour = plain_moves(start, DETOUR_MOVES, deal.detour_games)
        game = hint(start, detour)
        deal.detour_games += 1
        if game.won:
            deal.detour_wins += 1
            keep_win(deal, f"{detour} {game.moves}".strip())


def solve(deal: GradedDeal, nodes: int) -> None:
    """Of two wins of one length, the solver's is kept."""
    found = deal.solution
    answer = solve_position(deal.start, min(nodes, PAR_NODES) if found else nodes)
    if found and answer.verdict == "unwinnable":
        raise RuntimeError(f"a player won a deal that was proved lost: {deal.board}")
    deal.verdict, deal.nodes, deal.solution_moves = answer.verdict, answer.nodes, None
    keep_win(deal, answer.solution)
    keep_win(deal, found)


def keep_games(deal: GradedDeal, player: str, games: Games) -> None:
    for figure in ("games", "wins", "cards_left"):
        setattr(deal, f"{player}_{figure}", getattr(games, figure))
    if _is_shorter(games.solution_moves, deal):  # Only then is the replay worth its time.
        keep_win(deal, games.solution)


def keep_win(deal: GradedDeal, solution: str | None) -> None:
    """A player's win is as good a proof as the solver's, and the shortest is kept."""
    if solution is None:
        return
    moves = solution.split()
    if _is_shorter(len(moves), deal):
        deal.verdict, deal.solution = "won", solution
        deal.solution_moves, deal.redeals_used = len(moves), moves.count("R")


def _is_shorter(moves: int | None, deal: GradedDeal) -> bool:
    return moves is not None and (deal.solution_moves is None or moves < deal.solution_moves)


def warm_up() -> None:
    """Compile or load every kernel, so that workers do not each compile them."""
    # Without redeals the players lose and a proof is begun; with nine, a win is shortened.
    for redeals in (0, 9):
        deal = GradedDeal.of_board(plain_board(0), redeals)
        solve(deal, 30_000)
        follow_hints(deal, play_hints)
        play_others(deal, dict.fromkeys(WITNESSES, 1))
    play_crowd(deal.start, 1)
    play_detours(deal, play_hints, 1)
    Estimate("").shuffle("", 0)
