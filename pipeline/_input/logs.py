"""Logs of played games, in the forms that sites write them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl
from pydantic_core import from_json

from crescent_core.errors import InputError, quoted
from crescent_core.rules import MAX_REDEALS

from . import times
from .csv_tables import csv_rows, distinct, find_header
from .databases import DATABASES, ROWS_AT_ONCE, arrow_frames
from .documents import Line, input_name
from .json_tables import SEVERAL, STRICT, document_rows, json_rows
from .notes import Notes, listed
from .tables import (
    LIMIT_HEADINGS,
    NOTHING,
    Cells,
    Frame,
    Row,
    Table,
    columns_called,
    heading_of,
    holds_deal,
    lots,
)

# The likeliest heading first. Names such as `createdAt._seconds` come from JSON's inner objects.
_HEADINGS = {
    "player": "player playerid userid uid user accountid playername username "
    "idигрока игрок пользователь",
    "deal": "deal dealid idрасклада расклад раздача",
    "won": "won iswon haswon win iswin victory solved success result outcome status "
    "победа выиграл выигрыш результат исход",
    "time": "started startedat starttime start начало playedat played timestamp datetime "
    "датаивремя time время date дата playedon day createdat created ts when at timeutc "
    "timestampms eventtimestamp createdatseconds "
    "finishedat finished endedat ended endtime completedat",
    "attempt": "attempt game gameid",
    "redeals": LIMIT_HEADINGS,
    "redeals_used": "redealsused",
    "moves": "moves",
    "hints": "hints",
    "solution_seen": "solutionseen",
}
_DAYS = "date дата day playedon"
_MAY_BE_DURATIONS = "time время"

_WINS = (
    "1 true t yes y won win w victory solved success да д истина победа выиграл выиграла выигран "
    "выиграна выигрыш + ✓ ✔"
)
_LOSSES = (
    "0 false f no n lost loss lose l defeat unsolved fail failed нет н ложь поражение проиграл "
    "проигрыш - ✗ ✘ abandoned abandon quit gaveup resigned restarted unfinished timeout "
    "проиграла проигран проиграна брошен брошена сдался сдалась"
)
_ANSWERS = dict.fromkeys(_WINS.split(), True) | dict.fromkeys(_LOSSES.split(), False)
_PADDING = " \t\n\r\0\xa0\u200b\ufeff"
# A data frame writes 42.0 once a value is missing, and a spreadsheet may write 1.00E+00.
_WHOLE_NUMBER = r"^([0-9]+)([.,]0*([eE]\+0+)?|[eE]\+0+)$"
_THOUSANDS = r"^([1-9]\d?)[,\s](\d{3})$"
_NOBODY = rf"""(?ix) ^(
    [-–—]* | {re.escape(SEVERAL)}
    | \#(error!|div/0!|ref!|value!|name\?)  # A spreadsheet's failed formula.
    | \d([.,]\d{{0,5}})?e\+\d+ | [\d.,]+e\+(1[6-9]|[2-9]\d)  # The first digits of a long number.
)$"""
_GUEST = r"(?i)^(-1|guest|anon(ymous)?|unknown|not.?set|гость|аноним)$"
# A column called `game` may say which of a site's games it is.
_NO_ATTEMPT = r"(?i)^(\D*(crescent|solitaire|полумесяц|пасьянс)\D*)?$"
_CAUSES = {
    "player": "the player is missing: {} names nobody, or is an id that a "
    "spreadsheet has rounded. --skip-bad leaves such games out",
    "deal": "the deal is missing: there is {}",
    "won": "won must say yes or no, true or false, 1 or 0, not {}",
    "solution_seen": "solution_seen must say yes or no, not {}",
    "redeals": f"the limit of redeals must be from 0 to {MAX_REDEALS}, not {{}}. "
    "If that column is something else, give --column redeals=",
    "time": f"{{}} is not a time such as {times.EXAMPLE}",
}
_OPTIONAL = pl.DataFrame(
    schema={
        "attempt": pl.UInt64,
        "redeals": pl.UInt8,
        "moves": pl.Int32,
        "hints": pl.Int32,
        "solution_seen": pl.Boolean,
        "day_first": pl.Float64,
        "month_first": pl.Float64,
    }
)
# A comment, or a quote after a space or a backslash, which Polars would read differently.
_IRREGULAR = r'(?m)^\s*[#/`]|(^|[,;|\t]) +"|\\"'
_ANY_REFERENCE = r"(?i)^ *(d[0-9a-f]{20}|.+:\d+|\d{4}-\d\d-\d\d|https?://.*) *$"
_FRAMES_AT_ONCE = 8
_SAMPLE_ROWS = 1_000


def read_games(
    log: str | Path | pl.DataFrame | pl.LazyFrame, columns: Iterable[str], notes: Notes
) -> Iterator[pl.DataFrame]:
    """The games of a log, some at a time. `columns` are the user's FIELD=NAME.

    Each has `player`, `deal` and `won`. Where the log tells, it also has `attempt`, `redeals`,
    `moves`, `hints`, `solution_seen`, and its time in seconds, read `day_first` and `month_first`.
    `redeals_is_limit` is false where `redeals` might as well count the redeals that were used.
    Players and attempts are hashed, so that no id gets out.
    """
    named = {}
    for option in columns:
        field, equals, name = option.partition("=")
        if not equals or field not in _HEADINGS or (field in _Log.needed and not name):
            form = f"FIELD=NAME, where FIELD is one of {', '.join(_HEADINGS)}"
            raise InputError(f"--column {quoted(option)}: write {form}")
        named[field] = name
    if isinstance(log, pl.DataFrame | pl.LazyFrame):
        yield from _Log("the frame", notes, "frame", log.lazy()).games(named)
        return
    with _Log(input_name(log), notes).opened() as tables:
        for table in tables:
            yield from table.games(named)


class _Log(Table):
    noun = "games"
    needed = ("player", "deal", "won")
    # Unlike a deal's line, a game's may well start with a player called #anna.
    comment = re.compile(r"\s*+(#+\s|//|```|#(?![^,;|\t]*+.\D*+\d))")
    other_matters = re.compile("(?i)stat[si]|total")

    def advice(self, field: str, names: Collection[str]) -> str:
        flatten = "flatten the log to a game a row, with columns for player, deal and won"
        if any(name.endswith("[]") for name in names):  # No option reaches into a JSON list.
            return f": {flatten}"
        return (
            f": name it with --column {field}=NAME, or else {flatten}. "
            "As text, a log needs a header, and cells that are parted by , ; | or tabs"
        )

    def games(self, named: dict[str, str]) -> Iterator[pl.DataFrame]:
        """`named` has the columns that the user chose, and "" for a field to leave out."""
        chosen = {field: heading_of(name) for field, name in named.items()}
        self.fields = {
            field: " ".join(own for own in headings.split() if own not in chosen.values())
            for field, headings in _HEADINGS.items()
        } | chosen
        self._named = named
        self._used: dict[str, list[str]] = {}
        self._names: Cells = {}  # Those of all columns so far.
        for parts in lots(map(self._games_in, self._frames()), _FRAMES_AT_ONCE):
            yield pl.concat([_OPTIONAL, *parts], how="diagonal")
        if self._used:
            for field, name in named.items():
                if name and field not in self._used:
                    raise self.error(0, f"no column is called {quoted(name)}")
            used = (f"{field} from {listed(names)}" for field, names in self._used.items())
            self.remark(0, f"read {'; '.join(used)}")

    def _frames(self) -> Iterable[Frame]:
        if self.format == "frame":
            picked = self.source.select(self.pick(0, self.source.collect_schema())).collect()
            # Arrow lacks the widest integers, and would pass on an object's address for its value.
            objects = pl.selectors.object().map_elements(str, pl.String)
            picked = picked.with_columns(objects, pl.selectors.integer().cast(pl.String))
            return arrow_frames(picked.to_arrow().to_batches(ROWS_AT_ONCE))
        if self.format in DATABASES:
            return DATABASES[self.format](self)
        if self.format == "JSON":
            return self._frames_of(document_rows(self, STRICT.decode))
        if self.format == "JSON Lines":
            return self._in_lots(lambda lines: json_rows(self, lines, from_json))
        header = find_header(self)
        has_deals = any(holds_deal(text) for _, text in self.head)
        if self.sheet and self.missing(header.names) and not has_deals:
            self.remark(0, "passed over, as it holds no games")
            return []
        self._names = distinct(header.names)
        self.pick(header.number, self._names)
        # Without its header, the first lot too may be one for Polars.
        self.lines = (line for line in self.lines if line[1] != header.text)
        return self._in_lots(lambda lines: csv_rows(self, header, lines), header.separator)

    def _in_lots(
        self, rows_in: Callable[[list[Line]], Iterator[Row]], separator: str = ""
    ) -> Iterator[Frame]:
        """Polars is much faster, but only `rows_in` knows titles, comments and wrong rows."""
        for lines in lots(self.lines, ROWS_AT_ONCE):
            frame = self._by_polars(lines, separator)
            yield from [frame] if frame else self._frames_of(rows_in(lines))

    def _frames_of(self, numbered: Iterable[Row]) -> Iterator[Frame]:
        for lot in lots(numbered, ROWS_AT_ONCE):
            numbers, rows = zip(*lot, strict=True)
            names = dict.fromkeys(chain(*rows))
            picked = self.pick(numbers[0], names)
            self._names |= names
            yield numbers, {name: [row.get(name) for row in rows] for name in picked}

    def _by_polars(self, lines: list[Line], separator: str) -> Frame | None:
        """Lines of CSV, or else of JSON, if each is just one game with the columns seen so far."""
        numbers, texts = zip(*lines, strict=True)
        text, schema = "\n".join(texts), dict.fromkeys(self._names, pl.String)
        try:
            deal = self.columns("deal", schema)[0]
            if separator:
                rows = pl.read_csv(
                    text.encode(), separator=separator, has_header=False, schema=schema
                )
                is_irregular = pl.Series([text]).str.contains(_IRREGULAR).item()
                is_whole = text.count('"') % 2 == 0 and not is_irregular
            else:
                rows = pl.read_ndjson(text.encode(), schema=schema)
                # Each key of the text must have become a cell.
                is_whole = text.count('":') == sum(rows.count().row(0)) + text.count("null")
        except (pl.exceptions.PolarsError, IndexError):
            return None
        if is_whole and rows[deal].str.contains(_ANY_REFERENCE).sum() == len(lines):
            return numbers, {name: rows[name] for name in self.pick(0, schema)}
        return None

    def _games_in(self, frame: Frame) -> pl.DataFrame:
        numbers, written = frame
        columns = {name: _texts(cells) for name, cells in written.items()}
        found = {field: self.columns(field, columns) for field in _HEADINGS}
        found["time"] = self._used.get("time") or self._clock(columns, found["time"])
        games, is_right = {}, pl.repeat(True, len(numbers), eager=True)
        for field, names in found.items():
            own = [columns[name] for name in names if name in columns]
            if not own:
                continue
            self._used.setdefault(field, names if field == "time" else names[:1])
            if field == "redeals_used":  # It only matters that there is such a column.
                continue
            texts = _tidy(_one_column(field, own))
            games[field] = _READERS.get(field, _counts)(texts)
            if field == "player" and texts.head(_SAMPLE_ROWS).str.contains(_GUEST).any():
                self.remark(0, "all games under a name such as guest count as one player's")
            if field in _CAUSES:
                is_wrong = games[field].is_null() & ((texts != "") | (field in self.needed))
                for at in (is_wrong & is_right).arg_true():
                    shown = f"{quoted(texts[at], 60)} (in {listed(names[:1])})"
                    self.fault(numbers[at], _CAUSES[field].format(shown))
                is_right &= ~is_wrong
        is_limit = "redeals" in self._named or bool(found["redeals_used"])
        is_limit |= bool(re.search("(?i)limit|max|allowed", "".join(found["redeals"][:1])))
        table = pl.DataFrame(games).filter(is_right).unnest(pl.selectors.struct())
        return table.with_columns(redeals_is_limit=is_limit)

    def _clock(self, columns: dict[str, pl.Series], names: list[str]) -> list[str]:
        """The columns that say when games were played: one, a day and a time of day, or none."""
        filled = {name: _tidy(columns[name]).replace("", None).drop_nulls() for name in names}
        samples = {name: texts.head(_SAMPLE_ROWS) for name, texts in filled.items() if len(texts)}
        days = [
            name for name in columns_called(_DAYS, *samples) if times.are_moments(samples[name])
        ]
        for name, sample in samples.items():
            may_be_durations = bool(columns_called(_MAY_BE_DURATIONS, name))
            if "time" in self._named or times.are_moments(sample, may_be_durations):
                return [name]
            if days and sample.str.contains(times.CLOCK_ALONE).all():
                return [days[0], name]
            self.remark(
                0,
                f"the column {quoted(name)} holds no dates such as {times.EXAMPLE}, and is not "
                "used: if it does give the games' order, name it with --column time=NAME",
            )
        return []


def _texts(cells: Any) -> pl.Series:
    if isinstance(cells, pl.Series):
        return cells
    if not {*map(type, cells)} <= {str, type(None)}:
        cells = [None if cell is None else str(cell) for cell in cells]
    return pl.Series(cells, dtype=pl.String)


def _tidy(texts: pl.Series) -> pl.Series:
    trimmed = texts.str.strip_chars(_PADDING).fill_null("")
    return trimmed.set(trimmed.is_in(NOTHING), "")


def _one_column(field: str, columns: list[pl.Series]) -> pl.Series:
    """Of several columns for one field, each row takes the first that it has."""
    if field == "time":
        return _joined(*columns)
    first, filled = columns[0], reduce(pl.Series.fill_null, columns)
    # Where a row has `won` and `status` side by side, the second is about something else.
    are_two = field == "won" and sum(each.count() for each in columns) > filled.count()
    return first if are_two else filled


def _joined(day: pl.Series, clock: pl.Series | None = None) -> pl.Series:
    """A day with its time of day, where each has a column. A workbook's days have a midnight."""
    if clock is None:
        return day
    bare = _tidy(day).str.replace(r"[ T]00:00:00(\.0+)?$", "")
    return (bare + " " + _tidy(clock)).set(bare == "", "")


