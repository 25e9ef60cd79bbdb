"""Lists of deals, collections and ratings, as tables or as JSON lines."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any as Ratings

import polars as pl

from crescent_core.errors import quoted
from pipeline._catalog.collections import collection_deals, described, require_collection
from pipeline._catalog.search import Query, Search
from pipeline._input.notes import Notes
from pipeline._messages import counted, printable, tell
from pipeline._ratings.first_games import FirstGames
from pipeline._store.folder import Folder, open_folder

from .output import print_json

_COLUMNS = (
    "id",
    "pack",
    "number",
    "date",
    "level",
    "difficulty",
    "solution_moves",
    "hint_won",
    "aim",
)
_TABLE_ROWS = 1000
_JSON_ROWS_AT_ONCE = 2000

_UNKNOWN_NAMED = 50


def print_found(data: Path, query: Query, as_json: bool) -> None:
    search = Search(open_folder(data), query, None if as_json else _TABLE_ROWS)
    if as_json:
        _print_lines(search.parts())
    elif len(search.ids):
        deals = pl.concat(search.parts([*_COLUMNS, "rating", "withdrawn", *search.named]))
        _print_deals(deals)
        more = "" if query.ramp else " Give --limit or --json for more."
        listed = f", of which {len(deals):,} listed.{more}" if len(deals) < search.matches else "."
        if search.matches != query.limit:
            tell(f"Found {counted(search.matches, 'deal')}{listed}")
    for note in search.notes():
        tell(note)


def print_collection(store: Folder, name: str, as_json: bool) -> None:
    collection = require_collection(store, name)
    deals = collection_deals(store, collection)
    if as_json:
        _print_lines([deals])
    else:
        _print_deals(
            deals.select(name for name in ("step", *_COLUMNS, "withdrawn") if name in deals)
        )


def print_collections(store: Folder, as_json: bool) -> None:
    collections = list(map(described, store.collections.values()))
    if not collections:
        tell(f"{store.data} has no collections.")
    elif as_json:
        for collection in collections:
            print_json(collection)
    else:
        _print_table(pl.DataFrame(collections))


def _print_lines(parts: Iterable[pl.DataFrame]) -> None:
    for part in parts:
        for deals in part.iter_slices(_JSON_ROWS_AT_ONCE):
            # Polars writes faster, but leaves bare what a terminal would take for a command.
            lines = deals.write_ndjson()
            if not lines.isascii() or "\x7f" in lines:
                lines = "".join(f"{json.dumps(row)}\n" for row in deals.iter_rows(named=True))
            sys.stdout.write(lines)


def _print_deals(deals: pl.DataFrame) -> None:
    _print_table(deals if deals["withdrawn"].any() else deals.drop("withdrawn"))


def _print_table(table: pl.DataFrame) -> None:
    columns = [_aligned(column) for column in table]
    print("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))


def _aligned(column: pl.Series) -> Sequence[str]:
    cells = [column.name, *map(_cell, column)]
    width = max(map(len, cells))
    return [cell.rjust(width) if column.dtype.is_numeric() else cell.ljust(width) for cell in cells]


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2f}"
    return "-" if value is None else printable(str(value))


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
    advice = "Name the column that says when each game began with --column time=NAME"
    if left_out.repeats and not left_out.has_times:
        tell(
            "Warning: players replayed deals and no time was used, so the row that stands first "
            f"counts, which is wrong unless the oldest games stand first. {advice}"
        )
    elif left_out.undecided:
        tell(
            f"Warning: in {counted(left_out.undecided, 'case')}, a player's win and loss on a deal "
            f"have the same time, so the row that stands first counts. {advice}"
        )


def print_ratings(ratings: Ratings, difficulties: pl.DataFrame, as_json: bool) -> None:
    table = ratings.table.join(difficulties, on="id", maintain_order="left")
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
