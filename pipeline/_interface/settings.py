"""How a command gets its options: each is checked, and a settings file gives those left out.

In the file a table is a command, and a key is one of its options. An option is a parameter whose
annotation has a reader from `kinds`.
"""

import difflib
import os
from collections.abc import Callable, Collection, Mapping
from functools import wraps
from inspect import signature
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from crescent_core.errors import InputError, quoted
from pipeline._errors import own_errors, require_posix
from pipeline._grading.levels import PACKS
from pipeline._messages import tell, telling

from . import kinds

Command = Callable[..., Any]
Values = dict[str, Any]
"""Options by the names of their parameters."""

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_MOST_BYTES = 1_000_000
_PYTHON_COMMANDS: dict[str, Command] = {}


class Settings:
    """A site's settings file. All its tables are checked at once.

    `commands` are all that there are if `is_complete`. Python has only some of them, so there a
    name that none of them knows is a fault only if it looks like a slip.
    """

    def __init__(self, path: Path, commands: Mapping[str, Command], is_complete: bool) -> None:
        self.path, self._commands = path, commands
        self.tables: dict[str, Values] = {}
        self._top = {}
        keys = [key for command in commands.values() for key in _keys_of(command)]
        likeness = 0 if is_complete else 0.8
        for key, value in self._parsed().items():
            if key in keys and not (key in commands and isinstance(value, dict)):
                self._top[key] = value
            elif not isinstance(value, dict):
                self._refuse(f"no command has the option {quoted(key, 60)}", key, keys, likeness)
            elif key not in commands:
                self._refuse(f"no command is called [{key[:60]}]", key, commands, likeness)
            else:
                # Python has no use for the two options that say what to print.
                known = [*_keys_of(commands[key]), *([] if is_complete else ["json", "list"])]
                for other in value.keys() - known:
                    self._refuse(f"[{key}] has no option {quoted(other, 60)}", other, known)
                self.tables[key] = self._read(key, value, f"[{key}] ")

    def of(self, command: str) -> Values:
        """What the file says for a command. Its table counts for more than the keys at the top."""
        values = self._read(command, self._top, "")
        if "export" in self.tables and command in ("serve", "status"):
            export, own = self.of("export"), _readers_of(self._commands[command])
            if command == "serve":
                if "collection" not in export:  # Or `serve` would add every collection.
                    values.setdefault("pack", PACKS)
                values |= {name: export[name] for name in export if name in own}
            elif export.get("format") == "web" and "out" in export:
                values["out"] = export["out"]
        return _overruled(values, self.tables.get(command, {}))

    def beside(self, command: str, given: Values) -> Values:
        """The given options, and those of the file that still count."""
        values = self.of(command)
        if values or (command in ("build", "nightly") and "export" in self.tables):
            tell(f"Using the settings of {self.path}.")
        return _overruled(values, given)

    def _parsed(self) -> dict[str, Any]:
        import tomllib

        with self.path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise InputError(f"{self.path}: a settings file has at most {_MOST_BYTES:,} bytes")
        try:
            return tomllib.loads(content.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{self.path}: it is not TOML in UTF-8: {error}") from None

    def _read(self, command: str, table: dict[str, Any], place: str) -> Values:
        """Those of the table's keys that the command has."""
        function, values = self._commands[command], {}
        names, readers = _keys_of(function), _readers_of(function)
        for key in filter(names.__contains__, table):
            try:
                value = readers[names[key]](key, table[key])
            except InputError as error:
                needs_no_quotes = str(table[key]).isdigit() or table[key] in ("true", "false")
                is_quoted = isinstance(table[key], str) and needs_no_quotes
                advice = ". Write such a value without quotes." if is_quoted else ""
                raise InputError(f"{self.path}: {place}{error}{advice}") from None
            if isinstance(value, Path):
                value = self.path.parent / os.path.expanduser(value)  # noqa: PTH111
            values[names[key]] = value
        return values

    def _refuse(self, fault: str, word: str, known: Collection[str], likeness: float = 0) -> None:
        """If one of the known words is at least so like this one."""
        for nearest in difflib.get_close_matches(word[:60].lower(), known, 1, likeness):
            raise InputError(f"{self.path}: {fault}. Did you mean {nearest}?")


Config = kinds.AnyPath | Settings | None
"""A settings file. The command line passes on its own, which it has read and applied."""


def site_settings(config: Config) -> Values:
    """What a command's settings file, if it has one, says for `export`."""
    return config.of("export") if isinstance(config, Settings) else {}


def command(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Checks the options, applies `config`, keeps quiet unless `verbose`, and words failures."""

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Result:
        declared = signature(function)
        bound = declared.bind(*arguments, **keywords).arguments
        # Where None is the default, it means that the option is left out.
        given = {
            name: value
            for name, value in bound.items()
            if value is not None or declared.parameters[name].default is not None
        }
        with own_errors(), telling(kinds.switch("verbose", given.get("verbose", False))):
            require_posix()
            given = checked(function, given)
            if not isinstance(given.get("config"), Settings | None):
                file = kinds.path("config", given["config"])
                given["config"] = Settings(file, _PYTHON_COMMANDS, is_complete=False)
                given = given["config"].beside(function.__name__, given)
            return function(**given)  # type: ignore[call-arg]

    _PYTHON_COMMANDS[function.__name__] = function
    return call


def checked(function: Command, given: Values) -> Values:
    """Each option as its reader leaves it, and the other arguments as they are."""
    readers = _readers_of(function)
    return given | {
        name: readers[name](f"--{name.replace('_', '-')}", value)
        for name, value in given.items()
        if name in readers
    }


def _readers_of(function: Command) -> dict[str, kinds.Reader]:
    return {
        name: note
        for name, annotation in function.__annotations__.items()
        for note in getattr(annotation, "__metadata__", ())
        if callable(note)
    }


def _keys_of(function: Command) -> dict[str, str]:
    """The name of the parameter that each key sets."""
    keys = {name.replace("_", "-"): name for name in _readers_of(function)}
    if "title" in keys:
        keys["title-en"] = "title"
    return keys


def _overruled(values: Values, winners: Values) -> Values:
    """A value gives way to a winner of its own name, and to one that it cannot stand beside."""
    clashes = {
        "deals": "per_level" in winners or "own_deals" in winners,
        "per_level": "deals" in winners,
        "nodes": winners.get("deep"),
        "seed": "pysol" in winners or "own_deals" in winners,
        "difficulty": "pysol" in winners,
        "results_url": winners.get("format", "web") != "web",
        "hint_command": winners.get("player", "hint") != "hint",
    }
    return {name: value for name, value in values.items() if not clashes.get(name)} | winners
