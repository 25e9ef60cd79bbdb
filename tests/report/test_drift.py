"""Drift is flagged where a night differs, and nowhere else."""

import numpy as np
import pytest
from scipy.stats import hypergeom

from pipeline._report.drift import FALSE_ALARM_RATE, _is_unlikely, drift_flags
from pipeline._report.headlines import describe_report
from pipeline._report.labels import NIGHT_MEASURES
from pipeline._store.changes import Change
from tests.report.synthetic import aimed, bands, build, night, plain, report_on, row, write_folder

USUAL = [plain("easy"), plain("medium"), plain("hard"), row("unknown")] * 15
HARDER = [plain("hard")] * 60


def test_the_test_is_fishers():
    random, limit, found = np.random.default_rng(1), FALSE_ALARM_RATE / len(NIGHT_MEASURES), []
    for _ in range(500):
        deals, usual = int(random.choice([3, 40, 900])), int(random.choice([5, 300, 10**6]))
        rate = random.choice([0.002, 0.3, 0.99])
        hits = random.binomial(deals, rate * random.uniform(0.5, 1))
        usual_hits = random.binomial(usual, rate)
        shuffled = hypergeom(deals + usual, hits + usual_hits, deals)
        expected = 2 * min(shuffled.cdf(hits), shuffled.sf(hits - 1)) < limit
        assert _is_unlikely((hits, deals), (usual_hits, usual)) == expected
        found.append(expected)
    assert 50 < sum(found) < 450


def test_only_nights_that_differ_are_flagged_and_a_lasting_change_stays_so(data):
    nights = [night(day, rows) for day, rows in enumerate([USUAL, *[HARDER] * 3, USUAL], 1)]
    folder = write_folder(data, build(USUAL), *nights)
    flags = drift_flags(folder)
    assert list(flags) == ["2027-01-02", "2027-01-03", "2027-01-04"]
    assert all("hard" in measures for measures in flags.values())
    summary, page = report_on(folder)
    assert "Drift is flagged on 3 recent nights, last on 2027-01-04." in page
    assert describe_report(summary).endswith("flags drift on 3 nights, last on 2027-01-04.")
    summary["sources"] += summary["sources"][:1] * 30
    assert "drift" not in describe_report(summary)


@pytest.mark.parametrize(
    ("before", "after", "measure"),
    [
        (aimed("hard"), aimed("hard", dropped=3), "first_kept"),
        (plain("hard"), plain("hard", clear=False), "hard"),
    ],
)
def test_what_new_bands_are_meant_to_move_is_no_drift(tmp_path, before, after, measure):
    first, second = night(1, [before] * 30), night(2, [after] * 30)
    assert drift_flags(write_folder(tmp_path / "same", first, second)) == {"2027-01-02": [measure]}
    assert drift_flags(write_folder(tmp_path / "new", first, bands(hard=(90, 97)), second)) == {}


def test_new_bands_do_not_hide_a_change_in_the_hint(data):
    first, second = (night(day, [plain("medium", hint_won=day == 1)] * 30) for day in (1, 2))
    folder = write_folder(data, first, bands(hard=(90, 97)), second)
    assert drift_flags(folder) == {"2027-01-02": ["hint"]}


def test_candidates_that_were_kept_before_a_regrade_set_no_standard(data):
    folder = write_folder(data, night(1, [aimed("hard")] * 30), night(2, [aimed("hard", 3)] * 30))
    first, second = folder.releases
    regraded = folder.after(Change(edition=2, releases=[first]), folder.stored)
    assert drift_flags(regraded.after(Change(releases=[second]))) == {}


@pytest.mark.parametrize(("solver", "flags"), [(1, {"2027-01-02": ["won"]}), (2, {})])
def test_more_wins_are_drift_unless_the_solver_is_new(data, solver, flags):
    first = night(1, [row("unknown")] * 30, solver_version=1)
    second = night(2, [plain("hard", clear=False)] * 30, solver_version=solver)
    assert drift_flags(write_folder(data, first, second)) == flags
