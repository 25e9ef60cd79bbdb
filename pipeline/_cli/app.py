"""Puts the commands together and turns errors into one message and an exit status."""

import sys

import typer

from crescent_core._errors import InputError
from pipeline._errors import CheckError

app = typer.Typer(
    help="Deal, solve and grade games of Crescent solitaire, and ship them as level packs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _root() -> None:
    pass


def main() -> None:
    try:
        app(prog_name="crescent")
    except InputError as error:
        _fail(str(error), 2)
    except CheckError as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(status)
