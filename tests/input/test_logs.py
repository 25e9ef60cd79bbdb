"""Logs as sites write them."""

import datetime
import io
import json
import sqlite3
import uuid
from contextlib import closing

import polars as pl
import pytest

from crescent_core.errors import InputError
from pipeline._input.logs import read_games
from pipeline._input.notes import Notes
from tests.input.samples import parquet_bytes, workbook_bytes

A, B = ["d" + "a1" * 10, "d" + "b2" * 10]
DAY = datetime.datetime(2027, 1, 15, 10, 30)
# Anna won deal A first, though her later loss stands above it.
GAMES = [
    {"player": "anna", "deal": A, "won": False, "time": DAY + datetime.timedelta(20)},
    {"player": "007", "deal": A, "won": False, "time": DAY},
    {"player": "anna", "deal": A, "won": True, "time": DAY},
    {"player": "7", "deal": A, "won": False, "time": DAY},
    {"player": "Ёж", "deal": B, "won": True, "time": DAY},
]
RESULTS = {A: (3, 1), B: (1, 1)}


@pytest.fixture
def games_in(tmp_path, monkeypatch):
    """The games and the notes, from a file whose name tells no format."""
    monkeypatch.chdir(tmp_path)

    def games_in(content, *columns, skip_bad=False):
        log, notes = content, Notes(skip_bad)
        if isinstance(content, str | bytes):
            log = "log"
            (tmp_path / log).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        return pl.concat(read_games(log, columns, notes)), notes

    return games_in


@pytest.fixture
def count(games_in):
    """Each deal's plays and wins among its players' earliest games, and the notes."""

    def count(content, *columns, **options):
        games, notes = games_in(content, *columns, **options)
        first = games.sort("day_first", maintain_order=True).unique(
            ["player", "deal"], keep="first"
        )
        totals = first.group_by("deal").agg(pl.len(), pl.col("won").sum())
        return {deal: (plays, wins) for deal, plays, wins in totals.rows()}, notes

    return count


def table(separator=",", header="player,deal,won,time", **spellings):
    rows = [[spellings.get(key, str)(value) for key, value in game.items()] for game in GAMES]
    return "\n".join(map(separator.join, [header.split(","), *rows])) + "\n"


def json_lines(games):
    return "\n".join(json.dumps(game, default=str) for game in games)


def sqlite_log():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(
            "CREATE TABLE users (id, name); CREATE TABLE Results (user_id, deal_id, is_won, ts, x)"
        )
        rows = [(g["player"], g["deal"], g["won"], g["time"].timestamp(), b"\xff") for g in GAMES]
        database.executemany("INSERT INTO Results VALUES (?, ?, ?, ?, CAST(? AS TEXT))", rows)
        database.commit()
        return database.serialize()


def typed_parquet():
    stream = io.BytesIO()
    pl.DataFrame(GAMES).with_columns(
        pl.col("player").cast(pl.Binary) + b"\xff",
        pl.col("deal").cast(pl.Categorical),
        pl.col("won").cast(pl.Float32),
        pl.col("time").dt.replace_time_zone("Europe/Moscow").dt.cast_time_unit("ns"),
        far=pl.lit(2**62).cast(pl.Datetime("ms")),
    ).write_parquet(stream)
    return stream.getvalue()


