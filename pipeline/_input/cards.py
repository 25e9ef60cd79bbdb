"""Cards, boards and moves as people write them, turned into the strict notation."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from crescent_core.cards import DEALT, PILE_SIZE, PILES
from crescent_core.errors import BoardError, InputError, quoted
from crescent_core.notation import format_board, parse_board, parse_moves

from .limits import MAX_LINE, MAX_MOVES, MAX_NAME

_Piles = list[list[str]]


# After the Latin letter come the Cyrillic ones: Russian initials, and letters that look Latin.
# Cyrillic Т is the ace as a rank and clubs as a suit; its place in the card tells which.
_RANKS = dict(zip("AТАKКQДJВT23456789", "AAAKKQQJJT23456789", strict=True)) | {"10": "T"}
_SUITS = dict(zip("C♣♧ТКСD♦♢БH♥♡❤ЧНS♠♤П", "CCCCCCDDDDHHHHHHSSSS", strict=True))
_IN_MOVES = str.maketrans("АТК♣♧С♦♢♥♡❤Н♠♤→,;\"'[]", "AAKCCCDDHHHHSS>      ")

_CARD = re.compile(f"({'|'.join(_RANKS)}) ?([{''.join(_SUITS)}])")
_BETWEEN_CARDS = r"""\s,;|"'`\[\](){}<>*#~_^!\-"""
_PUNCTUATION = _BETWEEN_CARDS + ":"
# What is no card is caught two characters at a time, for the message.
_CARD_OR_STRAY = re.compile(rf"{_CARD.pattern}\.?|((?:10|[^{_PUNCTUATION}])[^{_PUNCTUATION}]?)")
_OPENING_CARDS = re.compile(f"[{_PUNCTUATION}]*+(?:{_CARD.pattern}[{_BETWEEN_CARDS}]*+)*")
# A card that lies face down is written like <2C>, [2C], *2C or 2C*.
_MARKED_CARD = re.compile(rf"([<\[({{*#~_^!]?){_CARD.pattern}(\*?)")
_CONTENT = re.compile(f"[^{_PUNCTUATION}]")
# Emoji selectors, zero-width marks and soft hyphens come along when text is copied from a page.
_INVISIBLE = re.compile("[\0\ufe0e\ufe0f\u200b-\u200f\u2060\ufeff\u00ad]")
# Hexadecimal ids are full of cards such as 2C and AD.
_HASH = re.compile(r"[0-9A-F]{16,}|[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}")
_MOVE = re.compile(r"(?<![\w.])(\d\d?|[AK][CDHS])>(\d\d?|[AK])(?!\w)")
_ENOUGH_TO_TELL = 2_000
_FEWEST_CARDS = DEALT // 3

PILE_WORDS = "pile|tableau|column|col|stack|стопка|колонка"
# Such as `Pile 3:`, `p3=` or `3)`. At the start of a pile, a bare number will do.
_PILE_NUMBER = re.compile(
    rf"(?i)(?<!\w)(?:(?:{PILE_WORDS}|[pt]) ?)?#?\d\d? ?[:=.)]|(?<![^/])\s*+\d\d?\s"
)
# What may stand between a label and its cards, and how much of that is not part of the label.
_GAP = re.compile(r"[\s:.)\]=>,;|\-–—]+")
_LABEL_END = re.compile(r"\s*+(?:[:,;|]|\.(?!\s*:)|[-–—=]+>?)?[\s,;|:]*+$")

# How a line starts that shows the foundations, or another part of the table that is no pile.
FOUNDATIONS = re.compile(
    r"\W*(?:(?:ACE|KING|UP|DOWN)\W?)?"
    r"(?:FOUND(?:ATION)?S|FOUNDATION|ФУНДАМЕНТЫ?"
    r"|(?:FOUND|HOMES?|BASES?|ACES|KINGS|ДОМА?|БАЗ[АЫ]|ТУЗЫ|КОРОЛИ)(?= ?:))"
    r"(?![^\W\d])|\W*(?:TALON|STOCK|WASTE|FREE ?CELLS|FC):"
)
# A card that is neither an ace nor a king, as in 5C or C-5.
_OTHER_RANK = re.compile(
    rf"([2-9JQДВ]|10|(?<![^\W\d])T) ?[{''.join(_SUITS)}]"
    rf"|\b[{''.join(_SUITS)}][-=:]?(10|[2-9JQT])\b"
)
_GARBLED_PILES = re.compile(r"(?=.*\d)([2-9TJQKA][A-Z?]){2,}/")

