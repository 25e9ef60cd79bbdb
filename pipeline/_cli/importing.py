"""`import`."""

from typing import TYPE_CHECKING, Annotated

import typer

from pipeline._messages import printable, tell
from pipeline._phrases import counted

from .inputs import DealsFile, SkipBad, load_deals
from .long_runs import FolderRedeals, Scheduler, named_budget, working_in
from .options import DEFAULT_DATA, Data, Deep, Jobs, Json, Nodes
from .printing import print_json

if TYPE_CHECKING:
    from pipeline._factory.imports import Imported

commands = typer.Typer()

_Publish = Annotated[
    bool, typer.Option("--publish", help="Also append the won deals to their level's pack.")
]


@commands.command("import")
def import_(
    file: DealsFile,
    data: Data = DEFAULT_DATA,
    publish: _Publish = False,
    skip_bad: SkipBad = False,
    redeals: FolderRedeals = None,
    nodes: Nodes = None,
    deep: Deep = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Grade your own deals into a data folder, keeping your name for each.

    They stay out of the packs unless you ask. The folder's own --redeals and --nodes apply.
    """
    deals = load_deals(file, skip_bad)
    with working_in(data, jobs, scheduler) as folder:
        from pipeline._factory.imports import import_deals
        from pipeline._factory.settings import Wanted

        results = import_deals(folder, deals, Wanted(redeals, named_budget(nodes, deep)), publish)
    duplicates = 0
    for result in results:
        if result.duplicate:
            duplicates += 1
            tell(f"{result.deal.place}: duplicate of {result.row['id']}, {result.duplicate}")
        if as_json:
            name = result.deal.name or result.row["name"]
            print_json(result.row | {"name": name, "duplicate": bool(result.duplicate)})
        else:
            print(_line(result))
    tell(
        f"Imported {counted(len(deals) - duplicates, 'deal')} into {data}, "
        f"skipped {counted(duplicates, 'duplicate')}."
    )


def _line(result: "Imported") -> str:
    row = result.row
    place = f"{row['pack']} {row['position']}" if row["pack"] else "in no pack"
    name = printable(result.deal.name or result.deal.place)
    return f"{row['id']}  {row['level'] or row['verdict']:<10}  {place:<14}  {name}"
