"""The `crescent` program: its own options, and how it starts and ends."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from .command_group import CommandGroup
from .failures import explained_failures

# With Python's 700, the collector walks the libraries again and again as they load.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

app = typer.Typer(
    cls=CommandGroup,
    help="Deal, solve and grade games of Crescent solitaire, and ship them as level packs.",
    epilog="Exit status: 0 done, 1 a check failed, 2 bad input or usage.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"crescent {version('crescent-solitaire')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command line and give its exit status."""
    try:
        with explained_failures():
            app(arguments, prog_name="crescent")
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Nothing here needs the threads that NumPy would start, and spin, as it loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.stderr is None:  # Closed by the shell. `print` would take None for standard output.
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
        os.set_inheritable(sys.stderr.fileno(), True)  # Workers do not start without it.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal that cannot show a suit symbol or a Russian name gets an escape instead.
            stream.reconfigure(errors="backslashreplace")
    status = run()
    gc.freeze()  # A last collection would only put off the exit.
    sys.exit(status)
