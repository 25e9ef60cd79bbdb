"""What can be wrong with a data folder."""

from collections.abc import Iterable
from enum import Flag, auto
from typing import NamedTuple

from .json_files import DamagedFileError


class Kind(Flag):
    OLDER = auto()
    """The packs are from before what was last published here."""
    FORK = auto()
    """Two states each hold something that the other lacks. Only the operator can choose."""
    INCOMPLETE = auto()
    """Tables lie in `packs` for which their manifest does not account."""
    MANIFEST = auto()
    OLD_STAGING = auto()
    HALF_IN_PLACE = auto()
    TABLE = auto()
    JOURNAL = auto()
    IMPORT = auto()
    SHARD = auto()
    """One is damaged or missing."""
    SPARE = auto()


class Fault(NamedTuple):
    kind: Kind
    text: str
    subject: str = ""
    """What a repair works on: a table within `packs`, or a source."""
    step: str = ""
    """What to do, where a plain `verify --repair` is not the whole answer."""

    def __str__(self) -> str:
        return f"{self.text}. {self.step}" if self.step else self.text


def refuse(faults: Iterable[Fault]) -> None:
    for fault in faults:
        raise DamagedFileError(f"{fault.text}. {fault.step or 'Run `crescent verify --repair`.'}")
