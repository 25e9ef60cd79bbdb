"""Deals in text without columns, and what the lines around them say."""

import re
from collections.abc import Iterable, Iterator

from crescent_core.errors import quoted
from pipeline._input.headings import columns_headed, heading_of
from pipeline._input.limits import MAX_TITLE_LINES
from pipeline._input.lines import Line
from pipeline._input.notes import Fault, Remark

from .card_labels import PILE_WORDS, is_pile_header
from .entries import HEADINGS, Entry, Finding, is_known_heading, unused_prose
from .grids import Grid
from .text_blocks import Stated, Words, split_blocks

_COLUMN_WORD = re.compile(rf"({PILE_WORDS}|row|card|bottom|top)s?\d*|[a-z]\d?")


def read_plain_text(lines: Iterable[Line]) -> Iterator[Finding]:
    page = _Page()
    for block in split_blocks(lines):
        match block:
            case Remark():
                yield block
            case Words():
                yield from page.take_words(block)
            case Stated():
                yield from page.take_field(block)
            case _:
                yield from page.take_deal(block)
    yield from page.close(are_titles=False)


def title_remarks(number: int, text: str) -> Iterator[Remark]:
    yield Remark(number, f"{quoted(text)} is taken for a title")
    yield from unused_prose(number, text, "a title")


def _is_heading(cell: str) -> bool:
    return is_known_heading(cell) or bool(_COLUMN_WORD.fullmatch(heading_of(cell)))


class _Page:
    """Words name the grid below them. Others are a title above the first deal, else a mistake."""

    def __init__(self) -> None:
        self._words: list[Words] = []
        self._at_top = True
        self._header = ""
        # A deal waits here for the moves and the limit that may follow it.
        self._last: Entry | Fault | None = None
        self._limit_above = ""

    def take_words(self, words: Words) -> Iterator[Finding]:
        cells = [cell for cell in re.split(r"[,;|\t]", words.text) if cell.strip()]
        if is_pile_header(words.text):
            self._header = " ".join(re.findall(r"\d+", words.text))
        elif all(map(_is_heading, cells)) and (len(cells) > 1 or len(words.text.strip()) > 2):
            if columns_headed(HEADINGS["board"], cells) and not words.text.rstrip().endswith(":"):
                yield from self.close(self._at_top)
                self._at_top = False
        else:
            self._words.append(words)
            if len(self._words) > MAX_TITLE_LINES:
                yield from self.close(are_titles=False)
                self._at_top = False

    def take_field(self, stated: Stated) -> Iterator[Finding]:
        """A file that starts with a limit has each above its deals; any other has them below."""
        if stated.field == "redeals" and (self._limit_above or self._last is None):
            self._limit_above = stated.value
        elif isinstance(self._last, Entry) and stated.field == "moves":
            own = Entry(0, "")
            own.fill({"moves": stated.value})
            self._last.moves = f"{self._last.moves} {own.moves}".strip()
        elif isinstance(self._last, Entry):
            earlier = self._last.redeals
            self._last.redeals = f"{earlier} or {stated.value}" if earlier else stated.value
            yield Remark(
                stated.number, "a line of redeals is taken for the limit of the deal above"
            )
        elif self._last is None:
            yield Fault(stated.number, "moves must stand below the board that they were played on")

    def take_deal(self, block: Entry | Grid | Fault) -> Iterator[Finding]:
        above = self._words[-1].text.strip(" \t,;:") if self._words else ""
        takes_name = isinstance(block, Grid) or (
            isinstance(block, Entry) and not block.name and above.startswith("#")
        )
        name = above if takes_name else ""
        if name:
            self._words.pop()
        yield from self.close(self._at_top)
        deal = block.finding(name, self._header) if isinstance(block, Grid) else block
        if isinstance(deal, Entry):
            deal.name, deal.redeals = deal.name or name, self._limit_above
            if deal.name:
                yield from unused_prose(deal.number, deal.name, "a name")
        self._last, self._at_top = deal, False

    def close(self, are_titles: bool) -> Iterator[Finding]:
        if self._last:
            yield self._last
        for number, text in self._words:
            if are_titles:
                yield from title_remarks(number, text)
            elif text.lstrip().startswith("#") and "/" not in text:
                yield Remark(number, f"{quoted(text)} labels no board, and is taken for a comment")
            else:
                yield Entry(number, text)
        self._last, self._words = None, []
