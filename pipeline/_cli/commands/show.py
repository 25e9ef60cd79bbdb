"""`crescent show`."""

from pathlib import Path
from typing import Annotated

import typer

from crescent_core.errors import InputError
from pipeline._cli.options import DEFAULT_DATA, Data, Json
from pipeline._cli.output import print_json
from pipeline._cli.text.stored_deal import describe_grade, describe_stored, print_stored
from pipeline._messages import tell
from pipeline._store.atomic import write_bytes

_PICTURE_KINDS = ("png", "svg")


def show(
    deal_id: Annotated[str, typer.Argument(metavar="ID", help="The id of a stored deal.")],
    data: Data = DEFAULT_DATA,
    picture: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also draw it in this .png or .svg file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show a deal: its table, level, reason and solution."""
    if picture and _kind(picture) not in _PICTURE_KINDS:
        raise InputError(f"--picture {picture}: the name must end in .png or .svg")
    deal = describe_stored(deal_id, data)
    if picture:
        from pipeline._drawing.picture import draw_picture

        caption = f"{deal['id']}: {describe_grade(deal)}"
        write_bytes(picture, draw_picture(deal["board"], caption, _kind(picture)))
        tell(f"Wrote {picture}")
    if as_json:
        print_json(deal)
    else:
        print_stored(deal, data)


def _kind(picture: Path) -> str:
    return picture.suffix.lower().removeprefix(".")
