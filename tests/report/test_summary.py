"""The report's figures, on stores whose every measurement the test chose."""

import shutil

import pytest

from crescent_core.solver import DEFAULT_NODES
from pipeline._report.summary import summarise
from pipeline._store.layout import Layout
from pipeline._store.store import Store
from tests.report.synthetic import aimed_row, build, crowd_row, imported, night, row, write_store

# Every fourth deal goes to `any`: here one easy, one hard, one unknown and one unwinnable.
KINDS = (
    *("easy", "easy", "easy", "easy"),
    *("medium", "medium", "medium", "hard"),
    *("hard", "hard", "easy", "unknown"),
    *("easy", "easy", "easy", "unwinnable"),
)
MIXED = [row(kind, hint_won=kind == "easy" or index == 4) for index, kind in enumerate(KINDS)]


def summary_of(data, *sources):
    return summarise(Store(write_store(data, *sources)))


def counts(shares):
    return {name: share["count"] for name, share in shares.items()}


def values(rates):
    return {name: rate and rate["value"] for name, rate in rates.items()}


def test_figures_of_a_whole_store(tmp_path):
    summary = summary_of(tmp_path, build(MIXED))
    assert not summary["coverage"]["packs_only"]
    assert counts(summary["verdicts"]) == {"won": 14, "unwinnable": 1, "unknown": 1}
    assert counts(summary["levels"]) == {"easy": 8, "medium": 3, "hard": 3}
    assert {level: values(rates) for level, rates in summary["win_rates"].items()} == {
        "easy": {"random": 0.2, "noisy": 0.6, "hint": 1, "undo": 1},
        "medium": {"random": 0.1, "noisy": 0.3, "hint": 0.333333, "undo": 0.8},
        "hard": {"random": 0, "noisy": 0, "hint": 0, "undo": 0.1},
        "any": {"random": 19 / 160, "noisy": 57 / 160, "hint": 9 / 16, "undo": 107 / 160},
    }
    assert {
        pack: (promise["deals"], promise["hint_wins"], promise["held"])
        for pack, promise in summary["promises"].items()
    } == {"easy": (7, 7, True), "medium": (3, 1, True), "hard": (2, 0, True), "any": (4, 1, True)}
    assert summary["promises"]["any"]["win_rates"]["undo_where_hints_lose"]["value"] == 0.033333
    histogram = summary["difficulty"]["histogram"]
    assert (histogram["easy"][5], histogram["medium"][25], histogram["hard"][49]) == (8, 3, 3)
    assert [example["pack"] for example in summary["examples"]] == ["easy", "medium", "hard", "any"]


def test_without_shards_only_the_any_pack_counts_as_random(tmp_path):
    shutil.rmtree(Layout(write_store(tmp_path, build(MIXED))).deals)
    summary = summarise(Store(tmp_path))
    assert summary["coverage"]["packs_only"]
    assert counts(summary["verdicts"]) == {"won": 2, "unwinnable": 1, "unknown": 1}
    assert counts(summary["levels"]) == {"easy": 1, "medium": 0, "hard": 1}
    assert summary["published"]["won"]["ours"]["value"] == 0.5
    assert summary["published"]["random"]["ours"]["value"] == 0.05
    assert summary["budget"][-1]["won"]["value"] == 0.5
    assert summary["win_rates"]["easy"]["hint"]["deals"] == 8


def test_a_night_on_top_of_shipped_packs_adds_all_its_deals(tmp_path):
    write_store(tmp_path, build(MIXED), night(1, MIXED))
    shutil.rmtree(Layout(tmp_path).shards("seed-1"))
    summary = summarise(Store(tmp_path))
    assert summary["coverage"] == {
        "packs_only": False,
        "sources_without_shards": 1,
        "deals": 32,
        "random_deals": 4 + 16,
        "aimed_deals": 0,
        "imported_deals": 0,
    }


@pytest.mark.parametrize("publish", [False, True])
def test_imported_deals_are_never_random_ones(tmp_path, publish):
    alone = summary_of(tmp_path / "alone", build(MIXED))
    summary = summary_of(tmp_path / "both", build(MIXED), imported([row("hard")] * 8, publish))
    for section in ("verdicts", "levels", "budget", "published", "sources"):
        assert summary[section] == alone[section]
    assert summary["win_rates"]["any"] == alone["win_rates"]["any"]
    assert summary["coverage"]["imported_deals"] == 8
    assert summary["win_rates"]["hard"]["hint"]["deals"] == 3 + 8
    assert summary["promises"]["hard"]["deals"] == 2 + 8 * publish


