"""Finds the deals of an input, in whatever form it has them, and checks them."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from crescent_core.cards import PILE_SIZE, PILES
from crescent_core.errors import InputError, quoted
from crescent_core.rules import DEFAULT_REDEALS
from pipeline._grading.levels import PACKS

from . import cards, entries
from .cards import USUAL_ORDER, CardOrder, count_cards, looks_like_board, split_label
from .documents import COMMENT, Document, input_name, open_documents
from .entries import FIELDS, HEADINGS, Entry, Finding, is_like_limit, level_named
from .json_deals import read_json
from .limits import MAX_DEALS_READ, MAX_NAME, MAX_TITLE_LINES
from .notes import Fault, Line, Notes, UnreadableError, listed
from .references import Reference, is_reference, read_redeals, read_reference
from .tables import FAULT, LINE, Header, Row, Table, heading_of, is_blank
from .text_deals import read_text

_FOUND_TABLE = re.compile(r"(step +)?id +pack +position +level +difficulty +solution_moves ")
_REFERENCE_HEADINGS = ("id", "deal", "dealid", "place", "link")
_PILE_HEADING = re.compile(rf"(?:{cards.PILE_WORDS}|[pt#])?\d\d?")
# The apostrophe that our CSV export puts inside a name, where a formula might start.
_INNER_GUARD = re.compile(r"""(?<=[;|\t\r\n])'(?=[ "']*[-=+@])""")
# Besides the known headings, a database's columns that tell our own answers or deserve a note.
_TELLING = re.compile("board|move|^(player|cardsleft|verdict|hint)$")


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
    order: CardOrder = USUAL_ORDER,
    resolve: Resolve | None = None,
) -> Reading:
    """Every deal of a file, of a folder that we wrote, or of standard input for `-`.

    All of it is checked before anything is returned, so that no caller acts on half an input.
    """
    deals: list[Deal] = []
    notes = Notes(skip_bad)

    def checked(entry: Finding, place: str, sheet: str) -> Deal:
        if isinstance(entry, Fault):
            raise InputError(entry.cause)
        board, assumed = cards.arrange_board(_board_text(entry.board), order)
        if assumed:
            notes.remark(place, assumed)
        if entry.moves and not need_moves:
            notes.remark(place, "the saved game's moves are not used here")
        name = _name(entry.name) or _name(entry.alias)
        claim = entry.level
        level = level_named(claim or sheet) if need_level else None
        if need_level and not level:
            own = f"{quoted(claim)} is not a level" if claim else "the deal has no level"
            raise InputError(f"{own}: a level column must say easy, medium, hard or any")
        moves = cards.read_moves(entry.moves) if need_moves and entry.moves else ""
        return Deal(board, place, name, level, read_redeals(entry.redeals.strip()), moves)

    for document in chain.from_iterable(open_documents(one, notes) for one in _files(file, notes)):
        with document.placed_errors():
            for found in _findings(document, resolve):
                if isinstance(found, Deal):
                    deals.append(found)
                    continue
                place = document.place(found.number)
                try:
                    deals.append(checked(found, place, document.sheet))
                except InputError as error:
                    notes.fault(place, error)
                if len(deals) + notes.skipped > MAX_DEALS_READ:
                    raise InputError(f"{place}: an input may hold at most {MAX_DEALS_READ:,} deals")
    if not deals:
        raise InputError("\n".join([f"{input_name(file)} holds no deals", *notes.lines()]))
    return Reading(deals, notes.skipped, notes.lines())


def _files(file: str | Path, notes: Notes) -> list[str | Path]:
    """The file; or the chunks of a web export, its collections last; or a data folder's packs."""
    folder, files = Path(file), list[str | Path]()
    with Document(input_name(file), notes).placed_errors():
        if str(file) == "-" or not folder.is_dir():
            return [file]
        exported = folder / "data" / "packs"
        for pack in (*PACKS, *sorted({path.name for path in exported.glob("*/")} - set(PACKS))):
            chunks = (exported / pack).glob("*.json")
            files += sorted(chunks, key=lambda chunk: (len(chunk.name), chunk.name))
            if pack in PACKS:
                files += [*folder.glob(f"packs/{pack}.parquet"), *folder.glob(f"{pack}.parquet")]
        if not files:
            raise UnreadableError("this is neither a data folder nor a web export: name a file")
    return files


def _findings(document: Document, resolve: Resolve | None = None) -> Iterator[Finding | Deal]:
    if document.format in ("json", "json lines"):
        return read_json(document)
    if document.format == "text" and resolve:
        return _in_references(document, resolve)
    if document.format == "sheet" and not _holds_cards(document):
        return iter(())
    table = _DealTable(document)
    is_table = table.header or document.format in ("parquet", "sqlite")
    return table.findings() if is_table else read_text(document)


def _has_cards(text: str) -> bool:
    cells = [text, split_label(text)[1], *re.split("[\t,;|]", text)]
    return looks_like_board(text) or max(map(count_cards, cells)) > (0 if len(text) < 4 else 2)


