"""Plain levels, other limits of redeals, and the settings that a folder keeps."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import pipeline
from crescent_core import Position, deal
from crescent_core.crowd import play_crowd
from crescent_core.hints import HintGame, play_hints
from pipeline import CheckError
from pipeline._grading import aiming, calibration
from pipeline._grading.grader import Grader
from pipeline._grading.levels import LEVELS
from tests.export.exported import read_json

RELEASES = Path(__file__).parents[1] / "releases"


def kept(data):
    return read_json(data / "packs/manifest.json")["calibration"]


def test_a_plain_folder_has_only_uniform_shuffles_and_remembers_it(crescent, data, tmp_path):
    crescent("build --plain --deals 4")
    crescent("nightly --date 2027-01-05 --per-level medium=1")
    crescent("export --format json --calendar 2027-01-04 --out", tmp_path / "out")
    crescent("withdraw 2027-01-05")
    rows = pipeline.scan(data).collect()
    assert rows["aim"].to_list() == [None] * 6
    for row in rows.filter(source="seed-1").iter_rows(named=True):
        assert row["board"] == deal(1, row["candidate"] or row["serial"])
    easy, medium, hard = (next(pipeline.read_pack(level, data)) for level in LEVELS)
    assert 50 < easy["difficulty"] < medium["difficulty"] < hard["difficulty"]
    assert (easy["hint_won"], hard["hint_won"]) == (True, False)
    assert "is plain" in crescent("deal --keep --difficulty 50", status=2).err
    crescent("verify")
    crescent("build --regenerate")
    assert pipeline.scan(data).collect()["aim"].to_list() == [None] * 4


def test_an_aimed_folder_does_not_turn_plain_by_a_build(crescent):
    crescent("build --deals 4")
    assert "--regenerate" in crescent("build --plain", status=2).err


@pytest.mark.parametrize("release", [1, 2])
def test_an_earlier_graders_rows_stay_until_regrade_and_its_nights_are_plain(
    crescent, data, release
):
    shutil.copytree(RELEASES / f"format-{release}/three-redeals/data", data)
    old = pipeline.scan(data).collect()
    crescent("nightly --date 2027-01-20 --per-level medium=1")
    rows = pipeline.scan(data).collect()
    assert rows[:-1].equals(old) and set(old["grader_version"]) == {release}
    assert rows[-1].select("grader_version", "aim", "redeals").row(0) == (3, None, 3)


def test_a_limit_of_redeals_is_kept_by_calibrate_and_by_a_new_edition(crescent, data):
    crescent("build --redeals 3 --deals 4")
    crescent("calibrate --band hard=90..97")
    assert (kept(data)["redeals"], kept(data)["hard"]) == (3, [90, 97])
    assert "new edition" in crescent("calibrate --redeals 4").out
    crescent("build --regenerate")
    assert (kept(data)["redeals"], kept(data)["hard"]) == (3, [90, 97])
    assert set(pipeline.scan(data).collect()["redeals"]) == {3}


@pytest.fixture
def _short_fit(monkeypatch):
    monkeypatch.setattr(aiming, "_RANGES", [each._replace(rounds=1) for each in aiming._RANGES])
    monkeypatch.setattr(aiming, "_FEWEST_FOR_TARGETS", 150)


@pytest.mark.usefixtures("_short_fit")
def test_calibrating_opens_another_limit_to_aimed_deals(crescent, monkeypatch):
    # So few deals could only spoil the nearest limit's weights, so those are held fast.
    monkeypatch.setattr(aiming, "_RIDGE", 10**6)
    aimed = "deal --difficulty 70 --redeals 5 --count 30"
    for line in (aimed, "build --redeals 5"):
        assert "crescent calibrate --redeals 5" in crescent(line, status=2).err
    crescent("calibrate --redeals 5 --deals 300")
    starts = [Position.start(word, 5) for word in crescent(aimed).out.split() if "/" in word]
    wins = sum(play_crowd(start, 40).wins for start in starts)
    assert wins / 1200 == pytest.approx(0.3, abs=0.1)


@pytest.mark.usefixtures("_short_fit")
def test_a_sample_too_small_to_fit_says_so(crescent):
    said = crescent("calibrate --refit --deals 20", status=1).err
    assert "a sample of 20 deals is too small" in said and "--deals" in said


@pytest.mark.parametrize("truth", [(-2.5, 0.6), (-1.5, 0.6), (-8.0, -1.0)])
def test_the_fit_arrives_from_weights_that_are_far_off(truth):
    """As those of another limit are, most of all on the hard deals, which come first."""
    features, start = np.repeat(np.eye(2), [4000, 5000], axis=0), np.array([-6.0, 0])
    lesson = aiming._Lesson(features, None, expit(features @ truth))
    assert aiming._fit([lesson], start, start, 0.001, steps=8) == pytest.approx(truth, abs=0.01)


def test_a_hint_that_fails_after_a_detour_is_set_none(monkeypatch):
    def never_wins(_start, _after):
        return HintGame(False, "", 96)

    def by_rote(start, after):
        return never_wins(start, after) if after else play_hints(start)

    monkeypatch.setattr(calibration, "_AIMED_CANDIDATES", 12)
    sample = aiming.Sample(lambda task, items, _count: map(task, items), seed=1)
    assert calibration.tried_out(Grader(), sample, by_rote).detours == 0
    with pytest.raises(CheckError, match=r"do not fill the levels.*too weak"):
        calibration.tried_out(Grader(), sample, never_wins)
