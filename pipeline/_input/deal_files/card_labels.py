"""The words and numbers that stand before a board or a pile."""

import re
from collections.abc import Sequence
from typing import TypeVar

from crescent_core.cards import PILE_SIZE, PILES
from crescent_core.errors import BoardError
from pipeline._input.card_spellings import count_cards, count_opening_cards
from pipeline._input.limits import MAX_NAME

Item = TypeVar("Item")

PILE_WORDS = "pile|tableau|column|col|stack|стопка|колонка"
PILE_NUMBER = re.compile(rf"(?<!\w)(?:(?:{PILE_WORDS}|[pt]) ?)?#?\d\d? ?[:=.)]", re.IGNORECASE)

PILE_HEADING = re.compile(rf"\s*(?:{PILE_WORDS}) ?#?\d\d?\W*", re.IGNORECASE)

_BARE_NUMBER = re.compile(r"\s*\d\d?\s")
_GAP = re.compile(r"[\s:.)\]=>,;|\-–—]+")
_LABEL_END = re.compile(r"\s*+(?:[:,;|]|\.(?!\s*:)|[-–—=]+>?)?[\s,;|:]*+$")


def split_label(text: str) -> tuple[str, str]:
    """Part a leading `7.`, `#7`, `Pile 3:` or `Game at 10:30:` from the cards that follow it."""
    cut = _label_length(text)
    label = _LABEL_END.sub("", text[:cut].lstrip(" \t,;|"), count=1)
    return label if "(" in label else label.removesuffix(")"), text[cut:]


def _label_length(text: str) -> int:
    if count_opening_cards(text) >= PILE_SIZE:
        return 0
    if len(numbers := list(PILE_NUMBER.finditer(text))) >= PILES:
        return numbers[-PILES].start()
    piles = text.split("/")
    if len(piles) == PILES and all(_BARE_NUMBER.match(pile) for pile in piles):
        return 0
    for gap in _GAP.finditer(text, 0, MAX_NAME):
        label, cards = text[: gap.start()], count_opening_cards(text[gap.end() :])
        # Without a colon or a full stop, a mistyped card must not turn its pile into a label.
        if ":" in gap[0] or "." in gap[0]:
            if cards >= PILE_SIZE // 2 and count_opening_cards(label) < PILE_SIZE // 2:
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


def in_order(labels: Sequence[str], items: Sequence[Item], noun: str = "pile") -> list[Item]:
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
            raise BoardError(
                f"the {noun}s must be numbered 1 to {len(items)}, each once, not {found}"
            )
    return list(items)


def is_pile_header(text: str) -> bool:
    """Whether a line numbers the columns of a board."""
    return len(re.findall(r"\d+", text)) == PILES and not count_cards(text)