SHEET = [[*GAMES[0]], *([*game.values()] for game in GAMES)]
DATE_AND_TIME = [[*row[:3], row[3].date(), row[3].time()] for row in SHEET[1:]]
FORMS = {
    "csv": table(),
    "tsv in utf-16": table("\t").encode("utf-16"),
    "russian, in its code page": table(
        ";",
        "Игрок,Расклад,Победа,Дата",
        won={True: "Да", False: "нет"}.get,
        time=lambda time: f"{time:%d.%m.%Y %H:%M}",
    ).encode("cp1251"),
    "a western player": table().replace("Ёж", "José").encode("cp1252"),
    "titles, comments and totals": 'sep=,\nOur "log\n\n' + table() + ",,,\n# the end\nTotal,,2,\n",
    "joined files": table().replace("\nanna", "\nplayer,deal,won,time\nanna"),
    "markdown": "| "
    + table(" | ").replace("\n", " |\n|--|--|--|--|\n| ", 1).replace("0\n", "0\n| "),
    "padded and in capitals": table(", ", "User ID,Deal ID,Result,Played At", deal=str.upper),
    "json lines": json_lines(GAMES),
    "json lines, nested": json_lines(
        {
            "user": {"id": g["player"]},
            "deal": {"id": g["deal"]},
            "game": g | {"deal": 0, "player": {}},
        }
        for g in GAMES
    ).replace('"deal": 0, ', ""),
    "json lines of several shapes": json_lines(
        [*GAMES[:3], *({"Won": g["won"], "uid": g["player"], "deal": g["deal"]} for g in GAMES[3:])]
    ),
    "json lines with lists": json_lines([g | {"log": [{"from": 1}]} for g in GAMES]),
    "json lines of batches": json_lines({"n": 1, "log": some} for some in (GAMES[:3], GAMES[3:])),
    "json list": json.dumps(GAMES, default=str, indent=1),
    "json document": json.dumps({"site": {"tags": [1]}, "sessions": GAMES}, default=str),
    "parquet": parquet_bytes(GAMES),
    "parquet with other types": typed_parquet(),
    "sqlite": sqlite_log(),
    "frame": pl.DataFrame(GAMES),
    "lazy frame": pl.LazyFrame(GAMES).with_columns(other=pl.lit([1])),
    "workbook": workbook_bytes({"Notes": [["May", "ours"]], "Games": [["Log"], [], *SHEET]}),
    "workbook with two columns of time": workbook_bytes(
        {"Games": [["player", "deal", "won", "date", "time"], *DATE_AND_TIME]}
    ),
    "workbook with the dates of 1904": workbook_bytes(
        {"Games": [["player", "deal", "won", "date", "time"], *DATE_AND_TIME]}, date_1904=True
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_games(count, form):
    assert count(FORMS[form])[0] == RESULTS


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("1", "0"),
        ("1.0", "0,0"),
        ("TRUE", "f"),
        ("Yes", "N"),
        ("ИСТИНА", "ЛОЖЬ"),
        ("win", "gave up"),
    ],
)
def test_results_in_any_words(count, yes, no):
    assert count(table(";", won={True: yes, False: no}.get))[0] == RESULTS


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2027-01-05T12:00:00+05:30", "2027-01-05T07:00:00Z"),
        ("2027-01-05 09:59:59.999 UTC", "2027-01-05T05:00:00-0500"),
        ("2027-01-05T10:00:00.000000001Z", "2027-01-06"),
        ("999999999", "1799000000000"),
        ("46392.25", "2027-01-05 07:00"),
        ("31.01.2027", "01.02.2027"),
        ("31/01/2027 9:00", "01/02/2027 8:00"),
        ("12/31/26 11:00 PM", "1/1/27 12:30 AM"),
        ("1/5/2027 12:30 am", "1/5/2027 1:00 am"),
        ("9 Feb 2027", "10 February 2027"),
        ("Dec 31, 2026", "5 января 2027 г."),
        ("Tue Jan 05 2027 12:00:00 GMT+0300 (MSK)", "Tue, 05 Jan 2027 10:00:00 GMT"),
        ("2027/1/9", "2027/01/10"),
        ("2027-01-05 12:00 MSK", "2027-01-05 10:00 UTC"),
        ("05.01.2027 12:00 мск", "2027-01-05T09:00:01Z"),
        ("2027-01-05 12:00 (MSK)", "2027-01-05 10:00"),
        ("2027-01-05T12:00[Europe/Moscow]", "2027-01-05 10:00"),
        ("2027-01-05 12:00 MSK+2", "2027-01-05 08:00"),
        ("2027-01-05 08:00", "2027-01-05 12:00:00 +0300 MSK"),
    ],
)
def test_times_keep_their_order(games_in, earlier, later):
    games, _ = games_in(f"player;deal;won;time\nx;{A};0;{later}\nx;{A};1;{earlier}")
    readings = [games[name] for name in ("day_first", "month_first") if games[name].count() == 2]
    assert {times[1] < times[0] for times in readings} == {True}


def test_a_date_that_reads_two_ways_gives_both(games_in):
    games, _ = games_in(f"player,deal,won,date\nx,{A},0,01/02/1970\nx,{A},1,01/13/1970\n")
    days = games.select(pl.col("day_first", "month_first") / 86_400)
    assert days.rows() == [(31, 1), (None, 12)]


@pytest.mark.parametrize(("longer", "shorter"), [("312", "95"), ("12:40", "05:31")])
def test_a_duration_is_no_time_of_play(count, longer, shorter):
    results, notes = count(f"player,deal,won,time\nx,{A},0,{longer}\nx,{A},1,{shorter}")
    assert results == {A: (1, 0)}
    assert "'time' holds no dates" in notes.lines()[0]


