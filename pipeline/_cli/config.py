"""A site's settings file: a table is a command, and a key is one of its options."""

import difflib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import typer

from crescent_core.errors import InputError, quoted
from pipeline._messages import tell
from pipeline._options import read_option

from .commands import COMMANDS, load

DEFAULT_FILE = Path("crescent.toml")

Values = dict[str, Any]
"""Options by the names of their parameters."""

_MOST_BYTES = 1_000_000
_PATHS = ("data", "reports", "out", "picture")
_LINEUP = ("pack", "limit", "order", "calendar", "week", "daily")
# Where one option is given, another that cannot stand beside it gives way, unless the first has
# the value in the last column.
_RIVALS = (
    ("deals", "per_level", None),
    ("per_level", "deals", None),
    ("deep", "nodes", False),
    ("pysol", "seed", None),
    ("format", "results_url", "web"),
    ("player", "hint_command", "hint"),
)


class Config:
    """Every table is checked at once. `named` is false for a file that was merely found."""

    def __init__(self, path: Path, named: bool) -> None:
        self._path, self._named = path, named
        self._top: dict[str, Any] = {}
        self._tables: dict[str, Values] = {}
        for key, value in self._parsed().items():
            if not isinstance(value, dict) or key == "per-level":
                self._top[key] = value
            elif key in COMMANDS:
                self._tables[key] = self._values(key, value, f"[{key}] ")
            else:
                raise self._unknown(f"there is no command for the table [{key}]", key, COMMANDS)
        for key in self._top:
            if not any(key in _keys(command) for command in COMMANDS):
                known = [name for command in COMMANDS for name in _keys(command)]
                raise self._unknown(f"no command has the option {quoted(key, 60)}", key, known)

    def defaults(self, command: str) -> Values:
        """What the file says for a command. `[export]` speaks for all that reads a number."""
        keys = _keys(command)
        top = self._values(command, {k: v for k, v in self._top.items() if k in keys}, "")
        seen: Values = {}
        if command != "export" and "calendar" in keys and "export" in self._tables:
            export = self.defaults("export")
            names = (*_LINEUP, "collection", "no_solutions") if command == "serve" else _LINEUP
            seen = {"order": "position"} | ({} if export.get("collection") else {"pack": ["all"]})
            seen |= {name: export[name] for name in names if name in export}
            if command == "status" and export.get("format") == "web" and "out" in export:
                seen["out"] = export["out"]
        own, careful = (
            self._tables.get(command, {}),
            {"renumber": False} if "renumber" in keys else {},
        )
        return careful | _beside(top | seen, own) | own

    def options(self, command: str, given: Values) -> Values:
        """Those that still count beside the given ones. It tells that the file is used."""
        defaults = self.defaults(command)
        standing = _beside(defaults, given)
        if command == "compare" and given.get("file"):
            standing = _beside(standing, {"seed": None, "deals": None})
        if "hint_command" in standing and not self._named:
            raise InputError(
                f"{self._path}: hint-command runs a program, so it is not taken from a file that "
                f"was merely found. To trust it, run `crescent --config {self._path} {command}`."
            )
        if defaults:
            tell(f"Using the settings of {self._path}.")
        return standing

    def _parsed(self) -> dict[str, Any]:
        import tomllib

        with self._path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise InputError(f"{self._path}: a settings file has at most {_MOST_BYTES:,} bytes")
        try:
            return tomllib.loads(content.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{self._path} is not TOML in UTF-8: {error}") from None

    def _values(self, command: str, table: Mapping[str, Any], place: str) -> Values:
        keys, values = _keys(command), {}
        for key, value in table.items():
            if key not in keys:
                raise self._unknown(f"[{command}] has no option {quoted(key, 60)}", key, keys)
            option = keys[key]
            try:
                typed = self._as_typed(option, value)
                values[option.name] = option.process_value(typer.Context(load(command)), typed)
                if (command, key) != ("find", "order"):  # There it names columns.
                    read_option(option.name, values[option.name])
            except (typer.BadParameter, InputError) as error:
                raise InputError(f"{self._path}: {place}{key}: {error}") from None
        return values

    def _as_typed(self, option: Any, value: Any) -> Any:
        """The value as it would stand on the command line."""
        if option.is_flag != isinstance(value, bool):
            raise InputError("it takes true or false" if option.is_flag else "it is not a switch")
        if option.name in _PATHS:
            if not isinstance(value, str) or not value:
                raise InputError("it takes a path in quotes")
            return self._path.parent / os.path.expanduser(read_option("out", value))  # noqa: PTH111
        if option.multiple:
            return [str(each) for each in (value if isinstance(value, list) else [value])]
        if option.name == "per_level" and isinstance(value, dict):
            return ",".join(f"{pack}={size}" for pack, size in value.items())
        if option.name == "week" and isinstance(value, list):
            return ",".join(map(str, value))
        if isinstance(value, list | dict):
            raise InputError("it takes one value")
        return value if option.is_flag else str(value)

    def _unknown(self, fault: str, name: str, known: Iterable[str]) -> InputError:
        (nearest,) = difflib.get_close_matches(name[:60].lower(), list(known), 1, cutoff=0)
        return InputError(f"{self._path}: {fault}. Did you mean {nearest}?")


def _keys(command: str) -> dict[str, Any]:
    options = load(command).params
    return {flag[2:]: option for option in options for flag in option.opts if flag[:2] == "--"}


def _beside(values: Values, winners: Values) -> Values:
    losers = {loser for name, loser, unless in _RIVALS if winners.get(name) not in (None, unless)}
    return {name: value for name, value in values.items() if name not in {*winners, *losers}}
