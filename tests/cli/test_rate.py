"""`rate`, and the loop from a log through `calibrate --win` to new deals."""

import re
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import pipeline
from crescent_core.errors import InputError
from tests.cli.running import crescent
from tests.ratings.sites import odds_of, played

pytestmark = pytest.mark.usefixtures("graded")

PLAYER = "anna-7f3a9c"


@pytest.fixture(scope="module")
def deals(built):
    return pipeline.scan(built.data).collect()


@pytest.fixture
def log(deals):
    first, second = deals["id"][2], deals["id"][5]
    rows = [f"{PLAYER},{second},да", f"bob,{first},no", f"{PLAYER},{second},1", f"bob,{second},0"]
    return "\n".join(["player,deal,won", *rows])


@pytest.fixture(scope="module")
def long_log(deals):
    """Its players win about as often as the crowd."""
    return played(deals, odds_of(deals), 20_000, np.random.default_rng(1), 5).write_csv()


def files_of(data):
    return {path: path.read_bytes() for path in data.rglob("*") if path.is_file()}


def kept_plays(data):
    deals = pipeline.scan(data).collect()
    return deals["plays"].sum() if "plays" in deals else 0


def test_a_frame_may_number_its_players_in_128_bits(built, deals):
    players = pl.Series([2**100, 2**100 + 1], dtype=pl.Int128)
    log = pl.DataFrame({"player": players, "deal": deals["id"][0], "won": True})
    assert pipeline.rate(log, data=built.data)["plays"].to_list() == [2]


def test_played_deals_are_listed_and_nothing_is_stored(built, deals, log, tmp_path):
    before = files_of(built.data)
    outcome = crescent("rate", "-", "--data", built.data, "--json", stdin=log)
    counts = {row["id"]: (row["plays"], row["wins"]) for row in outcome.rows}
    assert counts == {deals["id"][5]: (2, 1), deals["id"][2]: (1, 0)}
    assert "Left out 1 game as repeated" in outcome.err
    assert "is not shown by this log" in outcome.err
    assert files_of(built.data) == before
    heading = crescent("rate", "-", "--data", built.data, stdin=log).out.splitlines()[0]
    assert {"level", "number", "rating"} < set(heading.split())
    (tmp_path / "log").write_text(log, "utf-8")
    for given in (tmp_path / "log", pl.read_csv(tmp_path / "log")):
        assert pipeline.rate(given, data=built.data).to_dicts() == outcome.rows


def test_unknown_deals_are_counted_and_named(built, deals):
    log = f"player,deal,won\nx,{deals['id'][0]},1\nx,d00,1\ny,d00,0\nx,\x1b[2J,1"
    told = crescent("rate", "-", "--data", built.data, stdin=log).err
    assert "3 games of 2 unknown deals, such as 'd00' (2), '\\x1b[2J' (1)" in told


def test_a_log_names_deals_as_players_see_them(data_copy, tmp_path):
    log = "player,deal,won\nx,hard:3,1\ny,https://a.example/#level=hard&number=3,0\nz,hard:999,0"
    assert "no lineup" in crescent("rate", "-", "--data", data_copy, stdin=log, status=2).err
    crescent(
        "export",
        "--data",
        data_copy,
        "--out",
        tmp_path / "deals.json",
        "--format",
        "json",
        "--order",
        "difficulty",
    )
    (row,) = crescent("rate", "-", "--data", data_copy, "--json", stdin=log).rows
    assert (row["pack"], row["number"], row["plays"], row["wins"]) == ("hard", 3, 2, 1)


def test_kept_ratings_move_no_deal_and_name_no_player(data_copy, deals, log):
    rows = crescent("rate", "-", "--data", data_copy, "--keep", "--json", stdin=log).rows
    found = crescent("find", "--data", data_copy, "--where", "plays > 0", "--json").rows
    assert {row["id"]: row["rating"] for row in found} == {row["id"]: row["rating"] for row in rows}
    after = files_of(data_copy)
    assert PLAYER not in str(after)
    assert pipeline.scan(data_copy).select(deals.columns).collect().equals(deals)
    crescent("rate", "-", "--data", data_copy, "--keep", stdin=log)
    assert files_of(data_copy) == after


