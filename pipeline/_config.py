"""A site's settings file: a table is a command, and a key is one of its options."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from crescent_core.errors import InputError, quoted
from pipeline._messages import tell
from pipeline._options import KINDS, kind_of, nearest

DEFAULT_FILE = Path("crescent.toml")
TABLES = (
    *("build", "export", "report", "nightly", "status", "serve", "withdraw", "verify"),
    *("regrade", "find", "show", "collect", "rate", "import", "grade", "audit", "compare"),
    *("calibrate", "deal", "solve", "play", "hint", "check", "vectors", "train"),
)
OPTIONS = {name for name in KINDS if "." not in name} - {"config", "verbose"}

Values = dict[str, Any]
"""Options by the names of their parameters."""

_MOST_BYTES = 1_000_000
_OTHER_KEYS = {"as_json": ["json"], "listing": ["list"], "title": ["title", "title-en"]}
# Where one option is given, another that cannot stand beside it gives way, unless the first has
# the value in the last column.
_RIVALS = (
    ("deals", "per_level", None),
    ("per_level", "deals", None),
    ("deep", "nodes", False),
    ("pysol", "seed", None),
    ("pysol", "difficulty", None),
    ("format", "results_url", "web"),
    ("player", "hint_command", "hint"),
)


def keys_of(name: str) -> list[str]:
    """An option's keys in the file, which after two dashes are its flags."""
    return _OTHER_KEYS.get(name) or [name.replace("_", "-")]


class Config:
    """Every table is checked at once. `named` is false for a file that was merely found."""

    def __init__(
        self, path: Path, named: bool, options_of: Callable[[str], Collection[str]]
    ) -> None:
        self._path, self._named, self._options_of = path, named, options_of
        self._top: dict[str, Any] = {}
        self._tables: dict[str, Values] = {}
        known = _by_key(OPTIONS)
        for key, value in self._parsed().items():
            if isinstance(value, dict) and key in TABLES:
                self._tables[key] = self._values(key, value, f"[{key}] ")
            elif isinstance(value, dict) and key != "per-level":
                raise self._fault(f"no command is called [{key[:60]}]. {nearest(key, TABLES)}")
            elif key in known:
                self._top[key] = value
            else:
                guess = nearest(key, known)
                raise self._fault(f"no command has the option {quoted(key, 60)}. {guess}")

    def beside(self, command: str, given: Values) -> Values:
        """The given options, and those of the file that still count. It tells that it is used."""
        defaults = self._defaults(command)
        standing = _beside(defaults, given)
        if command == "compare" and given.get("file"):
            standing = _beside(standing, {"seed": None, "deals": None})
        if "hint_command" in standing and not self._named:
            raise self._fault(
                "hint-command runs a program, so it is not taken from a file that was merely "
                f"found. To trust it, run `crescent --config {self._path} {command}`."
            )
        if defaults:
            tell(f"Using the settings of {self._path}.")
        return standing | given

    def _defaults(self, command: str) -> Values:
        """What the file says for a command. `[export]` speaks for all that reads a number."""
        names = self._options_of(command)
        keys = _by_key(names)
        top = self._values(command, {k: v for k, v in self._top.items() if k in keys}, "")
        implied: Values = {}
        if command in ("build", "nightly", "serve", "status") and "export" in self._tables:
            export = self._defaults("export")
            if command in ("build", "nightly"):
                top["export_settings"] = export
            elif command == "serve":
                implied = export
            elif export.get("format") == "web" and "out" in export:
                implied = {"out": export["out"]}
        own = self._tables.get(command, {})
        return _beside(top | {name: implied[name] for name in implied if name in names}, own) | own

    def _parsed(self) -> dict[str, Any]:
        import tomllib

        with self._path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise self._fault(f"a settings file has at most {_MOST_BYTES:,} bytes")
        try:
            return tomllib.loads(content.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise self._fault(f"it is not TOML in UTF-8: {error}") from None

    def _values(self, command: str, table: dict[str, Any], place: str) -> Values:
        names, values = _by_key(self._options_of(command)), {}
        for key, value in table.items():
            if key not in names:
                raise self._fault(f"{place}has no option {quoted(key, 60)}. {nearest(key, names)}")
            kind = kind_of(command, names[key])
            try:
                read = kind.read(key, value)
            except InputError as error:
                is_quoted = isinstance(value, str) and kind.typed in (int, float, bool)
                advice = ". Write such a value without quotes." if is_quoted else ""
                raise self._fault(f"{place}{key}: {error}{advice}") from None
            if isinstance(read, Path):
                if not value:
                    raise self._fault(f"{place}{key}: the path is empty")
                read = self._path.parent / os.path.expanduser(read)  # noqa: PTH111
            values[names[key]] = read
        return values

    def _fault(self, text: str) -> InputError:
        return InputError(f"{self._path}: {text}")


def _by_key(names: Collection[str]) -> dict[str, str]:
    return {key: name for name in names for key in keys_of(name)}


def _beside(values: Values, winners: Values) -> Values:
    losers = {loser for name, loser, unless in _RIVALS if winners.get(name) not in (None, unless)}
    return {name: value for name, value in values.items() if name not in {*winners, *losers}}
