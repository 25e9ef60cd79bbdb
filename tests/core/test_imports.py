import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import crescent_core

CORE = Path(crescent_core.__file__).parent
FILES = {
    ".".join(path.relative_to(CORE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in CORE.rglob("*.py")
}


def imported_by(module):
    """Late imports, inside functions, count too."""
    path = FILES[module]
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            names = (f"{origin}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else origin for name in names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


IMPORTS = {module: FILES.keys() & imported_by(module) for module in FILES}


def reached_from(module):
    return IMPORTS[module].union(*map(reached_from, IMPORTS[module]))


def test_the_core_has_no_import_cycle():
    order = list(TopologicalSorter(IMPORTS).static_order())
    assert order.index("crescent_core._engine.search.hunt") < order.index("crescent_core.solver")


def test_the_hint_and_the_solver_share_no_search():
    of_hint, of_solver = reached_from("crescent_core.hints"), reached_from("crescent_core.solver")
    assert "crescent_core._engine.players.planner" in of_hint
    assert not [name for name in of_hint if ".search" in name or ".network" in name]
    assert not [name for name in of_solver if ".players" in name]
