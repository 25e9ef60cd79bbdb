"""Puts the commands together."""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from pipeline._jobs.stops import stop_on_signals

from . import (
    auditing,
    building,
    dealing,
    exporting,
    importing,
    one_game,
    playing,
    reporting,
    showing,
    solving,
    tuning,
    upkeep,
)
from .failures import explained_failures

# The main jobs, then single deals, then the upkeep of a data folder.
_ORDER = (
    *("build", "nightly", "report", "export", "serve", "verify", "show"),
    *("deal", "solve", "play", "grade", "hint", "check", "import", "audit", "compare"),
    *("deepen", "regrade", "calibrate", "train", "vectors"),
)


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(self.commands, key=lambda name: (*_ORDER, name).index(name))

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        # Typer would cut a long summary short with dots; a given one it wraps.
        for command in self.commands.values():
            command.short_help = (command.help or "").partition("\n")[0]
        super().format_commands(ctx, formatter)

    def invoke(self, ctx: Any) -> Any:
        # Here and not only around the app, because Typer answers Ctrl-C and a closed pipe itself.
        with explained_failures(), stop_on_signals():
            return super().invoke(ctx)


app = typer.Typer(
    cls=_Commands,
    help="Deal, solve and grade games of Crescent solitaire, and ship them as level packs.",
    epilog="Exit status: 0 done, 1 a check failed, 2 bad input or usage.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (
    auditing,
    building,
    dealing,
    exporting,
    importing,
    one_game,
    playing,
    reporting,
    showing,
    solving,
    tuning,
    upkeep,
):
    app.add_typer(module.commands)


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
    if sys.stderr is None:  # Closed by the shell. `print` would take None for standard output.
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
        os.set_inheritable(sys.stderr.fileno(), True)  # Workers do not start without it.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal that cannot show a suit symbol or a Russian name gets an escape instead.
            stream.reconfigure(errors="backslashreplace")
    sys.exit(run())
