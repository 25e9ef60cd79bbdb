"""Finds the deals of an input, in whatever form it has them, and checks them."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from crescent_core.cards import PILES
from crescent_core.errors import InputError, quoted
from crescent_core.rules import DEFAULT_REDEALS
from pipeline._grading.levels import ANY, PACKS

from . import cards
from .csv_tables import Header, csv_rows, find_header
from .databases import DATABASES
from .documents import input_name
from .json_boards import parse_with_boards
from .json_tables import document_rows, json_rows
from .limits import MAX_NAME
from .notes import Notes, listed
from .references import Reference, is_reference, pack_named, read_redeals, read_reference
from .tables import (
    LIKE_LIMIT,
    LIMIT_HEADINGS,
    NOTHING,
    Cells,
    Frame,
    Row,
    Table,
    columns_called,
    heading_of,
    text_of,
)
from .text_deals import stated_field, text_rows

_FIELDS = {
    "board": "board расклад layout piles tableau cards карты раздача",
    "name": "name название имя dealname title id dealid number номер no # deal game key",
    "level": "level уровень claimedlevel claimed",
    "maybe level": "pack difficulty сложность",
    "redeals": LIMIT_HEADINGS,
    "moves": "moves ходы",
    "maybe moves": "history movehistory movelist movesplayed played after",
    "reference": "id deal dealid place link",
    # A table may have a column for each level or each pile.
    "one of several": "easy medium hard лёгкий легкий средний сложный "
    "15 pile15 p15 t15 col15 column15 stack15 tableau15 стопка15 колонка15",
    # These tell the answers and exports of our own commands.
    "ours": "player cardsleft verdict hint illegal collection",
}
_KNOWN = " ".join(_FIELDS.values())
_BARE_REFERENCES = Header(0, "", "\t", ["id"])
_PILE_HEADING = re.compile(rf"(?:{cards.PILE_WORDS}|[pt#])?\d\d?")
# A JSON key that says what kind of thing it holds, and not which one.
_KEY_THAT_IS_NO_NAME = re.compile(
    rf"(?i)({cards.PILE_WORDS}|deck|board|card|layout|расклад|карт)[sы]?$"
    "|^(deals?|game|start|state|position|data|раздача"
    "|easy|medium|hard|any|л[её]гкий|средний|сложный)$"
)
# The header of a table that our own commands print.
_TABLE_FOR_PEOPLE = re.compile(r"(step +)?id  +pack +(?!.*board)")
_COUNT = re.compile(r"(?i)\s*([-+]?[\d.,]*+( \d{3})*(e[-+]?\d+)?|true|false)\s*")
# Any number but the usual 4. "Won after 2 redeals" tells of a game, and not of its rules.
_LIMIT_IN_PROSE = re.compile(
    r"""(?isx) (?= .* (redeal|пересда) ) .*?  # The look ahead is only for speed.
    ( (?<!after\ ) \b[0-35-9] \W{0,3} (redeal|пересда)
    | (redeal|пересда) [^\d,;.]{0,15} [0-35-9]\b )"""
)
# As Café becomes Cafй: a Russian letter beside a Latin one, in a name with no Russian word.
_WESTERN_AS_RUSSIAN = re.compile("(?is)(?!.*[а-яё]{3}).*([a-z][Ѐ-ӿ]|[Ѐ-ӿ][a-z])")
# Our CSV export puts an apostrophe where a spreadsheet would see a formula or a number.
APOSTROPHE = re.compile(r"""^'|(?<=[;|\t\r\n])'(?=[ "']*[-=+@])""")


@dataclass(frozen=True, slots=True)
class Deal:
    """`board` and a saved game's `moves` are in strict notation. The file gave the rest."""

    board: str
    place: str
    name: str | None = None
    level: str | None = None
    redeals: int | None = None
    moves: str = ""

    @property
    def redeal_limit(self) -> int:
        return DEFAULT_REDEALS if self.redeals is None else self.redeals


Resolve = Callable[[list[Reference]], list[Deal | InputError]]
"""Gives the deal that each reference means, or why there is none."""


class Reading(NamedTuple):
    """`notes` tell of what was assumed, passed over or skipped."""

    deals: list[Deal]
    skipped: int
    notes: list[str]


def read_deals(
    file: str | Path,
    *,
    skip_bad: bool = False,
    need_level: bool = False,
    need_moves: bool = False,
    need_redeals: bool = True,
    order: cards.CardOrder = cards.USUAL_ORDER,
    resolve: Resolve | None = None,
) -> Reading:
    """Every deal of a file, of a folder that we wrote, or of standard input for `-`.

    All of it is checked before anything is returned, so that no caller acts on half an input.
    Without `need_redeals` the caller has a limit of its own, so a doubtful one is no fault.
    """
    notes = Notes(skip_bad)
    deals: list[Deal] = []
    asked: list[tuple[str, Reference]] = []

    def take(table: _DealTable, place: str, column: str, cells: Cells) -> None:
        if table.lists_references:
            asked.append((place, _reference(cells[column])))
            return
        board, assumed = cards.arrange_board(cells[column], order)
        if assumed:
            notes.remark(place, assumed)
        moves = _saved_moves(cells)
        if moves and not need_moves:
            notes.remark(place, "the saved game's moves are not used here")
        is_our_csv = "hint_version" in cells and table.format in ("text", "sheet")
        name = _name(cells, column, is_our_csv)
        if name and table.encoding == "cp1251" and _WESTERN_AS_RUSSIAN.match(name):
            cause = f"{quoted(name)} seems to be a Western name, read as Windows-1251"
            raise InputError(f"{cause}: save the file as UTF-8")
        level = _claimed_level(cells, column, table.sheet) if need_level else None
        redeals = table.limit(cells, need_redeals)
        moves = cards.read_moves(moves) if need_moves else ""
        deals.append(Deal(board, place, name, level, redeals, moves))

    for path in _files(file):
        with _DealTable(input_name(path), notes).opened() as tables:
            for table in tables:
                for number, row in table.rows(bool(resolve)):
                    cells = {name: text_of(cell) for name, cell in row.items()}
                    place = table.place(number)
                    for column in table.deal_columns(number, cells):
                        with notes.placed(place):
                            take(table, place, column, cells)
    if asked and resolve:
        places, references = zip(*asked, strict=True)
        for place, found in zip(places, resolve([*references]), strict=True):
            with notes.placed(place):
                if isinstance(found, InputError):
                    raise found
                deals.append(replace(found, place=place))
    if not deals:
        raise InputError("\n".join([f"{input_name(file)} holds no deals", *notes.lines()]))
    return Reading(deals, notes.skipped, notes.lines())


def _files(file: str | Path) -> list[str | Path]:
    """The file; or the chunks of a web export, its collections last; or a data folder's packs."""
    folder, files = Path(file), list[str | Path]()
    if str(file) == "-" or not os.path.isdir(file):  # noqa: PTH112 (a long name is no error)
        return [file]
    exported = folder / "data" / "packs"
    for pack in (*PACKS, *sorted({path.name for path in exported.glob("*/")} - set(PACKS))):
        chunks = (exported / pack).glob("*.json")
        files += sorted(chunks, key=lambda chunk: (len(chunk.name), chunk.name))
        if pack in PACKS:
            files += [*folder.glob(f"packs/{pack}.parquet"), *folder.glob(f"{pack}.parquet")]
    if not files:
        raise InputError(f"{file}: this is neither a data folder nor a web export: name a file")
    return files


class _DealTable(Table):
    noun = "deals"
    fields = _FIELDS
    needed = ("board",)
    # Or the code fence of text that was copied from a chat. `#7` is a label, and `#deal=` a link.
    comment = re.compile(
        r"\s*+(#(?!\d|(deal|board|level|collection)=)|//|```|/\*[^/]*\*/\s*$|<!--[^>]*-->\s*$)"
    )
    other_matters = re.compile(
        "(?i)player|user|author|owner|generator|stat[si]|result|score|solution"
    )
    shared = "name название title level уровень claimed pack difficulty сложность moves"
    lists_references = False
    _limit_above = _limit_in_prose = ""

    def rows(self, may_list_references: bool) -> Iterable[Row]:
        """A text may be a list of references, a table with a header, or boards and grids."""
        if self.format == "JSON":
            return document_rows(self, parse_with_boards)
        if self.format == "JSON Lines":
            return json_rows(self, self.lines, parse_with_boards)
        if self.format in DATABASES:
            return _rows_of(DATABASES[self.format](self))
        header = find_header(self)
        texts = [text for _, text in self.head if not self.comment.match(text)]
        cells = {cell.strip(' "') for text in texts for cell in (text, *re.split("[,;\t|]", text))}
        if any(map(_TABLE_FOR_PEOPLE.match, texts)):
            raise InputError(f"{self.name} is a table for people: make it again with --json")
        # Beside boards, a line such as `Hard 3` is a name. A link may hold a board of its own.
        has_cards = any(cards.has_cards(cell) for cell in cells if "board=" not in cell)
        if not (has_cards or columns_called("board", *header.names)):
            self.lists_references = may_list_references and any(map(is_reference, cells))
            if self.lists_references:
                is_headed = self.columns("reference", header.names)
                return csv_rows(self, header if is_headed else _BARE_REFERENCES, self.lines)
            if self.sheet:
                self.remark(0, "passed over, as it holds no cards")
                return []
        return csv_rows(self, header, self.lines) if _is_table(header, cells) else text_rows(self)

    def is_row(self, cells: Cells) -> bool:
        return bool(columns_called("board", *cells))

    def take_prose(self, number: int, text: str) -> None:
        super().take_prose(number, text)
        # Above a header, `Redeals: 3` states the limit. Any other mention leaves a doubt.
        match stated_field(text):
            case "redeals", limit if not self.comment.match(text):
                self._limit_above = limit
            case _ if _LIMIT_IN_PROSE.match(text):
                self._limit_in_prose = text

    def deal_columns(self, number: int, cells: Cells) -> list[str]:
        """Where a row has its deals. It may have several, under their levels or any names."""
        if self.lists_references:
            named = self.columns("reference", cells)
            return [*(name for name in named if is_reference(cells[name])), *named][:1]
        piles = [name for name in cells if _PILE_HEADING.fullmatch(heading_of(name))]
        if len(piles) == PILES:
            cells["board"] = "\n".join(cards.numbered(name, cells.pop(name)) for name in piles)
        # `cards` may head a count, so only `board` is trusted over what the cells hold.
        named, found = self.columns("board", cells), columns_called("board", *cells)
        if not found:
            found = [
                name
                for name, text in cells.items()
                if _level_named(name) or cards.is_meant_as_board(text)
            ]
            found = [name for name in named if name in found][:1] or found
        # The columns of our own answers, and of inner JSON objects, need no note.
        for name in cells.keys() - found:
            if "solution" not in cells and "." not in name and not columns_called(_KNOWN, name):
                super().take_prose(number, cells[name])
        # A chunk of a web export may have no deals left.
        if not (found or named or cells.get("deals[]") == ""):
            self.fault(number, 'there is no "board" here')
        filled = [name for name in found if cells[name].strip() not in NOTHING]
        return filled or [*found, *named][:1]

    def limit(self, cells: Cells, must_be_sure: bool) -> int | None:
        """A deal without a limit gets the usual one, unless the file may well mean another."""
        limit = _first(cells, LIMIT_HEADINGS) or self._limit_above
        if must_be_sure and not limit:
            columns = filter(LIKE_LIMIT.match, cells)
            doubts = [name for name in columns if _is_unusual_limit(name, cells[name])]
            doubts += filter(_LIMIT_IN_PROSE.match, [self._limit_in_prose, *cells.values()])
            if doubts:
                raise InputError(
                    f"{listed(doubts)} may or may not be this deal's limit. Give --redeals, or "
                    "state it in a column called redeals or in a first line such as `Redeals: 3`"
                )
        return read_redeals(limit)


def _is_unusual_limit(name: str, text: str) -> bool:
    usual = DEFAULT_REDEALS + 1 if re.search("(?i)rounds|passes", name) else DEFAULT_REDEALS
    return bool(re.fullmatch(rf"(?i)(?!{usual}\b)-?\d\d?([.,]0*)?|unlimited", text.strip()))


def _is_table(header: Header, cells: Iterable[str]) -> bool:
    """Else the text is a list of boards or a grid, whose title may look like a header."""
    # One name alone heads a list of boards, and `redeals;3` states their limit.
    _, *others = [*filter(str.strip, header.names)] or [""]
    if re.fullmatch(r"\s*\d?\s*", "".join(others)) or not columns_called(_KNOWN, *header.names):
        return False
    # A grid has no board in any line, but a cell may hold one, behind an open quote.
    has_boards = any(cards.looks_like_board(cell) or cell.count('"') == 1 for cell in cells)
    return has_boards or bool(columns_called("board расклад layout", *header.names))


def _rows_of(frames: Iterable[Frame]) -> Iterator[Row]:
    for numbers, columns in frames:
        for number, *cells in zip(numbers, *columns.values(), strict=True):
            yield number, dict(zip(columns, cells, strict=True))


def _level_named(text: str) -> str | None:
    return pack_named(heading_of(text))


def _reference(text: str) -> Reference:
    text = text.strip(' ",;')  # As a spreadsheet saves one column.
    if not is_reference(text):
        raise InputError(f"{quoted(text)} is no id, place or link")
    return read_reference(text)


def _first(cells: Cells, headings: str, test: Callable[[str], object] = bool) -> str:
    texts = (cells[name].strip() for name in columns_called(headings, *cells))
    return next((text for text in texts if text not in NOTHING and test(text)), "")


def _name(cells: Cells, board_column: str, is_our_csv: bool) -> str | None:
    """The deal's own name or id, else its key in JSON, else the name of what holds it."""
    for name in columns_called(_FIELDS["name"], *cells):
        text = APOSTROPHE.sub("", cells[name]) if is_our_csv else cells[name]
        if len(text) > MAX_NAME:
            raise InputError(f"a name may have at most {MAX_NAME:,} characters")
        # Fixed-width exports pad with NUL, and JSON can spell half a character.
        text = re.sub("[\ud800-\udfff]", "\ufffd", text.replace("\0", "")).strip()
        is_no_name = name.startswith("key") and _KEY_THAT_IS_NO_NAME.search(text)
        if not (text in ("", "\\N") or is_no_name or name == board_column):
            return unicodedata.normalize("NFC", text)
    return None


def _claimed_level(cells: Cells, board_column: str, sheet: str) -> str:
    """In our own files `level` is a grade, and it is the pack that makes the promise.

    Any promises nothing. Medium promises a rate of the whole pack, not of a collection's choice.
    """
    pack = _level_named(_first(cells, "pack"))
    is_chosen = "verdict" in cells and _first(cells, "collection")
    if pack == ANY or (is_chosen and pack in (None, "medium")):
        return ANY
    claim = _first(cells, _FIELDS["level"]) or _first(cells, _FIELDS["maybe level"], _level_named)
    level = _level_named(claim) if claim else _level_named(board_column) or _level_named(sheet)
    if not level:
        cause = f"{quoted(claim)} is not a level" if claim else "the deal has no level"
        raise InputError(f"{cause}: a level column must say easy, medium, hard or any")
    return level


def _saved_moves(cells: Cells) -> str:
    """A number counts the moves, and those in our own answers are no game in progress."""
    moves = _first(cells, _FIELDS["moves"], lambda text: not _COUNT.fullmatch(text))
    if moves and not ("cards_left" in cells and cells.get("player") == "hint"):
        return moves
    headings = _FIELDS["maybe moves"]
    if "verdict" in cells or "hint" in cells:
        headings = headings.removesuffix("after")
    return _first(cells, headings, cards.looks_like_moves)
