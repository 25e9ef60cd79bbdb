"""Whether the editions that later ones replaced are still as they were kept."""

from collections.abc import Iterator
from pathlib import Path

from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import Manifest
from pipeline._store.snapshot import open_files


def edition_faults(layout: Layout) -> Iterator[str]:
    for number in layout.kept_editions():
        folder, note = layout.edition(number), layout.edition_damage(number)
        if not note.exists():
            for fault in damage_in_packs(folder):
                yield (
                    f"{fault}. No repair reaches a kept edition: restore it from a backup, "
                    f"or accept the loss by making a file {note}"
                )


def damage_in_packs(folder: Path) -> list[str]:
    """Of any folder that is laid out like `packs`."""
    path = folder / "manifest.json"
    try:
        manifest = Manifest.read(path)
    except (FileNotFoundError, NotADirectoryError):
        return [f"{path} is missing"]
    except DamagedFileError:
        return [f"{path} is damaged"]
    files = open_files(folder, manifest)
    found = (files[name].damage(entry) for name, entry in manifest.files.items())
    return list(filter(None, found))
