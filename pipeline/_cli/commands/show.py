"""`crescent show`."""

from pathlib import Path
from typing import Annotated

import typer

from crescent_core.errors import InputError
from pipeline._catalog.lineup import Lineup
from pipeline._cli.options import DEFAULT_DATA, Data, Json, NumberLimit, NumberOrder, Site
from pipeline._cli.output import print_json
from pipeline._cli.text.stored_deal import describe_grade, print_stored
from pipeline._drawing.links import LOCAL_SITE
from pipeline._input.references import read_reference
from pipeline._messages import tell
from pipeline._store.atomic import write_bytes

_PICTURE_KINDS = ("png", "svg")


def show(
    text: Annotated[
        str,
        typer.Argument(metavar="DEAL", help="An id, a place such as hard:283, or a game's link."),
    ],
    data: Data = DEFAULT_DATA,
    order: NumberOrder = None,
    limit: NumberLimit = None,
    picture: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also draw it in this .png or .svg file.")
    ] = None,
    site: Site = LOCAL_SITE,
    as_json: Json = False,
) -> None:
    """Show a deal: its table, its level, why it is hard, and a solution."""
    if picture and _kind(picture) not in _PICTURE_KINDS:
        raise InputError(f"--picture {picture}: the name must end in .png or .svg")
    reference = read_reference(text)
    from pipeline._catalog.portrait import marked_cards, portrait
    from pipeline._store.store import read_whole

    deal = read_whole(
        data, lambda store: portrait(store, reference, site, Lineup(order=order, limit=limit))
    )
    if picture:
        from pipeline._drawing.picture import draw_picture

        caption = f"{deal['id']}: {describe_grade(deal)}"
        drawn = draw_picture(deal["board"], caption, _kind(picture), marked_cards(deal))
        write_bytes(picture, drawn)
        tell(f"Wrote {picture}")
    if as_json:
        print_json(deal)
    else:
        print_stored(deal, deal["number" if order else "position"], data)


def _kind(picture: Path) -> str:
    return picture.suffix.lower().removeprefix(".")
