"""What players see of a data folder. It imports nothing heavy, since every command reads it."""

import datetime
from dataclasses import dataclass
from typing import Literal

from pipeline._grading.levels import LEVELS, PACKS

Order = Literal["position", "difficulty"]


@dataclass(frozen=True)
class Lineup:
    """The options that decide which deal has which number and which day.

    `limit` counts the deals of each pack and collection. `calendar` is the first day that gets a
    deal, `week` has its levels from Monday to Sunday, and `daily` is the collection of its deals.
    """

    packs: tuple[str, ...] = PACKS
    collections: tuple[str, ...] = ()
    limit: int | None = None
    order: Order | None = None
    calendar: datetime.date | None = None
    week: tuple[str, ...] | None = None
    daily: str | None = None

    def sorts(self, pack: str) -> bool:
        """Sorting `any` would put its lost deals last, and it promises a random deal."""
        return self.order == "difficulty" and pack in LEVELS


USUAL_LINEUP = Lineup()
