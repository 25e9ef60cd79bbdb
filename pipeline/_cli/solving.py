"""The `solve` command."""

from collections import Counter
from functools import partial
from typing import Annotated

import typer

from crescent_core.errors import IllegalMoveError
from crescent_core.rules import Position
from crescent_core.solver import DEFAULT_NODES, VERDICTS
from pipeline._grading.columns import Row
from pipeline._input import Deal, read_moves
from pipeline._phrases import counted

from .answering import Batch, print_answers
from .inputs import FileOrPysol, OwnRedeals, Pysol, SkipBad, choose_deals
from .options import Deep, Jobs, Json, Nodes, node_budget
from .printing import tell_counts

commands = typer.Typer()


@commands.command()
def solve(
    file: FileOrPysol = None,
    after: Annotated[
        str | None,
        typer.Option(metavar="MOVES", help="Solve from here; if it is lost, find where."),
    ] = None,
    nodes: Nodes = None,
    deep: Deep = False,
    redeals: OwnRedeals = None,
    pysol: Pysol = None,
    skip_bad: SkipBad = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Solve deals, from the start or from the middle of a game."""
    deals = choose_deals(file, pysol, redeals, skip_bad)
    moves = None if after is None else _legal_in_all(read_moves(after), deals)
    from pipeline._answers.rows import solved, solved_after

    budget = node_budget(nodes, deep)
    batch = Batch("Solving", jobs, slow=budget > DEFAULT_NODES)
    if moves is None:
        question, describe = partial(solved, nodes=budget), _describe
    else:
        question, describe = partial(solved_after, nodes=budget, after=moves), _describe_midgame
    rows = print_answers(batch.ask(question, deals), as_json, describe)
    tell_counts(Counter(row["verdict"] for row in rows), VERDICTS)


def _legal_in_all(moves: str, deals: list[Deal]) -> str:
    for deal in deals:
        try:
            Position.start(deal.board, deal.redeal_limit).after(moves)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"{deal.place}: {error}") from None
    return moves


def _describe(row: Row) -> list[str]:
    if row["verdict"] == "won":
        moves = row["solution"].split()
        used = f"{moves.count('R')} of {counted(row['redeals'], 'redeal')}"
        return [f"won in {counted(len(moves), 'move')}, with {used}", row["solution"]]
    if row["verdict"] == "unwinnable":
        return [f"unwinnable with {counted(row['redeals'], 'redeal')} (proved)"]
    return [f"unknown: no win found in {counted(row['nodes'], 'node')}; --deep searches further"]


def _describe_midgame(row: Row) -> list[str]:
    moves = row["after"].split()
    now = _moment(moves, len(moves))
    if row["verdict"] == "won":
        if not row["solution"]:
            return [f"already won {now}"]
        more = counted(len(row["solution"].split()), "more move")
        return [f"can still be won {now}, in {more}", row["solution"]]
    last, lost = row["last_winnable"], row["lost_from"]
    if lost is None:
        lines = [f"unknown {now}: no win found, and none ruled out"]
    else:
        lines = [f"cannot be won {now}", f"It is proved lost {_moment(moves, lost)}."]
    first_open = 0 if last is None else last + 1
    if first_open != lost:
        lines.append(
            f"No win was found {_moment(moves, first_open)} or later, but that is no proof"
            f"{'' if lost is None else f' before move {lost}'}; --deep searches further."
        )
    if last is not None:
        undo = counted(len(moves) - last, "move")
        lines += [f"The latest win found is {_moment(moves, last)}. Undo {undo}, then play:"]
        lines += [row["last_solution"]]
    return lines


def _moment(moves: list[str], played: int) -> str:
    return f"after move {played} ({moves[played - 1]})" if played else "at the start"