def test_columns_can_be_named(count):
    log = f"who,level,ok,n,won\nx,{A},0,2,9\nx,{A},1,1,9"
    assert count(log, "player=who", "deal=Level", "won=ok", "time=n")[0] == {A: (1, 1)}
    with pytest.raises(InputError, match="line 1: no column is called 'player'; there are 'who'"):
        count(log)
    with pytest.raises(InputError, match="write FIELD=NAME"):
        count(log, "who")


def test_rows_of_one_game_share_their_attempt(games_in):
    rows = [f"x,{A},0,{attempt}" for attempt in ("g1", "g2", "g1", "")]
    first, second, third, none = games_in("\n".join(["player,deal,won,game", *rows]))[0]["attempt"]
    assert (first == third != second, none) == (True, None)


def test_a_guest_is_a_player_like_any_other(count):
    results, notes = count(table().replace("007", "Guest"))
    assert results == RESULTS
    assert "a name such as guest" in notes.lines()[0]


def test_one_player_spelled_two_ways_is_one(count):
    players = ["42", " 42.0", "Ёж", "Е\u0308ж", "#anna"]
    assert count("player,deal,won\n" + "".join(f"{p},{A},1\n" for p in players))[0] == {A: (3, 3)}


@pytest.mark.parametrize(
    ("headings", "columns", "redeals", "is_limit"),
    [
        ("redeals,x", [], 3, False),
        ("Max redeals,x", [], 3, True),
        ("redeals,redeals_used", [], 3, True),
        ("n,x", ["redeals=n"], 3, True),
        ("redeals,x", ["redeals_used=redeals"], None, True),
    ],
)
def test_a_column_of_redeals_may_be_known_for_the_limit(
    games_in, headings, columns, redeals, is_limit
):
    games, _ = games_in(f"player,deal,won,{headings}\nx,{A},0,3E+00,1", *columns)
    assert games.select("redeals", "redeals_is_limit").rows() == [(redeals, is_limit)]


WRONG_ROWS = {
    "result": (f"x,{B},maybe,", "won must say yes or no.*'maybe'"),
    "no result": (f"x,{B}", "won must say yes or no.*''"),
    "a count of wins": (f"x,{B},2,", "won must say yes or no.*'2'"),
    "no player": (f"NULL,{B},1,", "the player is missing"),
    "rounded player": (f"1.23457E+17,{B},1,", ".*a spreadsheet has rounded"),
    "no deal": ("x,,1,", "the deal is missing"),
    "time": (f"x,{B},1,2027-02-30", "'2027-02-30' .* is not a time"),
    "too many cells": (f"x,y,{B},1,{DAY}", ".*makes the row too long"),
}


@pytest.mark.parametrize("form", WRONG_ROWS)
def test_a_wrong_row_is_named_or_skipped(count, form):
    row, cause = WRONG_ROWS[form]
    log = table().replace("\n7,", f"\n{row}\n7,")
    with pytest.raises(InputError, match=f"^log, line 5: (skipped: )?{cause}"):
        count(log)
    results, notes = count(log, skip_bad=True)
    assert (results, notes.skipped) == (RESULTS, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json_lines(GAMES).replace("true", '"?"'), "log, line 3: won must"),
        (json_lines(GAMES).replace('"won": true', '"x": 1'), "log, line 3: won must"),
        (json_lines(GAMES)[:-9], "log, line 5: broken JSON"),
        (parquet_bytes([*GAMES, {"deal": A}]), "log, row 6: the player is missing"),
        (parquet_bytes([{"player": 1, "deal": A}]), "log: no column is called 'won'"),
        (workbook_bytes({"May": [*SHEET, ["x", A, "?"]]}), "log, sheet 'May', row 7: won must"),
        (table().replace("007", '"007'), "log, line 3: a quote opens here"),
        (table() + "won,deal,player,time\n", "log, line 7: another header"),
        ("", "log: .*needs a header"),
    ],
    ids=range(9),
)
def test_a_fault_has_its_place_in_every_format(count, content, message):
    with pytest.raises(InputError, match=message):
        count(content)


