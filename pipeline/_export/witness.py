"""An earlier export is a second witness of what players have seen, beside the folder's lineup.

It notices what the folder cannot: that the whole folder was replaced by an older backup.
"""

import json
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from crescent_core.errors import InputError
from pipeline._catalog.collections import STAND_INS
from pipeline._grading.levels import ANY
from pipeline._messages import counted, some
from pipeline._store.changes import collection_key
from pipeline._store.folder import Folder

from .selection import Selection

_PLACES = pl.Schema({"key": pl.String, "number": pl.Int64, "id": pl.String, "date": pl.String})
_ROWS = {"pack": pl.String, "collection": pl.String, **_PLACES}
# A damaged file shows players nothing, and must not stop the export that would mend it.
_DAMAGED = (OSError, ValueError, LookupError, TypeError, sqlite3.Error, pl.exceptions.PolarsError)
_MOST_NAMED = 100


class Witness(NamedTuple):
    """`places` has each row's key, number, id and date. Only a web export has the rest."""

    places: pl.DataFrame
    index: dict[str, Any]
    record: dict[str, Any]


def record_of(selection: Selection) -> dict[str, object]:
    """What a web export notes for the next one, and the game has no use for."""
    folder = selection.folder
    limit, undos = selection.contents.limit, len(folder.brought_back)
    return {"edition": folder.edition, "nights": _nights(folder), "limit": limit, "undos": undos}


def read_witness(out: Path, form: str) -> Witness:
    parts = [pl.DataFrame(schema=_PLACES)]
    if form == "web":
        for chunk in out.glob("data/packs/*/*.json"):
            with suppress(*_DAMAGED):
                rows = pl.DataFrame(_json(chunk)["deals"], _PLACES)
                parts.append(rows.with_columns(key=pl.lit(chunk.parent.name)))
        return Witness(
            pl.concat(parts), _json(out / "data/index.json"), _json(out / "data/record.json")
        )
    if out.is_file():  # Reading a pipe would wait for ever.
        with suppress(*_DAMAGED):
            rows = pl.concat(
                [pl.DataFrame(schema=_ROWS), _file_rows(out, form)], how="diagonal_relaxed"
            )
            keys = {name: collection_key(name) for name in rows["collection"].drop_nulls().unique()}
            key = pl.col("collection").replace(keys).fill_null(pl.col("pack"))
            parts.append(rows.with_columns(key=key).select(_PLACES.names()).cast(_PLACES))
    return Witness(pl.concat(parts), {}, {})


def require_agreement(witness: Witness, selection: Selection, out: Path, renumber: bool) -> str:
    """Refuse an export that changes what players see, unless it may. Returns what it changes."""
    faults, lost_withdrawals = _compared(witness, selection)
    changes = ", ".join(f"{counted(count, noun)} {fate}" for (noun, fate), count in faults if count)
    if not changes or renumber:
        return changes
    steps = [step for step in [steps_after_restore(witness, selection.folder)] if step]
    if lost_withdrawals:
        again = " ".join(lost_withdrawals[:_MOST_NAMED])
        steps.append(f"Withdraw again what the site had lost: `crescent withdraw {again}`.")
    advice = " ".join(steps) or "Keep to that export's options, data folder and edition."
    raise InputError(
        f"this export would change what {out} has published: {changes}. Nothing was written. "
        f"{advice} To change it on purpose, give --renumber."
    )


def steps_after_restore(witness: Witness, folder: Folder) -> str | None:
    """A deal's number depends on the order of the nights, so they must run again in theirs."""
    shown, held = witness.record.get("nights", []), _nights(folder)
    if witness.record.get("edition") != folder.edition or shown == held[: len(shown)]:
        return None
    common = next(at for at, night in enumerate(shown) if held[at : at + 1] != [night])
    nights = some(shown[common:], _MOST_NAMED)
    rerun = f"these nights again, in order, each with `crescent nightly --date`: {nights}."
    if held[common:]:
        return (
            f"The folder was restored, and has since run {some(held[common:])} out of turn. "
            f"Restore it again, and before any other night run {rerun}"
        )
    return f"The folder is older than the site, as after a restore. Run {rerun}"


