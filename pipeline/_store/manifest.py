"""What a data folder says of itself: the manifest of its packs and the journal of its shards."""

import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, NonNegativeInt, PlainSerializer, PlainValidator

from crescent_core.deals import MAX_SEED
from crescent_core.rules import MAX_REDEALS
from crescent_core.solver import SOLVER_VERSION
from pipeline._grading.grader import Grader
from pipeline._grading.graders import grader_from_json
from pipeline._grading.levels import PACKS
from pipeline._store.json_files import JsonFile, Model
from pipeline._store.layout import SOURCE_NAME
from pipeline._store.schemas import Schema, schema_for


def _require_every_pack(by_pack: dict[str, Any]) -> dict[str, Any]:
    if set(by_pack) != set(PACKS):
        raise ValueError(f"the packs must be {', '.join(PACKS)}")
    return by_pack


class Settings(Model):
    """What all the deals of one folder share."""

    redeals: int = Field(ge=0, le=MAX_REDEALS)
    nodes: int = Field(ge=1)
    hint_version: int
    grader_version: int
    calibration: Annotated[
        Grader, PlainValidator(grader_from_json), PlainSerializer(Grader.model_dump)
    ]

    @property
    def settings(self) -> "Settings":
        """These fields alone, without those that a subclass adds."""
        return Settings(**{name: getattr(self, name) for name in Settings.model_fields})

    @property
    def shard_schema(self) -> Schema:
        return schema_for(self.calibration.version)

    @property
    def pack_schema(self) -> Schema:
        return schema_for(self.calibration.version, pack=True)


class Plan(Model):
    """Which deals a release is to take: numbers 1 to `deals` of one source.

    With `per_level` it takes at least that many, and goes on until every pack is full.
    A source is a seed's stream or an imported file. Its name is also its folder of shards.
    """

    kind: Literal["build", "night", "import", "deepen"]
    source: str = Field(pattern=SOURCE_NAME)
    seed: int | None = Field(default=None, ge=0, le=MAX_SEED)
    date: datetime.date | None = None
    deals: NonNegativeInt
    per_level: int | None = Field(default=None, ge=1)
    publish: bool = True
    solver_version: int = SOLVER_VERSION
    deep_nodes: int | None = None


class Span(Model):
    """The positions that one release filled in one pack."""

    first: int = Field(ge=1)
    count: NonNegativeInt

    @property
    def positions(self) -> range:
        return range(self.first, self.first + self.count)


class Release(Plan):
    """A plan that was carried out."""

    packs: Annotated[dict[str, Span], AfterValidator(_require_every_pack)]

    @property
    def published(self) -> int:
        return sum(span.count for span in self.packs.values())

    @property
    def plan(self) -> Plan:
        return Plan(**self.model_dump(exclude={"packs"}))


class PackFile(Model):
    count: NonNegativeInt
    sha256: str


class Manifest(Settings, JsonFile):
    edition: int = Field(ge=1)
    packs: Annotated[dict[str, PackFile], AfterValidator(_require_every_pack)]
    releases: tuple[Release, ...]

    @property
    def sources(self) -> dict[str, Release]:
        """The latest release of each source, in the order in which the sources came."""
        return {release.source: release for release in self.releases}


class Journal(Settings, JsonFile):
    """The state of the shards. It lies among them, since packs travel without their shards."""

    sharded: tuple[str, ...] = ()
    """The released sources whose shards were written in this folder."""
    unfinished: Plan | None = None
    regenerating: bool = False
    """Whether the unfinished plan replaces the packs instead of adding to them."""
    if_damaged = "Restore it from a backup, or delete its folder: the packs need no shards."
