"""`crescent deepen`."""

from typing import Annotated

import typer

from crescent_core.solver import DEEP_NODES, MAX_NODES
from pipeline._cli.hint_option import HintCommand, chosen_hint
from pipeline._cli.long_runs import (
    Scheduler,
    existing,
    working_in,
)
from pipeline._cli.options import DEFAULT_DATA, Data, Jobs
from pipeline._cli.run_summary import print_summary

_DeepNodes = Annotated[
    int, typer.Option(min=1, max=MAX_NODES, help="Positions that the solver may try on one deal.")
]


def deepen(
    data: Data = DEFAULT_DATA,
    nodes: _DeepNodes = DEEP_NODES,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Search the stored unknown deals much further, and keep what is found.

    Newly won deals are appended to their level's pack. Published deals do not change.
    """
    with working_in(existing(data), jobs, scheduler, hint=chosen_hint(hint_command)) as folder:
        from pipeline._factory import deep_search

        deep_search.deepen(folder, nodes)
        print_summary(data)
