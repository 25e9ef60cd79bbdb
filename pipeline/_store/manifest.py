"""What a data folder says of itself: the manifest of its packs and the journal of its shards."""

import hashlib
from typing import Annotated, Literal, NamedTuple

from pydantic import (
    AfterValidator,
    Field,
    JsonValue,
    NonNegativeInt,
    PlainSerializer,
    PlainValidator,
)

from crescent_core.rules import MAX_REDEALS
from pipeline._grading.grader import Grader
from pipeline._grading.graders import grader_from_json
from pipeline._grading.levels import PACKS
from pipeline._store.json_files import JsonFile, Model
from pipeline._store.layout import pack_file
from pipeline._store.plans import Plan, Release, require_every_pack
from pipeline._store.schemas import Schema, schema_for

AttachmentKind = Literal["withdrawals", "collection", "ratings"]


class Settings(Model):
    """What all the deals of one folder share."""

    redeals: int = Field(ge=0, le=MAX_REDEALS)
    nodes: int = Field(ge=1)
    hint_version: int
    grader_version: int
    calibration: Annotated[
        Grader, PlainValidator(grader_from_json), PlainSerializer(Grader.model_dump)
    ]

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
    def shard_schema(self) -> Schema:
        return schema_for(self.calibration.version)

    @property
    def pack_schema(self) -> Schema:
        return schema_for(self.calibration.version, pack=True)

    def version_needed(self) -> int:
        return self.shard_schema.format_version


class PackFile(Model):
    count: NonNegativeInt
    sha256: str


class Attachment(Model):
    """A table that is published with the packs. Its rows belong to deals, by their `id`."""

    kind: AttachmentKind
    name: str
    notes: dict[str, JsonValue]
    count: NonNegativeInt
    sha256: str

    @property
    def holds_deals(self) -> bool:
        """Whether its rows are whole graded deals, with the columns of a shard."""
        return self.kind == "collection"

    @property
    def file(self) -> str:
        """Its path within `packs`. A name is a user's text, so only its hash appears there."""
        mark = f"-{hashlib.sha256(self.name.encode()).hexdigest()[:16]}" if self.name else ""
        return f"attached/{self.kind}{mark}.parquet"

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r}" if self.name else self.kind


class Manifest(Settings, JsonFile):
    edition: int = Field(ge=1)
    packs: Annotated[dict[str, PackFile], AfterValidator(require_every_pack)]
    releases: tuple[Release, ...]
    attachments: tuple[Attachment, ...] = Field(default=(), exclude_if=lambda each: not each)
    if_damaged = "`crescent verify --repair` rebuilds it."

    @property
    def files(self) -> dict[str, PackFile | Attachment]:
        """Every table of the release, by its path within `packs`."""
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
    """Set by the first release alone, which regenerated a folder in place."""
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
