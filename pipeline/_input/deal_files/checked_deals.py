"""Checks what a format's reader found, and gathers the deals of a whole input."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from crescent_core.errors import InputError, quoted
from crescent_core.rules import DEFAULT_REDEALS, MAX_REDEALS
from pipeline._grading.levels import PACKS
from pipeline._input.card_spellings import read_moves
from pipeline._input.documents import Document, input_name, open_documents
from pipeline._input.limits import MAX_DEALS_READ, MAX_NAME
from pipeline._input.notes import Fault, Notes, Remark
from pipeline._input.references import Reference

from .board_layouts import USUAL_ORDER, CardOrder, arrange_board
from .entries import Entry, Finding, level_named
from .json_text import board_in_json
from .reference_lists import Listed, listed_references


@dataclass(frozen=True, slots=True)
class Deal:
    """`board` and a saved game's `moves` are in strict notation. The file gave the rest."""

    board: str
    place: str
    name: str | None = None
    level: str | None = None
    redeals: int | None = None
    moves: str = ""

    @property
    def redeal_limit(self) -> int:
        return DEFAULT_REDEALS if self.redeals is None else self.redeals


Resolve = Callable[[list[Reference]], list[Deal | InputError]]
"""Gives the deal that each reference means, or why there is none."""


class Reading(NamedTuple):
    """`notes` tell of what was assumed, passed over or skipped."""

    deals: list[Deal]
    skipped: int
    notes: list[str]


def read_deals(
    file: str | Path,
    *,
    skip_bad: bool = False,
    need_level: bool = False,
    need_moves: bool = False,
    order: CardOrder = USUAL_ORDER,
    resolve: Resolve | None = None,
) -> Reading:
    """Every deal of a file, of a folder that we wrote, or of standard input for `-`.

    All of it is checked before anything is returned, so that no caller acts on half an input.
    """
    deals: list[Deal] = []
    notes = Notes(skip_bad)

    def checked(entry: Entry, place: str) -> Deal:
        text = board_in_json(entry.board) if '{"' in entry.board else entry.board
        board, assumed = arrange_board(text, order)
        if assumed:
            notes.remark(place, assumed)
        if entry.moves and not need_moves:
            notes.remark(place, "the saved game's moves are not used here")
        name = _name(entry.name) or _name(entry.alias)
        level = _level(entry.level) if need_level else None
        moves = read_moves(entry.moves) if need_moves and entry.moves else ""
        return Deal(board, place, name, level, _redeals(entry.redeals.strip()), moves)

    for place, finding in _placed_findings(file, resolve):
        try:
            match finding:
                case Remark(_, text):
                    notes.remark(place, text)
                case Fault(_, cause):
                    raise InputError(cause)
                case Deal():
                    deals.append(replace(finding, place=place))
                case Entry():
                    deals.append(checked(finding, place))
        except InputError as error:
            notes.fault(place, error)
        if len(deals) + notes.skipped > MAX_DEALS_READ:
            raise InputError(f"{place}: one input may hold at most {MAX_DEALS_READ:,} deals")
    if not deals:
        raise InputError("\n".join([f"{input_name(file)} holds no deals", *notes.lines()]))
    return Reading(deals, notes.skipped, notes.lines())


def _placed_findings(
    file: str | Path, resolve: Resolve | None
) -> Iterator[tuple[str, Finding | Deal]]:
    from .formats import read_findings  # A board typed on the command line does not wait for it.

    with Document(input_name(file), "text").placed_errors():
        files = _files_in(Path(file)) if str(file) != "-" and Path(file).is_dir() else [file]
    for one in files:
        for document in open_documents(one):
            with document.placed_errors():
                content = listed_references(document) if resolve else document
                if isinstance(content, Document):
                    for finding in read_findings(content):
                        yield document.place(finding.number), finding
                elif resolve:
                    for number, found in _resolved(content, resolve):
                        yield document.place(number), found


def _resolved(listed: Listed, resolve: Resolve) -> Iterator[tuple[int, Deal | Fault]]:
    deals = iter(resolve([each for each in listed.values() if isinstance(each, Reference)]))
    for number, each in listed.items():
        found = next(deals) if isinstance(each, Reference) else each
        yield number, found if isinstance(found, Deal) else Fault(number, str(found))


def _files_in(folder: Path) -> list[str | Path]:
    """The chunks of a web export, its collections last, or the packs of a data folder."""
    files: list[str | Path] = []
    exported = folder / "data" / "packs"
    collections = sorted({path.name for path in exported.glob("*/")} - set(PACKS))
    for pack in (*PACKS, *collections):
        chunks = (exported / pack).glob("*.json")
        files += sorted(chunks, key=lambda chunk: (len(chunk.name), chunk.name))
        if pack in PACKS:
            files += [*folder.glob(f"packs/{pack}.parquet"), *folder.glob(f"{pack}.parquet")]
    if not files:
        raise InputError(
            f"{folder}: this folder is neither a data folder nor a web export: name a file"
        )
    return files


def _name(text: str) -> str | None:
    if len(text) > MAX_NAME:
        raise InputError(f"a name may have at most {MAX_NAME:,} characters")
    # Fixed-width exports pad with NUL, and JSON can spell half a character that no file can store.
    whole = re.sub("[\ud800-\udfff]", "\ufffd", text.replace("\0", ""))
    return unicodedata.normalize("NFC", whole).strip() or None


def _level(text: str) -> str:
    if level := level_named(text):
        return level
    found = f"{quoted(text)} is not a level" if text.strip() else "the deal has no level"
    raise InputError(f"{found}: a level column must say easy, medium, hard or any")


def _redeals(text: str) -> int | None:
    if not text:
        return None
    whole = re.fullmatch(
        r"([0-9]{1,3})(?:[.,]0*)?(?:[eE][-+]?0+)?", unicodedata.normalize("NFKC", text)
    )
    if whole is None or int(whole[1]) > MAX_REDEALS:
        raise InputError(f"redeals must be from 0 to {MAX_REDEALS}, not {quoted(text)}")
    return int(whole[1])
