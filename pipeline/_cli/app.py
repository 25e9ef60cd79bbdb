"""The `crescent` program: how it finds a command, starts and ends."""

import gc
import io
import os
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from crescent_core.errors import InputError
from pipeline._config import DEFAULT_FILE
from pipeline._errors import CheckError, own_errors, require_posix
from pipeline._jobs.stops import Stopped, stop_on_signals
from pipeline._messages import tell

from .commands import BY_READER, COMMANDS, load
from .output import BAD_INPUT, CHECK_FAILED

# A shell reports a program that a signal ended as 128 plus the signal's number.
_SIGNALLED = 128
# With Python's 700, the collector walks the libraries again and again as they load.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _CommandGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _Commands()  # type: ignore[assignment]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """They stand before the options, where a newcomer looks first."""

    def format_help_text(self, ctx: Any, formatter: Any) -> None:
        super().format_help_text(ctx, formatter)
        width = max(map(len, COMMANDS))
        for reader, paths in BY_READER.items():
            names = [path.partition(".")[2] for path in paths]
            with formatter.section(reader):
                formatter.write_dl([(name.ljust(width), load(name).short_help) for name in names])

    def invoke(self, ctx: Any) -> Any:
        require_posix()
        # Here and not only around the app, because Typer answers Ctrl-C and a closed pipe itself.
        with _explained_failures(), stop_on_signals():
            return super().invoke(ctx)


class _Commands(Mapping[str, Any]):
    """Each is loaded on first use, so that none slows another's start."""

    def __getitem__(self, name: str) -> Any:
        if name not in COMMANDS:
            raise KeyError(name)
        return load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


app = typer.Typer(
    cls=_CommandGroup,
    help="Deal, solve and grade games of Crescent solitaire, and ship them as level packs.\n\n"
    "To begin, run `crescent build --per-level 100` in an empty folder, then `crescent serve`.",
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
    ctx: typer.Context,
    config: Annotated[
        Path | None,
        typer.Option(
            envvar="CRESCENT_CONFIG",
            metavar="FILE",
            help="A site's settings: a table for each command, a key for each option.",
            show_default=f"{DEFAULT_FILE}, if it is here",
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    if config != Path(os.devnull) and (config or os.path.lexists(DEFAULT_FILE)):
        ctx.obj = config or DEFAULT_FILE, bool(config)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command line and give its exit status."""
    try:
        with _explained_failures():
            app(arguments, prog_name="crescent")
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
