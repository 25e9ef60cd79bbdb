"""`crescent rate`."""

import os
from typing import Annotated

import typer

from crescent_core.errors import InputError
from pipeline._cli.options import DEFAULT_DATA, Data, Json
from pipeline._messages import tell


def rate(
    log: Annotated[
        str | None,
        typer.Argument(
            metavar="LOG",
            help="A game a row, with the columns player, deal and won: CSV, JSON Lines, Parquet, "
            "SQLite or a workbook; - is standard input.",
        ),
    ] = None,
    data: Data = DEFAULT_DATA,
    keep: Annotated[
        bool,
        typer.Option("--keep", help="Keep the ratings in the folder, in place of earlier ones."),
    ] = False,
    forget: Annotated[bool, typer.Option("--forget", help="Remove the kept ratings.")] = False,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=NAME",
            help="Your log's name for player, deal, won, time, attempt or redeals. "
            "With no NAME, that column is not used.",
        ),
    ] = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Go on past wrong rows, and count them.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Rate deals by the games that people played on them."""
    if forget == (log is not None) or (forget and keep):
        raise InputError("give either a LOG or --forget")
    # The fit's products are long and thin: more threads would only spin, at thrice the CPU.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from pipeline._ratings.kept import forget_ratings, keep_ratings

    if log is None:
        tell("Removed the kept ratings." if forget_ratings(data) else f"{data} keeps no ratings.")
        return
    from pipeline._cli.text.rated_deals import print_ratings, tell_of_games, tell_of_ratings
    from pipeline._input.logs.fields import Fields
    from pipeline._input.notes import Notes
    from pipeline._ratings.rater import games_that_count, rate_deals, stock_of
    from pipeline._store.store import read_whole

    fields, notes = Fields.from_options(column or []), Notes(skip_bad)
    stock = read_whole(data, stock_of)
    games = games_that_count(log, fields, notes, stock)
    tell_of_games(games, notes, data)
    ratings = rate_deals(games, stock)
    if keep:
        keep_ratings(data, ratings)
    print_ratings(ratings, stock, as_json)
    tell_of_ratings(ratings, data if keep else None)
