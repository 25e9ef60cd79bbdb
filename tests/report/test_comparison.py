"""`crescent compare`."""

import json
from statistics import mean

import pytest

from crescent_core.deals import deal
from pipeline._cli.app import run
from pipeline._grading.grader import Grader
from pipeline._report.comparison import Comparison
from pipeline._report.headlines import describe_comparison
from tests.report.synthetic import row

NODES = 20_000


def compare(reports, *arguments):
    options = ["--reports", reports, "--nodes", NODES, "--jobs", 1]
    return run(["compare", *map(str, [*arguments, *options])])


def test_figures_are_those_of_the_deals_under_each_limit(tmp_path, capsys):
    assert compare(tmp_path, "--seed", 0, "--deals", 4, "--json") == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line["board"] for line in lines] == [deal(0, number) for number in (1, 2, 3, 4)]
    figures = json.loads((tmp_path / "compare.json").read_text())
    assert (figures["format_version"], figures["seed"], figures["deals"]) == (1, 0, 4)
    for redeals in (3, 4):
        key = f"redeals_{redeals}"
        grader = Grader(redeals=redeals)
        assert lines[0][key] == vars(grader.grade_board(deal(0), NODES))
        assert figures["difficulty"][key]["bands"]["hard"] == list(grader.hard)
        expected = mean(line[key]["crowd_wins"] / line[key]["crowd_games"] for line in lines)
        assert figures["rates"]["crowd"][key]["value"] == pytest.approx(expected, abs=1e-5)
    assert "The same 4 deals" in (tmp_path / "compare.svg").read_text()
    assert (tmp_path / "compare.png").read_bytes().startswith(b"\x89PNG")


def test_unknown_deals_lie_between_the_bounds():
    comparison = Comparison()
    for three, four in [("easy", "easy"), ("unwinnable", "hard"), *[("unknown", "unknown")] * 2]:
        comparison.add({"redeals_3": row(three), "redeals_4": row(four)})
    rates = comparison.figures(None, NODES)["rates"]
    assert {name: [rate["value"] for rate in rates[name].values()] for name in rates} == {
        **{name: [0.2, 0.2, 0] for name in ("random", "noisy", "undo", "crowd")},
        "hint": [0.25, 0.25, 0],
        "won": [0.25, 0.5, 0.25],
        "not_unwinnable": [0.75, 1, 0.25],
    }


def test_only_clear_deals_count_for_their_level():
    comparison = Comparison()
    for three, four in [(True, True), (False, True), (False, False), (False, False)]:
        comparison.add(
            {"redeals_3": row("hard", clear=three), "redeals_4": row("easy", clear=four)}
        )
    figures = comparison.figures(None, NODES)
    shares = {
        name: [rate["value"] for rate in rates.values()] for name, rates in figures["clear"].items()
    }
    assert shares == {"easy": [0, 0.5, 0.5], "medium": [0, 0, 0], "hard": [0.25, 0, -0.25]}
    assert all(word in describe_comparison(figures) for word in ("The crowd", "Hard 96.5 to 100"))


def test_a_file_of_deals_gives_a_table(tmp_path, capsys):
    (tmp_path / "deals.txt").write_text(f"{deal(5).lower()}\n")
    assert compare(tmp_path, tmp_path / "deals.txt") == 0
    table = capsys.readouterr().out
    assert "the same 1 deal," in table
    assert all(name in table for name in ("3 redeals", "4 redeals", "Solver", "Hints alone"))
    assert json.loads((tmp_path / "compare.json").read_text())["seed"] is None
    for output in (table, (tmp_path / "compare.svg").read_text()):
        assert all(note in output for note in ("Hints alone*", "Undo*", "* Searches further"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "line 1"), (["--seed", 0], "not both"), (["--skip-bad"], "deals.txt")],
)
def test_wrong_input_writes_nothing(tmp_path, capsys, arguments, message):
    (tmp_path / "deals.txt").write_text(deal(5)[:-2])
    assert compare(tmp_path / "out", tmp_path / "deals.txt", *arguments) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
