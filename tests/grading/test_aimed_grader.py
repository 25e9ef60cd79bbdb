import json

import numpy as np
import pytest
from scipy.special import expit

import pipeline
from crescent_core import InputError, Position, deal
from crescent_core.crowd import play_crowd
from crescent_core.hints import HintGame, play_hints
from crescent_core.twins import random_twin
from pipeline import CheckError
from pipeline._cli.app import run
from pipeline._grading import aimed_grader, aiming
from pipeline._grading.calibration import calibration_path, load_grader
from pipeline._grading.grader import Sample
from pipeline._grading.levels import LEVELS

GRADER = load_grader(4, version=3)
NODES = 100_000


@pytest.fixture(scope="module")
def dealt():
    return {
        level: [GRADER.deal_of(level, 5, turn + 1, turn, NODES, play_hints) for turn in range(3)]
        for level in LEVELS
    }


def made_up(lost_percent, hint_won, detour_wins=6):
    games = 10**6
    counts = {"crowd_games": games, "crowd_wins": round(games * (1 - lost_percent / 100))}
    detours = {"detour_games": 6, "detour_wins": detour_wins}
    row = {"verdict": "won", "hint_won": hint_won, "crowd_cards_left": games}
    return GRADER.grade(row | counts | detours)


def never_wins(_start, _after):
    return HintGame(False, "", 96)


def calibrate(data, *options):
    return run(["calibrate", "--data", str(data), "--jobs", "1", *options])


def test_an_aimed_deal_gets_the_grade_that_its_bare_board_gets(dealt):
    for level, (row, *_) in dealt.items():
        assert row.keys() == GRADER.columns.keys() - {
            "pack",
            "position",
            "source",
            "number",
            "name",
        }
        assert (row["level"], row["clear"]) == (level, True)
        assert pipeline.grade(row["board"]) == row | {"aim": None, "candidate": None}
        assert Position.start(row["board"]).after(row["solution"]).won


def test_a_row_tells_how_to_deal_it_again(dealt):
    for row, *_ in dealt.values():
        assert deal(5, row["candidate"], difficulty=row["aim"]) == row["board"]


def test_hints_win_all_of_easy_one_of_three_in_medium_and_none_of_hard(dealt):
    wins = [sum(play_hints(Position.start(r["board"])).won for r in dealt[each]) for each in LEVELS]
    assert wins == [3, 1, 0]


