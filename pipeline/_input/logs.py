"""Logs of played games, in the forms that sites write them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from pydantic_core import from_json

from crescent_core.errors import InputError, quoted
from crescent_core.rules import MAX_REDEALS

from . import times
from .documents import Document, open_documents
from .json_values import JsonNode, json_values
from .limits import MAX_GAMES_READ, MAX_LINE
from .notes import MOST_NOTES, Fault, Line, Notes, UnreadableError, listed
from .tables import FAULT, LINE, LOT, NOTHING, Header, Row, Table, frame_of, heading_of

# The likeliest heading first.
_HEADINGS = {
    "player": (
        *("player", "playerid", "userid", "uid", "user", "accountid", "playername", "username"),
        *("idигрока", "игрок", "пользователь"),
    ),
    "deal": ("deal", "dealid", "idрасклада", "расклад", "раздача"),
    "won": (
        *("won", "iswon", "haswon", "win", "iswin", "victory", "solved", "success", "result"),
        *("outcome", "status", "победа", "выиграл", "выигрыш", "результат", "исход"),
    ),
    "time": (
        *("started", "startedat", "starttime", "start", "начало", "playedat", "played"),
        *("timestamp", "datetime", "датаивремя", "time", "время", "date", "дата", "playedon"),
        *("day", "createdat", "created", "ts", "when", "at", "timeutc", "timestampms"),
        *("finishedat", "finished", "endedat", "ended", "endtime", "completedat"),
    ),
    "attempt": ("attempt", "game", "gameid"),
    "redeals": ("redeallimit", "maxredeals", "redeals", "пересдачи"),
    "redeals_used": ("redealsused",),
    "moves": ("moves",),
    "hints": ("hints",),
    "solution_seen": ("solutionseen",),
}
_NEEDED = ("player", "deal", "won")
# Only its values show that a column holds times, so each likely one is a field of its own.
_TIME = "time "
_MAY_BE_DURATIONS = (_TIME + "time", _TIME + "время")
_DAYS = (_TIME + "date", _TIME + "дата", _TIME + "day", _TIME + "playedon")

_WINS = (
    "1 true t yes y won win w victory solved success да д истина победа выиграл выиграла выигран "
    "выиграна выигрыш + ✓ ✔"
)
_LOSSES = (
    "0 false f no n lost loss lose l defeat unsolved fail failed нет н ложь поражение проиграл "
    "проигрыш - ✗ ✘ abandoned abandon quit gaveup resigned restarted unfinished timeout "
    "проиграла проигран проиграна брошен брошена сдался сдалась"
)
_RESULTS = dict.fromkeys(_WINS.split(), True) | dict.fromkeys(_LOSSES.split(), False)
_SPREADSHEET_ERRORS = ("#ERROR!", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?")
_PADDING = " \t\n\r\0\xa0\u200b\ufeff"
# A spreadsheet shows a number of twelve digits or more by its first six.
_ROUNDED = r"^\d([.,]\d+)?[eE]\+(1[1-9]|[2-9]\d)$"
_ODD_NUMBER = r"^([0-9]+[.,]0*|[0-9]([.,][0-9]+)?[eE]\+(0?[0-9]|10)|[０-９]+)$"
_NOBODY = (
    r"(?i)^([(<\[].*[)>\]]|[\p{P}␀]+|[-0]+|-1|guest|anon(ymous)?|unknown|undefined|not.?set|n/?a"
    r"|none|nil|null|false|гость|аноним)$"
)
_DEAL_ID = re.compile(r"\b(d[0-9a-f]{20}|[^\W\d]+:\d+)\b", re.IGNORECASE)
_COUNTS = re.compile("stat[si]|total", re.IGNORECASE)  # Their redeals are no limit.
_LIST = " (a list)"
_SLICE_ROWS = 200_000
_Object = dict[str, Any]


def read_games(log: str | Path, columns: Iterable[str], notes: Notes) -> Iterator[pl.DataFrame]:
    """Tables of `player`, `deal`, `won`, `attempt`, `redeals`, `day_first` and `month_first`.

    They also have `moves`, `hints` and `solution_seen`, null where the log does not say, and
    `redeals_is_limit`, false where `redeals` might as well count the redeals that were used.
    `columns` are the user's FIELD=NAME. Players and attempts are hashed, so that no id gets out.
    """
    named = {}
    for option in columns:
        field, equals, name = option.partition("=")
        if not equals or field not in _HEADINGS or (field in _NEEDED and not name):
            form = f"FIELD=NAME, where FIELD is one of {', '.join(_HEADINGS)}"
            raise InputError(f"--column {quoted(option)}: write {form}")
        named[field] = name
    for document in open_documents(log, notes):
        with document.placed_errors():
            kind = _JsonLog if document.format.startswith("json") else _Log
            yield from kind(document, named).games()


class _Log(Table):
    """A frame's columns keep the log's own names. `named` has an empty name for none."""

    noun, lack, most_rows = "games", "the deal is missing", MAX_GAMES_READ
    # Unlike a deal's line, a game's may well start with a player called #anna.
    comment = re.compile(rf"\s*(#+\s|//|```|#(?!.*{_DEAL_ID.pattern}))", re.IGNORECASE)

    def __init__(self, document: Document, named: dict[str, str]) -> None:
        self.named, self.required = named, [*_NEEDED, *filter(named.get, named)]
        self.fields_among = lru_cache(maxsize=256)(self._fields_among)
        self.remarks: dict[str, int] = {}
        self._clock: tuple[str, ...] = ()
        self._used: dict[str, dict[str, None]] = {field: {} for field in _HEADINGS}
        super().__init__(document)

    def _fields_among(self, *names: str) -> dict[str, list[str]]:
        """Each field that these columns hold, with those that may hold it, the likeliest first."""
        present: dict[str, list[str]] = {}
        for name in names:
            present.setdefault(heading_of(name), []).append(name)
        found: dict[str, list[str]] = {}
        for field, headings in _HEADINGS.items():
            likely = [own for own in headings if own not in map(heading_of, self.named.values())]
            if field in self.named:
                likely = [heading_of(self.named[field])] if self.named[field] else []
            for heading in filter(present.__contains__, likely):
                key = _TIME + heading if field == "time" else field
                found.setdefault(key, []).extend(present[heading])
        return found

    def needed_among(self, names: Iterable[str]) -> set[str]:
        return self.fields_among(*names).keys() & _NEEDED

    def holds(self, text: str) -> bool:
        return bool(_DEAL_ID.search(text))

    def take_prose(self, number: int, text: str) -> None:
        if self.holds(text):
            cause = "a game stands above the header or in a comment, and is not read"
            self.document.remark(number, cause)

    def headers(self, rows: Iterator[Row], separator: str) -> list[Header]:
        head = list(rows)
        sample = next((cells for _, cells in head if any(map(self.holds, cells))), [])
        return [Header(separator, *row, sample) for row in head]

    def fitness(self, header: Header) -> tuple[int, ...]:
        is_as_wide = len(header.names) == len(header.sample) > 1
        return len(self.needed_among(header.names)), is_as_wide, -header.line, len(header.names)

    def columns(self, names: list[str], sample: list[str]) -> dict[str, int]:
        found = self.fields_among(*names)
        for field in self.required:
            if not any(key.startswith(field) for key in found):
                raise UnreadableError(self._refusal(field, names, sample))
        self.note_objects(names)
        return {own[0]: names.index(own[0]) for own in (found["deal"], *found.values())}

    def _refusal(self, field: str, names: list[str], sample: list[str]) -> str:
        if len(names) == 1 and self.header:
            return "a log needs the columns player, deal and won, parted by , ; | or tabs"
        if names and names == sample:
            return "the log has no header: put a line such as player,deal,won above it"
        # Naming a column helps only if one is free, and if the deal's id has a cell to itself.
        free = {*filter(str.strip, names)} - {*chain(*self.fields_among(*names).values())}
        has_id = not sample or any(_DEAL_ID.fullmatch(cell.strip(_PADDING)) for cell in sample)
        advice = "flatten the log to a game a row, with columns for player, deal and won"
        if field in self.named:
            advice = f"give one of them to --column {field}="
        elif has_id and any(not name.endswith(_LIST) for name in free):
            advice = f"name it with --column {field}=NAME, or else {advice}"
        there = listed(sorted(filter(str.strip, names), key=lambda name: name.count("."))) or "none"
        wanted = quoted(self.named.get(field, field))
        return f"no column is called {wanted}; there are {there}: {advice}"

    def note_objects(self, names: Sequence[str]) -> None:
        """Each object or list that is called as an optional field, and of which no part is used."""
        used = {own[0] for own in self.fields_among(*names).values()}
        for key in dict.fromkeys(name.removesuffix(_LIST).partition(".")[0] for name in names):
            fields = self.fields_among(key).keys() - _NEEDED
            if fields and key not in names and heading_of(key) != "game":
                parts = [name for name in names if name.startswith(f"{key}.")]
                if not used & {*parts, *(part.partition(".")[2] for part in parts)}:
                    advice = f": --column {fields.pop().split()[0]}=NAME takes {listed(parts)}"
                    cause = f"{quoted(key)} holds objects or lists, and is not used"
                    self.remarks[cause + (advice if parts else "")] = 0

    def games(self) -> Iterator[pl.DataFrame]:
        try:
            frames, rows = self.frames(), 0
        except UnreadableError as error:
            if not self.document.sheet:
                raise
            self.document.remark(0, f"passed over: {error}")
            return
        for first in frames:
            held, end = [], rows + _SLICE_ROWS
            for frame in chain([first], frames):
                held.append(frame)
                self.require_size(rows := rows + len(frame))
                if rows >= end or (FAULT in frame.columns and not self.document.notes.skip_bad):
                    break
            yield self._right_rows(pl.concat(held, how="diagonal").rechunk())
        if used := [f"{field} from {listed(own)}" for field, own in self._used.items() if own]:
            if self.named.get("redeals") and not self._used["redeals"]:
                raise UnreadableError(f"no key is called {quoted(self.named['redeals'])}")
            self.remarks[f"read {'; '.join(used)}"] = 0
        for text, number in self.remarks.items():
            self.document.remark(number, text)

    def _right_rows(self, frame: pl.DataFrame) -> pl.DataFrame:
        found, notes = self.fields_among(*frame.columns), self.document.notes
        texts = {field: _tidy(field, found.get(field, [])) for field in (*_HEADINGS, *found)}
        cells = frame.select(LINE, f"^{FAULT}$", **texts)
        self._clock = self._clock or self._choose_clock(cells, found)
        for field in found.keys() & {*_HEADINGS, *self._clock}:
            self._used[field.split()[0]] |= dict.fromkeys(found[field])
        games = _read_values(cells, [field for field in self._clock if field in found])
        wrong = games.filter(pl.col(FAULT).is_not_null())
        for row in wrong.head(MOST_NOTES).iter_rows(named=True):
            notes.fault(self.document.place(row[LINE]), InputError(self._cause(row)))
        notes.skipped += max(len(wrong) - MOST_NOTES, 0)
        games = games.filter(pl.col(FAULT).is_null())
        self._note_doubts(games)
        attempt = pl.when(pl.col("attempt") != "").then(pl.col("attempt").hash() % 65_535 + 1)
        kept = pl.col("player").hash(), "deal", "day_first", "month_first", attempt
        is_limit = "redeals" in self.named or "redeals_used" in found
        is_limit |= heading_of(found.get("redeals", [""])[0]) in ("redeallimit", "maxredeals")
        return games.select(
            *kept,
            *(
                _plain_numbers(games[own]).cast(pl.Int32, strict=False)
                for own in ("moves", "hints")
            ),
            won="result",
            solution_seen="seen",
            redeals="limit",
            redeals_is_limit=is_limit,
        )

    def _choose_clock(self, cells: pl.DataFrame, found: dict[str, list[str]]) -> tuple[str, ...]:
        """The fields that say when games were played: one, a date and a time of day, or none."""
        filled = {own: cells[own].filter(cells[own] != "") for own in found if _TIME in own}
        samples = {field: texts.head(LOT) for field, texts in filled.items() if len(texts)}
        day = next((own for own in samples if own in _DAYS and times.are_moments(samples[own])), "")
        for field, sample in samples.items():
            if "time" in self.named or times.are_moments(sample, field in _MAY_BE_DURATIONS):
                return (field,)
            if day and sample.str.contains(times.CLOCK_ALONE).all():
                return day, field
            advice = f"write them as {times.EXAMPLE}"
            if times.numbers_in(sample).count():
                advice = "if it does give the games' order, name it with --column time=NAME"
            cause = f"holds no dates that can be read, but {quoted(sample[0], 60)}, and is not used"
            self.remarks[f"the column {quoted(found[field][0])} {cause}: {advice}"] = 0
        return ()

    def _cause(self, row: _Object) -> str:
        field, text = row[FAULT], quoted(row.get(row[FAULT], ""), 60)
        column = f"(in {listed(self._used.get(field, []))}; --column {field}=NAME names another)"
        causes = {
            "player": "the player is missing (--skip-bad leaves such games out)",
            "rounded": "a spreadsheet has rounded the player's id: save that column as text",
            "deal": self.lack,
            "won": f"won must say yes or no, true or false, 1 or 0, not {text} {column}",
            "redeals": f"the limit of redeals must be from 0 to {MAX_REDEALS}, not {text} {column}",
            "solution_seen": f"solution_seen must say yes or no, not {text} {column}",
            "time": f"{text} is not a time such as {times.EXAMPLE}",
        }
        return causes.get(field) or str(field)

    def _note_doubts(self, games: pl.DataFrame) -> None:
        player, time, redeals = map(pl.col, ("player", "time", "redeals"))
        with_zone = pl.when(time.str.ends_with(")") | time.str.ends_with("]")).then(time)
        is_elsewhere = ~with_zone.str.contains(times.KNOWN_ZONE)
        doubts = {
            "all games of {player!r} count as one player's": player.str.contains(_NOBODY),
            "the zone of times such as {time!r} is not known, and counts as UTC": is_elsewhere,
            "a game without a time gets that of the row above": (time == "") & bool(self._clock),
            "{redeals!r} is no limit of redeals, and is not used": redeals.str.starts_with("#"),
        }
        if games.head(1)[LINE].sum() < LOT:  # It is too slow to ask of all of a long log.
            bare = player.str.normalize("NFKC").str.to_lowercase().str.strip_chars_end(".")
            text = "{player!r} is spelled in several ways, and each counts as a player"
            doubts[text] = player != player.last().over(bare)
        for text, holds in doubts.items():
            for row in games.filter(holds).head(1).iter_rows(named=True):
                self.remarks.setdefault(text.format_map(row), row[LINE])


def _tidy(field: str, columns: list[str]) -> pl.Expr:
    text = pl.coalesce(columns).str.strip_chars(_PADDING) if columns else pl.lit("")
    empty = [*NOTHING, *([] if field == "redeals" else _SPREADSHEET_ERRORS)]
    return pl.when(~text.is_in(empty)).then(text).otherwise(pl.lit(""))


def _read_values(cells: pl.DataFrame, clock: list[str]) -> pl.DataFrame:
    """Adds `result`, `limit`, both readings of the time, and the `FAULT` of a wrong row."""
    time = cells[clock[0] if clock else "time"]
    if len(clock) > 1:
        date = time.str.replace(r"[ T]00:00:00(\.0+)?$", "")  # A workbook's dates have a midnight.
        time = (date + " " + cells[clock[1]]).zip_with(date != "", date).str.strip_chars()
    day_first, month_first = times.read_moments(time)
    words = pl.concat([cells["won"], cells["solution_seen"]]).unique()
    bare = _plain_numbers(words).str.to_lowercase().str.replace_all("[ _\ufe0f]", "")
    results = bare.replace_strict(_RESULTS, default=None, return_dtype=pl.Boolean)
    players = _plain_numbers(cells["player"])
    limits = _plain_numbers(cells["redeals"]).cast(pl.UInt8, strict=False)
    cells = cells.with_columns(
        players if players.str.contains(r"^[ -~]*$").all() else players.str.normalize("NFC"),
        pl.when(pl.col("deal").str.contains(r"^[0-9a-fA-F]+$"))
        .then(pl.col("deal").str.to_lowercase())
        .otherwise("deal"),
        seen=pl.col("solution_seen").replace_strict(words, results),
        result=pl.col("won").replace_strict(words, results),
        limit=pl.when(limits <= MAX_REDEALS).then(limits),
        time=time,
        day_first=day_first,
        month_first=month_first,
    )
    faults = {
        "player": pl.col("player") == "",
        "rounded": pl.col("player").str.contains(_ROUNDED),
        "deal": pl.col("deal") == "",
        "won": pl.col("result").is_null(),
        "solution_seen": (pl.col("solution_seen") != "") & pl.col("seen").is_null(),
        "redeals": ~pl.col("redeals").is_in(["", *_SPREADSHEET_ERRORS]) & pl.col("limit").is_null(),
        "time": (pl.col("time") != "") & pl.coalesce("day_first", "month_first").is_null(),
    }
    own = (pl.when(holds).then(pl.lit(name)) for name, holds in faults.items())
    return cells.with_columns(pl.coalesce(f"^{FAULT}$", *own).alias(FAULT))


def _plain_numbers(texts: pl.Series) -> pl.Series:
    """42 for 42.0, as a data frame has it once a value is missing, and for 4.2E+01 and ４２."""
    odd = texts.filter(texts.str.contains(_ODD_NUMBER)).unique()
    if odd.is_empty():
        return texts
    plain = odd.str.normalize("NFKC").str.replace(r"[.,]0*$", "")
    expanded = times.numbers_in(plain).round().cast(pl.Int64, strict=False).cast(pl.String)
    return texts.replace(odd, expanded.zip_with(plain.str.contains("[eE]"), plain).fill_null(odd))


class _Value(NamedTuple):
    """A JSON value: its games if it has any, else a text, a list or a flat object."""

    line: int
    content: Any = None
    games: list[pl.DataFrame] | None = None


class _JsonLog(_Log):
    """A game is an object. Games stand one a line, in lists, or under keys of their own."""

    def frames(self) -> Iterator[pl.DataFrame]:
        # The limit may stand outside the games.
        self.required = [field for field in self.required if field != "redeals"]
        lines = (line for line in self.document.lines if line[1])
        lot = [*islice(lines, LOT)]
        if self.document.format == "json" or len(lot) == 1:  # One line is a minified document.
            yield from self._walked(chain(lot, lines))
            return
        while lot:
            yield from self._by_lines(lot)
            lot = [*islice(lines, LOT)]

    def _by_lines(self, lines: list[Line]) -> Iterator[pl.DataFrame]:
        """Lines that are each one game in strict JSON are read many times faster than others."""
        numbers, texts = zip(*lines, strict=True)
        rows, whole = [], ",".join(texts)
        if max(map(len, texts)) <= MAX_LINE:
            with suppress(ValueError):
                rows = from_json(f"[{whole}]", cache_strings="keys")
        if len(rows) == len(texts) and {*map(type, rows)} == {dict}:
            if "[" in whole or whole.count("{") > len(rows):
                rows = [*map(self._flat, rows)]
            if FAULT not in (frame := self._frame(numbers, rows)).columns:
                return iter([frame])
        halves = lines[: len(lines) // 2], lines[len(lines) // 2 :]
        return chain(*map(self._by_lines, halves)) if lines[1:] else self._walked(lines)

    def _walked(self, lines: Iterable[Line]) -> Iterator[pl.DataFrame]:
        for value in json_values(lines, self.document.format, self._reduce, self.take_prose):
            if isinstance(value, Fault):
                yield frame_of([value.number], {FAULT: [value.cause]})
            else:
                yield from self._frames_of([value])

    def _reduce(self, node: JsonNode[_Value]) -> _Value:
        if not node.opening:
            return _Value(node.line, node.text)
        is_list, frames, rest = node.opening == "[", list[pl.DataFrame](), list[tuple[str, Any]]()
        is_series = wraps = is_list and node.key is None
        while lot := [*islice(node.members, LOT)]:
            fields = [self.needed_among(_row(value.content)) for _, value in lot]
            is_series |= max(map(len, fields)) > 1 if is_list else _are_keyed(fields)
            wraps |= is_series or any(value.games is not None for _, value in lot)
            games = []
            for (key, value), own in zip(lot, fields, strict=True):
                is_game = (is_series and (is_list or own - {"won"})) or (wraps and len(own) > 2)
                if is_game or value.games is not None:
                    games.append(value)
                elif not is_list or len(rest) < LOT:
                    rest.append((key, value.content))
            frames += self._frames_of(games)
        if wraps:
            return _Value(node.line, None, self._wrapped(node.line, frames, dict(rest)))
        return _Value(node.line, [item for _, item in rest] if is_list else self._flat(dict(rest)))

    def _wrapped(self, line: int, frames: list[pl.DataFrame], rest: _Object) -> list[pl.DataFrame]:
        """A limit that stands before or after games holds for each that has none of its own."""
        around = self._flat({key: rest[key] for key in rest if not _COUNTS.search(key)})
        if len(self.needed_among(key for key in rest if isinstance(rest[key], str))) > 2:
            # It is a game itself. What lies in it is more games only if they are whole.
            frames = [frame for frame in frames if FAULT not in frame.columns]
            frames.append(self._frame([line], [self._flat(rest)]))
        self.note_objects([key for key in around if "redeal" in key.lower()])
        for name in self.fields_among(*around).get("redeals", [])[:1]:
            for at, frame in enumerate(frames):
                own = self.fields_among(*frame.columns).get("redeals", [])
                limit = pl.coalesce(*own, pl.lit(around[name]))
                frames[at] = frame.with_columns(limit.alias([*own, name][0]))
        return frames

    def _flat(self, found: _Object) -> _Object:
        """{"deal": {"id": 7}} gives "deal.id", and "id" too unless that is taken."""
        flat, inner = {}, {}
        for key, value in found.items():
            if type(value) is dict:
                inner[key] = self._flat(value)
            elif value != []:
                flat[key.removesuffix(_LIST) + _LIST if type(value) is list else key] = value
        if len(inner) < 2 or not _are_keyed(map(self.needed_among, inner.values())):
            for key, members in inner.items():
                for name, value in members.items():
                    flat.setdefault(f"{key}.{name}", value)
                    flat.setdefault(name, value)
        return flat

    def _frames_of(self, values: list[_Value]) -> Iterator[pl.DataFrame]:
        for are_rows, run in groupby(values, key=lambda value: value.games is None):
            lines, contents, held = zip(*run, strict=True)
            yield from [self._frame(lines, [*map(_row, contents)])] if are_rows else chain(*held)

    def _frame(self, numbers: Sequence[int], rows: list[_Object]) -> pl.DataFrame:
        shapes, names, causes = [*map(tuple, rows)], dict[str, int](), {}
        for shape, row in dict(zip(shapes, rows, strict=True)).items():
            # An object without any field may wrap games whose own names the user needs to hear.
            items = [_row(value[0]) for value in row.values() if type(value) is list]
            if any(len(self.needed_among(item)) > 2 for item in items):
                causes[shape] = "it holds more games"  # So its line is walked, which reads them.
            unknown = (item for item in items if item and len(self.needed_among(item)) < 2)
            shown = row if self.needed_among(shape) else next(unknown, row)
            try:
                names |= self.columns([*shown], [*map(str, shown.values())])
            except UnreadableError as error:
                causes[shape] = str(error)
        columns = {name: [row.get(name) for row in rows] for name in names}
        return frame_of(numbers, columns | ({FAULT: [*map(causes.get, shapes)]} if causes else {}))


def _row(content: object) -> _Object:
    return content if isinstance(content, dict) else {}


def _are_keyed(members: Iterable[set[str]]) -> bool:
    """Whether an object's members, which hold these fields, are games and not parts of one."""
    return sum(own >= {"deal", "won"} for own in members) > 1
