"""A user's SQL condition and sort order, checked before any deal is read."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import polars as pl

from crescent_core.errors import InputError, quoted

# A chain of some thousands overflows the stack in Polars. Values in a list do not count.
MAX_TERMS = 200
# Polars copies the operands of some functions and operators, so each layer multiplies its work.
MAX_LAYERS = 6

_QUERY_WORD = re.compile(r"select|(?<!distinct )from", re.IGNORECASE)
_TEXT = re.compile(r"(?<!\w)'[^'\\]*'")
# Comments and every other kind of quoting, inside which an apostrophe does not open a text.
_HIDES_QUOTES = re.compile(r"""--|/\*|//|['"`$#\[\\]""")
_TERM = re.compile(r"[^\W\d]\w*|[^\w\s,.]")
_TOKEN = re.compile(r"\w+|\S")
_SORT_KEY = re.compile(r"([-+]?)\s*(\w+)(?:[\s:]+(asc|desc))?", re.IGNORECASE)


class SortKey(NamedTuple):
    column: str
    descending: bool


def read_condition(sql: str, schema: pl.Schema) -> pl.Expr:
    code = _without_texts(sql)
    _refuse_queries(code)
    if len(_TERM.findall(code)) > MAX_TERMS:
        raise InputError(
            f"--where may have at most {MAX_TERMS} words and signs: for many values, use IN (...)"
        )
    if _layers(iter(_TOKEN.findall(_TEXT.sub(" ", sql).lower()))) > MAX_LAYERS:
        raise InputError(
            f"--where may have functions, BETWEEN, IN and CASE at most {MAX_LAYERS} deep in one "
            "another: join conditions with AND or OR"
        )
    with explained_sql():
        condition = pl.sql_expr(sql)
        try:
            _require_columns("--where", condition.meta.root_names(), schema)
        except InputError as error:
            raise InputError(f"{error} A text goes in single quotes: level = 'hard'.") from None
        if pl.DataFrame(schema=schema).select(condition).dtypes != [pl.Boolean]:
            raise InputError("--where must be true or false of a deal, like difficulty > 90")
    return condition


def read_order(text: str, schema: pl.Schema) -> list[SortKey]:
    """Columns separated by commas. `-difficulty` and `difficulty desc` put the highest first."""
    keys: dict[str, SortKey] = {}
    for part in text.split(","):
        key = _SORT_KEY.fullmatch(part.strip())
        sign, column, direction = key.groups("") if key else ("", part, "")
        _require_columns("--order", [column], schema)
        keys.setdefault(column, SortKey(column, sign == "-" or direction.lower() == "desc"))
    return list(keys.values())


@contextmanager
def explained_sql() -> Iterator[None]:
    """Some faults of a condition, such as a cast that fails, show only on real rows."""
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, UnicodeError) as error:
        cause = str(error).strip().partition("\n\n")[0]
        raise InputError(f"--where: {' '.join(cause.split())[:300]}") from None


def _without_texts(sql: str) -> str:
    """Where it is not plain what is a text, all of it counts as code."""
    bare = _TEXT.sub(" ", sql)
    return sql if _HIDES_QUOTES.search(bare) else bare


def _layers(tokens: Iterator[str]) -> int:
    """How deep calls and such operators lie in one another, up to the bracket that closes."""
    most = operators = within = awaited_ands = 0
    previous = "("
    for token in tokens:
        if token == ")":
            break
        if token == "(":
            is_call = previous.isidentifier() and previous not in ("and", "or", "not", "in")
            within = max(within, _layers(tokens) + is_call)
        elif token in ("between", "in", "case"):
            operators += 1
            awaited_ands += token == "between"
        elif token == "and" and awaited_ands:
            awaited_ands -= 1
        elif token in ("and", "or", ","):
            most, operators, within = max(most, operators + within), 0, 0
        previous = token
    return max(most, operators + within)


def _refuse_queries(code: str) -> None:
    """Polars opens the file of a `read_csv` while it parses, so this has to come first.

    A table function can stand only in a subquery, and no subquery lacks SELECT or FROM.
    """
    if _QUERY_WORD.search(code):
        raise InputError(
            "--where takes a condition on a deal's own columns, like difficulty > 90. It reads "
            "nothing but the deals, so SELECT, FROM and table functions are not allowed"
        )


def _require_columns(option: str, names: Iterable[str], schema: pl.Schema) -> None:
    for name in names:
        if name not in schema:
            near = difflib.get_close_matches(name.lower(), schema, 1)
            guess = f" Did you mean {near[0]}?" if near else ""
            raise InputError(
                f"{option}: there is no column {quoted(name)}.{guess} "
                f"The columns are {', '.join(schema)}."
            )
