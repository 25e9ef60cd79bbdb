"""The commands as Typer sees them, each loaded on first use so that none slows another's start."""

import keyword
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from itertools import chain
from typing import Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

from pipeline._jobs.stops import stop_on_signals

from .commands import COMMANDS_BY_JOB
from .failures import explained_failures, require_posix

_NAMES = tuple(chain.from_iterable(COMMANDS_BY_JOB.values()))


class CommandGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _Commands()  # type: ignore[assignment]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _NAMES))
        for job, names in COMMANDS_BY_JOB.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), _load(name).short_help) for name in names])

    def invoke(self, ctx: Any) -> Any:
        require_posix()
        # Here and not only around the app, because Typer answers Ctrl-C and a closed pipe itself.
        with explained_failures(), stop_on_signals():
            return super().invoke(ctx)


class _Commands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        if name not in _NAMES:
            raise KeyError(name)
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


@cache
def _load(name: str) -> Any:
    module = import_module(f"{__package__}.commands.{name}")
    function = getattr(module, f"{name}_" if keyword.iskeyword(name) else name)
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    # Typer would cut a long summary short with dots; a given one it wraps.
    single.command(name, short_help=(function.__doc__ or "").partition("\n")[0])(function)
    return get_command(single)
