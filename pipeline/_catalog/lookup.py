"""From a reference to the stored deal that it means. Numbers and dates are what players see."""

import datetime

from crescent_core.errors import InputError, quoted
from pipeline._grading.deals import Row
from pipeline._grading.levels import PACKS
from pipeline._input.references import Place, Reference, is_reference, pack_named
from pipeline._messages import counted, printable, tell
from pipeline._store.folder import Folder
from pipeline._store.log import ids_of


class NoLineupError(InputError):
    """A number or a date was given, and the folder does not know what players see."""


class Names:
    """Without a lineup a number is read as a position, unless a slip would do harm (`strict`)."""

    def __init__(self, folder: Folder, *, strict: bool = False) -> None:
        self._folder, self._strict = folder, strict
        self._by_number: dict[str, list[str]] = {}

    def id_of(self, reference: Reference, *, planned: bool = False) -> str:
        """With `planned`, a date means the deal that it had before any withdrawal."""
        if reference.date:
            return self._on_date(reference.date, planned)
        return self._at(reference.place) if reference.place else printable(reference.id or "")

    def deals(self, references: list[Reference]) -> list[Row | InputError]:
        """Each one's row, or why there is none."""
        ids: list[str | InputError] = []
        for each in references:
            try:
                ids.append(self.id_of(each))
            except InputError as error:
                ids.append(error)
        found = self._folder.with_ids([each for each in ids if isinstance(each, str)])
        rows = {row["id"]: row for row in found.iter_rows(named=True)}
        return [rows.get(i) or self.unknown(i) if isinstance(i, str) else i for i in ids]

    def unknown(self, deal: str) -> InputError:
        advice = " Give a whole id, a number such as hard:283, a date, or a link from the game."
        fault = f"{self._folder.data} holds no deal with the id {quoted(deal)}."
        return InputError(fault if is_reference(deal) else fault + advice)

    def _on_date(self, date: datetime.date, planned: bool) -> str:
        days = self._folder.planned
        if self._folder.lineup is None:
            raise self._no_lineup(date)
        if date not in days:
            span = f"runs from {min(days)} to {max(days)}" if days else "has no days"
            raise InputError(f"there is no deal of {date}: the calendar {span}")
        return days[date] if planned else self._folder.calendar[date] or days[date]

    def _at(self, place: Place) -> str:
        if self._folder.lineup is None:
            if self._strict:
                raise self._no_lineup(place)
            if not self._by_number:
                tell(f"{self._folder.data} has no lineup yet, so {place} is read as a position.")
        if place.name not in self._by_number:
            self._by_number[place.name] = self._ids_of(place.name)
        ids = self._by_number[place.name]
        if not 1 <= place.number <= len(ids):
            held = counted(len(ids), "deal")
            raise InputError(f"there is no deal {place}: {place.name} has {held}, counted from 1")
        return ids[place.number - 1]

    def _ids_of(self, name: str) -> list[str]:
        if pack := pack_named(name):
            return ids_of(self._folder.pack(pack).sort("number", "position")).to_list()
        if collection := self._folder.collection(name):
            return collection.ids
        names = ", ".join([*PACKS, *(each.name for each in self._folder.collections.values())])
        raise InputError(
            f"{self._folder.data} has no pack or collection {quoted(name, 100)}. It has {names}."
        )

    def _no_lineup(self, name: object) -> NoLineupError:
        return NoLineupError(
            f"{self._folder.data} has no lineup yet, so it cannot know which deal players see as "
            f"{name}. Give the deal's id, or first fix the lineup: run `crescent export` with your "
            "site's options, and --order among them if it is not a web export."
        )
