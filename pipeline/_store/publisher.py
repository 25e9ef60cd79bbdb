"""The one writer of a data folder. Every command that changes one goes through here.

A new state's files are first written under the staging folder, the manifest last. Until that
manifest exists they can be thrown away. From then on this run or the next puts them in place.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import polars as pl
from pydantic import AfterValidator, JsonValue

from pipeline._messages import printable, tell

from . import history
from .atomic import LEFTOVERS, checksum, copy_file, move, remove, write_text
from .faults import Kind, refuse
from .guard import require_data_folder
from .json_files import DamagedFileError, JsonFile
from .layout import Layout
from .lock import locked
from .manifest import AttachmentKind, Journal, Manifest, Plan
from .shards import gaps_in, list_shards
from .store import Store
from .tables import damage_in_packs, write_attachment

_REMOVALS = "removals.json"
# No command passes over these, not even one that replaces all that the folder holds.
_OUT_OF_TURN = Kind.OLDER | Kind.FORK | Kind.OLD_STAGING


def _require_within(name: str) -> str:
    if {"", ".", ".."} & set(name.split("/")):
        raise ValueError(f"{name!r} is not within the folder")
    return name


class _Removals(JsonFile):
    paths: list[Annotated[str, AfterValidator(_require_within)]]


class Stage:
    """`layout` is where a state's new files are written. All others stay as they are."""

    def __init__(self, live: Layout) -> None:
        self.layout = live.staging
        self.committed = False
        self._live = live
        self._removals: set[Path] = set()

    def remove(self, *paths: Path) -> None:
        """These go from the folder before the new files come."""
        self._removals.update(filter(Path.exists, paths))

    def keep_edition(self, edition: int) -> int:
        """Keep all that `packs` now holds, and return the number under which it is kept."""
        number = max(edition, self._live.next_edition())
        for path in self._live.packs.rglob("*"):
            if path.is_file() and not path.match(LEFTOVERS):
                copy_file(path, self.layout.edition(number) / path.relative_to(self._live.packs))
        if damage := damage_in_packs(self._live.packs):
            lines = "".join(f"{printable(fault)}\n" for fault in damage)
            write_text(self.layout.edition_damage(number), lines)
        return number

    def commit(self, manifest: Manifest, *, again: bool = False) -> None:
        """Publish a new state, which follows the present one, or one `again` under its own name."""
        manifest = manifest if again else history.successor(self._live, manifest)
        if not again or self._live.deals.exists():
            self._renew_spare(manifest)
        self.remove(*(self._live.packs / file for file in manifest.dropped))
        if self._removals:
            paths = (path.relative_to(self._live.root).as_posix() for path in self._removals)
            _Removals(paths=sorted(paths)).write(self.layout.root / _REMOVALS)
        manifest.write(self.layout.manifest)
        self.committed = True

    def _renew_spare(self, manifest: Manifest) -> None:
        live, sums = self._live, {file: each.sha256 for file, each in manifest.files.items()}
        sources = {}
        for file, sha256 in sums.items():
            source = history.find_copy(live, file, sha256, self.layout, live)
            if source is None:  # A repair has left it damaged: the spare keeps what it has.
                return
            sources[live.spare_copy(file, sha256)] = source
        for copy, source in sources.items():
            if source != copy:
                copy_file(source, self.layout.spare / copy.name)
        self.remove(*{*live.spare.glob("*.copy"), *live.spare_manifests()} - set(sources))
        manifest.write(self.layout.spare_manifest(manifest.state))


