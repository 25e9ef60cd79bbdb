"""Which games of a log count, and when that cannot be told."""

import pytest

from crescent_core.errors import InputError
from tests.ratings.sites import deals_at, rate

DEALS = deals_at([40, 80])
A, B = DEALS["id"]
EARLY, LATE = "2027-01-05T10:00:00Z", "2027-01-05T11:00:00Z"


def log_of(header, rows):
    """Anna's games of deal A, above Bob's single one of deal B."""
    others = "," * header.count(",")
    lines = [f"player,deal,{header}", *(f"anna,{A},{row}" for row in rows), f"bob,{B},1{others}"]
    return "\n".join(lines)


def annas_result(header, rows, *columns):
    table, summary = rate(log_of(header, rows), DEALS, columns)
    assert summary.logged_games == len(rows) + 1
    wins = table.filter(id=A)["wins"].to_list()
    return {(): "left out", (0,): "lost", (1,): "won"}[tuple(wins)], summary


@pytest.mark.parametrize(
    ("row", "result", "cause"),
    [
        ("1,120,60,0", "won", None),
        ("1,120,61,0", "left out", "led_by_hints"),
        ("0,40,30,0", "left out", "led_by_hints"),
        ("1,,110,0", "left out", "led_by_hints"),
        ("0,5,0,0", "lost", None),
        ("0,4,0,0", "left out", "left_early"),
        ("1,140,140,1", "lost", "solutions_seen"),
        ("0,1,0,1", "lost", "solutions_seen"),
        ("0,,,", "lost", None),
    ],
)
def test_only_a_players_own_try_counts(row, result, cause):
    found, summary = annas_result("won,moves,hints,solution_seen", [row])
    assert found == result
    for name in ("led_by_hints", "left_early", "solutions_seen"):
        assert getattr(summary, name) == (name == cause)


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    ("rows", "result"),
    [
        ([f"0,a,{EARLY},50,0,0", f"1,b,{LATE},120,0,0"], "lost"),
        # One attempt, logged when it was left and again later.
        ([f"0,a,{EARLY},50,0,0", f"1,a,{EARLY},120,0,0"], "won"),
        ([f"0,a,{EARLY},50,0,0", f"1,a,{EARLY},120,70,0"], "left out"),
        ([f"0,a,{EARLY},10,8,0", f"0,a,{EARLY},90,8,0"], "lost"),
        ([f"0,a,{EARLY},50,0,0", f"1,a,{EARLY},120,0,1"], "lost"),
        ([f"1,a,{EARLY},120,0,0", f"1,a,{EARLY},120,0,1"], "won"),
        # A look at the deal spoils nothing, but watching the hints play it does.
        ([f"0,a,{EARLY},1,0,0", f"1,b,{LATE},120,0,0"], "won"),
        ([f"1,a,{EARLY},120,120,0", f"1,b,{LATE},120,0,0"], "left out"),
    ],
)
def test_the_first_try_is_found_in_any_order_of_rows(rows, result, order):
    header = "won,attempt,started,moves,hints,solution_seen"
    assert annas_result(header, list(order(rows)))[0] == result


@pytest.mark.parametrize(
    "times", [("", ""), (EARLY, EARLY), (EARLY, ""), ("01/02/2027", "02/01/2027")], ids=str
)
def test_an_unknown_order_is_refused_only_if_it_matters(times):
    first, second = times
    assert annas_result("won,started", [f"1,{first}", f"1,{second}"])[0] == "won"
    rows = [f"0,{first}", f"1,{second}"]
    with pytest.raises(InputError, match=f"{A}.*--column time=NAME.*--column time= "):
        annas_result("won,started", rows)
    assert annas_result("won,started", rows, "time=")[0] == "lost"
    assert annas_result("won,started", rows[::-1], "time=")[0] == "won"


@pytest.mark.parametrize(
    ("rows", "result"),
    [
        (["0,01/02/2027", "1,02/01/2027", "0,25/12/2027"], "won"),
        (["0,01/02/2027", "1,02/01/2027", "0,12/25/2027"], "lost"),
        (["0,03/04/2027", "1,01/02/2027"], "won"),
        ([f"1,{EARLY}", f"0,{LATE}", f"1,{LATE}"], "won"),
    ],
)
def test_doubts_that_do_not_change_the_first_game_are_no_obstacle(rows, result):
    assert annas_result("won,started", rows)[0] == result


def test_a_column_of_redeals_is_refused_only_if_its_meaning_matters():
    assert annas_result("won,redeals", ["1,4"])[0] == "won"
    assert annas_result("won,redeals", ["1,5"])[1].other_redeals == 1
    with pytest.raises(InputError, match=r"--column redeals=NAME.*--column redeals=$"):
        annas_result("won,redeals", ["1,3"])
    assert annas_result("won,redeals", ["1,3"], "redeals=")[0] == "won"
    assert annas_result("won,redeals", ["1,3"], "redeals=redeals")[0] == "left out"
    assert annas_result("won,redeals,redeals_used", ["1,3,2"])[0] == "left out"


def test_a_deal_is_the_same_deal_under_any_name():
    log = f"player,deal,won\nanna,hard:3,1\nanna,{A},1\nbob,hard:3,0\nbob,hard:9,0"
    table, summary = rate(log, DEALS, names={"hard:3": A})
    assert table.select("id", "plays", "wins").rows() == [(A, 2, 1)]
    assert (summary.repeats, summary.unknown_games, summary.players) == (1, 1, 2)


@pytest.mark.parametrize("rows", ["", "x,d00,1,\n", f"x,{A},0,1\n"])
def test_a_log_without_a_game_that_counts_is_refused(rows):
    with pytest.raises(InputError, match="nothing to rate"):
        rate(f"player,deal,won,moves\n{rows}", DEALS)


def test_the_name_of_the_game_is_no_attempt():
    with pytest.raises(InputError, match="which came first"):
        annas_result("won,game,date", ["0,crescent,2027-01-05", "1,crescent,2027-01-05"])


@pytest.mark.parametrize(("second", "result"), [("1,g1", "won"), ("1,g2", "lost"), ("1,", "lost")])
def test_by_the_rows_one_attempt_is_still_one_game(second, result):
    assert annas_result("won,attempt", ["0,g1", second], "time=")[0] == result
