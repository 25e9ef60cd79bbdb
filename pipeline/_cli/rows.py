"""What each command finds out about one game, as a row of its JSON. These run in workers."""

from dataclasses import asdict

from crescent_core import Position
from crescent_core.crowd import play_crowd
from crescent_core.hints import play_hints
from crescent_core.players import play_games
from pipeline._grading.columns import Row
from pipeline._grading.grader import Grader
from pipeline._grading.measurements import CROWD, Hint
from pipeline._input import Deal


def played_by_hints(deal: Deal, hint: Hint = play_hints) -> Row:
    game = hint(Position.start(deal.board, deal.redeal_limit), deal.moves)
    return {"player": "hint", **_after(deal), **asdict(game)}


def played(deal: Deal, player: str, games: int, seed: int) -> Row:
    start = Position.start(deal.board, deal.redeal_limit).after(deal.moves)
    played = (
        play_crowd(start, games, seed)
        if player == CROWD
        else play_games(start, player, games, seed)
    )
    return {
        "player": player,
        **_after(deal),
        "games": played.games,
        "wins": played.wins,
        "solution": played.solution,
    }


def _after(deal: Deal) -> Row:
    return {"after": deal.moves} if deal.moves else {}


def graded(
    board: str, redeals: int, nodes: int, graders: dict[int, Grader], hint: Hint = play_hints
) -> Row:
    grader = graders[redeals]
    deal = grader.grade(grader.measure(Position.start(board, redeals), nodes, hint=hint))
    return {"pack": None, "position": None, **deal}
