"""The table of commands, and how a function becomes one."""

import keyword
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from functools import cache
from importlib import import_module
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, get_origin

import typer
from typer.main import get_command

import pipeline
from pipeline._config import OPTIONS, Config, Values, keys_of
from pipeline._options import kind_of

from .options import HELP

# In the manual's order. A command is the function of its name in the module that stands before it.
BY_READER = {
    "Get packs": ("runs.build", "site.export", "runs.report"),
    "Run a site": (
        *("runs.nightly", "site.status", "site.serve", "site.withdraw"),
        *("site.verify", "runs.regrade"),
    ),
    "Design levels": (
        *("catalog.find", "catalog.show", "catalog.collect", "catalog.rate", "runs.import"),
        *("grades.grade", "grades.audit", "grades.compare", "grades.calibrate"),
    ),
    "Build a frontend": (
        *("games.deal", "games.solve", "games.play", "games.hint", "games.check"),
        "games.vectors",
    ),
    "Work on the code": ("grades.train",),
}
COMMANDS = {path.partition(".")[2]: path for paths in BY_READER.values() for path in paths}


@cache
def load(name: str) -> Any:
    module = import_module(f"{__package__}.{COMMANDS[name].partition('.')[0]}")
    function = getattr(module, f"{name}_" if keyword.iskeyword(name) else name)

    def command(ctx: typer.Context, **values: Any) -> None:
        given, options = {}, _options_of(name)
        for key, value in values.items():
            if getattr(ctx.get_parameter_source(key), "name", "") != "DEFAULT":
                given[key] = kind_of(name, key).read(key, value) if key in options else value
        if ctx.obj:
            path, named = ctx.obj
            given = Config(path, named, _options_of).beside(name, given)
        _call(function, given)

    context = Parameter("ctx", Parameter.KEYWORD_ONLY, annotation=typer.Context)
    options = sorted(_parameters(function), key=lambda each: each.name == "as_json")
    parameters = [context, *(_for_typer(name, each) for each in options)]
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {}
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    # Typer would cut a long summary short with dots; a given one it wraps.
    summary = function.__doc__.partition("\n")[0]
    single.command(name, help=function.__doc__, short_help=summary)(command)
    return get_command(single)


def _options_of(name: str) -> set[str]:
    return {each.name for each in load(name).params if each.opts[0].startswith("--")}


def _parameters(function: Callable[..., Any]) -> Iterator[Parameter]:
    """A dataclass stands for its fields, and `**` for those of the Python function of that name."""
    for parameter in signature(function).parameters.values():
        if parameter.kind is Parameter.VAR_KEYWORD:
            own = _parameters(getattr(pipeline, function.__name__))
            yield from (each for each in own if each.name in OPTIONS)
        elif is_dataclass(parameter.annotation):
            yield from _parameters(parameter.annotation)  # type: ignore[arg-type]
        else:
            yield parameter.replace(kind=Parameter.KEYWORD_ONLY)


def _for_typer(command: str, parameter: Parameter) -> Parameter:
    """One that does not declare itself to Typer gets its kind and its help by its name."""
    if get_origin(parameter.annotation) is Annotated:
        return parameter
    name, kind = parameter.name, kind_of(command, parameter.name)
    settings = dict(HELP.get(f"{command}.{name}") or HELP[name])
    unset = settings.pop("unset")
    settings["show_default"] = unset if unset and parameter.default is None else True
    settings["min"], settings["max"] = kind.limits
    option = typer.Option(*(f"--{key}" for key in keys_of(name)), **settings)
    return parameter.replace(annotation=Annotated[kind.typed, option])


def _call(function: Callable[..., Any], values: Values) -> Any:
    keywords: Values = {}
    for name, parameter in signature(function).parameters.items():
        if parameter.kind is Parameter.VAR_KEYWORD:
            keywords |= values
        elif is_dataclass(parameter.annotation):
            keywords[name] = _call(parameter.annotation, values)  # type: ignore[arg-type]
        elif name in values:
            keywords[name] = values[name]
    return function(**keywords)
