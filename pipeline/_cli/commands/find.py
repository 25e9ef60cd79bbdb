"""`crescent find`."""

from typing import Annotated

import typer

from pipeline._cli.options import DEFAULT_DATA, MAX_DEALS, Data, Json


def find(
    data: Data = DEFAULT_DATA,
    where: Annotated[
        str | None,
        typer.Option(metavar="SQL", help="A condition, like: level = 'hard' AND difficulty > 95"),
    ] = None,
    order: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="Lowest first; -COLUMN or 'COLUMN desc' for highest first; commas for several.",
            show_default="as graded",
        ),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, max=MAX_DEALS, metavar="N", help="Only the first N.")
    ] = None,
    ramp: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_DEALS,
            metavar="N",
            help="N won deals of those found, with difficulty rising evenly over their range.",
        ),
    ] = None,
    withdrawn: Annotated[
        bool, typer.Option("--withdrawn", help="Do not leave withdrawn deals out.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the stored deals that fit a condition, published or not."""
    from pipeline._catalog.search import Query
    from pipeline._cli.text.found_deals import print_found

    print_found(data, Query(where, order, limit, ramp, withdrawn), as_json)
