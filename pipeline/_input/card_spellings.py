"""Cards and moves as people write them, and whether a text was meant as any."""

import re
import unicodedata
from functools import lru_cache

from crescent_core.cards import DEALT, PILE_SIZE, PILES
from crescent_core.errors import BoardError, InputError, quoted
from crescent_core.notation import parse_moves

from .limits import MAX_MOVES


def _by_spelling(spellings: dict[str, str]) -> dict[str, str]:
    return {letter: strict for strict, letters in spellings.items() for letter in letters}


# After the Latin letter come the Cyrillic ones: Russian initials, and letters that look Latin.
# Cyrillic Т is the ace as a rank and clubs as a suit; its place in the card tells which.
RANKS = _by_spelling({"A": "AТА", "K": "KК", "Q": "QД", "J": "JВ", "T": "T"})
RANKS |= {"10": "T"} | {digit: digit for digit in "23456789"}
SUITS = _by_spelling({"C": "C♣♧ТКС", "D": "D♦♢Б", "H": "H♥♡❤ЧН", "S": "S♠♤П"})
_IN_MOVES = str.maketrans(
    _by_spelling({"A": "АТ", "K": "К", "C": "♣♧С", "D": "♦♢", "H": "♥♡❤Н", "S": "♠♤", ">": "→"})
)

CARD = re.compile(f"({'|'.join(RANKS)}) ?([{''.join(SUITS)}])")
_BETWEEN_CARDS = r"""\s,;|"'`\[\](){}<>*#~_^!\-"""
_PUNCTUATION = _BETWEEN_CARDS + ":"
_CARD_OR_STRAY = re.compile(rf"{CARD.pattern}\.?|((?:10|[^{_PUNCTUATION}])[^{_PUNCTUATION}]?)")
_OPENING_CARDS = re.compile(f"[{_PUNCTUATION}]*+(?:{CARD.pattern}[{_BETWEEN_CARDS}]*+)*")
_MARK = re.compile(r"[<\[({*#~_^!]")
_MARKED_CARD = re.compile(rf"({_MARK.pattern}?){CARD.pattern}(\*?)")
CONTENT = re.compile(f"[^{_PUNCTUATION}]")
# Emoji selectors, zero-width marks and soft hyphens come along when text is copied from a page.
_INVISIBLE = re.compile("[\0\ufe0e\ufe0f\u200b-\u200f\u2060\ufeff\u00ad]")
_HASH = re.compile(r"[0-9A-F]{16,}|[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}")
_MOVE = re.compile(r"(?<![\w.])(\d\d?|[AK][CDHS]) ?-?> ?(\d\d?|[AK])(?!\w)")
_ENOUGH_TO_TELL = 2_000
_FEWEST_CARDS = DEALT // 3


def plain(text: str) -> str:
    """The form of a text that the patterns here are for."""
    if text.isascii():
        return text.replace("\0", "").upper()
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).upper()


def read_cards(text: str, place: str = "") -> list[str]:
    cards = []
    for rank, suit, stray in _CARD_OR_STRAY.findall(plain(text)):
        if stray:
            raise BoardError(f"{place}{quoted(stray)} is not a card")
        cards.append(RANKS[rank] + SUITS[suit])
    return cards


def face_down_marks(text: str) -> list[bool]:
    """For each card, whether it is written like <2C>, [2C] or 2C*; nothing if none is."""
    if not _MARK.search(text):
        return []
    return [bool(before or after) for before, _, _, after in _MARKED_CARD.findall(plain(text))]


# A line is asked this several times on its way.
@lru_cache(maxsize=64)
def count_cards(text: str) -> int:
    """How many cards a text lists; 0 for prose or a hash, which spell a few by chance."""
    start = plain(text[:_ENOUGH_TO_TELL])
    rest, cards = CARD.subn("", start)
    if not cards or _HASH.fullmatch(start):
        return 0
    typos_allowed = cards if cards >= PILE_SIZE // 2 else 0
    return cards if sum(map(str.isalnum, rest)) <= typos_allowed else 0


@lru_cache(maxsize=64)
def count_opening_cards(text: str) -> int:
    """How many cards a text starts with, up to its first other word or the end of a pile."""
    opening = _OPENING_CARDS.match(plain(text[: _ENOUGH_TO_TELL // 10]))
    return len(CARD.findall(opening[0])) if opening else 0


def looks_like_board(text: str) -> bool:
    """Whether a text was meant as a whole board, be it right or wrong."""
    if text.count("/") >= PILES - 2:
        return True
    return len(text) >= 2 * _FEWEST_CARDS and count_cards(text) >= _FEWEST_CARDS


def looks_like_piles(text: str) -> bool:
    """Whether a text is a board, or what is left of one: more than a pile or the foundations."""
    if len(text) <= 2 * PILE_SIZE:
        return False
    return looks_like_board(text) or count_cards(text) > (PILE_SIZE // 2 if "/" in text else 8)


def read_moves(text: str) -> str:
    """The moves in strict notation. Whether they are legal is for the rules to say."""
    joined = re.sub(" ?-?> ?", ">", " ".join(_move_words(text)))
    if joined.count(" ") >= MAX_MOVES:
        raise InputError(f"a game may have at most {MAX_MOVES:,} moves")
    return " ".join(parse_moves(joined))


def holds_moves(text: str) -> bool:
    """Whether a move stands anywhere in a text."""
    has_arrow = ">" in text or "→" in text
    return has_arrow and bool(_MOVE.search(" ".join(_move_words(text[:_ENOUGH_TO_TELL]))))


def looks_like_moves(text: str) -> bool:
    """Whether a text starts as a list of moves does."""
    words = " ".join(_move_words(text[:_ENOUGH_TO_TELL])) + " "
    return words != " " and bool(re.match(rf"(R )*({_MOVE.pattern}|$)", words))


def _move_words(text: str) -> list[str]:
    return re.sub(r"""[,;"'\[\]]""", " ", plain(text).translate(_IN_MOVES)).split()
