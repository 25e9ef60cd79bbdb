"""Deals in text without columns: boards, grids, and what the lines around them say."""

import re
from collections.abc import Iterator
from statistics import median_high

from crescent_core.cards import DEALT, PILE_SIZE, PILES
from crescent_core.errors import BoardError, quoted

from . import cards, entries
from .cards import count_cards, numbered, split_label
from .documents import COMMENT, Document, comments_apart
from .entries import FIELDS, Entry, Finding, note_prose
from .limits import MAX_TITLE_LINES
from .notes import Fault, Line
from .tables import ROW_COUNT, heading_of, is_blank

_COMMENT_OPENERS = re.compile(r"(?<=\s)(#\s|//|/\*|<!--)")
_PILE_HEADING = re.compile(rf"\s*(?:{cards.PILE_WORDS}) ?#?\d\d?\W*", re.IGNORECASE)
_COLUMN_WORD = re.compile(rf"({cards.PILE_WORDS}|row|card|bottom|top)s?\d*|[a-z]\d?")
_MOST_CARDS_OF_A_ROW = PILES + 4
_MOST_SLASHES_OF_A_TITLE = 4


class _Grid(list[tuple[int, str, str, int]]):
    """A board over several lines, each with its number, label, text and count of cards."""

    @property
    def noun(self) -> str:
        """Most lines tell whether each is a pile, a row across the piles or a part of a deck."""
        if abs(self._width - PILES) <= 1:
            return "row"
        return "pile" if abs(self._width - PILE_SIZE) <= 1 else "deck"

    @property
    def height(self) -> int:
        return {"row": PILE_SIZE, "pile": PILES}.get(self.noun) or -(-DEALT // self._width)

    @property
    def _width(self) -> int:
        return max(median_high(count for *_, count in self), 1)

    def may_go_on_with(self, other: "_Grid") -> bool:
        """Across empty lines, but never so that a short grid eats into the next one."""
        return other.noun == self.noun and len(self) + len(other) <= self.height

    def finding(self, name: str, header: str) -> Finding:
        numbers, labels, texts, counts = zip(*self, strict=True)
        first, noun = numbers[0], self.noun
        if noun == "deck" and len(set(counts[:-1])) == 1:
            return Entry(first, " ".join(texts).replace("/", " "), name)
        if noun == "deck" or len(self) < self.height:
            wanted = f"{PILE_SIZE} rows" if noun == "row" else f"{PILES} piles, joined by '/' or"
            return Fault(first, f"a board has {wanted} each on a line; this one has {len(self)}")
        for place, text in enumerate(texts):
            try:
                cards.read_line(text.replace("/", " "), noun, place + 1)
            except BoardError as error:
                return Fault(numbers[place], str(error))
        if not any(labels[1:]) and not labels[0].isdigit():
            name = name or labels[0]
        lines = [header] if noun == "row" else []
        return Entry(first, "\n".join([*lines, *map(numbered, labels, texts)]), name)


def read_text(document: Document) -> Iterator[Finding]:
    page, heading = _Page(document), ""
    for number, line in comments_apart(document.lines, _COMMENT_OPENERS):
        if COMMENT.match(line):
            note_prose(document, number, line)
        elif not heading and _PILE_HEADING.fullmatch(line):
            heading = f"{line.strip()}: "  # `Pile 3` labels the next line that is not empty.
        else:
            text, heading = (heading + line, "") if line.strip() else (line, heading)
            page.take_line(number, text)
            yield from page.found
            page.found.clear()
    page.end_grids()
    page.close(are_titles=False)
    yield from page.found


class _Page:
    """Words name the grid below them. Others are a title above the first deal, else a mistake."""

    def __init__(self, document: Document) -> None:
        self.found: list[Finding] = []
        self._document = document
        self._words: list[Line] = []
        self._at_top = True
        self._header = self._limit_above = ""
        # The lines of cards since the last empty one, and those above that they may continue.
        self._grid, self._grid_above = _Grid(), _Grid()
        # A deal waits here for the moves and the limit that may follow it.
        self._last: Finding | None = None

    def take_line(self, number: int, text: str) -> None:
        is_board, (label, rest) = cards.looks_like_board(text), split_label(text)
        count = 0 if is_board else count_cards(rest)
        has_piles = count and "/" in rest.strip().strip("/")
        has_slashes = rest.count("/") > _MOST_SLASHES_OF_A_TITLE
        if text.count("/") < PILES - 1 and cards.is_foundations(text):
            if fault := cards.foundations_fault(text):
                self._end_grid_above()
                self._take_deal(Fault(number, fault))
        elif is_blank(text):
            self._end_grid()
        elif not is_board and (stated := entries.stated_field(text)):
            self._take_field(number, *stated)
        elif not is_board and cards.looks_like_moves(text):
            self._take_field(number, "moves", text)
        elif is_board or has_piles or has_slashes or count > _MOST_CARDS_OF_A_ROW:
            self.end_grids()
            self._take_deal(Entry(number, rest, "" if heading_of(label) in FIELDS else label))
        # Words in the middle of a grid are a mistyped pile, not the heading of the next grid.
        elif count or self._grid:
            self._grid.append((number, label, rest, count))
            if len(self._grid) >= self._grid.height:
                self._end_grid()
        else:
            self._take_words(number, text)

    def end_grids(self) -> None:
        self._end_grid()
        self._end_grid_above()

    def _end_grid(self) -> None:
        if self._grid and self._grid_above and not self._grid_above.may_go_on_with(self._grid):
            self._end_grid_above()
        self._grid_above += self._grid
        self._grid.clear()

    def _end_grid_above(self) -> None:
        if self._grid_above:
            self._take_deal(self._grid_above)
            self._grid_above.clear()

    def _take_words(self, number: int, text: str) -> None:
        self.end_grids()
        cells = [heading_of(cell) for cell in re.split(r"[,;|\t]", text) if cell.strip()]
        are_headings = all(cell in FIELDS or _COLUMN_WORD.fullmatch(cell) for cell in cells)
        if cards.is_pile_header(text):
            self._header = " ".join(re.findall(r"\d+", text))
        elif are_headings and (len(cells) > 1 or len(text.strip()) > 2):
            if "board" in map(FIELDS.get, cells) and not text.rstrip().endswith(":"):
                self.close(self._at_top)
        else:
            self._words.append((number, text))
            if len(self._words) > MAX_TITLE_LINES:
                self.close(are_titles=False)

    def _take_field(self, number: int, field: str, value: str) -> None:
        """A file that starts with a limit has each above its deals; any other has them below."""
        self.end_grids()
        last = self._last
        if field == "redeals" and (self._limit_above or last is None):
            self._limit_above = value
        elif isinstance(last, Entry) and field == "moves":
            last.moves = f"{last.moves} {entries.saved_moves({'moves': value})}".strip()
        elif isinstance(last, Entry):
            last.redeals = f"{last.redeals} or {value}" if last.redeals else value
            self._document.remark(number, "this line is taken for the limit of the deal above")
        elif last is None:
            cause = "moves must stand below the board that they were played on"
            self.found.append(Fault(number, cause))

    def _take_deal(self, block: Finding | _Grid) -> None:
        above = self._words[-1][1].strip(" \t,;:") if self._words else ""
        is_labelled = isinstance(block, Entry) and not block.name and above.startswith("#")
        if name := above if is_labelled or isinstance(block, _Grid) else "":
            self._words.pop()
        self.close(self._at_top)
        self._last = deal = block.finding(name, self._header) if isinstance(block, _Grid) else block
        if isinstance(deal, Entry):
            deal.name, deal.redeals = deal.name or name, self._limit_above
            if deal.name:
                note_prose(self._document, deal.number, deal.name, "a name")

    def close(self, are_titles: bool) -> None:
        if self._last:
            self.found.append(self._last)
        for number, text in self._words:
            if are_titles:
                entries.note_title(self._document, number, text)
            elif text.lstrip().startswith("#") and "/" not in text:
                cause = f"{quoted(text)} labels no board, and is taken for a comment"
                self._document.remark(number, cause)
            elif not ROW_COUNT.fullmatch(text):
                self.found.append(Entry(number, text))
        self._last, self._words, self._at_top = None, [], False