def test_a_long_log_reads_as_a_short_one(games_in, count, monkeypatch):
    """Its regular stretches are read by Polars, and the others line by line."""
    logs = [
        *FORMS.values(),
        table(player=lambda name: f'"{name}\n"'),
        table(", ", player='"{}"'.format),
        table(player='"{},""x"""'.format),
        table().replace("\n7,", f"\n# x,{B},1,\n7,"),
        json_lines([*GAMES, GAMES[0] | {"hints": 2}, GAMES[1] | {"player": 1.50, "time": None}]),
    ]
    logs = [log for log in logs if not (isinstance(log, bytes) and log.startswith(b"PK"))]
    whole = [games_in(log)[0].drop("redeals_is_limit") for log in logs]
    for size in (1, 2):
        monkeypatch.setattr("pipeline._input.logs.ROWS_AT_ONCE", size)
        monkeypatch.setattr("pipeline._input.databases.ROWS_AT_ONCE", size)
        for log, games in zip(logs, whole, strict=True):
            assert games_in(log)[0].select(games.columns).equals(games), log
        for row, cause in WRONG_ROWS.values():
            with pytest.raises(InputError, match=f"^log, line 7: {cause}"):
                count(table() + row)


def test_a_view_called_games_is_the_log(count):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(
            f"CREATE TABLE plays (who, cards_left); INSERT INTO plays VALUES (1, 0), (2, 40); "
            f"CREATE VIEW Games AS SELECT who player, '{A}' deal, cards_left = 0 won FROM plays"
        )
        assert count(database.serialize())[0] == {A: (2, 1)}


def test_sqlite_rows_come_in_the_tables_order(count):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(
            "CREATE TABLE games (player, deal, won, moves TEXT); "
            "CREATE INDEX by_result ON games (won, player, deal);"
            f"INSERT INTO games VALUES (1, '{A}', 1, ''), (1, '{A}', 0, '')"
        )
        assert count(database.serialize())[0] == {A: (1, 1)}


PLAIN = json.loads(json.dumps(GAMES, default=str))
KEYED = {f"-N{at}": game for at, game in enumerate(PLAIN)}


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "log",
    [
        KEYED,
        {"version": 2, "games": KEYED, "users": {"a": {"uid": 1}, "b": {"uid": 2}}},
        {key: {"id": key, "data": game} for key, game in KEYED.items()},
        {"may": {"a": PLAIN[0]}, "june": dict(zip("bcd", PLAIN[1:], strict=False)), "z": PLAIN[4:]},
        [dict([*KEYED.items()][:2]), dict([*KEYED.items()][2:])],
        {"games": PLAIN[:4], "last": PLAIN[4]},
        [game | {"best": {"deal": B, "won": 1}, "worst": {"deal": B, "won": 0}} for game in PLAIN],
    ],
    ids=range(7),
)
def test_games_under_keys_of_their_own_are_all_read(count, log, indent):
    assert count(json.dumps(log, indent=indent))[0] == RESULTS


@pytest.mark.parametrize("log", [KEYED, {"games": PLAIN}], ids=["keys", "list"])
def test_a_document_with_a_game_a_line_is_not_taken_for_json_lines(count, log):
    assert count(json.dumps(log).replace("}, ", "},\n"))[0] == RESULTS


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("limit", [("redeals", 3), ("rules", {"maxRedeals": 3})])
def test_a_limit_around_a_list_holds_for_games_without_their_own(games_in, limit, order, indent):
    games = [{"player": 1, "deal": A, "won": 1}, {"player": 1, "deal": B, "won": 1, "redeals": 4}]
    log = dict(order([limit, ("games", games), ("stats", {"redeals": 57})]))
    assert games_in(json.dumps(log, indent=indent))[0]["redeals"].to_list() == [3, 4]


def test_nothing_else_around_a_list_counts_for_its_games(games_in):
    games = [{"player": player, "deal": A, "result": "loss"} for player in "xy"]
    for some in (games, games[:1]):
        assert not games_in(json.dumps({"success": True, "data": some}))[0]["won"].any()


@pytest.mark.parametrize("as_lines", [True, False])
def test_games_within_a_game_are_read(count, as_lines):
    games = json.loads(json.dumps(GAMES, default=str))
    outer = [games[0] | {"earlier": games[2:]}, games[1]]
    assert count(json_lines(outer) if as_lines else json.dumps(outer))[0] == RESULTS


def with_key(key, value):
    return json_lines(game | {key: value} for game in GAMES)


def test_the_columns_that_were_used_are_told(count):
    _, notes = count(table(header="uid,deal,result,ts"))
    assert notes.lines() == [
        "log: read player from 'uid'; deal from 'deal'; won from 'result'; time from 'ts'"
    ]


def test_a_part_of_an_object_can_be_named(count):
    games = [g | {"time": {"_nanos": 0, "_seconds": g["time"].timestamp()}} for g in GAMES]
    assert count(json_lines(games), "time=time._seconds")[0] == RESULTS


