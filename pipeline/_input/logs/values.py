"""What the texts of a log's cells mean, and why a row is wrong."""

import polars as pl

from crescent_core.errors import quoted
from crescent_core.rules import MAX_REDEALS
from pipeline._input.notes import Fault

from .clock import Clock
from .moments import numbers_in, read_moments

_WINS = (
    "1 true t yes y won win w victory solved success да д истина победа выиграл выиграла выигран "
    "выиграна выигрыш + ✓ ✔"
)
_LOSSES = (
    "0 false f no n lost loss lose l defeat unsolved fail failed нет н ложь поражение проиграл "
    "проигрыш - ✗ ✘ abandoned abandon quit gaveup resigned restarted unfinished timeout "
    "проиграла проигран проиграна брошен брошена сдался сдалась"
)
_RESULTS = dict.fromkeys(_WINS.split(), True) | dict.fromkeys(_LOSSES.split(), False)
_NOTHING = ["", "NULL", "null", "None", "\\N", "NaN", "nan", "undefined", "N/A", "n/a"]
_NOTHING += ["#N/A", "#ERROR!", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#Н/Д"]
_PADDING = " \t\n\r\0\xa0\u200b\ufeff"
# A spreadsheet shows a number of twelve digits or more by its first six.
_ROUNDED = r"^\d([.,]\d+)?[eE]\+(1[1-9]|[2-9]\d)$"
_ODD_NUMBER = r"^([0-9]+[.,]0*|[0-9]([.,][0-9]+)?[eE]\+(0?[0-9]|10)|[０-９]+)$"


def read_values(cells: pl.DataFrame, clock: Clock) -> pl.DataFrame:
    """Adds `result`, `limit`, both readings of the time, and the `fault` of a wrong row."""

    def tidy(name: str) -> pl.Expr:
        text = pl.col(name).str.strip_chars(_PADDING) if name in cells.columns else pl.lit("")
        return pl.when(text.is_in(_NOTHING)).then(pl.lit("")).otherwise(text).alias(name)

    cells = cells.with_columns(time=clock.texts(cells))
    cells = cells.select(
        "number", *map(tidy, ("player", "deal", "won", "attempt", "redeals", "time"))
    )
    day_first, month_first = read_moments(cells["time"])
    words = cells["won"].unique()
    bare = _plain_numbers(words).str.to_lowercase().str.replace_all("[ _\ufe0f]", "")
    results = bare.replace_strict(_RESULTS, default=None, return_dtype=pl.Boolean)
    limits = _plain_numbers(cells["redeals"]).cast(pl.UInt8, strict=False)
    cells = cells.with_columns(
        _plain_numbers(cells["player"]).str.normalize("NFC"),
        pl.col("deal").str.to_lowercase(),
        result=pl.col("won").replace_strict(words, results),
        limit=pl.when(limits <= MAX_REDEALS).then(limits),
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


def _plain_numbers(texts: pl.Series) -> pl.Series:
    """42 for 42.0, as a data frame has it once a value is missing, and for 4.2E+01 and ４２."""
    odd = texts.filter(texts.str.contains(_ODD_NUMBER)).unique()
    if odd.is_empty():
        return texts
    plain = odd.str.normalize("NFKC").str.replace(r"[.,]0*$", "")
    expanded = numbers_in(plain).round().cast(pl.Int64, strict=False).cast(pl.String)
    return texts.replace(odd, expanded.zip_with(plain.str.contains("[eE]"), plain).fill_null(odd))


def fault_of(row: dict[str, str]) -> Fault:
    name = row["fault"]
    text = quoted(row.get(name, ""))
    causes = {
        "player": "the player is missing",
        "rounded": "a spreadsheet has rounded the player's id: save that column as text",
        "deal": "the deal is missing",
        "won": f"won must say yes or no, true or false, 1 or 0, not {text}",
        "redeals": f"redeals, the game's limit, must be from 0 to {MAX_REDEALS}, not {text}",
        "time": f"{text} is not a time such as 2027-01-05 10:30:00",
    }
    return Fault(int(row["number"]), causes[name])
