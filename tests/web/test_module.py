"""The JavaScript module under Node, against files that the commands write."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from pipeline import export
from pipeline._cli.app import run
from tests.export.exported import contents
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


def test_the_example_in_the_docs_runs_in_an_export_of_the_newest_grader(built, tmp_path):
    export(built.data, tmp_path, format="web")
    page = (HERE.parents[1] / "docs" / "module.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```js\n(.*?)```", page, re.DOTALL)
    assert node("--input-type=module", input=example, cwd=tmp_path).split()[-1] == "true"


@pytest.mark.skipif(not shutil.which("npm"), reason="no npm")
def test_the_module_can_be_packed_and_used_as_a_package(site, tmp_path):
    command = ["npm", "pack", "--offline", "--silent", site.folder / "crescent"]
    name = subprocess.check_output(command, cwd=tmp_path, text=True).strip()
    assert re.fullmatch(r"crescent-solitaire-\d+\.\d+\.\d+\.tgz", name)
    shutil.unpack_archive(tmp_path / name, tmp_path / "node_modules")
    package = (tmp_path / "node_modules/package").rename(
        tmp_path / "node_modules/crescent-solitaire"
    )
    assert contents(package) == contents(site.folder / "crescent")
    node("--input-type=module", input='import { Game } from "crescent-solitaire"', cwd=tmp_path)
