"""How every release is put in place.

Its files are first written under the staging folder, the manifest last. Until that manifest
exists the release can be thrown away. From then on it will be completed, by this run or the next.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from pipeline._store.atomic import move
from pipeline._store.layout import Layout


@contextmanager
def staging(layout: Layout) -> Iterator[Layout]:
    """Yield the place for a release's files. Writing its manifest there commits the release."""
    try:
        yield layout.staging
    finally:
        settle(layout)


def settle(layout: Layout) -> None:
    """Complete a committed release, and throw away one that is not."""
    staged = layout.staging
    if staged.manifest.exists():
        files = [path for path in staged.root.rglob("*") if path.is_file()]
        for path in sorted(files, key=lambda path: (path == staged.manifest, path)):
            target = layout.root / path.relative_to(staged.root)
            target.parent.mkdir(parents=True, exist_ok=True)
            move(path, target)
    if staged.root.exists():
        shutil.rmtree(staged.root)