def _compared(
    witness: Witness, selection: Selection
) -> tuple[list[tuple[tuple[str, str], int]], list[str]]:
    """The count of each kind of fault, and the deals that only the site knows to be withdrawn."""
    folder, is_web = selection.folder, bool(witness.index)
    undone = set(folder.brought_back[witness.record.get("undos", 0) :])
    new = selection.places.select("key", "number", new="id")
    both = witness.places.join(new, on=("key", "number"), how="left")
    # A stand-in is known by its day, and its number means nothing to players.
    moved = both.filter(pl.col("id") != pl.col("new"), pl.col("key") != STAND_INS.key)
    listed = {*witness.index.get("packs", ())}
    listed |= {each["key"] for each in witness.index.get("collections", ())}
    listed -= {folder.daily and folder.daily.key}
    may_go = pl.col("id").is_in([*folder.withdrawals, *folder.stand_ins.values()])
    dropped = both.filter(pl.col("new").is_null(), pl.col("key").is_in(listed), ~may_go)

    back, other_dates, lost_dates = _returning(witness, selection, undone), 0, 0
    planned = {str(date): deal for date, deal in folder.planned.items()}
    explained = undone | folder.withdrawals.keys()
    for key, _, deal, date in witness.places.drop_nulls("date").iter_rows():
        first, now = planned.get(date), selection.calendar.get(date)
        was_stand_in = deal != first and key in (ANY, STAND_INS.key)
        if deal == now or ((deal == first or was_stand_in) and first in explained):
            continue
        if was_stand_in:
            back[first or date] = bool(now)
        other_dates += bool(now)
        lost_dates += is_web and not now
    faults = [
        (("number", "given to another deal"), len(moved)),
        (("number", "dropped"), len(dropped)),
        (("date", "given to another deal"), other_dates),
        (("date", "dropped"), lost_dates),
        (("withdrawn deal", "brought back"), sum(back.values())),
    ]
    return faults, list(back)


def _returning(witness: Witness, selection: Selection, undone: set[str]) -> dict[str, bool]:
    """The deals in the site's gaps that are not withdrawn, and whether each would go out.

    One that the folder lacks is named by its number. A limit leaves gaps too.
    """
    found, limit = {}, witness.record.get("limit")
    names = {each["key"]: each["name"] for each in witness.index.get("collections", ())}
    for key, runs in witness.index.get("gaps", {}).items():
        numbers = [number for first, last in runs for number in range(first, last + 1)]
        deals = selection.places.filter(pl.col("number").is_in(numbers), key=key)
        for deal in deals.filter(
            ~pl.col("withdrawn"), pl.col("position") <= (limit or pl.col("position"))
        )["id"]:
            if deal not in undone:
                found[deal] = True
        if not limit and key in selection.sizes:
            lacking = (number for number in numbers if number > selection.sizes[key])
            found |= {f"{names.get(key, key)}:{number}": False for number in lacking}
    return found


def _nights(folder: Folder) -> list[str]:
    dated = (re.match(r"(?:night|daily)-([\d-]{10})", source) for source in folder.sources)
    return list(dict.fromkeys(found[1] for found in dated if found))


def _json(path: Path) -> dict[str, Any]:
    with suppress(*_DAMAGED):
        return dict(json.loads(path.read_bytes()))
    return {}


def _file_rows(path: Path, form: str) -> pl.DataFrame:
    """An export of the first release has no column of collections."""
    places = pl.selectors.by_name(_ROWS, require_all=False)
    if form == "json":
        return pl.DataFrame(_json(path)["deals"], _ROWS)
    if form == "sqlite":
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            rows = pl.read_database("SELECT * FROM deals", database, infer_schema_length=None)
            return rows.select(places)
    with path.open("rb") as file:
        if form == "jsonl":
            return pl.read_ndjson(file, schema=_ROWS)
        if form == "csv":
            rows = pl.scan_csv(file, infer_schema=False).select(places)
            return rows.with_columns(pl.all().str.strip_prefix("'")).collect()
        return pl.scan_parquet(file).select(places).collect()
