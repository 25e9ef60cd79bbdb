"""`crescent withdraw`."""

import datetime
from typing import Annotated

import typer

from crescent_core.errors import InputError
from pipeline._catalog.lineup import Lineup
from pipeline._cli.long_runs import existing, working_in
from pipeline._cli.options import DATE, DEFAULT_DATA, Data, Json, NumberLimit, NumberOrder
from pipeline._cli.text.withdrawn_deals import print_outcome
from pipeline._messages import storable

_Deals = Annotated[
    list[str] | None,
    typer.Argument(metavar="DEAL", help="An id, a place such as hard:283, or a game's link."),
]
_Nights = Annotated[
    list[datetime.datetime] | None,
    typer.Option(**DATE, help="Every deal of this night; may be repeated."),
]
_Reason = Annotated[str | None, typer.Option(metavar="TEXT", help="Why; it is kept with them.")]
_Undo = Annotated[bool, typer.Option("--undo", help="Bring them back, to their old places.")]


def withdraw(
    deals: _Deals = None,
    night: _Nights = None,
    data: Data = DEFAULT_DATA,
    reason: _Reason = None,
    undo: _Undo = False,
    order: NumberOrder = None,
    limit: NumberLimit = None,
    as_json: Json = False,
) -> None:
    """Take deals out of every later export. No other deal's number or date moves.

    A withdrawn deal of the day gets a stand-in from the Any pack.
    """
    if not deals and not night:
        raise InputError("name the deals, such as hard:283, or a whole --night")
    nights = [each.date() for each in night or ()]
    reason = storable("--reason", reason or "").strip() or None
    with working_in(existing(data), jobs=1) as folder:
        from pipeline._catalog import withdrawals
        from pipeline._catalog.lookup import find_withdrawable

        store, lineup = folder.store(), Lineup(order=order, limit=limit)
        found = [find_withdrawable(store, text, lineup) for text in deals or ()]
        outcome = withdrawals.withdraw(folder, found, nights, reason, undo)
    print_outcome(outcome, undo, as_json)
