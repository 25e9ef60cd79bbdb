"""The figures, and the answer that they lead to."""

import shutil
from pathlib import Path

import pytest

from pipeline._report.headlines import describe_report, run_lines
from pipeline._store.changes import Change, Collection, Lineup, Withdrawal
from pipeline._store.folder import open_folder
from tests.report.synthetic import (
    aimed,
    bands,
    build,
    ids_in,
    levels,
    night,
    plain,
    report_on,
    row,
    write_folder,
)

RELEASES = Path(__file__).parents[1] / "releases"
IMPORT = {"kind": "import", "source": "import-ab"}


def test_figures_of_a_whole_folder(data):
    shuffles = [plain("easy"), plain("medium", difficulty=90.0), row("unknown"), row("unwinnable")]
    folder = write_folder(data, build(levels(1) + shuffles), (IMPORT, [row("hard", wins=4)]))
    summary, page = report_on(folder)
    kinds = "deals", "random_deals", "aimed_deals", "imported_deals"
    assert [summary["coverage"][kind] for kind in kinds] == [14, 4, 9, 1]
    noisy = {pack: rates["noisy"]["value"] for pack, rates in summary["win_rates"].items()}
    assert noisy == {"easy": 0.8, "medium": 0.4, "hard": 0.1, "any": 0.3}
    assert summary["by_construction"] == ["hint", "crowd"]
    assert summary["histograms"]["any"] == {30: 1, 90: 1}
    assert "50.0% can be won for certain, and 25.0% are proved unwinnable" in page
    assert "25.0% lie in Easy's band, 0% in Medium's and 0% in Hard's" in page
    result = {"data": data, "report": data.with_name("reports") / "index.html"}
    lines = [" ".join(line.split()) for line in run_lines(result)]
    assert "any 4 50.0% 25.0% 30.0%" in lines
    assert "Stored: 14 in all: 12 won, 1 unwinnable, 1 unknown (--redeals 4, edition 1)" in lines


@pytest.mark.parametrize(
    ("rows", "headline"),
    [
        (levels(20), "Yes: simulated players find each level harder"),
        (levels(20, medium_wins=8), "Not quite: two levels feel the same"),
        (levels(20, medium_wins=10), "No: simulated players find a level easier"),
        (levels(1, medium_wins=7), "There is not enough evidence"),
        ([*levels(20), row("hard", hint_won=True)], "No: the promise of Hard is broken"),
    ],
)
def test_the_answer_follows_the_evidence(data, rows, headline):
    summary, page = report_on(write_folder(data, build(rows)))
    assert page.startswith(f"Are my levels right? {headline}")
    assert headline in describe_report(summary)


def test_those_who_make_the_grades_have_no_say_in_the_answer(data):
    rows = [each | {"random_wins": 5, "noisy_wins": 5} for each in levels(20)]
    summary, page = report_on(write_folder(data, build(rows)))
    assert [wins["value"] for wins in summary["answer"]["wins"].values()] == [0.5] * 3
    assert "Easy and Medium feel the same" in page


@pytest.mark.parametrize(
    ("pack", "rows", "standing"),
    [
        ("easy", [row("easy", hint_won=False)], "broken"),
        ("hard", [row("unknown", pack="hard")], "broken"),
        ("medium", [row("medium")] * 60, "broken"),
        ("medium", levels(5), "unsure"),
        ("medium", [row("medium", hint_won=at % 3 == 0) for at in range(252)], "held"),
    ],
)
def test_a_promise_stands_as_its_deals_show(data, pack, rows, standing):
    summary, _ = report_on(write_folder(data, build(rows)))
    assert summary["promises"][pack]["standing"] == standing


def test_a_withdrawn_deal_breaks_no_promise(data):
    folder = write_folder(data, build([row("easy", hint_won=False), row("easy")]))
    gone = Withdrawal(id=ids_in(folder, "easy")[0])
    summary, _ = report_on(write_folder(data, Change(withdrawn=[gone])))
    assert summary["promises"]["easy"] == {"standing": "held", "deals": 1, "won": 1, "hint_wins": 1}


