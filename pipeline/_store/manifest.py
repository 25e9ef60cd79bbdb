"""What a data folder says of itself: its manifest, its journal and the columns of its tables."""

import datetime
import hashlib
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

import polars as pl
import pyarrow as pa
from pydantic import (
    AfterValidator,
    Field,
    JsonValue,
    NonNegativeInt,
    PlainSerializer,
    PlainValidator,
    PositiveInt,
)

from crescent_core.deals import MAX_SEED
from crescent_core.rules import MAX_REDEALS
from crescent_core.solver import SOLVER_VERSION
from pipeline._grading.calibration import grader_class, grader_from_json
from pipeline._grading.columns import PLACE, Row
from pipeline._grading.grader import Grader
from pipeline._grading.levels import LEVELS, PACKS

from .json_files import DamagedFileError, JsonFile, Model
from .layout import SOURCE_NAME, pack_file

AttachmentKind = Literal["withdrawals", "collection", "ratings"]

# Far above the seeds that people type, and with the date readable in the last digits.
_NIGHT_SEEDS = 9_000_000_000_000_000
_DAILY_SEEDS = 100_000_000

_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}

ANY_EVERY = 4
"""Each deal of a seed's stream whose number this divides is set aside for the `any` pack."""


def night_seed(date: datetime.date) -> int:
    return _NIGHT_SEEDS + date.year * 10_000 + date.month * 100 + date.day


def require_every_pack(by_pack: dict[str, Any]) -> dict[str, Any]:
    if set(by_pack) != set(PACKS):
        raise ValueError(f"the packs must be {', '.join(PACKS)}")
    return by_pack


PackSizes = Annotated[dict[str, NonNegativeInt], AfterValidator(require_every_pack)]
Calibration = Annotated[
    Grader, PlainValidator(grader_from_json), PlainSerializer(Grader.model_dump)
]


class Plan(Model):
    """Which deals a release is to take: numbers 1 to `deals` of one source.

    With `per_level` it takes at least that many, and goes on until every pack is full. A build
    fills the packs up to those sizes; a night adds that many, and always names each pack.
    A source is a seed's stream or an imported file. Its name is also its folder of shards.
    """

    kind: Literal["build", "night", "import", "deepen", "refill", "stock", "daily"]
    source: str = Field(pattern=SOURCE_NAME)
    seed: int | None = Field(default=None, ge=0, le=MAX_SEED)
    date: datetime.date | None = None
    deals: NonNegativeInt
    per_level: PositiveInt | PackSizes | None = None
    publish: bool = True
    solver_version: int = SOLVER_VERSION
    deep_nodes: int | None = None
    aim: Annotated[str, Field(pattern="^(packs|easy|medium|hard)$")] | float | None = Field(
        default=None, exclude_if=lambda aim: aim is None
    )
    """What its deals are aimed at: the four packs in turn, one level, or a difficulty."""
    aimed_under: Calibration | None = Field(default=None, exclude_if=lambda grader: not grader)
    """The calibration that chose them, once `regrade` has given the folder another."""
    collection: str | None = Field(default=None, exclude_if=lambda name: name is None)
    """The one to which a daily plan appends its first clear deal of each level."""

    @staticmethod
    def named(source: str, deals: int = 0, per_level: int | dict[str, int] | None = None) -> "Plan":
        """A source's name tells its kind, seed and date."""
        prefix, _, name = source.partition("-")
        plan = partial(Plan, source=source, deals=deals, per_level=per_level)
        if prefix == "night":
            date = datetime.date.fromisoformat(name)
            return plan(kind="night", seed=night_seed(date), date=date)
        if prefix == "daily":
            seed = night_seed(datetime.date.fromisoformat(name)) + _DAILY_SEEDS
            return plan(kind="daily", seed=seed, publish=False)
        if prefix == "aim":
            hundredths, seed = map(int, name.split("-"))
            return plan(kind="stock", seed=seed, aim=hundredths / 100, publish=False)
        if prefix in LEVELS:
            return plan(kind="refill", seed=int(name), aim=prefix)
        return plan(kind="build", seed=int(name)) if prefix == "seed" else plan(kind="import")

    @property
    def sizes(self) -> dict[str, int] | None:
        """`per_level`, for each pack."""
        if isinstance(self.per_level, int):
            return dict.fromkeys(PACKS, self.per_level)
        return self.per_level

    def version_needed(self) -> int:
        return (
            3 if self.source.startswith("daily") else 2 if isinstance(self.per_level, dict) else 1
        )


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


class Schema(NamedTuple):
    format_version: int
    columns: pa.Schema | None
    """None where the columns are for the table's owner to choose."""

    def frame(self, rows: list[Row]) -> pl.DataFrame:
        return pl.DataFrame(pa.Table.from_pylist(rows, self.columns))


@cache
def schema_for(grader_version: int, *, pack: bool = False) -> Schema:
    """Of a shard or a pack. A grader keeps the format that it came with."""
    grader = grader_class(grader_version)
    names = [name for name in grader.columns if pack or name not in PLACE]
    fields = [(name, _ARROW_TYPES[grader.columns[name]]) for name in names]
    return Schema(grader.stored_format(), pa.schema(fields))