def test_a_shorter_log_replaces_kept_ratings_only_if_they_are_to_be_forgotten(data_copy, log):
    keep = ("rate", "-", "--data", data_copy, "--keep")
    crescent(*keep, stdin=log + "\nx,unknown,1")
    refusal = crescent(*keep, stdin=log + "\n", status=2).err
    assert "4 games" in refusal and "from 5" in refusal and "--forget" in refusal
    shorter = log.rpartition("\n")[0]
    crescent(*keep, "--forget", stdin=shorter + "\nx,y,maybe", status=2)
    assert kept_plays(data_copy) == 3
    crescent(*keep, "--forget", stdin=shorter)
    assert kept_plays(data_copy) == 2
    crescent("rate", "--forget", "--data", data_copy)
    assert kept_plays(data_copy) == 0


@pytest.mark.parametrize("arguments", [(), ("-", "--forget"), ("--forget", "--keep")])
def test_either_a_log_or_forget(arguments):
    assert "either a LOG or --forget" in crescent("rate", *arguments, status=2).err


def test_a_wanted_win_rate_moves_later_deals_only(data_copy, deals, long_log, tmp_path):
    crescent("rate", "-", "--data", data_copy, "--keep", stdin=long_log)
    told = crescent("calibrate", "--data", data_copy, "--win", "medium=50%", "--jobs", 1).err
    assert "the band of easy narrows" in told
    low, high = map(
        float, re.search(r"50% of medium at difficulty ([\d.]+) to ([\d.]+)\.", told).groups()
    )
    assert 40 < low < 50 < high < 60
    pipeline.nightly(data_copy, tmp_path / "reports", date="2027-01-05", deals=4, jobs=1)
    after = pipeline.scan(data_copy).select(deals.columns).collect()
    assert after.filter(pl.col("id").is_in(deals["id"].implode())).equals(deals)
    (new,) = after.join(deals, on="id", how="anti").filter(pack="medium")["difficulty"]
    assert low <= new <= high


def test_the_nearest_request_that_is_offered_is_accepted(data_copy, long_log):
    crescent("rate", "-", "--data", data_copy, "--keep", stdin=long_log)
    calibrate = ("calibrate", "--data", data_copy, "--jobs", 1)
    before = files_of(data_copy / "packs")
    refusal = crescent(*calibrate, "--win", "medium=70", status=2).err
    assert files_of(data_copy / "packs") == before
    crescent(*calibrate, *refusal.partition("nearest that can is")[2].split())


@pytest.mark.parametrize(
    ("options", "is_rated", "cause"),
    [
        ("--win medium=50", False, "first run `crescent rate LOG --keep`"),
        ("--win medium=50", True, "too few"),
        ("--win meduim=50", True, "one of easy, medium, hard"),
        ("--win medium=150", False, "a percentage"),
        ("--win medium=50 --band medium=60..70", True, "one of easy, hard"),
        ("--win medium=50 --redeals 3", True, "own limit"),
    ],
)
def test_a_win_rate_that_cannot_be_worked_out_is_refused(data_copy, log, options, is_rated, cause):
    if is_rated:
        crescent("rate", "-", "--data", data_copy, "--keep", stdin=log)
    assert cause in crescent("calibrate", "--data", data_copy, *options.split(), status=2).err


def test_an_earlier_releases_folder_is_rated_on_its_own_scale(tmp_path):
    data = shutil.copytree(
        Path(__file__).parents[1] / "releases/format-2/site/data", tmp_path / "d"
    )
    deals = pipeline.scan(data).drop_nulls("difficulty").collect()
    log = played(deals, deals["difficulty"].to_numpy() / 25, 3000, np.random.default_rng(1), 3)
    with pytest.raises(InputError, match="give the whole log"):
        pipeline.rate(log.head(2), data=data, keep=True)
    table = pipeline.rate(log, data=data, keep=True)
    assert set(table["grader_version"]) == {2}
    assert table.select(pl.corr("rating", "difficulty")).item() > 0.9
    assert kept_plays(data) == table["plays"].sum()
    with pytest.raises(InputError, match="crescent regrade"):
        pipeline.calibrate(data, win={"medium": 50}, jobs=1)
