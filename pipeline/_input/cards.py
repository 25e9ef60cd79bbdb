"""Cards, boards and moves as people write them, turned into the strict notation."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from crescent_core.cards import DEALT, PILE_SIZE, PILES
from crescent_core.errors import BoardError, InputError, quoted
from crescent_core.notation import format_board, parse_board, parse_moves

from .limits import MAX_LINE, MAX_MOVES, MAX_NAME

Item = TypeVar("Item")
_Piles = list[list[str]]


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
_BETWEEN_CARDS = r"""\s,;|"'`\[\](){}<>*#~_^!\-"""
_PUNCTUATION = _BETWEEN_CARDS + ":"
_CARD_OR_STRAY = re.compile(rf"{_CARD.pattern}\.?|((?:10|[^{_PUNCTUATION}])[^{_PUNCTUATION}]?)")
_OPENING_CARDS = re.compile(f"[{_PUNCTUATION}]*+(?:{_CARD.pattern}[{_BETWEEN_CARDS}]*+)*")
_MARK = re.compile(r"[<\[({*#~_^!]")
_MARKED_CARD = re.compile(rf"({_MARK.pattern}?){_CARD.pattern}(\*?)")
_CONTENT = re.compile(f"[^{_PUNCTUATION}]")
# Emoji selectors, zero-width marks and soft hyphens come along when text is copied from a page.
_INVISIBLE = re.compile("[\0\ufe0e\ufe0f\u200b-\u200f\u2060\ufeff\u00ad]")
_HASH = re.compile(r"[0-9A-F]{16,}|[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}")
_MOVE = re.compile(r"(?<![\w.])(\d\d?|[AK][CDHS]) ?-?> ?(\d\d?|[AK])(?!\w)")
_ENOUGH_TO_TELL = 2_000
_FEWEST_CARDS = DEALT // 3

PILE_WORDS = "pile|tableau|column|col|stack|стопка|колонка"
_PILE_NUMBER = re.compile(rf"(?<!\w)(?:(?:{PILE_WORDS}|[pt]) ?)?#?\d\d? ?[:=.)]", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"\s*\d\d?\s")
_GAP = re.compile(r"[\s:.)\]=>,;|\-–—]+")
_LABEL_END = re.compile(r"\s*+(?:[:,;|]|\.(?!\s*:)|[-–—=]+>?)?[\s,;|:]*+$")

_FOUNDATIONS = re.compile(
    r"\W*(?:(?:ACE|KING|UP|DOWN)\W?)?"
    r"(?:FOUND(?:ATION)?S?|ФУНДАМЕНТЫ?"
    r"|(?:HOMES?|BASES?|ACES|KINGS|ДОМА?|БАЗ[АЫ]|ТУЗЫ|КОРОЛИ)(?= ?:))"
    r"(?![^\W\d])(?:[^:]{0,20}:)?"
)
_EMPTY_PLACE = re.compile(r"\W*(?:TALON|STOCK|WASTE|FREE ?CELLS|FC):[\s\-,;]*")
_SUIT_FIRST = re.compile(f"[{''.join(_SUITS)}][-=:]?({'|'.join(_RANKS)})")

_STRICT = re.compile(r"[2-9TJQKACDHS]{12}(?:/[2-9TJQKACDHS]{12})*")
_PILE_MARKS = "/\n|]:;\t, "
_STARTERS = [rank + suit for rank in "AK" for suit in "CDHS"]
_ONLY_LAST_IS_UP = [True] * (PILE_SIZE - 1) + [False]


def _plain(text: str) -> str:
    """The form of a text that the patterns here are for."""
    if text.isascii():
        return text.replace("\0", "").upper()
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).upper()


def _read_cards(text: str, place: str = "") -> list[str]:
    cards = []
    for rank, suit, stray in _CARD_OR_STRAY.findall(_plain(text)):
        if stray:
            raise BoardError(f"{place}{quoted(stray)} is not a card")
        cards.append(_RANKS[rank] + _SUITS[suit])
    return cards


def _face_down_marks(text: str) -> list[bool]:
    """For each card, whether it is written like <2C>, [2C] or 2C*; nothing if none is."""
    cards = _MARKED_CARD.findall(text) if _MARK.search(text) else []
    return [bool(before or after) for before, _, _, after in cards]


