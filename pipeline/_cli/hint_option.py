"""`--hint-command`, which every command that plays by hints takes."""

from typing import TYPE_CHECKING, Annotated

import typer

from crescent_core.hints import play_hints
from pipeline._messages import tell

if TYPE_CHECKING:
    from pipeline._grading.measurements import Hint

HintCommand = Annotated[
    str | None,
    typer.Option(
        metavar="CMD", help="Your own hint: a program that takes the place of Crescent's."
    ),
]


def chosen_hint(command: str | None, *, fingerprinted: bool = True) -> "Hint":
    """Whatever touches a folder or a calibration needs the fingerprint."""
    if command is None:
        return play_hints
    from pipeline._site_hint.hint import SiteHint

    hint = SiteHint.of(command)
    if not fingerprinted:
        return hint
    tell("Trying your hint on fixed deals, for its fingerprint.")
    return hint.fingerprinted()
