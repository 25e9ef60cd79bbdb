"""Which nights have drifted, quickly even where years of nights have left thousands of shards.

Reading those takes seconds, so a run that has written the report leaves its flags among them.
"""

import hashlib
from contextlib import suppress

from pipeline._report.nights import source_figures
from pipeline._report.schema import SourceFigures
from pipeline._store.json_files import DamagedFileError, JsonFile
from pipeline._store.store import Store

_MANY_SHARDS = 200


class _KeptFlags(JsonFile):
    basis: str
    drifted: dict[str, list[str]]


def drift_flags(store: Store) -> dict[str, list[str]]:
    """The measures that drifted, by the name of each flagged night."""
    with suppress(OSError, DamagedFileError):
        if (kept := _KeptFlags.read(store.layout.drift)).basis == _basis(store):
            return kept.drifted
    return flags_in(source_figures(store))


def keep_drift_flags(store: Store, sources: list[SourceFigures]) -> None:
    if sum(map(len, store.shards.values())) >= _MANY_SHARDS:
        _KeptFlags(basis=_basis(store), drifted=flags_in(sources)).write(store.layout.drift)


def flags_in(sources: list[SourceFigures]) -> dict[str, list[str]]:
    return {source["name"]: source["drifted"] for source in sources if source["drifted"]}


def _basis(store: Store) -> str:
    """All that the flags depend on. Imports, deep searches and attachments do not change them."""
    manifest = store.manifest
    streams = [
        (source, release.deals, source in store.shards)
        for source, release in manifest.sources.items()
        if release.seed is not None
    ]
    text = f"{manifest.edition} {manifest.settings.model_dump_json()} {streams}"
    return hashlib.sha256(text.encode()).hexdigest()
