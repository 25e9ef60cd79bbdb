"""The table of commands, and how a function becomes one."""

import keyword
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from functools import cache
from importlib import import_module
from inspect import Parameter, Signature, signature
from typing import Any

import typer
from typer.main import get_command

# In the manual's order. A command is the function of its name in the module that stands before it.
BY_READER = {
    "Get packs": ("runs.build", "site.export", "runs.report"),
    "Run a site": (
        *("runs.nightly", "site.status", "site.serve", "site.withdraw"),
        *("site.verify", "runs.deepen", "runs.regrade"),
    ),
    "Design levels": (
        *("catalog.find", "catalog.show", "catalog.collect", "catalog.rate", "runs.import"),
        *("grades.grade", "grades.audit", "grades.compare", "tuning.calibrate"),
    ),
    "Build a frontend": (
        *("games.deal", "games.solve", "games.play", "games.hint", "games.check"),
        "games.vectors",
    ),
    "Work on the code": ("tuning.train",),
}
COMMANDS = {path.partition(".")[2]: path for paths in BY_READER.values() for path in paths}


@cache
def load(name: str) -> Any:
    module = import_module(f"{__package__}.{COMMANDS[name].partition('.')[0]}")
    function = getattr(module, f"{name}_" if keyword.iskeyword(name) else name)

    options = {option.name: option for option in _options(function)}

    def command(ctx: typer.Context, **values: Any) -> None:
        if ctx.obj:
            # The file's values came as defaults, before it was known which options were given.
            sources = {key: getattr(ctx.get_parameter_source(key), "name", "") for key in values}
            given = {key: values[key] for key in values if not sources[key].startswith("DEFAULT")}
            standing = ctx.obj.options(name, given)
            for key in values.keys() - given.keys() - standing.keys():
                values[key] = options[key].default
        _call(function, values)

    context = Parameter("ctx", Parameter.KEYWORD_ONLY, annotation=typer.Context)
    command.__signature__ = Signature([context, *options.values()])  # type: ignore[attr-defined]
    command.__annotations__ = {}
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    # Typer would cut a long summary short with dots; a given one it wraps.
    summary = function.__doc__.partition("\n")[0]
    single.command(name, help=function.__doc__, short_help=summary)(command)
    return get_command(single)


def _options(function: Callable[..., Any]) -> Iterator[Parameter]:
    """A parameter that is a dataclass stands for a group of options: one for each field."""
    for parameter in signature(function).parameters.values():
        if _is_group(parameter):
            yield from _options(parameter.annotation)
        else:
            yield parameter.replace(kind=Parameter.KEYWORD_ONLY)


def _call(function: Callable[..., Any], values: dict[str, Any]) -> Any:
    return function(
        **{
            name: _call(parameter.annotation, values) if _is_group(parameter) else values[name]
            for name, parameter in signature(function).parameters.items()
        }
    )


def _is_group(parameter: Parameter) -> bool:
    return is_dataclass(parameter.annotation)