@pytest.mark.parametrize(
    "footer", ["(5 rows)", "(5 rows affected)", "5 rows in set (0.00 sec)", "(5 строк)", "Total: 5"]
)
def test_a_count_of_rows_is_no_game(count, footer):
    assert count(table("|") + footer)[0] == RESULTS


BY_PLAYER = {"x": {"a": {"deal": A, "won": 1}, "b": {"deal": B, "won": 1}}}
REFUSED = {
    "two encodings": (table().encode("cp1251") + f"Маша,{B},1,".encode(), "line 7: this is UTF-8"),
    "half a character": (json.dumps([PLAIN[0] | {"player": "\ud800"}]), "a text .* is damaged"),
    "no header": (table().partition("\n")[2], "needs a header"),
    "no separator": (table(" "), "parted by"),
    "below a title": ("Our log\n" + table(header="a,b,c,d"), "line 2: .*there are 'a', 'b'"),
    "in a cell": (f'uid,ts,properties\n1,2,"{{""deal"": ""{A}""}}"', "'properties'.*flatten"),
    "player as a key": (json.dumps(BY_PLAYER), "there are 'deal', 'won'.*flatten"),
    "names of its own": (json.dumps({"log": [{"a": 1, "b": A, "c": 1}]}), r"'log\[\]': flatten"),
    "deal as a key": (json.dumps({A: {"uid": 1, "won": 1, "n": 2}}), "'n'.* flatten"),
    "no column to spare": (f"deal,won,time\n{A},1,{DAY}", "'time'.* flatten"),
    "a footer of another kind": (table() + "Time: 4 ms", "line 7: the deal is missing"),
    "wrong column": (f"player,deal,status\nx,{A},active", r"'active' \(in 'status'"),
    "zone": (table().replace("10:30:00", "10:30 EST", 1), "line 2: .*EST' .*is not a time.*zone"),
    "escaped quote": (table().replace("007", r'"5\""'), "line 3: .*backslash"),
    "escaped comma": (table().replace("007", r"a\,b"), "line 3: .*backslash"),
    **{
        text: (table().replace("007", text), "player is missing")
        for text in ("(none)", "<NA>", "—")
    },
    "an unknown zone": (table().replace("10:30:00", "10:30 (Omsk)", 1), "line 2: .*not a time"),
    "a failed formula": (with_key("redeals", "#REF!"), "line 1: the limit of redeals must be"),
    "a limit in an object": (with_key("redeals", {"N": "3"}), "limit of redeals must be"),
    "a keyed game without its result": (
        json.dumps(KEYED | {"last": {"player": "x", "deal": B}}),
        "won must say",
    ),
}


@pytest.mark.parametrize("form", REFUSED)
def test_a_refusal_names_the_real_cause(count, form):
    content, cause = REFUSED[form]
    with pytest.raises(InputError, match=cause):
        count(content)


def test_what_a_game_took_is_passed_on_with_any_reference(tmp_path):
    rows = [f"x,{A.upper()},1,3,1,120,7.0,true", "y, Hard:3 ,0,3,0,,,", "z,2027-01-05,0,3,0,1,0,no"]
    header = "player,deal,won,redeals,redeals_used,moves,tips,solution_seen"
    (tmp_path / "log").write_text("\n".join([header, *rows]))
    games = pl.concat(read_games(tmp_path / "log", ["hints=tips"], Notes(False)))
    assert games.select("deal", "moves", "hints", "solution_seen", "redeals_is_limit").rows() == [
        (A, 120, 7, True, True),
        ("Hard:3", None, None, None, True),
        ("2027-01-05", 1, 0, False, True),
    ]


@pytest.mark.parametrize("as_json", [False, True])
def test_an_empty_result_is_not_taken_from_another_column(games_in, as_json):
    log = pl.DataFrame({"player": "a", "deal": [A, B], "won": [None, 1], "status": "success"})
    with pytest.raises(InputError, match="won must say yes or no"):
        games_in(log.write_ndjson() if as_json else log.write_csv())


def test_players_of_a_frame_may_be_objects(games_in):
    players = pl.Series([uuid.UUID(int=number) for number in (1, 2, 1)], dtype=pl.Object)
    games, _ = games_in(pl.DataFrame({"player": players, "deal": A, "won": True}))
    assert games["player"].n_unique() == 2


def test_a_count_may_have_its_thousands_set_apart(games_in):
    rows = [f'a,{A},1,"{moves}"' for moves in ("1,000", "1 000", "12,0")]
    games, _ = games_in("\n".join(["player,deal,won,moves", *rows]))
    assert games["moves"].to_list() == [1000, 1000, 12]
