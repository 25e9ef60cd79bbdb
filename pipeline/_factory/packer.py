"""Sorts graded deals into the four packs."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from pipeline._errors import CheckError
from pipeline._grading.columns import Row
from pipeline._grading.levels import ANY, PACKS, PROMISES
from pipeline._store.layout import Layout
from pipeline._store.manifest import Manifest, PackFile, Plan, Release, Settings, Span
from pipeline._store.packs import PackWriter, checksum, writing_pack
from pipeline._store.schemas import open_table

_ANY_EVERY = 4
_ID = np.dtype("S21")


class UnpublishableError(CheckError):
    """These deals can never make a release, so going on with them is of no use."""


def pack_for(row: Row, plan: Plan) -> str | None:
    """Imported deals were chosen by someone, so none of them may pass for a random one."""
    if not plan.publish:
        return None
    if plan.seed is not None and row["number"] % _ANY_EVERY == 0:
        return ANY
    level: str | None = row["level"]
    return level


class Packer:
    def __init__(self, writers: dict[str, PackWriter]) -> None:
        self.writers = writers
        self.releases: list[Release] = []
        # The ids of earlier releases, sorted. As an array, ten million of them take 210 MB.
        self._published = np.empty(0, _ID)
        self._unsorted_ids = bytearray()

    def continue_from(self, layout: Layout, manifest: Manifest) -> None:
        self.releases = list(manifest.releases)
        for pack, writer in self.writers.items():
            writer.copy(layout.pack(pack))
            with open_table(layout.pack(pack), manifest.pack_schema) as file:
                for batch in file.iter_batches(columns=["id"], use_threads=False):
                    self._unsorted_ids += "".join(batch["id"].to_pylist()).encode()

    def take(self, plan: Plan, rows: Iterable[Row]) -> Release:
        """Append each deal that has a pack with room and is in none yet, as one release."""
        self._sort_ids()
        before = {pack: (writer.count, writer.hint_wins) for pack, writer in self.writers.items()}
        deals = plan.deals
        for row in rows:
            deals = max(deals, row["number"])
            pack = pack_for(row, plan)
            if pack and self._has_room(pack, plan) and not self._is_published(row["id"]):
                self.writers[pack].add(row)
                self._unsorted_ids += row["id"].encode()
        spans = {}
        for pack, (count, hint_wins) in before.items():
            writer = self.writers[pack]
            spans[pack] = Span(first=count + 1, count=writer.count - count)
            # A large sound pack must not hide a bad night.
            if plan.kind == "night":
                _require_promise(pack, spans[pack].count, writer.hint_wins - hint_wins)
        release = Release(**plan.model_dump(exclude={"deals"}), deals=deals, packs=spans)
        if release.published or plan.kind != "deepen":
            self.releases.append(release)
        return release

    def _has_room(self, pack: str, plan: Plan) -> bool:
        return plan.per_level is None or self.writers[pack].count < plan.per_level

    def _is_published(self, deal_id: str) -> bool:
        key = deal_id.encode()
        at = self._published.searchsorted(key)
        return bool(at < len(self._published) and self._published[at] == key)

    def _sort_ids(self) -> None:
        if self._unsorted_ids:
            added = np.frombuffer(self._unsorted_ids, _ID)
            self._published = np.concatenate([self._published, added])
            self._published.sort(kind="stable")
            self._unsorted_ids = bytearray()


@contextmanager
def packing(staged: Layout, settings: Settings) -> Iterator[Packer]:
    """Write four packs under `staged`. The block fails at its end if one breaks its promise."""
    with ExitStack() as stack:
        writers = {
            pack: stack.enter_context(writing_pack(staged.pack(pack), pack, settings.pack_schema))
            for pack in PACKS
        }
        yield Packer(writers)
        for pack, writer in writers.items():
            _require_promise(pack, writer.count, writer.hint_wins)


def manifest_for(staged: Layout, packer: Packer, settings: Settings, edition: int) -> Manifest:
    packs = {
        pack: PackFile(count=writer.count, sha256=checksum(staged.pack(pack)))
        for pack, writer in packer.writers.items()
    }
    return Manifest(
        **dict(settings.settings), edition=edition, packs=packs, releases=tuple(packer.releases)
    )


def _require_promise(pack: str, deals: int, hint_wins: int) -> None:
    if not PROMISES[pack].holds(deals, hint_wins):
        raise UnpublishableError(
            f"the promise of {pack} is broken: hints alone win {hint_wins:,} of {deals:,} deals. "
            f'It says: "{PROMISES[pack].text}" Nothing was published. '
            "`crescent calibrate` derives new thresholds."
        )