# Each of these reads a field's texts. Null stands for one that is empty or not understood.


def _players(texts: pl.Series) -> pl.Series:
    players = _plain_numbers(texts)
    if players.str.contains("[^ -~]").any():
        players = players.str.normalize("NFC")
    return players.hash().set(players.str.contains(_NOBODY), None)


def _deals(texts: pl.Series) -> pl.Series:
    deals = texts.str.to_lowercase().zip_with(texts.str.contains("^[0-9a-fA-F]+$"), texts)
    return deals.set(deals.is_in(["", SEVERAL]), None)


def _attempts(texts: pl.Series) -> pl.Series:
    return texts.hash().set(texts.str.contains(_NO_ATTEMPT), None)


def _counts(texts: pl.Series) -> pl.Series:
    numbers = times.numbers_in(texts)
    return numbers.cast(pl.Int32, strict=False).set(numbers % 1 != 0, None)


def _moves(texts: pl.Series) -> pl.Series:
    """No other count gets into the thousands, so in those a comma is a decimal one."""
    return _counts(texts.str.replace(_THOUSANDS, "$1$2"))


def _limits(texts: pl.Series) -> pl.Series:
    limits = _counts(texts).cast(pl.UInt8, strict=False)
    return limits.set(limits > MAX_REDEALS, None)


def _answers(texts: pl.Series) -> pl.Series:
    words = texts.unique()
    bare = (
        _plain_numbers(words.str.normalize("NFKC"))
        .str.to_lowercase()
        .str.replace_all("[ _\ufe0f]", "")
    )
    answers = bare.replace_strict(_ANSWERS, default=None, return_dtype=pl.Boolean)
    return texts.replace_strict(words, answers)


def _plain_numbers(texts: pl.Series) -> pl.Series:
    is_odd = texts.str.contains(_WHOLE_NUMBER).any()  # Looking is much faster than replacing.
    return texts.str.replace(_WHOLE_NUMBER, "$1") if is_odd else texts


_READERS = {
    "player": _players,
    "deal": _deals,
    "won": _answers,
    "time": times.read_moments,
    "attempt": _attempts,
    "redeals": _limits,
    "moves": _moves,
    "solution_seen": _answers,
}
