"""The order of the packages, and that the pipeline uses only what the core makes public."""

import ast
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest

ROOT = Path(__file__).parents[1]
# Each part of the pipeline may import from the lines above its own.
LAYERS = [
    "_errors _messages",
    "_drawing _site_hint",
    "_grading",
    "_jobs _store",
    "_input",
    "_ratings",
    "_catalog",
    "_factory",
    "_export _report",
    "_health",
    "_interface",
    "__init__",
    "_cli",
]


def names_used(source):
    """Each absolute import, and each attribute of a name that it binds, in dotted form."""
    tree, bound = ast.parse(source), {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and not node.level:
            for alias in node.names:
                bound[alias.asname or alias.name] = f"{node.module}.{alias.name}"
                yield f"{node.module}.{alias.name}"
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                bound[alias.asname or top] = alias.name if alias.asname else top
                yield alias.name
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            first, _, rest = ast.unparse(node).partition(".")
            if first in bound and all(map(str.isidentifier, rest.split("."))):
                yield f"{bound[first]}.{rest}"


def is_public(name):
    module, parts = import_module("crescent_core"), name.split(".")[1:]
    if any(part.startswith("_") for part in parts):
        return False
    for part in parts:
        if part in module.__all__:
            return True
        if hasattr(module, part) and not isinstance(getattr(module, part), ModuleType):
            return False
        module = import_module(f"{module.__name__}.{part}")
    return True


def private_names(source):
    used = {name for name in names_used(source) if name.partition(".")[0] == "crescent_core"}
    return {name for name in used if not is_public(name)}


def sources_of(package):
    return {path.relative_to(ROOT): path.read_bytes() for path in (ROOT / package).rglob("*.py")}


def test_the_pipeline_uses_only_the_cores_public_names():
    found = {path: private_names(source) for path, source in sources_of("pipeline").items()}
    assert {path: names for path, names in found.items() if names} == {}


def test_each_part_of_the_pipeline_imports_only_from_the_layers_before_it():
    layer_of = {part: index for index, line in enumerate(LAYERS) for part in line.split()}
    upward = set()
    for path, source in sources_of("pipeline").items():
        own = path.parts[1].removesuffix(".py")
        assert b"from .." not in source, path
        for name in names_used(source):
            package, _, rest = name.partition(".")
            part = rest.partition(".")[0] if rest.startswith("_") else "__init__"
            if package == "pipeline" and part != own and layer_of[part] >= layer_of[own]:
                upward.add(f"{path} imports {part}")
    assert upward == set()


def test_tests_of_the_product_import_no_benchmark():
    users = {
        path.parts[1]
        for path, source in sources_of("tests").items()
        if any(name.startswith("benchmarks") for name in names_used(source))
    }
    assert users == {"benchmarks"}


def test_the_core_never_imports_the_pipeline():
    used = {name for source in sources_of("crescent_core").values() for name in names_used(source)}
    assert "numpy" in used
    assert not {name for name in used if name.partition(".")[0] == "pipeline"}


@pytest.mark.parametrize(
    "source",
    [
        "import crescent_core._engine.dice",
        "from crescent_core import _referee",
        "def late():\n    from crescent_core._moves import MEANINGS",
        "from crescent_core.rules import Referee",
        "from crescent_core import rules as r\nr.Referee",
        "import crescent_core\ncrescent_core.Position._of",
    ],
)
def test_a_private_name_is_caught(source):
    assert private_names(source)
