import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import crescent_core
from crescent_core._engine.compiler.sources import source_files

ROOT = Path(crescent_core.__file__).parents[1]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "crescent_core").rglob("*.py"))
}
COMPILED = [name for name, path in FILES.items() if "\n@kernel\n" in path.read_text("utf-8")]


def sources_of(module):
    found = source_files(module, FILES[module])
    return {name for name, path in FILES.items() if path in found}


def imported_by(module):
    path = FILES[module]
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield from (origin, *(f"{origin}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("module", COMPILED)
def test_a_kernels_sources_hold_all_that_they_import(module):
    sources = sources_of(module)
    assert {name for each in sources for name in imported_by(each) if name in FILES} <= sources
    assert {module, "crescent_core._engine.compiler.frontend"} <= sources


def test_the_hint_reads_the_cards_and_nothing_of_the_solver():
    sources = sources_of("crescent_core._engine.players.guide")
    assert "crescent_core.cards" in sources
    assert not [name for name in sources if ".search" in name or ".network" in name]


@pytest.mark.parametrize("module", [name for name in FILES if "._engine.search." in name])
def test_the_solver_reads_nothing_of_the_hint(module):
    assert not [name for name in sources_of(module) if ".players" in name]
