"""The `crescent` program: its commands, and how it starts and ends."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from crescent_core.errors import InputError
from pipeline._errors import CheckError, own_errors, require_posix
from pipeline._interface.settings import Command, Settings, checked
from pipeline._jobs.stops import Stopped, stop_on_signals
from pipeline._messages import tell

from . import catalog, games, grades, runs, site
from .output import BAD_INPUT, CHECK_FAILED

_SETTINGS_FILE = Path("crescent.toml")
# A shell reports a program that a signal ended as 128 plus the signal's number.
_SIGNALLED = 128
# With Python's 700, the collector walks the libraries again and again as they load.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

# In the manual's order.
_SECTIONS: dict[str, tuple[Command, ...]] = {
    "Get packs": (runs.build, site.export, runs.report),
    "Run a site": (runs.nightly, site.status, site.serve, site.withdraw, site.verify, runs.regrade),
    "Design levels": (
        *(catalog.find, catalog.show, catalog.collect, catalog.rate, runs.import_),
        *(grades.grade, grades.audit, grades.compare, grades.calibrate),
    ),
    "Build a frontend": (
        games.deal,
        games.solve,
        games.play,
        games.hint,
        games.check,
        games.vectors,
    ),
    "Work on the code": (grades.train,),
}


def _name_of(function: Command) -> str:
    return function.__name__.rstrip("_")


COMMANDS = {_name_of(each): each for section in _SECTIONS.values() for each in section}


class _Program(TyperGroup):
    """Its help lists the commands by section, before the options."""

    def format_help_text(self, ctx: Any, formatter: Any) -> None:
        super().format_help_text(ctx, formatter)
        width = max(map(len, COMMANDS))
        for title, section in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [
                        (_name_of(each).ljust(width), str(each.__doc__).partition("\n")[0])
                        for each in section
                    ]
                )

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """They are listed already."""


class _Command(TyperCommand):
    """It checks the options that were typed, and takes the others from the settings file."""

    def invoke(self, ctx: Any) -> Any:
        # Here and not only around the app, because Typer answers Ctrl-C and a closed pipe itself.
        with _explained_failures():
            require_posix()
            typed = {
                name: value
                for name, value in ctx.params.items()
                if ctx.get_parameter_source(name).name != "DEFAULT"
            }
            options = checked(COMMANDS[ctx.info_name], typed)
            named = ctx.parent.params["config"]
            if named != Path(os.devnull) and (named or os.path.lexists(_SETTINGS_FILE)):
                ctx.obj = Settings(named or _SETTINGS_FILE, COMMANDS, is_complete=True)
                options = ctx.obj.beside(ctx.info_name, options)
            if options.get("hint_command") and "hint_command" not in typed and not named:
                raise InputError(
                    f"{_SETTINGS_FILE}: hint-command runs a program, so it is not taken from a "
                    "file that was merely found. To trust it, run "
                    f"`crescent --config {_SETTINGS_FILE} {ctx.info_name}`."
                )
            ctx.params |= options
            with stop_on_signals():
                return super().invoke(ctx)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"crescent {version('crescent-solitaire')}")
        raise typer.Exit


def _root(
    config: Annotated[
        Path | None,
        typer.Option(
            envvar="CRESCENT_CONFIG",
            metavar="FILE",
            help="A site's settings: a table for each command, a key for each option.",
            show_default=f"{_SETTINGS_FILE}, if it is here",
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """The options that stand before any command."""


@cache
def _program(names: frozenset[str]) -> Callable[..., object]:
    app = typer.Typer(
        cls=_Program,
        callback=_root,
        help="Deal, solve and grade games of Crescent solitaire, and ship them as level packs.\n\n"
        "To begin, run `crescent build --per-level 100` in an empty folder, then `crescent serve`.",
        epilog="Exit status: 0 done, 1 a check failed, 2 bad input or usage.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in names:
        app.command(name, cls=_Command)(COMMANDS[name])
    return typer.main.get_command(app)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command line and give its exit status."""
    # Typer prepares every command that it is given, and a line runs only one that it names.
    names = frozenset(COMMANDS.keys() & (arguments or sys.argv) or COMMANDS)
    try:
        with _explained_failures():
            _program(names)(arguments, prog_name="crescent")
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # NumPy's threads would only spin: as it loads, and on the ratings' long and thin products.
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


@contextmanager
def _explained_failures() -> Iterator[None]:
    """Turns whatever ends a command early into one message and an exit status."""
    try:
        with own_errors():
            try:
                yield
            finally:
                # Output that cannot be written must fail here, and not unexplained as Python exits.
                _flush_output()
    except (InputError, CheckError) as error:
        _end(f"Error: {error}", BAD_INPUT if isinstance(error, InputError) else CHECK_FAILED)
    except BrokenPipeError:
        sys.exit(_SIGNALLED + signal.SIGPIPE)
    except KeyboardInterrupt as stop:
        number = stop.signal_number if isinstance(stop, Stopped) else signal.SIGINT
        _end(getattr(stop, "__notes__", ["Interrupted."])[0], _SIGNALLED + number)


def _flush_output() -> None:
    if sys.stdout is None:
        return
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _end(message: str, status: int) -> None:
    tell(message)
    sys.exit(status)