def test_the_hints_win_comes_at_no_fixed_place_among_three():
    turns = [turn for turn in range(300) if aimed_grader._is_hints_turn(9, turn)]
    assert [turn // 3 for turn in turns] == list(range(100))
    assert {turn % 3 for turn in turns} == {0, 1, 2}


def test_difficulty_is_the_share_of_another_crowd_that_loses_and_twins_agree(dealt):
    for row, *_ in dealt.values():
        start = Position.start(row["board"])
        wins = play_crowd(start, 1000, seed=9, undos=True).wins
        assert row["difficulty"] == pytest.approx(100 - wins / 10, abs=9)
        assert pipeline.grade(random_twin(start, 1).board)["difficulty"] == row["difficulty"]


def test_rarer_wins_get_more_games_and_a_won_deal_little_search(dealt):
    easy, medium, hard = (max(row["crowd_games"] for row in dealt[each]) for each in LEVELS)
    assert easy < medium < hard
    assert all(row["nodes"] < 11_000 for row in dealt["hard"] if row["crowd_wins"])


@pytest.mark.parametrize(
    ("lost", "hint_won", "detour_wins", "level", "clear", "words"),
    [
        (5, True, 6, "easy", True, "clearly Easy"),
        (30, True, 5, "easy", False, "careless moves"),
        (30, False, 6, "medium", False, "outside the band of 70 to 84"),
        (55, True, 6, "easy", False, "outside the band of 0 to 50"),
        (65, True, 6, "medium", False, "outside the band"),
        (77, True, 0, "medium", True, "clearly Medium"),
        (77, False, 0, "medium", True, "clearly Medium"),
        (93, False, 0, "hard", False, "outside the band"),
        (99.9, False, 0, "hard", True, "clearly Hard"),
        (99.9, True, 0, "medium", False, "outside the band"),
    ],
)
def test_a_level_is_a_band(lost, hint_won, detour_wins, level, clear, words):
    row = made_up(lost, hint_won, detour_wins)
    assert (row["level"], row["difficulty"], row["clear"]) == (level, lost, clear)
    assert words in GRADER.explain(row)


def test_a_hint_that_never_wins_is_told_that_easy_does_not_fill(monkeypatch):
    monkeypatch.setattr(aimed_grader, "MOST_CANDIDATES", 5)
    with pytest.raises(CheckError, match=r"easy pack does not fill.*too weak"):
        GRADER.deal_of("easy", 1, 1, 0, NODES, never_wins)


def test_a_hint_that_fails_after_a_detour_is_set_none(monkeypatch):
    def by_rote(start, after):
        return never_wins(start, after) if after else play_hints(start)

    for name, value in (("_TRIED_DEALS", 1), ("_FEWEST_FOUND", 1), ("_TRIED_CANDIDATES", 12)):
        monkeypatch.setattr(aimed_grader, name, value)
    sample = Sample(4, 1, 0, lambda task, items, _count: map(task, items))
    assert GRADER.calibrated(sample, by_rote, GRADER).detours == 0
    with pytest.raises(CheckError, match="do not fill three levels"):
        GRADER.calibrated(sample, never_wins, GRADER)


def test_a_band_lasts_when_another_is_set(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(aimed_grader, "_TRIED_DEALS", 1)
    monkeypatch.setattr(aimed_grader, "_FEWEST_FOUND", 1)
    assert calibrate(tmp_path, "--band", "hard=90..97") == 0
    assert calibrate(tmp_path, "--band", "Easy = 20..40.5") == 0
    assert "Hard: 90% to 97% of the crowd lose it" in capsys.readouterr().out
    grader = load_grader(4, tmp_path)
    assert grader.bands() == {"easy": (20, 40.5), "medium": (70, 84), "hard": (90, 97)}
    assert 90 <= grader.deal_of("hard", 1, 1, 0, NODES, play_hints)["difficulty"] <= 97


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--band", "hard=80..90"], "medium, 70 to 84, must end before hard, 80 to 90, begins"),
        (["--band", "hard=97..90"], "from a lower difficulty to a higher one"),
        (["--band", "hard=97..101"], "less than or equal to 100"),
        (["--band", "any=1..2"], "as in hard=90..97"),
        (["--band", "easy=1..2", "--band", "easy=1..3"], "names easy twice"),
        (["--band", "hard=90..97", "--grader", "2"], "grader 2 takes no --band"),
    ],
)
def test_a_wrong_band_is_refused_and_nothing_is_written(tmp_path, capsys, options, message):
    assert calibrate(tmp_path, *options) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.rglob("*.json"))


@pytest.mark.parametrize("truth", [(-2.5, 0.6), (-1.5, 0.6), (-8.0, -1.0)])
def test_the_fit_arrives_from_weights_that_are_far_off(truth):
    """As those of another limit are, most of all on the hard deals, which come first."""
    features, start = np.repeat(np.eye(2), [4000, 5000], axis=0), np.array([-6.0, 0])
    lesson = aiming._Lesson(features, None, expit(features @ truth))
    assert aiming._fit([lesson], start, start, 0.001, steps=8) == pytest.approx(truth, abs=0.01)


def test_calibrating_opens_another_limit_to_aimed_deals(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(aiming, "_RANGES", [each._replace(rounds=1) for each in aiming._RANGES])
    monkeypatch.setattr(aiming, "_FEWEST_FOR_TARGETS", 150)
    monkeypatch.setattr(aimed_grader.AimedGrader, "_filling", lambda grader, *_: grader)
    aimed = [
        "deal",
        "--difficulty",
        "70",
        "--redeals",
        "5",
        "--count",
        "30",
        "--data",
        str(tmp_path),
    ]
    assert run(aimed) == 2
    assert "crescent calibrate --redeals 5" in capsys.readouterr().err
    assert calibrate(tmp_path, "--redeals", "5", "--deals", "300") == 0
    capsys.readouterr()
    assert run(aimed) == 0
    starts = [Position.start(board, 5) for board in capsys.readouterr().out.split()]
    wins = sum(play_crowd(start, 40, undos=True).wins for start in starts)
    assert wins / 1200 == pytest.approx(0.3, abs=0.1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dealer": 2}, "dealer"),
        ({"dealer": {"redeals": 4, "estimates": [{"weights": "x"}]}}, "dealer"),
        ({"medium": [40, 60]}, "easy, 0 to 50, must end before medium"),
    ],
)
def test_a_wrong_calibration_is_refused_by_name(tmp_path, change, message):
    path = calibration_path(4, tmp_path, 3)
    path.parent.mkdir()
    path.write_text(json.dumps(GRADER.model_dump() | change))
    with pytest.raises(InputError, match=f"{path.name}.*{message}"):
        load_grader(4, tmp_path)
