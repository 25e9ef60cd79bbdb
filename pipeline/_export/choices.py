"""What a user can ask of an export. It imports nothing heavy, since the command line reads it."""

import datetime
from dataclasses import dataclass
from typing import Literal

from pipeline._grading.levels import PACKS
from pipeline._input.references import Order

FORMAT_VERSION = 1
"""Of every exported file. Raise it only for a change that an older reader would misread."""

Format = Literal["json", "jsonl", "csv", "sqlite", "web", "schema"]


@dataclass(frozen=True)
class Choice:
    """`limit` counts the deals of each pack. `calendar` is the first day that gets a deal.
    `week` has the calendar's levels from Monday to Sunday.

    It counts the steps of each collection too, which keeps its own order whatever `order` says.
    """

    packs: tuple[str, ...] = PACKS
    limit: int | None = None
    order: Order = "position"
    solutions: bool = True
    calendar: datetime.date | None = None
    week: tuple[str, ...] | None = None
    collections: tuple[str, ...] = ()
    results_url: str | None = None
