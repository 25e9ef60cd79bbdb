"""The JavaScript module under Node, against files that the commands write."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from pipeline import export
from tests.cli.running import crescent
from tests.export.exported import contents
from tests.web.programs import node
from tests.web.site import NEWER_DATA

HERE = Path(__file__).parent


def test_the_module_passes_the_conformance_vectors(tmp_path):
    vectors = str(tmp_path / "vectors.json")
    crescent("vectors", "--out", vectors, "--deals", "33", "--seed", "6", "--jobs", "1")
    node(HERE / "vectors.test.js", env={**os.environ, "CRESCENT_VECTORS": vectors})


def test_the_module_reads_and_plays_an_export(web_data, tmp_path):
    pack = str(tmp_path / "deals.json")
    export(shutil.copytree(web_data, tmp_path / "data"), pack, format="json")
    node(HERE / "module.test.js", env={**os.environ, "CRESCENT_PACK": pack})


def test_the_examples_in_the_docs_run_in_an_export(exported):
    site = exported(data=NEWER_DATA)
    page = (HERE.parents[1] / "docs" / "module.md").read_text(encoding="utf-8")
    examples = "".join(re.findall(r"```js\n(.*?)```", page, re.DOTALL))
    assert node("--input-type=module", input=examples, cwd=site).split()[0] == "true"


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
