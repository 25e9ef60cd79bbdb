"""`crescent verify`."""

from typing import Annotated

import typer

from pipeline._cli.hint_option import HintCommand, chosen_hint
from pipeline._cli.long_runs import (
    existing,
    working_in,
)
from pipeline._cli.options import DEFAULT_DATA, Data, Jobs, JsonObject
from pipeline._cli.text.verification import object_on_failure, print_verification

_Repair = Annotated[bool, typer.Option("--repair", help="First mend damaged and lost files.")]


def verify(
    data: Data = DEFAULT_DATA,
    repair: _Repair = False,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    as_json: JsonObject = False,
) -> None:
    """Check the files, replay every solution and play every promise again."""
    from pipeline._factory.faults import verify_folder
    from pipeline._jobs.workers import Workers

    hint = chosen_hint(hint_command)
    with object_on_failure(data, as_json):
        if repair:
            from pipeline._factory import repairs

            with working_in(existing(data), jobs, hint=hint) as folder:
                repairs.repair_everything(folder)
        store, faults = verify_folder(data, Workers(jobs), hint)
    print_verification(store, faults, repair, as_json)