def _holds_cards(sheet: Document) -> bool:
    """A sheet without cards holds notes."""
    sheet.lines = iter(lines := list(sheet.lines))
    if any(_has_cards(text) for _, text in lines):
        return True
    sheet.remark(0, "passed over, as it holds no cards")
    for line in lines:
        entries.note_prose(sheet, *line, "a note")
    return False


def _in_references(document: Document, resolve: Resolve) -> Iterator[Finding | Deal]:
    """A text without cards may list references, one a line or in a column with its heading."""
    seen: list[Line] = []
    asked: dict[int, Reference | InputError] = {}
    columns, titles, others = list[int](), list[Line](), list[Line]()
    for number, line in document.lines:
        seen.append((number, line))
        text = line.strip().strip('",;\t')  # As a spreadsheet saves one column.
        if number == 1 and _FOUND_TABLE.match(text) and "board" not in text:
            raise InputError(f"{document.name} is a table for people: make it again with --json")
        if number > MAX_DEALS_READ:
            raise UnreadableError(f"a list may have at most {MAX_DEALS_READ:,} lines", number)
        cells = next(csv.reader([re.sub("[;\t]", ",", line)], skipinitialspace=True))
        is_row = bool(columns and cells[1:])
        texts = [cells[at] for at in columns if at < len(cells)] if is_row else [text]
        found = next(filter(is_reference, texts), "")
        headings = _headings(cells)
        headed = [at for at, name in enumerate(headings) if name in _REFERENCE_HEADINGS]
        # Where a row has both an id and a board, the board counts.
        if found and not (is_row and _has_cards(line.replace(found, ""))):
            try:
                asked[number] = read_reference(found)
            except InputError as error:
                asked[number] = error
        elif not text or COMMENT.match(text):
            continue
        elif _has_cards(text) or "board" in headings or len(others) > MAX_TITLE_LINES:
            asked.clear()  # Beside boards, a line such as `Hard 3` is a name.
            break
        elif headed and not asked:
            columns, titles, others = headed, others, []
        elif not headed or headed != columns:
            others.append((number, text))
    if not asked:
        yield from _findings(replace(document, lines=chain(seen, document.lines)))
        return
    for title in titles:
        entries.note_title(document, *title)
    yield from (Fault(at, f"{quoted(text)} is no id, place or link") for at, text in others)
    deals = iter(resolve([each for each in asked.values() if isinstance(each, Reference)]))
    for number, each in asked.items():
        deal = next(deals) if isinstance(each, Reference) else each
        place = document.place(number)
        yield replace(deal, place=place) if isinstance(deal, Deal) else Fault(number, str(deal))


class _DealTable(Table):
    """A frame's columns are called by their headings, or `board N HEADING` or `pile N HEADING`."""

    noun, lack, most_rows, comment = "deals", "the board is empty", MAX_DEALS_READ, COMMENT
    holds = staticmethod(looks_like_board)
    _limit_above = ""

    def take_prose(self, number: int, text: str) -> None:
        field, value = entries.stated_field(text) or ("", "")
        if COMMENT.match(text):
            entries.note_prose(self.document, number, text)
        elif field == "redeals" and not looks_like_board(text):
            self._limit_above = value
        elif self.header and self.header.is_written:
            entries.note_prose(self.document, number, text, "a title")
        elif not is_blank(text):
            entries.note_title(self.document, number, text)

    def headers(self, rows: Iterator[Row], separator: str) -> list[Header]:
        """Among the rows above the first board."""
        above: list[Row] = []
        for number, sample in rows:
            if any(map(looks_like_board, sample)):
                break
            if above and _pile_columns(above[-1][1], sample):
                return [Header(separator, *above[-1], sample)]
            above.append((number, sample))
        else:
            sample, texts = [], (split_label(separator.join(cells))[1] for _, cells in above)
            if sum(count_cards(text) >= PILE_SIZE for text in texts) >= PILE_SIZE:
                return []  # A grid.
        found = [Header(separator, *row, sample) for row in above if _is_header(row[1], sample)]
        if found or not (names := _bare_names(sample)):
            return found
        # Without a header, the table starts at its first row with cards, be they a board or not.
        starts = (at for at, cells in above if max(map(count_cards, cells)) >= PILE_SIZE)
        return [Header(separator, next(starts, number) - 1, names, sample, is_written=False)]

    def fitness(self, header: Header) -> tuple[int, ...]:
        kind, _, heading = next(iter(self.columns(header.names, header.sample))).split(" ")
        known = sum(heading in FIELDS for heading in _headings(header.names))
        return kind == "pile" or heading in HEADINGS["board"], header.is_written, known

    def columns(self, names: list[str], sample: list[str]) -> dict[str, int]:
        headings, piles = _headings(names), _pile_columns(names, sample)
        if not (places := piles or _board_columns(headings, sample)):
            raise UnreadableError(f"no column is called board; there are {listed(names)}")
        columns = {f"{'pile' if piles else 'board'} {at} {headings[at]}": at for at in places}
        for at, own in enumerate(headings):
            is_read = sample or own in FIELDS or is_like_limit(own) or _TELLING.search(own)
            if is_read and at not in places:
                columns[own if own and own not in columns else f"column {at + 1}"] = at
        return columns

    def findings(self) -> Iterator[Finding]:
        for frame in self.frames():
            # Our CSV export puts an apostrophe before a name that a spreadsheet would change.
            guard = "'" if self.header and "hintversion" in frame.columns else ""
            own = {name: name.split(" ")[2] for name in frame.columns if name.count(" ") == 2}
            for row in (frame := frame.fill_null("")).iter_rows(named=True):
                number, fault = row.pop(LINE), row.pop(FAULT, "")
                boards = [(heading, row.pop(name)) for name, heading in own.items()]
                if next(iter(own)).startswith("pile"):
                    boards = [("", "\n".join(cards.numbered(*pile) for pile in boards))]
                cells = {key: row[key].removeprefix(guard) for key in row if row[key] != "\\N"}
                if guard:
                    cells = {key: _INNER_GUARD.sub("", cell) for key, cell in cells.items()}
                entries.note_cells(self.document, number, cells)
                for heading, board in [one for one in boards if one[1].strip()] or boards[:1]:
                    (entry := Entry(number, board)).fill(cells)
                    entry.level = entry.level or level_named(heading) or ""
                    entry.redeals = entry.redeals or self._limit_above
                    yield Fault(number, fault) if fault else entry
            if not (self._limit_above or set(frame.columns) & set(HEADINGS["redeals"])):
                self._note_digits(frame[LINE][0], frame.drop(LINE).to_dict(as_series=False))

    def _note_digits(self, number: int, columns: dict[str, list[str]]) -> None:
        """A column of digits that do not number the rows may be the limit, under any name."""
        # Without a header, a cell after the board is the deal's name only for want of another.
        is_guess = self.header and not self.header.is_written and self.header.names[0] == "board"
        for name, texts in columns.items():
            is_unknown = name not in FIELDS and name not in entries.OUR_HEADINGS
            if (is_unknown and not is_like_limit(name)) or (is_guess and name == "name"):
                digits = " ".join(texts).split()
                is_numbering = len(digits) > 1 and "".join(digits) in "0123456789"
                if {*digits} <= {*"0123456789"} and {*digits} - {*"01"} and not is_numbering:
                    self.document.remark(number, f"{name!r} {entries.NO_LIMIT}")


