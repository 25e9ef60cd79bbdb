"""The JavaScript module under Node, against files that the commands write."""

import os
import re
from pathlib import Path

from pipeline._cli.app import run
from tests.web.programs import node

HERE = Path(__file__).parent


def test_the_module_passes_the_conformance_vectors(tmp_path):
    vectors = str(tmp_path / "vectors.json")
    assert run(["vectors", "--out", vectors, "--deals", "33", "--seed", "6", "--jobs", "1"]) == 0
    node(HERE / "vectors.test.js", env={**os.environ, "CRESCENT_VECTORS": vectors})


def test_the_module_reads_and_plays_an_export(built, tmp_path):
    pack = str(tmp_path / "deals.json")
    assert run(["export", "--data", str(built.data), "--format", "json", "--out", pack]) == 0
    node(HERE / "module.test.js", env={**os.environ, "CRESCENT_PACK": pack})


def test_the_example_in_the_docs_runs_in_an_export(site):
    page = (HERE.parents[1] / "docs" / "module.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```js\n(.*?)```", page, re.DOTALL)
    assert node("--input-type=module", input=example, cwd=site.folder).split()[-1] == "true"
