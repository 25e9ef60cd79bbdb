"""The texts that point to a deal: an id, a place such as `hard:283`, a date, or a game's link."""

import datetime
import re
import unicodedata
from typing import NamedTuple
from urllib.parse import parse_qsl

from crescent_core.deals import deal_id
from crescent_core.errors import InputError, quoted
from crescent_core.notation import format_board, parse_board, parse_moves
from crescent_core.rules import MAX_REDEALS
from pipeline._grading.levels import PROMISES

_ID = re.compile(r"(?i)d[0-9a-f]{16,}")
# A workbook gives a date with its midnight.
_DATE = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})([ T]00:00:00[.0]*)?")
_PACKS = {
    spelling.lower(): pack
    for pack, promise in PROMISES.items()
    for spelling in (pack, promise.russian_title, promise.russian_title.replace("ё", "е"))
}
# A pack's number may also come as players write it: Hard 283.
_PLACE = re.compile(rf"(?i)(?:(.+):|({'|'.join(_PACKS)})\s+[#№]?)\s*([0-9]{{1,18}})")
_LINK = re.compile(r"(?is)(https?://|[^#]*#([^&]*&)*((deal|board|level|collection)=|daily)).*")
# What a sentence or a chat program puts around a link.
_PUNCTUATION = " \t\r\n.,;!?()[]<>«»\"'"


class Place(NamedTuple):
    """`name` is a pack's or a collection's, as it was written."""

    name: str
    number: int

    def __str__(self) -> str:
        return f"{self.name}:{self.number}"


class Reference(NamedTuple):
    """It has an id, a place or a date. Only a link brings a board, its redeals or moves."""

    id: str | None = None
    place: Place | None = None
    board: str | None = None
    redeals: int | None = None
    moves: str = ""
    date: datetime.date | None = None


def pack_named(name: str) -> str | None:
    return _PACKS.get(name.lower())


def is_reference(text: str) -> bool:
    return any(form.fullmatch(text.strip()) for form in (_ID, _PLACE, _DATE, _LINK))


def read_reference(text: str) -> Reference:
    """Any other text is taken for an id."""
    text = text.strip()
    if _LINK.match(text):
        try:
            return _read_link(text)
        except InputError as error:
            raise type(error)(f"the link: {error}") from None
    if date := _DATE.fullmatch(text):
        try:
            return Reference(date=datetime.date.fromisoformat(date[1]))
        except ValueError:
            raise InputError(f"there is no date {text}: write it as YYYY-MM-DD") from None
    if place := _PLACE.fullmatch(text):
        return Reference(place=Place((place[1] or place[2]).strip(), int(place[3])))
    return Reference(id=text.lower())


def _read_link(link: str) -> Reference:
    fragment = link.partition("#")[2].rstrip(_PUNCTUATION).replace("&amp;", "&")
    # Reversed, so that of two equal keys the first counts, as in the game.
    asked = {key.lower(): value.strip() for key, value in reversed(parse_qsl(fragment))}
    moves = " ".join(parse_moves(re.sub("[.,]", " ", asked.get("moves", "")).replace("-", ">")))
    if "board" in asked:
        board = format_board(parse_board(asked["board"].upper()))
        if asked.get("deal", deal_id(board)).lower() != deal_id(board):
            raise InputError(f"its board is not that of the deal {quoted(asked['deal'])}")
        return Reference(deal_id(board), None, board, read_redeals(asked.get("redeals", "")), moves)
    if "deal" in asked:
        return Reference(asked["deal"].lower(), moves=moves)
    name, number = asked.get("collection") or asked.get("level"), asked.get("number", "")
    if name and re.fullmatch("[0-9]{1,18}", number):
        return Reference(place=Place(name, int(number)), moves=moves)
    raise InputError("it names no single deal. Copy the address while the deal is open in the game")


def read_redeals(text: str) -> int | None:
    if not text:
        return None
    plain = unicodedata.normalize("NFKC", text)
    whole = re.fullmatch(r"([0-9]{1,3})(?:[.,]0*)?(?:[eE][-+]?0+)?", plain)
    if whole is None or int(whole[1]) > MAX_REDEALS:
        raise InputError(f"redeals must be from 0 to {MAX_REDEALS}, not {quoted(text)}")
    return int(whole[1])
