"""Drift is flagged where a night differs, and nowhere else."""

from crescent_core.solver import DEFAULT_NODES
from pipeline._grading.calibration import load_grader
from pipeline._report.drift import source_figures
from pipeline._store.store import Store
from tests.report.synthetic import aimed_row, build, crowd_row, night, row, write_store

USUAL = [row("easy"), row("medium"), row("medium", hint_won=True), row("hard"), row("unknown")] * 16


def drift_in(data, *sources, **options):
    figures = source_figures(Store(write_store(data, *sources, **options)))
    return {source["name"]: source["drifted"] for source in figures}


def test_only_the_night_that_differs_is_flagged(tmp_path):
    harder = [row("hard")] * 60 + USUAL
    drift = drift_in(tmp_path, build(USUAL), night(1, USUAL), night(2, harder), night(3, USUAL))
    assert "hard" in drift.pop("2027-01-02")
    assert drift == {"Seed 1": [], "2027-01-01": [], "2027-01-03": []}


def test_fewer_clear_deals_are_drift_though_the_levels_stay(tmp_path):
    before, after = ([crowd_row("hard"), crowd_row("easy", clear)] * 40 for clear in (True, False))
    assert drift_in(tmp_path, build(before), night(1, after), grader=2)["2027-01-01"] == ["easy"]


def aimed_night(dropped=0):
    aims = {"easy": 30, "medium": 77, "hard": 98}
    return [*(aimed_row(*each, dropped) for each in aims.items()), aimed_row("medium")] * 40


def test_nights_of_aimed_deals_do_not_drift_from_nights_of_plain_ones(tmp_path):
    plain = build([aimed_row("medium")] * 160)
    assert not any(drift_in(tmp_path, plain, night(1, aimed_night()), grader=3).values())


def test_more_dropped_candidates_are_drift_unless_the_bands_are_new(tmp_path):
    earlier = load_grader(4).model_copy(update={"hard": (90.0, 97.0)})
    for name, under, flags in (("same", None, ["first_kept"]), ("new", earlier, [])):
        nights = night(1, aimed_night(), aimed_under=under), night(2, aimed_night(dropped=3))
        assert drift_in(tmp_path / name, *nights, grader=3)["2027-01-02"] == flags


def test_a_deep_search_of_earlier_deals_is_not_drift(tmp_path):
    deep_win = crowd_row("hard", nodes=10 * DEFAULT_NODES, undo_wins=0)
    deepened = build([crowd_row("easy"), deep_win] * 40)
    later = night(1, [crowd_row("easy"), crowd_row("unknown")] * 40)
    assert not any(drift_in(tmp_path, deepened, later, grader=2).values())


def test_more_wins_are_drift_unless_the_solver_is_new(tmp_path):
    before, after = [crowd_row("unknown")] * 40, [crowd_row("hard", clear=False)] * 40
    for solver, flags in ((1, ["won"]), (2, [])):
        nights = night(1, before, solver_version=1), night(2, after, solver_version=solver)
        assert drift_in(tmp_path / str(solver), *nights, grader=2)["2027-01-02"] == flags