@dataclass(frozen=True)
class Publisher:
    """A data folder whose lock is held."""

    layout: Layout

    def store(self, *, check: bool = True) -> Store:
        return Store(self.layout.root, check=check)

    def read_manifest(self) -> Manifest | None:
        return Manifest.read_if_there(self.layout.manifest)

    def read_journal(self) -> Journal | None:
        return Journal.read_if_there(self.layout.journal)

    def write_journal(self, journal: Journal, **changes: object) -> Journal:
        (changed := journal.model_copy(update=changes)).write(self.layout.journal)
        return changed

    def accounted_store(self) -> Store:
        """The state to build on. Its files may be damaged, but none holds unexplained rows."""
        store = self.store(check=False)
        refuse(store.history_faults())
        refuse(history.unaccounted(self.layout, store.manifest, store.files))
        return store

    @contextmanager
    def publishing(self) -> Iterator[Stage]:
        """Unless the block commits, it changes nothing, now or later."""
        _complete_interrupted(self.layout)
        refuse(history.history_faults(self.layout, None))
        stage = Stage(self.layout)
        try:
            yield stage
        finally:
            if not stage.committed:  # Writing the manifest may have failed after its rename.
                stage.layout.manifest.unlink(missing_ok=True)
            try:
                settle(self.layout)
            except OSError as error:
                if stage.committed:
                    tell(
                        f"The change is published, but not all of it is in {self.layout.packs} yet "
                        f"({error.strerror}). `crescent verify --repair` completes it."
                    )
                raise

    def attach(
        self,
        kind: AttachmentKind,
        rows: pl.DataFrame,
        name: str = "",
        notes: dict[str, JsonValue] | None = None,
    ) -> None:
        """Publish a table beside the packs, in the place of any of the same kind and name."""
        self._change(partial(write_attachment, kind=kind, name=name, notes=notes or {}, rows=rows))

    def detach(self, kind: AttachmentKind, name: str = "") -> None:
        self._change(lambda _, old: old.without(kind, name))

    def adopt(self, manifest: Manifest) -> None:
        """Make a state the one last published here, and fit the journal to it."""
        layout, journal = self.layout, Journal.read_if_sound(self.layout.journal)
        if journal is None or journal.settings != manifest.settings:
            journal = Journal(**dict(manifest.settings), sharded=tuple(manifest.sources))
            if any(s.settings != journal.settings for s in history.spare_states(layout).values()):
                self._set_shards_aside()
        with self.publishing() as stage:
            if layout.journal.exists() or layout.shard_folders():
                _fitted(layout, journal, manifest).write(stage.layout.journal)
            stage.commit(manifest, again=True)

    def set_aside(self, path: Path) -> Path:
        """Keep a copy of a file that a repair is about to replace."""
        kept = self.layout.set_aside / f"{checksum(path)[:8]}-{path.name}"
        copy_file(path, kept)
        return kept

    def discard_shards(self) -> None:
        for path in (*self.layout.shard_folders(), self.layout.journal):
            remove(path)

    def _set_shards_aside(self) -> None:
        for folder in self.layout.shard_folders():
            kept = self.layout.set_aside / folder.name
            tell(f"{folder} may hold the grades of another edition. It is now {kept}.")
            remove(kept)
            kept.parent.mkdir(exist_ok=True)
            shutil.move(folder, kept)

    def _change(self, change: Callable[[Layout, Manifest], Manifest]) -> None:
        """Publish the manifest that `change` gives, with the files that it has staged."""
        store, stage = self.accounted_store(), None
        refuse(store.damage.values())
        try:
            with self.publishing() as stage:
                if (changed := change(stage.layout, store.manifest)) != store.manifest:
                    stage.commit(changed)
        except OSError:
            # Readers already see a committed change, so the command has done what was asked.
            if not (stage and stage.committed):
                raise


