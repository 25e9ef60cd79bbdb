"""Paths whose bytes are not UTF-8 work like any other, and such texts are refused in words."""

import os
import shutil
import sys

import pytest

import pipeline
from crescent_core import deal
from tests.cli.running import crescent
from tests.compatibility.test_release_1 import STORED_RUN
from tests.export.exported import FORMATS

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no such names")

ODD = os.fsdecode("пак".encode("cp1251"))


@pytest.fixture
def run(tmp_path, monkeypatch, graded):
    """In a line, @ stands for a name that is not UTF-8. The working folder has one too."""
    folder = tmp_path / ODD
    shutil.copytree(STORED_RUN, folder / ODD)
    monkeypatch.chdir(folder)
    (folder / f"{ODD}.txt").write_text(deal(7))
    return lambda line, status=0: crescent(*line.replace("@", ODD).split(), status=status)


def test_a_folder_is_made_and_kept_up(run):
    run("build --data @.new --reports @.report --deals 4 --jobs 1")
    run("import @.txt --data @ --publish --jobs 1")
    run("withdraw --data @ --night 2026-12-03")
    assert run("verify --data @ --repair --jobs 1 --json").rows[0]["ok"]
    assert next(pipeline.read_pack("any", ODD))["position"] == 1


@pytest.mark.parametrize(
    "line",
    [
        *(f"export --data @ --format {form} --out @.out" for form in FORMATS),
        "show {id} --data @ --picture @.svg",
        "solve @.txt",
        "grade @.txt --data @",
        "vectors --out @.json --deals 1",
        "rate @.csv --data @",
    ],
)
def test_a_command_reads_and_writes_them(run, tmp_path, line):
    deal_id = next(pipeline.read_pack("easy", STORED_RUN))["id"]
    (tmp_path / ODD / f"{ODD}.csv").write_text(f"player,deal,won\na,{deal_id},1\nb,{deal_id},0\n")
    run(line.format(id=deal_id))


def test_our_own_exports_are_read_back(run):
    run("export --data @ --format sqlite --out @.db --pack hard --limit 1")
    assert "1 kept" in run("audit @.db").out
    assert (
        len(run("play @/packs/hard.parquet --json").rows) == pipeline.status(ODD)["packs"]["hard"]
    )


@pytest.mark.parametrize(
    "line",
    [
        "solve @.missing",
        "hint @",
        "hint @.txt --after @",
        "show @ --data @",
        "collect @ --data @",
        "export --data @ --format json --out x --collection @",
        "verify --data @.missing",
        "export --data @ --format json --out x --pack @",
        "build --data @ --per-level @",
    ],
)
def test_a_wrong_one_is_named_with_escapes(run, line):
    assert r"\udcef" in run(line, status=2).err
