"""`build --regenerate`: a new folder is built beside the old one, and then takes its place."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pipeline._errors import CheckError, UnpublishableError
from pipeline._factory.editions import is_same_edition
from pipeline._factory.packer import Size
from pipeline._factory.releases import release
from pipeline._factory.run import Run
from pipeline._factory.settings import NamedSettings, grader_in, mention_upgrade, new_settings
from pipeline._factory.stream import build_plan
from pipeline._messages import tell
from pipeline._store.atomic import copy_file, remove
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import Attachment, Journal, Plan, Settings
from pipeline._store.publisher import settle
from pipeline._store.store import Store
from pipeline._store.tables import describe_attachment


def regenerate(run: Run, seed: int, size: Size, named: NamedSettings) -> None:
    # Damage is no obstacle here, but a newer format is: reading refuses it.
    with suppress(DamagedFileError):
        run.read_journal()
    held_grader = grader_in(run.layout.root)
    settings = new_settings(run, named._replace(grader=named.grader or held_grader))
    if held_grader and not named.grader:
        mention_upgrade(run.layout, settings)
    beside = replace(run, layout=run.layout.regeneration)
    plan = build_plan(seed, size.deals or 0, size.sizes())
    try:
        release(beside, _resumed_journal(beside, settings, plan), plan)
    except UnpublishableError:
        remove(beside.layout.root)
        raise
    _replace(run, beside.store())


def _resumed_journal(beside: Run, settings: Settings, plan: Plan) -> Journal:
    """Keep the shards of an earlier try, if they are this plan's. Packing them is quick."""
    layout, begun = beside.layout, None
    settle(layout)
    with suppress(DamagedFileError):
        begun = beside.read_journal()
    sources = {path.name for path in layout.shard_folders()}
    if begun and begun.settings == settings and sources == {plan.source}:
        remove(layout.packs)
        return begun
    remove(layout.root)
    return Journal(**dict(settings))


def _replace(run: Run, new: Store) -> None:
    layout, old = run.layout, _mended(run)
    lasting = _lasting(layout, old, new)
    same = old and is_same_edition(old, new.manifest, new.layout)
    same = same and old and list(old.manifest.attachments) == lasting
    edition, kept = old.manifest.edition if old else layout.next_edition(), None
    with run.publishing() as stage:
        if layout.published_files() and not same:
            kept = stage.keep_edition(edition)
            edition = kept + 1
        for path in (*new.layout.published_files(), *new.layout.deals.rglob("*.parquet")):
            _link(path, stage.layout.root / path.relative_to(new.data))
        _link(new.layout.journal, stage.layout.journal)
        files = {layout.packs / each.file for each in lasting}
        stage.remove(*set(layout.attached.glob("*.parquet")) - files)
        stage.remove(*layout.shard_folders(), layout.replays, new.data)
        changes = {"edition": edition, "attachments": tuple(lasting)}
        stage.commit(new.manifest.model_copy(update=changes))
    if kept:
        left = [each for each in old.manifest.attachments if each not in lasting] if old else []
        with_them = f", with their {', '.join(map(str, left))}" if left else ""
        tell(f"Wrote edition {edition}. The old packs are in {layout.edition(kept)}{with_them}.")


def _mended(run: Run) -> Store | None:
    """The old shards are about to go, so first they mend what they can of the old packs."""
    with suppress(CheckError):
        if run.layout.published_files() or run.layout.spare.exists():
            run.repair(run, "regenerate")
            return run.store(check=False)
    return None


def _lasting(layout: Layout, old: Store | None, new: Store) -> list[Attachment]:
    """A withdrawal belongs to a deal, and a rating to a deal under its rules, in any edition."""
    if old is None:
        found = describe_attachment(layout.attached / "withdrawals.parquet")
        return [found] if found else []
    for each in old.attachments("withdrawals"):
        if each.file in old.damage:
            raise DamagedFileError(
                f"{old.damage[each.file].text}, so withdrawn deals could be published again. "
                "Run `crescent verify --repair`, and then this command, which has its deals ready."
            )
    same_rules = old.manifest.redeals == new.manifest.redeals
    kinds = ("withdrawals", "ratings") if same_rules else ("withdrawals",)
    return [a for a in old.manifest.attachments if a.kind in kinds and a.file not in old.damage]


def _link(source: Path, target: Path) -> None:
    """The source stays, in case this state is never committed."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target)
    except OSError:
        copy_file(source, target)