# A line is asked this several times on its way.
@lru_cache(maxsize=64)
def count_cards(text: str) -> int:
    """How many cards a text lists; 0 for prose or a hash, which spell a few by chance."""
    start = _plain(text[:_ENOUGH_TO_TELL])
    rest, cards = _CARD.subn("", start)
    if not cards or _HASH.fullmatch(start):
        return 0
    typos_allowed = cards if cards >= PILE_SIZE // 2 else 0
    return cards if sum(map(str.isalnum, rest)) <= typos_allowed else 0


@lru_cache(maxsize=64)
def _count_opening_cards(text: str) -> int:
    """How many cards a text starts with, up to its first other word or the end of a pile."""
    opening = _OPENING_CARDS.match(_plain(text[: _ENOUGH_TO_TELL // 10]))
    return len(_CARD.findall(opening[0])) if opening else 0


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
    return re.sub(r"""[,;"'\[\]]""", " ", _plain(text).translate(_IN_MOVES)).split()


def split_label(text: str) -> tuple[str, str]:
    """Part a leading `7.`, `#7`, `Pile 3:` or `Game at 10:30:` from the cards that follow it."""
    cut = _label_length(text)
    label = _LABEL_END.sub("", text[:cut].lstrip(" \t,;|"), count=1)
    return label if "(" in label else label.removesuffix(")"), text[cut:]


def _label_length(text: str) -> int:
    if _count_opening_cards(text) >= PILE_SIZE:
        return 0
    if len(numbers := list(_PILE_NUMBER.finditer(text))) >= PILES:
        return numbers[-PILES].start()
    piles = text.split("/")
    if len(piles) == PILES and all(_BARE_NUMBER.match(pile) for pile in piles):
        return 0
    for gap in _GAP.finditer(text, 0, MAX_NAME):
        label, cards = text[: gap.start()], _count_opening_cards(text[gap.end() :])
        # Without a colon or a full stop, a mistyped card must not turn its pile into a label.
        if ":" in gap[0] or "." in gap[0]:
            if cards >= PILE_SIZE // 2 and _count_opening_cards(label) < PILE_SIZE // 2:
                return gap.end()
        elif cards >= PILE_SIZE - 1 and not any(map(count_cards, label.split())):
            return gap.end() if cards >= PILE_SIZE or label.strip().isdigit() else 0
    label, colon, rest = text[:MAX_NAME].rpartition(":")
    return len(label + colon) if count_cards(rest) and not count_cards(label) else 0


def numbered(label: str, cards: str) -> str:
    """A pile or a row as one line of a board's text, with no more of its label than orders it."""
    letter = re.fullmatch(rf"(?:(?:{PILE_WORDS})[ _]?)?([a-p])", label.strip().lower())
    numbers = [str(ord(letter[1]) - ord("a") + 1)] if letter else re.findall(r"\d{1,9}", label)
    line = re.sub(r"[\n/]", " ", cards)
    return f"{' '.join(numbers)}: {line}" if numbers else line


def _in_order(labels: Sequence[str], items: Sequence[Item], noun: str = "pile") -> list[Item]:
    """The items by the numbers in their labels, if they have any."""
    numbers = [[int(digits) for digits in re.findall(r"\d{1,9}", label)] for label in labels]
    for at in (-1, 0) if all(numbers) else ():
        keys = [own[at] for own in numbers]
        if sorted(keys) == list(range(min(keys), min(keys) + len(keys))):
            return [items[place] for place in sorted(range(len(keys)), key=keys.__getitem__)]
    # The first label may be the deal's name, and a number that all of them share is no order.
    for place, own in enumerate(numbers[1:], 2):
        if own and place not in own and any(other != own for other in numbers):
            found = " ".join(str(own[-1]) if own else "?" for own in numbers)
            wanted = f"numbered 1 to {len(items)}, each once"
            raise BoardError(f"the {noun}s must be {wanted}, not {found}")
    return list(items)


def is_pile_header(text: str) -> bool:
    """Whether a line numbers the columns of a board."""
    return len(re.findall(r"\d+", text)) == PILES and not count_cards(text)


def is_foundations(text: str) -> bool:
    """A line that is called so, or that holds just the aces or the kings that start them."""
    line = _plain(text[:400])
    if _FOUNDATIONS.match(line):
        ranks = _ranks(line)
        return count_cards(line) < 16 and (":" in line or bool(ranks)) and "/" not in line[40:]
    is_bare = count_cards(text) in (4, 8) and set(_ranks(line)) <= {"A", "K"}
    return is_bare or bool(_EMPTY_PLACE.fullmatch(line))


def foundations_fault(text: str) -> str:
    """What is wrong with these foundations for a starting deal, if anything."""
    cause = "the foundations hold more than their aces and kings. Give the deal before any move"
    return "" if set(_ranks(_plain(text))) <= {"A", "K"} else f"{quoted(text.strip())}: {cause}"


def _ranks(line: str) -> list[str]:
    ranks = []
    for word in re.split(r"""[\s,;|/"'<>\[\]()]+|:(?=\s|\S\S)""", line):
        if not _CARD.sub("", word).strip("-"):
            ranks += [rank for rank, _ in _CARD.findall(word)]
        elif card := _SUIT_FIRST.fullmatch(word):
            ranks.append(card[1])
    return [_RANKS[rank] for rank in ranks]


@dataclass(frozen=True)
class CardOrder:
    """What no file can show: which end of a pile comes first, and how a bare deck is laid out."""

    top_first: bool = False
    dealing: bool = False


USUAL_ORDER = CardOrder()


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
    cards = _read_cards(text, f"{noun} {number}: ")
    if len(cards) != size:
        raise BoardError(f"{noun} {number} must have {size} cards, not {len(cards)}")
    return cards


def _piles(written: str, order: CardOrder) -> tuple[_Piles, str]:
    text = _without_foundations(_plain(written))
    groups = _groups(text)
    header = groups.pop(0) if len(groups) > 1 and is_pile_header(groups[0]) else ""
    end = "top" if order.top_first else "bottom"
    if len(groups) == PILES:
        for group in groups:
            _require_end(_face_down_marks(group), order)
        marked = "the piles are marked, so --dealing-order does not apply"
        return _lines(groups, "pile"), marked if order.dealing else ""
    if len(groups) == PILE_SIZE and sum(map(count_cards, groups)) > DEALT - PILES:
        _require_end([any(_face_down_marks(group)) for group in groups], order)
        columns = [*map(list, zip(*_lines(groups, "row"), strict=True))]
        piles = _in_order(re.findall(r"\d+", header) or [""] * PILES, columns)
        return piles, f"each column is taken for a pile, and the first row for the {end} cards"
    if not groups:
        raise BoardError("the board is empty")
    if not count_cards(text) and not count_cards(split_label(groups[0])[1]):
        raise BoardError(f"{quoted(written.strip())} is not a board")
    if len(groups) > 1:
        raise BoardError(f"a board has {PILES} piles, this one has {len(groups)}")
    return _of_deck(_read_cards(text.replace("/", " ")), order, end)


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
        wanted = f"{DEALT} cards in {PILES} piles joined by '/'"
        raise BoardError(f"a board has {wanted}, this one has {len(cards)}")
    if order.dealing:
        piles = [cards[pile::PILES] for pile in range(PILES)]
        how = f"dealt one to each pile in turn, {end} cards first"
    else:
        piles = [cards[at : at + PILE_SIZE] for at in range(0, DEALT, PILE_SIZE)]
        how = f"read pile after pile, {end} card first (see --dealing-order and --top-first)"
    return piles, f"the piles are not marked, so the cards are {how}{taken}"


def _lines(groups: list[str], noun: str) -> _Piles:
    labels, texts = zip(*map(split_label, groups), strict=True)
    ordered = _in_order(labels, texts, noun)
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
            for fault in filter(None, map(foundations_fault, filter(is_foundations, parts))):
                raise BoardError(fault)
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
    return several[0] if several else [text] if _CONTENT.search(text) else []


def _cuts(text: str) -> Iterator[tuple[str, list[str]]]:
    for mark in _PILE_MARKS:
        yield mark, [part for part in text.split(mark) if _CONTENT.search(part)]
        if mark == "\n":
            starts = [number.start() for number in _PILE_NUMBER.finditer(text)]
            if len(starts) == PILES and not _CONTENT.search(text[: starts[0]]):
                yield "", [text[start:end] for start, end in pairwise([*starts, len(text)])]
