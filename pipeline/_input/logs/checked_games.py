"""Checks a log's rows, and gives its games a slice at a time."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from crescent_core.errors import InputError, quoted
from pipeline._input.documents import Document, open_documents
from pipeline._input.limits import MAX_GAMES_READ
from pipeline._input.notes import MOST_NOTES, Fault, Notes, Remark

from .clock import Clock, choose_clock
from .fields import Fields
from .moments import read_moments
from .slices import Slice, read_slices

_WINS = "1 true t yes y won win w victory solved success да д истина победа выиграл выигрыш + ✓ ✔"
_LOSSES = (
    "0 false f no n lost loss lose l defeat unsolved fail failed нет н ложь поражение проиграл "
    "проигрыш - ✗ ✘ abandoned abandon quit gaveup resigned restarted unfinished timeout "
    "брошена сдался"
)
_RESULTS = dict.fromkeys(_WINS.split(), True) | dict.fromkeys(_LOSSES.split(), False)
_NOTHING = ["", "NULL", "null", "None", "\\N", "NaN", "nan", "undefined", "#N/A", "#ERROR!"]
_PADDING = " \t\n\r\0\xa0\u200b\ufeff"
_ROUNDED = r"^\d[.,]\d{1,5}[eE]\+\d\d$"


def read_games(log: str | Path, fields: Fields, notes: Notes) -> Iterator[pl.DataFrame]:
    """Tables of `player`, `deal`, `won`, `attempt`, `redeals`, `day_first` and `month_first`.

    Players and attempts are hashed at once, so that no id leaves this function.
    """
    rows = 0
    for document in open_documents(log):
        if document.format == "hidden sheet":
            notes.remark(document.place(), "passed over, as it is hidden")
            continue
        clock = None
        with document.placed_errors():
            for part in read_slices(document, fields):
                if clock is None and (clock := choose_clock(part, "time" in fields.named)):
                    notes.remark(document.place(), clock.note)
                rows += len(part.cells) + len(part.others)
                if rows > MAX_GAMES_READ:
                    raise InputError(f"one log may hold at most {MAX_GAMES_READ:,} games")
                if len(games := _checked(part, clock or Clock((), ""), document, notes)):
                    yield games


def _checked(part: Slice, clock: Clock, document: Document, notes: Notes) -> pl.DataFrame:
    faults = [other for other in part.others if isinstance(other, Fault)]
    games = wrong = part.cells
    if len(part.cells):
        games = _values(part.cells, clock)
        wrong = games.filter(pl.col("fault").is_not_null())
        faults += map(_fault, wrong.head(MOST_NOTES).iter_rows(named=True))
    for fault in sorted(faults, key=lambda fault: fault.number):
        notes.fault(document.place(fault.number), InputError(fault.cause))
    notes.skipped += max(len(wrong) - MOST_NOTES, 0)
    for remark in part.others:
        if isinstance(remark, Remark):
            notes.remark(document.place(remark.number), remark.text)
    if games.is_empty():
        return games
    return games.filter(pl.col("fault").is_null()).select(
        pl.col("player").hash(),
        "deal",
        won="result",
        attempt=pl.when(pl.col("attempt") != "").then(pl.col("attempt").hash() % 65_535 + 1),
        redeals="limit",
        day_first="day_first",
        month_first="month_first",
    )


def _values(cells: pl.DataFrame, clock: Clock) -> pl.DataFrame:
    def tidy(name: str) -> pl.Expr:
        text = pl.col(name).str.strip_chars(_PADDING) if name in cells.columns else pl.lit("")
        return pl.when(text.is_in(_NOTHING)).then(pl.lit("")).otherwise(text).alias(name)

    cells = cells.with_columns(time=clock.texts(cells))
    cells = cells.select(
        "number", *map(tidy, ("player", "deal", "won", "attempt", "redeals", "time"))
    )
    day_first, month_first = read_moments(cells["time"])
    words = cells["won"].unique()
    results = _bare(words).replace_strict(_RESULTS, default=None, return_dtype=pl.Boolean)
    limit = pl.col("redeals").str.extract(r"^(\d)(?:[.,]0*)?$").cast(pl.Int8, strict=False)
    cells = cells.with_columns(
        # A data frame writes the id 42 as 42.0 as soon as one is missing.
        pl.col("player").str.normalize("NFC").str.replace(r"^(\d+)\.0$", "${1}"),
        pl.col("deal").str.to_lowercase(),
        result=pl.col("won").replace_strict(words, results),
        limit=limit,
        day_first=day_first,
        month_first=month_first,
    )
    no_moment = pl.col("day_first").is_null() & pl.col("month_first").is_null()
    faults = {
        "player": pl.col("player") == "",
        "rounded": pl.col("player").str.contains(_ROUNDED),
        "deal": pl.col("deal") == "",
        "won": pl.col("result").is_null(),
        "redeals": (pl.col("redeals") != "") & pl.col("limit").is_null(),
        "time": (pl.col("time") != "") & no_moment,
    }
    first = pl.coalesce(pl.when(holds).then(pl.lit(name)) for name, holds in faults.items())
    return cells.with_columns(fault=first)


def _bare(words: pl.Series) -> pl.Series:
    """Without case and spaces, and 1.0 or 1.00E+00 as 1."""
    plain = words.str.normalize("NFKC").str.to_lowercase().str.replace_all("[ _\ufe0f]", "")
    return plain.str.replace(r"^([01])([.,]0*)?(e[-+]?0+)?$", "${1}")


def _fault(row: dict[str, str]) -> Fault:
    name = row["fault"]
    text = quoted(row.get(name, ""))
    causes = {
        "player": "the player is missing",
        "rounded": "a spreadsheet has rounded the player's id: save that column as text",
        "deal": "the deal is missing",
        "won": f"won must say yes or no, true or false, 1 or 0, not {text}",
        "redeals": f"redeals, the game's limit, must be from 0 to 9, not {text}",
        "time": f"{text} is not a time such as 2027-01-05 10:30:00",
    }
    return Fault(int(row["number"]), causes[name])
