"""A user's SQL condition and sort order, checked before any deal is read."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import polars as pl

from crescent_core.errors import InputError, quoted
from pipeline._jobs.memory import within_memory

# A chain of some thousands overflows the stack in Polars. Values in a list do not count.
MAX_TERMS = 200
# Polars copies the operands of some functions and operators, so each layer multiplies its work.
MAX_LAYERS = 6
MAX_MEMORY = 600_000_000
_DEALS_AT_ONCE = 5_000

# Polars opens the file of a table function while it parses, so it gets only these words.
_KEYWORDS = """
    all and any array as asc at between both by case cast current desc distinct else end false
    filter following group groups ilike in interval is lambda leading like limit nfc nfd nfkc nfkd
    not null nulls or order over partition position preceding regexp rlike row rows safe_cast some
    then to trailing true try_cast unbounded when where within without with zone
    characters int integer precision unsigned varying
    days hours microsecond millisecond minutes months nanosecond seconds weeks years"""
_FUNCTIONS = """
    abs acos acosd any_value apply approx_count_distinct approx_quantile arg_max arg_min
    array_agg array_apply array_contains array_dot_product array_filter array_get
    array_inner_product array_length array_lower array_mean array_reverse array_sum
    array_to_string array_transform array_unique array_upper asin asind atan atan2 atan2d atand
    avg bit_and bit_count bit_length bit_not bit_or bit_xor bitand bitcount bitnot bitor bitxor
    bool_and bool_or cardinality cbrt ceil ceiling char_length character_length chr coalesce
    columns concat concat_ws corr cos cosd cot cotd count count_if countif covar covar_pop
    covar_samp cume_dist current_date current_time current_timestamp date date_diff date_part
    date_trunc datediff datetime day dayofmonth dayofweek dayofyear degrees dense_rank div
    ends_with erf erfc every exp extract first first_value floor format generate_series greatest
    group_concat hour if ifnull initcap json_extract_path json_extract_path_text lag last
    last_value lead least left length list_apply list_filter list_transform listagg ln localtime
    localtimestamp log log10 log1p log2 lower lpad ltrim make_date max max_by median min min_by
    minute mod month normalize now nth_value ntile nullif octet_length percent_rank
    percentile_cont percentile_disc pi pow power printf quantile_cont quantile_disc quarter
    radians random range rank regexp_extract regexp_like regexp_matches regexp_replace
    regexp_substr repeat replace reverse right round row_number rpad rtrim second sign sin sind
    split_part sqrt starts_with stddev stddev_samp stdev stdev_samp strftime string_agg
    string_to_array strpos strptime struct substr substring sum tan tand time timestamp to_char
    to_date to_timestamp total trim trunc truncate try_strptime typeof unnest upper var var_samp
    variance week xor year"""
_WORDS = frozenset(f"{_KEYWORDS} {_FUNCTIONS}".split())
# What can give much more than it takes.
_GROWING = re.compile(
    r"(?i)\|\||pad|repeat|replace|concat|format|printf|agg|array|list|apply|range|series|unnest"
)
_TOKEN = re.compile(
    r"""(?P<comment>--[^\n]*|/\*.*?\*/)
    |(?P<value>[eE]'(?:[^'\\]|\\.|'')*+'|[xXbB]?'(?:[^']|'')*+'|\$\$[^$]*\$\$
        |0x[0-9a-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
    |(?P<word>\w+|"[^"]*"|`[^`]*`)
    |(?P<sign>[(),\[\]{}]|(?:(?!--|/\*)[-+*/%<>=!~^@&|:#])+)
    |\S""",
    re.VERBOSE | re.DOTALL,
)
_LAMBDA = re.compile(r"\blambda\s([\w\s,]{1,100}):", re.IGNORECASE)
_OPENING = re.compile(r"\s*\(")
_SORT_KEY = re.compile(r"([-+]?)\s*(\w+)(?:[\s:]+(asc|desc))?", re.IGNORECASE)


class SortKey(NamedTuple):
    column: str
    descending: bool


def read_condition(sql: str, schema: pl.Schema, deals: pl.LazyFrame) -> pl.Expr:
    """A condition that can make long texts or lists is first tried out on the deals."""
    tokens = _allowed_tokens(sql, schema)
    if _layers(map(str.lower, tokens)) > MAX_LAYERS:
        raise InputError(
            f"--where may have functions, BETWEEN, IN and CASE at most {MAX_LAYERS} deep in one "
            "another: join conditions with AND or OR"
        )
    with explained_sql():
        # Put together again, so that Polars cannot part it in another way than was checked.
        condition = pl.sql_expr(checked := " ".join(tokens))
        _require_columns("--where", named := condition.meta.root_names(), schema)
        if _GROWING.search(checked):
            read = schema.names() if "columns" in checked.lower() or not named else [*{*named}]
            _try_out(condition, deals.select(read))
        if pl.LazyFrame(schema=schema).select(condition).collect().dtypes != [pl.Boolean]:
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


def _allowed_tokens(sql: str, schema: pl.Schema) -> list[str]:
    tokens: list[str] = []
    terms, variables = 0, re.findall(r"\w+", " ".join(_LAMBDA.findall(sql)))
    for token in _TOKEN.finditer(sql):
        kind, text, is_call = token.lastgroup, token[0], _OPENING.match(sql, token.end())
        is_type = bool(tokens) and tokens[-1].lower() in ("::", "as")
        if kind is None:
            raise InputError(f"--where: {quoted(sql[token.start() :])} is not understood")
        if text.lower() in ("select", "values", "from"):
            if not re.search(r"(?i)\bis (not )?distinct from$", " ".join([*tokens[-3:], text])):
                raise InputError(
                    "--where takes a condition on a deal's own columns, like difficulty > 90. It "
                    "reads nothing but the deals, so queries and table functions are not allowed"
                )
        elif kind == "word" and text.lower() not in _WORDS and not is_type:
            if is_call:
                raise InputError(f"--where: unsupported function {quoted(text)}")
            if text not in variables:
                advice = " A text goes in single quotes: level = 'hard'."
                _require_columns("--where", [text.strip('"`')], schema, advice)
        terms += len(text.strip(",")) if kind == "sign" else kind == "word"
        tokens += [] if kind == "comment" else [text]
    if terms > MAX_TERMS:
        raise InputError(
            f"--where may have at most {MAX_TERMS} words and signs: for many values, use IN (...)"
        )
    return tokens


def _try_out(condition: pl.Expr, deals: pl.LazyFrame) -> None:
    with NamedTemporaryFile() as copy:
        deals.sink_parquet(copy.name, compression="lz4", row_group_size=_DEALS_AT_ONCE)
        query = pl.scan_parquet(copy.name, glob=False).select(condition)
        try:
            within_memory(partial(query.collect, engine="streaming"), MAX_MEMORY)
        except ChildProcessError:
            return  # Its real run will tell what is wrong with it.
        except MemoryError:
            cause = f"it may take at most {MAX_MEMORY:,} bytes of memory"
            raise InputError(f"--where makes too much text or too long lists: {cause}") from None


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


def _require_columns(
    option: str, names: Iterable[str], schema: pl.Schema, advice: str = ""
) -> None:
    for name in names:
        if name not in schema:
            near = difflib.get_close_matches(name.lower(), schema, 1)
            guess = f" Did you mean {near[0]}?" if near else ""
            raise InputError(
                f"{option}: there is no column {quoted(name)}.{guess} "
                f"The columns are {', '.join(schema)}.{advice}"
            )
