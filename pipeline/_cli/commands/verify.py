"""`crescent verify`."""

from typing import Annotated

import typer

from pipeline._cli.long_runs import (
    existing,
    working_in,
)
from pipeline._cli.options import DEFAULT_DATA, Data, Jobs
from pipeline._errors import CheckError
from pipeline._messages import printable, tell
from pipeline._phrases import counted

_FAULTS_SHOWN = 100
_Repair = Annotated[bool, typer.Option("--repair", help="First mend damaged and lost files.")]


def verify(data: Data = DEFAULT_DATA, repair: _Repair = False, jobs: Jobs = None) -> None:
    """Check the files, replay every solution and play every promise again."""
    from pipeline._factory.faults import count_in_shards, verify_folder
    from pipeline._jobs.workers import Workers
    from pipeline._report.promises import unbroken_promises

    if repair:
        from pipeline._factory import repairs

        with working_in(existing(data), jobs) as folder:
            repairs.repair_everything(folder)
    store, found = verify_folder(data, Workers(jobs))
    for fault in found[:_FAULTS_SHOWN]:
        tell(fault)
    if faults := len(found):
        shown = f"; the first {_FAULTS_SHOWN} are above" if faults > _FAULTS_SHOWN else ""
        advice = "" if repair else " `crescent verify --repair` mends damaged files."
        raise CheckError(f"{data} has {counted(faults, 'fault')}{shown}.{advice}")
    published = counted(sum(pack.count for pack in store.manifest.packs.values()), "deal")
    in_shards = f"{count_in_shards(store):,} in shards" if store.has_shards else "no shards"
    promises = unbroken_promises(store)
    print(printable(f"Verified {data}: {published} in packs, {in_shards}. {promises}"))
