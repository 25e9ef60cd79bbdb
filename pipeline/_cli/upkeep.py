"""`verify`, `deepen` and `regrade`: commands on the deals that a folder already holds."""

from pathlib import Path
from typing import Annotated

import typer

from crescent_core.errors import InputError
from crescent_core.solver import DEEP_NODES, MAX_NODES
from pipeline._errors import CheckError
from pipeline._messages import printable, tell
from pipeline._phrases import counted

from .long_runs import Scheduler, print_summary, report_and_print_summary, working_in
from .options import DEFAULT_DATA, DEFAULT_REPORTS, Data, Jobs, Reports
from .report_folder import require_report_folder

commands = typer.Typer()

_FAULTS_SHOWN = 100

_Repair = Annotated[
    bool, typer.Option("--repair", help="First compute damaged shards and packs again.")
]
_DeepNodes = Annotated[
    int, typer.Option(min=1, max=MAX_NODES, help="Positions that the solver may try on one deal.")
]


@commands.command()
def verify(data: Data = DEFAULT_DATA, repair: _Repair = False, jobs: Jobs = None) -> None:
    """Check the files, replay every solution and play every promise again."""
    from pipeline._factory.faults import count_in_shards, find_faults
    from pipeline._jobs.workers import Workers
    from pipeline._store.store import Store

    if repair:
        from pipeline._factory import repairs, settings

        with working_in(_existing(data), jobs) as folder:
            settings.open_released(folder)
            repairs.repair(folder)
    store = Store(data, check=False)
    faults = 0
    for faults, fault in enumerate(find_faults(store, Workers(jobs)), 1):
        if faults <= _FAULTS_SHOWN:
            tell(fault)
    if faults:
        shown = f"; the first {_FAULTS_SHOWN} are above" if faults > _FAULTS_SHOWN else ""
        advice = "" if repair else " `crescent verify --repair` computes damaged files again."
        raise CheckError(f"{data} has {counted(faults, 'fault')}{shown}.{advice}")
    published = counted(sum(pack.count for pack in store.manifest.packs.values()), "deal")
    in_shards = f"{count_in_shards(store):,} in shards" if store.has_shards else "no shards"
    print(printable(f"Verified {data}: {published} in packs, {in_shards}. Every promise holds."))


@commands.command()
def deepen(
    data: Data = DEFAULT_DATA,
    nodes: _DeepNodes = DEEP_NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Search the stored unknown deals much further, and keep what is found.

    Newly won deals are appended to their level's pack. Published deals do not change.
    """
    with working_in(_existing(data), jobs, scheduler) as folder:
        from pipeline._factory import deep_search

        deep_search.deepen(folder, nodes)
        print_summary(data)


@commands.command()
def regrade(
    data: Data = DEFAULT_DATA, reports: Reports = DEFAULT_REPORTS, jobs: Jobs = None
) -> None:
    """Sort the stored deals into a new edition of the packs, without solving.

    It applies the current calibration. Levels and positions may change; the old edition is kept.
    """
    require_report_folder(reports)
    with working_in(_existing(data), jobs) as folder:
        from pipeline._factory import editions

        if editions.regrade(folder):
            report_and_print_summary(data, reports)


def _existing(data: Path) -> Path:
    """Taking the lock would make the folder, and a mistyped name should leave nothing behind."""
    if not data.is_dir():
        raise InputError(f"there is no folder {data}. Make packs with `crescent build`.")
    return data
