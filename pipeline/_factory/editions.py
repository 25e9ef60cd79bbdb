"""A new edition of the packs, from stored measurements and the current calibration."""

import shutil
from pathlib import Path

from pipeline._factory.graded_stream import discard_damaged
from pipeline._factory.packer import manifest_for, packing
from pipeline._factory.repairs import repair, repair_shards
from pipeline._factory.run import Run
from pipeline._factory.settings import Wanted, new_settings, open_released
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._store.atomic import replacing
from pipeline._store.layout import Layout
from pipeline._store.manifest import Manifest, Settings
from pipeline._store.shards import list_shards, write_shard


def regrade(run: Run) -> bool:
    """Whether a new edition was written: none is if it would equal the present one."""
    layout = run.layout
    journal = open_released(run)
    settings = new_settings(layout, Wanted(journal.redeals, journal.nodes))
    # With every shard at hand the old packs are not needed, so they may even be damaged.
    (repair_shards if run.store(check=False).has_every_shard else repair)(run)
    store = run.store(check=False)
    old = store.manifest
    with run.publishing() as staged:
        with packing(staged, settings) as packer:
            for release in old.releases:
                rows = store.release_rows(release)
                packer.take(release.plan, map(settings.calibration.grade, rows))
        new = manifest_for(staged, packer, settings, old.edition + 1)
        if new.settings == old.settings and new.packs == old.packs and not store.pack_faults():
            tell(f"Nothing to change: regrading gives edition {old.edition} again.")
            return False
        _regrade_shards(layout, staged, settings)
        if layout.journal.exists():
            journal.model_copy(update=dict(settings)).write(staged.journal)
        for path in filter(Path.is_file, layout.packs.iterdir()):
            with replacing(staged.edition(old.edition) / path.name) as copy:
                shutil.copyfile(path, copy)
        new.write(staged.manifest)
    tell(f"Wrote edition {new.edition}. Edition {old.edition} is in {layout.edition(old.edition)}.")
    _warn_of_short_packs(new)
    return True


def _regrade_shards(layout: Layout, staged: Layout, settings: Settings) -> None:
    """Those of an unfinished run too, since it will go on under the new calibration."""
    with Progress("Regrading") as progress:
        for place in layout.shard_folders():
            for shard in discard_damaged(list_shards(place, settings.shard_schema)):
                rows = [settings.calibration.grade(row) for row in shard.rows()]
                write_shard(staged.shards(place.name), shard.schema, rows)
                progress.advance(len(rows))


def _warn_of_short_packs(manifest: Manifest) -> None:
    per_level = max((release.per_level or 0 for release in manifest.releases), default=0)
    if short := [name for name, pack in manifest.packs.items() if pack.count < per_level]:
        tell(
            f"Fewer than {per_level:,} deals are left in {' and '.join(short)}. "
            "Run the same `crescent build` again to fill them."
        )
