"""A board's text, in any layout, turned into the strict notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from crescent_core.cards import DEALT, PILE_SIZE, PILES, SUITS
from crescent_core.errors import BoardError, quoted
from crescent_core.notation import format_board, parse_board
from pipeline._input.card_spellings import CONTENT, count_cards, face_down_marks, plain, read_cards
from pipeline._input.limits import MAX_LINE

from .card_labels import PILE_NUMBER, in_order, is_pile_header, split_label
from .foundations import is_foundations, require_starting_foundations

_STRICT = re.compile(r"[2-9TJQKACDHS]{12}(?:/[2-9TJQKACDHS]{12})*")
_PILE_MARKS = "/\n|]:;\t, "
_STARTERS = [rank + suit for rank in "AK" for suit in SUITS]
_ONLY_LAST_IS_UP = [True] * (PILE_SIZE - 1) + [False]

_Piles = list[list[str]]


@dataclass(frozen=True)
class CardOrder:
    """What no file can show: which end of a pile comes first, and how a bare deck is laid out."""

    top_first: bool = False
    dealing: bool = False


USUAL_ORDER = CardOrder()


def read_board(text: str) -> str:
    """The board in strict notation, or a `BoardError` that names the cause."""
    return arrange_board(text, USUAL_ORDER)[0]


def arrange_board(text: str, order: CardOrder) -> tuple[str, str]:
    """The board, and what was assumed about its order if the user should hear of it."""
    if len(text) > MAX_LINE:
        raise BoardError(f"a board may have at most {MAX_LINE:,} characters")
    board, assumed = text, ""
    if order != USUAL_ORDER or not _STRICT.fullmatch(text):
        piles, assumed = _piles(text, order)
        board = format_board(pile[::-1] if order.top_first else pile for pile in piles)
    try:
        parse_board(board)
    except BoardError as error:
        if re.search("[ТКДВ]", text.upper()) and "appears" in str(error):
            raise BoardError(f"{error}; Cyrillic Т is the ace, Latin T the ten") from None
        raise
    return board, assumed


def read_line(text: str, noun: str, number: int) -> list[str]:
    """The cards of a pile, or of a row across all piles."""
    size = PILE_SIZE if noun == "pile" else PILES
    cards = read_cards(text, f"{noun} {number}: ")
    if len(cards) != size:
        raise BoardError(f"{noun} {number} must have {size} cards, not {len(cards)}")
    return cards


def _piles(written: str, order: CardOrder) -> tuple[_Piles, str]:
    text = _without_foundations(plain(written))
    groups = _groups(text)
    header = groups.pop(0) if len(groups) > 1 and is_pile_header(groups[0]) else ""
    end = "top" if order.top_first else "bottom"
    if len(groups) == PILES:
        for group in groups:
            _require_end(face_down_marks(group), order)
        marked = "the piles are marked, so --dealing-order does not apply"
        return _lines(groups, "pile"), marked if order.dealing else ""
    if len(groups) == PILE_SIZE and sum(map(count_cards, groups)) > DEALT - PILES:
        _require_end([any(face_down_marks(group)) for group in groups], order)
        columns = [*map(list, zip(*_lines(groups, "row"), strict=True))]
        piles = in_order(re.findall(r"\d+", header) or [""] * PILES, columns)
        return piles, f"each column is taken for a pile, and the first row for the {end} cards"
    if not groups:
        raise BoardError("the board is empty")
    if not count_cards(text) and not count_cards(split_label(groups[0])[1]):
        raise BoardError(f"{quoted(written.strip())} is not a board")
    if len(groups) > 1:
        raise BoardError(f"a board has {PILES} piles, this one has {len(groups)}")
    return _of_deck(read_cards(text.replace("/", " ")), order, end)


def _of_deck(cards: list[str], order: CardOrder, end: str) -> tuple[_Piles, str]:
    taken = ""
    if len(cards) == DEALT + len(_STARTERS) and set(_STARTERS) <= set(cards):
        are_last = set(cards[DEALT:]) == set(_STARTERS)
        for starter in [] if are_last else _STARTERS:
            cards.remove(starter)
        cards = cards[:DEALT]
        which = "last" if are_last else "first"
        taken = f"; each suit's {which} ace and king start the foundations"
    if len(cards) != DEALT:
        raise BoardError(
            f"a board has {DEALT} cards in {PILES} piles joined by '/', this one has {len(cards)}"
        )
    if order.dealing:
        piles = [cards[pile::PILES] for pile in range(PILES)]
        how = f"dealt one to each pile in turn, {end} cards first"
    else:
        piles = [cards[at : at + PILE_SIZE] for at in range(0, DEALT, PILE_SIZE)]
        how = f"read pile after pile, {end} card first (see --dealing-order and --top-first)"
    return piles, f"the piles are not marked, so the cards are {how}{taken}"


def _lines(groups: list[str], noun: str) -> _Piles:
    labels, texts = zip(*map(split_label, groups), strict=True)
    ordered = in_order(labels, texts, noun)
    return [read_line(text, noun, number) for number, text in enumerate(ordered, 1)]


def _require_end(face_down: list[bool], order: CardOrder) -> None:
    """The one card that lies face up is the top card, whatever the options say."""
    if face_down == _ONLY_LAST_IS_UP[::-1] and not order.top_first:
        raise BoardError("the card that lies face up comes first in its pile: give --top-first")
    if face_down == _ONLY_LAST_IS_UP and order.top_first:
        raise BoardError("the card that lies face up comes last in its pile: leave out --top-first")


def _without_foundations(text: str) -> str:
    for mark in "\n/":
        parts = text.split(mark)
        if len(parts) not in (1, PILES):
            for part in filter(is_foundations, parts):
                require_starting_foundations(part)
            text = mark.join(part for part in parts if not is_foundations(part))
    return text


def _groups(text: str) -> list[str]:
    """The text cut into what were meant as piles, or whole if its marks only part single cards."""
    several: list[list[str]] = []
    for mark, groups in _cuts(text):
        # Some other mark may part a board that lacks piles, or has rows, in 16 by chance.
        if len(groups) == PILES and (not several or min(map(count_cards, groups)) > 1):
            return groups
        if 1 < len(groups) < DEALT // 2:
            several.append(groups)
            if mark == "/":
                break
    return several[0] if several else [text] if CONTENT.search(text) else []


def _cuts(text: str) -> Iterator[tuple[str, list[str]]]:
    for mark in _PILE_MARKS:
        yield mark, [part for part in text.split(mark) if CONTENT.search(part)]
        if mark == "\n":
            starts = [number.start() for number in PILE_NUMBER.finditer(text)]
            if len(starts) == PILES and not CONTENT.search(text[: starts[0]]):
                yield "", [text[start:end] for start, end in pairwise([*starts, len(text)])]
