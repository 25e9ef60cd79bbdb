"""Every public name: each command's flags, and each Python name with its parameters or bases.

Run with PYTHONPATH at release 2ca6c56, this file prints what release-2.json holds.
"""

import inspect
import json
import pkgutil
from importlib import import_module

import typer

import crescent_core
import pipeline
from pipeline._cli.app import app


def flags():
    commands = typer.main.get_command(app).commands
    return {
        name: [flag for param in command.params for flag in param.opts if flag.startswith("--")]
        for name, command in commands.items()
    }


def python_names():
    parts = (each.name for each in pkgutil.iter_modules(crescent_core.__path__))
    modules = [import_module(f"crescent_core.{part}") for part in parts if part[0] != "_"]
    described = {}
    for module in (crescent_core, pipeline, *modules):
        for name in module.__all__:
            path, thing = f"{module.__name__}.{name}", getattr(module, name)
            described[path] = _described(thing)
            if inspect.isclass(thing) and not issubclass(thing, Exception):
                members = (member for member in dir(thing) if member[0] != "_")
                described |= {f"{path}.{m}": _described(getattr(thing, m)) for m in members}
    return described


def _described(thing):
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return [base.__name__ for base in thing.__mro__]
    if not (inspect.isclass(thing) or inspect.isfunction(thing) or inspect.ismethod(thing)):
        return []
    parameters = inspect.signature(thing).parameters.values()
    return [f"{each.name}, {each.kind.description}, {each.default!r}" for each in parameters]


if __name__ == "__main__":
    print(json.dumps({"flags": flags(), "python": python_names()}, indent=1))
