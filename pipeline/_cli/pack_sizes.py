"""`--per-level`: one size for every pack, or a size for each that is named."""

import re

from crescent_core.errors import InputError, quoted
from pipeline._grading.levels import EASY, HARD, PACKS

from .options import MAX_DEALS

SIZES = f"a number, or one for each pack as in {HARD}=300,{EASY}=50"

_MAX_SIZE = MAX_DEALS // 100


def pack_sizes(per_level: str | None, deals: int | None) -> int | dict[str, int] | None:
    if per_level is None:
        return None
    if deals:
        raise InputError("give --deals or --per-level, not both")
    if not any(mark == "=" or mark.isalpha() for mark in per_level):
        return _size(per_level, least=1)
    sizes: dict[str, int] = {}
    for part in re.sub(r"\s*=\s*", "=", per_level.lower()).replace(",", " ").split():
        pack, named, size = part.partition("=")
        if pack not in PACKS or not named:
            packs = ", ".join(PACKS)
            raise InputError(f"--per-level takes {SIZES}, not {quoted(part)}. The packs: {packs}.")
        if pack in sizes:
            raise InputError(f"--per-level names {pack} twice")
        sizes[pack] = _size(size, least=0)
    if not any(sizes.values()):
        raise InputError("--per-level asks for no deals at all")
    return sizes


def _size(text: str, least: int) -> int:
    try:
        if least <= (size := int(text)) <= _MAX_SIZE:
            return size
    except ValueError:
        pass
    raise InputError(f"--per-level takes sizes from {least} to {_MAX_SIZE:,}, not {quoted(text)}")
