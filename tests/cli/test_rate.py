import polars as pl
import pytest

from crescent_core.deals import deal, deal_id
from pipeline._ratings.kept import kept_ratings
from pipeline._store.store import Store
from tests.cli.running import crescent

PLAYER = "anna-7f3a9c"


@pytest.fixture(scope="module")
def ids(built):
    return Store(built.data).scan_deals().collect()["id"].to_list()


@pytest.fixture
def log(ids):
    games = [
        (PLAYER, ids[5], "да"),
        ("bob", ids[2], "no"),
        (PLAYER, ids[5], "0"),
        ("bob", ids[5], "0"),
    ]
    return "player,deal,won\n" + "".join(",".join(game) + "\n" for game in games)


def files_of(data):
    return {path: path.read_bytes() for path in data.rglob("*") if path.is_file()}


def test_played_deals_are_listed_and_nothing_is_stored(built, ids, log):
    before = files_of(built.data)
    outcome = crescent("rate", "-", "--data", built.data, "--json", stdin=log)
    assert [(row["id"], row["plays"], row["wins"]) for row in outcome.rows] == [
        (ids[5], 2, 1),
        (ids[2], 1, 0),
    ]
    assert all(0 <= row["low"] <= row["rating"] <= row["high"] <= 100 for row in outcome.rows)
    assert "Left out 1 repeat" in outcome.err
    assert files_of(built.data) == before
    table = crescent("rate", "-", "--data", built.data, stdin=log).out.splitlines()
    assert table[1].split()[:3] == [ids[5], "2", "1"]


def test_games_that_do_not_count_are_counted_and_named(built, ids):
    log = (
        f"player,deal,won,redeals\nx,{ids[0]},1,4\ny,{ids[0]},1,3\nx,d00,1,\ny,d00,0,\nx,\x1b[2J,1,"
    )
    outcome = crescent("rate", "-", "--data", built.data, "--json", stdin=log)
    assert [row["plays"] for row in outcome.rows] == [1]
    assert "3 games of 2 unknown deals" in outcome.err
    assert "'d00' (2), '\\x1b[2J' (1)" in outcome.err
    assert "1 game with another limit" in outcome.err


@pytest.mark.parametrize("rows", ["", "x,d00,1\n"])
def test_a_log_without_a_game_that_counts_is_refused(built, rows):
    log = f"player,deal,won\n{rows}"
    assert "nothing to rate" in crescent("rate", "-", "--data", built.data, stdin=log, status=2).err


def test_kept_ratings_move_no_deal_and_name_no_player(data_copy, log):
    packs = Store(data_copy).scan_packs().collect()
    rows = crescent("rate", "-", "--data", data_copy, "--keep", "--json", stdin=log).rows
    kept = kept_ratings(Store(data_copy))
    assert kept.table.equals(pl.DataFrame(rows).drop("difficulty"))
    assert (kept.summary.games, kept.summary.players, kept.summary.repeats) == (3, 2, 1)
    assert PLAYER not in str(kept.table.rows()) + str(files_of(data_copy))
    assert Store(data_copy).scan_packs().collect().equals(packs)

    crescent("rate", "-", "--data", data_copy, "--keep", stdin=log + "x,y,maybe", status=2)
    assert kept_ratings(Store(data_copy)).table.equals(kept.table)
    crescent("rate", "--forget", "--data", data_copy)
    assert kept_ratings(Store(data_copy)) is None


def test_ratings_outlive_a_night_but_not_their_graders_scale(tmp_path):
    places = ("--data", tmp_path / "data", "--reports", tmp_path / "reports", "--jobs", 1)
    crescent("build", *places, "--deals", 2, "--grader", 1)
    log = f"player,deal,won\nx,{deal_id(deal(1, 1))},1"
    crescent("rate", "-", *places[:2], "--keep", stdin=log)
    crescent("nightly", *places, "--date", "2027-01-05", "--deals", 1)
    assert len(kept_ratings(Store(places[1])).table) == 1
    assert "`crescent rate LOG --keep` again" in crescent("regrade", *places, "--grader", 2).err
    assert kept_ratings(Store(places[1])) is None
    crescent("rate", "-", *places[:2], "--keep", stdin=log)
    assert kept_ratings(Store(places[1])).summary.grader_version == 2


@pytest.mark.parametrize("arguments", [(), ("-", "--forget"), ("--forget", "--keep")])
def test_either_a_log_or_forget(arguments):
    assert "either a LOG or --forget" in crescent("rate", *arguments, status=2).err
