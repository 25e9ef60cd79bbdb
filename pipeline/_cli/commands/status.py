"""`crescent status`."""

from typing import Annotated

import typer

from crescent_core.errors import InputError
from pipeline._catalog.lineup import Lineup
from pipeline._cli.calendar_options import Calendar, Week, week_levels
from pipeline._cli.failures import CHECK_FAILED
from pipeline._cli.long_runs import existing
from pipeline._cli.options import DEFAULT_DATA, MAX_DEALS, Data, JsonObject, pack_names
from pipeline._cli.output import print_json
from pipeline._grading.levels import PACKS
from pipeline._messages import printable

_MaxAge = Annotated[
    int | None, typer.Option(min=0, metavar="DAYS", help="Fail if the last night is older.")
]
_MinDays = Annotated[
    int | None, typer.Option(min=0, metavar="DAYS", help="Fail if the calendar has fewer left.")
]
_NoDrift = Annotated[bool, typer.Option("--no-drift", help="Fail if the last night has drifted.")]
_Packs = Annotated[
    list[str] | None,
    typer.Option(metavar="PACK", help="As given to the export with that calendar."),
]
_Limit = Annotated[int | None, typer.Option(min=1, max=MAX_DEALS, help="Likewise.")]


def status(
    data: Data = DEFAULT_DATA,
    max_age: _MaxAge = None,
    no_drift: _NoDrift = False,
    min_days_left: _MinDays = None,
    calendar: Calendar = None,
    week: Week = None,
    pack: _Packs = None,
    limit: _Limit = None,
    as_json: JsonObject = False,
) -> None:
    """Say how a data folder is doing: exit 0 if all is well, else 1.

    It fails for a damaged file, for an unfinished run that nobody is at work on, and for a missed
    limit. Give the calendar's options as you give them to `export`.
    """
    if min_days_left is not None and calendar is None:
        raise InputError("--min-days-left needs --calendar, the first day that you export")
    packs = pack_names(pack) if pack else PACKS
    first_day = calendar.date() if calendar else None
    choice = Lineup(packs, limit=limit, calendar=first_day, week=week_levels(week, calendar, packs))
    from pipeline._cli.text.health_lines import health_lines
    from pipeline._recovery import status as checks

    found = checks.status(existing(data), choice, checks.Limits(max_age, min_days_left, no_drift))
    if as_json:
        print_json(found)
    else:
        print("\n".join(map(printable, health_lines(checks.Health(**found), found["problems"]))))
    if not found["ok"]:
        raise typer.Exit(CHECK_FAILED)
