"""Boards over several lines: a pile on each, a row across the piles on each, or a wrapped deck."""

from statistics import median_high

from crescent_core.cards import DEALT, PILE_SIZE, PILES
from crescent_core.errors import BoardError
from pipeline._input.card_spellings import count_cards
from pipeline._input.notes import Fault

from .board_layouts import read_line
from .card_labels import numbered, split_label
from .entries import Entry


class Grid:
    """Its lines are added one by one, and most of them tell which kind it is."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self._labels: list[str] = []
        self._texts: list[str] = []
        self._counts: list[int] = []

    def add(self, number: int, line: str) -> None:
        label, text = split_label(line)
        self.numbers.append(number)
        self._labels.append(label)
        self._texts.append(text)
        self._counts.append(count_cards(text))

    @property
    def is_full(self) -> bool:
        return len(self.numbers) >= self._height

    def absorb(self, other: "Grid") -> bool:
        """Join across empty lines, but never so that a short grid eats into the next one."""
        fits = other._noun == self._noun and len(self.numbers + other.numbers) <= self._height
        if fits:
            self.numbers += other.numbers
            self._labels += other._labels
            self._texts += other._texts
            self._counts += other._counts
        return fits

    def finding(self, name: str, header: str) -> Entry | Fault:
        first, noun = self.numbers[0], self._noun
        if noun == "deck" and len(set(self._counts[:-1])) == 1:
            return Entry(first, " ".join(self._texts).replace("/", " "), name)
        if noun == "deck" or not self.is_full:
            wanted = f"{PILE_SIZE} rows" if noun == "row" else f"{PILES} piles, joined by '/' or"
            found = f"this one has {len(self.numbers)}"
            return Fault(first, f"a board has {wanted} each on its own line; {found}")
        for place, (number, text) in enumerate(zip(self.numbers, self._texts, strict=True), 1):
            try:
                read_line(text.replace("/", " "), noun, place)
            except BoardError as error:
                return Fault(number, str(error))
        if self._labels[0] and not any(self._labels[1:]) and not self._labels[0].isdigit():
            name = name or self._labels[0]
        lines = [header] if noun == "row" else []
        return Entry(first, "\n".join([*lines, *map(numbered, self._labels, self._texts)]), name)

    @property
    def _width(self) -> int:
        return max(median_high(self._counts), 1)

    @property
    def _noun(self) -> str:
        if abs(self._width - PILES) <= 1:
            return "row"
        return "pile" if abs(self._width - PILE_SIZE) <= 1 else "deck"

    @property
    def _height(self) -> int:
        heights = {"row": PILE_SIZE, "pile": PILES}
        return heights.get(self._noun) or -(-DEALT // self._width)
