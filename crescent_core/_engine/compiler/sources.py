"""The source files that a function can read: its own, and all that it imports from the core."""

import hashlib
import re
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

_CORE = __name__.partition(".")[0]
_ROOT = Path(__file__).parents[3]
# Parsing the files would take longer than loading the compiled code. The compiler's own imports
# wait inside functions, so indented ones count there; elsewhere no kernel can see them.
_IMPORT = re.compile(r"^( *)(?:from (\S+) )?import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def source_digest(module: str, file: str) -> str | None:
    """A hash of those files, or None for a function that has no file."""
    if not Path(file).is_file():
        return None
    texts = sorted(_text(path) for path in source_files(module, Path(file)))
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def source_files(module: str, file: Path) -> set[Path]:
    found, waiting = {file}, [(module, file)]
    while waiting:
        for name, path in _imports(*waiting.pop()):
            if path not in found:
                found.add(path)
                waiting.append((name, path))
    return found


@cache
def _imports(module: str, file: Path) -> list[tuple[str, Path]]:
    package = module if file.name == "__init__.py" else module.rpartition(".")[0]
    names = []
    for indent, origin, imported in _IMPORT.findall(_text(file)):
        if indent and file.parent != Path(__file__).parent:
            continue
        words = re.findall(r"[\w.]+", imported)
        if not origin:
            names += words
        elif _is_package(origin := resolve_name(origin, package)):
            names += [origin, *(f"{origin}.{word}" for word in words)]
        else:
            names.append(origin)
    return [(name, path) for name in names if (path := _file_of(name))]


def _is_package(module: str) -> bool:
    path = _file_of(module)
    return path is not None and path.name == "__init__.py"


@cache
def _file_of(module: str) -> Path | None:
    parts = module.split(".")
    if parts[0] != _CORE:
        return None
    place = _ROOT.joinpath(*parts)
    return next(filter(Path.is_file, (place.with_suffix(".py"), place / "__init__.py")), None)


@cache
def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8")
