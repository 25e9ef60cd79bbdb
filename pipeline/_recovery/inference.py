"""Works out a manifest from the packs themselves: each row says which source it came from."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import polars as pl

from crescent_core.deals import deal_id
from crescent_core.errors import InputError
from crescent_core.solver import DEFAULT_NODES
from pipeline._grading.calibration import GRADERS, has_site_calibration, load_grader
from pipeline._grading.levels import ANY, PACKS
from pipeline._messages import tell
from pipeline._site_hint.identity import Fingerprint
from pipeline._store.history import unaccounted, unlisted
from pipeline._store.layout import Layout, pack_file
from pipeline._store.manifest import (
    ANY_EVERY,
    Journal,
    Manifest,
    PackFile,
    Plan,
    Release,
    Settings,
    Span,
    schema_for,
)
from pipeline._store.shards import list_shards
from pipeline._store.tables import UNREADABLE, StoredTable, describe_attachment, open_files

_UNKNOWN_SOLVER = 0


class _Stretch(NamedTuple):
    """Rows of one source that follow each other in a pack, in stream order."""

    source: str
    rows: int
    last_number: int


def infer_manifest(
    layout: Layout, base: Manifest | None, journal: Journal | None, hint: Fingerprint = None
) -> Manifest | None:
    """`base`, with whatever the files hold beyond it. None unless they are one whole state."""
    with suppress(*UNREADABLE, InputError, ValueError, TypeError, pl.exceptions.PolarsError):
        settings = base or journal or _likely_settings(layout, hint)
        manifest = _infer(layout, settings, base, journal) if settings else None
        if manifest and not (base and base.content() == manifest.content()):
            return manifest if _is_whole(layout, manifest, base, journal) else None
    return None


def _infer(
    layout: Layout, settings: Settings, base: Manifest | None, journal: Journal | None
) -> Manifest | None:
    files = {pack: StoredTable(layout.pack(pack), settings.pack_schema) for pack in PACKS}
    known = {pack: base.packs[pack].count if base else 0 for pack in PACKS}
    new = [pack for pack in PACKS if not base or files[pack].damage(base.packs[pack])]
    if base and new and all(files[pack].count() <= known[pack] for pack in new):
        return None
    if not all(_is_pack(files[pack], pack, settings) for pack in new):
        return None
    packs = {p: PackFile(count=file.count(), sha256=file.checksum) for p, file in files.items()}
    releases = list(base.releases) if base else []
    stretches = {pack: deque(_stretches(files[pack], known[pack])) for pack in new}
    for source, taken in _in_turn(stretches):
        releases.append(_release(source, taken, releases, settings.calibration.aims))
    for source in journal.sharded if journal else ():
        if source not in {release.source for release in releases}:
            releases.append(_release(source, {}, releases, settings.calibration.aims))
    attachments = {each.file: each for each in base.attachments} if base else {}
    for path in unlisted(layout, base) if base else sorted(layout.attached.glob("*.parquet")):
        if found := describe_attachment(path):
            attachments[found.file] = found
    return Manifest(
        **dict(settings.settings),
        edition=base.edition if base else layout.next_edition(),
        packs=packs,
        releases=tuple(_with_all_shards(layout, releases, journal)),
        attachments=tuple(attachments.values()),
    )


def _is_whole(
    layout: Layout, manifest: Manifest, base: Manifest | None, journal: Journal | None
) -> bool:
    """Whether the four packs were written together, and nothing is left over or damaged."""
    files = open_files(layout.packs, manifest)
    is_damaged = any(files[file].damage(entry) for file, entry in manifest.files.items())
    if is_damaged or any(unaccounted(layout, manifest, files)):
        return False
    counts = {pack: entry.count for pack, entry in manifest.packs.items()}
    if noted := [each for pack in PACKS if (each := files[pack_file(pack)].counts_beside())]:
        return all(each == counts for each in noted)
    # Packs of earlier versions do not say. One that has not grown may be yet to come.
    added = manifest.sources.keys() - set(journal.sharded if journal else ())
    grown = [counts[pack] > base.packs[pack].count for pack in PACKS] if base else []
    return all(grown) or not any(grown) or not added


def _likely_settings(layout: Layout, hint: Fingerprint) -> Settings | None:
    """The calibration that is at hand for the packs' columns and rules. Their rows will test it."""
    if not hint and has_site_calibration(layout.root):
        tell(f"{layout.root} has a calibration for a site's own hint: give its --hint-command.")
        return None
    for version in GRADERS:
        with suppress(*UNREADABLE, StopIteration):
            schema = schema_for(version, pack=True)
            files = {pack: StoredTable(layout.pack(pack), schema) for pack in PACKS}
            redeals = next(row for file in files.values() for row in file.rows())["redeals"]
            # An unknown deal has had the whole budget, or more in a deep search.
            spent = (row["nodes"] for row in files[ANY].rows() if row["verdict"] == "unknown")
            grader = load_grader(redeals, layout.root, version, hint)
            return Settings.of(grader, min(spent, default=DEFAULT_NODES))
    return None


