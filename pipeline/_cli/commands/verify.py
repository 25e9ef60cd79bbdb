"""`crescent verify`."""

from typing import Annotated

import typer

from pipeline._cli.hint_option import HintCommand, chosen_hint
from pipeline._cli.options import DEFAULT_DATA, Data, Jobs, JsonObject
from pipeline._cli.text.verification import print_verification
from pipeline._jobs.stops import stop_on_signals

_Repair = Annotated[bool, typer.Option("--repair", help="First mend damaged and lost files.")]


def verify(
    data: Data = DEFAULT_DATA,
    repair: _Repair = False,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    as_json: JsonObject = False,
) -> None:
    """Check the files, replay every solution and play every promise again."""
    from pipeline._recovery import verification

    with stop_on_signals():
        found = verification.verify(data, repair=repair, jobs=jobs, hint=chosen_hint(hint_command))
    print_verification(found, repair, as_json)
