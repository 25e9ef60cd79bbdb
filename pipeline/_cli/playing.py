"""The `play` and `grade` commands, which set simulated players on deals."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, cast

import typer

from crescent_core.deals import MAX_SEED
from crescent_core.errors import InputError
from crescent_core.players import MAX_GAMES
from crescent_core.solver import DEFAULT_NODES
from pipeline._grading.columns import LEVELS, GradedDeal, Row
from pipeline._messages import tell
from pipeline._phrases import counted, percent

from .answering import Batch, print_answers
from .inputs import FileOrPysol, OwnRedeals, Pysol, SkipBad, choose_deals
from .options import DEFAULT_DATA, Deep, Jobs, Json, Nodes, node_budget
from .printing import tell_counts

commands = typer.Typer()

_DEFAULT_GAMES = 100
_MANY_GAMES = 10_000


@commands.command()
def play(
    file: FileOrPysol = None,
    player: Annotated[
        Literal["hint", "random", "noisy", "undo"],
        typer.Option(
            help="hint follows the hints; random never looks ahead; noisy is short-sighted; "
            "undo backs up a few times."
        ),
    ] = "hint",
    games: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_GAMES, help="Games a deal.", show_default=str(_DEFAULT_GAMES)),
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=MAX_SEED, help="Another seed plays other games.")
    ] = 0,
    redeals: OwnRedeals = None,
    pysol: Pysol = None,
    skip_bad: SkipBad = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Play deals with a simulated player."""
    if player == "hint" and (games or 1) > 1:
        raise InputError("hints always play the same game: --games needs another --player")
    deals = choose_deals(file, pysol, redeals, skip_bad)
    from pipeline._answers.rows import played, played_by_hints

    if player == "hint":
        answers = Batch("Playing", jobs).ask(played_by_hints, deals)
        wins = sum(row["won"] for row in print_answers(answers, as_json, _describe_hint_game))
        total = len(deals)
    else:
        games = games or _DEFAULT_GAMES
        question = partial(played, player=player, games=games, seed=seed)
        answers = Batch("Playing", jobs, slow=games >= _MANY_GAMES).ask(question, deals)
        wins = sum(row["wins"] for row in print_answers(answers, as_json, _describe_games))
        total = games * len(deals)
    if len(deals) > 1:
        tell(f"{counted(len(deals), 'deal')}: {_record(player, wins, total)}.")


@commands.command()
def grade(
    file: FileOrPysol = None,
    nodes: Nodes = None,
    deep: Deep = False,
    redeals: OwnRedeals = None,
    data: Annotated[
        Path, typer.Option(file_okay=False, help="Folder whose own calibration, if any, is used.")
    ] = DEFAULT_DATA,
    pysol: Pysol = None,
    skip_bad: SkipBad = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Solve, play and grade deals, and store nothing."""
    from pipeline._grading.calibration import load_calibration
    from pipeline._grading.levels import explain

    deals = choose_deals(file, pysol, redeals, skip_bad)
    limits = sorted({deal.redeal_limit for deal in deals})
    calibrations = {limit: load_calibration(limit, data) for limit in limits}
    from pipeline._answers.rows import graded

    def describe(row: Row) -> list[str]:
        won = row["verdict"] == "won"
        headline = f"{row['level']}, difficulty {row['difficulty']:.1f}" if won else row["verdict"]
        return [headline, explain(cast(GradedDeal, row), calibrations[row["redeals"]])]

    budget = node_budget(nodes, deep)
    question = partial(graded, nodes=budget, calibrations=calibrations)
    answers = Batch("Grading", jobs, slow=budget > DEFAULT_NODES).ask(question, deals)
    rows = print_answers(answers, as_json, describe)
    counts = Counter(row["level"] or row["verdict"] for row in rows)
    tell_counts(counts, (*LEVELS, "unwinnable", "unknown"))


def _describe_hint_game(row: Row) -> list[str]:
    moves = counted(len(row["moves"].split()), "move")
    if row["won"]:
        return [f"hints win in {moves}", row["moves"]]
    headline = f"hints lose, with {counted(row['cards_left'], 'card')} left after {moves}"
    return [headline, row["moves"]] if row["moves"] else [headline]


def _describe_games(row: Row) -> list[str]:
    return [_record(row["player"], row["wins"], row["games"])]


def _record(player: str, wins: int, games: int) -> str:
    share = percent(wins / games)
    return f"the {player} player wins {wins:,} of {counted(games, 'game')} ({share})"
