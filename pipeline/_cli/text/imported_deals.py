"""What became of each deal that `import` was given."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline._cli.output import print_json
from pipeline._messages import counted, printable, tell

if TYPE_CHECKING:
    from pipeline._factory.imports import Imported


def print_imported(results: "Iterable[Imported]", deals: int, data: Path, as_json: bool) -> None:
    duplicates = 0
    for result in results:
        if result.duplicate:
            duplicates += 1
            tell(f"{result.deal.place}: duplicate of {result.row['id']}, {result.duplicate}")
        if twin := result.twin:
            where = f"{twin['pack']}:{twin['position']}" if twin["pack"] else f"of {twin['source']}"
            rule = ", so it is not published too" if twin["pack"] else ""
            tell(f"{result.deal.place}: the same puzzle as its twin {twin['id']} ({where}){rule}")
        if result.unclear:
            tell(
                f"{result.deal.place}: {result.row['id']} is not published: it is unclear, "
                f"no clear example of {result.row['level']}"
            )
        if as_json:
            name = result.deal.name or result.row["name"]
            notes = {"duplicate": bool(result.duplicate), "twin": twin["id"] if twin else None}
            print_json(result.row | {"name": name} | notes)
        else:
            print(_line(result))
    tell(
        f"Imported {counted(deals - duplicates, 'deal')} into {data}, "
        f"skipped {counted(duplicates, 'duplicate')}."
    )


def _line(result: "Imported") -> str:
    row = result.row
    place = f"{row['pack']} {row['position']}" if row["pack"] else "in no pack"
    name = printable(result.deal.name or result.deal.place)
    return f"{row['id']}  {row['level'] or row['verdict']:<10}  {place:<14}  {name}"