def _is_pack(file: StoredTable, pack: str, settings: Settings) -> bool:
    """No checksum vouches for the file, so its rows must."""
    return all(
        (row["pack"], row["position"], row["id"]) == (pack, position, deal_id(row["board"]))
        and settings.calibration.grade(row) == row
        for position, row in enumerate(file.rows(), 1)
    )


def _stretches(file: StoredTable, skipped: int) -> Iterator[_Stretch]:
    source, number = pl.col("source"), pl.col("number")
    starts = ((source != source.shift()) | (number < number.shift())).fill_null(True)
    rows = file.scan().select(source, number).collect()[skipped:]
    runs = rows.group_by(starts.cum_sum().alias("run"), maintain_order=True)
    for _, *stretch in runs.agg(source.first(), pl.len(), number.max()).iter_rows():
        yield _Stretch(*stretch)


def _in_turn(stretches: dict[str, deque[_Stretch]]) -> Iterator[tuple[str, dict[str, _Stretch]]]:
    """A source comes next if no pack has it waiting behind another."""
    while waiting := {pack: queue for pack, queue in stretches.items() if queue}:
        heads = sorted({queue[0].source for queue in waiting.values()})
        source = next((each for each in heads if not _is_behind(each, waiting)), heads[0])
        yield (
            source,
            {p: queue.popleft() for p, queue in waiting.items() if queue[0].source == source},
        )


def _is_behind(source: str, waiting: dict[str, deque[_Stretch]]) -> bool:
    others = (queue for queue in waiting.values() if queue[0].source != source)
    return any(stretch.source == source for queue in others for stretch in queue)


def _release(
    source: str, taken: dict[str, _Stretch], earlier: list[Release], aims: bool
) -> Release:
    plan = Plan.named(source)
    date, is_stream = plan.date, plan.kind in ("build", "night")
    spans = {
        pack: Span(
            first=earlier[-1].packs[pack].positions.stop if earlier else 1,
            count=taken[pack].rows if pack in taken else 0,
        )
        for pack in PACKS
    }
    own = [each.deals for each in earlier if each.source == source]
    deals = max([0, *own, *(stretch.last_number for stretch in taken.values())])
    # Only `--per-level` leaves out deals that were set aside for `any`, or fills packs alike.
    capped = ANY in taken and taken[ANY].last_number + ANY_EVERY <= deals
    sizes = {p: span.count if date else span.positions.stop - 1 for p, span in spans.items()}
    alike = not date and len(set(sizes.values())) == 1 and sizes[ANY] > 1
    # A grader that aims gives the levels no plain deal of a stream.
    is_in_turn = plan.kind == "daily" or (is_stream and taken.keys() - {ANY})
    told = {
        "deals": deals,
        "per_level": (sizes[ANY] if alike else sizes if capped else None) if is_stream else None,
        "publish": bool(taken) if plan.kind == "import" else plan.publish,
        "solver_version": _UNKNOWN_SOLVER,
        "aim": "packs" if aims and is_in_turn else plan.aim,
        "packs": spans,
    }
    return Release.model_validate(plan.model_dump() | told)


def _with_all_shards(
    layout: Layout, releases: list[Release], journal: Journal | None
) -> Iterator[Release]:
    """A source's last release covers every deal in its shards, published or not."""
    last = {release.source: release for release in releases}
    for release in releases:
        source = release.source
        if journal and source in journal.sharded and release is last[source]:
            shards = list_shards(layout.shards(source), journal.shard_schema)
            if shards and not (journal.unfinished and journal.unfinished.source == source):
                release = release.model_copy(update={"deals": max(release.deals, shards[-1].last)})
        yield release
