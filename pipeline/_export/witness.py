"""An earlier export is a second witness of what players have seen, beside the folder's lineup.

It notices what the folder cannot, such as that the whole folder was replaced by an older backup.
"""

import re
import shlex
from pathlib import Path

import polars as pl

from crescent_core.errors import InputError
from pipeline._catalog.collections import STAND_INS
from pipeline._grading.levels import ANY
from pipeline._messages import counted, some
from pipeline._store.folder import Folder

from .earlier_export import EarlierExport
from .selection import Selection

_MOST_NAMED = 100
_KEEP_TO_IT = (
    "Keep to that export's options, data folder and edition. If the folder was restored from a "
    "backup, first repeat all that added deals or moved a band since then, in its order."
)
_REPEAT_BANDS = (
    "Other bands give other deals and stand-ins. So if you ran `crescent calibrate` after the "
    "backup, start from the backup, and repeat that in its turn too."
)
# An earlier Crescent took its stand-ins from Any.
_IS_STAND_IN = pl.col("key").is_in([STAND_INS.key, ANY])


class Comparison:
    """What a new export would change, less what the folder's withdrawals and undos explain.

    `numbers` and `days` are the earlier export's places that would change, each with the deal that
    it would get as `new`: null if it would be dropped. `gaps` are its withdrawn numbers whose deals
    the folder does not know to be withdrawn.
    """

    def __init__(self, earlier: EarlierExport, selection: Selection) -> None:
        self._earlier, self._selection = earlier, selection
        self._withdrawn = list(selection.folder.withdrawals)
        self._undone = selection.folder.brought_back[earlier.notes.get("undos", 0) :]
        has_stand_in = pl.col("new").is_in(list(selection.folder.stand_ins.values()))
        self._has_another_stand_in = (pl.col("key") == ANY) & has_stand_in
        self.numbers, self.days, self.gaps = self._numbers(), self._days(), self._gaps()

    def __str__(self) -> str:
        """Empty if nothing would change."""
        counts = {}
        for noun, places in (("number", self.numbers), ("date", self.days)):
            counts[noun, "given to another deal"] = places["new"].count()
            counts[noun, "dropped"] = places["new"].null_count()
        counts["withdrawn deal", "forgotten"] = self.gaps["id"].null_count()
        # In a new edition, other deals close the gaps, and the withdrawn ones stay out.
        edition = self._selection.folder.edition
        is_new_edition = self._earlier.notes.get("edition", edition) < edition
        fate = "replaced" if is_new_edition else "brought back"
        counts["withdrawn deal", fate] = self.gaps.filter("goes_out")["id"].n_unique()
        return ", ".join(f"{counted(n, noun)} {fate}" for (noun, fate), n in counts.items() if n)

    def refusal(self, out: Path, is_new_lineup: bool) -> InputError:
        nights = steps_after_restore(self._earlier, self._selection.folder)
        lost, steps = self._lost_withdrawals(lacks_nights=bool(nights)), []
        if nights or len(self.numbers) or not lost:
            steps.append(nights or _KEEP_TO_IT)
        if len(self.days.filter(self._has_another_stand_in)):
            steps.append("A stand-in that an earlier Crescent chose cannot be dealt again.")
        if lost:
            # A deal that is withdrawn before there is a calendar gets no day, and so no stand-in.
            if is_new_lineup and len(self._earlier.places.filter(_IS_STAND_IN).drop_nulls("date")):
                steps.append("Record the lineup first, by this export with another --out.")
            command = f"crescent withdraw {shlex.join(lost[:_MOST_NAMED])}"
            steps.append(f"Withdraw again what that export had left out: `{command}`.")
        if nights or lost:
            steps.append(_REPEAT_BANDS)
        return InputError(
            f"this export would change what {out} has published: {self}. Nothing was written. "
            f"{' '.join(steps)} To change it on purpose, give --renumber."
        )

    def _numbers(self) -> pl.DataFrame:
        folder, notes = self._selection.folder, self._earlier.notes
        new = self._selection.going_out.select("key", "number", new="id")
        places = self._earlier.places.join(new, on=("key", "number"), how="left")
        # Only a web export has an index, and so only its numbers can be dropped.
        listed = [*notes.get("packs", ()), *self._collections()]
        listed = [key for key in listed if not (folder.daily and key == folder.daily.key)]
        may_go = pl.col("id").is_in([*self._withdrawn, *folder.stand_ins.values()])
        is_dropped = pl.col("new").is_null() & pl.col("key").is_in(listed) & ~may_go
        is_moved = pl.col("new") != pl.col("id")
        # A stand-in is known by its day, and its number means nothing to players.
        return places.filter(is_moved | is_dropped, pl.col("key") != STAND_INS.key)

    def _days(self) -> pl.DataFrame:
        calendar = self._selection.calendar
        new = pl.col("date").replace_strict(calendar, default=None, return_dtype=pl.String)
        days = self._earlier.places.drop_nulls("date").with_columns(new=new)
        days = days.remove(pl.col("new") == pl.col("id"))
        days = days.remove(pl.col("id").is_in(self._withdrawn) | pl.col("new").is_in(self._undone))
        return days if self._earlier.notes else days.drop_nulls("new")

    def _gaps(self) -> pl.DataFrame:
        notes = self._earlier.notes
        # An earlier Crescent kept no record, and all its gaps are of withdrawn deals.
        withdrawn = notes.get("withdrawn" if "withdrawn" in notes else "gaps", {})
        numbers = [
            (key, number)
            for key, runs in withdrawn.items()
            for first, last in runs
            for number in range(first, last + 1)
        ]
        gaps = pl.DataFrame(numbers, {"key": str, "number": int}, orient="row")
        gaps = gaps.join(self._selection.places, ("key", "number"), "left", maintain_order="left")
        return gaps.remove(pl.col("id").is_in(self._withdrawn + self._undone))

    def _lost_withdrawals(self, lacks_nights: bool) -> list[str]:
        """By id where the folder knows it. A number or a date is right once the nights are back."""
        names = self._collections()
        gaps = self.gaps.select("id", "key", "number").iter_rows()
        # Where the two disagree about other deals, the folder would name the wrong ones.
        numbers_agree = not self.numbers["new"].count()
        days_agree = numbers_agree and not self.days.remove(_IS_STAND_IN)["new"].count()
        lost = [(numbers_agree and deal, f"{names.get(key, key)}:{at}") for deal, key, at in gaps]
        replaced = self.days.filter(_IS_STAND_IN).remove(self._has_another_stand_in)
        lost += [
            (days_agree and deal, date) for deal, date in replaced.select("new", "date").rows()
        ]
        return list(dict.fromkeys(deal or name for deal, name in lost if deal or lacks_nights))

    def _collections(self) -> dict[str, str]:
        return {each["key"]: each["name"] for each in self._earlier.notes.get("collections", ())}


def steps_after_restore(earlier: EarlierExport, folder: Folder) -> str | None:
    """A deal's number depends on the order of the nights, so they must run again in theirs."""
    shown, held = earlier.notes.get("nights", []), nights_of(folder)
    if earlier.notes.get("edition") != folder.edition or shown == held[: len(shown)]:
        return None
    common = next(at for at, night in enumerate(shown) if held[at : at + 1] != [night])
    nights = some(shown[common:], _MOST_NAMED)
    rerun = f"these nights again, in order, each with `crescent nightly --date`: {nights}."
    rerun += " Repeat any build or import from among them in its turn."
    if held[common:]:
        return (
            f"The folder was restored, and has since run {some(held[common:])} out of turn. "
            f"Restore it again, and before any other night run {rerun}"
        )
    return f"The folder is older than the site, as after a restore. Run {rerun}"


def nights_of(folder: Folder) -> list[str]:
    """Their dates, in the order in which they ran."""
    dates = re.findall(r"(?:night|daily)-([\d-]{10})", " ".join(folder.sources))
    return list(dict.fromkeys(dates))