@contextmanager
def holding(data: Path, *, create: bool = False, repairing: bool = False) -> Iterator[Publisher]:
    """Lock the folder, clear up after a run that was killed, and take packs that are newer."""
    require_data_folder(data, create=create)
    data.mkdir(parents=True, exist_ok=True)
    publisher = Publisher(layout := Layout(data))
    with locked(layout):
        _complete_interrupted(layout)
        present = Manifest.read_if_sound(layout.manifest)
        faults = list(history.history_faults(layout, present))
        if not repairing:
            refuse(fault for fault in faults if fault.kind in _OUT_OF_TURN)
            if present is None:
                history.last_published(layout)  # It refuses a spare that holds two histories.
        for place in layout.places:
            for leftover in place.rglob(LEFTOVERS):
                leftover.unlink()
        journal = Journal.read_if_sound(layout.journal)
        # Crescent's first version regenerated among the folder's own shards, and published none.
        if journal and journal.regenerating:
            tell("Dropping a regeneration that an earlier Crescent began. The packs stay.")
            publisher.discard_shards()
        if present and not faults:
            # Whole packs may have been copied in, or an older spare.
            is_new = any(s.state != present.state for s in history.spare_states(layout).values())
            if is_new and not damage_in_packs(layout.packs):
                publisher.adopt(present)
        if present and not faults and not present.history:
            _mention_later_nights(layout, present, journal.unfinished if journal else None)
        yield publisher


def settle(layout: Layout) -> None:
    """Complete a committed state, and throw away one that is not."""
    staged = layout.staging
    if staged.manifest.exists():
        if (removals := staged.root / _REMOVALS).exists():
            for name in _Removals.read(removals).paths:
                remove(layout.root / name)
            removals.unlink()
        files = [path for path in staged.root.rglob("*") if path.is_file()]
        for path in sorted(files, key=lambda path: (path == staged.manifest, path)):
            if not path.match(LEFTOVERS):
                target = layout.root / path.relative_to(staged.root)
                target.parent.mkdir(parents=True, exist_ok=True)
                move(path, target)
    if staged.root.exists():
        remove(staged.root)


def _complete_interrupted(layout: Layout) -> None:
    """A staged state that is not the folder's next stays where it is, as a fault."""
    if layout.staging.manifest.exists():
        staged = Manifest.read_if_sound(layout.staging.manifest)
        if staged is None or not history.is_pending(layout, staged):
            return
        damage = Store(layout.root, check=False).damage
        is_spared = layout.spare_manifest(staged.state).exists()
        if damage and not is_spared and not damage_in_packs(layout.packs):
            raise DamagedFileError(
                f"{layout.staging.root} is incomplete, and would replace whole packs: it lacks "
                f"{', '.join(damage)}. If a copy was cut short, finish it. Otherwise move it away."
            )
        tell("Completing a change that was interrupted.")
    settle(layout)


def _mention_later_nights(layout: Layout, present: Manifest, unfinished: Plan | None) -> None:
    """Without a history, only shards hint at a backup that was copied over the whole folder."""
    known = {*present.sources, unfinished and unfinished.source}
    for folder in layout.shard_folders():
        if folder.name.startswith("night-") and folder.name not in known:
            tell(
                f"Warning: {folder} holds a night that the packs lack. If it was published, "
                f"{layout.packs} is older than that: restore a later backup."
            )


def _fitted(layout: Layout, journal: Journal, manifest: Manifest) -> Journal:
    """The shards that are usable under this manifest, and no run that it shows to be finished."""
    sharded = []
    for source, release in sorted(manifest.sources.items()):
        shards = list_shards(layout.shards(source), journal.shard_schema, release.deals)
        is_whole = not gaps_in(shards, release.deals)
        if shards and shards[-1].last <= release.deals and (is_whole or source in journal.sharded):
            sharded.append(source)
    plan = journal.unfinished
    is_open = plan and not any(_covers(each, plan) for each in manifest.releases_of(plan.source))
    changes = {"sharded": tuple(sharded), "unfinished": plan if is_open else None}
    return journal.model_copy(update=changes)


def _covers(done: Plan, plan: Plan) -> bool:
    alike = (done.sizes, done.publish) == (plan.sizes, plan.publish)
    return plan.kind == "night" or (alike and done.deals >= plan.deals)
