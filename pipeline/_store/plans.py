"""What a run sets out to publish, and the record that it did."""

import datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
)

from crescent_core.deals import MAX_SEED
from crescent_core.solver import SOLVER_VERSION
from pipeline._grading.levels import PACKS
from pipeline._store.json_files import Model
from pipeline._store.layout import SOURCE_NAME

# Far above the seeds that people type, and with the date readable in the last digits.
_NIGHT_SEEDS = 9_000_000_000_000_000

ANY_EVERY = 4
"""Each deal of a seed's stream whose number this divides is set aside for the `any` pack."""


def night_seed(date: datetime.date) -> int:
    return _NIGHT_SEEDS + date.year * 10_000 + date.month * 100 + date.day


def require_every_pack(by_pack: dict[str, Any]) -> dict[str, Any]:
    if set(by_pack) != set(PACKS):
        raise ValueError(f"the packs must be {', '.join(PACKS)}")
    return by_pack


PackSizes = Annotated[dict[str, NonNegativeInt], AfterValidator(require_every_pack)]


class Plan(Model):
    """Which deals a release is to take: numbers 1 to `deals` of one source.

    With `per_level` it takes at least that many, and goes on until every pack is full. A build
    fills the packs up to those sizes; a night adds that many, and always names each pack.
    A source is a seed's stream or an imported file. Its name is also its folder of shards.
    """

    kind: Literal["build", "night", "import", "deepen"]
    source: str = Field(pattern=SOURCE_NAME)
    seed: int | None = Field(default=None, ge=0, le=MAX_SEED)
    date: datetime.date | None = None
    deals: NonNegativeInt
    per_level: PositiveInt | PackSizes | None = None
    publish: bool = True
    solver_version: int = SOLVER_VERSION
    deep_nodes: int | None = None

    @property
    def sizes(self) -> dict[str, int] | None:
        """`per_level`, for each pack."""
        if isinstance(self.per_level, int):
            return dict.fromkeys(PACKS, self.per_level)
        return self.per_level

    def version_needed(self) -> int:
        return 2 if isinstance(self.per_level, dict) else 1


class Span(Model):
    """The positions that one release filled in one pack."""

    first: int = Field(ge=1)
    count: NonNegativeInt

    @property
    def positions(self) -> range:
        return range(self.first, self.first + self.count)


class Release(Plan):
    """A plan that was carried out."""

    packs: Annotated[dict[str, Span], AfterValidator(require_every_pack)]

    @property
    def published(self) -> int:
        return sum(span.count for span in self.packs.values())

    @property
    def plan(self) -> Plan:
        return Plan(**self.model_dump(exclude={"packs"}))