class Settings(Model):
    """What all the deals of one folder share."""

    redeals: int = Field(ge=0, le=MAX_REDEALS)
    nodes: int = Field(ge=1)
    hint_version: int
    grader_version: int
    calibration: Calibration

    @staticmethod
    def of(grader: Grader, nodes: int) -> "Settings":
        return Settings(
            redeals=grader.redeals,
            nodes=nodes,
            hint_version=grader.hint_version,
            grader_version=grader.version,
            calibration=grader,
        )

    @property
    def settings(self) -> "Settings":
        """These fields alone, without those that a subclass adds."""
        return Settings(**{name: getattr(self, name) for name in Settings.model_fields})

    @property
    def hint_fingerprint(self) -> str | None:
        return self.calibration.hint_fingerprint

    @property
    def hint_owner(self) -> str:
        return "site" if self.hint_fingerprint else "crescent"

    @property
    def puzzle_column(self) -> str:
        """No two published deals agree in it. Grader 1 knows no twins."""
        return "puzzle" if "puzzle" in self.calibration.columns else "id"

    @property
    def shard_schema(self) -> Schema:
        return schema_for(self.calibration.version)

    @property
    def pack_schema(self) -> Schema:
        return schema_for(self.calibration.version, pack=True)

    def version_needed(self) -> int:
        return self.shard_schema.format_version


class PackFile(Model):
    count: NonNegativeInt
    sha256: str = Field(pattern=r"^\w*$")


class Attachment(Model):
    """A table that is published with the packs. Its rows belong to deals, by their `id`."""

    kind: AttachmentKind
    name: str
    notes: dict[str, JsonValue]
    count: NonNegativeInt
    sha256: str = Field(pattern=r"^\w*$")

    @property
    def file(self) -> str:
        """Its path within `packs`. A name is a user's text, so only its hash appears there."""
        mark = f"-{hashlib.sha256(self.name.encode()).hexdigest()[:16]}" if self.name else ""
        return f"attached/{self.kind}{mark}.parquet"

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r}" if self.name else self.kind


_StateName = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
_AttachedFile = Annotated[str, Field(pattern=r"^attached/[a-z0-9-]+\.parquet$")]


class Manifest(Settings, JsonFile):
    edition: int = Field(ge=1)
    packs: Annotated[dict[str, PackFile], AfterValidator(require_every_pack)]
    releases: tuple[Release, ...]
    attachments: tuple[Attachment, ...] = Field(default=(), exclude_if=lambda each: not each)
    dropped: tuple[_AttachedFile, ...] = Field(default=(), exclude_if=lambda each: not each)
    """The attachments that earlier states had, and this one has not."""
    history: tuple[_StateName, ...] = Field(default=(), exclude_if=lambda each: not each)
    """The states that this one follows, oldest first, and then its own name."""
    if_damaged = "`crescent verify --repair` rebuilds it."

    @property
    def state(self) -> str:
        """Its name. A manifest without a history is known by its tables, which must not change."""
        if self.history:
            return self.history[-1]
        sums = " ".join(entry.sha256 for entry in self.files.values())
        text = f"{self.edition} {len(self.releases)} {sums}"
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def content(self, *, checksums: bool = True) -> dict[str, Any]:
        """All but its history. The packs' `checksums` differ between versions of PyArrow."""
        content = self.model_dump(exclude={"history", "dropped"})
        return content if checksums else content | {"packs": [self.packs[p].count for p in PACKS]}

    @property
    def files(self) -> dict[str, PackFile | Attachment]:
        """Every published table, by its path within `packs`."""
        packs = {pack_file(pack): self.packs[pack] for pack in PACKS}
        return packs | {attachment.file: attachment for attachment in self.attachments}

    @property
    def sources(self) -> dict[str, Release]:
        """The latest release of each source, in the order in which the sources came."""
        return {release.source: release for release in self.releases}

    def short_packs(self, build: Plan) -> dict[str, int]:
        """The size that the build asks for, of each pack that holds less."""
        sizes = build.sizes or {}
        return {pack: size for pack, size in sizes.items() if self.packs[pack].count < size}

    def without(self, kind: AttachmentKind, name: str) -> Self:
        others = (each for each in self.attachments if (each.kind, each.name) != (kind, name))
        return self.model_copy(update={"attachments": tuple(others)})

    def releases_of(self, source: str) -> list[Release]:
        return [release for release in self.releases if release.source == source]

    def version_needed(self) -> int:
        plans = (release.version_needed() for release in self.releases)
        return max(super().version_needed(), 2 if self.attachments else 1, *plans)


class Journal(Settings, JsonFile):
    """The state of the shards. It lies among them, since packs travel without their shards."""

    sharded: tuple[str, ...] = ()
    """The released sources whose shards were written in this folder."""
    unfinished: Plan | None = None
    regenerating: bool = False
    """Set by Crescent's first version alone, which regenerated a folder in place."""
    if_damaged = "Run `crescent verify --repair`, or delete its folder: the packs need no shards."

    def version_needed(self) -> int:
        plan = self.unfinished.version_needed() if self.unfinished else 1
        return max(super().version_needed(), plan)


class NamedBoard(NamedTuple):
    board: str
    name: str | None = None


class ImportedBoards(JsonFile):
    boards: list[NamedBoard]
    if_damaged = ""

    @classmethod
    def all_of(cls, path: Path, deals: int) -> list[NamedBoard]:
        if not (file := cls.read_if_there(path)):
            raise DamagedFileError(f"{path} is missing")
        if len(file.boards) != deals:
            raise DamagedFileError(f"{path} holds {len(file.boards):,} deals, not {deals:,}")
        return file.boards