_STRICT = re.compile(r"[2-9TJQKACDHS]{12}(?:/[2-9TJQKACDHS]{12})+")
# What may part one pile from the next, the likeliest first.
_PILE_MARKS = "/\n|]:;\t, "
_STARTERS = [rank + suit for rank in "AK" for suit in "CDHS"]
_ONLY_LAST_IS_UP = [True] * (PILE_SIZE - 1) + [False]


def _plain(text: str) -> str:
    """The form of a text that the patterns here are for."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).upper()


def _read_cards(text: str, place: str = "") -> list[str]:
    cards = []
    for rank, suit, stray in _CARD_OR_STRAY.findall(text):
        if stray:
            raise BoardError(f"{place}{quoted(stray)} is not a card")
        cards.append(_RANKS[rank] + _SUITS[suit])
    return cards


def _face_down_marks(text: str) -> list[bool]:
    return [bool(before or after) for before, _, _, after in _MARKED_CARD.findall(text)]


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
    return text.count("/") >= PILES - 2 or count_cards(text) >= _FEWEST_CARDS


def has_cards(text: str) -> bool:
    """Whether a text is a board, a pile or a single card."""
    count = count_cards(split_label(text)[1])
    return looks_like_board(text) or count >= PILE_SIZE // 2 or 0 < len(text) <= 3 * count


def is_meant_as_board(text: str) -> bool:
    """Whether a text is a board, or what is left of one."""
    is_part = count_cards(text) >= PILE_SIZE - 1 or bool(_GARBLED_PILES.match(text))
    return looks_like_board(text) or (is_part and not is_foundations(text))


def read_moves(text: str) -> str:
    """The moves in strict notation. Whether they are legal is for the rules to say."""
    moves = _plain_moves(text)
    if moves.count(" ") >= MAX_MOVES:
        raise InputError(f"a game may have at most {MAX_MOVES:,} moves")
    return " ".join(parse_moves(moves))


def holds_moves(text: str) -> bool:
    """Whether a move stands anywhere in a text."""
    return bool(re.search("[>→]", text) and _MOVE.search(_plain_moves(text)))


def looks_like_moves(text: str) -> bool:
    """Whether a text starts as a list of moves does."""
    return bool(re.match(rf"(R )*+(R$|{_MOVE.pattern})", _plain_moves(text)))


def _plain_moves(text: str) -> str:
    words = _plain(text).translate(_IN_MOVES).split()
    return re.sub(" ?-?> ?", ">", " ".join(words))


def split_label(text: str) -> tuple[str, str]:
    """Part a leading `7.`, `#7`, `Pile 3:` or `Game at 10:30:` from the cards that follow it."""
    cut = _label_length(text)
    label = _LABEL_END.sub("", text[:cut].lstrip(" \t,;|"), count=1)
    return label if "(" in label else label.removesuffix(")"), text[cut:]


def _label_length(text: str) -> int:
    if _count_opening_cards(text) >= PILE_SIZE:
        return 0
    # Where all the piles on a line are numbered, the first one's number is not the deal's.
    numbers = [*_PILE_NUMBER.finditer(text)]
    if len(numbers) >= PILES:
        return numbers[-PILES].start()
    for gap in _GAP.finditer(text, 0, MAX_NAME):
        label, cards = text[: gap.start()], _count_opening_cards(text[gap.end() :])
        # Without a colon or a full stop, a mistyped card must not turn its pile into a label.
        if ":" in gap[0] or "." in gap[0]:
            if cards >= PILE_SIZE // 2 and _count_opening_cards(label) < PILE_SIZE // 2:
                return gap.end()
        elif cards >= PILE_SIZE - 1 and not any(map(count_cards, label.split())):
            return gap.end() if cards >= PILE_SIZE or label.strip().isdigit() else 0
    # A label before only a card or two needs a colon.
    label, colon, rest = text[:MAX_NAME].rpartition(":")
    return len(label + colon) if count_cards(rest) and not count_cards(label) else 0


def numbers_in(text: str) -> list[int]:
    return [*map(int, re.findall(r"\d{1,9}", text))]


def numbered(label: str, cards: str) -> str:
    """A pile or a row as one line of a board's text, with no more of its label than orders it."""
    letter = re.fullmatch(rf"(?:(?:{PILE_WORDS})[ _]?)?([a-p])", label.strip().lower())
    numbers = [ord(letter[1]) - ord("a") + 1] if letter else numbers_in(label)
    line = re.sub(r"[\n/]", " ", cards)
    return f"{' '.join(map(str, numbers))}: {line}" if numbers else line


