"""One grader: a difficulty is the share of the crowd that loses, and a level is a band."""

import pytest

import pipeline
from crescent_core import Position, deal
from crescent_core.crowd import play_crowd
from crescent_core.hints import HintGame, play_hints
from crescent_core.players import play_games
from pipeline._grading.deals import GradedDeal
from pipeline._grading.grader import Grader
from pipeline._grading.levels import LEVELS, PROMISES


@pytest.fixture(scope="module")
def dealt(built):
    return {level: list(pipeline.read_pack(level, built.data))[:9] for level in LEVELS}


def test_an_aimed_deal_gets_the_grade_that_its_bare_board_gets(dealt):
    for level, (row, *_) in dealt.items():
        assert (row["level"], row["clear"], row["grader_version"]) == (level, True, 3)
        bare = pipeline.grade(row["board"])
        assert bare.items() <= (row | {"aim": None, "candidate": None}).items()
        assert deal(1, row["candidate"], difficulty=row["aim"]) == row["board"]


def test_hints_win_all_of_easy_none_of_hard_and_any_one_of_three_in_medium(dealt):
    won = {
        level: [play_hints(Position.start(row["board"])).won for row in rows]
        for level, rows in dealt.items()
    }
    assert (all(won["easy"]), any(won["hard"])) == (True, False)
    threes = [tuple(won["medium"][at : at + 3]) for at in (0, 3, 6)]
    assert list(map(sum, threes)) == [1, 1, 1]
    assert len(set(threes)) > 1


def test_difficulty_is_the_share_of_another_crowd_that_loses_and_twins_agree(dealt):
    for row, *_ in dealt.values():
        wins = play_crowd(Position.start(row["board"]), 1000, seed=9).wins
        assert row["difficulty"] == pytest.approx(100 - wins / 10, abs=9)
        twin = "/".join(reversed(row["board"].translate(str.maketrans("CS", "SC")).split("/")))
        assert pipeline.grade(twin)["difficulty"] == row["difficulty"]


def test_rarer_wins_get_more_games_and_a_won_deal_little_search(dealt):
    easy, medium, hard = (max(row["crowd_games"] for row in dealt[each]) for each in LEVELS)
    assert easy < medium < hard
    assert all(row["nodes"] < 11_000 for row in dealt["hard"] if row["crowd_wins"])


def test_no_players_win_is_shorter_than_the_stored_solution(dealt):
    for row, *_ in dealt.values():
        start = Position.start(row["board"])
        assert start.after(row["solution"]).won
        hinted = play_hints(start)
        wins = [play_games(start, p, row[f"{p}_games"]).solution for p in ("noisy", "undo")]
        for moves in filter(None, [*wins, hinted.won and hinted.moves]):
            assert row["solution_moves"] <= len(moves.split())


def test_another_hint_changes_the_level_and_never_the_difficulty(dealt):
    row = dealt["easy"][0]
    other = Grader().grade_board(row["board"], hint=lambda *_: HintGame(False, "", 96))
    assert (other.level, other.difficulty) == ("medium", row["difficulty"])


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
    made_up = GradedDeal.of_board(deal(1), 4)
    made_up.verdict, made_up.hint_won, made_up.detour_wins = "won", hint_won, detour_wins
    made_up.crowd_games = made_up.crowd_cards_left = 10**6
    made_up.crowd_wins = round(10**4 * (100 - lost))
    graded = Grader().graded(made_up)
    assert (graded.level, graded.difficulty, graded.clear) == (level, lost, clear)
    assert words in Grader().explain(graded)


def test_any_limit_is_graded_with_no_calibration_and_only_a_won_deal_has_a_level():
    assert pipeline.grade(deal(1), redeals=7)["level"] in LEVELS
    row = pipeline.grade(deal(1), redeals=0, nodes=1000)
    assert (row["verdict"], row["level"], row["difficulty"]) == ("unknown", None, None)


@pytest.mark.parametrize(
    ("level", "deals", "hint_wins", "holds"),
    [
        ("easy", 100, 100, True),
        ("easy", 100, 99, False),
        ("hard", 100, 1, False),
        ("medium", 3, 3, True),
        ("medium", 1000, 333, True),
        ("medium", 1000, 450, False),
        ("medium", 1000, 220, False),
    ],
)
def test_a_promise_is_broken_only_beyond_doubt(level, deals, hint_wins, holds):
    assert PROMISES[level].holds(deals, hint_wins) == holds


@pytest.mark.parametrize("line", ["build --grader 3", "play x --player crowd --undos", "deepen"])
def test_what_is_gone_gets_the_usual_usage_error(crescent, line):
    assert "No such" in crescent(line, status=2).err
