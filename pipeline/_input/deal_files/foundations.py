"""The foundations, which some programs write beside the piles and a board leaves out."""

import re

from crescent_core.errors import BoardError, quoted
from pipeline._input.card_spellings import CARD, RANKS, SUITS, count_cards, plain

_NAMED = re.compile(
    r"\W*(?:(?:ACE|KING|UP|DOWN)\W?)?"
    r"(?:FOUND(?:ATION)?S?|ФУНДАМЕНТЫ?"
    r"|(?:HOMES?|BASES?|ACES|KINGS|ДОМА?|БАЗ[АЫ]|ТУЗЫ|КОРОЛИ)(?= ?:))"
    r"(?![^\W\d])(?:[^:]{0,20}:)?"
)
_EMPTY_PLACE = re.compile(r"\W*(?:TALON|STOCK|WASTE|FREE ?CELLS|FC):[\s\-,;]*")
_SUIT_FIRST = re.compile(f"[{''.join(SUITS)}][-=:]?({'|'.join(RANKS)})")


def is_foundations(text: str) -> bool:
    """A line that is called so, or that holds just the aces or the kings that start them."""
    line = plain(text[:400])
    if _NAMED.match(line):
        ranks = _ranks(line)
        return count_cards(line) < 16 and (":" in line or bool(ranks)) and "/" not in line[40:]
    is_bare = count_cards(text) in (4, 8) and set(_ranks(line)) <= {"A", "K"}
    return is_bare or bool(_EMPTY_PLACE.fullmatch(line))


def require_starting_foundations(text: str) -> None:
    if not set(_ranks(plain(text))) <= {"A", "K"}:
        raise BoardError(
            f"{quoted(text.strip())}: the foundations hold more than their aces and kings. "
            "Give the starting deal, and the moves played since"
        )


def _ranks(line: str) -> list[str]:
    ranks = []
    for word in re.split(r"""[\s,;|/"'<>\[\]()]+|:(?=\s|\S\S)""", line):
        if not CARD.sub("", word).strip("-"):
            ranks += [rank for rank, _ in CARD.findall(word)]
        elif card := _SUIT_FIRST.fullmatch(word):
            ranks.append(card[1])
    return [RANKS[rank] for rank in ranks]
