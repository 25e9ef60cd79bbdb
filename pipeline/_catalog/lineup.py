"""What players see of a data folder. It imports nothing heavy, since every command reads it."""

import datetime
from dataclasses import dataclass
from typing import Literal

from crescent_core.errors import InputError
from pipeline._grading.levels import LEVELS, PACKS

Order = Literal["position", "difficulty"]


@dataclass(frozen=True)
class Lineup:
    """The options that decide which deal has which number and which day.

    `limit` counts the deals of each pack and collection. `calendar` is the first day that gets a
    deal, `week` has its levels from Monday to Sunday, and `daily` is the collection of its deals.
    """

    pack: tuple[str, ...] | None = None
    limit: int | None = None
    order: Order | None = None
    calendar: datetime.date | None = None
    week: tuple[str, ...] | None = None
    daily: str | None = None

    def __post_init__(self) -> None:
        if self.calendar is None and (self.week or self.daily):
            raise InputError(
                f"--{'week' if self.week else 'daily'} needs --calendar, the first day"
            )
        for level in self.week or ():
            if level not in self.packs and not self.daily:
                raise InputError(f"--week has days of {level}, so it needs --pack {level}")

    @property
    def packs(self) -> tuple[str, ...]:
        return self.pack or PACKS

    def sorts(self, pack: str) -> bool:
        """Sorting `any` would put its lost deals last, and it promises a random deal."""
        return self.order == "difficulty" and pack in LEVELS


@dataclass(frozen=True)
class Contents(Lineup):
    """All that an export holds."""

    collection: tuple[str, ...] | None = None
    no_solutions: bool = False

    @property
    def packs(self) -> tuple[str, ...]:
        return self.pack or (() if self.collection else PACKS)