def test_only_any_is_a_sample_even_where_the_levels_are_plain(data):
    rows = [row("easy")] * 5 + [plain("hard")]
    summary, page = report_on(write_folder(data, bands(plain=True), build(rows)))
    assert summary["coverage"]["random_deals"] == 1
    assert summary["plain_deals"]["hard"]["value"] == 1
    assert "fills its levels with plain shuffles" in page
    assert "aimed" not in page


def test_a_further_level_has_its_own_figures_and_promise(data):
    plan = {"kind": "level", "source": "seed-1-expert", "publish": False, "aim": "expert"}
    rows = [aimed("hard", pack=None, wins=1, difficulty=99.5)]
    folder = write_folder(
        data, bands(further={"expert": (99.3, 100)}), build(levels(1)), (plan, rows)
    )
    expert = Collection(name="expert", ids=ids_in(folder, None))
    summary, page = report_on(write_folder(data, Change(collections=[expert])))
    assert summary["win_rates"]["expert"]["noisy"]["value"] == 0.1
    assert summary["win_rates"]["hard"]["noisy"]["value"] == 0
    assert "Expert: 99.3% to 100% of the crowd lose it, and it can be won." in page
    assert "a further level" in page


def test_a_deal_is_explained_by_the_bands_that_it_was_published_under(data):
    later = night(1, [row("hard", difficulty=92.0)])
    _, page = report_on(write_folder(data, build([row("hard")]), bands(hard=(90, 97)), later))
    assert "It is clearly Hard: it lies in the band of 96.5 to 100." in page
    assert "Hard: 90% to 97% of the crowd" in page


def test_deals_are_named_by_position_until_players_see_numbers_and_dates(data):
    rows = [row("hard", difficulty=99.0), row("hard", difficulty=97.0)]
    folder = write_folder(data, build(rows))
    harder, easier = ids_in(folder, "hard")
    assert f"Hard, position 1 {harder}" in report_on(folder)[1]
    lineup = Lineup(order="difficulty", calendar="2027-03-01", week=("hard",) * 7)
    _, page = report_on(write_folder(data, Change(lineup=lineup)))
    assert f"Hard 1 {easier} 2027-03-0" in page
    assert f"Hard 2 {harder} 2027-03-0" in page
    assert "position 1" not in page


@pytest.mark.parametrize(
    "release",
    [build([row("unknown")]), (IMPORT | {"publish": False}, [row("easy", pack=None)])],
)
def test_the_smallest_folders_get_a_report(data, release):
    summary, page = report_on(write_folder(data, release))
    assert summary["win_rates"]["hard"]["hint"] is None
    assert "not enough evidence" in page


@pytest.mark.parametrize(
    ("case", "scale", "evidence"),
    [("format-1/site", 1, None), ("format-2/site", 2, "the mean of two players")],
)
def test_no_figure_mixes_an_earlier_scale_with_todays(data, case, scale, evidence):
    old = open_folder(shutil.copytree(RELEASES / case / "data", data))
    summary, page = report_on(old)
    assert (summary["grader_version"], summary["bands"]) == (scale, {})
    assert (evidence or "none of them is evidence") in page
    assert "crowd lose it" not in page
    held = summary["coverage"]["deals"]

    summary, page = report_on(write_folder(data, night(20, [row("easy"), plain("hard")])))
    assert summary["histograms"] == {"any": {98: 1}, "easy": {30: 1}}
    assert summary["win_rates"]["easy"]["crowd"]["deals"] == 1
    assert summary["plain_deals"]["won"]["deals"] == 1
    assert summary["sources"][-1]["drifted"] == []
    assert f"{held} deals came from an earlier grader" in page
