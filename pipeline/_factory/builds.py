"""`build` and `nightly`: which plan a command line means in a given folder."""

import datetime
from contextlib import suppress
from typing import NamedTuple

from pipeline._factory.releases import begin, catch_up, discard_shards, forget_unfinished, release
from pipeline._factory.run import Run
from pipeline._factory.settings import (
    Wanted,
    new_settings,
    open_journal,
    other_run,
    refuse_differences,
)
from pipeline._factory.sources import build_plan, night_plan
from pipeline._messages import tell
from pipeline._store.json_files import DamagedFileError
from pipeline._store.manifest import Journal, Manifest, Plan, Release


class Size(NamedTuple):
    """How large a build is: one of the two is None."""

    deals: int | None
    per_level: int | None

    def __str__(self) -> str:
        return f"--per-level {self.per_level}" if self.per_level else f"--deals {self.deals}"


def build(run: Run, seed: int, size: Size | None, wanted: Wanted, default: Size) -> None:
    """Start, continue or enlarge the folder's build. Without a size, it keeps the one it has."""
    journal = open_journal(run, wanted)
    built = _last_build(run.manifest_to_extend(journal))
    begun = (
        journal.unfinished if journal.unfinished and journal.unfinished.kind == "build" else None
    )
    earlier = begun or built
    if earlier and earlier.seed is not None:
        refuse_differences(run, {"--seed": (earlier.seed, seed)})
    size = size or (_size_of(earlier) if earlier else default)
    if built and not _includes(size, _size_of(built)):
        raise other_run(run, f"{_size_of(built)}, not {size}")
    plan = build_plan(seed, size.deals or (built.deals if built else 0), size.per_level)
    journal = catch_up(run, journal, plan.source)
    if built and size == _size_of(built) and _is_full(run.read_manifest(), size):
        tell(f"Nothing to add: {run.layout.root} already holds --seed {seed} {size}.")
        if begun:
            forget_unfinished(run.layout, journal)
    else:
        release(run, journal, plan)


def regenerate(run: Run, seed: int, size: Size, wanted: Wanted) -> None:
    """Replace all that the folder holds. The old packs stay until the new ones are whole."""
    journal = Journal(**dict(new_settings(run.layout, wanted)), regenerating=True)
    plan = build_plan(seed, size.deals or 0, size.per_level)
    begun = None
    # Damage is no obstacle here, but a newer format is: reading refuses it.
    with suppress(DamagedFileError):
        run.read_manifest()
    with suppress(DamagedFileError):
        begun = run.read_journal()
    if begun and _is_same_regeneration(begun, journal, plan):
        journal = begun
    else:
        discard_shards(run.layout)
    release(run, journal, plan)


def nightly(run: Run, date: datetime.date, deals: int, wanted: Wanted) -> None:
    plan = night_plan(date, deals)
    journal = open_journal(run, wanted)
    manifest = run.manifest_to_extend(journal)
    published = manifest is not None and plan.source in manifest.sources
    if not published and journal.unfinished is None:
        journal = begin(run, journal, plan)  # before time can run out
    journal = catch_up(run, journal, plan.source)
    if published:
        tell(f"Nothing to add: the deals of {date} are already published.")
    else:
        release(run, journal, plan)


def _last_build(manifest: Manifest | None) -> Release | None:
    builds = [each for each in manifest.releases if each.kind == "build"] if manifest else []
    return builds[-1] if builds else None


def _size_of(plan: Plan) -> Size:
    return Size(None if plan.per_level else plan.deals, plan.per_level)


def _includes(size: Size, earlier: Size) -> bool:
    """Whether a build of this size would start with the very rows of the earlier one."""
    return all((new or 0) >= (old or 0) for new, old in zip(size, earlier, strict=True))


def _is_full(manifest: Manifest | None, size: Size) -> bool:
    """A new edition can leave a pack short of the size to which it was once filled."""
    packs = manifest.packs.values() if manifest else ()
    return all(pack.count >= (size.per_level or 0) for pack in packs)


def _is_same_regeneration(begun: Journal, wanted: Journal, plan: Plan) -> bool:
    same_source = begun.unfinished is not None and begun.unfinished.source == plan.source
    return begun.regenerating and same_source and begun.settings == wanted.settings
