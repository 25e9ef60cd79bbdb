"""What `rate` says of a log and of its ratings."""

import sys
from pathlib import Path

from crescent_core.errors import quoted
from pipeline._input.notes import Notes
from pipeline._messages import counted, tell
from pipeline._ratings.first_games import FirstGames
from pipeline._ratings.kept import Ratings
from pipeline._ratings.rater import Stock

_UNKNOWN_NAMED = 50


def tell_of_games(games: FirstGames, notes: Notes, data: Path) -> None:
    left_out = games.left_out
    for note in notes.lines():
        tell(note)
    if notes.skipped:
        tell(f"Skipped {counted(notes.skipped, 'wrong row')}.")
    if unknown := len(left_out.unknown):
        named = left_out.unknown.head(_UNKNOWN_NAMED).iter_rows()
        tell(
            f"Left out {counted(left_out.unknown_games, 'game')} of "
            f"{counted(unknown, 'unknown deal')}, which {data} does not hold: "
            + ", ".join(f"{quoted(deal, 40)} ({count:,})" for deal, count in named)
            + (f" and {unknown - _UNKNOWN_NAMED:,} more." if unknown > _UNKNOWN_NAMED else ".")
        )
    if left_out.other_redeals:
        other = counted(left_out.other_redeals, "game")
        tell(
            f"Left out {other} with another limit of redeals than that of {data}. "
            "If that column counts the redeals used, give --column redeals="
        )
    if left_out.redeals_were_counts:
        tell("The column of redeals is taken for those that were used, not for the limit.")
    if left_out.repeats:
        repeats = counted(left_out.repeats, "repeat")
        tell(f"Left out {repeats}: only a player's first game on a deal counts.")


def print_ratings(ratings: Ratings, stock: Stock, as_json: bool) -> None:
    table = ratings.table.join(stock.deals, on="id", maintain_order="left")
    if as_json:
        sys.stdout.writelines(part.write_ndjson() for part in table.iter_slices())
        return
    print(f"{'id':<21} {'plays':>8} {'wins':>8} {'difficulty':>10} {'rating':>7}  95% interval")
    for row in table.iter_rows(named=True):
        difficulty = "-" if row["difficulty"] is None else f"{row['difficulty']:.1f}"
        print(
            f"{row['id']} {row['plays']:>8,} {row['wins']:>8,} {difficulty:>10} "
            f"{row['rating']:>7.1f}  {row['low']:.1f} to {row['high']:.1f}"
        )


def tell_of_ratings(ratings: Ratings, kept_in: Path | None) -> None:
    summary = ratings.summary
    tell(
        f"Rated {counted(summary.deals, 'deal')} by {counted(summary.games, 'game')} "
        f"of {counted(summary.players, 'player')}."
    )
    if summary.tells_agreement:
        tell(f"Difficulty correlates about {summary.agreement:.2f} with how hard they find a deal.")
    tell(f"The ratings are kept in {kept_in}." if kept_in else "Nothing is stored without --keep.")