def _headings(names: list[str]) -> list[str]:
    return [heading_of(name.lstrip("# ") or name) for name in names]


def _is_header(names: list[str], sample: list[str]) -> bool:
    headings = _headings(names)
    is_known = bool(FIELDS.keys() & headings) or all(map(level_named, names))
    return is_known and sum(map(bool, headings)) > 1 and bool(_board_columns(headings, sample))


def _board_columns(headings: list[str], sample: list[str]) -> list[int]:
    """`cards` may head a count, so only `board` is trusted over the cells."""
    if "board" in headings:
        return [at for at, heading in enumerate(headings) if heading == "board"]
    named = [headings.index(name) for name in HEADINGS["board"] if name in headings]
    holding = [at for at, cell in enumerate(sample[: len(headings)]) if looks_like_board(cell)]
    if any(level_named(headings[at]) for at in holding):
        return [at for at, heading in enumerate(headings) if at in holding or level_named(heading)]
    return [at for at in named if at in holding][:1] or holding or named[:1]


def _pile_columns(names: list[str], sample: list[str]) -> list[int]:
    piles = [at for at, name in enumerate(names) if _PILE_HEADING.fullmatch(heading_of(name))]
    are_piles = len(piles) == PILES and sum(count_cards(cell) > 2 for cell in sample) >= PILES // 2
    return piles if are_piles else []


def _bare_names(cells: list[str]) -> list[str]:
    """Without a header, a level and moves show by themselves. The first other cell is the name."""
    board = next((at for at, cell in enumerate(cells) if looks_like_board(cell)), 0)
    others = [at for at, cell in enumerate(cells) if at != board and cell.strip()]
    has_more_cards = any(count_cards(cells[at]) > 1 for at in others)
    if not others or has_more_cards or split_label(cells[board])[0]:
        return []
    names = ["board" if at == board else "" for at in range(len(cells) + 1)]
    for at in others:
        cell = cells[at]
        name = "level" if level_named(cell) else "moves" if cards.looks_like_moves(cell) else "name"
        names[at] = "" if name in names else name
    return names


def _board_text(text: str) -> str:
    """A table's cell may spell its piles or cards as JSON objects."""
    if '{"' in text:
        with suppress(UnreadableError):
            found = read_json(Document("", Notes(skip_bad=True), "json", iter([(1, text)])))
            boards = [entry.board for entry in found if isinstance(entry, Entry)]
            return boards[0] if len(boards) == 1 else text
    return text


def _name(text: str) -> str | None:
    if len(text) > MAX_NAME:
        raise InputError(f"a name may have at most {MAX_NAME:,} characters")
    # Fixed-width exports pad with NUL, and JSON can spell half a character that no file can store.
    whole = re.sub("[\ud800-\udfff]", "\ufffd", text.replace("\0", ""))
    return unicodedata.normalize("NFC", whole).strip() or None