def test_solution_lengths_and_redeals(tmp_path):
    lengths = (150, 100, 110, 120, 130, 140, 300)
    rows = [row("easy", solution_moves=moves, redeals_used=moves // 100) for moves in lengths]
    solutions = summary_of(tmp_path, build(rows))["solutions"]
    assert list(solutions["easy"]["moves"].values()) == [100, 110, 130, 150, 300]
    assert solutions["easy"]["redeals_used"] == [0, 6, 0, 1, 0]
    assert solutions["hard"] == {"moves": None, "redeals_used": [0] * 5}


def test_budget_curve_runs_from_the_first_win_to_the_last(tmp_path):
    rows = [row("easy", nodes=nodes) for nodes in (1000, 1001, DEFAULT_NODES + 9)]
    rows += [row("hard", nodes=10**9, undo_wins=0), row("unknown")]
    points = summary_of(tmp_path, build(rows))["budget"]
    curve = {point["nodes"]: point["won"]["value"] for point in points}
    assert (min(curve), max(curve)) == (1000, 10**9)
    assert [curve[nodes] for nodes in (1000, 1500, DEFAULT_NODES, 10**9)] == [0.2, 0.4, 0.6, 0.8]


def test_under_grader_2_a_levels_rates_are_those_of_its_clear_deals(tmp_path):
    unclear = crowd_row("medium", clear=False, hint_won=True, difficulty=39.0, crowd_wins=9)
    rows = [crowd_row("medium"), unclear, crowd_row("easy"), unclear] * 2
    summary = summarise(Store(write_store(tmp_path, build(rows), grader=2)))
    rates = values(summary["win_rates"]["medium"])
    assert (rates["hint"], rates["crowd"]) == (0, 0.3)
    assert summary["win_rates"]["any"]["crowd"]["value"] == 0.675
    assert summary["published"]["hint_on_medium"]["ours"]["deals"] == 2
    assert summary["sources"][0]["rates"]["hint_on_medium"]["deals"] == 2
    medium, spread = summary["levels"]["medium"], summary["difficulty"]
    assert (medium["count"], medium["clear"]["count"]) == (6, 2)
    assert (spread["histogram"]["medium"][19], spread["clear_histogram"]["medium"][19]) == (4, 0)
    easy, medium, hard = spread["bands"].values()
    assert spread["gaps"] == [[easy[1], medium[0]], [medium[1], hard[0]]]
    assert {"crowd", "hint"} <= set(summary["by_construction"])


@pytest.mark.parametrize("has_shards", [True, False])
def test_aimed_deals_count_for_their_level_and_never_among_all_deals(tmp_path, has_shards):
    aimed = [aimed_row("easy", 30), aimed_row("medium", 77), aimed_row("hard", 98)]
    rows = [*aimed, aimed_row("medium", hint_won=True), *aimed, aimed_row("unknown")]
    write_store(tmp_path, build(rows), grader=3)
    if not has_shards:
        shutil.rmtree(Layout(tmp_path).deals)
    summary = summarise(Store(tmp_path))
    assert (summary["coverage"]["random_deals"], summary["coverage"]["aimed_deals"]) == (2, 6)
    assert counts(summary["verdicts"]) == {"won": 1, "unwinnable": 0, "unknown": 1}
    assert counts(summary["levels"]) == {"easy": 0, "medium": 1, "hard": 0}
    assert summary["published"]["random"]["ours"]["value"] == 0.05
    assert summary["budget"][-1]["won"]["value"] == 0.5
    for name, deals in (("histogram", [0, 1, 0]), ("aimed_histogram", [2, 2, 2])):
        assert list(map(sum, summary["difficulty"][name].values())) == deals
    medium = summary["win_rates"]["medium"]["hint"]
    assert (medium["deals"], medium["value"]) == (2, 0)
    assert [example["aim"] for example in summary["examples"]] == [30, 77, 98, None]


def test_grader_1_has_no_crowd_and_no_gaps(tmp_path):
    summary = summary_of(tmp_path, build(MIXED))
    spread = summary["difficulty"]
    assert (spread["easy_below"], spread["hard_from"], spread["gaps"]) == (30, 70, [])
    assert spread["clear_histogram"] == spread["histogram"]
    assert summary["by_construction"] == ["random", "noisy", "hint", "undo"]
    assert (summary["hint_owner"], summary["people"], summary["collections"]) == (
        "crescent",
        None,
        [],
    )
