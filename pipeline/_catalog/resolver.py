"""References as the deals that a command is to work on."""

from dataclasses import dataclass
from pathlib import Path

from crescent_core.errors import InputError
from pipeline._grading.deals import Row
from pipeline._input import Deal
from pipeline._input.references import Reference


@dataclass(frozen=True)
class Resolver:
    """Looks deals up in `data`."""

    data: Path
    is_sorted: bool = False
    """Whether the site sorts its deals. An earlier Crescent's numbers are then no positions."""

    def __call__(self, references: list[Reference]) -> list[Deal | InputError]:
        """A link that brings its board needs no data folder, nor the libraries that read one."""
        boardless, rows = [each for each in references if not each.board], []
        if boardless:
            from pipeline._store.folder import open_folder

            from .lookup import Names

            folder = open_folder(self.data)
            rows = Names(folder, strict=self.is_sorted and folder.inherited).deals(boardless)
        found = dict(zip(boardless, rows, strict=True))
        return [_deal(each, found.get(each)) for each in references]


def _deal(reference: Reference, row: Row | InputError | None) -> Deal | InputError:
    if isinstance(row, InputError):
        return row
    row = row or {"board": reference.board, "name": None, "redeals": reference.redeals}
    place = (
        "the link" if reference.moves else str(reference.place or reference.date or reference.id)
    )
    return Deal(row["board"], place, row["name"], redeals=row["redeals"], moves=reference.moves)