def _in_order(labels: Sequence[str], texts: Sequence[str], noun: str) -> Sequence[str]:
    """The piles or rows by the numbers in their labels, if they have any."""
    numbers = [*map(numbers_in, labels)]
    # Of several numbers in a label the last may count (Deal 7, pile 3), or the first (3: 6 cards).
    for at in (-1, 0) if all(numbers) else ():
        by_number = {own[at]: text for own, text in zip(numbers, texts, strict=True)}
        if len(by_number) == len(texts) == max(by_number) - min(by_number) + 1:
            return [by_number[number] for number in sorted(by_number)]
    # The first label may be the deal's name, and a number that all of them share is no order.
    for place, own in enumerate(numbers[1:], 2):
        if own and place not in own and any(other != own for other in numbers):
            raise BoardError(f"the {noun}s must be numbered 1 to {len(texts)}, each once")
    return texts


def is_foundations(text: str) -> bool:
    """A line that holds just the aces and kings that start them, or that is called so."""
    line = _plain(text[:400])
    is_meant = FOUNDATIONS.match(line) or count_cards(line) in (4, 8)
    return bool(is_meant) and not _OTHER_RANK.search(line)


class CardOrder(NamedTuple):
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


def _piles(written: str, order: CardOrder) -> tuple[_Piles, str]:
    """A board is written as 16 piles, or as 6 rows across them, or as a bare deck."""
    text = _without_foundations(_plain(written))
    groups = _groups(text)
    end = "top" if order.top_first else "bottom"
    if len(groups) == PILES:
        for group in groups:
            _require_end(_face_down_marks(group), order)
        marked = "the piles are marked, so --dealing-order does not apply"
        return _lines(groups, "pile"), marked if order.dealing else ""
    if len(groups) == PILE_SIZE and sum(map(count_cards, groups)) > DEALT - PILES:
        _require_end([any(_face_down_marks(group)) for group in groups], order)
        piles = [*map(list, zip(*_lines(groups, "row"), strict=True))]
        return piles, f"each column is taken for a pile, and the first row for the {end} cards"
    if not _CONTENT.search(text):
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
    """The cards of each pile, or of each row across the piles."""
    labels, texts = zip(*map(split_label, groups), strict=True)
    size, lines = DEALT // len(groups), []
    for number, text in enumerate(_in_order(labels, texts, noun), 1):
        cards = _read_cards(text, f"{noun} {number}: ")
        if len(cards) != size:
            raise BoardError(f"{noun} {number} must have {size} cards, not {len(cards)}")
        lines.append(cards)
    return lines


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
            text = mark.join(filterfalse(is_foundations, parts))
    return text


def _groups(text: str) -> list[str]:
    """The text cut into what were meant as piles, or whole if its marks only part single cards."""
    marked, numbers = _PILE_NUMBER.subn(r"/\g<0>", text)
    if numbers == PILES and not re.search("[/\n]", text):
        text = marked
    several: _Piles = []
    for mark in _PILE_MARKS:
        groups = [part for part in text.split(mark) if _CONTENT.search(part)]
        # Some other mark may part a board that lacks piles, or has rows, in 16 by chance.
        if len(groups) == PILES and (not several or min(map(count_cards, groups)) > 1):
            return groups
        if 1 < len(groups) < DEALT // 2:
            several.append(groups)
            if mark == "/":
                break
    return several[0] if several else [text]
