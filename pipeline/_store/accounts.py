"""Whether a manifest accounts for the rows in its folder. No run builds on one that does not."""

from collections.abc import Iterator, Mapping

import polars as pl

from pipeline._grading.levels import PACKS
from pipeline._store.layout import Layout, pack_file
from pipeline._store.manifest import Manifest
from pipeline._store.open_file import OpenFile
from pipeline._store.plans import Release, night_seed

_IF_FOREIGN = "(move it away if it is not this folder's)"
_SPANS = {"first": pl.Int64, "released": pl.String, "deals": pl.Int64, "publish": pl.Boolean}


def unaccounted(layout: Layout, manifest: Manifest, files: Mapping[str, OpenFile]) -> Iterator[str]:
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


def _first_stray(manifest: Manifest, pack: str, file: OpenFile) -> dict[str, object] | None:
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
