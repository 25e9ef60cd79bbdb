"""Whether a manifest accounts for its folder, and follows what was last published there.

The spare is a second copy of that, kept among the shards. Its tables do not end in `.parquet`,
lest they be taken for shards.
"""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from pipeline._grading.levels import PACKS
from pipeline._store.atomic import checksum
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout, pack_file
from pipeline._store.manifest import Manifest, Release, night_seed
from pipeline._store.store import Store
from pipeline._store.tables import CHECKING_THREADS, StoredTable

_IF_FOREIGN = "(move it away if it is not this folder's)"
_SPANS = {"first": pl.Int64, "released": pl.String, "deals": pl.Int64, "publish": pl.Boolean}


def unaccounted(
    layout: Layout, manifest: Manifest, files: Mapping[str, StoredTable]
) -> Iterator[str]:
    path, grader = layout.manifest, manifest.calibration
    if (manifest.redeals, manifest.grader_version) != (grader.redeals, grader.version):
        yield f"{path}: its calibration is for other rules or another grader"
    for release in manifest.releases:
        if not _is_consistent(release):
            yield f"{path}: its release of {release.source} contradicts itself"
    for pack in PACKS:
        file, entry = files[pack_file(pack)], manifest.packs[pack]
        spans = [release.packs[pack].positions for release in manifest.releases]
        if [span.start for span in spans] + [entry.count + 1] != [1] + [s.stop for s in spans]:
            yield f"{path}: its releases do not add up to the {pack} pack"
        elif file.count() > entry.count:
            yield (
                f"{file.path} holds {file.count():,} deals, but {path} knows of {entry.count:,} "
                f"{_IF_FOREIGN}"
            )
        elif not file.damage(entry) and (stray := _first_stray(manifest, pack, file)):
            yield (
                f"{path}: no release accounts for position {stray['position']:,} of {pack}, "
                f"deal {stray['number']} of {stray['source']}"
            )
    for file_path in sorted(layout.attached.glob("*.parquet")):
        if file_path.relative_to(layout.packs).as_posix() not in files:
            yield f"{file_path} is not listed in {path} {_IF_FOREIGN}"


def _is_consistent(release: Release) -> bool:
    if release.date:
        named = release.source == f"night-{release.date}"
        named &= release.seed == night_seed(release.date)
    elif release.seed is not None:
        named = release.source == f"seed-{release.seed}"
    else:
        named = release.source.startswith("import-")
    sizes = release.sizes or {}
    return named and all(
        (span.count if release.date else span.positions[-1]) <= sizes[pack]
        for pack, span in release.packs.items()
        if sizes and span.count
    )


def _first_stray(manifest: Manifest, pack: str, file: StoredTable) -> dict[str, object] | None:
    """A row that the release which is said to have published it could not have chosen."""
    spans = [
        (release.packs[pack].first, release.source, release.deals, release.publish)
        for release in manifest.releases
        if release.packs[pack].count
    ]
    chosen = (pl.col("source") == pl.col("released")) & (pl.col("number") <= pl.col("deals"))
    strays = (
        file.scan()
        .select("source", "number", position=pl.int_range(1, pl.len() + 1))
        .collect()
        .join_asof(pl.DataFrame(spans, _SPANS, orient="row"), left_on="position", right_on="first")
        .filter(~(chosen & pl.col("publish")))
    )
    return strays.row(0, named=True) if len(strays) else None


def manifest_faults(store: Store) -> list[str]:
    layout, spare = store.layout, Spare(store.layout)
    faults = list(unaccounted(layout, store.manifest, store.files))
    if (last := spare.read_manifest()) and not follows(store.manifest, last):
        faults.append(
            f"{layout.manifest} is not what was last published here, of which {layout.spare} "
            "keeps a copy (delete that if you replaced the packs on purpose)"
        )
    return faults


@dataclass(frozen=True)
class Spare:
    layout: Layout

    @property
    def manifest_path(self) -> Path:
        return self.layout.spare / "manifest.json"

    def path(self, file: str) -> Path:
        return self.layout.spare / Path(file).with_suffix(".copy").name

    def read_manifest(self) -> Manifest | None:
        """None if it is missing or damaged: nothing depends on the spare."""
        try:
            return Manifest.read(self.manifest_path)
        except (FileNotFoundError, NotADirectoryError, DamagedFileError):
            return None

    def holds(self, file: str, sha256: str) -> bool:
        try:
            return checksum(self.path(file)) == sha256
        except FileNotFoundError:
            return False

    def faults(self) -> Iterator[str]:
        manifest = self.read_manifest()
        if manifest is None:
            if self.manifest_path.exists():
                yield f"{self.manifest_path}, a spare copy, is damaged"
            return
        sums = {file: entry.sha256 for file, entry in manifest.files.items()}
        with ThreadPoolExecutor(CHECKING_THREADS) as threads:
            sound = list(threads.map(self.holds, sums, sums.values()))
        for file, is_sound in zip(sums, sound, strict=True):
            if not is_sound:
                yield f"{self.path(file)}, a spare copy, is missing or damaged"


def follows(manifest: Manifest, spare: Manifest) -> bool:
    """Whether the manifest holds all that the spare does. The first release kept no spare."""
    if manifest.edition != spare.edition:
        return manifest.edition > spare.edition
    return (
        manifest.settings == spare.settings
        and manifest.releases[: len(spare.releases)] == spare.releases
        and manifest.attachments == spare.attachments
    )
