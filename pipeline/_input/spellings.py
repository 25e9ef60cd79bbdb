"""Boards and moves as people write them, turned into the strict notation."""

import re
import unicodedata

from crescent_core.cards import DEALT, PILE_SIZE, PILES
from crescent_core.errors import BoardError, InputError, quoted
from crescent_core.notation import parse_board, parse_moves

from .limits import MAX_LINE, MAX_MOVES


def _by_spelling(spellings: dict[str, str]) -> dict[str, str]:
    return {letter: strict for strict, letters in spellings.items() for letter in letters}


# After the Latin letter come the Cyrillic ones: Russian initials, and letters that look Latin.
# Cyrillic Т is the ace as a rank and clubs as a suit; its place in the card tells which.
_RANKS = _by_spelling({"A": "AТА", "K": "KК", "Q": "QД", "J": "JВ", "T": "T"})
_RANKS |= {"10": "T"} | {digit: digit for digit in "23456789"}
_SUITS = _by_spelling({"C": "C♣♧ТКС", "D": "D♦♢Б", "H": "H♥♡❤ЧН", "S": "S♠♤П"})
_IN_MOVES = str.maketrans(
    _by_spelling({"A": "АТ", "K": "К", "C": "♣♧С", "D": "♦♢", "H": "♥♡❤Н", "S": "♠♤", ">": "→"})
)

_CARD = re.compile(f"({'|'.join(_RANKS)}) ?([{''.join(_SUITS)}])")
_PUNCTUATION = r"""\s,;|"'`\[\]()\-"""
_CARD_OR_STRAY = re.compile(f"{_CARD.pattern}|((?:10|[^{_PUNCTUATION}])[^{_PUNCTUATION}]?)")
_CONTENT = re.compile(f"[^{_PUNCTUATION}]")
_STRICT = re.compile(r"[2-9TJQKACDHS]{12}(?:/[2-9TJQKACDHS]{12})*")
# Emoji selectors, zero-width marks and soft hyphens come along when text is copied from a page.
_INVISIBLE = re.compile("[\ufe0e\ufe0f\u200b-\u200f\u2060\ufeff\u00ad]")
_ENOUGH_TO_TELL = 2_000
_FEWEST_CARDS = DEALT // 3
_PILE_MARKS = "/\n|];\t, "
_LABEL = re.compile(r"\s*+(?:([^/]{1,100}?)(?::|[.)]\s)|(\d++)(?:[.)]|[\s,;]++(?=\d|\w\S)))")


def read_board(text: str) -> str:
    """The board in strict notation, or a `BoardError` that names the cause."""
    if len(text) > MAX_LINE:
        raise BoardError(f"a board may have at most {MAX_LINE:,} characters")
    board = text if _STRICT.fullmatch(text) else "/".join(_piles(text))
    try:
        parse_board(board)
    except BoardError as error:
        if re.search("[ТКДВ]", text.upper()) and "appears" in str(error):
            raise BoardError(f"{error}; Cyrillic Т is the ace, Latin T the ten") from None
        raise
    return board


def read_pile(text: str, number: int) -> str:
    cards = _cards(_plain(text), f"pile {number}: ")
    if len(cards) != PILE_SIZE:
        raise BoardError(f"pile {number} must have {PILE_SIZE} cards, not {len(cards)}")
    return "".join(cards)


def read_moves(text: str) -> str:
    """The moves in strict notation. Whether they are legal is for the rules to say."""
    words = re.sub("[,;]", " ", _plain(text).translate(_IN_MOVES)).split()
    joined = re.sub(" ?-?> ?", ">", " ".join(words))
    if joined.count(" ") >= MAX_MOVES:
        raise InputError(f"a game may have at most {MAX_MOVES:,} moves")
    return " ".join(parse_moves(joined))


def count_cards(text: str) -> int:
    """How many cards a text lists; 0 for prose that spells a few by chance, as "that is" does."""
    plain = _plain(text[:_ENOUGH_TO_TELL])
    cards = len(_CARD.findall(plain))
    other_letters = sum(map(str.isalnum, _CARD.sub("", plain)))
    typos_allowed = cards if cards >= PILE_SIZE // 2 else 0
    return cards if other_letters <= typos_allowed else 0


def looks_like_board(text: str) -> bool:
    """Whether a text was meant as a whole board, be it right or wrong."""
    if text.count("/") >= PILES - 2:
        return True
    return len(text) >= 2 * _FEWEST_CARDS and count_cards(text) >= _FEWEST_CARDS


def split_label(text: str) -> tuple[str, str]:
    """Part a leading `7.`, `Pile 3:` or `Evening deal:` from the cards that follow it."""
    label = _LABEL.match(text)
    if label is None or count_cards(label[0]) >= PILE_SIZE or not count_cards(text[label.end() :]):
        return "", text
    return label[1] or label[2], text[label.end() :]


def _plain(text: str) -> str:
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).upper()


def _piles(written: str) -> list[str]:
    text = _plain(written)
    groups = _groups(text)
    if len(groups) == PILES:
        return [read_pile(group, number) for number, group in enumerate(groups, 1)]
    if not groups:
        raise BoardError("the board is empty")
    if not count_cards(text):
        raise BoardError(f"{quoted(written.strip())} is not a board")
    if len(groups) > 1:
        raise BoardError(f"a board has {PILES} piles, this one has {len(groups)}")
    cards = _cards(text.replace("/", " "), "")
    if len(cards) != DEALT:
        raise BoardError(
            f"a board has {DEALT} cards in {PILES} piles joined by '/', this one has {len(cards)}"
        )
    return ["".join(cards[at : at + PILE_SIZE]) for at in range(0, DEALT, PILE_SIZE)]


def _groups(text: str) -> list[str]:
    """The text cut into what were meant as piles, or whole if its marks only part single cards."""
    cuts = [[part for part in text.split(mark) if _CONTENT.search(part)] for mark in _PILE_MARKS]
    if 1 < len(cuts[0]) < DEALT // 2:
        return cuts[0]
    for wanted in (range(PILES, PILES + 1), range(2, DEALT // 2)):
        for groups in cuts:
            if len(groups) in wanted:
                return groups
    return [text] if _CONTENT.search(text) else []


def _cards(text: str, place: str) -> list[str]:
    cards = []
    for rank, suit, stray in _CARD_OR_STRAY.findall(text):
        if stray:
            raise BoardError(f"{place}{quoted(stray)} is not a card")
        cards.append(_RANKS[rank] + _SUITS[suit])
    return cards
