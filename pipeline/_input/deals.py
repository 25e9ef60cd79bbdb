"""Checks what a format's reader found, and gathers the deals of a whole input."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from crescent_core.errors import InputError, quoted
from crescent_core.rules import DEFAULT_REDEALS, MAX_REDEALS
from pipeline._grading.levels import PACKS

from .limits import MAX_DEALS_READ, MAX_NAME
from .records import Fault, Finding, Record, Title, UnreadableError, level_named
from .sniffer import open_findings
from .spellings import read_board

_MOST_NOTES = 20


@dataclass(frozen=True, slots=True)
class Deal:
    """`board` is in strict notation. `name`, `level` and `redeals` are what the file says."""

    board: str
    place: str
    name: str | None = None
    level: str | None = None
    redeals: int | None = None

    @property
    def redeal_limit(self) -> int:
        return DEFAULT_REDEALS if self.redeals is None else self.redeals


@dataclass
class Reading:
    """`notes` tell of the first few lines that were skipped or passed over as a title."""

    deals: list[Deal] = field(default_factory=list)
    skipped: int = 0
    notes: list[str] = field(default_factory=list)


def read_deals(source: str | Path, *, skip_bad: bool = False, need_level: bool = False) -> Reading:
    """Every deal of a file, of a folder that we wrote, or of standard input for `-`.

    All of it is checked before anything is returned, so that no caller acts on half an input.
    """
    if not source:
        raise InputError("the name of the file is empty")
    reading = Reading()
    for place, finding in _placed_findings(source):
        try:
            match finding:
                case Title(_, text):
                    _note(reading, f"{place}: {quoted(text)} is taken for a title")
                case Fault(_, cause):
                    raise InputError(cause)
                case Record():
                    reading.deals.append(_checked(finding, place, need_level))
        except InputError as error:
            if not skip_bad:
                raise type(error)(f"{place}: {error}") from None
            reading.skipped += 1
            _note(reading, f"{place}: skipped: {error}")
        if len(reading.deals) + reading.skipped > MAX_DEALS_READ:
            raise InputError(f"{place}: one input may hold at most {MAX_DEALS_READ:,} deals")
    if not reading.deals:
        raise InputError("\n".join([f"{_called(source)} holds no deals", *reading.notes]))
    return reading


def _note(reading: Reading, note: str) -> None:
    if len(reading.notes) < _MOST_NOTES:
        reading.notes.append(note)


def _called(source: str | Path) -> str:
    return "standard input" if str(source) == "-" else str(source)


def _placed_findings(source: str | Path) -> Iterator[tuple[str, Finding]]:
    name = _called(source)
    try:
        for path in [None] if str(source) == "-" else _files(Path(source)):
            name = str(path or name)
            with ExitStack() as resources:
                unit, findings = open_findings(path, resources)
                for finding in findings:
                    yield f"{name}, {unit} {finding.number}", finding
    except UnreadableError as error:
        place = f"{name}, line {error.number}" if error.number else name
        raise InputError(f"{place}: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None


def _files(path: Path) -> list[Path]:
    """The file itself, or the chunks of a web export, or the packs of a data folder."""
    if not path.is_dir():
        return [path]
    files = []
    for pack in PACKS:
        chunks = (path / "data" / "packs" / pack).glob("*.json")
        files += sorted(chunks, key=lambda chunk: (len(chunk.name), chunk.name))
        files += [*path.glob(f"packs/{pack}.parquet"), *path.glob(f"{pack}.parquet")]
    if not files:
        raise UnreadableError("this folder is neither a data folder nor a web export: name a file")
    return files


def _checked(record: Record, place: str, need_level: bool) -> Deal:
    return Deal(
        read_board(record.board),
        place,
        _name(record.name),
        _level(record.level) if need_level else None,
        _redeals(record.redeals.strip()),
    )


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
    whole = re.fullmatch(r"([0-9]{1,3})(?:[.,]0*)?", text)
    if whole is None or int(whole[1]) > MAX_REDEALS:
        raise InputError(f"redeals must be from 0 to {MAX_REDEALS}, not {quoted(text)}")
    return int(whole[1])
