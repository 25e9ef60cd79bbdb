"""What `verify` found."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline._cli.output import print_json
from pipeline._errors import CheckError
from pipeline._messages import counted, printable, tell

if TYPE_CHECKING:
    from pipeline._store.store import Store

_FAULTS_SHOWN = 100


@contextmanager
def object_on_failure(data: Path, as_json: bool) -> Iterator[None]:
    """A script gets its object even from a folder that is too damaged to be checked."""
    try:
        yield
    except CheckError as error:
        if as_json:
            _print_object(data, [str(error)], None, None)
        raise


def print_verification(store: "Store", faults: list[str], repaired: bool, as_json: bool) -> None:
    from pipeline._factory.faults import count_in_shards
    from pipeline._report.promises import unbroken_promises

    data = store.data
    published = sum(pack.count for pack in store.manifest.packs.values())
    in_shards = count_in_shards(store)
    if as_json:
        _print_object(data, faults, published, in_shards)
    for fault in faults[:_FAULTS_SHOWN]:
        tell(fault)
    if faults:
        shown = f"; the first {_FAULTS_SHOWN} are above" if len(faults) > _FAULTS_SHOWN else ""
        advice = "" if repaired else " `crescent verify --repair` mends damaged files."
        raise CheckError(f"{data} has {counted(len(faults), 'fault')}{shown}.{advice}")
    shards = f"{in_shards:,} in shards" if store.has_shards else "no shards"
    held = f"{counted(published, 'deal')} in packs, {shards}"
    (tell if as_json else print)(printable(f"Verified {data}: {held}. {unbroken_promises(store)}"))


def _print_object(data: Path, faults: list[str], published: int | None, shards: int | None) -> None:
    counts = {"in_packs": published, "in_shards": shards}
    print_json({"ok": not faults, "problems": faults, "data": str(data), **counts})
